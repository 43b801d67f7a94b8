"""A study as text, in the shape of Tables 5 to 8 of Mishra and Mishra (2023)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from indicmwe.core.arrays import Array
from indicmwe.extraction.reduplication.study import FOLDS, RULES, SIGNS, Study, patterns
from indicmwe.finders.reduplication.listed import TYPES

FIXED_THRESHOLD = 0.5  # the middle of Dice's range, where the paper starts
_NAMES = {"dice": "Dice", "jaccard": "Jaccard distance", "corpus_dice": "corpus Dice"}
_RATES = ("precision", "recall", "F1")


def report(study: Study, measure: str = "dice") -> str:
    summary = f"{study.right.sum():,} of {len(study.right):,} distinct word pairs are gold reduplications."
    if study.unmatched:
        summary += f" {study.unmatched:,} more of the gold's are not among them, and are left out."
    if not study.validated:
        summary += (
            f"\nValidation needs {FOLDS} right and {FOLDS} wrong pairs, so there is no SVM, "
            "and the thresholds are scored on the pairs they were learnt from."
        )
    return "\n\n".join([summary, _baseline(study), _filters(study), _sweep(study, measure), _ranges(study)]) + "\n"


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return f"{title}\n{pd.DataFrame(rows, columns=list(header)).to_string(index=False)}"


def _rates(kept: Array, right: Array) -> list[str]:
    hits, proposed, gold = (kept & right).sum(), kept.sum(), right.sum()
    shares = (hits, proposed), (hits, gold), (2 * hits, proposed + gold)
    return [f"{100 * part / whole:.1f}" if whole else "-" for part, whole in shares]


def _baseline(study: Study) -> str:
    pattern, kept, right = patterns(study.pairs), study.pairs["dice"].to_numpy() >= FIXED_THRESHOLD, study.right
    groups = {name: pattern == name for name in pd.Series(pattern[right]).value_counts().index}
    groups |= {"others": ~np.isin(pattern, list(groups)), "all": np.ones(len(right), bool)}
    rows = [
        [name, among.sum(), right[among].sum(), *_rates(kept[among], right[among])] for name, among in groups.items()
    ]
    title = f"Baseline by pattern, with Dice fixed at {FIXED_THRESHOLD} (Table 5)"
    return _table(title, ["pattern", "pairs", "gold", *_RATES], rows)


def _filters(study: Study) -> str:
    rows = []
    for (svm, measure, rule), kept in study.kept.items():
        cut = [_NAMES[measure], rule.upper(), f"{study.filters[svm].threshold(measure, rule):.4g}"] if rule else "---"
        rows.append(["POS, SVM" if svm else "POS", *cut, *_rates(kept, study.right)])
    # A treebank marks only exact repeats, so the other types count against the detector there.
    for name, types in (("detector", TYPES), ("detector, repeats", ("onomatopoeic", "full"))):
        rows.append([name, *"---", *_rates(study.pairs["type"].isin(types).to_numpy(), study.right)])
    title = f"Filters{f', by {FOLDS}-fold validation' * study.validated} (Table 6)"
    return _table(title, ["filter", "score", "rule", "threshold", *_RATES], rows)


def _sweep(study: Study, measure: str) -> str:
    """Steps of a tenth, and the exact thresholds that MEC and MRV choose."""
    sign, right, learnt = SIGNS[measure], study.right, study.filter
    passing, scores = learnt.passes(study.pairs), sign * study.pairs[measure].to_numpy()
    chosen = {rule.upper(): learnt.threshold(measure, rule) for rule in RULES}
    rows = []
    for threshold in sorted({*(np.arange(11) / 10).tolist(), *chosen.values()}, reverse=sign > 0):
        kept = passing & (scores >= sign * threshold)
        fp, fn, tp, tn = (cell.sum() for cell in (kept & ~right, ~kept & right, kept & right, ~kept & ~right))
        rules = " ".join(rule for rule, value in chosen.items() if value == threshold)
        accuracy = f"{100 * (tp + tn) / len(right):.2f}"
        rows.append([f"{threshold:.4g}", fp, fn, tp, tn, fp + fn, *_rates(kept, right), accuracy, rules])
    header = ["threshold", "FP", "FN", "TP", "TN", "errors", *_RATES, "accuracy", "chosen by"]
    return _table(f"Threshold sweep on {_NAMES[measure]}, learnt from all pairs (Table 7)", header, rows)


def _ranges(study: Study) -> str:
    gold, rows = study.pairs[study.right], []
    for name in (*TYPES, ""):
        if len(pairs := gold[gold["type"] == name]):
            ranges = [f"{pairs[measure].min():.3g} to {pairs[measure].max():.3g}" for measure in SIGNS]
            rows.append([name or "not detected", len(pairs), *ranges])
    return _table(
        "Scores of the gold pairs, by the detector's type (Table 8)", ["type", "pairs", *_NAMES.values()], rows
    )
