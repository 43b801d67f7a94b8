"""Writes tables that spreadsheets open safely."""

import csv
import io
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """TSV with the BOM by which Excel knows UTF-8. Text that would run as a formula gets an apostrophe."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return "\ufeff" + out.getvalue()


def _as_text(cell: str) -> str:
    cell = " ".join(cell.split())
    return "'" + cell if cell.startswith(_FORMULA_STARTS) else cell
