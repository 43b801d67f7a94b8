"""Copies stretches of a flat array, which NumPy alone does slowly."""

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
    filled = 0
    for row in range(len(starts)):
        for i in range(starts[row], ends[row]):
            taken[np.uint64(filled)] = flat[np.uint64(i)]  # unsigned, which spares a test for negative indices
            filled += 1
        bounds[row + 1] = filled
