"""Hash tables for looking up many keys at once."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, probing_slots
from indicmwe.core.lanes import prefetch

_AHEAD = 96  # keys
_ONE, _ROW_BITS = np.uint64(1), np.uint64(24)
MAX_KEYS = (1 << 24) - 1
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

    def rows(self, keys: Array) -> Array:
        rows = np.empty(keys.size, np.uint32)
        _look_up(keys.ravel(), self._slots, self._shift, rows)
        return rows.reshape(keys.shape)


class WordTable:
    """Stands in for a large dict from words to numbers, in which each lookup would wait for memory by itself."""

    def __init__(self, words: Sequence[str], numbers: Array) -> None:
        hashes = _hashes(words)
        order = hashes.argsort()
        self._table, self._numbers = KeyTable(hashes[order]), np.append(0, numbers[order])

    def get(self, words: Sequence[str]) -> Array:
        """0 for a word that it lacks."""
        return self._numbers[self._table.rows(_hashes(words))]


def _hashes(words: Sequence[str]) -> Array:
    return np.fromiter(map(hash, words), np.int64, len(words)).view(np.uint64) + _ONE  # the hash of "" is 0


@jit.kernel
def _look_up(keys: Array, slots: Array, shift: np.uint64, rows: Array) -> None:
    for i in range(len(keys)):
        prefetch(slots, keys[np.uint64(min(i + _AHEAD, len(keys) - 1))] >> shift)
        slot, wanted = keys[i] >> shift, keys[i] << _ROW_BITS
        # Two slots at a time, and one test for "found or free", keep the branch predictable.
        first, second = slots[slot], slots[slot + _ONE]
        while min(first ^ wanted, second ^ wanted, first, second) > _ROW_MASK:
            slot += _ONE + _ONE
            first, second = slots[slot], slots[slot + _ONE]
        rows[i] = min(first ^ wanted, second ^ wanted, _ROW_MASK + _ONE) & _ROW_MASK
