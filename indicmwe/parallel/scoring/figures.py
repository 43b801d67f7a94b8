"""From verdicts to scores, intervals and tests, and those as tables. Lines, not MWEs, are what is resampled."""

from collections import Counter
from itertools import combinations
from typing import Any

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.evaluation.measures import bootstrap_intervals
from indicmwe.evaluation.tables import Figures, ScoreTable
from indicmwe.parallel.lines import AlignedLine
from indicmwe.parallel.scoring.judge import LITERAL, MtVerdict

RESAMPLES, TRIALS = 1000, 10_000


def figures_of(lines: list[AlignedLine], verdicts: dict[str, list[MtVerdict]], signature: str) -> Figures:
    """All systems have their verdicts on the same MWEs."""
    cases = next(iter(verdicts.values()))
    counted = Counter(mwe.kind for line in lines for mwe in line.mwes)
    scored = dict(Counter(case.mwe.kind for case in cases).most_common())
    number_of = {kind: number for number, kind in enumerate(scored)}
    kinds = np.array([number_of[case.mwe.kind] for case in cases], int)
    line_of = np.unique([case.line.line for case in cases], return_inverse=True)[1]
    right = {name: np.array([one.is_acceptable for one in some], int) for name, some in verdicts.items()}
    systems = []
    for name, marks in right.items():
        whole, *intervals = _intervals(marks, kinds, line_of) if cases else [None]
        systems.append(
            {
                "name": name,
                "accuracy": _percent(marks) if cases else None,
                "interval": whole,
                "acceptable": int(marks.sum()),
                "literal": sum(one.outcome == LITERAL for one in verdicts[name]),
                "kinds": {kind: _percent(marks[kinds == number]) for kind, number in number_of.items()},
                "kind_intervals": dict(zip(scored, intervals, strict=True)),
            }
        )
    return {
        "signature": signature,
        "lines": len(lines),
        "mwes": counted.total(),
        "scored": len(cases),
        "kinds": {kind: {"mwes": counted[kind], "scored": scored.get(kind, 0)} for kind in {**scored, **counted}},
        "systems": systems,
        "comparisons": [
            {"systems": [one, other], **_compared(right[other] - right[one], line_of)}
            for one, other in combinations(right if cases else (), 2)
        ],
    }


def _percent(marks: Array) -> float:
    return 100 * int(marks.sum()) / len(marks)


def _intervals(marks: Array, kinds: Array, line_of: Array) -> list[list[float]]:
    """Of the mean mark, which is -1, 0 or 1: of all, and then of each kind."""
    count = int(kinds.max()) + 1
    worth = np.zeros((count, 3, 1 + count, 3))
    for kind in range(count):
        for mark in (-1, 0, 1):
            worth[kind, mark + 1, [0, 1 + kind]] = mark, 1, 1
    outcomes, of_outcome = 3 * kinds + marks + 1, worth.reshape(3 * count, 1 + count, 3)
    return [
        rates["r"] for rates in bootstrap_intervals(outcomes, line_of, int(line_of.max()) + 1, of_outcome, RESAMPLES)
    ]


def _compared(gains: Array, line_of: Array) -> dict[str, Any]:
    """Approximate randomisation: how often the gap is as wide when each line's two outputs are swapped at random."""
    of_line = np.bincount(line_of, gains).astype(int)
    sizes, counts = np.unique(np.abs(of_line), return_counts=True)
    kept = np.random.default_rng(0).binomial(counts, 0.5, (TRIALS, len(counts)))
    as_wide = np.abs((2 * kept - counts) @ sizes) >= abs(of_line.sum())
    return {
        "difference": _percent(gains),
        "interval": _intervals(gains, np.zeros_like(gains), line_of)[0],
        "p": (int(as_wide.sum()) + 1) / (TRIALS + 1),
        "only_first": int((gains < 0).sum()),
        "only_second": int((gains > 0).sum()),
    }


def summary(figures: Figures) -> str:
    counts = f"{figures['scored']:,} of {figures['mwes']:,} MWEs in {figures['lines']:,} lines are scored"
    return counts + "; the reference has no content word for the others" * (figures["scored"] < figures["mwes"]) + "."


def _between(interval: list[float]) -> str:
    return "{:.1f} to {:.1f}".format(*interval)


def mt_tables(figures: Figures) -> list[ScoreTable]:
    if not figures["scored"]:
        return []
    systems = figures["systems"]
    rows = [[s["name"], f"{s['accuracy']:.1f}", _between(s["interval"]), f"{s['literal']:,}"] for s in systems]
    whole = ScoreTable("MWEs translated acceptably", ["system", "%", "95% interval", "literal idioms"], rows)
    rows = [
        [kind, f"{counts['mwes']:,}", f"{counts['scored']:,}", *(_kind_cell(system, kind) for system in systems)]
        for kind, counts in figures["kinds"].items()
    ]
    kinds = ScoreTable("By kind", ["kind", "MWEs", "scored", *(system["name"] for system in systems)], rows)
    rows = [
        ["{1} - {0}".format(*c["systems"]), f"{c['difference']:+.1f}", _between(c["interval"]), f"{c['p']:.4f}"]
        for c in figures["comparisons"]
    ]
    return [
        whole,
        kinds,
        *[ScoreTable("Paired test", ["systems", "difference", "95% interval", "p"], rows)] * bool(rows),
    ]


def _kind_cell(system: Figures, kind: str) -> str:
    if kind not in system["kinds"]:
        return "-"
    return "{:.1f} ({:.0f} to {:.0f})".format(system["kinds"][kind], *system["kind_intervals"][kind])
