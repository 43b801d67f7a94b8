"""Finds the best labels for a batch from the tokens' scores, and how probable they are."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of, lengths_of
from indicmwe.crf.weights import IMPOSSIBLE, Chain

_LANES = 224  # sentences; their scores fit the first-level cache
_NEVER = -(1 << 29)


class Decoder:
    def __init__(self, chains: Sequence[Chain], scale: float) -> None:
        self.chains, self._scale = chains, scale
        self._first_columns = bounds_of([len(chain.labels) for chain in chains]).tolist()
        self._steps = [_packed_steps(chain.transitions, scale) for chain in chains]

    def best_labels(self, scores: Array, sentence_bounds: Array) -> Array:
        """(chains, tokens) of indices into each chain's labels."""
        paths = np.empty((len(self.chains), len(scores)), np.int64)
        lengths = lengths_of(sentence_bounds)
        order = (-lengths).argsort()
        starts, lengths = sentence_bounds[order], lengths[order]
        for steps, first, path in zip(self._steps, self._first_columns, paths, strict=False):
            back = np.empty(len(scores) * len(steps), np.uint8)
            work = np.empty((3, len(steps), max(1, min(_LANES, len(order)))), np.int32)
            _viterbi(scores, first, steps, starts, lengths, back, work, path)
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


def _packed_steps(transitions: Array, scale: float) -> Array:
    """See `_viterbi`."""
    steps = transitions << 8 | np.arange(len(transitions))[:, None]
    return np.where(transitions > round(IMPOSSIBLE * scale), steps, _NEVER).astype(np.int32)


@jit.kernel
def _viterbi(
    scores: Array, first: int, steps: Array, starts: Array, lengths: Array, back: Array, work: Array, path: Array
) -> None:
    """Decodes many sentences side by side, longest first, so that the inner loops are long and have no branches.

    Scores are shifted up by a byte and carry a label in the low one, so that a plain maximum also tells where it
    came from.
    """
    count, arriving, total, floor = len(steps), work[0], work[1], work[2, 0]
    for group in range(0, len(starts), work.shape[2]):
        lanes, filled = min(work.shape[2], len(starts) - group), 0
        for label in range(count):
            for lane in range(lanes):
                arriving[label, lane] = 0
        for step in range(lengths[group]):
            for lane in range(lanes):
                token = np.uint64(starts[group + lane] + step)
                floor[lane] = arriving[0, lane] & ~255  # taken off all labels, which keeps the sums small
                for label in range(count):
                    total[label, lane] = scores[token, np.uint64(first + label)]
            for label in range(count):
                for lane in range(lanes):
                    back[np.uint64(filled + lane)] = arriving[label, lane] & 255
                for lane in range(lanes):
                    total[label, lane] = (total[label, lane] << 8) + (arriving[label, lane] & ~255) - floor[lane]
                filled += lanes
            while lanes and lengths[group + lanes - 1] == step + 1:
                lanes -= 1
                top = total[0, lanes]
                for label in range(count):
                    top = max(top, total[label, lanes] | label)
                path[starts[group + lanes] + step] = top & 255
            for label in range(count):
                for lane in range(lanes):
                    arriving[label, lane] = _NEVER
                for other in range(count):
                    weight = steps[other, label]
                    for lane in range(lanes if weight > _NEVER else 0):
                        arriving[label, lane] = max(arriving[label, lane], np.int32(total[other, lane] + weight))
        for step in range(lengths[group] - 1, 0, -1):
            while lanes < min(work.shape[2], len(starts) - group) and lengths[group + lanes] > step:
                lanes += 1
            filled -= count * lanes
            for lane in range(lanes):
                at = starts[group + lane] + step
                path[at - 1] = back[filled + path[at] * lanes + lane]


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
