"""Fits chains with CRFsuite and packs their weights into a `Crf`."""

import ctypes
import os
import re
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, objects
from indicmwe.core.errors import InputError
from indicmwe.core.tables import MAX_KEYS
from indicmwe.crf.features import NO_FEATURE
from indicmwe.crf.weights import Chain, Crf, padded_width

MAX_LABELS = 255
_SMALL_CORPUS = 40_000  # tokens; below this L-BFGS is quick enough, and better than SGD
_SPARE_BYTES = 1 << 16  # more than a disk block
_TRUST = 8  # the value of a trusted feature


class Problem(NamedTuple):
    """The training data of one chain."""

    name: str
    labels: list[str]  # the first is the background: no MWE, or the commonest POS
    keys: Array  # (templates, tokens) of feature keys
    gold: Array  # (tokens,) indices into `labels`
    sentence_bounds: Array
    auxiliary: Array  # (tokens,) true where the annotation follows other conventions than the ones to learn
    penalty: float  # L2
    rate: float = 0.012  # of SGD, which does not average: a larger one leaves the last steps' noise in the weights
    passes: int = 10
    trusted: tuple[int, ...] = ()  # templates that a small corpus should lean on before all others

    @property
    def is_small(self) -> bool:
        return len(self.gold) < _SMALL_CORPUS

    def feature_values(self) -> Array:
        """Of each template. A feature with a larger value needs a smaller weight, and so pays less of the penalty."""
        values = np.ones(len(self.keys), np.int64)
        values[list(self.trusted)] = _TRUST if self.is_small else 1  # SGD would overshoot
        return values

    def only(self, tokens: Array) -> "Problem":
        """The problem reduced to the tokens under this mask. A sentence falls apart where some are left out."""
        opens = ~np.roll(tokens, 1)
        opens[self.sentence_bounds[:-1]] = True
        return self._replace(
            keys=self.keys[:, tokens],
            gold=self.gold[tokens],
            sentence_bounds=np.append(opens[tokens].nonzero()[0], tokens.sum()),
            auxiliary=self.auxiliary[tokens],
        )


class Fitted(NamedTuple):
    name: str
    labels: list[str]
    transitions: Array  # (from, to)
    keys: Array  # the bias comes first
    weights: Array  # (keys, labels)
    largest_score: float  # no token's score for a label can be further from 0

    def pruned(self, smallest_weight: float) -> "Fitted":
        """Without the features that have no weight as large as this."""
        keep = np.abs(self.weights).max(1) >= smallest_weight
        keep[0] = True
        return self._replace(keys=self.keys[keep], weights=self.weights[keep])


def number_features(problem: Problem) -> tuple[Array, Array]:
    """The keys worth learning, and (templates, tokens) of their numbers counted from 1, with 0 for the others."""
    kept, numbers, count = [], np.zeros(problem.keys.shape, np.int32), 0
    # A feature seen just once says little, unless it was seen on an MWE or the corpus is small.
    evidence = np.where((problem.gold > 0) | problem.is_small, 2, 1)
    for template, row in enumerate(problem.keys):
        keys, inverse = np.unique(row, return_inverse=True)
        keep = (np.bincount(inverse, evidence) >= 2) & (keys != NO_FEATURE)
        numbers[template] = ((keep.cumsum() + count) * keep)[inverse]
        kept.append(keys[keep])
        count += len(kept[-1])
    return np.concatenate(kept), numbers


def run_crfsuite(problem: Problem, numbers: Array, model_file: Path) -> Any:
    from sklearn_crfsuite import CRF

    count, values = int(numbers.max()), problem.feature_values()
    names = objects([b"", *(b"%d" % n for n in range(1, 2 * count + 1))])

    def features(start: int, end: int) -> list[list[bytes]]:
        rows = numbers[:, start:end].T.repeat(values, 1)  # CRFsuite adds up a feature that is named again
        if problem.auxiliary[start]:
            # A private copy of each feature soaks up what is peculiar to the corpus, and is thrown away.
            rows = np.hstack([rows, (rows + count) * (rows > 0)])
        return [list(filter(None, token)) for token in names[rows].tolist()]

    settings = {"c2": problem.penalty, "all_possible_transitions": True, "model_filename": str(model_file)}
    if problem.is_small:
        crf = CRF("lbfgs", max_iterations=80, **settings)
    else:
        crf = CRF("l2sgd", max_iterations=problem.passes, **settings)
        crf.set_params(calibration_eta=problem.rate, calibration_candidates=1, calibration_max_trials=1)
    # CRFsuite shuffles with the C library's generator, which it never seeds.
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).srand(1)
    sentences = list(pairwise(problem.sentence_bounds.tolist()))
    gold = problem.gold.astype(str).tolist()
    return crf.fit((features(*span) for span in sentences), (gold[start:end] for start, end in sentences))


