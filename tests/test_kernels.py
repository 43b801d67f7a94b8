"""A small job runs the kernels as plain Python, and must get what a large one gets from their machine code."""

import random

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
