"""Sets a fitted CRF's balance of precision and recall."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of
from indicmwe.crf.decoder import Decoder
from indicmwe.crf.weights import Crf

_SHIFTS = np.arange(5, -17, -1) / 10
_MOST_TO_BALANCE = 0.5
_MOST_MARKED = 1.1  # times the gold's tokens; a model with weak features soon passes this, and then only loses
# From so many tokens, a model is moved so far towards recall.
_TOKENS, _TOWARDS_RECALL = (2_000, 15_000, 200_000), (1.1, 0.7, 0)
_MOST_WITH_BASE = 0.3  # its labels are as good on new text


class Marks(NamedTuple):
    """Masks of tokens, for one chain."""

    in_mwe: Array
    judged: Array


def background_shifts(
    crf: Crf, scores: Array, sentence_bounds: Array, gold: Sequence[Marks], *, with_base: bool
) -> list[float]:
    """What to add to each chain's score of `O`, given the scores of the training text.

    SGD's last steps tip a chain towards precision or recall at random, so it is set to mark as many tokens as the
    gold does. After a small corpus it is set to mark more, since new text then offers far less evidence.
    """
    decoder, marked = Decoder(crf.chains, crf.scale), []
    backgrounds = bounds_of([len(chain.labels) for chain in crf.chains])[:-1]
    for shift in _SHIFTS:
        shifted = scores.copy()
        shifted[:, backgrounds] += round(shift * crf.scale)
        paths = decoder.best_labels(shifted, sentence_bounds)
        marked.append([np.count_nonzero(path[marks.judged]) for path, marks in zip(paths, gold, strict=True)])
    most = _MOST_WITH_BASE if with_base else np.inf
    return [_choose(counts, marks, most) for counts, marks in zip(np.array(marked).T, gold, strict=True)]


def _choose(marked: Array, gold: Marks, most: float) -> float:
    """`marked` is the number of tokens marked with each of _SHIFTS."""
    wanted = gold.in_mwe[gold.judged].sum()
    near = np.abs(_SHIFTS) <= _MOST_TO_BALANCE
    balanced = min(zip(np.abs(marked - wanted)[near], np.abs(_SHIFTS[near]), _SHIFTS[near], strict=True))[-1]
    more = min(most, np.interp(np.log(gold.judged.sum()), np.log(_TOKENS), _TOWARDS_RECALL))
    return float(max(balanced - more, _SHIFTS[marked <= _MOST_MARKED * wanted].min(initial=balanced)))
