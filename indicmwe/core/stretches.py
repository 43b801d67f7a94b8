"""Copies and finds stretches of a flat array, in kernels."""

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array


def take_rows(flat: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """These stretches end to end, and their bounds."""
    taken, bounds = np.empty(np.add.reduce(ends - starts), flat.dtype), np.zeros(len(starts) + 1, np.int64)
    _copy_rows(flat, starts, ends, taken, bounds)
    return taken, bounds


@jit.kernel
def _copy_rows(flat: Array, starts: Array, ends: Array, taken: Array, bounds: Array) -> None:
    for row in range(len(starts)):
        bounds[row + 1] = copy_row(flat, starts[row], ends[row], taken, bounds[row])


@jit.part
def copy_row(flat: Array, start: int, end: int, out: Array, filled: int) -> int:
    """Returns how far `out` is filled now."""
    for i in range(start, end):
        out[np.uint64(filled)] = flat[np.uint64(i)]  # unsigned, which spares a test for negative indices
        filled += 1
    return filled


@jit.part
def row_around(bounds: Array, position: int) -> tuple[int, int]:
    """Where the row that holds this element starts and stops."""
    low, high = 0, len(bounds) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if bounds[middle] <= position else (low, middle)
    return bounds[low], bounds[high]
