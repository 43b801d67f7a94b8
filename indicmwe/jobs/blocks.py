"""Cuts files into blocks, the unit of work of a worker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from indicmwe.core.bulk import Bulk
from indicmwe.core.errors import InputError
from indicmwe.core.files import compression_of
from indicmwe.core.progress import Progress
from indicmwe.core.segment import Segment, in_batches
from indicmwe.jobs.job import Job, models_of
from indicmwe.jobs.report import Report
from indicmwe.language.recognition import bundled_languages
from indicmwe.language.scripts import main_script
from indicmwe.model.choice import ModelChoice
from indicmwe.readers.sample import FILE_CHARACTERS, first_segments
from indicmwe.readers.source import Source, bulk_batches, open_source
from indicmwe.writers.containers import reframed

_ONLY_TEXT_AND_MWES = ("inline", "joined", "jsonl")  # is what these write of a .cupt
_COLUMNS = [attrgetter(column.name) for column in fields(Segment)]


@dataclass
class Block:
    """Some segments of a file. The last block of a file says so in its report, or holds the error that ended it."""

    file: int  # its place among the inputs
    name: str
    language: str = ""
    report: Report = field(default_factory=Report)
    segments: Sequence[Segment] = field(default_factory=list)
    awaited: bool = False  # the input has paused after it, perhaps for its answer

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self.segments, Bulk):
            return Block, (self.file, self.name, self.language, self.report, self.segments, self.awaited)
        # A list of lines and lists of mostly None pickle many times as fast as Segment objects.
        columns = [list(map(column, self.segments)) for column in _COLUMNS]
        return _from_columns, (self.file, self.name, self.language, self.report, columns, self.awaited)


def _from_columns(
    file: int, name: str, language: str, report: Report, columns: list[list[Any]], awaited: bool
) -> Block:
    return Block(file, name, language, report, list(map(Segment, *columns)), awaited)


def size_of(path: Path) -> int:
    """0 for a stream."""
    return path.stat().st_size if str(path) != "-" and path.is_file() else 0


def read_blocks(job: Job, file: int, path: Path) -> Iterator[Block]:
    models = models_of(job)
    warnings: list[str] = []
    size_left = size_of(path)
    try:
        keeps_rows = bool(job.write.container) or job.write.format not in _ONLY_TEXT_AND_MWES
        options = replace(job.read, language=models.language, keeps_rows=keeps_rows)
        source = open_source(path, options, warn=warnings.append)
        read_so_far = len(warnings)
        language = _FileLanguage(models, source, warnings.append)
        bytes_per_character = _bytes_per_character(source, path)
        batches: Iterator[Sequence[Segment]]
        if source.in_bulk and not job.write.container:
            del warnings[:read_so_far]  # the second reading gives them again
            batches = bulk_batches(source, path, warnings.append)
        else:
            batches = in_batches(reframed(source.segments, job.write.container, source.name), paused=source.paused)
        for segments, awaited, is_last in _with_prospects(batches, source):
            estimate = int(bytes_per_character and bytes_per_character * _characters(segments))
            size = size_left if is_last else min(size_left, estimate)
            code = language.of(segments, is_last)
            report = Report(files=int(is_last), size=size, warnings=warnings[:])
            size_left -= size
            warnings.clear()
            yield Block(file, source.name, code, report, segments, awaited)
    except InputError as error:
        if error.source is None:  # the options are at fault, not this file
            raise
        yield Block(file, str(path), report=Report(size=size_left, errors=[error]))


def _characters(segments: Sequence[Segment]) -> int:
    return len(segments.text) if isinstance(segments, Bulk) else sum(map(len, map(attrgetter("text"), segments)))


def _with_prospects(
    batches: Iterator[Sequence[Segment]], source: Source
) -> Iterator[tuple[Sequence[Segment], bool, bool]]:
    """Each with whether it is awaited, and whether it is the last. One that is awaited cannot wait to learn that."""
    held: Sequence[Segment] = []
    awaited = False
    for batch in batches:
        if held:
            yield held, False, False
        awaited = bool(source.paused and source.paused())
        held = [] if awaited else batch
        if awaited:
            yield batch, True, False
    yield held, awaited, True


class _FileLanguage:
    """A pipe that pauses may bring nothing but English at first, and is not refused for that until it ends so."""

    def __init__(self, models: ModelChoice, source: Source, warn: Progress) -> None:
        self._models, self._source, self._warn = models, source, warn
        self._usable = [models.language] if models.language else bundled_languages()
        self._code = self._checked(source.sample) if source.is_sample_enough or not source.paused else ""

    def of(self, segments: Sequence[Segment], is_last: bool) -> str:
        if not self._code:
            text = first_segments(segments, FILE_CHARACTERS).text
            if main_script(text) in [language.script for language in self._usable]:
                self._code = self._checked(text)
            elif is_last:
                self._code = self._checked(self._source.sample)
        return self._code or self._usable[0].code

    def _checked(self, text: str) -> str:
        return self._models.model_for(text, self._source.name, self._warn).language.code


def _bytes_per_character(source: Source, path: Path) -> float:
    """For showing progress within a file; 0 where the text is no guide to the file's size."""
    if source.format != "text" or compression_of(path) or not source.sample:
        return 0
    return len(source.sample.encode(errors="replace")) / len(source.sample)
