"""Scores one set of predictions against one or more gold files, and the gold files against each other."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MweTable
from indicmwe.core.progress import OnTokens
from indicmwe.core.segment import Segment
from indicmwe.evaluation.learnt import LearntSentences
from indicmwe.evaluation.mistakes import Mistake, Mistakes
from indicmwe.evaluation.same_text import project, project_mask, same_text_batches
from indicmwe.evaluation.scores import Convention, ScoredMwes, Scores, annotated_tokens, scored_items, without_undecided
from indicmwe.model.file import Model
from indicmwe.readers.source import Source
from indicmwe.tokens.batch import Batch

MakeBatch = Callable[[Sequence[Segment]], Batch]


@dataclass
class GoldResult:
    name: str
    scores: Scores
    learnt: LearntSentences | None  # None if no model is scored
    mistakes: Mistakes = field(default_factory=Mistakes)

    def listed_mistakes(self) -> list[Mistake]:
        return self.mistakes.listed(self.scores.never_marked)

    def as_dict(self, resamples: int) -> dict[str, Any]:
        errors = self.mistakes.counts(self.scores.never_marked)
        learnt = {"learnt_sentences": self.learnt.count()} if self.learnt else {}
        return {"gold_file": self.name, **self.scores.as_dict(resamples), "errors": errors, **learnt}


@dataclass
class Comparison:
    golds: list[GoldResult]
    agreement: dict[tuple[int, int], Scores]  # by indices into `golds`

    def as_dict(self, resamples: int = 1000) -> dict[str, Any]:
        """The first gold's figures are at the top. With several, `golds` has each and `agreement` each pair."""
        each = [gold.as_dict(resamples) for gold in self.golds]
        pairs = [
            {"files": [self.golds[i].name for i in pair], **_agreement_figures(scores.as_dict())}
            for pair, scores in self.agreement.items()
        ]
        return each[0] | ({"golds": each, "agreement": pairs} if pairs else {})


def _agreement_figures(figures: dict[str, Any]) -> dict[str, float]:
    slices = figures["slices"]
    labelled = slices.get("labelled", slices["all"])
    return {"f1": slices["all"]["f1"], "labelled_f1": labelled["f1"], "kappa": figures["confusion"]["kappa"]}


def compare(
    golds: Sequence[Source],
    predictions: Source | MakeBatch,
    analyse: MakeBatch,
    *,
    convention: Convention,
    model: Model | None = None,
    seen: Array | None = None,
    progress: OnTokens = lambda tokens: None,
) -> Comparison:
    """`predictions` is a file, or a function that tags the first gold's segments. `analyse` tokenises the others.

    `model` is the one that made the predictions, if that is known.
    """
    pairs = combinations(range(len(golds)), 2)
    each = [
        GoldResult(g.name, Scores(strict=convention.strict), LearntSentences(model) if model else None) for g in golds
    ]
    result = Comparison(each, {pair: Scores(strict=True) for pair in pairs})
    has_mwes = [False] * len(golds)

    def items(batch: Batch, table: MweTable) -> ScoredMwes:
        return scored_items(batch, table, convention, seen)

    for stretches in same_text_batches([*golds, predictions] if isinstance(predictions, Source) else golds):
        if isinstance(predictions, Source):
            *batches, predicted = map(analyse, stretches)
            predicted.mwes = predicted.annotated_mwes()
        else:
            predicted = predictions(stretches[0])
            batches = [predicted, *map(analyse, stretches[1:])]
        tables = [batch.annotated_mwes() for batch in batches]
        for i, (gold, batch) in enumerate(zip(result.golds, batches, strict=True)):
            wanted, given = items(batch, tables[i]), items(batch, project(predicted.mwes, predicted, batch))
            gold.scores.add(batch, wanted, given)
            gold.mistakes.add(batch, wanted, without_undecided(batch, wanted, given), gold.scores.never_marked)
            if gold.learnt:
                gold.learnt.add(batch, annotated_tokens(batch)[batch.sentence_bounds[:-1]])
            has_mwes[i] |= bool(wanted)
        for (i, j), scores in result.agreement.items():
            batch = _annotated_in_both(batches[i], batches[j])
            scores.add(batch, items(batch, tables[i]), items(batch, project(tables[j], batches[j], batch)))
        progress(len(predicted))
    if not all(has_mwes):
        empty = golds[has_mwes.index(False)]
        raise InputError(f"the gold has no annotated MWEs (it was read as {empty.format})", empty.name)
    return result


def _annotated_in_both(batch: Batch, other: Batch) -> Batch:
    blank = ~project_mask(annotated_tokens(other), other, batch)
    skipped = set(batch.segment_of(blank.nonzero()[0]).tolist())
    both = copy(batch)
    both.segments = [replace(s, mwes=None) if i in skipped else s for i, s in enumerate(batch.segments)]
    return both
