"""The tools that store our own corpus, and the corpus as it is committed."""

import json
import subprocess
import sys

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from indicmwe.readers.source import open_source

sys.path.insert(0, str(ROOT / "scripts"))
from own_corpus import kinds_of, stored  # noqa: E402
from own_corpus_labels import parse_marks  # noqa: E402
from own_corpus_text import WRITTEN, OwnCorpus, checksum, tokenise  # noqa: E402

MANIFEST = """
size = 2
pos_size = 1
scripts = { hi = "Devanagari" }
sources = { written = { licence = "CC0" }, "a.txt" = { licence = "CC BY 4.0" } }
domains = { chat = "Messages.", news = "News." }
hi = { chat = { twice = true, pos = true }, news = { source = "a.txt", test = true } }
"""
WRITTEN_TEXT = "बस सेवा बंद कर दी।\nवह धीरे-धीरे चली।\n"
ANSWER = "1 1-2:N 3-4:LA 4-5:V\n2 2-4:RP\n"


@pytest.fixture
def tool(tmp_path):
    """Runs the script on a corpus of one written and one shared batch. `text` is given as a last, file argument."""
    (tmp_path / "manifest.toml").write_text(MANIFEST)
    (tmp_path / "corpora").mkdir()
    (tmp_path / "corpora/a.txt").write_text("एक\nसुबह हुई। उसने मदद नहीं की।\n", encoding="utf-8")
    (tmp_path / "pointers").mkdir()
    (tmp_path / "pointers/hi-news-1.tsv").write_text(f"a.txt\t2\t2\t{checksum(tokenise('उसने मदद नहीं की।'))}\n")

    def run(*arguments, text=None):
        if text is not None:
            (tmp_path / "given").write_text(text, encoding="utf-8")
            arguments += ("given",)
        command = [sys.executable, ROOT / "scripts/own_corpus.py", "--corpus", ".", "--shared", ".", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=tmp_path)

    assert "#2 1:वह 2:धीरे 3:- 4:धीरे" in run("write", "hi-chat-1", text=WRITTEN_TEXT).stdout
    return run


def test_tokens():
    assert "|".join(tokenise("डॉ. राव ने 3.5 लाख दिए... ठीक-ठाक है.")) == "डॉ.|राव|ने|3.5|लाख|दिए|.|.|.|ठीक|-|ठाक|है|."


@given(st.text("कि ب۔1.,-a"))
def test_tokens_lose_nothing(text):
    assert "".join(tokenise(text)) == text.replace(" ", "")


@pytest.mark.parametrize(
    "marks", ["1-2", "1-2:Q", "1:N", "2-1:N", "0-1:N", "4-9:N", "2-3:N", "1,4:N", "1-4:V", "1-2:N 1,2:NE"]
)
def test_bad_marks_are_refused(marks):
    with pytest.raises(ValueError):
        parse_marks(marks.split(), ["a", "b", "-", "c", "d"])


def test_build_gives_what_was_labelled(tool, tmp_path):
    tool("label", "hi-chat-1", "mwe", text=ANSWER)
    tool("label", "hi-chat-1", "pos", text="1 NN NN JJ VM VAUX SYM\n")
    assert "मदद+की:LN" in tool("label", "hi-news-1", "mwe", text="1 2,4:LN\n").stdout
    assert tool("build", "out").returncode == 0
    first, second = open_source(tmp_path / "out/hi-train.cupt", annotated=True).segments
    assert [mwe.tag for mwe in first.mwes + second.mwes] == ["MWE_C_N", "MWE_C_ADJ", "MWE_C_V", "MWE_RP"]
    assert first.tags[:3] == ["NN", "NN", "JJ"]
    test = (tmp_path / "out/hi-test.cupt").read_text(encoding="utf-8").splitlines()
    assert [row.split("\t")[-1] for row in test if "\t" in row] == ["*", "1:MWE_C_N", "*", "1", "*"]
    sources = json.loads((tmp_path / "out/sources.json").read_text())
    assert sources["hi-test.cupt"] == {"a.txt": {"licence": "CC BY 4.0", "sentences": 1}}
    assert (tmp_path / "labels/hi-news-1.mwe.tsv").read_bytes().isascii()


def test_a_bad_answer_is_refused_with_its_line(tool, tmp_path):
    result = tool("label", "hi-chat-1", "mwe", text="\n1 1-9:N\n")
    assert result.returncode == 2
    assert "given:2: 1-9:N" in result.stderr and "no line for sentence 2" in result.stderr
    assert "2 tags for 6 tokens" in tool("label", "hi-chat-1", "pos", text="1 NN NN\n").stderr
    assert not (tmp_path / "labels").exists()


def test_text_cannot_change_under_its_labels(tool, tmp_path):
    tool("label", "hi-chat-1", "mwe", text=ANSWER)
    assert "is labelled" in tool("write", "hi-chat-1", text=WRITTEN_TEXT).stderr
    (tmp_path / "written/hi-chat-1.txt").write_text(f"नई {WRITTEN_TEXT}", encoding="utf-8")
    assert "have changed" in tool("build", "out").stderr
    (tmp_path / "corpora/a.txt").write_text("एक\nदो। तीन।\n", encoding="utf-8")
    assert "not the text that was picked" in tool("show", "hi-news-1", "mwe").stderr


def test_agreement(tool):
    tool("label", "hi-chat-1", "mwe", text=ANSWER)
    tool("label", "hi-chat-1", "second", text="1 1-2:NE 3-4:LA\n2 x\n")
    report = tool("agreement").stdout
    assert "hi\tall\tF1 80.0" in report and "with codes\tF1 40.0" in report


def test_the_committed_corpus_is_whole_and_open(shared):
    corpus = OwnCorpus(ROOT / "corpus", shared)
    for batch in corpus.batches.values():
        assert "NC" not in corpus.manifest["sources"][batch.source]["licence"]
        assert batch.source == WRITTEN or len(corpus.texts(batch)) > 100
        for kind in kinds_of(batch):
            stored(corpus, batch, kind)  # raises if a checksum differs
