"""Kernels give the same as plain Python and as machine code, and a wheel has that code ready."""

import random
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

import indicmwe
from indicmwe.core import jit

ODD_WORDS = {
    "hi": "बी जे पी के एस डॉ. टी.वी. 12 मार्च 2020 कम से कम ने किया ऐलान गैर - , । धीरे धीरे लड़कियाँ ज़ोर <b> %s",
    "ur": "ٹی وی کے 12 مارچ 2020 کم سے کم نے کیا اعلان غیر فعال و - ، ۔ کرلیا مددکی لڑکیاں كام <b> %s",
}


def word_salads(code):
    """Idioms among words that the smaller finders look for."""
    chance = random.Random(0)
    idioms = [row.partition("\t")[0] for row in (ROOT / f"idioms/{code}.tsv").read_text("utf-8").splitlines()[1:]]
    odd = ODD_WORDS[code].split()
    for _ in range(60):
        start = chance.randrange(len(odd))
        parts = [chance.choice(idioms), *chance.choices(odd, k=3), " ".join(odd[start : start + 5])]
        yield " ".join(chance.sample(parts, len(parts)))


@pytest.mark.parametrize("code", ["hi", "ur"])
def test_plain_python_and_machine_code_agree(code, monkeypatch):
    tagger, lines = indicmwe.load(code, tags="all"), list(word_salads(code))
    compiled = list(tagger.afresh().pipe(lines))
    assert {"abbreviation", "date", "fixed", "idiom", "light-verb"} <= {m.kind for line in compiled for m in line.mwes}
    monkeypatch.setattr(jit, "_characters_left_to_interpret", 10**9)
    plain = tagger.afresh()
    assert list(map(plain.tag, lines)) == [line._replace(line=1) for line in compiled]


def test_a_wheel_comes_with_all_that_tagging_compiles(tmp_path):
    build = pytest.importorskip("hatchling.builders.wheel")
    (wheel,) = build.WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    shutil.unpack_archive(wheel, site := tmp_path / "site", "zip")
    for code in ODD_WORDS:
        (tmp_path / f"{code}.txt").write_text("\n".join(word_salads(code)), "utf-8")
    inputs = [tmp_path / "hi.txt", tmp_path / "ur.txt", ROOT / "examples/hindi.cupt", ROOT / "examples/parallel.tsv"]
    for format in "inline", "jsonl", "cupt":
        command = [sys.executable, "-m", "indicmwe", "tag", *inputs, "--format", format]
        assert b"MWE_IP" in subprocess.run(command, cwd=site, capture_output=True, check=True).stdout
    assert list(site.glob("indicmwe/_compiled/*.arrays"))
    assert [file.name for file in site.glob("indicmwe/__pycache__/*.arrays")] == []
