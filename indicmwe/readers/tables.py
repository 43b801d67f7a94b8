"""Reads word lists as people and spreadsheets save them."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import NamedTuple

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath, suffix_of
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.list_columns import header_width
from indicmwe.readers.sheets import HEAD_ROWS, HeaderWidth, NumberedRow, Sheet, read_sheets

_NO_ENTRIES = ("#", "```", "sep=")  # a comment, a fence round pasted text, and a hint for Excel


class Table(NamedTuple):
    header: list[str] | None  # in lower case
    rows: list[NumberedRow]  # none is blank or a # comment


class WordList(NamedTuple):
    headings: list[str]  # as they are written; none if there is no header
    rows: list[NumberedRow]
    source: str
    title: str  # of its sheet, in a workbook


def read_table(path: StrPath, key_names: Collection[str]) -> Table:
    """The first sheet. A header is a row with one of `key_names` in it; any title above it is skipped."""

    def width(cells: list[str]) -> int:
        return sum(map(bool, cells)) * any(cell.strip().lower() in key_names for cell in cells)

    headings, rows = under_header(next(read_sheets(path, width)).rows, width)
    return Table([heading.lower() for heading in headings] or None, list(rows))


def read_lists(path: StrPath) -> list[WordList]:
    """Each sheet that is a list of expressions. Beside one with a header, those without are taken for notes."""
    if suffix_of(path) == ".tbx":
        raise InputError("a termbase cannot be read as a list; use the glossary as a table (.tsv, .csv or .xlsx)", path)
    tables = [_word_list(sheet) for sheet in read_sheets(path, header_width)]
    native = [table for table in tables if any(has_non_latin_letters("".join(cells)) for _, cells in table.rows)]
    return [table for table in tables if table.headings] or native or tables[:1]


def _word_list(sheet: Sheet) -> WordList:
    headings, rows = under_header(sheet.rows, header_width)
    return WordList(headings, list(rows), sheet.source, sheet.title)


def under_header(rows: Iterator[NumberedRow], width: HeaderWidth) -> tuple[list[str], Iterator[NumberedRow]]:
    head, headings = list(islice(rows, HEAD_ROWS)), []
    native = [i for i, (_, cells) in enumerate(head) if has_non_latin_letters("".join(cells))]
    # Among the entries, हिंदी is one of them and no heading.
    widths = [width(cells) * (i not in native[2:] or "expression" in cells) for i, (_, cells) in enumerate(head)]
    if any(widths):
        at = widths.index(max(widths))
        below = max((sum(map(bool, cells)) for _, cells in head[at + 1 :]), default=0)
        if widths[at] > 1 or below < 2:  # or else it is a title, such as "Idioms", over several columns
            headings = head[at][1]
        # Sorting a sheet can move rows above the header, where only titles belong.
        head = [row for row in head[:at] if _is_like_entry(row[1])] + head[at + 1 :]
    return headings, (row for row in chain(head, rows) if not row[1][0].startswith(_NO_ENTRIES))


def _is_like_entry(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1 and has_non_latin_letters("".join(cells))
