"""One pass of AdaGrad over the sentences of a chain.

We have our own, since CRF toolkits cannot go on from given weights, leave a label open, or hide a word.
"""

import math
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.lanes import prefetch
from indicmwe.crf.marginals import forward_backward

UNDECIDED = -1  # in place of a gold label
_NEGLIGIBLE_SCORE = -14.0  # below a token's best
_NEGLIGIBLE_ERROR = 2e-3
_FORBIDDEN_ODDS = 1e-9


class Data(NamedTuple):
    numbers: Array  # (tokens, templates) of rows of the weights; 0 where a template gives no feature
    gold: Array
    sentence_bounds: Array
    reads: Array  # (templates,) a bit for each offset at which it reads a word
    hidden: Array  # (tokens,) the same bits, for the offsets whose words are hidden in this pass
    margin: float  # a head start for every wrong label, which the right one must learn to overcome


class Parameters(NamedTuple):
    """A table of weights. Each row has a rate of its own, which falls as the row's gradients add up."""

    weights: Array  # (rows, labels) of the changes from where training began
    squares: Array  # (rows,) the sum of the squared gradients so far
    penalties: Array  # (rows,) the share of the L2 penalty that is paid at each use


class Work(NamedTuple):
    """Room for the longest sentence."""

    emissions: Array
    forward: Array
    backward: Array
    errors: Array  # each label's probability, less its probability given the gold
    norms: Array
    odds: Array  # of the steps
    step_errors: Array

    @classmethod
    def for_sentences(cls, longest: int, labels: int) -> "Work":
        emissions, forward, backward, errors = np.zeros((4, longest, labels))
        return cls(emissions, forward, backward, errors, np.zeros(longest), *np.zeros((2, labels, labels)))


@jit.kernel
def descend(
    data: Data,
    order: Array,
    features: Parameters,
    steps: Parameters,
    start_scores: Array,
    start_steps: Array,
    rate: float,
    work: Work,
) -> None:
    """The weights are added to `start_scores` (tokens or 0, labels) and `start_steps` (-inf if forbidden)."""
    labels = len(start_steps)
    for origin in range(labels):
        _set_odds(steps.weights, start_steps, origin, work.odds)
    for sentence in order:
        first, end = data.sentence_bounds[sentence], data.sentence_bounds[sentence + 1]
        _emit(data, first, end, features.weights, start_scores, work.emissions)
        # The gradient is what the model expects, less what it expects of the labellings that agree with the gold.
        for sign in (1.0, -1.0):
            _add_expected(sign, end - first, work)
            _keep_to_gold(data.gold[first:end], work.emissions)
        for i in range(first, end):
            size = _squared(work.errors, i - first)
            for template in range(len(data.reads) if size > _NEGLIGIBLE_ERROR**2 else 0):
                if data.numbers[i, template] and not data.reads[template] & data.hidden[i]:
                    _move(features, data.numbers[i, template], work.errors, i - first, size, rate)
            work.errors[i - first] = 0.0
        for origin in range(labels):
            size = _squared(work.step_errors, origin)
            if size > _NEGLIGIBLE_ERROR**2:
                _move(steps, origin, work.step_errors, origin, size, rate)
                _set_odds(steps.weights, start_steps, origin, work.odds)
            work.step_errors[origin] = 0.0


@jit.part
def _set_odds(weights: Array, start: Array, origin: int, odds: Array) -> None:
    for to in range(len(odds)):
        odds[origin, to] = max(math.exp(start[origin, to] + weights[origin, to]), _FORBIDDEN_ODDS)


@jit.part
def _emit(data: Data, first: int, end: int, weights: Array, start_scores: Array, emissions: Array) -> None:
    numbers, reads, labels, flat = data.numbers, data.reads, weights.shape[1], weights.reshape(-1)
    for i in range(first, end):
        row = i - first
        for label in range(labels):
            emissions[row, label] = start_scores[i, label] if len(start_scores) else 0.0
        if data.gold[i] != UNDECIDED:
            emissions[row, data.gold[i]] -= data.margin
        for template in range(len(reads)):
            prefetch(flat, numbers[min(i + 2, end - 1), template] * labels)
            number = numbers[i, template]
            if number and not reads[template] & data.hidden[i]:
                for label in range(labels):
                    emissions[row, label] += weights[number, label]
        best = emissions[row, 0]
        for label in range(labels):
            best = max(best, emissions[row, label])
        for label in range(labels):
            score = emissions[row, label] - best
            # The background and the gold stay possible, so that the sentence always has a labelling.
            counts = score > _NEGLIGIBLE_SCORE or label == 0 or label == data.gold[i]
            emissions[row, label] = math.exp(max(score, 3 * _NEGLIGIBLE_SCORE)) if counts else 0.0


@jit.part
def _keep_to_gold(gold: Array, emissions: Array) -> None:
    for i in range(len(gold)):
        for label in range(emissions.shape[1] if gold[i] != UNDECIDED else 0):
            emissions[i, label] = label == gold[i]


@jit.part
def _add_expected(sign: float, length: int, work: Work) -> None:
    emissions, forward, backward, errors, norms, odds, step_errors = work
    forward_backward(emissions[:length], odds, forward, backward, norms)
    for i in range(length):
        for label in range(len(odds)):
            errors[i, label] += sign * forward[i, label] * backward[i, label]
            if i > 0 and emissions[i, label]:
                onward = sign * emissions[i, label] * backward[i, label] / norms[i]
                for origin in range(len(odds)):
                    step_errors[origin, label] += forward[i - 1, origin] * odds[origin, label] * onward


@jit.part
def _squared(errors: Array, row: int) -> float:
    total = 0.0
    for label in range(errors.shape[1]):
        total += errors[row, label] ** 2
    return total


@jit.part
def _move(table: Parameters, row: int, errors: Array, at: int, size: float, rate: float) -> None:
    table.squares[row] += size
    pace = rate / math.sqrt(table.squares[row])
    kept = 1 / (1 + pace * table.penalties[row])
    for label in range(errors.shape[1]):
        table.weights[row, label] = (table.weights[row, label] - pace * errors[at, label]) * kept
