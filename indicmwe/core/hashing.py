"""A word is known by a 64-bit hash of its code points. Stored models depend on how that is computed."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import HASH_MULTIPLIER, Array, Growing
from indicmwe.core.lanes import AHEAD, prefetch

EMPTY_HASH = HASH_MULTIPLIER  # that of the empty word
_ONE, _HALF = np.uint64(1), np.uint64(32)


@jit.part
def hash_step(so_far: Any, code: Any) -> Any:
    """The hash of a word with one more character. Both may be arrays."""
    mixed = (so_far ^ np.uint64(code)) * HASH_MULTIPLIER
    return mixed ^ mixed >> _HALF


@jit.part
def hash_on(so_far: Any, codes: Array, start: int, end: int) -> Any:
    for i in range(start, end):
        so_far = hash_step(so_far, codes[np.uint64(i)])
    return so_far


def phrase_hashes(phrases: Iterable[Array]) -> Array:
    """Of runs of words, from the hashes of those. Each is a `hash_on` over them, as if they were characters."""
    with np.errstate(over="ignore"):
        return np.array([hash_on(EMPTY_HASH, words, 0, len(words)) for words in phrases], np.uint64)


def span_hashes(codes: Array, starts: Array, ends: Array) -> Array:
    hashes = np.empty(len(starts), np.uint64)
    if jit.is_compiling():
        _hash_spans(codes, starts, ends, hashes)
        return hashes
    # Even a tiny job hashes long lists as it starts, so it takes a character of every word at once.
    hashes.fill(EMPTY_HASH)
    unfinished, done = np.arange(len(starts)), 0
    while len(unfinished := unfinished[starts[unfinished] + done < ends[unfinished]]):
        hashes[unfinished] = hash_step(hashes[unfinished], codes[starts[unfinished] + done])
        done += 1
    return hashes


@jit.kernel
def _hash_spans(codes: Array, starts: Array, ends: Array, hashes: Array) -> None:
    for i in range(len(hashes)):
        hashes[i] = hash_on(EMPTY_HASH, codes, starts[i], ends[i])


class Numbering:
    """Gives each distinct hash the next number, from 0. No hash may be 0."""

    def __init__(self) -> None:
        self._table = np.zeros(0, np.uint64)
        self._hashes = Growing(np.zeros(0, np.uint64))

    def __len__(self) -> int:
        return len(self._hashes.rows)

    def number(self, hashes: Array) -> tuple[Array, Array]:
        """The number of each, and the places where the new ones first stand."""
        known = self._hashes.rows
        if 2.5 * (len(known) + len(hashes)) >= len(self._table):  # few are ever new, so it stays sparse
            self._table = np.zeros(2 << (3 * len(known) + 3 * len(hashes) // 2 + 256).bit_length(), np.uint64)
            _number(known, self._table, 0, np.empty(len(known), np.int64), np.empty(len(known), np.int64))
        numbers, firsts = np.empty(len(hashes), np.int64), np.empty(len(hashes), np.int64)
        firsts = firsts[: _number(hashes, self._table, len(known), numbers, firsts)]
        if len(firsts):
            self._hashes.extend(hashes[firsts])
        return numbers, firsts


def distinct_numbers(values: Array) -> tuple[Array, Array]:
    """For integers from 0 up: where each distinct one first stands, and the place of each among those."""
    which, firsts = Numbering().number((values + 1).view(np.uint64) * HASH_MULTIPLIER)
    return firsts, which


@jit.kernel
def _number(hashes: Array, table: Array, known: int, numbers: Array, firsts: Array) -> int:
    """Returns how many are new. A slot of `table` is a hash, or 0 if it is free, and then its number."""
    new, mask = 0, np.uint64(len(table) - 2)
    for i in range(len(hashes)):
        if i + AHEAD < len(hashes):
            prefetch(table, hashes[np.uint64(i + AHEAD)] >> _HALF & mask)
        slot = hashes[i] >> _HALF & mask
        while table[slot] != hashes[i] and table[slot] != 0:
            slot = (slot + _ONE + _ONE) & mask
        if table[slot] == 0:
            table[slot], table[slot + _ONE] = hashes[i], known + new
            firsts[new] = i
            new += 1
        numbers[i] = table[slot + _ONE]
    return new
