"""A hash table from 64-bit keys to row numbers, for looking up a whole array at once."""

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array

# Waiting for memory costs more than the work. A bare loop that touches so many rows first has their loads overlap;
# it returns what it read only so that the compiler keeps it.
FETCH_AHEAD = 128
_ROW_BITS = np.uint64(24)
MAX_KEYS = (1 << 24) - 1
_ROW_MASK = np.uint64(MAX_KEYS)


class KeyTable:
    """Finds `sorted_keys[i]` as row `i + 1`, and anything else as row 0.

    A key's top bits choose its slot, and the slot packs its low 40 bits with the row, so that a lookup reads
    one cache line.
    """

    def __init__(self, sorted_keys: Array) -> None:
        bits = (3 * len(sorted_keys) + 1).bit_length()
        self._shift = np.uint64(64 - bits)
        rank = np.arange(len(sorted_keys))
        # Sorted keys come in slot order, so linear probing puts each just after the one before if that is later.
        slots = np.maximum.accumulate((sorted_keys >> self._shift).astype(np.int64) - rank) + rank
        self._slots = np.zeros(slots.max(initial=1 << bits) + 2, np.uint64)
        self._slots[slots] = (sorted_keys << _ROW_BITS) | (rank + 1).astype(np.uint64)

    def rows(self, keys: Array) -> Array:
        rows = np.empty(keys.size, np.uint32)
        _look_up(keys.ravel(), self._slots, self._shift, rows)
        return rows.reshape(keys.shape)


@jit.kernel
def _look_up(keys: Array, slots: Array, shift: np.uint64, rows: Array) -> np.uint64:
    fetched = np.uint64(0)
    for i in range(len(keys)):
        if i % FETCH_AHEAD == 0:
            for ahead in range(np.uint64(i), np.uint64(min(i + FETCH_AHEAD, len(keys)))):
                fetched ^= slots[keys[ahead] >> shift]
        slot = keys[i] >> shift
        wanted = keys[i] << _ROW_BITS
        # One test for "found or free" keeps the branch predictable.
        while min(slots[slot] ^ wanted, slots[slot]) > _ROW_MASK:
            slot += np.uint64(1)
        rows[i] = slots[slot] & _ROW_MASK
    return fetched
