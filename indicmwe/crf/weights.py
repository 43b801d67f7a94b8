"""A trained CRF as plain data."""

from dataclasses import dataclass
from typing import NamedTuple

from indicmwe.core.arrays import Array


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
    weights: Array  # (features + 1, labels of all chains, padded) int16; row 0 is zero and stands for unknown
    scale: float  # the stored value of a weight of 1; no token's score can overflow 16 bits


def padded_width(labels: int) -> int:
    """Rows of whole cache lines add fastest."""
    return max(1, -(-labels // 32)) * 32
