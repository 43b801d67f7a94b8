"""The arithmetic that turns counts into scores. All scores are percentages, but for kappa and calibration."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array

OUTSIDE = "O"  # the tag of a token that is in no MWE
CALIBRATION_BINS = 10
_MAX_BLOCKS = 2000  # a larger gold is resampled in blocks of neighbouring sentences, which bounds time and memory


class Counts(NamedTuple):
    right: int = 0
    predicted: int = 0
    gold: int = 0

    def as_dict(self) -> dict[str, float]:
        return self._asdict() | {name: float(rate) for name, rate in percentages(*self).items()}


def percentages(right: Array | int, predicted: Array | int, gold: Array | int) -> dict[str, Array]:
    return {
        "p": 100 * right / np.maximum(predicted, 1),
        "r": 100 * right / np.maximum(gold, 1),
        "f1": 200 * right / np.maximum(gold + predicted, 1),
    }


def paired_tokens(gold: list[tuple[int, ...]], predicted: list[tuple[int, ...]]) -> Counts:
    """PARSEME's token-based count: MWEs are paired one to one so that they share the most tokens."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    gold_at = defaultdict(list)
    for i, members in enumerate(gold):
        for token in members:
            gold_at[token].append(i)
    shared = Counter((i, j) for j, members in enumerate(predicted) for token in members for i in gold_at[token])
    right = 0
    if shared:
        # Each gold MWE also has a partner of its own that shares nothing, so that all can be paired.
        weights = {(i, len(predicted) + i): 0 for i in range(len(gold))} | shared
        graph = coo_array((np.array(list(weights.values())) + 1, np.array(list(weights), np.int32).T)).tocsr()
        rows, columns = min_weight_full_bipartite_matching(graph, maximize=True)
        right = sum(shared[pair] for pair in zip(rows.tolist(), columns.tolist(), strict=True))
    return Counts(right, sum(map(len, predicted)), sum(map(len, gold)))


def bootstrap_intervals(
    outcomes: Array, sentences: Array, sentence_count: int, worth: Array, resamples: int
) -> list[dict[str, list[float]]]:
    """Each slice's 95% percentile intervals, from sentences drawn with replacement. The draw is seeded.

    `outcomes` and `sentences` have an element for each MWE; `worth` is (outcomes, slices, the fields of Counts).
    """
    blocks = min(sentence_count, _MAX_BLOCKS)
    frequencies = np.zeros((blocks, len(worth)))
    np.add.at(frequencies, (sentences * blocks // sentence_count, outcomes), 1)
    draws = np.random.default_rng(0).multinomial(blocks, np.full(blocks, 1 / blocks), resamples)
    right, predicted, gold = np.tensordot(draws @ frequencies, worth, 1).T  # each (slices, resamples)
    rates = percentages(right, predicted, gold)
    # A draw that has none of a rare slice says nothing about it.
    defined = {"p": predicted > 0, "r": gold > 0, "f1": gold + predicted > 0}
    return [{name: _middle(rates[name][i, defined[name][i]]) for name in rates} for i in range(len(right))]


def _middle(values: Array) -> list[float]:
    return np.percentile(values, [2.5, 97.5]).tolist() if len(values) else [0.0, 0.0]


def confusion_figures(confusion: Counter[tuple[str, str]]) -> dict[str, Any]:
    """From tokens counted by gold and predicted tag. A tag's accuracy is that of "this tag or not"."""
    labels = [*sorted({tag for pair in confusion for tag in pair} - {OUTSIDE}), OUTSIDE]
    matrix = np.array([[confusion[gold, predicted] for predicted in labels] for gold in labels])
    right, predicted, gold, total = matrix.diagonal(), matrix.sum(0), matrix.sum(1), max(int(matrix.sum()), 1)
    tags = {
        label: Counts(*counts).as_dict() | {"accuracy": 100 * (1 - (counts[1] + counts[2] - 2 * counts[0]) / total)}
        for label, counts in zip(labels, np.stack([right, predicted, gold], 1).tolist(), strict=True)
    }
    observed, by_chance = float(right.sum() / total), float((predicted / total) @ (gold / total))
    in_mwes = Counts(int(matrix[:-1, :-1].sum()), int(predicted[:-1].sum()), int(gold[:-1].sum()))
    return {
        "tokens": in_mwes.as_dict(),
        "confusion": {
            "labels": labels,
            "matrix": matrix.tolist(),
            "tags": tags,
            "accuracy": 100 * observed,
            "kappa": (observed - by_chance) / (1 - by_chance) if by_chance < 1 else 1.0,
        },
    }


def calibration(confidences: Array, right: Array, right_with_tag: Array, counts: Array) -> dict[str, Any]:
    """Expected calibration error: how far confidence is from precision, averaged over bins of equal width."""
    bins = (confidences * CALIBRATION_BINS).astype(int).clip(0, CALIBRATION_BINS - 1)
    sizes, claimed, found, labelled = (
        np.bincount(bins, counts * values, CALIBRATION_BINS) for values in (1, confidences, right, right_with_tag)
    )
    return {
        "ece": float(np.abs(claimed - found).sum() / sizes.sum()),
        "ece_labelled": float(np.abs(claimed - labelled).sum() / sizes.sum()),
        "bins": [
            {
                "from": i / CALIBRATION_BINS,
                "to": (i + 1) / CALIBRATION_BINS,
                "predicted": int(sizes[i]),
                "confidence": float(claimed[i] / sizes[i]),
                "precision": float(found[i] / sizes[i]),
            }
            for i in sizes.nonzero()[0].tolist()
        ],
    }
