"""What an output's name decides: its format, and whether text goes into rows of CSV or TSV, a TMX, or Parquet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath, suffix_of
from indicmwe.core.segment import Segment
from indicmwe.formats import FORMATS, OUTPUT_FORMATS, format_of_name
from indicmwe.readers.contexts import Frame
from indicmwe.readers.csv_rows import quote, split_row, unquote
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.lines import is_stream
from indicmwe.writers.writer import WriteOptions

_CSV_LIST = "csv list"  # the container of a table that is written as TSV


def write_options(path: StrPath | None, format: str | None, joiner: str, min_count: int) -> WriteOptions:
    """From the options as users give them. What they leave open, the output's name decides."""
    format = check_choice("output format", format or format_of_name(path), OUTPUT_FORMATS)
    if min_count > 1 and not FORMATS[format].sums_up:
        lists = ", ".join(name for name in OUTPUT_FORMATS if FORMATS[name].sums_up)
        raise InputError(f"--min-count goes with the formats that list MWEs: {lists}")
    return WriteOptions(format, joiner, min_count=min_count, container=_container_of_name(path, format))


def reading_for(writing: WriteOptions, path: StrPath | None, reading: ReadOptions) -> ReadOptions:
    """What such an output asks of the readers. A `path` of None is a folder."""
    only_unmark = writing.converting and writing.format == "text" and writing.container in ("", "tsv")
    return replace(reading, only_unmark=only_unmark, promptly=bool(path and is_stream(path)))


def _container_of_name(path: StrPath | None, format: str) -> str:
    """Empty where the name says nothing of it, or the format has a shape of its own."""
    name = suffix_of(path or "")[1:]
    if name == "parquet" and not FORMATS[format].stays_in_place:
        raise InputError(f"the {format} format cannot go into a column of Parquet; name another kind of file", path)
    if name in ("xlsx", "xls", "ods", "docx", "pdf"):
        raise InputError(f"text cannot be written as .{name}; name a .csv, .tsv or .html file", path)
    if (format, name) == ("glossary", "csv"):
        return _CSV_LIST
    return name if FORMATS[format].stays_in_place and name in ("tsv", "csv", "tmx", "parquet") else ""


def packed_as(container: str, inputs: Sequence[Path], out: BinaryIO) -> AbstractContextManager[BinaryIO]:
    if container != "parquet":
        return _with_commas(out) if container == _CSV_LIST else nullcontext(out)
    from indicmwe.writers.parquet import into_parquet

    return into_parquet(inputs, out)


@contextmanager
def _with_commas(out: BinaryIO) -> Iterator[BinaryIO]:
    yield (table := io.BytesIO())
    rows = csv.reader(io.StringIO(table.getvalue().decode()), delimiter="\t")
    out.writelines((",".join(map(quote, row)) + "\n").encode() for row in rows)


def reframed(segments: Iterator[Segment], container: str, name: str) -> Iterator[Segment]:
    """The segments of the file `name`, each in a frame of this container."""
    return _reframed(segments, container, name) if container in ("tsv", "csv", "tmx") else segments


def _reframed(segments: Iterable[Segment], container: str, name: str) -> Iterator[Segment]:
    for segment in segments:
        frame = segment.file_context
        format = frame.format if isinstance(frame, Frame) else "text" if frame is None else ""
        if container == "tsv":  # any lines are a TSV
            segment.file_context = _as_tsv(frame) if format == "csv" else frame
        elif container == "csv" and format in ("text", "tsv"):
            segment.file_context = _as_csv(frame or Frame("tsv", "", "\n"))
        elif format != container:
            source = "a TMX" if container == "tmx" else "plain text, TSV or CSV"
            raise InputError(f"only {source} can be written as .{container}; name another kind of output", name)
        yield segment


def _as_csv(frame: Frame) -> Frame:
    return Frame("csv", _csv_cells(frame.before), _csv_cells(frame.after[:-1]) + "\n", _csv_cells, ",")


def _csv_cells(text: str) -> str:
    return ",".join(map(quote, text.split("\t")))


def _as_tsv(frame: Frame) -> Frame:
    before, after = (
        "\t".join(_tsv_cell(unquote(cell)) for cell in split_row(text, frame.delimiter) or ())
        for text in (frame.before, frame.after[:-1])
    )
    return Frame("tsv", before, after + "\n", _tsv_cell)


def _tsv_cell(text: str) -> str:
    return quote(text.replace("\t", " "), always=True) if "\n" in text else text.replace("\t", " ")
