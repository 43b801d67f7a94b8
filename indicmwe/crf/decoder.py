"""Finds the best labels for a batch from the tokens' scores, and how probable they are."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, aligned_empty, bounds_of, lengths_of, ranges
from indicmwe.core.lanes import load, store, widen
from indicmwe.crf.marginals import forward_backward
from indicmwe.crf.weights import IMPOSSIBLE, Chain, padded_width

_LANES = 16  # labels
_AT_ONCE = 4  # labels that a step may come from; a chain is padded with some from which none leads
_LARGEST_LOG = 200
_NEVER = -(1 << 29)


# Up to sixteen labels of a chain, whose steps are taken at once. All chains' blocks lie side by side, as lanes.
_BLOCK = np.dtype(
    [
        ("column", np.int64),  # of a token's scores, at which it starts; early if it would reach past them
        ("first_label", np.int64),  # the lane of its chain's
        ("labels", np.int64),  # of its chain
        ("steps", np.int64),  # where its (from, lanes) start among those of all blocks
        ("chain", np.int64),  # in the first block of each; else -1
    ]
)


class Decoder:
    def __init__(self, chains: Sequence[Chain], scale: float) -> None:
        self.chains, self._scale = chains, scale
        self._first_columns = bounds_of([len(chain.labels) for chain in chains]).tolist()
        width = padded_width(self._first_columns[-1])
        self._width = width
        self._blocks, self._steps = _lay_out(chains, self._first_columns, width, scale)

    def best_labels(self, scores: Array, sentence_bounds: Array) -> Array:
        """(chains, tokens) of indices into each chain's labels. `scores` is (tokens, `padded_width` of all labels)."""
        paths = np.empty((len(self.chains), len(scores)), np.int64)
        lanes = _LANES * len(self._blocks)
        origins = np.empty(np.maximum.reduce(lengths_of(sentence_bounds), initial=0) * lanes, np.uint8)
        totals = np.zeros(2 * (lanes + _LANES), np.int32)
        _viterbi(scores.ravel(), self._width, self._blocks, self._steps, sentence_bounds, origins, totals, paths)
        return paths

    def label_probabilities(self, index: int, scores: Array, sentence_bounds: Array) -> Array:
        """(tokens, labels of chain `index`) of marginal probabilities."""
        chain, first = self.chains[index], self._first_columns[index]
        own = scores[:, first : first + len(chain.labels)] / self._scale
        emissions = np.exp((own - own.max(1, keepdims=True)).clip(min=-_LARGEST_LOG))
        forward, backward, _ = _both_passes(emissions, np.exp(chain.transitions / self._scale), sentence_bounds)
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
        forward, backward, norms = _both_passes(emissions, steps, sentence_bounds)
        log_steps = np.log(steps[np.roll(path, 1), path] * emissions[tokens, path] / norms + 1e-300)
        firsts, lasts = stretches.T
        inside = np.add.reduceat(np.append(log_steps, 0), np.stack([firsts, lasts + 1], 1).ravel())[::2]
        probability = forward[firsts, path[firsts]] * np.exp(inside - log_steps[firsts])
        after = np.minimum(lasts + 1, len(path) - 1)
        closed = (steps[path[lasts]] * emissions[after] * backward[after] * closing).sum(1) / norms[after]
        return probability * np.where(np.isin(lasts + 1, sentence_bounds), 1, closed)


