"""Files of token rows, which are cut many rows at a time, give what cutting each row would."""

import pickle
import re
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indicmwe.core.bulk import SegmentTable
from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.readers.cells import Grid, sentences_of
from indicmwe.readers.columns import read_columns
from indicmwe.readers.conll import read_conll
from indicmwe.readers.input_file import InputFile, ReadOptions
from indicmwe.readers.passages import Passage, passages
from indicmwe.readers.ssf import read_ssf
from indicmwe.readers.tally import Tally

WORDS = st.lists(st.text("कम#😀_", min_size=1, max_size=3), min_size=1, max_size=4)
SSF_ROW = re.compile(r" *[0-9][0-9.]*[\t ]+(\S+)(?:[\t ]+([^\s<]+))?")


def file_of(lines, annotated=False):
    return InputFile("file", lines, ReadOptions(), annotated, Tally("file"))


def texts_of(lines, step=1000):
    return ["\n".join([*lines[first : first + step], ""]) for first in range(0, len(lines), step)]


def cupt_lines(words, mark="*"):
    return [*(f"{i}\t{word}\t{word}a\t_\tNN\t_\t_\t_\t_\t_\t{mark}" for i, word in enumerate(words, 1)), ""]


def ssf_lines(words):
    return ["<Sentence>", *(f"{i}\t{w}\tNN\t<fs af='{w}a,n'>" for i, w in enumerate(words, 1)), "</Sentence>"]


def column_lines(words):
    return [*(f"{word}\tNN" for word in words), ""]


@given(st.lists(st.text("a1१\t 😀\0", max_size=6), min_size=1, max_size=6))
def test_a_grid_has_the_cells_of_each_row(rows):
    grid, cut = Grid(Passage(*texts_of(rows), 1).lines), [row.split("\t") for row in rows]
    assert grid.widths.tolist() == list(map(len, cut))
    for index in range(4):
        cells, wanted = grid.column(index).take(grid.widths > index), [row[index] for row in cut if len(row) > index]
        assert cells.strings() == cells.numbered().strings() == wanted
        assert cells.equal("a").tolist() == [cell == "a" for cell in wanted]
        assert cells.start_with("a1").tolist() == [cell.startswith("a1") for cell in wanted]
        assert cells.are_digits().tolist() == list(map(str.isdigit, wanted))


@given(st.lists(st.text("a \t\xa0$", max_size=3), max_size=12), st.integers(1, 4))
def test_a_sentence_ends_with_a_blank_line_or_a_closer(lines, step):
    found = [
        text.split("\n") for one in passages(texts_of(lines, step), file_of([]), "$") for text in one.sentence_texts()
    ]
    assert list(chain.from_iterable(found)) == lines
    assert all(line.strip() and "$" not in line for own in found for line in own[:-1])
    assert all(not own[-1].strip() or "$" in own[-1] for own in found[:-1])


@given(st.lists(st.tuples(WORDS, st.sampled_from(["", " ", "  ", "x"]), st.integers(0, 9)), min_size=1, max_size=4))
def test_words_are_found_in_their_texts(sentences):
    words, own = [one[0] for one in sentences], [gap.join(words)[:length] for words, gap, length in sentences]
    cells = Passage(*texts_of(list(chain.from_iterable(words))), 1).lines
    texts, tokens = sentences_of(cells, np.array(list(map(len, words))), None, own)
    table = SegmentTable(texts, [1] * len(own), [None] * len(own), [False] * len(own), tokens=tokens)
    assert list(table) == [Segment.of_words(one, 1, text) for one, text in zip(words, own, strict=True)]


@given(st.lists(st.lists(st.sampled_from([*"1.\t <क\xa0", "1\t", "\tNN"]), max_size=6).map("".join), max_size=8))
def test_the_rows_of_ssf_are_those_that_its_pattern_finds(lines):
    segments = chain.from_iterable(read_ssf(texts_of(lines), file_of(lines)))
    found = [pair for segment in segments for pair in zip(segment.words, segment.tags, strict=True)]
    assert found == [row.groups("_") for row in map(SSF_ROW.match, lines) if row]


@pytest.mark.parametrize(
    ("read", "lines_of"), [(read_conll, cupt_lines), (read_ssf, ssf_lines), (read_columns, column_lines)]
)
@given(st.lists(WORDS, min_size=1, max_size=5), st.integers(1, 9))
def test_sentences_do_not_depend_on_how_their_file_arrives(read, lines_of, sentences, step):
    lines = list(chain.from_iterable(map(lines_of, sentences)))
    whole, parts = (
        SegmentTable.concatenate(list(filter(None, read(texts_of(lines, size), file_of(lines))))) for size in (99, step)
    )
    assert list(whole) == list(pickle.loads(pickle.dumps(parts)))
    assert list(parts.take(np.arange(len(parts))[1::2])) == list(whole)[1::2]
    assert [segment.words for segment in whole] == sentences
    if read is not read_columns:
        assert [segment.lemmas for segment in whole] == [[word + "a" for word in words] for words in sentences]


def test_the_first_fault_is_reported_after_the_sentences_before_it():
    lines, seen = [*cupt_lines("ab"), *cupt_lines("c"), *cupt_lines("d", "7"), "1\ttoo short", ""], []
    with pytest.raises(InputError, match=r"file:6: expected \*"):
        for segments in read_conll(texts_of(lines), file_of(lines, annotated=True)):
            seen += [segment.text for segment in segments]
    assert seen == ["a b", "c"]


def test_a_flood_of_blank_lines_comes_in_small_passages():
    sizes = [len(passage) for passage in passages(["\n" * 50_000], file_of([]))]
    assert sum(sizes) == 50_000 > 2 * max(sizes)
