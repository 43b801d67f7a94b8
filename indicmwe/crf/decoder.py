"""Finds the best labels for a batch from the tokens' scores, and how probable they are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, aligned_empty, bounds_of, lengths_of, ranges
from indicmwe.core.lanes import load, store, widen
from indicmwe.crf.marginals import forward_backward
from indicmwe.crf.weights import IMPOSSIBLE, Chain, padded_width

_LANES = 16  # labels
_LARGEST_LOG = 200
_NEVER = -(1 << 29)


class _Layout(NamedTuple):
    """Where a chain's labels lie in the lanes, which start early if they would reach past a token's scores."""

    column: int  # of a token's scores, at which the lanes start
    skip: int  # lanes before the first label
    steps: Array  # (from, lanes), flat
    lanes: int


class Decoder:
    def __init__(self, chains: Sequence[Chain], scale: float) -> None:
        self.chains, self._scale = chains, scale
        self._first_columns = bounds_of([len(chain.labels) for chain in chains]).tolist()
        width = padded_width(self._first_columns[-1])
        self._layouts = [_lay_out(chain, self._first_columns[i], width, scale) for i, chain in enumerate(chains)]

    def best_labels(self, scores: Array, sentence_bounds: Array) -> Array:
        """(chains, tokens) of indices into each chain's labels. `scores` is (tokens, `padded_width` of all labels)."""
        paths = np.empty((len(self.chains), len(scores)), np.int64)
        longest = lengths_of(sentence_bounds).max(initial=0)
        totals = aligned_empty((2 * max((layout.lanes for layout in self._layouts), default=0),), np.int32)
        for layout, path in zip(self._layouts, paths, strict=True):
            origins = np.zeros(longest * layout.lanes, np.uint8)
            _viterbi(scores.ravel(), layout, sentence_bounds, origins, totals, path)
        return paths

    def label_probabilities(self, index: int, scores: Array, sentence_bounds: Array) -> Array:
        """(tokens, labels of chain `index`) of marginal probabilities."""
        chain, first = self.chains[index], self._first_columns[index]
        own = scores[:, first : first + len(chain.labels)] / self._scale
        emissions = np.exp((own - own.max(1, keepdims=True)).clip(min=-_LARGEST_LOG))
        forward, backward, norms = np.empty_like(emissions), np.empty_like(emissions), np.empty(len(emissions))
        _forward_backward(emissions, np.exp(chain.transitions / self._scale), sentence_bounds, forward, backward, norms)
        return forward * backward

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


def _lay_out(chain: Chain, first: int, width: int, scale: float) -> _Layout:
    count, spare = len(chain.labels), -len(chain.labels) % _LANES
    skip = max(0, first + count + spare - width)
    steps = chain.transitions << 8 | np.arange(count)[:, None]
    padded = aligned_empty((count, count + spare), np.int32)
    padded.fill(_NEVER)
    padded[:, skip : skip + count] = np.where(chain.transitions > round(IMPOSSIBLE * scale), steps, _NEVER)
    return _Layout(first - skip, skip, padded.ravel(), count + spare)


@jit.kernel
def _viterbi(scores: Array, layout: _Layout, bounds: Array, origins: Array, work: Array, path: Array) -> None:
    """The best labels of each sentence, with each step taken to sixteen labels at once. All arrays are flat.

    Totals are shifted up by a byte, and a step carries the label that it comes from in the low one. So a plain
    maximum gives both the best total and its origin, which is stored for the way back.
    """
    column, skip, steps, lanes = layout
    labels, width = len(steps) // lanes, len(scores) // max(len(path), 1)
    for sentence in range(len(bounds) - 1):
        start, end = bounds[sentence], bounds[sentence + 1]
        totals, fresh = work[:lanes], work[lanes:]  # of the token before, and of this one
        for to in range(0, lanes, _LANES):
            store(totals, to, widen(load(scores, start * width + column + to, _LANES)) << 8)

        for i in range(start + 1, end):
            base = totals[np.uint64(skip)]  # the first label's, which is taken off all to keep the sums small
            for to in range(0, lanes, _LANES):
                best = load(steps, to, _LANES) + base
                for origin in range(1, labels):
                    through = load(steps, origin * lanes + to, _LANES) + totals[np.uint64(skip + origin)]
                    best = np.maximum(best, through)
                store(origins, (i - start) * lanes + to, best)
                own = widen(load(scores, i * width + column + to, _LANES)) << 8
                store(fresh, to, (best & ~255) + own - base)
            totals, fresh = fresh, totals

        top = totals[skip]
        for label in range(1, labels):
            top = max(top, totals[skip + label] | label)
        label = top & 255
        for i in range(end - 1, start - 1, -1):
            path[np.uint64(i)] = label
            label = int(origins[np.uint64((i - start) * lanes + skip + label)])


@jit.kernel
def _forward_backward(
    emissions: Array, steps: Array, bounds: Array, forward: Array, backward: Array, norms: Array
) -> None:
    for sentence in range(len(bounds) - 1):
        own = slice(bounds[sentence], bounds[sentence + 1])
        forward_backward(emissions[own], steps, forward[own], backward[own], norms[own])
