import sys

import pytest
from conftest import HI, ROOT
from hypothesis import given
from hypothesis import strategies as st

sys.path.insert(0, str(ROOT / "scripts"))
from guessed_lemmas import guess_lemmas
from own_corpus_pick import runs
from own_corpus_segments import segment_of
from own_corpus_text import read_lines
from sources import DIETS, OPEN, Sources
from swapping import Swapper
from teacher_labels import read_labels, row_of, write_labels
from word_lists import WordLists

from indicmwe.core.errors import InputError

LISTS = WordLists(ROOT / "corpus" / "words" / "hi")
WORDS = ["राहुल", "शर्मा", "ने", "बैटरी", "बैकअप", "की", "जाँच", "की", "।"]
POS = ["NNP", "NNP", "PSP", "NN", "NN", "PSP", "NN", "VM", "SYM"]
MARKS = {(1, 2): "NE", (4, 5): "N", (7, 8): "LN"}


@given(st.dictionaries(st.sampled_from([(1, 2), (4, 5), (5, 8), (7, 8)]), st.sampled_from(["NE", "N", "LN"])))
def test_stand_off_labels_come_back_and_hold_no_text(tmp_path_factory, marks):
    text, labels = (tmp_path_factory.getbasetemp() / name for name in ("taught.txt", "taught.tsv.gz"))
    text.write_text(" ".join(WORDS) + "\n", encoding="utf-8")
    write_labels(labels, [row_of(1, 1, WORDS, marks, POS)])
    assert read_labels(labels, text) == [segment_of(WORDS, dict(sorted(marks.items())), POS)]
    assert read_lines(labels)[0].isascii()


def test_labels_of_other_text_are_refused(tmp_path):
    (tmp_path / "text.txt").write_text("कुछ और ।\n", encoding="utf-8")
    write_labels(tmp_path / "labels.gz", [row_of(1, 1, WORDS, MARKS, POS)])
    with pytest.raises(InputError, match="not the text that was labelled"):
        read_labels(tmp_path / "labels.gz", tmp_path / "text.txt")


def test_swapping_moves_the_marks_with_the_words():
    swapped = list(Swapper(LISTS, {"की"}).sentences([segment_of(WORDS, MARKS, POS)] * 50, 40))
    assert len({segment.text for segment in swapped}) == 40 and len({len(s.words) for s in swapped}) > 1
    for segment in swapped:
        name, compound, light = (" ".join(segment.text[a:b] for a, b in mwe.spans) for mwe in segment.mwes)
        assert segment.text == f"{name} ने {compound} की {light} ।" and len(segment.tags) == len(segment.words)


def test_lemmas_are_guessed_from_the_forms_in_the_text():
    pairs = {"गमले": "NN", "गमला": "NN", "भूनते": "VM", "उसने": "PRP", "पकौड़े": "NNP"}
    table = guess_lemmas(HI, [segment_of(list(pairs), {}, list(pairs.values()))] * 5, LISTS)
    assert (table["noun"], table["verb"]["भूनते"], table["pronoun"]["उसने"]) == ({"गमला": "", "गमले": "गमला"}, "भूनना", "वह")


@pytest.mark.parametrize("language", ["hi", "ur"])
def test_no_teacher_labelled_a_sentence_that_is_scored_on(shared, language):
    sources, name = Sources(shared), f"ner/ilner.{language}.bio"
    assert name in DIETS[language, OPEN].texts
    scored = [text for batch in sources.own.batches.values() if batch.test for text in sources.own.texts(batch)]
    barred = set().union(*map(runs, scored))
    for kind in "open", "default":
        taught = read_labels(ROOT / "corpus" / "taught" / kind / f"ner.ilner.{language}.bio.tsv.gz", sources.path(name))
        assert len(taught) > 5000 and all(barred.isdisjoint(runs(segment.text)) for segment in taught)
