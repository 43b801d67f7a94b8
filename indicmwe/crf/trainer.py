"""Fits chains and packs their weights into a `Crf`."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of, counts_of, distinct, lengths_of
from indicmwe.core.errors import InputError
from indicmwe.core.tables import MAX_KEYS, KeyTable
from indicmwe.crf.descent import Data, Parameters, Work, descend
from indicmwe.crf.features import NO_FEATURE
from indicmwe.crf.templates import MAX_OFFSET, Template
from indicmwe.crf.weights import IMPOSSIBLE, Chain, Crf, padded_width

MAX_LABELS = 255
LARGEST_SUM = 30_000  # of a token's stored weights, which must fit into 16 bits
_SMALL_CORPUS = 40_000  # tokens
_MOST_FEATURES = 110_000  # of a chain
_TEMPLATES_AT_ONCE = 16  # whose numbers for a token fill a cache line
_TOKENS_AT_ONCE = 4096
_FEW_USES = 3
_WORTH_OF_USE = 0.25  # a power
_WORDS = {"word", "lemma"}
_OF_KNOWN_WORDS = {*_WORDS, "cluster", "broad_cluster", "name_use", "listed"}  # they say nothing of an unknown one


class Numbered(NamedTuple):
    """The features of a corpus."""

    templates: Sequence[Template]
    keys: Array  # those worth learning; the bias comes first
    numbers: Array  # (tokens, templates) of places in `keys`, counted from 1, with 0 for the others


class Start(NamedTuple):
    """A fitted chain to go on from. Only the changes to it are learnt, and the penalty pulls towards it."""

    scores: Array  # (tokens, labels)
    transitions: Array


class Problem(NamedTuple):
    """The training data of one chain."""

    name: str
    labels: list[str]  # the first is the background: no MWE, or the commonest POS
    features: Numbered
    gold: Array  # (tokens,) indices into `labels`, or UNDECIDED
    sentence_bounds: Array
    sentences: Array  # the numbers of those to learn from
    may_follow: Array | None = None  # (from, to) mask
    auxiliary: Array | None = None  # (tokens,) true where the annotation follows other conventions than ours
    hiding: Array | None = None  # (tokens,) the chance that a pass treats the word as unknown
    start: Start | None = None
    penalty: float = 0.3  # L2
    caution: float = 1.0  # how much harder it is to move a feature that names no word, and so bears on all text
    margin: float = 0.0  # by which the gold label should win
    rate: float = 0.12
    passes: int = 6  # a small corpus gets four times as many


class Fitted(NamedTuple):
    name: str
    labels: list[str]
    transitions: Array  # (from, to)
    keys: Array  # the bias comes first
    weights: Array  # (keys, labels)
    largest_score: float  # no token's score for a label can be further from 0

    def pruned(self, smallest_weight: float) -> "Fitted":
        """Without smaller weights, and without the features that then have none."""
        is_large = np.abs(self.weights) >= smallest_weight
        keep = np.asarray(is_large.any(1))
        keep[0] = True
        return self._replace(keys=self.keys[keep], weights=(self.weights * is_large)[keep])


def number_features(templates: Sequence[Template], keys: Iterable[Array], marked: Array) -> Numbered:
    """From each template's key for each token.

    A feature seen once says little, unless it is `marked` or the corpus small.
    """
    kept, numbers, count = [], np.empty((len(marked), len(templates)), np.uint32), 0
    is_enough = marked | (len(marked) < _SMALL_CORPUS)
    columns = np.empty((_TEMPLATES_AT_ONCE, len(marked)), np.uint32)
    rows = iter(keys)
    for first in range(0, len(templates), _TEMPLATES_AT_ONCE):
        for column, row in zip(columns, rows, strict=False):
            ordered = np.sort(row)
            own = all_keys(distinct(ordered[1:][ordered[1:] == ordered[:-1]]), row[is_enough])
            kept.append(own[own != NO_FEATURE])
            places = KeyTable(kept[-1]).rows(row)
            column[:] = (places + count) * (places > 0)
            count += len(kept[-1])
        numbers[:, first : first + _TEMPLATES_AT_ONCE] = columns[: len(templates) - first].T
    return Numbered(templates, np.concatenate(kept), numbers)


def fit(problem: Problem) -> Fitted:
    return _fit(narrowed(problem))


def narrowed(problem: Problem) -> Problem:
    """With only the features that matter most in a rough fit, so that more data does not make a slower model."""
    templates, keys, numbers = problem.features
    if len(keys) <= _MOST_FEATURES:
        return problem
    rough = _fit(problem._replace(passes=2))
    worth = np.abs(rough.weights).max(1) * counts_of(numbers, len(keys) + 1)[1:] ** _WORTH_OF_USE
    worth[0] = np.inf  # the bias
    kept = np.sort(np.argpartition(-worth, _MOST_FEATURES)[:_MOST_FEATURES])
    renumbered = np.zeros(len(keys) + 1, np.uint32)
    renumbered[kept + 1] = np.arange(1, len(kept) + 1)
    return problem._replace(features=Numbered(templates, keys[kept], renumbered[numbers]))


def _blocks(numbers: Array) -> list[Array]:
    return [numbers[first : first + _TOKENS_AT_ONCE] for first in range(0, len(numbers), _TOKENS_AT_ONCE)]


def _fit(problem: Problem) -> Fitted:
    """The weights are the mean of those after each of the later passes, which has less noise than the last."""
    labels, (templates, keys, numbers) = len(problem.labels), problem.features
    if labels > MAX_LABELS:
        raise InputError(f"the {problem.name} layer needs {labels} labels; the limit is {MAX_LABELS}")
    jit.compile_from_now_on()
    reads, rows = np.array(list(map(_offsets_read, templates)), np.int32), len(keys) + 1
    if problem.auxiliary is not None and problem.auxiliary.any():
        # A private copy of each feature soaks up what is peculiar to the corpus, and is thrown away.
        private = (numbers + len(keys)) * (problem.auxiliary[:, None] & (numbers > 0))
        numbers, reads, rows = np.hstack([numbers, private]), np.tile(reads, 2), rows + len(keys)
    uses = counts_of(numbers, rows)
    caution = np.ones(rows)
    of_templates = [1 if _WORDS.intersection(name for name, _ in one.items) else problem.caution for one in templates]
    for block in _blocks(problem.features.numbers) if problem.caution != 1 else ():
        caution[block] = of_templates
    # A common word bears on all text too.
    caution = np.maximum(caution, np.minimum(uses / _FEW_USES, problem.caution))
    features = _untrained(labels, caution, problem.penalty / np.maximum(uses, 1))
    steps = _untrained(labels, np.full(labels, problem.caution), np.array(problem.penalty / len(problem.sentences)))
    start = problem.start or Start(np.zeros((0, labels)), np.zeros((labels, labels)))
    allowed = True if problem.may_follow is None else problem.may_follow
    start_steps = np.where(allowed, start.transitions, -np.inf)

    passes = problem.passes * (4 if len(problem.gold) < _SMALL_CORPUS else 1)
    random, averaged = np.random.default_rng(0), (passes + 1) // 2
    weights, transitions = np.zeros((len(keys) + 1, labels), np.float32), start_steps.copy()
    work = Work.for_sentences(int(lengths_of(problem.sentence_bounds).max()), labels)
    for passes_left in range(passes, 0, -1):
        data = Data(
            numbers, problem.gold, problem.sentence_bounds, reads, _hidden_offsets(problem, random), problem.margin
        )
        order = random.permutation(problem.sentences)
        descend(data, order, features, steps, start.scores, start_steps, problem.rate, work)
        if passes_left <= averaged:
            weights += features.weights[: len(weights)] / averaged
            transitions += steps.weights / averaged
    # A margin makes a model too sure of itself. This undoes that, and changes no label.
    weights /= 1 + problem.margin / 2
    transitions /= 1 + problem.margin / 2
    transitions = np.where(allowed, transitions.clip(IMPOSSIBLE + 0.5), IMPOSSIBLE)
    # Only the differences in a row count, so most of it can be brought to about 0 and need not be stored.
    weights -= np.sort(weights, 1)[:, labels // 2, None]
    size = np.abs(weights).max(1)
    greatest = np.max([size.take(block).max(0) for block in _blocks(problem.features.numbers)], 0)
    largest = float(sum(greatest))
    return Fitted(problem.name, problem.labels, transitions, keys, weights[1:], largest)


def _untrained(labels: int, caution: Array, penalties: Array) -> Parameters:
    squares, penalties = (values.astype(np.float32) for values in (caution**2, caution * penalties))
    return Parameters(np.zeros((len(caution), labels), np.float32), squares, penalties)


def _offsets_read(template: Template) -> int:
    return sum({1 << offset + MAX_OFFSET for name, offset in template.items if name in _OF_KNOWN_WORDS})


def _hidden_offsets(problem: Problem, random: np.random.Generator) -> Array:
    """Word dropout: the model learns to do without a word, as it must when the word is new."""
    count = len(problem.gold)
    bits = np.zeros(count + 2 * MAX_OFFSET, np.int32)
    if problem.hiding is not None:
        hidden = np.flatnonzero(random.random(count) < problem.hiding)
        for offset in range(-MAX_OFFSET, MAX_OFFSET + 1):
            bits[hidden - offset + MAX_OFFSET] |= 1 << offset + MAX_OFFSET
    return bits[MAX_OFFSET:-MAX_OFFSET]


def all_keys(*some: Array) -> Array:
    """Sorted, and each once."""
    return distinct(np.sort(np.concatenate([np.zeros(0, np.uint64), *some])))


def pack(templates: str, chains: Sequence[Fitted]) -> Crf:
    """Put the chains side by side in one matrix of 16-bit weights."""
    scale = min(1024.0, LARGEST_SUM / max([1.0, *(chain.largest_score for chain in chains)]))
    keys = all_keys(*(chain.keys for chain in chains))
    if len(keys) >= MAX_KEYS:
        raise InputError(f"the templates give {len(keys):,} features; the limit is {MAX_KEYS:,}")
    columns = bounds_of([len(chain.labels) for chain in chains])
    weights = np.zeros((len(keys) + 1, padded_width(int(columns[-1]))), np.int16)
    for chain, (first, end) in zip(chains, pairwise(columns), strict=True):
        weights[keys.searchsorted(chain.keys) + 1, first:end] = np.rint(chain.weights * scale)
    packed = [Chain(c.name, c.labels, np.rint(c.transitions * scale).astype(np.int32)) for c in chains]
    cells = np.flatnonzero(weights)
    return Crf(templates, packed, keys, np.diff(cells, prepend=0).astype(np.uint16), weights.ravel()[cells], scale)
