"""The default ranker: a logistic regression on all the scores and the CRF's evidence."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit, logit

from indicmwe.core.arrays import Array
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.gold import Gold

STRONG_COUNT, STRONG_DICE = 5, 0.2


def _features(candidates: Candidates, context_share: float) -> Iterator[tuple[str, Array]]:
    scores, seen = candidates.scores(context_share), candidates.corpus.occurrences
    surest, mean = seen.confidence[candidates.surest], candidates.mean(seen.confidence)
    tagged = surest > 0
    yield "bias", np.ones(len(candidates))
    yield "frequency", np.log(candidates.counts)
    yield "dice", scores["dice"]
    yield "log_dice", scores["log_dice"] / 10
    yield "pmi", scores["pmi"] / candidates.sizes / 5
    yield "log_likelihood", np.log1p(scores["log_likelihood"].clip(0)) / 5
    yield "t_score", np.arcsinh(scores["t_score"])
    yield "context", scores["context"]
    yield "words", candidates.sizes - 2
    yield "crf_tagged", tagged
    yield "crf_surest", tagged * logit(surest.clip(0.01, 0.999))
    yield "crf_mean", mean
    yield "crf_sum", np.log1p(mean * candidates.counts)
    yield "crf_inside", candidates.mean(seen.inside)
    yield "crf_contested", candidates.mean(seen.contested)
    names = np.array([rule.name for rule in candidates.corpus.rules])
    for name in dict.fromkeys(names.tolist()):
        yield f"pattern {name}", (names == name)[candidates.rules]


def probabilities(candidates: Candidates, context_share: float, weights: dict[str, float]) -> Array:
    return expit(sum(weights.get(name, 0) * column for name, column in _features(candidates, context_share)))


def recurs_strongly(candidates: Candidates) -> Array:
    """A new domain's terms may be of a kind that the gold never marks (मौद्रिक नीति), so these are listed anyway."""
    on_their_own = candidates.mean(candidates.corpus.occurrences.inside) < 0.5
    return (candidates.counts >= STRONG_COUNT) & (candidates.association["dice"] >= STRONG_DICE) & on_their_own


def fit_weights(golds: Sequence[Gold], context_share: float) -> dict[str, float]:
    import pandas as pd
    from sklearn.linear_model import LogisticRegression

    frames = [
        pd.DataFrame(
            {name: column[gold.judged] for name, column in _features(gold.candidates, context_share)}, dtype=float
        )
        for gold in golds
    ]
    rows = pd.concat(frames).fillna(0)
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    model.fit(rows, np.concatenate([gold.correct[gold.judged] for gold in golds]))
    return dict(zip(rows.columns, model.coef_[0].round(4).tolist(), strict=True))
