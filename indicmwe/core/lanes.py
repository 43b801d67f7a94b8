"""Lets a kernel work on a short stretch of a flat array at once.

Here a stretch is a NumPy slice. In a compiled kernel it is a SIMD register (see `lanes_native.py`), and allows
only `+`, `-`, `&`, `<<` and `np.maximum`, with another of its type or with a number. Nothing checks its bounds.
"""

import numpy as np

from indicmwe.core.arrays import Array

Index = int | np.uint64
AHEAD = 96  # tokens; a `prefetch` from this far off has arrived when it is needed


def load(array: Array, at: Index, count: int) -> Array:
    """`count` must be a constant."""
    return array[at : at + count].copy()


def store(array: Array, at: Index, lanes: Array) -> None:
    """A narrower array takes the low bits."""
    array[at : at + len(lanes)] = lanes


def widen(lanes: Array) -> Array:
    return lanes.astype(np.int32)


def prefetch(array: Array, at: Index) -> None:
    """Start to fetch an element that will soon be read, so that the waits for memory overlap."""