def _learnt_weights(problem: Problem, numbers: Array) -> tuple[Array, Array]:
    """Rows of label, next label and weight, and rows of feature, label and weight.

    The library's own `state_features_` parses the same dump line by line, which takes as long as the training.
    """
    try:
        with TemporaryDirectory() as folder:
            model_file, dump_file = Path(folder, "model"), Path(folder, "dump")
            crf = run_crfsuite(problem, numbers, model_file)
            _check_room_after(model_file)
            with closing(crf.tagger_) as tagger, suppress(RuntimeError):  # which says nothing of the cause
                tagger.dump(str(dump_file))
            dump = dump_file.read_text(encoding="ascii")
            _check_room_after(dump_file)
    except OSError as error:
        cause = f"training ran out of temporary space ({error.strerror}); set TMPDIR to a folder with more room"
        raise InputError(cause) from error
    steps, cells = (
        np.array(re.sub(r"\(\d\)|-->|:", "", dump.partition(f"\n{name} = {{")[2].partition("}")[0]).split(), float)
        for name in ("TRANSITIONS", "STATE_FEATURES")
    )
    return steps.reshape(-1, 3), cells.reshape(-1, 3)


def _check_room_after(path: Path) -> None:
    """CRFsuite ignores a failed write, and crashes on reading the stump. A file that can still grow was not cut."""
    with path.open("r+b") as file:
        end = file.seek(0, os.SEEK_END)
        file.write(bytes(_SPARE_BYTES))
        file.truncate(end)


def fit(problem: Problem) -> Fitted:
    labels = len(problem.labels)
    if labels > MAX_LABELS:
        raise InputError(f"the {problem.name} layer needs {labels} labels; the limit is {MAX_LABELS}")
    keys, numbers = number_features(problem)
    transitions, weights = np.zeros((labels, labels)), np.zeros((len(keys) + 1, labels), np.float32)
    steps, cells = _learnt_weights(problem, numbers)
    transitions[steps[:, 0].astype(int), steps[:, 1].astype(int)] = steps[:, 2]
    cells = cells[cells[:, 0] <= len(keys)]
    weights[cells[:, 0].astype(int), cells[:, 1].astype(int)] = cells[:, 2]
    for row, value in zip(numbers, problem.feature_values().tolist(), strict=True):
        if value > 1:
            weights[np.unique(row)] *= value
    weights[numbers[0, 0], np.bincount(problem.gold, minlength=labels) == 0] = -30  # the bias rules out the unseen
    size = np.abs(weights).max(1)
    largest = float(sum(size[row].max() for row in numbers))
    return Fitted(problem.name, problem.labels, transitions, keys, weights[1:], largest)


def averaged(fits: Sequence[Fitted]) -> Fitted:
    """The mean of several fits of one chain, which has less of SGD's noise than any of them."""
    keys, firsts, rows = np.unique(np.concatenate([f.keys for f in fits]), return_index=True, return_inverse=True)
    weights = np.zeros((len(keys), len(fits[0].labels)), np.float32)
    np.add.at(weights, rows, np.concatenate([f.weights for f in fits]) / len(fits))
    order = firsts.argsort()
    return fits[0]._replace(
        transitions=np.mean([f.transitions for f in fits], 0),
        keys=keys[order],
        weights=weights[order],
        largest_score=max(f.largest_score for f in fits),
    )


def pack(templates: str, chains: Sequence[Fitted]) -> Crf:
    """Put the chains side by side in one matrix of 16-bit weights."""
    scale = min(1024.0, 30_000 / max([1.0, *(chain.largest_score for chain in chains)]))
    keys = np.unique(np.concatenate([np.zeros(0, np.uint64), *(chain.keys for chain in chains)]))
    if len(keys) >= MAX_KEYS:
        raise InputError(f"the templates give {len(keys):,} features; the limit is {MAX_KEYS:,}")
    columns = bounds_of([len(chain.labels) for chain in chains])
    weights = np.zeros((len(keys) + 1, padded_width(int(columns[-1]))), np.int16)
    for chain, (first, end) in zip(chains, pairwise(columns), strict=True):
        weights[keys.searchsorted(chain.keys) + 1, first:end] = np.rint(chain.weights * scale)
    packed = [Chain(c.name, c.labels, np.rint(c.transitions * scale).astype(np.int32)) for c in chains]
    cells = np.flatnonzero(weights)
    return Crf(templates, packed, keys, np.diff(cells, prepend=0).astype(np.uint16), weights.ravel()[cells], scale)
