"""Evaluation from file names: opens the files, and loads a model only if one is needed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.segment import in_batches
from indicmwe.evaluation.comparison import Comparison, MakeBatch, Progress, compare
from indicmwe.evaluation.scores import identities
from indicmwe.formats.source import ReadOptions, Source, open_source
from indicmwe.model import Model, load_model
from indicmwe.morphology.analyser import Analyser
from indicmwe.pipeline import Options, Tagger
from indicmwe.text.tokeniser import Tokeniser

FROM_WORD_FORMS = Options(use_given_pos=False)
_RECOGNISED = ReadOptions()


def evaluate(
    gold: StrPath,
    predicted: StrPath | None = None,
    *,
    more_gold: Sequence[StrPath] = (),
    model: StrPath | None = None,
    options: Options = FROM_WORD_FORMS,
    train: Sequence[StrPath] = (),
    punctuation: bool = False,
    reading: ReadOptions = _RECOGNISED,
    predicted_format: str | None = None,
    progress: Progress = lambda tokens: None,
) -> Comparison:
    """Score the file `predicted` or, without it, what `model` finds in the gold's words under `options`.

    An MWE is seen if a `train` file has it or, without those, if the model learnt from it.
    """
    if [str(path) for path in (gold, predicted, *more_gold, *train)].count("-") > 1:
        raise InputError("only one file can be standard input")
    golds = [open_source(path, reading, annotated=True) for path in (gold, *more_gold)]
    predictions: Source | MakeBatch
    analyse: MakeBatch
    seen: Array | None = None
    if predicted is None:
        loaded = _model_for(golds[0], model, reading.language or golds[0].language())
        tagger = Tagger(loaded, options)
        predictions, analyse, seen = tagger.annotate, tagger.analyse, loaded.seen
    elif replace(options, confidence=False) != FROM_WORD_FORMS:
        raise InputError("options for tagging have no effect on predictions that come from a file", predicted)
    else:
        predictions = open_source(predicted, replace(reading, format=predicted_format), annotated=True)
        language = reading.language or golds[0].language_if_ours()
        # Citation forms need lemmas, and the verbal slice needs POS, which a .cupt file has of its own.
        if model or (language and (train or any(source.format != "cupt" for source in golds))):
            loaded = _model_for(golds[0], model, language)
            analyse, seen = _analyser(loaded), loaded.seen if model else None
        else:
            analyse = Tokeniser().batch
    if train:
        seen = _seen_in([open_source(path, replace(reading, format=None), annotated=True) for path in train], analyse)
    return compare(golds, predictions, analyse, punctuation=punctuation, seen=seen, progress=progress)


def _model_for(gold: Source, name: StrPath | None, language: str | None) -> Model:
    model = load_model(name or language or "hi")
    if language and model.language != language:
        raise InputError(f"the text is in {language}, but the model is for {model.language}", gold.name)
    return model


def _analyser(model: Model) -> MakeBatch:
    """From word forms alone, as when the model noted which MWEs it saw."""
    analyser = Analyser(model.language, model.pos, model.lemmas, model.facts)
    return lambda segments: analyser.analyse(segments, use_given_pos=False)


def _seen_in(corpora: list[Source], analyse: MakeBatch) -> Array:
    found = []
    for corpus in corpora:
        tables = ((batch, batch.annotated_mwes()) for batch in map(analyse, in_batches(corpus.segments)))
        if not (hashes := [identities(batch, table) for batch, table in tables if len(table)]):
            raise InputError("the training corpus has no annotated MWEs", corpus.name)
        found += hashes
    return np.unique(np.concatenate(found))
