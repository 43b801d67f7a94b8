"""Counts right and wrong MWEs, whole and token by token.

An MWE is a set of tokens, and is right when the set is exactly a gold one.
"""

import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.data import Tables, data_path, over_defaults, read_toml
from indicmwe.core.mwe import MweTable
from indicmwe.core.segment import UNTAGGED
from indicmwe.core.tagset import (
    mwe_tags,
    seldom_annotated_kind,
    seldom_annotated_kinds,
)
from indicmwe.crf.features import string_hashes
from indicmwe.evaluation.measures import (
    OUTSIDE,
    Counts,
    bootstrap_intervals,
    calibration,
    confusion_figures,
    paired_tokens,
)
from indicmwe.finders.citation import citation_forms
from indicmwe.tokens.batch import Batch

SLICES = ("all", "labelled", "nominal", "verbal", "gappy", "seen", "unseen")  # the other slices are tags


class ScoredMwe(NamedTuple):
    """An MWE as it is scored."""

    tag: str
    slices: tuple[str, ...]
    confidence: float | None
    kind: str = ""  # only one that a gold may never mark

    @property
    def names(self) -> tuple[str, str]:
        """It is not judged if the gold never marks one of these."""
        return self.kind, self.tag


class Convention(NamedTuple):
    """How MWEs are counted."""

    punctuation: bool = False  # its tokens are members
    strict: bool = False  # as PARSEME: every prediction is judged, and a token counts once for each MWE that has it
    lenient: bool = False  # see `rules/lenient.toml`


ScoredMwes = dict[tuple[int, ...], ScoredMwe]  # by their members


class Outcome(NamedTuple):
    """All that the counts need to know of one gold or predicted MWE."""

    is_gold: bool
    tag: str
    slices: tuple[str, ...]
    matched: bool = False
    same_tag: bool = False
    several_tokens: bool = True
    kind: str = ""

    def counts(self) -> Iterator[tuple[str, Counts]]:
        """What it adds to each slice."""
        for name in (*self.slices, "labelled", self.tag):
            right = self.matched if name in self.slices else self.same_tag
            yield name, Counts(gold=1) if self.is_gold else Counts(right=int(right), predicted=1)


def identities(batch: Batch, table: MweTable) -> Array:
    """A hash of each MWE's citation form, by which it is known as seen in training."""
    return string_hashes(batch.language.fold(citation_forms(batch, table)))


def scored_items(batch: Batch, table: MweTable, convention: Convention, seen: Array | None = None) -> ScoredMwes:
    """MWEs in segments that the gold has not annotated are left out."""
    table = table.take(annotated_tokens(batch)[table.firsts])
    if not len(table):
        return {}
    words, verbs = batch.words(), _verbs(batch)
    counted = [True] * len(batch) if convention.punctuation else (~_punctuation(batch)).tolist()
    known = np.isin(identities(batch, table), seen).tolist() if seen is not None else []
    items, opens = {}, set(batch.sentence_bounds.tolist()) if convention.lenient else set()
    for index, (members, label) in enumerate(zip(table.member_lists(), table.labels.tolist(), strict=True)):
        members = [m for m in members if counted[m]]
        if members and convention.lenient:
            members = _forgiven(members, words, verbs, opens)
        if not members:
            continue
        slices = ["all", "verbal" if verbs[members[-1]] else "nominal"]
        if any(words[m].strip("-.") for m in set(range(members[0], members[-1])).difference(members)):
            slices.append("gappy")
        if known:
            slices.append("seen" if known[index] else "unseen")
        items[tuple(members)] = ScoredMwe(label.tag, tuple(slices), label.confidence, seldom_annotated_kind(label))
    return items


def _forgiven(members: list[int], words: list[str], verbs: list[bool], sentence_starts: set[int]) -> list[int]:
    habits, first = _treebank_habits(), members[0]
    if len(members) == 2 and words[first] in habits["unmarked_first_words"]:
        return []
    follows_hyphen = sentence_starts.isdisjoint((first, first - 1)) and words[first - 1] in habits["hyphens"]
    return [first - 2, *members] if follows_hyphen and len(members) > 1 and verbs[members[-1]] else members


