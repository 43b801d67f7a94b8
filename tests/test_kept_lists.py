"""A large list is compiled once, and kept where only its owner can read it."""

import pickle
import stat
import sys

import pytest

import indicmwe
from indicmwe.finders.lexicon import file, kept
from indicmwe.model.file import load_model

MODEL = load_model("hi")
TEXT = "वह नीला कछुआ और हरा तोता है।"


@pytest.fixture
def reads(tmp_path, monkeypatch):
    """The lists that were read. Every list counts as large."""
    paths, read = [], file.read_lexicon
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(kept, "LARGE_LIST_BYTES", 0)
    indicmwe.load(MODEL)  # which may read the bundled lists
    monkeypatch.setattr(file, "read_lexicon", lambda path, **options: paths.append(path) or read(path, **options))
    return paths


def idioms(tagger):
    return [(mwe.text, mwe.gloss) for mwe in tagger.tag(TEXT).mwes if mwe.tag == "MWE_IP"]


def test_a_list_is_read_again_only_when_it_has_changed(tmp_path, reads):
    (path := tmp_path / "my.tsv").write_text("नीला कछुआ\tMWE_IP\tone\n", encoding="utf-8")
    first, second = (indicmwe.load(MODEL, lexicons=path) for _ in range(2))
    assert idioms(first) == idioms(second) == idioms(pickle.loads(pickle.dumps(second))) == [("नीला कछुआ", "one")]
    assert second.team.user_lexicon.entries == first.team.user_lexicon.entries and len(reads) == 1
    path.write_text("नीला कछुआ\tMWE_IP\ttwo\n", encoding="utf-8")
    assert idioms(indicmwe.load(MODEL, lexicons=path)) == [("नीला कछुआ", "two")]


def test_its_warnings_are_given_on_every_run(tmp_path, reads):
    (path := tmp_path / "my.txt").write_text("नीला कछुआ\nहरा तोता, लाल मोर\nकाला हंस\n", encoding="utf-8")
    for _ in range(2):
        with pytest.warns(indicmwe.InputWarning, match="my.txt:2"):
            indicmwe.load(MODEL, lexicons=path)
    assert len(reads) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs permission bits")
def test_only_the_latest_few_are_kept_and_in_private(tmp_path, reads):
    for number in range(6):
        (path := tmp_path / f"{number}.tsv").write_text("नीला कछुआ\tMWE_IP\n", encoding="utf-8")
        indicmwe.load(MODEL, lexicons=path)
    files = list((tmp_path / "cache").rglob("list-*"))
    assert len(files) == 4 and stat.S_IMODE(files[0].parent.stat().st_mode) == 0o700
