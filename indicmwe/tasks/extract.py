"""Lists a corpus's likely MWEs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath, all_of
from indicmwe.core.garbage import rare_collections
from indicmwe.core.progress import Progress, quiet
from indicmwe.core.segment import Segment
from indicmwe.extraction.candidate_list import COLUMNS, ORDERS, CandidateList, Listing
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.decisions import Row, read_decisions
from indicmwe.extraction.english import ENGLISH
from indicmwe.extraction.extractor import Extractor, NoCandidates, rules_for
from indicmwe.extraction.gold import Gold, gold_of_annotation, gold_of_list
from indicmwe.extraction.gold_file import open_gold
from indicmwe.extraction.languages import FileSegments, by_language
from indicmwe.extraction.methods import Learnt, learn, score_on
from indicmwe.extraction.selector import METHODS, RANKER, SCORES, load_selector, untrained_selector
from indicmwe.extraction.sweep_page import sweep_page
from indicmwe.finders.selection import names_in
from indicmwe.language.language import Language, load_language
from indicmwe.language.recognition import ALL_LATIN, check_language
from indicmwe.language.scripts import has_non_latin_letters, main_script
from indicmwe.model.choice import AnyModel, ModelChoice
from indicmwe.model.file import Model
from indicmwe.readers.corpus import AnyCorpus, open_corpus, read_options
from indicmwe.readers.source import Source
from indicmwe.writers.output import write_text_file
from indicmwe.writers.tables import save_table


class Extraction:
    """Ranked candidates. Iterating gives a dictionary for each, with `expression`, `tag`, `count`, `score` and more."""

    def __init__(self, lists: list[CandidateList], kept: Sequence[StrPath], learnt: Learnt) -> None:
        """There is a list for each language."""
        self._lists, self._kept, self._selector, self._sweeps = lists, kept, learnt.selector, learnt.sweeps
        self._decisions = read_decisions(kept)
        self.candidates = sum(len(one.candidates) for one in lists)
        self.tokens = sum(len(one.candidates.corpus.tokens) for one in lists)
        self.below_threshold = sum(one.below_threshold for one in lists)

    @property
    def decisions(self) -> list[Row]:
        return self._decisions.rows

    def __len__(self) -> int:
        return sum(len(one.listed) for one in self._lists)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return chain.from_iterable(islice(rows, len(one.listed)) for one, rows in self._rows())

    def _rows(self) -> Iterator[tuple[CandidateList, Iterator[dict[str, Any]]]]:
        blank = dict.fromkeys([*COLUMNS, *self._decisions.columns], "")
        shares = self._decisions.by_language([one.candidates.corpus.language for one in self._lists])
        for one, decisions in zip(self._lists, shares, strict=True):
            yield one, (blank | row for row in one.rows(decisions))

    @rare_collections()
    def save(self, path: StrPath | None) -> None:
        """Write the review list, as TSV, .csv or .xlsx. Decisions in an earlier list of that name are kept."""
        self._decisions = read_decisions(self._kept, path)
        header = list(dict.fromkeys([*COLUMNS, *self._decisions.columns]))
        cells = (list(row.values()) for _, rows in self._rows() for row in rows)
        save_table(path, header, cells, self._decisions.sheets)

    def save_thresholds(self, path: StrPath) -> None:
        """Write what was learnt from `gold`, for `extract(thresholds=path)`."""
        write_text_file(path, [self._selector.to_json()])

    def save_plot(self, path: StrPath) -> None:
        """Write an HTML page of the threshold sweeps on `gold`."""
        write_text_file(path, [sweep_page(f"Thresholds of {self._selector.method}", self._sweeps)])


@rare_collections()
def extract(
    corpus: AnyCorpus,
    *,
    method: str | None = None,
    gold: AnyCorpus | None = None,
    thresholds: StrPath | None = None,
    everything: bool = False,
    sort: str | None = None,
    tags: Iterable[str] | str = (),
    without: Iterable[str] | str = (),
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
    errors: str = "strict",
    progress: Progress = quiet,
) -> Extraction:
    """Rank the likely MWEs of a corpus, as `indicmwe extract` does, and with its options; `everything` is `--all`.

    A corpus is a path, a list of paths, or what `read` or `pipe` yields. `progress` is told what was learnt.
    """
    saved = load_selector(thresholds) if thresholds else None
    method = check_choice("method", (method or (saved.method if saved else RANKER)).lower().replace("-", "_"), METHODS)
    order = sort and check_choice("order", sort, ORDERS)
    listing = Listing(everything, order, min_count, top, names_in(tags), names_in(without))
    if saved and (gold is not None or context_share or method != saved.method):
        cause = f"it holds all settings of {saved.method}; drop --gold, --method and --context-share"
        raise InputError(cause, thresholds)
    kept = all_of(keep)
    read_decisions(kept)  # so that a mistake in them is told before the work is done

    models = ModelChoice(model, None if lang == ENGLISH and not model else lang)
    reading = read_options(models.language or lang, input_format, column, field, pos_tagset, errors=errors)
    sources = open_corpus(corpus, reading)
    first = _first_with_letters(sources)
    if not saved and gold is None:
        untrained_selector(method, ENGLISH)  # which refuses a method that needs gold

    def checked(source: Source, language: Language) -> Iterator[Segment]:
        if warning := check_language(source.sample, language, source.name, is_named=bool(lang)):
            progress(warning)
        return source.segments

    parts: Iterable[tuple[Model | None, FileSegments]] = by_language(first, sources, models, progress)
    if not models.model and (lang == ENGLISH or _is_tagged_english(first)):
        parts = [(None, (checked(source, load_language(ENGLISH)) for source in chain([first], sources)))]
    found = _candidates(parts, method, rules, listing, first.name)

    # What is learnt holds for one language; any other gets what it would get without it.
    languages = list(found)
    if gold is None:
        main_model = found[languages[0]][1].model
        learnt = Learnt(saved or untrained_selector(method, languages[0].code, context_share, main_model), {}, [])
        if learnt.selector.language not in [language.code for language in languages]:
            cause = f"it was learnt for {learnt.selector.language}, but the corpus is {languages[0].code}"
            raise InputError(cause, thresholds)
    else:
        given = open_gold(gold, languages[0], errors)
        sample = given.sample if isinstance(given, Source) else " ".join(entry.expression for entry in given[:1000])
        language = next((one for one in languages if one.script == main_script(sample)), languages[0])
        extractor, candidates = found[language]
        # An annotated corpus is learnt from on its own candidates; a list judges those of the corpus.
        if isinstance(given, Source):
            known = gold_of_annotation(extractor.candidates([checked(given, language)], given.name), given.name)
        else:
            known = gold_of_list(candidates, given, gold)
        learnt = _learn(method, known, context_share, progress)

    lists = []
    for language, (_, candidates) in found.items():
        selector = learnt.selector
        if language.code != selector.language:
            other_method = method if method in SCORES else RANKER
            progress(f"the lines in {language.name} are listed apart, by {other_method}")
            selector = untrained_selector(other_method, language.code, context_share, candidates.model)
        lists.append(CandidateList(candidates, selector, listing))
    return Extraction(lists, kept, learnt)


def _candidates(
    parts: Iterable[tuple[Model | None, FileSegments]],
    method: str,
    rules: StrPath | None,
    listing: Listing,
    source: str,
) -> dict[Language, tuple[Extractor, Candidates]]:
    """Of each language that has any, the one with most first."""
    found, problems = [], []
    for model, files in parts:
        language = model.language if model else load_language(ENGLISH)
        extractor = Extractor(model, rules_for(language, method, str(rules) if rules else None))
        listing.selection(language, model, extractor.rules)  # which refuses a wrong name before the work is done
        try:
            found.append((extractor, extractor.candidates(files, source)))
        except NoCandidates as problem:
            problems.append(problem)
    if not found:
        raise problems[0]
    return {pair[0].language: pair for pair in sorted(found, key=lambda pair: -len(pair[1]))}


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


def _learn(method: str, gold: Gold, context_share: float | None, progress: Progress) -> Learnt:
    learnt = learn(method, gold, context_share)
    for message in learnt.notes:
        progress(message)
    score = "P {:.1f}, R {:.1f}, F1 {:.1f}".format(*score_on(learnt.selector, gold))
    progress(f"{method} on the gold itself: {score} ({gold.correct.sum():,} MWEs in {gold.judged.sum():,} candidates)")
    return learnt