@cache
def _treebank_habits() -> Tables:
    path = data_path("rules", "lenient.toml")
    return over_defaults({"hyphens": [], "unmarked_first_words": []}, read_toml(path), path)


def annotated_tokens(batch: Batch) -> Array:
    return batch.per_token(np.array([segment.mwes is not None for segment in batch.segments], bool))


def without_undecided(batch: Batch, gold: ScoredMwes, predicted: ScoredMwes) -> ScoredMwes:
    """A prediction on words that nobody decided about is no error."""
    if not (undecided := batch.undecided()).any():
        return predicted
    return {key: item for key, item in predicted.items() if key in gold or not undecided[list(key)].all()}


def _punctuation(batch: Batch) -> Array:
    """By the characters as typed. The vocabulary's flag goes by the folded key, in which ₨ is letters."""

    def only_marks(start: int) -> Array:
        words = batch.vocabulary.words[start:]
        return np.array([all(unicodedata.category(c)[0] in "PS" for c in word) for word in words], bool)

    return batch.vocabulary.facts(_punctuation, only_marks)[batch.types]


def _verbs(batch: Batch) -> list[bool]:
    """By the gold's own POS where it has any."""
    verbs = batch.has_pos("verb").tolist() if batch.readings else [False] * len(batch)
    for segment, first in zip(batch.segments, batch.segment_bounds.tolist(), strict=False):
        for i, tag in enumerate(segment.tags or (), first):
            if tag != UNTAGGED:
                verbs[i] = tag.startswith(("V", "AUX"))
    return verbs


