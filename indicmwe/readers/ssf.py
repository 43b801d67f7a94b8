"""The Shakti Standard Format of the Indian treebanks, with or without chunk brackets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import IS_SPACE, Array, code_points
from indicmwe.core.bulk import Categories, SegmentTable
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.readers.cells import CellSpans, sentences_of
from indicmwe.readers.conll_rows import EMPTY_NODE, JOIN
from indicmwe.readers.contexts import Original, place_mwes
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.passages import Passage, passages, up_to_fault

_SENTENCE = re.compile(r"\s*<Sentence\b", re.IGNORECASE)
_UP_TO_LEMMA = re.compile(r"""\S++(?:[\t ]++[^\s<]++)?(?:[\t ]++<fs\b[^>\n]{0,500}?\saf=['"]?+([^,\n]++))?""")
_NO_WORDS = ("((", "))", EMPTY_NODE)
_MOST_LINES_WITHOUT_ROWS = 1000  # of a sentence
# The sorts of characters, as bits.
_INDENT, _DIGIT, _IN_NUMBER, _GAP, _IN_WORD, _IN_TAG = (1 << bit for bit in range(6))


def looks_like_ssf(head: list[str]) -> bool:
    following = [row + "\n" for line, row in zip(head, head[1:], strict=False) if _SENTENCE.match(line)]
    return bool(following) and not _words_and_tags(Passage("".join(following), 1))[0].are_empty().all()


def read_ssf(texts: Iterable[str], file: InputFile) -> Iterator[Sequence[Segment]]:
    for passage in passages(texts, file, "</Sentence>", grouped=_with_rows):
        yield from up_to_fault(partial(_annotated, file=file), passage) if file.annotated else [_table(passage)]


def _with_rows(passage: Passage) -> Array:
    """Lines that are of no sentence are carried by the next, or by an empty segment at the end."""
    counts, bounds = passage.counts(passage.where(~_words_and_tags(passage)[0].are_empty())), [0]
    for stop, rows in zip(passage.sentences[1:].tolist(), counts.tolist(), strict=True):
        if rows or stop - bounds[-1] > _MOST_LINES_WITHOUT_ROWS:
            bounds.append(stop)
    return np.array(bounds)


def _annotated(passage: Passage, file: InputFile) -> list[Segment]:
    plain, mwes = passage.unmarked(file)
    return list(map(place_mwes, _table(plain), mwes))


def _table(passage: Passage) -> SegmentTable:
    words, tags = _words_and_tags(passage)
    rows = passage.where(~np.logical_or.reduce([words.are_empty(), *map(words.equal, _NO_WORDS)]))
    words, (names, numbers) = words.take(rows), tags.take(rows).numbered()
    words = words.or_else(CellSpans(words.codes, words.starts, words.starts + 1), words.equal(JOIN))  # its hyphen
    counts = passage.counts(rows)
    texts, tokens = sentences_of(words, counts, Categories([name or UNTAGGED for name in names], numbers))
    originals, firsts = passage.originals(words.starts, counts), passage.sentences[:-1]
    filled = np.append(~passage.lines.are_empty(), True).nonzero()[0]
    lines = np.minimum(filled[filled.searchsorted(firsts)], passage.sentences[1:] - 1) + passage.first_number
    are_new = passage.counts(passage.where(passage.hold("<document"))) > 0
    tokens = tokens._replace(lemmas_in=_lemmas)
    return SegmentTable(texts, lines.tolist(), originals, are_new.tolist(), len(passage.text), tokens)


def _lemmas(original: Original) -> list[str]:
    rows = (_UP_TO_LEMMA.match(original.text, start) for start in original.starts)
    return [(row and row[1]) or UNTAGGED for row in rows]


@lru_cache(1)  # a passage is asked about twice
def _words_and_tags(passage: Passage) -> tuple[CellSpans, CellSpans]:
    """Of each line. One that is no row has an empty word."""
    edges = np.empty((4, len(passage.lines)), np.int64)
    _cut_rows(passage.codes, _sorts(), passage.lines.starts, edges)
    return CellSpans(passage.codes, *edges[:2]), CellSpans(passage.codes, *edges[2:])


@cache
def _sorts() -> Array:
    """The last stands for all later characters."""
    sorts = np.where(IS_SPACE, 0, _IN_WORD | _IN_TAG).astype(np.uint8)
    sorts[ord("<")] = _IN_WORD
    for characters, sort in ((" ", _INDENT), ("\t ", _GAP), ("0123456789", _DIGIT | _IN_NUMBER), (".", _IN_NUMBER)):
        sorts[code_points(characters)] |= sort
    return sorts


@jit.kernel
def _cut_rows(codes: Array, sorts: Array, lines: Array, edges: Array) -> None:
    """A row is a number such as 1.2, a word and perhaps a tag, with tabs or spaces between them."""
    for line in range(len(lines)):
        number = _past(codes, sorts, lines[line], _INDENT)
        gap = _past(codes, sorts, number, _IN_NUMBER)
        word = _past(codes, sorts, gap, _GAP)
        is_row = number < gap < word and sorts[codes[number]] & _DIGIT
        end = _past(codes, sorts, word, _IN_WORD) if is_row else word
        tag = _past(codes, sorts, end, _GAP)
        edges[0, line], edges[1, line], edges[2, line] = word, end, tag
        edges[3, line] = _past(codes, sorts, tag, _IN_TAG)


@jit.part
def _past(codes: Array, sorts: Array, at: int, sort: int) -> int:
    while sorts[min(np.uint64(codes[np.uint64(at)]), np.uint64(len(sorts) - 1))] & sort:
        at += 1
    return at
