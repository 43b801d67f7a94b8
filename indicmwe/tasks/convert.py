"""Reads and writes text with the MWEs that it holds. No MWEs are looked for."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from indicmwe.core.errors import InputError, InputWarning
from indicmwe.core.files import StrPath
from indicmwe.core.garbage import rare_collections
from indicmwe.core.progress import Progress, quiet
from indicmwe.core.segment import Segment, in_batches
from indicmwe.core.tagged_line import TaggedLine
from indicmwe.finders.results import tagged_lines
from indicmwe.formats import FORMATS
from indicmwe.jobs.languages import by_language, render_in_order, whole
from indicmwe.language.language import Language, load_language
from indicmwe.language.recognition import bundled_codes, language_of_text
from indicmwe.model.bundled import bundled_name, bundled_names
from indicmwe.model.choice import AnyModel, ModelChoice, as_model
from indicmwe.morphology.analyser import Analyser
from indicmwe.readers.corpus import open_corpus, open_one, read_options
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.lines import is_stream
from indicmwe.readers.source import Source, expand_paths
from indicmwe.readers.tally import Tally
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.known_words import CountKeys
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.writers.columns import TRAINING_COLUMNS, crfpp_template
from indicmwe.writers.containers import packed_as, reading_for, reframed, write_options
from indicmwe.writers.flat import Dropped
from indicmwe.writers.output import check_outputs, open_output, write_text_file
from indicmwe.writers.writer import WriteOptions, make_writer

_MAX_REMEMBERED_WORDS = 120_000
_NO_WORD_IS_CLEARED = ("cupt", "conllu", "label-studio", "text", "tokens", "html")  # by writing it in these formats


def read(
    path: StrPath,
    *,
    lang: str | None = None,
    input_format: str | None = None,
    column: str | int | None = None,
    field: str | None = None,
    pos_tagset: str | None = None,
    joiner: str = "_",
    errors: str = "strict",
) -> Iterator[TaggedLine]:
    """Yield the lines or sentences of a file or folder, in any input format, each with the MWEs marked in it.

    The options are those of `indicmwe convert`. The results can go to `write`, `train`, `evaluate`, `extract` and
    a tagger's `pipe`, and keep their POS tags and other columns on the way. What is passed over gives an
    InputWarning at the end of its file.
    """
    options = read_options(lang, input_format, column, field, pos_tagset, joiner, errors)
    source = open_one(path, options, annotated=True)
    batches = annotated_batches(source.segments, language_of_text(source.sample, options.language))
    return chain.from_iterable(map(tagged_lines, batches))


@rare_collections()
def write(
    sentences: Iterable[TaggedLine],
    path: StrPath,
    *,
    format: str | None = None,
    joiner: str = "_",
    min_count: int = 1,
    lang: str | None = None,
    model: AnyModel | None = None,
) -> Dropped:
    """Write what `read` or `pipe` yields to a file, in the format that its name ends in, or in `format`.

    The POS tags and lemmas that they lack come from `model`, or else from the one that tagged them. Returns the
    numbers of MWEs that the format could not hold, for their `gaps` or `overlaps`.
    """
    options = replace(write_options(path, format, joiner, min_count), converting=True)
    if options.container == "parquet":
        raise InputError("Parquet is written back only from its own file, by `tag_files` or `convert_files`", path)
    if not isinstance(sentences, str | os.PathLike | TaggedLine):
        sentences = iter(sentences)
        first = list(islice(sentences, 1))
        sentences, model = (
            chain(first, sentences),
            model or next((getattr(line, "model", None) for line in first), None),
        )
    with open_output(path) as out:
        return convert(open_corpus(sentences, read_options(lang), annotated=True), out, options, lang, model)


def convert(
    sources: Iterable[Source], out: BinaryIO, options: WriteOptions, lang: str | None, model: AnyModel | None
) -> Dropped:
    writer = make_writer(options)
    named = ModelChoice(model, lang).language if model else load_language(lang) if lang else None

    @cache
    def annotator(language: Language) -> Callable[[Sequence[Segment]], Batch]:
        is_analysed = model or (FORMATS[options.format].needs_analysis and language.code in bundled_codes())
        return _annotator(language, Analyser(as_model(model or language.code)).analyse if is_analysed else None)

    loses_undecided = not FORMATS[options.format].sums_up and options.format not in _NO_WORD_IS_CLEARED
    out.write(writer.begin())
    for source in sources:
        language = language_of_text(source.sample, named)
        segments = _noting_undecided(source, options.format) if loses_undecided else source.segments
        for group in in_batches(reframed(segments, options.container, source.name), paused=source.paused):
            batch = annotator(language)(group)
            parts = whole(batch) if named else by_language(batch, lambda code: annotator(load_language(code)))
            out.writelines(map(writer.take, render_in_order(parts, options)))
            out.flush()
    out.write(writer.end())
    return writer.dropped


def _noting_undecided(source: Source, format: str) -> Iterator[Segment]:
    tally, is_annotated = Tally(source.name), False
    for segment in source.segments:
        is_annotated |= segment.mwes is not None
        if segment.undecided or (segment.words and segment.mwes is None):
            tally.add(f"with undecided words, which in {format} look like no MWE; cupt keeps them", segment.line)
        yield segment
    for message in tally.messages() if is_annotated else ():
        warnings.warn(message, InputWarning, stacklevel=2)


@rare_collections()
def convert_files(
    paths: Sequence[Path],
    output: Path | None,
    format: str | None,
    reading: ReadOptions,
    *,
    model: StrPath | None = None,
    template: Path | None = None,
    min_count: int = 1,
    warn: Progress = quiet,
) -> None:
    """What `indicmwe convert` does. The CRF++ template of a training format goes beside the output by default."""
    options = replace(write_options(output, format, reading.joiner, min_count), converting=True)
    format, reading = options.format, reading_for(options, output or "-", reading)
    if template and format not in TRAINING_COLUMNS:
        raise InputError(f"--template goes with --to {', '.join(TRAINING_COLUMNS)}")
    if format in TRAINING_COLUMNS and output and not template and not is_stream(output):
        template = output.with_name(output.name + ".template")
    paths = expand_paths(paths)
    check_outputs([output, template] if template else [output], [*paths, model])

    def sources() -> Iterator[Source]:
        for source in open_corpus(paths, reading, annotated=True):
            if source.as_lines and source.format in ("tagged", "columns", "ssf"):
                warn(f"{source.name}: the POS tags are kept; for the words alone, add --from {source.format}")
            yield source

    with open_output(output) as file, packed_as(options.container, paths, file) as out:
        dropped = convert(sources(), out, options, reading.language.code if reading.language else None, model)
        if template:
            write_text_file(template, [crfpp_template(format)])
    if message := dropped.message(format):
        warn(message)


@cache
def _bundled_counts(code: str, is_open: bool) -> CountKeys | None:
    """The words that a model knows decide how a typed word is cut, here as when the text was tagged."""
    name = bundled_name(code, is_open=is_open)
    return as_model(name).count_keys if name in bundled_names() else None


def annotated_batches(
    segments: Iterable[Segment], language: Language, analyse: Callable[[Sequence[Segment]], Batch] | None = None
) -> Iterator[Batch]:
    """Without `analyse`, such as a tagger's, the batches have tokens but no POS or lemmas of ours.

    They may go on to any model, so the words are then cut as the open one would cut them.
    """
    return map(_annotator(language, analyse, is_open=True), in_batches(segments))


def _annotator(
    language: Language, analyse: Callable[[Sequence[Segment]], Batch] | None, *, is_open: bool = False
) -> Callable[[Sequence[Segment]], Batch]:
    count_keys = None if analyse else _bundled_counts(language.code, is_open)
    tokeniser = Tokeniser(language, count_keys)

    def annotate(segments: Sequence[Segment]) -> Batch:
        nonlocal tokeniser
        if len(tokeniser.vocabulary) > _MAX_REMEMBERED_WORDS:
            tokeniser = Tokeniser(language, count_keys)
        batch = (analyse or tokeniser.batch)(segments)
        table = batch.mwes = batch.annotated_mwes()
        # Where we would end a sentence inside an MWE, the annotation knows better.
        bounds = batch.sentence_bounds
        spanning = np.sort(table.firsts).searchsorted(bounds) - np.sort(table.lasts).searchsorted(bounds)
        batch.sentence_bounds = bounds[spanning == 0]
        return batch

    return annotate
