"""From segments to candidates."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from indicmwe.core.errors import InputError
from indicmwe.core.mwe import NO_MWES, MweTable
from indicmwe.core.segment import Segment
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.english import ENGLISH, English
from indicmwe.extraction.matched_text import MAX_WORDS, MIN_WORDS, collect, in_document_batches
from indicmwe.extraction.selector import TWO_PHASE
from indicmwe.finders.rules.file import Rule, bundled_rules, read_rules
from indicmwe.language.flags import HIDDEN
from indicmwe.language.language import Language, load_language
from indicmwe.morphology.lemmatiser import Lemmatiser
from indicmwe.pipeline import Tagger
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.protected import MARKUP
from indicmwe.tokens.seen import as_seen, onto_view
from indicmwe.tokens.view import in_group
from indicmwe.tokens.vocabulary import LemmaSource


class NoCandidates(InputError):
    """No error, where the corpus has some in another language."""


class Extractor:
    """`tagger` should have the `crf` engine and give confidences; None is for POS-tagged English."""

    def __init__(self, tagger: Tagger | None, rules: Sequence[Rule] = ()) -> None:
        self._model = tagger.model if tagger else None
        self.language = tagger.model.language if tagger else load_language(ENGLISH)
        self.rules = rules or bundled_rules(self.language, "candidates")
        self._lemmatiser: LemmaSource
        self._annotate: Callable[[list[Segment]], Batch]
        self._whole_tagger = Tagger(tagger.model) if tagger else None
        if tagger:
            self._annotate, self._lemmatiser = tagger.annotate, Lemmatiser(self.language, tagger.model.lemmas)
        else:
            self._lemmatiser = english = English()
            self._annotate = english.annotate

    def _tagged(self, segments: list[Segment]) -> tuple[Batch, MweTable]:
        batch = self._annotate(segments)
        return _cut_at_stand_ins(batch), onto_view(
            batch, self._whole_tagger.find(batch) if self._whole_tagger else NO_MWES
        )

    def candidates(self, files: Iterable[Iterable[Segment]], source: object = None) -> Candidates:
        corpus = collect(map(self._tagged, in_document_batches(files)), self.language, self.rules, self._lemmatiser)
        if not len(corpus.tokens):
            raise NoCandidates("the corpus is empty", source)
        if not len(corpus.occurrences.rules):
            cause = f"no run of {MIN_WORDS} to {MAX_WORDS} words among its {len(corpus.tokens):,} tokens fits a pattern"
            raise NoCandidates(cause, source)
        return Candidates(corpus, self._model)


def _cut_at_stand_ins(batch: Batch) -> Batch:
    """The view, in which a URL or placeholder ends a sentence: the words on either side are no expression."""
    seen = as_seen(batch)
    if batch.view:
        hidden = (batch.flags & HIDDEN).nonzero()[0]
        parts = ~in_group(batch, hidden, MARKUP)
        seen.sentence_bounds = np.union1d(seen.sentence_bounds, batch.view.places.searchsorted(hidden[parts]))
    return seen


def rules_for(language: Language, method: str, choice: str | None = None) -> list[Rule]:
    """`choice` is a file or the name of a bundled set. By default English has the patterns of the method's paper."""
    if choice and (Path(choice).exists() or Path(choice).stem != choice):
        return read_rules(choice, language)
    default = "two-phase" if language.code == ENGLISH and method in TWO_PHASE else "candidates"
    return bundled_rules(language, choice or default)
