"""Hash tables for looking up many keys at once."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, probing_slots
from indicmwe.core.lanes import prefetch
from indicmwe.core.word_text import WordText

KEYS_AHEAD = 256
_ONE, _ROW_BITS = np.uint64(1), np.uint64(24)
MAX_KEYS = (1 << 24) - 1
_PLACE, _PLACE_BITS, _FILTER_SHIFT = np.uint64(63), np.uint64(6), np.uint64(12)  # two places in a word of a filter
_ROW_MASK = np.uint64(MAX_KEYS)
# The two tables as kernels take them.
KeyArrays = tuple[Array, np.uint64]
WordArrays = tuple[Array, np.uint64, Array]


class KeyTable:
    """Finds `sorted_keys[i]` as row `i + 1`, and anything else as row 0. No key may be 0.

    A key's top bits choose its slot, and the slot packs its low 40 bits with the row, so that a lookup reads
    one cache line.
    """

    def __init__(self, sorted_keys: Array) -> None:
        bits = (5 * len(sorted_keys) // 2 + 1024).bit_length()
        self.shift = np.uint64(64 - bits)
        slots = probing_slots(sorted_keys >> self.shift)
        self.slots = np.zeros(slots.max(initial=1 << bits) + 3, np.uint64)
        self.slots[slots] = (sorted_keys << _ROW_BITS) | np.arange(1, len(slots) + 1, dtype=np.uint64)

    @property
    def arrays(self) -> KeyArrays:
        return self.slots, self.shift

    def rows(self, keys: Array) -> Array:
        rows = np.empty(keys.shape, np.uint32)
        _look_up(keys.ravel(), *self.arrays, rows.ravel())
        return rows


def key_filter(keys: Array) -> Array:
    """A Bloom filter, for `may_hold`. It stays in the processor's cache, as a large table does not."""
    words = np.zeros(1 << (len(keys) // 8).bit_length(), np.uint64)
    np.bitwise_or.at(words, (keys >> _FILTER_SHIFT).view(np.int64) & len(words) - 1, _filter_bits(keys))
    return words


@jit.part
def may_hold(words: Array, key: Any) -> bool:
    return _filter_bits(key) & ~words[key >> _FILTER_SHIFT & np.uint64(len(words) - 1)] == 0


@jit.part
def _filter_bits(key: Any) -> Any:
    return _ONE << (key & _PLACE) | _ONE << (key >> _PLACE_BITS & _PLACE)


class WordTable:
    """A dict from words to numbers, which is asked for many words at once, by their hashes."""

    def __init__(self, sorted_hashes: Array, numbers: Array) -> None:
        """`of` makes these two arrays, which can be stored."""
        self.hashes, self.numbers = sorted_hashes, numbers
        self.keys = KeyTable(sorted_hashes)
        self.arrays: WordArrays = *self.keys.arrays, numbers

    @classmethod
    def of(cls, numbers: Mapping[str, int], dtype: type = np.int64) -> Self:
        return cls.of_hashes(WordText.of(list(numbers)).hashes, np.array(list(numbers.values()), dtype))

    @classmethod
    def of_hashes(cls, hashes: Array, numbers: Array) -> Self:
        order = hashes.argsort()
        return cls(hashes[order], np.concatenate([np.zeros(1, numbers.dtype), numbers[order]]))

    def get(self, hashes: Array) -> Array:
        """0 for a word that it lacks."""
        return self.numbers.take(self.keys.rows(hashes))


@jit.kernel
def _look_up(keys: Array, slots: Array, shift: np.uint64, rows: Array) -> None:
    for i in range(len(keys)):
        expect_key(keys[np.uint64(min(i + KEYS_AHEAD, len(keys) - 1))], slots, shift)
        rows[i] = row_of(keys[i], slots, shift)


@jit.part
def number_of(key_hash: Any, table: WordArrays) -> Any:
    """As `WordTable.get`, for one word."""
    return table[2][row_of(key_hash, table[0], table[1])]


@jit.part
def expect_key(key: Any, slots: Array, shift: np.uint64) -> None:
    """Its search may run into the next cache line."""
    prefetch(slots, key >> shift)
    prefetch(slots, (key >> shift) + np.uint64(3))


@jit.part
def row_of(key: Any, slots: Array, shift: np.uint64) -> Any:
    """Xoring a slot with the wanted key leaves just the row if they match, and something larger if not."""
    slot, wanted = key >> shift, key << _ROW_BITS
    # Two slots at a time, and one test for "found or free", keep the branch predictable.
    first, second = slots[slot], slots[slot + _ONE]
    while min(first ^ wanted, second ^ wanted, first, second) > _ROW_MASK:
        slot += _ONE + _ONE
        first, second = slots[slot], slots[slot + _ONE]
    return min(first ^ wanted, second ^ wanted, _ROW_MASK + _ONE) & _ROW_MASK
