"""Learns each method's thresholds from gold."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError
from indicmwe.evaluation.measures import percentages
from indicmwe.extraction.gold import Gold
from indicmwe.extraction.ranker import fit_weights
from indicmwe.extraction.selector import (
    OTHER_PATTERNS,
    PER_PATTERN,
    RANKER,
    Cuts,
    Selector,
    eligible,
    untrained_selector,
)
from indicmwe.extraction.thresholds import Sweep, sweep

CONTEXT_SHARES = (0.7, 0.3, 1.0)  # the two readings of "reduced up to 30%", and no reduction but the cap on the rank
MIN_EXAMPLES = 5  # of a pattern's MWEs, for thresholds of its own
MIN_RANKER_EXAMPLES = 50  # of right and of wrong candidates, for weights of the user's own

_Step = tuple[str, Callable[[Sweep], int]]
# A method's steps, in each of the ways that it may choose from.
_STEPS: dict[str, list[list[_Step]]] = {
    "mec": [[("dice", Sweep.mec)]],
    "mrv": [[("dice", Sweep.mrv)]],
    "ambf": [[(measure, Sweep.best_f1)] for measure in ("dice", "pmi")],
    "csbf": [[("context", Sweep.best_f1)]],
    "hdf1": [[(measure, Sweep.mrv), ("context", Sweep.best_f1)] for measure in ("dice", "pmi")],
    "hdf2": [[("context", Sweep.mrv), (measure, Sweep.best_f1)] for measure in ("dice", "pmi")],
}


class Learnt(NamedTuple):
    selector: Selector
    sweeps: dict[str, Sweep]  # of the last step, by a title
    notes: list[str]  # the fallbacks taken


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def list_score(kept: Array, correct: Array, missed: int = 0) -> Score:
    """In per cent, over distinct expressions."""
    rates = percentages((kept & correct).sum(), kept.sum(), correct.sum() + missed)
    return Score(*map(float, rates.values()))


def learn(method: str, gold: Gold, context_share: float | None = None) -> Learnt:
    """Without a `context_share`, a method that cuts by context takes the one that does best on the gold."""
    if method == RANKER:
        return _adapt_ranker(gold, context_share or CONTEXT_SHARES[0])
    ways = _STEPS.get(method, [[(method, Sweep.best_f1)]])
    uses_context = any(name == "context" for name, _ in ways[0])
    shares = [context_share] if context_share else CONTEXT_SHARES if uses_context else CONTEXT_SHARES[:1]
    tries = [
        _learn_cuts(Selector(method, gold.candidates.corpus.language.code, {}, share), ways, gold) for share in shares
    ]
    return max(tries, key=lambda learnt: score_on(learnt.selector, gold).f1)


def score_on(selector: Selector, gold: Gold) -> Score:
    return list_score(selector.rank(gold.candidates).kept & gold.judged, gold.correct, gold.missed)


def _learn_cuts(selector: Selector, ways: list[list[_Step]], gold: Gold) -> Learnt:
    candidates, learnt = gold.candidates, Learnt(selector, {}, [])
    scores, usable = selector.scores(candidates), gold.judged & eligible(selector.method, candidates)
    if not gold.correct[usable].any():
        raise InputError(f"none of the gold's MWEs is a bigram or trigram, which is all that {selector.method} finds")

    def learn_on(pattern: str, rows: Array, missed: int = 0) -> None:
        results = [_follow(steps, scores, gold.correct, rows.nonzero()[0], missed) for steps in ways]
        cuts, last = max(results, key=lambda result: result[1].f1.max())
        selector.cuts[pattern] = cuts
        learnt.sweeps[f"{'all patterns' if pattern == OTHER_PATTERNS else pattern}: {list(cuts)[-1]}"] = last

    learn_on(OTHER_PATTERNS, usable, gold.missed)
    if (examples := gold.correct[usable].sum()) < MIN_EXAMPLES:
        learnt.notes.append(f"only {examples} of the candidates are gold MWEs, so the threshold is a rough guess")
    if gold.correct[usable].all():
        learnt.notes.append("the gold rejects no candidate, so the threshold is the lowest score among its MWEs")
    pooled, dropped = [], []
    for pattern in dict.fromkeys(rule.name for rule in candidates.corpus.rules if selector.method in PER_PATTERN):
        rows = usable & (candidates.patterns == pattern)
        found, expected = gold.correct[rows].sum(), rows.sum() * gold.correct[usable].mean()
        if max(found, expected) < MIN_EXAMPLES:
            pooled.append(pattern)
        elif found:
            learn_on(pattern, rows)
        else:
            selector.cuts[pattern] = {}
            dropped.append(pattern)
    if pooled:
        learnt.notes.append(f"too few examples, so the thresholds of all patterns together serve: {', '.join(pooled)}")
    if dropped:
        learnt.notes.append(f"many candidates and no MWE in the gold, so none is kept: {', '.join(dropped)}")
    return learnt


def _follow(
    steps: list[_Step], scores: dict[str, Array], correct: Array, rows: Array, missed: int
) -> tuple[Cuts, Sweep]:
    cuts = {}
    for name, choose in steps:
        curve = sweep(scores[name][rows], correct[rows], missed)
        cuts[name] = float(curve.thresholds[choose(curve)])
        rows = rows[scores[name][rows] >= cuts[name]]
    return cuts, curve


def learn_ranker(language: str, golds: Sequence[Gold], context_share: float = CONTEXT_SHARES[0]) -> Learnt:
    selector = Selector(RANKER, language, {}, context_share, fit_weights(golds, context_share))
    scores = np.concatenate([selector.scores(gold.candidates)[RANKER][gold.judged] for gold in golds])
    correct = np.concatenate([gold.correct[gold.judged] for gold in golds])
    curve = sweep(scores, correct, sum(gold.missed for gold in golds))
    cuts = {OTHER_PATTERNS: {RANKER: float(curve.thresholds[curve.best_f1()])}}
    return Learnt(replace(selector, cuts=cuts), {"all patterns: ranker": curve}, [])


def _adapt_ranker(gold: Gold, context_share: float) -> Learnt:
    language = gold.candidates.corpus.language.code
    right, wrong = int(gold.correct.sum()), int((gold.judged & ~gold.correct).sum())
    if min(right, wrong) >= MIN_RANKER_EXAMPLES:
        return learn_ranker(language, [gold], context_share)
    selector = untrained_selector(RANKER, language, model=gold.candidates.model)
    curve = sweep(selector.scores(gold.candidates)[RANKER][gold.judged], gold.correct[gold.judged], gold.missed)
    note = (
        f"the gold has {right:,} right and {wrong:,} wrong candidates, and the ranker needs {MIN_RANKER_EXAMPLES} "
        "of each to learn from, so the bundled one is used as it is"
    )
    return Learnt(selector, {"all patterns: ranker": curve}, [note])
