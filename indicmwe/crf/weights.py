"""A trained CRF as plain data."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, aligned_empty

LINE = 32  # the weights in a cache line
IMPOSSIBLE = -8.0  # the weight of a step that no valid sequence takes; the decoder never takes it


class Chain(NamedTuple):
    """One sequence of labels. The chains of a CRF are decoded apart but share each feature lookup."""

    name: str
    labels: list[str]
    transitions: Array  # (from, to) int32


@dataclass(eq=False)
class Crf:
    templates: str  # the text of the template file
    chains: list[Chain]
    keys: Array  # (features,) uint64, sorted
    # A sparse (features + 1, padded labels of all chains) matrix; row 0 is empty and stands for unknown features.
    steps: Array  # uint16, from each cell that is not 0 to the next
    weights: Array  # int16, of those cells
    scale: float  # the stored value of a weight of 1; no token's score can overflow 16 bits

    def matrix(self) -> Array:
        width = padded_width(sum(len(chain.labels) for chain in self.chains))
        matrix = aligned_empty((len(self.keys) + 1, width), np.int16)
        matrix.fill(0)
        matrix.ravel()[self.steps.cumsum(dtype=np.int64)] = self.weights
        return matrix


def padded_width(labels: int) -> int:
    """Rows of whole cache lines add fastest."""
    return max(1, -(-labels // LINE)) * LINE
