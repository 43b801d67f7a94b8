"""Cuts a file into rows of cells, be it a workbook or text with tabs, semicolons or commas."""

import csv
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath, suffix_of
from indicmwe.readers.lines import display_name, read_lines

MAX_ROWS = 2_000_000
MAX_WORKBOOK_BYTES = 2_000_000_000  # unpacked
HEAD_ROWS = 30  # a header is among so many first rows
_IN_NUMBER = re.compile(r"(?<=\d),(?=\d{2,3}\b)")  # 1,00,000
_QUOTED = re.compile(r'"[^"]*"')

NumberedRow = tuple[int, list[str]]
HeaderWidth = Callable[[list[str]], int]  # the filled cells of a row that is a header; 0 for any other


class Sheet(NamedTuple):
    source: str  # its file and, in a workbook of several, its title
    rows: Iterator[NumberedRow]  # none is blank
    title: str = ""


def is_workbook(path: StrPath) -> bool:
    """By its content or, if it is too damaged to tell, by its name."""
    if not Path(path).is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except zipfile.BadZipFile:
        with Path(path).open("rb") as file:
            return Path(path).suffix.lower() == ".xlsx" and file.read(2) == b"PK"
    except OSError:
        return False  # reading it as text will give the message


def read_sheets(path: StrPath, header_width: HeaderWidth, sampled: int = MAX_ROWS) -> Iterator[Sheet]:
    """Text is one sheet, whose delimiter its header shows or else its first `sampled` lines."""
    name = display_name(path)
    if not is_workbook(path):
        yield Sheet(name, _filled(_text_rows(path, header_width, sampled), name))
        return
    book = open_workbook(path, read_only=True, data_only=True)
    for sheet in book.worksheets:
        source = name if len(book.worksheets) == 1 else f"{name}[{sheet.title}]"
        yield Sheet(source, _filled(_workbook_rows(sheet, source), source), sheet.title)


def open_workbook(path: StrPath, **options: bool) -> Any:
    from io import BytesIO

    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(item.file_size for item in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise InputError(f"the workbook unpacks to over the limit of {MAX_WORKBOOK_BYTES:,} bytes", path)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it does not know
            return load_workbook(BytesIO(Path(path).read_bytes()), **options)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise InputError(f"the workbook is damaged: {error}", path) from error


def _workbook_rows(sheet: Any, source: str) -> Iterator[NumberedRow]:
    sheet.reset_dimensions()  # some programs state a size that is too small
    try:
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, ["" if value is None else str(value) for value in values]
    except Exception as error:
        raise InputError(f"the workbook is damaged: {error}", source) from error


def _filled(rows: Iterator[NumberedRow], source: str) -> Iterator[NumberedRow]:
    for number, cells in rows:
        if number > MAX_ROWS:
            raise InputError(f"the list is over the limit of {MAX_ROWS:,} rows", source)
        if any(cells := list(map(str.strip, cells))):
            yield number, cells


def _text_rows(path: StrPath, header_width: HeaderWidth, sampled: int) -> Iterator[NumberedRow]:
    lines = (part for line in read_lines(path) for part in line.split("\r"))  # as Excel for the Mac ends lines
    sample = list(islice(lines, sampled))
    delimiter = _header_delimiter(sample[:HEAD_ROWS], header_width) or _likeliest_delimiter(sample, path)
    ended = (line + "\n" for line in chain(sample, lines))
    reader, number = csv.reader(ended, delimiter=delimiter, strict=True), 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        cause = f"a cell that starts with a quotation mark must end with one ({error})"
        raise InputError(cause, display_name(path), number) from error


def _header_delimiter(lines: list[str], header_width: HeaderWidth) -> str:
    """Empty unless there is a header of several cells."""
    widths = {d: max((header_width(line.replace('"', "").split(d)) for line in lines), default=0) for d in "\t;,"}
    return max(widths, key=widths.__getitem__) if max(widths.values()) > 1 else ""


def _likeliest_delimiter(lines: list[str], path: StrPath) -> str:
    """A proverb may hold a comma, so one is a delimiter only if the file's name or the cells around it say so."""
    rows = {n: _QUOTED.sub('"', line.strip(" ")) for n, line in enumerate(lines, 1) if line.strip()[:1] not in "#"}
    if any("\t" in row.strip() for row in rows.values()):
        return "\t"
    suffix = suffix_of(path)

    def evidence(delimiter: str) -> tuple[int, int, int]:
        holding = [row for row in rows.values() if delimiter in row]
        beside_latin = re.compile(f'{delimiter} ?(["A-Za-z{delimiter}]|$)|^["A-Za-z][ -~]*{delimiter}')
        unspaced = sum(delimiter in _IN_NUMBER.sub("", row).replace(f"{delimiter} ", "") for row in holding)
        return (
            unspaced * (2 * unspaced > len(rows)),
            sum(bool(beside_latin.search(row)) for row in holding),
            len(holding) * (suffix == ".csv"),
        )

    return best if any(evidence(best := max(";,", key=evidence))) else "\t"
