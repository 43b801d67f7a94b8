"""Lists a corpus's likely MWEs."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath, all_of
from indicmwe.core.progress import Progress, quiet
from indicmwe.core.segment import Segment
from indicmwe.extraction.candidate_list import ORDERS, CandidateList, Listing, Row, read_decisions
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.english import ENGLISH
from indicmwe.extraction.extractor import Extractor, rules_for
from indicmwe.extraction.gold import Gold, gold_of_annotation, gold_of_list
from indicmwe.extraction.gold_file import is_review_list, open_gold
from indicmwe.extraction.methods import Learnt, learn, score_on
from indicmwe.extraction.selector import METHODS, RANKER, Selector, load_selector, untrained_selector
from indicmwe.extraction.sweep_page import sweep_page
from indicmwe.extraction.thresholds import Sweep
from indicmwe.language.language import load_language
from indicmwe.language.recognition import ALL_LATIN, check_language
from indicmwe.language.scripts import has_non_latin_letters, main_script
from indicmwe.model.choice import AnyModel, ModelChoice
from indicmwe.pipeline import Options, Tagger
from indicmwe.readers.corpus import AnyCorpus, open_corpus, read_options
from indicmwe.readers.source import Source
from indicmwe.writers.output import write_text_file


class Extraction:
    """Ranked candidates. Iterating gives a dictionary for each, with `expression`, `tag`, `count`, `score` and more."""

    def __init__(
        self,
        candidates: Candidates,
        selector: Selector,
        listing: Listing,
        decisions: list[Row],
        sweeps: dict[str, Sweep],
    ) -> None:
        self._make_list = partial(CandidateList, candidates, selector, listing)
        self._list, self._selector, self._sweeps = self._make_list(decisions), selector, sweeps
        self.decisions = decisions
        self.candidates, self.tokens = len(candidates), len(candidates.corpus.tokens)
        self.below_threshold = self._list.below_threshold

    def __len__(self) -> int:
        return len(self._list.listed)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._list.rows()

    def save(self, path: StrPath | None) -> None:
        """Write the review list. Decisions in an earlier list of that name are kept."""
        decisions = _distinct([*(read_decisions(path) if path and is_review_list(Path(path)) else ()), *self.decisions])
        if decisions != self.decisions:
            self.decisions, self._list = decisions, self._make_list(decisions)
        write_text_file(path, self._list.text(), keeps_decisions=bool(path and is_review_list(Path(path))))

    def save_thresholds(self, path: StrPath) -> None:
        """Write what was learnt from `gold`, for `extract(thresholds=path)`."""
        write_text_file(path, [self._selector.to_json()])

    def save_plot(self, path: StrPath) -> None:
        """Write an HTML page of the threshold sweeps on `gold`."""
        write_text_file(path, [sweep_page(f"Thresholds of {self._selector.method}", self._sweeps)])


def extract(
    corpus: AnyCorpus,
    *,
    method: str | None = None,
    gold: AnyCorpus | None = None,
    thresholds: StrPath | None = None,
    everything: bool = False,
    sort: str = "score",
    top: int | None = None,
    min_count: int = 1,
    keep: Iterable[StrPath] | StrPath = (),
    rules: StrPath | None = None,
    context_share: float | None = None,
    lang: str | None = None,
    model: AnyModel | None = None,
    input_format: str | None = None,
    column: str | int | None = None,
    field: str | None = None,
    pos_tagset: str | None = None,
    progress: Progress = quiet,
) -> Extraction:
    """Rank the likely MWEs of a corpus, as `indicmwe extract` does, and with its options; `everything` is `--all`.

    A corpus is a path, a list of paths, or what `read` or `pipe` yields. `progress` is told what was learnt.
    """
    saved = load_selector(thresholds) if thresholds else None
    method = check_choice("method", (method or (saved.method if saved else RANKER)).lower().replace("-", "_"), METHODS)
    listing = Listing(everything, check_choice("order", sort, ORDERS), min_count, top)
    if saved and (gold is not None or context_share or method != saved.method):
        cause = f"it holds all settings of {saved.method}; drop --gold, --method and --context-share"
        raise InputError(cause, thresholds)
    decisions = _distinct([row for path in all_of(keep) for row in read_decisions(path)])

    models = ModelChoice(model, None if lang == ENGLISH and not model else lang)
    reading = read_options(models.language or lang, input_format, column, field, pos_tagset)
    sources = open_corpus(corpus, reading)
    first = _first_with_letters(sources)
    is_english = not models.model and (lang == ENGLISH or _is_tagged_english(first))
    tagger = None if is_english else Tagger(models.model_for(first.sample, first.name), Options("crf", confidence=True))
    language = tagger.model.language if tagger else load_language(ENGLISH)
    extractor = Extractor(tagger, rules_for(language, method, str(rules) if rules else None))
    if saved and saved.language != language.code:
        raise InputError(f"it was learnt for {saved.language}, but the corpus is {language.code}", thresholds)

    def checked(source: Source) -> Iterator[Segment]:
        if warning := check_language(source.sample, language, source.name, is_named=bool(lang)):
            progress(warning)
        return source.segments

    selector = saved if saved or gold is not None else untrained_selector(method, language.code, context_share)
    candidates = extractor.candidates(map(checked, chain([first], sources)), first.name)
    if gold is None:
        assert selector
        return Extraction(candidates, selector, listing, decisions, {})

    # An annotated corpus is learnt from on its own candidates; a list judges those of the corpus.
    if isinstance(given := open_gold(gold, language), Source):
        known = gold_of_annotation(extractor.candidates([checked(given)], given.name), given.name)
    else:
        known = gold_of_list(candidates, given, gold)
    learnt = _learn(method, known, context_share, progress)
    return Extraction(candidates, learnt.selector, listing, decisions, learnt.sweeps)


def _first_with_letters(sources: Iterator[Source]) -> Source:
    name = None
    for source in sources:
        if main_script(source.sample):
            return source
        name = source.name
    raise InputError("the corpus is empty, or has no letters", name)


def _is_tagged_english(source: Source) -> bool:
    if has_non_latin_letters(source.sample):
        return False
    first = next(source.segments)
    source.segments = chain([first], source.segments)
    if not first.tags:
        raise InputError(f"{ALL_LATIN}; English must come with POS tags, as word/TAG or CoNLL-U", source.name, 1)
    return True


def _distinct(rows: list[Row]) -> list[Row]:
    return list({tuple(row.items()): row for row in rows}.values())


def _learn(method: str, gold: Gold, context_share: float | None, progress: Progress) -> Learnt:
    learnt = learn(method, gold, context_share)
    for message in learnt.notes:
        progress(message)
    score = "P {:.1f}, R {:.1f}, F1 {:.1f}".format(*score_on(learnt.selector, gold))
    progress(f"{method} on the gold itself: {score} ({gold.correct.sum():,} MWEs in {gold.judged.sum():,} candidates)")
    return learnt
