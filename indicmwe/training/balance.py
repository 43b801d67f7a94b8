"""Sets a fitted CRF's balance of precision and recall."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of
from indicmwe.crf.decoder import Decoder
from indicmwe.crf.descent import UNDECIDED
from indicmwe.crf.trainer import Problem
from indicmwe.crf.weights import Crf

_SHIFTS = np.arange(8, -25, -1) / 20
_MOST_TO_BALANCE = 0.3
_MOST_MARKED = 1.1  # times the gold's tokens; a model with weak features soon passes this, and then only loses
# From so many tokens, a model is moved so far towards recall.
_TOKENS, _TOWARDS_RECALL = (2_000, 15_000, 200_000), (0.7, 0.4, 0)


def background_shifts(crf: Crf, scores: Array, problems: Sequence[Problem]) -> list[float]:
    """What to add to each chain's score of `O`, given the scores of the training text.

    A chain is set to mark as many tokens as the gold does. After a small corpus it is set to mark more, since new text
    then offers far less evidence.
    """
    decoder, judged, marked = Decoder(crf.chains, crf.scale), list(map(_judged, problems)), []
    backgrounds = bounds_of([len(chain.labels) for chain in crf.chains])[:-1]
    for shift in _SHIFTS:
        shifted = scores.copy()
        shifted[:, backgrounds] += round(shift * crf.scale)
        paths = decoder.best_labels(shifted, problems[0].sentence_bounds)
        marked.append([np.count_nonzero(path[tokens]) for path, tokens in zip(paths, judged, strict=True)])
    return [_choose(n, p.gold[tokens]) for n, p, tokens in zip(np.array(marked).T, problems, judged, strict=True)]


def _judged(problem: Problem) -> Array:
    """The tokens whose labels are known and, if there are any such, follow our conventions."""
    lengths = lengths_of(problem.sentence_bounds)
    known = np.isin(np.arange(len(lengths)), problem.sentences).repeat(lengths) & (problem.gold != UNDECIDED)
    ours = known if problem.auxiliary is None else known & ~problem.auxiliary
    return ours if ours.any() else known


def _choose(marked: Array, gold: Array) -> float:
    """`marked` is the number of tokens marked with each of _SHIFTS."""
    wanted = np.count_nonzero(gold)
    near = np.abs(_SHIFTS) <= _MOST_TO_BALANCE
    balanced = min(zip(np.abs(marked - wanted)[near], np.abs(_SHIFTS[near]), _SHIFTS[near], strict=True))[-1]
    more = np.interp(np.log(len(gold)), np.log(_TOKENS), _TOWARDS_RECALL)
    return float(max(balanced - more, _SHIFTS[marked <= _MOST_MARKED * wanted].min(initial=balanced)))
