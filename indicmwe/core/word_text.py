"""Many words as one array of code points, so that a question about them all needs no Python loop."""

import re
import sys
from codecs import utf_32_le_decode
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, Arrays, Growing, bounds_of, code_points
from indicmwe.core.errors import InputError
from indicmwe.core.hashing import span_hashes
from indicmwe.core.stretches import take_rows

LINE_END = ord("\n")


def word_lines(words: Sequence[str]) -> str:
    """Each word and a line end. A token may have come with a line break in it, which becomes a space."""
    text = "\n".join([*words, ""])
    return text if text.count("\n") == len(words) else "\n".join([*(word.replace("\n", " ") for word in words), ""])


class WordText(Sequence[str]):
    """Word `i` is `codes[starts[i]:ends[i]]`, and a line end follows it. Strings are made only when asked for."""

    __slots__ = ("_hashes", "_text", "_words", "bounds", "codes", "ends", "starts")

    def __init__(self, codes: Array, bounds: Array, hashes: Array | None = None) -> None:
        self.codes, self.bounds = codes, bounds
        self.starts, self.ends = bounds[:-1], bounds[1:] - 1
        self._hashes = hashes
        self._text: str | None = None
        self._words: list[str] | None = None

    @classmethod
    def of(cls, words: Sequence[str]) -> "WordText":
        if type(words) is cls:
            return words
        text = cls.of_lines("\n".join([*words, ""]))
        if len(text) != len(words):  # some hold a line break
            text = cls(text.codes, bounds_of([len(word) + 1 for word in words]))
        text._words = list(words)
        return text

    @classmethod
    def of_lines(cls, lines: str) -> "WordText":
        codes = code_points("\n" + lines)
        text = cls(codes[1:], (codes == LINE_END).nonzero()[0])
        text._text = lines
        return text

    @classmethod
    def cut_from(cls, codes: Array, starts: Array, ends: Array, hashes: Array | None = None) -> "WordText":
        """These spans of a longer text. None may reach its end."""
        text = cls(*take_rows(codes, starts, ends + 1), hashes)
        text.codes[text.ends] = LINE_END
        return text

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, index: Any) -> Any:
        return self.words[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    @property
    def words(self) -> list[str]:
        if self._words is None:
            text = self._text or text_of(self.codes)
            *words, _ = text.split("\n")
            is_sound = len(words) == len(self)
            self._words = words if is_sound else [text[start : stop - 1] for start, stop in pairwise(self.bounds)]
        return self._words

    @property
    def text(self) -> str:
        """As `word_lines`."""
        if self._text is None:
            text = text_of(self.codes)
            self._text = text if text.count("\n") == len(self) else word_lines(self.words)
        return self._text

    @property
    def hashes(self) -> Array:
        if self._hashes is None:
            self._hashes = span_hashes(self.codes, self.starts, self.ends)
        return self._hashes

    def take(self, which: Array) -> "WordText":
        hashes = None if self._hashes is None else self._hashes[which]
        return WordText.cut_from(self.codes, self.starts[which], self.ends[which], hashes)

    def rewritten(self, lines: str) -> "WordText":
        """The same words, once the patterns of a data file have been applied to `text`."""
        if lines == self._text:
            return self
        if len(words := WordText.of_lines(lines)) != len(self):
            raise InputError("a pattern in the language's rules adds or removes the line end that follows each word")
        return words

    def replaced(self, words: Mapping[int, str]) -> "WordText":
        """With other words at a few indices."""
        return self.with_words(np.array(list(words)), WordText.of(list(words.values()))) if words else self

    def with_words(self, indices: Array, words: "WordText") -> "WordText":
        """The same for many."""
        starts, stops = self.starts.copy(), self.bounds[1:].copy()
        starts[indices], stops[indices] = words.starts + len(self.codes), words.bounds[1:] + len(self.codes)
        return WordText(*take_rows(np.concatenate([self.codes, words.codes]), starts, stops))

    def word(self, index: int) -> str:
        """Without making a string of each of the others."""
        return self.text[self.starts.item(index) : self.ends.item(index)]

    def cut(self, starts: Array, ends: Array) -> list[str]:
        """The texts of these spans."""
        return WordText.cut_from(self.codes, starts, ends).words

    def word_at(self, offsets: Array) -> Array:
        """A line end belongs to the word before it."""
        return self.ends.searchsorted(offsets)

    def matches(self, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
        """The index of the word, and the offset in it, of each match. One search is far faster than many."""
        found = [match.start() for match in pattern.finditer(self.text, 0, len(self.codes) - 1)] if len(self) else []
        if not found:
            return []
        offsets = np.array(found)
        indices = self.word_at(offsets)
        return list(zip(indices.tolist(), (offsets - self.starts[indices]).tolist(), strict=True))

    def end_in(self, endings: "WordText") -> Array:
        """A mask of the words that have one of these endings."""
        mask = np.zeros(len(self), bool)
        _mark_endings(self.codes, self.bounds, endings.codes, endings.bounds, mask)
        return mask

    def holding(self, pattern: re.Pattern[str]) -> list[int]:
        """The indices of the words with a match."""
        return list(dict.fromkeys(i for i, _ in self.matches(pattern)))


@jit.kernel
def _mark_endings(codes: Array, bounds: Array, letters: Array, ending_bounds: Array, mask: Array) -> None:
    for i in range(len(mask)):
        for k in range(len(ending_bounds) - 1):
            mask[i] |= has_ending(
                codes, bounds[i], bounds[i + 1] - 1, letters, ending_bounds[k], ending_bounds[k + 1] - 1
            )


@jit.part
def has_ending(codes: Array, start: int, end: int, letters: Array, first: int, stop: int) -> bool:
    """Whether `codes[start:end]` ends in `letters[first:stop]`."""
    while stop > first and end > start and codes[np.uint64(end - 1)] == letters[np.uint64(stop - 1)]:
        end, stop = end - 1, stop - 1
    return stop == first


def text_of(codes: Array) -> str:
    return utf_32_le_decode(codes.data, "surrogatepass", True)[0]


class WordStore:
    """A growing list of words, as code points. It starts with the empty word. Other threads may read it meanwhile."""

    def __init__(self) -> None:
        self._codes, self._bounds = Growing(np.array([LINE_END], np.uint32), 10), Growing(np.array([0, 1]))
        self._latest = 0, WordText.of([""])  # with the id of the first
        self._strings = [""]

    def __len__(self) -> int:
        return len(self._bounds.rows) - 1

    def extend(self, words: WordText) -> None:
        start, bounds = len(self), words.bounds[1:] + len(self._codes.rows)
        self._codes.extend(words.codes)
        self._bounds.extend(bounds)
        self._latest = start, words

    def since(self, start: int) -> WordText:
        first, latest = self._latest
        if start == first:  # the usual case, and it may have its strings and hashes already
            return latest
        bounds = self._bounds.rows[start:]
        return WordText(self._codes.rows[bounds[0] : bounds[-1]], bounds - bounds[0])

    def take(self, ids: Array, hashes: Array | None = None) -> WordText:
        bounds = self._bounds.rows
        return WordText(*take_rows(self._codes.rows, bounds[ids], bounds[1:][ids]), hashes)

    @property
    def arrays(self) -> Arrays:
        """The code points and bounds, for a kernel."""
        return self._codes.rows, self._bounds.rows

    def word(self, index: int) -> str:
        bounds = self._bounds.rows
        return text_of(self._codes.rows[bounds.item(index) : bounds.item(index + 1) - 1])

    def strings(self, alike: "WordStore | None" = None) -> list[str]:
        """All of them. Tagging itself needs only a few, for which there are `take` and `word`."""
        if (start := len(self._strings)) < len(self._bounds.rows) - 1:
            words = self.since(start).words
            if alike:  # most words are the same in both, and one string then serves, which saves memory
                others = alike.strings()[start:]
                words = [other if other == word else word for word, other in zip(words, others, strict=False)]
            self._strings[start : start + len(words)] = words
        return self._strings


class CharacterTable:
    """What a function says of each character. It is asked only once for each, and must never answer 0."""

    def __init__(self, classify: Callable[[str], int]) -> None:
        self._classify = classify
        self._table = np.zeros(0, np.int16)  # reaches as far as the characters that have been met

    def of(self, codes: Array) -> Array:
        table, values = self._table, np.empty(len(codes), np.int16)  # another thread may put in a longer table
        if _translate(codes, table, values):
            return values
        if (highest := int(codes.max())) >= len(table):
            size = min(2 * highest + 1, sys.maxunicode + 1)
            table = self._table = np.concatenate([table, np.zeros(size - len(table), table.dtype)])
        for code in set(codes[values == 0].tolist()):
            table[code] = self._classify(chr(code))
        return table.take(codes)


@jit.kernel
def _translate(codes: Array, table: Array, values: Array) -> bool:
    """Returns whether the table had them all."""
    is_complete = True
    for i in range(len(codes)):
        values[i] = table[codes[i]] if codes[i] < len(table) else 0
        is_complete &= values[i] != 0
    return is_complete
