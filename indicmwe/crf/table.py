"""Hash tables for looking up many keys at once."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import HASH_MULTIPLIER, Array, bounds_of, code_points, probing_slots, ranges
from indicmwe.core.lanes import prefetch

_AHEAD = 96  # keys
_ONE, _ROW_BITS = np.uint64(1), np.uint64(24)
MAX_KEYS = (1 << 24) - 1
_POWERS = np.full(256, HASH_MULTIPLIER).cumprod()
_ROW_MASK = np.uint64(MAX_KEYS)


class KeyTable:
    """Finds `sorted_keys[i]` as row `i + 1`, and anything else as row 0. No key may be 0.

    A key's top bits choose its slot, and the slot packs its low 40 bits with the row, so that a lookup reads
    one cache line.
    """

    def __init__(self, sorted_keys: Array) -> None:
        bits = (5 * len(sorted_keys) // 2 + 1).bit_length()
        self._shift = np.uint64(64 - bits)
        slots = probing_slots(sorted_keys >> self._shift)
        self._slots = np.zeros(slots.max(initial=1 << bits) + 3, np.uint64)
        self._slots[slots] = (sorted_keys << _ROW_BITS) | np.arange(1, len(slots) + 1, dtype=np.uint64)

    def rows(self, keys: Array, out: Array | None = None) -> Array:
        """`out`, if given, is contiguous and of the keys' shape."""
        rows = np.empty(keys.shape, np.uint32) if out is None else out
        _look_up(keys.ravel(), self._slots, self._shift, rows.ravel())
        return rows


class WordTable:
    """Stands in for a large dict from words to numbers, in which each lookup would wait for memory by itself."""

    def __init__(self, sorted_hashes: Array, numbers: Array) -> None:
        """`of` makes these two arrays, which can be stored."""
        self.hashes, self.numbers = sorted_hashes, numbers
        self._table = KeyTable(sorted_hashes)

    @classmethod
    def of(cls, numbers: dict[str, int]) -> "WordTable":
        hashes = _hashes(list(numbers))
        order = hashes.argsort()
        return cls(hashes[order], np.append(0, np.array(list(numbers.values()), np.int64)[order]))

    def get(self, words: Sequence[str]) -> Array:
        """0 for a word that it lacks."""
        return self.numbers[self._table.rows(_hashes(words))]


def _hashes(words: Sequence[str]) -> Array:
    """A polynomial in each word's code points. It needs no kernel, so compiling a lexicon does not start Numba."""
    lengths = np.fromiter(map(len, words), np.int64, len(words)) + 1
    terms = code_points("\n".join([*words, ""])) * _POWERS.take(ranges(np.zeros_like(lengths), lengths), mode="wrap")
    sums = np.add.reduceat(terms, bounds_of(lengths)[:-1])
    return (sums ^ sums >> np.uint64(32)) * HASH_MULTIPLIER


@jit.kernel
def _look_up(keys: Array, slots: Array, shift: np.uint64, rows: Array) -> None:
    """Xoring a slot with the wanted key leaves just the row if they match, and something larger if not."""
    for i in range(len(keys)):
        prefetch(slots, keys[np.uint64(min(i + _AHEAD, len(keys) - 1))] >> shift)
        slot, wanted = keys[i] >> shift, keys[i] << _ROW_BITS
        # Two slots at a time, and one test for "found or free", keep the branch predictable.
        first, second = slots[slot], slots[slot + _ONE]
        while min(first ^ wanted, second ^ wanted, first, second) > _ROW_MASK:
            slot += _ONE + _ONE
            first, second = slots[slot], slots[slot + _ONE]
        rows[i] = min(first ^ wanted, second ^ wanted, _ROW_MASK + _ONE) & _ROW_MASK
