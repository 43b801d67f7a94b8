"""Writes tables that spreadsheets open safely: TSV, or CSV or a workbook if the file's name says so."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath, suffix_of
from indicmwe.readers.sheets import is_workbook, open_workbook
from indicmwe.writers.output import open_output

SPREADSHEET_ROWS = 1_048_575  # below the header
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NOT_TABLES = {".json", ".jsonl", ".html", ".tbx", ".parquet", ".xls", ".ods"}
_ROWS_AT_ONCE = 10_000

TableRows = Iterable[Sequence[object]]


def write_table(header: Sequence[str], rows: TableRows) -> str:
    """TSV with the BOM by which Excel knows UTF-8. Text that would run as a formula gets an apostrophe."""
    return "".join(_pieces(header, rows, "\t"))


def _pieces(header: Sequence[str], rows: TableRows, delimiter: str) -> Iterator[str]:
    yield "\ufeff"
    left = chain([header], rows)
    while some := list(islice(left, _ROWS_AT_ONCE)):
        out = io.StringIO()
        writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
        writer.writerows([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in some)
        yield out.getvalue()


def _as_text(cell: str) -> str:
    cell = " ".join(cell.split())
    return "'" + cell if cell.startswith(_FORMULA_STARTS) else cell


def table_suffix(path: StrPath | None) -> str:
    suffix = suffix_of(path or "-")
    if suffix in _NOT_TABLES:
        raise InputError(f"a list cannot be written as {suffix}; name it .tsv, .csv or .xlsx", path)
    return suffix


def save_table(path: StrPath | None, header: Sequence[str], rows: TableRows, sheets: Collection[str] = ()) -> None:
    """The rows must hold the decisions of the file that they replace. Of a workbook, they replace only `sheets`."""
    suffix = table_suffix(path)
    book = _workbook(path, header, rows, sheets) if path and suffix == ".xlsx" else None
    with open_output(path, keeps_decisions=True) as out:
        if book:
            book.save(out)
        else:
            pieces = _pieces(header, rows, "," if suffix == ".csv" else "\t")
            out.writelines(piece.encode(errors="backslashreplace") for piece in pieces)


def _workbook(path: StrPath, header: Sequence[str], rows: TableRows, replaced: Collection[str]) -> Any:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell

    book = Workbook(write_only=True)  # which needs far less memory
    if replaced and is_workbook(path) and len(open_workbook(path, read_only=True).sheetnames) > len(replaced):
        book = open_workbook(path)
        for title in replaced:
            del book[title]
    sheet = book.create_sheet(next(iter(replaced), "list"), 0)
    sheet.freeze_panes, sheet.column_dimensions["A"].width = "B2", 30

    def text_cell(text: str) -> Any:
        cell = Cell(sheet, 1, 1, ILLEGAL_CHARACTERS_RE.sub(" ", text))
        cell.data_type = "s"  # or "=1+1" would be a formula, and "#N/A" an error
        return cell

    for count, row in enumerate(chain([header], rows)):
        if count > SPREADSHEET_ROWS:
            raise InputError(f"a workbook holds only {SPREADSHEET_ROWS:,} rows; use --min-count, or .tsv", path)
        sheet.append([(text_cell(cell) if cell else None) if isinstance(cell, str) else cell for cell in row])
    return book
