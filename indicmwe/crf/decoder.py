"""Finds the best labels for a batch from the tokens' scores, and how probable they are."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of, lengths_of, ranges
from indicmwe.core.lanes import load, store, widen
from indicmwe.crf.weights import IMPOSSIBLE, Chain, padded_width

_LANES = 16  # labels
_LARGEST_LOG = 200
_NEVER = -(1 << 29)


class Decoder:
    def __init__(self, chains: Sequence[Chain], scale: float) -> None:
        self.chains, self._scale = chains, scale
        self._first_columns = bounds_of([len(chain.labels) for chain in chains]).tolist()
        width = padded_width(self._first_columns[-1])
        self._layouts = [_lay_out(chain, self._first_columns[i], width, scale) for i, chain in enumerate(chains)]

    def best_labels(self, scores: Array, sentence_bounds: Array) -> Array:
        """(chains, tokens) of indices into each chain's labels. `scores` is (tokens, `padded_width` of all labels)."""
        paths = np.empty((len(self.chains), len(scores)), np.int64)
        flat, longest = scores.ravel(), lengths_of(sentence_bounds).max(initial=0)
        for (column, skip, steps), path in zip(self._layouts, paths, strict=True):
            back, work = np.zeros(longest * steps.shape[1], np.uint8), np.empty(2 * steps.shape[1], np.int32)
            _viterbi(flat[column:], scores.shape[1], skip, steps.ravel(), sentence_bounds, back, work, path)
        return paths

    def stretch_probabilities(
        self, index: int, scores: Array, sentence_bounds: Array, path: Array, stretches: Array, closing: Array
    ) -> Array:
        """For each (first, last) of `stretches`, the marginal probability that chain `index` has the labels of
        `path` there and goes on with a label under the mask `closing`."""
        chain, first = self.chains[index], self._first_columns[index]
        # Only the sentences that hold a stretch are worked out.
        sentences, which = np.unique(sentence_bounds.searchsorted(stretches[:, 0], "right") - 1, return_inverse=True)
        starts, lengths = sentence_bounds[sentences], lengths_of(sentence_bounds)[sentences]
        wanted, sentence_bounds = ranges(starts, lengths), bounds_of(lengths)
        stretches, path = stretches + (sentence_bounds[:-1] - starts)[which, None], path[wanted]
        own, tokens = scores[wanted, first : first + len(chain.labels)] / self._scale, np.arange(len(path))
        emissions = np.exp((own - own[tokens, path, None]).clip(max=_LARGEST_LOG))
        steps = np.exp(chain.transitions / self._scale)
        forward, backward, norms = np.empty_like(emissions), np.empty_like(emissions), np.empty(len(emissions))
        _forward_backward(emissions, steps, sentence_bounds, forward, backward, norms)
        log_steps = np.log(steps[np.roll(path, 1), path] * emissions[tokens, path] / norms + 1e-300)
        firsts, lasts = stretches.T
        inside = np.add.reduceat(np.append(log_steps, 0), np.stack([firsts, lasts + 1], 1).ravel())[::2]
        probability = forward[firsts, path[firsts]] * np.exp(inside - log_steps[firsts])
        after = np.minimum(lasts + 1, len(path) - 1)
        closed = (steps[path[lasts]] * emissions[after] * backward[after] * closing).sum(1) / norms[after]
        return probability * np.where(np.isin(lasts + 1, sentence_bounds), 1, closed)


def _lay_out(chain: Chain, first: int, width: int, scale: float) -> tuple[int, int, Array]:
    """The column where a chain's lanes start, how many of them come before its labels, and its (from, lanes) steps.

    The lanes start early where they would otherwise reach past a token's scores.
    """
    count, spare = len(chain.labels), -len(chain.labels) % _LANES
    skip = max(0, first + count + spare - width)
    steps = chain.transitions << 8 | np.arange(count)[:, None]
    steps = np.where(chain.transitions > round(IMPOSSIBLE * scale), steps, _NEVER).astype(np.int32)
    return first - skip, skip, np.pad(steps, [(0, 0), (skip, spare - skip)], constant_values=_NEVER)


@jit.kernel
def _viterbi(
    scores: Array, width: int, skip: int, steps: Array, bounds: Array, back: Array, work: Array, path: Array
) -> None:
    """Takes each step to many labels at once. All arrays are flat, and a token's `scores` are `width` apart.

    Totals are shifted up by a byte, and a step carries its origin in the low one, so that a plain maximum also
    tells where it came from.
    """
    lanes = len(work) // 2
    count = len(steps) // lanes
    for sentence in range(len(bounds) - 1):
        start, end, totals, fresh = bounds[sentence], bounds[sentence + 1], work[:lanes], work[lanes:]
        for to in range(0, lanes, _LANES):
            store(totals, to, widen(load(scores, start * width + to, _LANES)) << 8)
        for i in range(start + 1, end):
            base = totals[np.uint64(skip)]  # taken off all labels, which keeps the sums small
            for to in range(0, lanes, _LANES):
                best = load(steps, to, _LANES) + base
                for other in range(1, count):
                    best = np.maximum(best, load(steps, other * lanes + to, _LANES) + totals[np.uint64(skip + other)])
                store(back, (i - start) * lanes + to, best)
                store(fresh, to, (best & ~255) + (widen(load(scores, i * width + to, _LANES)) << 8) - base)
            totals, fresh = fresh, totals
        top = totals[skip]
        for label in range(1, count):
            top = max(top, totals[skip + label] | label)
        label = top & 255
        for i in range(end - 1, start - 1, -1):
            path[np.uint64(i)] = label
            label = int(back[np.uint64((i - start) * lanes + skip + label)])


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
