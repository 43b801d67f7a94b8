"""The method of Mishra and Mishra (2023): a POS filter, an SVM, and a threshold on a score, learnt from gold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError
from indicmwe.core.mwe import Label, MweTable
from indicmwe.extraction.reduplication.bigrams import GoldPairs, neighbours
from indicmwe.extraction.reduplication.listing import detect
from indicmwe.extraction.thresholds import Sweep, sweep
from indicmwe.finders.reduplication.pairs import pair_judge
from indicmwe.language.pos import MAX_TAGS
from indicmwe.tokens.batch import Batch

FOLDS = 5
SIGNS = {"dice": 1, "jaccard": -1, "corpus_dice": 1}  # of the scores; a distance is better when it is lower
RULES = {"mec": Sweep.mec, "mrv": Sweep.mrv}


def patterns(pairs: pd.DataFrame) -> Array:
    return pairs["pattern"].to_numpy(object)


def passes_pos_filter(pairs: pd.DataFrame) -> Array:
    """The same tag twice, noun+noun or noun+verb."""
    same = (pairs["first_pos"] == pairs["second_pos"]).to_numpy()
    return same | np.isin(patterns(pairs), ["noun+noun", "noun+verb"])


class Filter:
    """What is learnt from some judged pairs. Without `svm`, only the POS filter comes before the threshold."""

    def __init__(self, pairs: pd.DataFrame, right: Array, *, svm: bool) -> None:
        self._pairs, self._right, self._svm = pairs, right, None
        passing = passes_pos_filter(pairs)
        if svm and len(set(right[passing])) == 2:
            self._encoder = OneHotEncoder(handle_unknown="ignore")
            features = self._encoder.fit_transform(_svm_features(pairs[passing]))
            # Balanced, since the SVM is to keep recall high and leave precision to the threshold.
            self._svm = LinearSVC(class_weight="balanced", random_state=0).fit(features, right[passing])

    def passes(self, pairs: pd.DataFrame) -> Array:
        passing = passes_pos_filter(pairs)
        if self._svm and passing.any():
            passing[passing] = self._svm.predict(self._encoder.transform(_svm_features(pairs[passing])))
        return passing

    @cached_property
    def sweeps(self) -> dict[str, Sweep]:
        """For each score; none if no pair passes. Thresholds on a distance are negated."""
        passing = self.passes(self._pairs)
        scored, right, missed = self._pairs[passing], self._right[passing], int(self._right[~passing].sum())
        return {name: sweep(sign * scored[name], right, missed) for name, sign in SIGNS.items() if len(scored)}

    def threshold(self, measure: str, rule: str) -> float:
        if not (steps := self.sweeps.get(measure)):
            return SIGNS[measure] * np.inf
        return SIGNS[measure] * float(steps.thresholds[RULES[rule](steps)])

    def reaches(self, pairs: pd.DataFrame, measure: str, rule: str) -> Array:
        return SIGNS[measure] * pairs[measure].to_numpy() >= SIGNS[measure] * self.threshold(measure, rule)


def _svm_features(pairs: pd.DataFrame) -> Array:
    """Categories: the two tags, alone and together; whether there is ever a hyphen; and a band of frequency."""
    first, second = pairs["first_pos"], pairs["second_pos"]
    band = np.log2(pairs["count"]).clip(upper=4)
    return np.stack([first, second, first * MAX_TAGS + second, pairs["hyphenated"] > 0, band], 1).astype(int)


@dataclass
class Study:
    pairs: pd.DataFrame  # those that the gold judges
    right: Array
    unmatched: int  # gold pairs that the corpus lacks
    validated: bool  # False: too few examples, so there is no SVM and the figures are on the training pairs
    filters: dict[bool, Filter]  # learnt from all pairs, with and without the SVM
    kept: dict[tuple[bool, str, str], Array]  # by SVM, measure and rule, each pair by a filter that has not seen it

    @property
    def filter(self) -> Filter:
        return self.filters[self.validated]


def study(bigrams: pd.DataFrame, gold: GoldPairs, source: object = None) -> Study:
    pairs = bigrams if gold.judged is None else bigrams[[pair in gold.judged for pair in bigrams.index]]
    right = np.array([pair in gold.right for pair in pairs.index], bool)
    if not right.any():
        raise InputError(
            f"none of the gold's {len(gold.right):,} reduplications is among the corpus's {len(bigrams):,} word pairs; "
            "it should list pairs in its first column, or mark them MWE_RP or MWE_ECH",
            source,
        )
    validated = bool(min(right.sum(), (~right).sum()) >= FOLDS)
    everything = np.arange(len(right))
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    kept: dict[tuple[bool, str, str], Array] = {}
    for train, test in folds.split(everything, right) if validated else [(everything, everything)]:
        unseen = pairs.iloc[test]
        for svm in sorted({False, validated}):
            learnt = Filter(pairs.iloc[train], right[train], svm=svm)
            passing = learnt.passes(unseen)
            stages = {(name, rule): learnt.reaches(unseen, name, rule) for name in SIGNS for rule in RULES}
            for stage, reached in {("", ""): True, **stages}.items():
                kept.setdefault((svm, *stage), np.zeros(len(right), bool))[test] = passing & reached
    filters = {svm: Filter(pairs, right, svm=svm) for svm in {False, validated}}
    return Study(pairs, right, len(gold.right) - int(right.sum()), validated, filters, kept)


def finder(bigrams: pd.DataFrame, learnt: Filter, measure: str, rule: str) -> Callable[[Batch], MweTable]:
    """Finds the pairs that the paper's method keeps. The detector types those it knows."""
    wanted = set(bigrams.index[learnt.passes(bigrams) & learnt.reaches(bigrams, measure, rule)])

    def find(batch: Batch) -> MweTable:
        keys, known, judge = batch.keys(), detect(batch), pair_judge(batch.language)
        label_at = dict(zip(known.firsts.tolist(), known.labels.tolist(), strict=True))
        spans, labels = [], []
        for first, last in np.stack(neighbours(batch), 1).tolist():
            if (pair := (keys[first], keys[last])) in wanted:
                kind = "full" if pair[0] == pair[1] else "partial"
                spans.append(range(first, last + 1))
                labels.append(label_at.get(first) or Label(judge.tag_by_sound(*pair), "rule", kind))
        return MweTable.of(spans, labels)

    return find
