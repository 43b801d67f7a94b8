"""Puts an output together from spans of code points, without making a string of it first."""

import sys
from functools import cache

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.lanes import load, store
from indicmwe.core.word_text import text_of

_WIDEST = 4  # bytes
_OPENS_SURROGATE = b"\xed"


def utf_8_of_spans(codes: Array, starts: Array, ends: Array) -> bytes:
    return encoded_spans(codes, starts, ends)[0].tobytes()


def encoded_spans(codes: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Their bytes, and how many each has. Half a surrogate pair is written as "surrogatepass" does it."""
    out, sizes = np.empty(_WIDEST * np.add.reduce(ends - starts), np.uint8), np.empty(len(starts), np.int64)
    encoded, bounds = _encodings(int(codes.max(initial=0)).bit_length())
    return out[: _encode(codes, starts, ends, encoded, bounds, out, sizes)], sizes


def as_written(encoded: bytes) -> str | bytes:
    """What may have half a surrogate pair is no UTF-8, and so goes back to being a text."""
    return encoded.decode(errors="surrogatepass") if _OPENS_SURROGATE in encoded else encoded


def are_line_breaks_or_controls(codes: Array) -> Array:
    return (codes < ord(" ")) | (codes == 0x85) | (codes >> 1 == 0x2028 >> 1)


@cache
def _encodings(bits: int) -> tuple[Array, Array]:
    """Those of all code points of up to so many bits, end to end, and their bounds."""
    codes = np.arange(min(1 << bits, sys.maxunicode + 1), dtype=np.uint32)
    encoded = bytearray(text_of(codes).encode(errors="surrogatepass") + bytes(_WIDEST))
    widths = np.searchsorted([0, 0x80, 0x800, 0x10000], codes, "right")
    return np.frombuffer(encoded, np.uint8), bounds_of(widths).astype(np.int32)


@jit.kernel
def _encode(codes: Array, starts: Array, ends: Array, encoded: Array, bounds: Array, out: Array, sizes: Array) -> int:
    """Each character writes four bytes and keeps those that count, since a branch at each space is mispredicted."""
    filled = 0
    for span in range(len(starts)):
        before = filled
        for i in range(starts[span], ends[span]):
            code = np.uint64(codes[np.uint64(i)])
            store(out, filled, load(encoded, bounds[code], _WIDEST))
            filled += bounds[code + np.uint64(1)] - bounds[code]
        sizes[span] = filled - before
    return filled
