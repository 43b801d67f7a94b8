"""Idioms for ragged data, which is kept as one flat array and the bounds of its rows."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count, pairwise
from typing import Any, TypeVar

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
T = TypeVar("T")
Arrays = tuple[Array, ...]  # that a kernel takes as one argument
_COUNTED_AT_ONCE = 1 << 21
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
IS_SPACE = np.strings.isspace(np.arange(0x3002, dtype=np.uint32).view("U1"))  # there is none above U+3000
_LARGE_VOCABULARY = 160_000  # words


def bounds_of(lengths: Array | Sequence[int]) -> Array:
    """Row `i` is `flat[bounds[i]:bounds[i + 1]]`."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    bounds[1:] = lengths
    return np.add.accumulate(bounds)


def lengths_of(bounds: Array) -> Array:
    return bounds[1:] - bounds[:-1]


def row_of_each(bounds: Array) -> Array:
    """The row that each element of the flat array belongs to."""
    return np.arange(len(bounds) - 1).repeat(lengths_of(bounds))


def ranges(starts: Array, lengths: Array) -> Array:
    """`start, start + 1, ...` for each start and length, end to end."""
    bounds = bounds_of(lengths)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths)


def distinct(ascending: Array) -> Array:
    """As `np.unique`, which is many times slower and imports `numpy.ma`."""
    is_first = np.ones(len(ascending), bool)
    is_first[1:] = ascending[1:] != ascending[:-1]
    return ascending[is_first]


def numbered(items: Iterable[T]) -> tuple[list[T], Array]:
    """The distinct items as they first come, and the index among them of each."""
    numbers: defaultdict[T, int] = defaultdict(count().__next__)
    indices = np.fromiter(map(numbers.__getitem__, items), np.int64)
    return list(numbers), indices


def groups_of(keys: Array) -> tuple[Array, Array]:
    """The first element of each group of equal keys, and each element's group. The groups are in the keys' order."""
    order = keys.argsort()
    ordered, opens = keys[order], np.ones(len(keys), bool)
    opens[1:] = ordered[1:] != ordered[:-1]
    groups = np.empty(len(keys), np.int32)
    groups[order] = opens.cumsum(dtype=np.int32) - 1
    return np.minimum.reduceat(order, opens.nonzero()[0]), groups


def groups_in_order(keys: Array) -> tuple[Array, Array]:
    """The same, with the groups numbered as they first come."""
    firsts, groups = groups_of(keys)
    is_first = np.zeros(len(keys), bool)
    is_first[firsts] = True
    return is_first.nonzero()[0], (is_first.cumsum() - 1)[firsts][groups]


def or_by(groups: Array, values: Array, count: int) -> Array:
    """The bits that any value of each group has."""
    combined = np.zeros(count, values.dtype)
    np.bitwise_or.at(combined, groups, values)
    return combined


def counts_of(ids: Array, size: int) -> Array:
    """As `np.bincount`, which would first make a 64-bit copy of them all."""
    counts, flat = np.zeros(size, np.int64), ids.ravel()
    for first in range(0, len(flat), _COUNTED_AT_ONCE):
        counts += np.bincount(flat[first : first + _COUNTED_AT_ONCE], minlength=size)
    return counts


def probing_slots(sorted_homes: Array) -> Array:
    """Where linear probing puts keys that want these slots of a hash table: each after the one before, at least."""
    rank = np.arange(len(sorted_homes))
    return np.maximum.accumulate(sorted_homes.astype(np.int64) - rank) + rank


def objects(items: Sequence[Any]) -> Array:
    """A flat object array, even when the items are tuples."""
    return np.fromiter(items, object, len(items))


def joined_rows(parts: list[str], bounds: Array, separator: str = " ") -> list[str]:
    """The strings of each row as one."""
    return [separator.join(parts[start:end]) for start, end in pairwise(bounds.tolist())]


def code_points(text: str) -> Array:
    return np.array([text]).view(np.uint32)[: len(text)]


def count_lines(text: str) -> int:
    """Several times as fast as `str.count` on a long text."""
    return int(np.count_nonzero(code_points(text) == ord("\n")))


def line_bounds(text: str | Array) -> Array:
    """Where each line starts, and where the last has ended. Each must have its line end."""
    codes = code_points(text) if isinstance(text, str) else text
    return np.concatenate([[0], (codes == ord("\n")).nonzero()[0] + 1])


def packed_lines(lines: Iterable[str]) -> Array:
    """UTF-8, for a file of arrays. There must be one line at least."""
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def unpacked_lines(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\n")


def packed_json(value: object) -> Array:
    return np.frombuffer(json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass"), np.uint8)


def unpacked_json(packed: Array) -> Any:
    return json.loads(packed.tobytes())


def reuse_freed_memory() -> None:
    """glibc hands large blocks back to the system, and each batch would fault them in again, until it has once freed
    a larger one."""
    np.empty(30 << 20, np.uint8)


def aligned_empty(shape: tuple[int, ...], dtype: npt.DTypeLike) -> Array:
    """Starts on a cache line, so that a row of 64 bytes costs one memory access, not two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if np.dtype(dtype) == object:
        return np.empty(shape, dtype)
    spare = np.empty(size + 64, np.uint8)
    return spare[-spare.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


class Growing:
    """An array that is appended to in amortised constant time."""

    def __init__(self, rows: Array, rows_per_word: int = 1) -> None:
        self._buffer = self.rows = rows
        self._large = rows_per_word * _LARGE_VOCABULARY

    def extend(self, rows: Array | Sequence[Any]) -> None:
        old, new = len(self.rows), len(self.rows) + len(rows)
        if new > len(self._buffer):
            self._enlarge(new)
        self._buffer[old:new] = rows
        self.rows = self._buffer[:new]

    def fill_to(self, length: int, fill: Callable[[Array], None]) -> None:
        """As `extend`, for wide rows that `fill` can write in their place."""
        if length > len(self._buffer):
            self._enlarge(length)
        fill(self._buffer[len(self.rows) : length])
        self.rows = self._buffer[:length]

    def clear(self) -> None:
        """Its memory is then used again, so nobody may still hold its rows."""
        self.rows = self._buffer[:0]

    def _enlarge(self, length: int) -> None:
        # Untouched pages cost no memory, so going straight to the size of a large vocabulary only saves copies.
        capacity = max(2 * length, min(32 * length, self._large))
        self._buffer = aligned_empty((capacity, *self.rows.shape[1:]), self.rows.dtype)
        self._buffer[: len(self.rows)] = self.rows
