"""A short cut past the token pattern for nearly all chunks: those that the sorts of their characters suffice to cut.

Such a chunk is plain words among single marks, or one number or one Latin word among them. It gets the tokens that
`splitter.py` would give it.
"""

import unicodedata
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.data import Tables
from indicmwe.core.word_text import CharacterTable, WordText

# The sorts of characters, as bits. A run of one of the first three is a token.
_LETTER, _LATIN, _DIGIT, _MARK, _STOP, _JOINER, _OTHER, _END = (1 << bit for bit in range(8))
_RUNS = _LETTER | _LATIN | _DIGIT

_COMMON = range(0x600, 0xE00)  # the Arabic and the Indic scripts
_PLAIN_LETTERS = frozenset(c for c in map(chr, _COMMON) if unicodedata.category(c)[0] in "LM")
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
        if character in _PLAIN_MARKS or (ord(character) in _COMMON and unicodedata.category(character)[0] == "P"):
            return _MARK
        return _END if character == "\n" else _JOINER if character in _JOINERS else _OTHER

    def _sorts(self, words: WordText) -> Array:
        """Of each character. A joiner between two letters counts as a letter."""
        sorts = self._table.of(words.codes)
        joiners = (sorts == _JOINER).nonzero()[0]
        if len(joiners):
            sorts[joiners] = np.where(sorts[joiners - 1] & sorts[joiners + 1] == _LETTER, _LETTER, _OTHER)
        return sorts

    def are_plain(self, words: WordText) -> Array:
        """Which tokens are just what they seem: a plain word, Latin letters and digits, or a single plain mark."""
        held = words.union(self._sorts(words)) & ~_END
        is_mark = (held & ~(_MARK | _STOP) == 0) & (words.ends - words.starts == 1)
        return (held == _LETTER) | (held & ~(_LATIN | _DIGIT) == 0) | is_mark

    def spans(self, chunks: WordText) -> tuple[Spans, Array]:
        """The tokens of the simple chunks, and the indices of the others."""
        codes, sorts = chunks.codes, self._sorts(chunks)
        # Cut all into runs and single characters. Line ends are among those, so each token ends where the next starts.
        is_start = np.ones(len(codes), bool)
        is_start[1:] = sorts[1:] & sorts[:-1] & _RUNS == 0
        starts = is_start.nonzero()[0]
        sorts, firsts = sorts[starts], starts.searchsorted(chunks.starts)

        is_doubled = (sorts[:-1] == _MARK) & (codes[starts[:-1]] == codes[starts[1:]])
        sorts[:-1][is_doubled] = _OTHER
        held, runs = np.bitwise_or.reduceat(sorts, firsts), np.add.reduceat(sorts & _RUNS > 0, firsts)
        counts = np.append(firsts[1:], len(starts)) - firsts  # with the line end
        # A lone word's stop is never its dot; `initials.py` sees to those.
        ends_in_stop = (counts == 3) & (sorts[firsts] == _LETTER)
        is_simple = (held & _OTHER == 0) & ((held & _STOP == 0) | ends_in_stop)
        is_simple &= (held & (_LATIN | _DIGIT) == 0) | (runs == 1)

        kept = (is_simple.repeat(counts) & (sorts != _END)).nonzero()[0]
        return Spans(starts[kept], starts[kept + 1]), (~is_simple).nonzero()[0]
