"""Cuts files into blocks, the unit of work of a worker."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.core.files import compression_of
from indicmwe.core.segment import Segment, in_batches
from indicmwe.jobs.job import Job, models_of
from indicmwe.jobs.report import Report
from indicmwe.readers.source import Source, open_source

_COLUMNS = [attrgetter(column.name) for column in fields(Segment)]


@dataclass
class Block:
    """Some segments of a file. The last block of a file says so in its report, or holds the error that ended it."""

    file: int  # its place among the inputs
    name: str
    language: str = ""
    report: Report = field(default_factory=Report)
    segments: list[Segment] = field(default_factory=list)

    def __reduce__(self) -> tuple[Any, ...]:
        # A list of lines and lists of mostly None pickle many times as fast as Segment objects.
        columns = [list(map(column, self.segments)) for column in _COLUMNS]
        return _from_columns, (self.file, self.name, self.language, self.report, columns)


def _from_columns(file: int, name: str, language: str, report: Report, columns: list[list[Any]]) -> Block:
    return Block(file, name, language, report, list(map(Segment, *columns)))


def size_of(path: Path) -> int:
    """0 for a stream."""
    return path.stat().st_size if str(path) != "-" and path.is_file() else 0


def read_blocks(job: Job, file: int, path: Path) -> Iterator[Block]:
    models = models_of(job)
    warnings: list[str] = []
    size_left = size_of(path)
    try:
        source = open_source(path, replace(job.read, language=models.language))
        language = models.model_for(source.sample, source.name, warnings.append).language.code
        bytes_per_character = _bytes_per_character(source, path)
        batches = in_batches(source.segments)
        segments, following = next(batches, []), next(batches, None)
        while following:
            size = min(size_left, int(bytes_per_character * sum(map(len, map(attrgetter("text"), segments)))))
            size_left -= size
            yield Block(file, source.name, language, Report(size=size, warnings=warnings), segments)
            segments, following, warnings = following, next(batches, None), []
        yield Block(file, source.name, language, Report(files=1, size=size_left, warnings=warnings), segments)
    except InputError as error:
        if error.source is None:  # the options are at fault, not this file
            raise
        yield Block(file, str(path), report=Report(size=size_left, errors=[error]))


def _bytes_per_character(source: Source, path: Path) -> float:
    """For showing progress within a file; 0 where the text is no guide to the file's size."""
    if source.format != "text" or compression_of(path) or not source.sample:
        return 0
    return len(source.sample.encode(errors="replace")) / len(source.sample)
