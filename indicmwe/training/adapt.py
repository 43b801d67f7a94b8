"""Adapts a model's MWE weights to a corpus: training goes on from them, with a pull back towards them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.progress import Progress
from indicmwe.crf.attributes import OF_READING, observe_readings
from indicmwe.crf.decoder import Decoder
from indicmwe.crf.scorer import Scorer
from indicmwe.crf.trainer import LARGEST_SUM, Fitted, Problem, Start, all_keys, pack
from indicmwe.crf.weights import IMPOSSIBLE, Chain, Crf
from indicmwe.finders.learned.finder import base_attributes, crf_finder, parse_mwe_templates
from indicmwe.model.file import Model
from indicmwe.training.examples import Examples
from indicmwe.training.mwe_crf import mwe_problems
from indicmwe.training.processes import fit_all

_WITH_ITS_TAGS = {"penalty": 3.0, "rate": 0.05, "caution": 30.0}
_WITH_OTHER_TAGS = {"penalty": 1.0, "rate": 0.08, "caution": 1.0}  # whose conventions differ throughout
_SMALLEST_CHANGE = 0.01
_BEHIND = 1.0  # how far a new tag starts behind the base's tags that it is made from


def adapt_mwe_crf(
    examples: Examples, base: Model, more_templates: str, keeps_tags: bool, jobs: int, progress: Progress
) -> Crf:
    """One CRF in place of the base's last. Unless it `keeps_tags`, it has only those of the corpus."""
    batch, crf, pos = examples.batch, base.mwe_crfs[-1], base.language.pos
    text = f"{crf.templates}\n[]\n{more_templates}" if more_templates not in crf.templates else crf.templates
    seen = observe_readings(batch, base.facts, base_attributes(batch, crf_finder(base.mwe_crfs[:-1], base.facts, pos)))
    scores = Scorer(crf, parse_mwe_templates(crf.templates, pos), OF_READING).scores(seen)
    paths = Decoder(crf.chains, crf.scale).best_labels(scores, batch.sentence_bounds)
    kept = {chain.name: chain.labels for chain in crf.chains} if keeps_tags else {}
    problems = {p.name: p for p in mwe_problems(examples, parse_mwe_templates(text, pos), seen, kept)}

    matrix, inherited = crf.matrix()[1:], {}
    columns = pairwise(bounds_of([len(chain.labels) for chain in crf.chains]).tolist())
    for chain, path, (first, end) in zip(crf.chains, paths, columns, strict=True):
        if problem := problems.get(chain.name):
            shares = _shares(chain, path, problem)
            steps = _start_steps(chain, crf.scale, shares, problem.labels, keeps_tags)
            start = Start(scores[:, first:end] @ shares / crf.scale, steps)
            penalty, rate, caution = (_WITH_ITS_TAGS if keeps_tags else _WITH_OTHER_TAGS).values()
            problems[chain.name] = problem._replace(start=start, penalty=penalty, rate=rate, caution=caution)
            inherited[chain.name] = matrix[:, first:end] @ (shares / crf.scale).astype(np.float32)
    changes = (fitted.pruned(_SMALLEST_CHANGE) for fitted in fit_all(list(problems.values()), jobs, progress))
    return pack(text, [_plus(c, crf, inherited[c.name]) if c.name in inherited else c for c in changes])


def _shares(chain: Chain, path: Array, problem: Problem) -> Array:
    """(the base's labels, ours): a new label starts as a mix of those that the base gives to its tokens."""
    shares = np.zeros((len(chain.labels), len(problem.labels)))
    for column, label in enumerate(problem.labels):
        if label in chain.labels:
            shares[chain.labels.index(label), column] = 1
        else:
            alike = np.array([other[0] == label[0] for other in chain.labels])
            votes = (np.bincount(path[problem.gold == column], minlength=len(alike)) + 0.01) * alike
            shares[:, column] = votes / votes.sum() if alike.any() else 0
    return shares


def _start_steps(chain: Chain, scale: float, shares: Array, labels: Sequence[str], keeps_tags: bool) -> Array:
    possible = chain.transitions > round(IMPOSSIBLE * scale)
    steps = shares.T @ (chain.transitions * possible / scale) @ shares
    steps /= np.maximum(shares.T @ possible @ shares, 1e-9)
    return steps - _BEHIND * np.array([keeps_tags and label not in chain.labels for label in labels])


def _plus(changes: Fitted, crf: Crf, inherited: Array) -> Fitted:
    keys = all_keys(crf.keys, changes.keys)
    weights = np.zeros((len(keys), len(changes.labels)), np.float32)
    weights[keys.searchsorted(crf.keys)] = inherited
    weights[keys.searchsorted(changes.keys)] += changes.weights
    return changes._replace(keys=keys, weights=weights, largest_score=changes.largest_score + LARGEST_SUM / crf.scale)