class Scores:
    """Takes one batch at a time and keeps a few bytes of each MWE.

    Whether a prediction of a `seldom_annotated` tag or kind is judged is known only when all the gold has been seen,
    so outcomes are recorded as they come and counted at the end.
    """

    def __init__(self, *, strict: bool = False) -> None:
        seldom = {name for name, tag in mwe_tags().items() if tag.seldom_annotated} | seldom_annotated_kinds()
        self.never_marked = set() if strict else seldom  # tags and kinds, so far
        self._paired_tokens = np.zeros(len(Counts._fields), np.int64) if strict else None
        self.sentences = self.unannotated = 0
        self._outcome_ids: dict[Outcome, int] = {}
        self._outcomes, self._their_sentences = array("i"), array("i")
        self._confidences: Counter[tuple[Outcome, float]] = Counter()
        self._tokens: Counter[tuple[str, tuple[Outcome, ...]]] = Counter()  # by gold tag and the predictions on it

    def add(self, batch: Batch, gold: ScoredMwes, predicted: ScoredMwes) -> None:
        predicted = without_undecided(batch, gold, predicted)
        self.never_marked.difference_update(*(item.names for item in gold.values()))
        if self._paired_tokens is not None:
            self._paired_tokens += paired_tokens(list(gold), list(predicted))
        tag_of_token: dict[int, str] = {}
        predictions: dict[int, tuple[Outcome, ...]] = defaultdict(tuple)
        outcomes, firsts = [], []
        # A token in several MWEs counts for the one that starts first.
        for members, item in sorted(gold.items()):
            outcomes.append(Outcome(True, item.tag, item.slices))
            firsts.append(members[0])
            for token in members:
                tag_of_token.setdefault(token, item.tag)
        for members, item in sorted(predicted.items()):
            match = gold.get(members)
            same_tag = match is not None and match.tag == item.tag
            slices = (match or item).slices
            outcome = Outcome(False, item.tag, slices, match is not None, same_tag, len(members) > 1, item.kind)
            outcomes.append(outcome)
            firsts.append(members[0])
            for token in members:
                predictions[token] += (outcome,)
            if item.confidence is not None:
                self._confidences[outcome, round(item.confidence, 3)] += 1
        marked, annotated = tag_of_token.keys() | predictions.keys(), annotated_tokens(batch)
        self._tokens.update((tag_of_token.get(token, OUTSIDE), predictions[token]) for token in marked)
        self._tokens[OUTSIDE, ()] += int(annotated.sum()) - len(marked)
        self._record(outcomes, batch.sentence_of(np.array(firsts, np.int64)), annotated[batch.sentence_bounds[:-1]])

    def _record(self, outcomes: list[Outcome], sentences: Array, annotated: Array) -> None:
        ids = self._outcome_ids
        self._outcomes.extend([ids.setdefault(outcome, len(ids)) for outcome in outcomes])
        self._their_sentences.extend((self.sentences + annotated.cumsum()[sentences] - 1).tolist())
        self.sentences += int(annotated.sum())
        self.unannotated += int((~annotated).sum())

    def _judged(self, outcome: Outcome) -> bool:
        return outcome.matched or self.never_marked.isdisjoint((outcome.kind, outcome.tag))

    def _worth(self) -> tuple[list[str], Array]:
        """The slices, and what each outcome adds to them: (outcomes, slices, the fields of Counts)."""
        cells = [
            (index, name, counts)
            for outcome, index in self._outcome_ids.items()
            if self._judged(outcome)
            for name, counts in outcome.counts()
        ]
        found = {"all", *(name for _, name, _ in cells)}
        names = [name for name in SLICES if name in found] + sorted(found.difference(SLICES))
        column = {name: i for i, name in enumerate(names)}
        worth = np.zeros((len(self._outcome_ids), len(names), len(Counts._fields)), np.int64)
        for index, name, counts in cells:
            worth[index, column[name]] += counts
        return names, worth

    def confusion(self) -> Counter[tuple[str, str]]:
        """Tokens by gold and predicted tag."""
        confusion: Counter[tuple[str, str]] = Counter()
        for (gold_tag, predictions), count in self._tokens.items():
            confusion[gold_tag, next((p.tag for p in predictions if self._judged(p)), OUTSIDE)] += count
        return confusion

    def as_dict(self, resamples: int = 0) -> dict[str, Any]:
        """Scores are percentages. With `resamples`, each slice has 95% bootstrap intervals."""
        names, worth = self._worth()
        outcomes = np.array(self._outcomes, np.int64)
        frequencies = np.bincount(outcomes, minlength=len(worth))
        totals = np.tensordot(frequencies, worth, 1).tolist()
        slices: dict[str, Any] = {name: Counts(*row).as_dict() for name, row in zip(names, totals, strict=True)}
        if resamples and len(outcomes):
            sentences = np.array(self._their_sentences, np.int64)
            intervals = bootstrap_intervals(outcomes, sentences, self.sentences, worth, resamples)
            for name, interval in zip(names, intervals, strict=True):
                slices[name]["interval"] = interval
        unjudged, single_words = Counter[str](), 0
        for outcome, count in zip(self._outcome_ids, frequencies.tolist(), strict=True):
            if not self._judged(outcome):
                unjudged[outcome.kind if outcome.kind in self.never_marked else outcome.tag] += count
                single_words += count * (not outcome.several_tokens)
        result = {
            "slices": slices,
            "unjudged": unjudged.total(),
            "unjudged_single_words": single_words,
            "unjudged_by_name": dict(unjudged.most_common()),
            "predicted": slices["all"]["predicted"],
            "sentences": self.sentences,
            "unannotated": self.unannotated,
            **confusion_figures(self.confusion()),
        }
        if self._paired_tokens is not None:
            result["tokens"] = Counts(*self._paired_tokens.tolist()).as_dict()
        if rated := [(c, o.matched, o.same_tag, n) for (o, c), n in self._confidences.items() if self._judged(o)]:
            result["calibration"] = calibration(*np.array(rated, float).T)
        return result


def score_batches(batches: Iterable[Batch], *, punctuation: bool = False, seen: Array | None = None) -> Scores:
    """Score each batch's MWEs against those that came with its segments."""
    scores = Scores()
    for batch in batches:
        tables = batch.annotated_mwes(), batch.mwes
        scores.add(batch, *(scored_items(batch, table, Convention(punctuation), seen) for table in tables))
    return scores
