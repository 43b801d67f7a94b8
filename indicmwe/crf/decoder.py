"""Finds the best labels for a batch from the tokens' scores, and how probable they are."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of
from indicmwe.crf.weights import Chain


class Decoder:
    def __init__(self, chains: Sequence[Chain], scale: float) -> None:
        self.chains, self._scale = chains, scale
        self._first_columns = bounds_of([len(chain.labels) for chain in chains]).tolist()
        shifted = [chain.transitions.astype(np.int64) << 8 for chain in chains]  # see `_viterbi`
        self._steps = [steps | np.arange(len(steps))[:, None] for steps in shifted]
        # gains[best, other]: the most that going on from `other` can win back against going on from `best`
        self._gains = [(steps[None] - steps[:, None]).max(2) for steps in shifted]

    def best_labels(self, scores: Array, sentence_bounds: Array) -> Array:
        """(chains, tokens) of indices into each chain's labels."""
        paths = np.empty((len(self.chains), len(scores)), np.int64)
        for steps, first, gains, path in zip(self._steps, self._first_columns, self._gains, paths, strict=False):
            back, work = np.empty((len(scores), len(steps)), np.uint8), np.empty((2, len(steps)), np.int64)
            _viterbi(scores, first, steps, gains, sentence_bounds, back, work, path)
        return paths

    def stretch_probabilities(
        self, index: int, scores: Array, sentence_bounds: Array, path: Array, stretches: Array, closing: Array
    ) -> Array:
        """For each (first, last) of `stretches`, the marginal probability that chain `index` has the labels of
        `path` there and goes on with a label under the mask `closing`."""
        chain, first = self.chains[index], self._first_columns[index]
        own = scores[:, first : first + len(chain.labels)] / self._scale
        emissions = np.exp(own - own.max(1, keepdims=True))
        steps = np.exp(chain.transitions / self._scale)
        forward, backward, norms = np.empty_like(emissions), np.empty_like(emissions), np.empty(len(emissions))
        _forward_backward(emissions, steps, sentence_bounds, forward, backward, norms)
        tokens = np.arange(len(path))
        log_steps = np.log(steps[np.roll(path, 1), path] * emissions[tokens, path] / norms + 1e-300)
        firsts, lasts = stretches.T
        inside = np.add.reduceat(np.append(log_steps, 0), np.stack([firsts, lasts + 1], 1).ravel())[::2]
        probability = forward[firsts, path[firsts]] * np.exp(inside - log_steps[firsts])
        after = np.minimum(lasts + 1, len(path) - 1)
        closed = (steps[path[lasts]] * emissions[after] * backward[after] * closing).sum(1) / norms[after]
        return probability * np.where(np.isin(lasts + 1, sentence_bounds), 1, closed)


@jit.kernel
def _viterbi(
    scores: Array, first: int, steps: Array, gains: Array, bounds: Array, back: Array, work: Array, path: Array
) -> None:
    """Exact, but skips each previous label that is too far behind the best to catch up, which is most of them.

    Scores are shifted up by a byte and carry a label in the low one, so that a plain maximum also tells where it
    came from.
    """
    count, column = len(steps), np.uint64(first)
    for sentence in range(len(bounds) - 1):
        start, end = np.uint64(bounds[sentence]), np.uint64(bounds[sentence + 1])
        for label in range(count):
            work[0, label] = 0
        best = np.uint8(0)
        for i in range(start, end):
            top = -(1 << 40)
            for label in range(count):
                back[i, label] = work[0, label] & 255
                total = (work[0, label] & ~255) + (np.int64(scores[i, column + np.uint64(label)]) << 8)
                work[1, label] = total
                top = max(top, total | label)
            best = np.uint8(top & 255)
            for label in range(count):
                work[0, label] = steps[best, label]
            for other in range(count):
                behind = work[1, other] - (top & ~255)
                if behind + gains[best, other] > 0:
                    for label in range(count):
                        work[0, label] = max(work[0, label], behind + steps[other, label])
        for position in range(bounds[sentence + 1] - 1, bounds[sentence] - 1, -1):
            path[position] = best
            best = back[position, best]


@jit.kernel
def _forward_backward(
    emissions: Array, steps: Array, bounds: Array, forward: Array, backward: Array, norms: Array
) -> None:
    """Both are scaled by `norms`, so that their product is a label's marginal."""
    count = len(steps)
    for sentence in range(len(bounds) - 1):
        start, end = bounds[sentence], bounds[sentence + 1]
        for i in range(start, end):
            norms[i] = 0.0
            for label in range(count):
                arriving = 1.0 if i == start else 0.0
                for other in range(count if i > start else 0):
                    arriving += forward[i - 1, other] * steps[other, label]
                forward[i, label] = arriving * emissions[i, label]
                norms[i] += forward[i, label]
            for label in range(count):
                forward[i, label] /= norms[i]
        for i in range(end - 1, start - 1, -1):
            for label in range(count):
                onward = 1.0 if i == end - 1 else 0.0
                for other in range(count if i < end - 1 else 0):
                    onward += steps[label, other] * emissions[i + 1, other] * backward[i + 1, other] / norms[i + 1]
                backward[i, label] = onward
