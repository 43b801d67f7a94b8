"""The cells of many rows as spans of code points, so that none needs a string of its own."""

import sys
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of, code_points, lengths_of
from indicmwe.core.bulk import Categories, GivenTokens
from indicmwe.core.hashing import Numbering, span_hashes
from indicmwe.core.segment import Segment
from indicmwe.core.word_text import WordText, text_of

_SPACE = ord(" ")


class CellSpans:
    """A delimiter or a line end follows each."""

    def __init__(self, codes: Array, starts: Array, ends: Array) -> None:
        self.codes, self.starts, self.ends = codes, starts, ends

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, which: Array) -> "CellSpans":
        return CellSpans(self.codes, self.starts[which], self.ends[which])

    def packed(self) -> WordText:
        return WordText.cut_from(self.codes, self.starts, self.ends)

    def strings(self) -> list[str]:
        return self.packed().words

    def numbered(self) -> Categories:
        numbers, firsts = Numbering().number(span_hashes(self.codes, self.starts, self.ends))
        return Categories(self.take(firsts).strings(), numbers)

    def are_empty(self) -> Array:
        return self.starts == self.ends

    def are_digits(self) -> Array:
        """As `str.isdigit`. For the usual one or two, the first and the last character tell."""
        first, last = self.codes.take(self.starts), self.codes.take(self.ends - 1)
        mask = (np.maximum(first - ord("0"), last - ord("0")) < 10) & (self.ends - self.starts <= 2)
        if len(others := (~mask).nonzero()[0]):
            mask[others] = list(map(str.isdigit, self.take(others).strings()))
        return mask

    def start_with(self, prefix: str) -> Array:
        return self._hold_at_start(prefix, sys.maxsize)

    def equal(self, word: str) -> Array:
        return self._hold_at_start(word, len(word))

    def _hold_at_start(self, prefix: str, longest: int) -> Array:
        mask = np.empty(len(self), bool)
        _mark_prefixes(self.codes, self.starts, self.ends, code_points(prefix), longest, mask)
        return mask

    def or_else(self, others: "CellSpans", mask: Array) -> "CellSpans":
        """With the others, which are of the same text, under the mask."""
        return CellSpans(self.codes, np.where(mask, others.starts, self.starts), np.where(mask, others.ends, self.ends))

    def replaced(self, places: Array, strings: Sequence[str]) -> "CellSpans":
        if not strings:
            return self
        new, starts, ends = WordText.of(strings), self.starts.copy(), self.ends.copy()
        starts[places], ends[places] = new.starts + len(self.codes), new.ends + len(self.codes)
        return CellSpans(np.concatenate([self.codes, new.codes]), starts, ends)


@jit.kernel
def _mark_prefixes(codes: Array, starts: Array, ends: Array, prefix: Array, longest: int, mask: Array) -> None:
    for cell in range(len(mask)):
        start, same = starts[cell], 0
        if codes[np.uint64(start)] == prefix[0] and len(prefix) <= ends[cell] - start <= longest:
            while same < len(prefix) and codes[np.uint64(start + same)] == prefix[same]:
                same += 1
        mask[cell] = same == len(prefix)


class Grid:
    """Rows, cut at a delimiter."""

    def __init__(self, rows: CellSpans, delimiter: str = "\t") -> None:
        self.rows = rows
        self._cuts = np.append(rows.codes == ord(delimiter), True).nonzero()[0]
        self._firsts, self.widths = np.empty((2, len(rows)), np.int64)
        _count_cuts(self._cuts, rows.starts, rows.ends, self._firsts, self.widths)

    def column(self, index: int) -> CellSpans:
        """What it gives for a row that is too short means nothing."""
        rows, after = self.rows, self._firsts + index
        starts = self._cuts.take(after - 1, mode="clip") + 1 if index else rows.starts
        return CellSpans(rows.codes, starts, np.minimum(self._cuts.take(after, mode="clip"), rows.ends))


@jit.kernel
def _count_cuts(cuts: Array, starts: Array, ends: Array, firsts: Array, widths: Array) -> None:
    """Rows and cuts both ascend, so one pass does what a search for each row would."""
    cut = 0
    for row in range(len(starts)):
        while cuts[np.uint64(cut)] < starts[row]:
            cut += 1
        firsts[row] = cut
        while cuts[np.uint64(cut)] < ends[row]:
            cut += 1
        widths[row] = cut - firsts[row] + 1


def sentences_of(
    words: CellSpans, counts: Array, tags: Categories | None, own_texts: Sequence[str | None] = ()
) -> tuple[list[str], GivenTokens]:
    """As `Segment.of_words`, for sentences of so many words each: their texts, and their tokens."""
    packed, bounds = words.packed(), bounds_of(counts)
    packed.codes[packed.ends] = _SPACE
    spaced, origins = text_of(packed.codes), packed.bounds[bounds]
    texts = [spaced[start : stop - 1] if start < stop else "" for start, stop in pairwise(origins.tolist())]
    starts = packed.starts - origins[:-1].repeat(counts)
    if others := [i for i, own in enumerate(own_texts) if own is not None and own != texts[i] and texts[i]]:
        places, own = np.array(others), WordText.of([own_texts[i] or "" for i in others])
        are_found = np.empty(len(others), bool)
        _follow(
            packed.codes, packed.bounds, bounds[places], bounds[places + 1], own.codes, own.bounds, starts, are_found
        )
        for index, text, is_found in zip(others, own, are_found.tolist(), strict=True):
            if not is_found:
                tokens = np.arange(bounds[index], bounds[index + 1])
                segment = Segment.of_words([spaced[packed.starts[i] : packed.ends[i]] for i in tokens], text=text)
                text, starts[tokens] = segment.text, segment.starts
            texts[index] = text
    return texts, GivenTokens(counts, starts, starts + lengths_of(packed.bounds) - 1, tags)


@jit.kernel
def _follow(
    words: Array, bounds: Array, firsts: Array, stops: Array, texts: Array, lines: Array, starts: Array, found: Array
) -> None:
    """Finds the words of each sentence in its text, if only spaces stand between them there, as is usual."""
    for sentence in range(len(found)):
        at, is_same = lines[sentence], True
        for word in range(firsts[sentence], stops[sentence]):
            while is_same and texts[at] == _SPACE:
                at += 1
            starts[word] = at - lines[sentence]
            for i in range(bounds[word], bounds[word + 1] - 1):
                is_same = is_same and texts[np.uint64(at)] == words[np.uint64(i)]  # no word has the text's line end
                at += 1
        found[sentence] = is_same
