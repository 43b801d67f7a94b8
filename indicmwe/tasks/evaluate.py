"""Scores a model or a file of predictions. A model is loaded only if one is needed."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.garbage import rare_collections
from indicmwe.core.progress import OnTokens
from indicmwe.core.segment import in_batches
from indicmwe.evaluation.comparison import Comparison, MakeBatch, compare
from indicmwe.evaluation.page import scores_page
from indicmwe.evaluation.scores import Convention, identities
from indicmwe.evaluation.tables import cautions, headline, scores_text
from indicmwe.language.recognition import bundled_codes, language_of_text
from indicmwe.model.choice import AnyModel, ModelChoice
from indicmwe.model.file import Model
from indicmwe.morphology.analyser import Analyser
from indicmwe.pipeline import Options, Tagger, tagging_options
from indicmwe.readers.corpus import AnyCorpus, open_corpus, open_one, read_options
from indicmwe.readers.source import Source
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.writers.output import write_text_file


class Evaluation:
    """`f1`, `precision` and `recall` are of whole MWEs, in percent. Printing it gives the tables."""

    def __init__(self, comparison: Comparison, resamples: int) -> None:
        self.comparison, self._figures = comparison, comparison.as_dict(resamples)
        whole = self._figures["slices"]["all"]
        self.f1: float = whole["f1"]
        self.precision: float = whole["p"]
        self.recall: float = whole["r"]
        self.cautions = cautions(self._figures)  # such as that the model has learnt from the gold

    def as_dict(self) -> dict[str, Any]:
        """All figures, as `indicmwe evaluate --json` prints them."""
        return self._figures

    def save_page(self, path: StrPath) -> None:
        """Write an HTML page with charts, and the errors in context."""
        write_text_file(path, [scores_page(self.comparison, self._figures)])

    def __str__(self) -> str:
        return scores_text(self._figures)

    def __repr__(self) -> str:
        return f"<Evaluation: {headline(self._figures)}>"


@rare_collections()
def evaluate(
    gold: AnyCorpus,
    predicted: AnyCorpus | None = None,
    *,
    model: AnyModel | Tagger | None = None,
    more_gold: Sequence[AnyCorpus] = (),
    train: AnyCorpus | None = None,
    punctuation: bool = False,
    strict: bool = False,
    lenient: bool = False,
    resamples: int = 1000,
    gold_pos: bool = False,
    engine: str = "hybrid",
    lexicons: Iterable[StrPath] | StrPath = (),
    rules: Iterable[StrPath] | StrPath = (),
    tags: Iterable[str] | str = (),
    without: Iterable[str] | str = (),
    confidence: bool = False,
    min_confidence: float = 0.0,
    lang: str | None = None,
    input_format: str | None = None,
    predicted_format: str | None = None,
    column: str | int | None = None,
    field: str | None = None,
    pos_tagset: str | None = None,
    joiner: str = "_",
    errors: str = "strict",
    progress: OnTokens = lambda tokens: None,
) -> Evaluation:
    """Score `predicted` or, without it, what `model` finds in the gold's words, as `indicmwe evaluate` does.

    A corpus is a path, or what `read` or `pipe` yields. `model` may also be a tagger, whose options then hold.
    An MWE is seen if `train` has it or, without that, if the model learnt from it.
    """
    if [str(path) for path in (gold, predicted, *more_gold) if isinstance(path, str | os.PathLike)].count("-") > 1:
        raise InputError("only one file can be standard input")
    pos = "given" if gold_pos else "model"
    options = tagging_options(engine, lexicons, rules, tags, confidence, min_confidence, pos, without)
    if predicted is not None and replace(options, confidence=False) != Options(use_given_pos=False):
        raise InputError("options for tagging have no effect on predictions that are given")
    if isinstance(model, Tagger):
        options, model = replace(model.options, use_given_pos=gold_pos), model.model
    # Two files can be compared in any language, with no model.
    models = ModelChoice(model, lang) if model or predicted is None or lang in bundled_codes() else ModelChoice()
    reading = read_options(models.language or lang, input_format, column, field, pos_tagset, joiner, errors=errors)
    golds = [open_one(corpus, reading, annotated=True) for corpus in (gold, *more_gold)]
    language = language_of_text(golds[0].sample, reading.language)

    predictions: Source | MakeBatch
    analyse: MakeBatch = Tokeniser(language).batch
    scored: Model | None = None
    if predicted is None:
        tagger = Tagger(models.model_for(golds[0].sample, golds[0].name), options)
        predictions, analyse, scored = tagger.annotate, tagger.analyse, tagger.model
    else:
        predictions = open_one(predicted, replace(reading, format=predicted_format), annotated=True)
        # Citation forms need lemmas, and the verbal slice needs POS, which a .cupt file has of its own.
        needs_analysis = train is not None or any(source.format != "cupt" for source in golds)
        if model or (needs_analysis and language.code in bundled_codes()):
            chosen = models.model_for(golds[0].sample, golds[0].name)
            analyse, scored = _analyser(chosen), chosen if model else None
    seen = scored.seen if scored else None
    if train is not None:
        seen = _seen_in(open_corpus(train, replace(reading, format=None), annotated=True), analyse)
    convention = Convention(punctuation or strict, strict, lenient)
    comparison = compare(golds, predictions, analyse, convention=convention, model=scored, seen=seen, progress=progress)
    return Evaluation(comparison, resamples)


def _analyser(model: Model) -> MakeBatch:
    """From word forms alone, as when the model noted which MWEs it saw."""
    analyser = Analyser(model)
    return lambda segments: analyser.analyse(segments, use_given_pos=False)


def _seen_in(corpora: Iterable[Source], analyse: MakeBatch) -> Array:
    found = []
    for corpus in corpora:
        tables = ((batch, batch.annotated_mwes()) for batch in map(analyse, in_batches(corpus.segments)))
        if not (hashes := [identities(batch, table) for batch, table in tables if len(table)]):
            raise InputError("the training corpus has no annotated MWEs", corpus.name)
        found += hashes
    return np.unique(np.concatenate(found))
