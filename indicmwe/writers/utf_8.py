"""Puts an output together from spans of code points, without making a string of it first."""

import sys
from collections.abc import Sequence
from functools import cache

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.lanes import load, store
from indicmwe.core.word_text import WordText, text_of

_WIDEST = 4  # bytes


class Collage:
    """An output of many small pieces, which are put in their places a column at a time."""

    def __init__(self, pieces: int) -> None:
        self._starts, self._ends = np.zeros(pieces, np.int64), np.zeros(pieces, np.int64)
        self._pool, self._size = [np.zeros(0, np.uint32)], 0

    def put(self, places: Array, texts: Sequence[str], which: Array | slice = slice(None)) -> None:
        """Each place gets its text, or the one that `which` names for it. A single text goes to all."""
        words = WordText.of(texts)
        self._starts[places], self._ends[places] = words.starts[which] + self._size, words.ends[which] + self._size
        self._pool.append(words.codes)
        self._size += len(words.codes)

    def clear(self, places: Array) -> None:
        self._ends[places] = self._starts[places]

    def codes(self) -> Array:
        """Of all the texts, in no order."""
        self._pool = [np.concatenate(self._pool)] if len(self._pool) > 1 else self._pool
        return self._pool[0]

    def text(self) -> str:
        return utf_8_of_spans(self.codes(), self._starts, self._ends).decode(errors="surrogatepass")

    def written(self) -> str | bytes:
        """UTF-8, unless it may have half a surrogate pair."""
        codes = self.codes()
        return self.text() if (codes >> 11 == 0xD800 >> 11).any() else utf_8_of_spans(codes, self._starts, self._ends)


def utf_8_of_spans(codes: Array, starts: Array, ends: Array) -> bytes:
    """Half a surrogate pair is written as "surrogatepass" does it."""
    out = np.empty(_WIDEST * np.add.reduce(ends - starts), np.uint8)
    encoded, bounds = _encodings(int(codes.max(initial=0)).bit_length())
    return out[: _encode(codes, starts, ends, encoded, bounds, out)].tobytes()


@cache
def _encodings(bits: int) -> tuple[Array, Array]:
    """Those of all code points of up to so many bits, end to end, and their bounds."""
    codes = np.arange(min(1 << bits, sys.maxunicode + 1), dtype=np.uint32)
    encoded = bytearray(text_of(codes).encode(errors="surrogatepass") + bytes(_WIDEST))
    widths = np.searchsorted([0, 0x80, 0x800, 0x10000], codes, "right")
    return np.frombuffer(encoded, np.uint8), bounds_of(widths).astype(np.int32)


@jit.kernel
def _encode(codes: Array, starts: Array, ends: Array, encoded: Array, bounds: Array, out: Array) -> int:
    """Each character writes four bytes and keeps those that count, since a branch at each space is mispredicted."""
    filled = 0
    for span in range(len(starts)):
        for i in range(starts[span], ends[span]):
            code = np.uint64(codes[np.uint64(i)])
            store(out, filled, load(encoded, bounds[code], _WIDEST))
            filled += bounds[code + np.uint64(1)] - bounds[code]
    return filled
