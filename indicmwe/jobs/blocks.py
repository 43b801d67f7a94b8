"""Cuts files into blocks, the unit of work of a worker."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment, in_batches
from indicmwe.formats.source import Source, open_source
from indicmwe.jobs.job import Job, model_of
from indicmwe.jobs.report import Report
from indicmwe.text.language import LANGUAGES, SCRIPT

_NAMES = {"hi": "Hindi", "ur": "Urdu"}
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
    language = model_of(job, job.model).language if job.model else job.language
    size_left = size_of(path)
    try:
        source = open_source(path, replace(job.read, language=language))
        language, warnings = _language(job, source, language)
        bytes_per_character = _bytes_per_character(source, path)
        batches = in_batches(source.segments)
        segments, following = next(batches, []), next(batches, None)
        while following:
            size = min(size_left, int(bytes_per_character * sum(len(segment.text) + 1 for segment in segments)))
            size_left -= size
            yield Block(file, source.name, language, Report(size=size, warnings=warnings), segments)
            segments, following, warnings = following, next(batches, None), []
        yield Block(file, source.name, language, Report(files=1, size=size_left, warnings=warnings), segments)
    except InputError as error:
        if error.source is None:  # the options are at fault, not this file
            raise
        yield Block(file, str(path), report=Report(size=size_left, errors=[error]))


def _language(job: Job, source: Source, wanted: str | None) -> tuple[str, list[str]]:
    """The language to tag a file in, and any doubt about it."""
    language = source.language() or wanted or LANGUAGES[0]
    if job.language:
        doubt = f"{source.name}: the text looks like {_NAMES[language]}, but --lang is {job.language}"
        return job.language, [] if language == job.language or SCRIPT[job.language].search(source.sample) else [doubt]
    if wanted and language != wanted:
        cause = f"the text is {_NAMES[language]}, but the model is for {_NAMES[wanted]}"
        raise InputError(f"{cause}; give another model, or --lang {wanted} to tag it anyway", source.name)
    return language, []


def _bytes_per_character(source: Source, path: Path) -> float:
    """For showing progress within a file; 0 where the text is no guide to the file's size."""
    if source.format != "text" or path.suffix == ".gz" or not source.sample:
        return 0
    return len(source.sample.encode(errors="replace")) / len(source.sample)
