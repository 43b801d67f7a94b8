"""From files to candidates, and to gold."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.segment import Segment
from indicmwe.core.vocabulary import Lemmatiser as AnyLemmatiser
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.corpus import MAX_WORDS, MIN_WORDS, collect, in_document_batches
from indicmwe.extraction.english import ENGLISH, English
from indicmwe.extraction.gold import Gold, gold_of_annotation, gold_of_list
from indicmwe.extraction.gold_file import open_gold
from indicmwe.extraction.selector import TWO_PHASE
from indicmwe.formats.reading import has_our_script
from indicmwe.formats.source import Source
from indicmwe.model import load_model
from indicmwe.morphology.lemmatiser import Lemmatiser
from indicmwe.mwe.rules_file import Rule, bundled_rules, read_rules
from indicmwe.pipeline import Options, Tagger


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
        if isinstance(gold := open_gold(path), Source):
            return gold_of_annotation(self.candidates([self.checked(gold)], path), path)
        return gold_of_list(candidates, gold, path)


def load_extractor(language: str, method: str, model: StrPath | None = None, rules: str | None = None) -> Extractor:
    """With a `model`, the language is the model's. `rules` is as for `rules_for`."""
    if language == ENGLISH and not model:
        return Extractor(None, rules_for(language, method, rules))
    tagger = Tagger(load_model(model or language), Options("crf", confidence=True))
    return Extractor(tagger, rules_for(tagger.model.language, method, rules))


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
    if first.tags and not has_our_script(source.sample):
        return ENGLISH
    try:
        return source.language()
    except InputError as error:
        cause = f"{error.cause}; English must come with POS tags, as word/TAG or CoNLL-U"
        raise InputError(cause, error.source, error.line) from error
