"""Many words as one text and one array of code points, so that a question about them all needs no Python loop."""

import re
import sys
from codecs import utf_32_le_decode
from collections.abc import Callable, Sequence

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, code_points, ranges

_LINE_END = ord("\n")


def word_lines(words: Sequence[str]) -> str:
    """Each word and a line end. A token may have come with a line break in it, which becomes a space."""
    text = "\n".join([*words, ""])
    return text if text.count("\n") == len(words) else "\n".join([*(word.replace("\n", " ") for word in words), ""])


class WordText:
    """Word `i` is `text[starts[i]:ends[i]]`, and a line end follows it."""

    def __init__(self, text: str, codes: Array) -> None:
        self.text, self.codes = text, codes
        self.ends = (codes == _LINE_END).nonzero()[0]
        self.starts = np.zeros_like(self.ends)
        self.starts[1:] = self.ends[:-1] + 1

    @classmethod
    def of(cls, words: Sequence[str]) -> "WordText":
        return cls(text := word_lines(words), code_points(text))

    @classmethod
    def cut_from(cls, codes: Array, starts: Array, ends: Array) -> "WordText":
        """These spans of a longer text. None may hold a line end, or reach the end of the text."""
        widths = ends - starts + 1
        codes = codes.take(ranges(starts, widths))
        codes[bounds_of(widths)[1:] - 1] = _LINE_END
        return cls(utf_32_le_decode(codes.data, "surrogatepass", True)[0], codes)

    def __len__(self) -> int:
        return len(self.ends)

    def cut(self, starts: Array, ends: Array) -> list[str]:
        """The texts of these spans, none of which may hold a line end."""
        return WordText.cut_from(self.codes, starts, ends).text.split("\n")[:-1]

    def word_at(self, offsets: Array) -> Array:
        """A line end belongs to the word before it."""
        return self.ends.searchsorted(offsets)

    def union(self, bits: Array) -> Array:
        """For each word, the bits that any of its characters has, or its line end."""
        return np.bitwise_or.reduceat(bits, self.starts)

    def matches(self, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
        """The index of the word, and the offset in it, of each match. One search is far faster than many."""
        found = [match.start() for match in pattern.finditer(self.text, 0, len(self.text) - 1)] if len(self) else []
        if not found:
            return []
        offsets = np.array(found)
        indices = self.word_at(offsets)
        return list(zip(indices.tolist(), (offsets - self.starts[indices]).tolist(), strict=True))

    def holding(self, pattern: re.Pattern[str]) -> list[int]:
        """The indices of the words with a match."""
        return list(dict.fromkeys(i for i, _ in self.matches(pattern)))


class CharacterTable:
    """What a function says of each character. It is asked only once for each, and must never answer 0."""

    def __init__(self, classify: Callable[[str], int]) -> None:
        self._classify = classify
        self._table = np.zeros(0, np.int16)  # reaches as far as the characters that have been met

    def of(self, codes: Array) -> Array:
        table = self._table  # another thread may put a longer one in its place
        if (highest := int(codes.max(initial=0))) >= len(table):
            size = min(2 * highest + 1, sys.maxunicode + 1)
            table = self._table = np.concatenate([table, np.zeros(size - len(table), table.dtype)])
        values = table.take(codes)
        if values.all():
            return values
        for code in set(codes[values == 0].tolist()):
            table[code] = self._classify(chr(code))
        return table.take(codes)
