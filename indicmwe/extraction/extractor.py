"""From files to candidates, and to gold."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

from indicmwe.core.batch import Batch
from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.segment import Segment
from indicmwe.core.vocabulary import Lemmatiser as AnyLemmatiser
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.corpus import MAX_WORDS, MIN_WORDS, collect, in_document_batches
from indicmwe.extraction.english import ENGLISH, English
from indicmwe.extraction.gold import Gold, gold_of_annotation, gold_of_list
from indicmwe.extraction.review import is_review_list
from indicmwe.extraction.selector import TWO_PHASE
from indicmwe.formats.source import Source, open_source
from indicmwe.morphology.lemmatiser import Lemmatiser
from indicmwe.mwe.lexicon_file import read_lexicon
from indicmwe.mwe.rules import Rule, bundled_rules, read_rules
from indicmwe.text.language import SCRIPT


class Tagger(Protocol):
    model: Any

    def annotate(self, segments: list[Segment]) -> Batch: ...


class Extractor:
    """`tagger` is best `indicmwe.load(language, engine="crf", confidence=True)`; None is for POS-tagged English."""

    def __init__(self, tagger: Tagger | None, rules: Sequence[Rule] = ()) -> None:
        self.language = tagger.model.language if tagger else ENGLISH
        self.rules = rules or bundled_rules(self.language, "candidates")
        self._lemmatiser: AnyLemmatiser
        if tagger:
            self._annotate, self._lemmatiser = tagger.annotate, Lemmatiser(self.language, tagger.model.lemmas)
        else:
            self._lemmatiser = english = English()
            self._annotate = english.annotate

    def candidates(self, files: Iterable[Iterable[Segment]], source: object = None) -> Candidates:
        corpus = collect(map(self._annotate, in_document_batches(files)), self.language, self.rules, self._lemmatiser)
        if not len(corpus.tokens):
            raise InputError("the corpus is empty", source)
        if not len(corpus.occurrences.rules):
            cause = f"no run of {MIN_WORDS} to {MAX_WORDS} words among its {len(corpus.tokens):,} tokens fits a pattern"
            raise InputError(cause, source)
        return Candidates(corpus)

    def checked(self, source: Source) -> Iterable[Segment]:
        """The segments of a source that is in the right language."""
        if (language := language_of(source)) not in (self.language, None):
            raise InputError(f"its language is {language}, but that of this run is {self.language}", source.name)
        return source.segments

    def gold(self, path: StrPath, candidates: Candidates) -> Gold:
        """An annotated corpus is learnt from on its own candidates; a list judges those given."""
        if Path(path).exists() and not Path(path).is_file() or str(path) == "-":
            raise InputError("the gold must be a file, not a folder or a pipe", path)
        if (source := _annotated_corpus(path)) is None:
            return gold_of_list(candidates, read_lexicon(path), path)
        return gold_of_annotation(self.candidates([self.checked(source)], path), path)


def rules_for(language: str, method: str, choice: str | None = None) -> list[Rule]:
    """`choice` is a file or the name of a bundled set. By default English has the patterns of the method's paper."""
    if choice and (Path(choice).exists() or Path(choice).stem != choice):
        return read_rules(choice)
    default = "two-phase" if language == ENGLISH and method in TWO_PHASE else "candidates"
    return bundled_rules(language, choice or default)


def language_of(source: Source) -> str | None:
    """As `Source.language`, but tagged text in neither script is English."""
    if (first := next(source.segments, None)) is None:
        return None
    source.segments = chain([first], source.segments)
    if first.tags and not any(script.search(source.sample) for script in SCRIPT.values()):
        return ENGLISH
    try:
        return source.language()
    except InputError as error:
        cause = f"{error.cause}; English must come with POS tags, as word/TAG or CoNLL-U"
        raise InputError(cause, error.source, error.line) from error


def _annotated_corpus(path: StrPath) -> Source | None:
    """None if it is a list."""
    if is_review_list(Path(path)):
        return None
    try:
        source = open_source(path, annotated=True)
    except InputError:
        if Path(path).suffix.lower() in (".tsv", ".csv"):
            return None
        raise
    head = []
    for segment in source.segments:
        head.append(segment)
        if segment.mwes:
            source.segments = chain(head, source.segments)
            return source
    if any(segment.tags for segment in head):
        raise InputError("the gold corpus has no annotated MWEs", path)
    return None
