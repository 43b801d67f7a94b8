"""A short cut past the token pattern for nearly all chunks: those that the sorts of their characters suffice to cut.

Such a chunk is plain words among single marks, or one number or one Latin word among them. It gets the tokens that
`splitter.py` would give it.
"""

import unicodedata
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.data import Tables
from indicmwe.core.word_text import CharacterTable, WordText
from indicmwe.language.scripts import COMMON_SCRIPTS

# The sorts of characters, as bits. A run of one of the first three is a token.
_LETTER, _LATIN, _DIGIT, _MARK, _STOP, _JOINER, _OTHER, _END = (1 << bit for bit in range(8))
_RUNS = _LETTER | _LATIN | _DIGIT

_PLAIN_LETTERS = frozenset(c for c in map(chr, COMMON_SCRIPTS) if unicodedata.category(c)[0] in "LM")
_PLAIN_MARKS = ",;?!()\"“”'‘’-"  # alone, these start no protected span
_JOINERS = "\u200c\u200d"


def is_plain_word(text: str) -> bool:
    """Only letters and signs of the common scripts."""
    return bool(text) and _PLAIN_LETTERS.issuperset(text)


class Spans(NamedTuple):
    """Of tokens, in the text of a `WordText` and in its order."""

    starts: Array
    ends: Array


class SimpleChunks:
    def __init__(self, marks: Tables) -> None:
        """`marks` is as in keys.toml."""
        self._abbreviation_marks = marks["abbreviation"]
        self._stops = set(marks["abbreviation"]) - {".", *marks["only_abbreviation"]}
        self._table = CharacterTable(self._sort_of)

    def _sort_of(self, character: str) -> int:
        if character in _PLAIN_LETTERS:
            return _LETTER
        if character.isdecimal():
            return _DIGIT
        if character.isascii() and character.isalpha():
            return _LATIN
        if character in self._abbreviation_marks:
            return _STOP if character in self._stops else _OTHER
        if character in _PLAIN_MARKS or (
            ord(character) in COMMON_SCRIPTS and unicodedata.category(character)[0] == "P"
        ):
            return _MARK
        return _END if character == "\n" else _JOINER if character in _JOINERS else _OTHER

    def are_plain(self, words: WordText) -> Array:
        """Which tokens are just what they seem: a plain word, Latin letters and digits, or a single plain mark."""
        mask = np.empty(len(words), bool)
        _mark_plain(self._table.of(words.codes), words.bounds, mask)
        return mask

    def spans(self, chunks: WordText) -> tuple[Spans, Array]:
        """The tokens of the simple chunks, and the indices of the others."""
        (starts, ends), is_other = np.empty((2, len(chunks.codes)), np.int64), np.empty(len(chunks), bool)
        count = _cut(chunks.codes, self._table.of(chunks.codes), chunks.bounds, starts, ends, is_other)
        return Spans(starts[:count], ends[:count]), is_other.nonzero()[0]


@jit.part
def _sort_at(sorts: Array, at: int) -> int:
    """A joiner between two letters counts as a letter."""
    if sorts[np.uint64(at)] != _JOINER:
        return int(sorts[np.uint64(at)])
    return _LETTER if sorts[at - 1] & sorts[at + 1] == _LETTER else _OTHER


@jit.kernel
def _mark_plain(sorts: Array, bounds: Array, mask: Array) -> None:
    for i in range(len(mask)):
        start, end, held = bounds[i], bounds[i + 1] - 1, 0
        for at in range(start, end):
            held |= _sort_at(sorts, at)
        held &= ~_END
        mask[i] = held == _LETTER or not held & ~(_LATIN | _DIGIT) or (end == start + 1 and not held & ~(_MARK | _STOP))


@jit.kernel
def _cut(codes: Array, sorts: Array, bounds: Array, starts: Array, ends: Array, is_other: Array) -> int:
    """Cut each chunk into runs and single characters, and keep those of the simple ones. Returns their count."""
    count = 0
    for chunk in range(len(is_other)):
        first, held, runs, before = count, 0, 0, 0
        for at in range(bounds[chunk], bounds[chunk + 1] - 1):
            sort = _sort_at(sorts, at)
            if sort == _MARK and codes[at] == codes[at + 1]:
                sort = _OTHER
            if not sort & before & _RUNS:
                starts[count] = at
                count, runs = count + 1, runs + (sort & _RUNS != 0)
            ends[np.uint64(count - 1)], held, before = at + 1, held | sort, sort
        # A lone word's stop is never its dot; `initials.py` sees to those.
        has_stray_stop = held & _STOP != 0 and not (count == first + 2 and sorts[bounds[chunk]] == _LETTER)
        is_other[chunk] = held & (_OTHER | _END) != 0 or has_stray_stop or (held & (_LATIN | _DIGIT) != 0 and runs != 1)
        count = first if is_other[chunk] else count
    return count
