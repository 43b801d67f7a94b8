"""Chooses each MWE's English words, by weighing the evidence for each token."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.parallel.english import MARK
from indicmwe.parallel.evidence import Evidence

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # fitted by `benchmarks/alignment.py fit`
_LIKELY, _BEST_GUESS = 0.42, 0.2  # the least probability of a chosen word, and of an MWE's best one


class Choices(NamedTuple):
    tokens: Array  # English tokens, MWE after MWE
    bounds: Array
    confidences: Array  # of each MWE: how likely it is that just these are its words


@cache
def _weights() -> dict[str, list[float]]:
    """Of each feature: for a function word, and for a content word."""
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def choose(evidence: Evidence, is_wanted: Array) -> Choices:
    """`is_wanted` is a mask of the MWEs that may have words."""
    sums = np.zeros((2, len(evidence.tokens)), np.float32)
    for name, values in evidence.features():
        for total, weight in zip(sums, _weights()[name], strict=True):
            if weight:
                total += np.float32(weight) * values
    likely = 1 / (1 + np.exp(-np.where(evidence.is_content, sums[1], sums[0]).clip(-30, 30)))
    likely *= ~evidence.has_class(MARK) & evidence.per_cell(is_wanted)
    likely *= ~evidence.is_outdone(likely, _BEST_GUESS)
    is_chosen = likely >= evidence.most_in_row(likely).clip(_BEST_GUESS, _LIKELY)
    right = np.where(is_chosen, likely, 1 - likely)
    cells = np.flatnonzero(is_chosen)
    return Choices(
        evidence.tokens[cells], cells.searchsorted(evidence.bounds), np.multiply.reduceat(right, evidence.bounds[:-1])
    )
