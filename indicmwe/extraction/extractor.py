"""From segments to candidates."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from indicmwe.core.errors import InputError
from indicmwe.core.mwe import NO_MWES, MweTable
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import FinderSettings
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.english import ENGLISH, English
from indicmwe.extraction.matched_text import MAX_WORDS, MIN_WORDS, collect, in_document_batches
from indicmwe.extraction.selector import RANKER, TWO_PHASE
from indicmwe.finders.rules.file import Rule, bundled_rules, read_rules
from indicmwe.finders.trace import Trace
from indicmwe.language.flags import HIDDEN
from indicmwe.language.language import Language, load_language
from indicmwe.model.file import Model
from indicmwe.morphology.lemmatiser import Lemmatiser
from indicmwe.pipeline import Options, Tagger
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.protected import MARKUP
from indicmwe.tokens.seen import as_seen, onto_view
from indicmwe.tokens.view import in_group, in_whole_batch
from indicmwe.tokens.vocabulary import LemmaSource


class NoCandidates(InputError):
    """No error, where the corpus has some in another language."""


class _ModelsOwn(Trace):
    """Keeps what the model proposed, before the lists had their say, so that it need not score the batch again."""

    mwes = NO_MWES

    def proposed(self, found: Mapping[str, MweTable], settings: Mapping[str, FinderSettings]) -> None:
        self.mwes = next((table for name, table in found.items() if settings[name].method == "model"), NO_MWES)


class Extractor:
    """Without a model it is for POS-tagged English."""

    def __init__(self, model: Model | None, rules: Sequence[Rule] = (), *, use_given_pos: bool = True) -> None:
        self._model, self.language = model, model.language if model else load_language(ENGLISH)
        self.rules = rules or rules_for(self.language, RANKER)
        self._tagger: Tagger | English
        self._lemmatiser: LemmaSource
        if model:
            self._tagger = Tagger(model, Options(confidence=True, use_given_pos=use_given_pos))
            self._lemmatiser = Lemmatiser(self.language, model.lemmas)
        else:
            self._tagger = self._lemmatiser = English()

    def _tagged(self, segments: list[Segment]) -> tuple[Batch, MweTable]:
        """The batch with the model's own MWEs, and what `tag` finds in it."""
        if isinstance(self._tagger, English):
            return _cut_at_stand_ins(self._tagger.annotate(segments)), NO_MWES
        batch, own = self._tagger.analyse(segments), _ModelsOwn()
        tagged = self._tagger.find(batch, own)
        batch.mwes = in_whole_batch(batch, own.mwes)
        return _cut_at_stand_ins(batch), onto_view(batch, tagged)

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
    """`choice` is a file or the name of a bundled set. The papers' methods have no patterns for longer terms."""
    if choice and (Path(choice).exists() or Path(choice).stem != choice):
        return read_rules(choice, language)
    default = "two-phase" if language.code == ENGLISH and method in TWO_PHASE else "candidates"
    with_terms = method == RANKER and language.code != ENGLISH and not choice
    return bundled_rules(language, choice or default) + (bundled_rules(language, "terms") if with_terms else [])