def _lay_out(chains: Sequence[Chain], columns: list[int], width: int, scale: float) -> tuple[Array, Array]:
    blocks: list[tuple[int, ...]] = []
    parts = [np.zeros(0, np.int32)]
    for index, (chain, first) in enumerate(zip(chains, columns, strict=False)):
        count, spare = len(chain.labels), -len(chain.labels) % _LANES
        skip = max(0, first + count + spare - width)
        steps = np.full((count + -count % _AT_ONCE, count + spare), _NEVER, np.int32)
        is_possible = chain.transitions > round(IMPOSSIBLE * scale)
        with_origins = chain.transitions << 8 | np.arange(count)[:, None]
        steps[:count, skip : skip + count] = np.where(is_possible, with_origins, _NEVER)
        first_label = _LANES * len(blocks) + skip
        for lane in range(0, count + spare, _LANES):
            blocks.append((first - skip + lane, first_label, count, sum(map(len, parts)), -1 if lane else index))
            parts.append(steps[:, lane : lane + _LANES].ravel())
    aligned = aligned_empty((sum(map(len, parts)),), np.int32)
    return np.array(blocks, _BLOCK), np.concatenate(parts, out=aligned)


@jit.kernel
def _viterbi(
    scores: Array, width: int, blocks: Array, steps: Array, bounds: Array, origins: Array, totals: Array, paths: Array
) -> None:
    """The best labels of each sentence. The chains go along together, so that none waits for its own last step.

    Totals are shifted up by a byte, and a step carries the label that it comes from in the low one. So a plain
    maximum gives both the best total and its origin, which is stored for the way back. `scores` is flat.
    """
    lanes = _LANES * len(blocks)
    for sentence in range(len(bounds) - 1):
        start, end = bounds[sentence], bounds[sentence + 1]
        before, now = 0, lanes + _LANES  # where the totals of the token before start, and those of this one
        for b in range(len(blocks)):
            store(totals, b * _LANES, widen(load(scores, start * width + blocks[b]["column"], _LANES)) << 8)

        for i in range(start + 1, end):
            for b in range(len(blocks)):
                first, at = before + blocks[b]["first_label"], blocks[b]["steps"]
                best = _best_step(steps, at, totals, first)
                for origin in range(_AT_ONCE, blocks[b]["labels"], _AT_ONCE):
                    best = np.maximum(best, _best_step(steps, at + origin * _LANES, totals, first + origin))
                store(origins, (i - start) * lanes + b * _LANES, best)
                own = widen(load(scores, i * width + blocks[b]["column"], _LANES)) << 8
                # The first label's total is taken off all, to keep the sums small.
                store(totals, now + b * _LANES, (best & ~255) + (own - totals[np.uint64(first)]))
            before, now = now, before

        for b in range(len(blocks)):
            chain, first = blocks[b]["chain"], blocks[b]["first_label"]
            if chain < 0:
                continue
            top = totals[before + first]
            for label in range(1, blocks[b]["labels"]):
                top = max(top, totals[np.uint64(before + first + label)] | label)
            label = top & 255
            for i in range(end - 1, start - 1, -1):
                paths[np.uint64(chain), np.uint64(i)] = label
                label = int(origins[np.uint64((i - start) * lanes + first + label)])


@jit.part
def _best_step(steps: Array, at: int, totals: Array, first: int) -> Array:
    """To each label of a block, from _AT_ONCE labels."""
    a = load(steps, at, _LANES) + totals[np.uint64(first)]
    b = load(steps, at + _LANES, _LANES) + totals[np.uint64(first + 1)]
    c = load(steps, at + 2 * _LANES, _LANES) + totals[np.uint64(first + 2)]
    d = load(steps, at + 3 * _LANES, _LANES) + totals[np.uint64(first + 3)]
    return np.maximum(np.maximum(a, b), np.maximum(c, d))


def _both_passes(emissions: Array, steps: Array, sentence_bounds: Array) -> tuple[Array, Array, Array]:
    forward, backward, norms = np.empty_like(emissions), np.empty_like(emissions), np.empty(len(emissions))
    _forward_backward(emissions, steps, sentence_bounds, forward, backward, norms)
    return forward, backward, norms


@jit.kernel
def _forward_backward(
    emissions: Array, steps: Array, bounds: Array, forward: Array, backward: Array, norms: Array
) -> None:
    for sentence in range(len(bounds) - 1):
        own = slice(bounds[sentence], bounds[sentence + 1])
        forward_backward(emissions[own], steps, forward[own], backward[own], norms[own])
