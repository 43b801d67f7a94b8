"""Treebanks in, CoNLL-U out, with the UD validator as the judge."""

import re
import subprocess
import sys
from collections import Counter

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_formats import rows

import indicmwe
from indicmwe.readers.lines import read_lines
from indicmwe.writers.sentence_ids import SentenceIds

SPLIT = "# sent_id = a\n# text = بات_چیت اسکے بعد کریں_گے۔\n" + rows(
    "1 بات_چیت بات_چیت NOUN NN _ 5 compound 5:compound|5.1:obj Translit=bat_cit;"
    "2-3 اسکے _ _ _ _ _ _ _ _; 2 اس وہ PRON PRP PronType=Prs 5 obl 5:obl _; 3 کے کا ADP PSP _ 2 case 2:case _;"
    "4 بعد بعد ADP NST _ 2 case 2:case _; 5 کریں_گے کرنا VERB VM _ 0 root 0:root SpaceAfter=No;"
    "5.1 کریں کرنا VERB VM _ _ _ 5:conj _; 6 ۔ ۔ PUNCT SYM _ 5 punct 5:punct _;"
)


def faults(path):
    """The validator's errors, by sentence and name."""
    pytest.importorskip("udtools")
    command = [sys.executable, "-m", "udtools.cli", "--lang", "ur", "--max-err", "0", path]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert "*** " in result.stderr, result.stderr
    return Counter(re.findall(r"(?:Sent (\S+))?\]: \[L\d (?!WARNING)([^]]+)\]", result.stderr))


@pytest.fixture
def exported(tmp_path):
    def exported(text, name="out.conllu"):
        (tmp_path / "in.conllu").write_text(text, encoding="utf-8")
        indicmwe.write(indicmwe.read(tmp_path / "in.conllu"), tmp_path / name)
        return tmp_path / name

    return exported


def test_split_words_keep_ranges_spaces_and_enhanced_relations(exported):
    text = exported(SPLIT).read_text(encoding="utf-8")
    assert "# text = بات چیت اسکے بعد کریں گے۔\n" in text
    cells = [line.split("\t") for line in text.splitlines() if line[:1].isdigit()]
    assert [row[0] for row in cells] == ["1", "2", "3-4", "3", "4", "5", "6", "7", "7.1", "8"]
    assert [row[8] for row in cells[:4]] == ["6:compound|7.1:obj", "1:flat", "_", "6:obl"]
    assert [row[0] for row in cells if "SpaceAfter=No" in row[9]] == ["7"]
    assert cells[1][9].startswith("Translit=cit|")
    assert len(conllu.parse(text)) == 1


def test_the_validator_accepts_split_words(exported):
    assert not faults(exported(SPLIT))


def test_every_valid_sentence_of_the_urdu_treebank_stays_valid(shared, exported, tmp_path):
    output = exported("\n".join(read_lines(shared / "corpora/treebanks/ur_udtb-ud-dev.conllu.gz")) + "\n")
    assert faults(output) == faults(tmp_path / "in.conllu")


def test_a_sentence_without_comments_gets_its_id_and_text(exported):
    assert not faults(exported(2 * SPLIT.split("\n", 2)[2]))


@pytest.mark.parametrize("command", [["convert", "--to"], ["tag", "--jobs", "2", "--format"]])
def test_ids_are_unique_across_inputs(cli, tmp_path, command):
    (tmp_path / "a.txt").write_text("اس نے کام کیا۔ وہ گیا۔\nوہ آیا۔\n", encoding="utf-8")
    (tmp_path / "b.conllu").write_text(SPLIT, encoding="utf-8")
    output = cli(*command, "conllu", "a.txt", "b.conllu", "a.txt", "b.conllu", "a.txt").stdout
    ids = [sentence.metadata["sent_id"] for sentence in conllu.parse(output)]
    assert ids[:4] == ["1-1", "1-2", "2-1", "a"] and len(set(ids)) == len(ids) == 11


@given(st.lists(st.text("012-a", min_size=1, max_size=5), max_size=40))
def test_an_id_changes_only_if_it_was_used(names):
    ids, out = SentenceIds(), []
    for name in names:
        new = ids.made_unique(f"# sent_id = {name}\n".encode()).decode().split()[-1]
        assert new not in out and (new == name or name in out)
        out.append(new)


@pytest.mark.parametrize("mark", "_*")
def test_a_range_row_is_blind_in_a_blind_file(exported, mark):
    cupt = rows(f"1-2 उसने{' _' * 8} {mark}; 1 उस{' _' * 8} {mark}; 2 ने{' _' * 8} {mark};")
    text = exported(cupt, "out.cupt").read_text(encoding="utf-8")
    assert "\n1-2\t" in text
    assert {line.rpartition("\t")[2] for line in text.splitlines() if line[:1].isdigit()} == {mark}


@pytest.mark.parametrize(
    ("words", "tag"),
    [
        ("1 रेल _ NOUN NN _ 2 compound _ _; 2 मार्ग _ NOUN NN _ 0 root _ _", "MWE_C_N"),
        ("1 कोरी _ PROPN NNP _ 0 root _ _; 2 शुमैन _ PROPN NNP _ 1 flat:name _ _", "MWE_NE"),
        ("1 कोरी _ PROPN NNP _ 0 root _ _; 2 शुमैन _ PROPN NNP _ 1 flat _ _", "MWE_NE"),
        ("1 के _ ADP IN _ 0 root _ _; 2 लिए _ ADP IN _ 1 fixed _ _", "MWE_PSP"),
        ("1 धीरे _ ADV RB _ 0 root _ _; 2 धीरे _ ADV RB _ 1 compound:redup _ _", "MWE_RP"),
        ("1 चाय _ NOUN NN _ 0 root _ _; 2 वाय _ NOUN NN _ 1 compound:redup _ _", "MWE_ECH"),
        ("1 काम _ NOUN NN _ 2 compound:lvc _ _; 2 किया _ VERB VBI _ 0 root _ _", "MWE_C_N"),
        ("1 खा _ VERB VB _ 0 root _ _; 2 लिया _ VERB VBI _ 1 compound:svc _ _", "MWE_C_V"),
    ],
)
def test_each_relation_of_ud_for_mwes_gives_one(exported, words, tag):
    (line,) = indicmwe.read(exported(rows(words)))
    assert [(mwe.tag, len(mwe.spans)) for mwe in line.mwes] == [(tag, 2)]


def test_the_pud_treebank_loses_no_compound(shared):
    path = shared / "corpora/treebanks/hi_pud-half.conllu.gz"
    for sentence, line in zip(conllu.parse("\n".join(read_lines(path))), indicmwe.read(path), strict=True):
        starts = line.as_segment().starts
        found = [{starts.index(start) + 1 for start, _ in mwe.spans} for mwe in line.mwes]
        for word in sentence:
            if re.match("compound|flat|fixed", word["deprel"]) and word["upos"] != "PRON":
                assert any({word["id"], word["head"]} <= members for members in found)
