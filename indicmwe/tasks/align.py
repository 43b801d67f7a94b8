"""Gives the MWEs of a parallel text their English words, and makes a bilingual glossary of them."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.errors import InputError, InputWarning, check_choice
from indicmwe.core.files import StrPath, suffix_of
from indicmwe.core.garbage import rare_collections
from indicmwe.core.mwe import MweTable
from indicmwe.core.segment import Segment, in_batches
from indicmwe.formats import format_of_name
from indicmwe.jobs.languages import by_language, whole
from indicmwe.jobs.workers import usable_cores
from indicmwe.model.choice import AnyModel, ModelChoice
from indicmwe.model.file import Model
from indicmwe.parallel import LEAST_CONFIDENCE
from indicmwe.parallel.aligner import Aligner
from indicmwe.parallel.glossary import Glossary, GlossaryRow
from indicmwe.parallel.glossary_files import COLUMNS, as_page, as_tbx, cells_of_row, refuse_losing_corrections
from indicmwe.parallel.hints import glossed
from indicmwe.parallel.lines import AlignedLine, aligned_lines, as_jsonl
from indicmwe.parallel.pairs import Lined, Named, ParallelCorpus, open_parallel, open_two, paths_or_items
from indicmwe.parallel.pieces import EMPTY, TOO_LONG, UNRELATED, PairBlock
from indicmwe.pipeline import Options, Tagger, tagging_options
from indicmwe.readers.corpus import read_options
from indicmwe.readers.sample import STREAM_CHARACTERS, first_segments
from indicmwe.readers.tally import Tally
from indicmwe.tokens.batch import Batch
from indicmwe.writers.output import check_outputs, open_output, write_text_file
from indicmwe.writers.tables import save_table, table_suffix

ALIGNED_FORMATS = ("jsonl", "glossary", "tbx", "html")
_TABLES = (".tsv", ".csv", ".xlsx")


class _Least(NamedTuple):
    """What a row of a glossary must have."""

    mentions: int
    confidence: float

    def checked(self) -> "_Least":
        if not 0 <= self.confidence <= 1:
            raise InputError(f"the minimum confidence must be between 0 and 1, not {self.confidence}")
        return self


_USUAL = _Least(1, LEAST_CONFIDENCE)


class Alignment:
    """Iterating gives each line with `text`, `english` and `mwes`, each of which has a `target` or None.

    `pairs` counts the lines. `empty`, `too_long` and `unrelated` count those that got no links, by the cause.
    """

    def __init__(self, aligner: Aligner, inputs: list[StrPath]) -> None:
        self._known, self._inputs = aligner.english_words.forms, inputs
        self._blocks: list[PairBlock] | None = None
        self.pairs = self.empty = self.too_long = self.unrelated = 0

    def _kept(self) -> list[PairBlock]:
        if self._blocks is None:
            raise InputError("the lines went to the output, and were not kept; call align without one")
        return self._blocks

    def __len__(self) -> int:
        return self.pairs

    def __iter__(self) -> Iterator[AlignedLine]:
        return chain.from_iterable(map(aligned_lines, self._kept()))

    @rare_collections()
    def glossary(self, min_count: int = 1, min_confidence: float = LEAST_CONFIDENCE) -> list[GlossaryRow]:
        """A row for each expression, the commonest first. A warning counts those left out for their confidence."""
        return list(self._rows(self._kept(), _Least(min_count, min_confidence).checked()))

    @rare_collections()
    def save(
        self,
        path: StrPath | None,
        format: str | None = None,
        min_count: int = 1,
        min_confidence: float = LEAST_CONFIDENCE,
    ) -> None:
        """Write jsonl, glossary, tbx or html. Without a `format`, the name decides."""
        least = _Least(min_count, min_confidence).checked()
        self._write(self._kept(), path, _checked_format(path, format, least, self._inputs), least)

    def _rows(self, blocks: Iterable[PairBlock], least: _Least) -> Iterator[GlossaryRow]:
        expressions = doubtful = 0
        with closing(Glossary(self._known)) as glossary:
            for block in blocks:
                for piece in block.pieces:
                    glossary.add(piece)
            for row in glossary.rows(least.mentions):
                expressions += 1
                if row.confidence >= least.confidence:
                    yield row
                else:
                    doubtful += 1
        if doubtful:
            _warn(
                f"left {doubtful:,} of {expressions:,} expressions out of the glossary, for a confidence below "
                f"{least.confidence}; --min-confidence 0 keeps them"
            )

    def _write(self, blocks: Iterable[PairBlock], path: StrPath | None, format: str, least: _Least) -> None:
        if format == "jsonl":
            with open_output(path) as out:
                out.writelines(map(as_jsonl, blocks))
            return
        rows = self._rows(blocks, least)
        rows = chain(list(islice(rows, 1)), rows)  # all input is read by then, so a bad one leaves no header behind
        if format == "glossary":
            save_table(path, COLUMNS, map(cells_of_row, rows))
        else:
            write_text_file(path, as_tbx(rows) if format == "tbx" else as_page(rows))

    def _counted(self, blocks: Iterable[PairBlock]) -> Iterator[PairBlock]:
        tallies: dict[str, Tally] = {}
        for block in blocks:
            tally = tallies.setdefault(block.name, Tally(block.name))
            lines = block.in_order([list(zip(piece.pairs, piece.faults, strict=True)) for piece in block.pieces])
            for pair, fault in lines:
                if fault:
                    tally.add(f"{fault}, left without links", pair.line)
            counts = Counter(fault for _, fault in lines)
            self.pairs += len(lines)
            self.empty += counts[EMPTY]
            self.too_long += counts[TOO_LONG]
            self.unrelated += counts[UNRELATED]
            yield block
        for message in chain.from_iterable(tally.messages() for tally in tallies.values()):
            _warn(message)


@rare_collections()
def align(
    corpus: ParallelCorpus | None = None,
    output: StrPath | None = None,
    *,
    pair: tuple[Lined, Lined] | None = None,
    format: str | None = None,
    min_count: int = 1,
    min_confidence: float = LEAST_CONFIDENCE,
    model: AnyModel | None = None,
    lang: str | None = None,
    lexicons: Iterable[StrPath] | StrPath = (),
    tags: Iterable[str] | str = (),
    without: Iterable[str] | str = (),
    input_format: str | None = None,
    column: str | int | None = None,
    field: str | None = None,
    english: str | int | None = None,
    errors: str = "strict",
    progress: Callable[[int], None] = lambda pairs: None,
) -> Alignment:
    """Find the English words of each MWE in a parallel text, as `indicmwe align` does, and with its options.

    A corpus is one or more files, `(text, english)` tuples, or results of `read` or `pipe` for a parallel file.
    `pair` is two files, or two lists of lines, in its place. With an `output` ("-" is standard output) the result is
    written as it comes, and only counts are kept, so that a corpus of any size fits in memory.
    `progress` is told how many more pairs have been tagged.
    """
    if (corpus is None) == (pair is None):
        raise InputError("give either parallel files, or --pair with two files")
    least = _Least(min_count, min_confidence).checked()
    if output is None and (format or least != _USUAL):
        raise InputError("format, min_count and min_confidence go with an output; or give them to the result's `save`")
    models = ModelChoice(model, lang)
    options = tagging_options("hybrid", lexicons, (), tags, False, 0, "given", without)
    check_choice("way with invalid bytes", errors, ("strict", "replace"))
    reading = read_options(models.language, input_format, column, field, errors=errors)
    paths, items = paths_or_items(() if corpus is None else corpus)
    inputs = [*paths, *options.lexicons, *(one for one in (*(pair or ()), model) if isinstance(one, str | os.PathLike))]
    format = _checked_format(output, format, least, inputs)

    jit.compile_from_now_on()
    aligner = Aligner(usable_cores())
    sources = [open_two(*pair, reading)] if pair else open_parallel(paths or items, reading, str(english or ""))
    result = Alignment(aligner, inputs)
    blocks = result._counted(aligner.align(_tagged(sources, models, options, aligner, progress)))
    if output is None:
        result._blocks = list(blocks)
    else:
        result._write(blocks, output, format, least)
    return result


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


def _checked_format(path: StrPath | None, format: str | None, least: _Least, inputs: list[StrPath]) -> str:
    """Refuses, before any work is done, what could not be written at its end."""
    named = "glossary" if suffix_of(path or "") in _TABLES else format_of_name(path)
    format = check_choice("output format", format or (named if named in ALIGNED_FORMATS else "jsonl"), ALIGNED_FORMATS)
    if least != _USUAL and format == "jsonl":
        raise InputError("--min-count and --min-confidence go with the formats that list MWEs: glossary, tbx, html")
    if path is not None:
        if format == "glossary":
            table_suffix(path)
        check_outputs([path], inputs)
        refuse_losing_corrections(path)
    return format


def _tagged(
    sources: Iterable[Named], models: ModelChoice, options: Options, aligner: Aligner, progress: Callable[[int], None]
) -> Iterator[PairBlock]:
    taggers: dict[str, Tagger] = {}
    # Asking for other MWEs than those that came with the text means tagging it afresh.
    keeps_given = not (options.lexicons or options.tags or options.without)

    def annotator(model: Model) -> Callable[[Sequence[Segment]], Batch]:
        if (code := model.language.code) not in taggers:
            taggers[code] = Tagger(model, options)
            hints = glossed(taggers[code])
            aligner.hint(taggers[code].analyse([Segment(text) for text, _ in hints]), [gloss for _, gloss in hints])
        return partial(_with_given_mwes, taggers[code]) if keeps_given else taggers[code].annotate

    for name, pairs in sources:
        sample = first_segments(pairs, STREAM_CHARACTERS)
        annotate = annotator(models.model_for(sample.text, name, _warn))
        for segments in in_batches(chain(sample.segments, pairs)):
            batch = annotate(segments)
            parts = whole(batch) if models.model else by_language(batch, lambda code: annotator(models.bundled(code)))
            yield PairBlock(name, [aligner.piece(*part) for part in parts])
            progress(len(segments))


def _with_given_mwes(tagger: Tagger, segments: list[Segment]) -> Batch:
    """A segment that has come with MWEs keeps just those."""
    batch = tagger.annotate(segments)
    is_given = np.array([segment.mwes is not None for segment in segments])
    if is_given.any():
        found = batch.mwes.take(~is_given[batch.segment_of(batch.mwes.firsts)])
        batch.mwes = MweTable.concatenate([found, batch.annotated_mwes()]).in_text_order()
    return batch
