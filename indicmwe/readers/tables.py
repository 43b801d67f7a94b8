"""Reads word lists as people and spreadsheets save them."""

import csv
import re
from collections.abc import Collection
from typing import NamedTuple

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.readers.lines import display_name, read_lines

_DELIMITERS = "\t;,"
_LINES_SAMPLED = 30
MAX_ROWS = 2_000_000


class Table(NamedTuple):
    header: list[str] | None  # in lower case
    rows: list[tuple[int, list[str]]]  # each with its line number; none is blank or a # comment


def read_table(path: StrPath, key_names: Collection[str]) -> Table:
    """A header is a row with one of `key_names` in it; any title above it is skipped."""
    name, lines = display_name(path), []
    for line in read_lines(path):
        lines += line.split("\r")  # as Excel for the Mac ends lines
        if len(lines) > MAX_ROWS:
            raise InputError(f"the list is over the limit of {MAX_ROWS:,} rows", name)
    skipped, header, delimiter = _layout(lines[:_LINES_SAMPLED], key_names)
    reader = csv.reader((line + "\n" for line in lines[skipped:]), delimiter=delimiter, strict=True)
    rows, number = [], skipped + 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]) and not cells[0].startswith("#"):
                rows.append((number, cells))
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"a cell that starts with a quotation mark must end with one ({error})", name, number
        ) from error
    return Table(header, rows)


def _layout(lines: list[str], key_names: Collection[str]) -> tuple[int, list[str] | None, str]:
    """The number of lines up to and with the header, the header, and the delimiter."""
    rows = [
        (i, [c.strip('" ').lower() for c in line.split(d)], d) for i, line in enumerate(lines, 1) for d in _DELIMITERS
    ]
    # An entry whose gloss is "term" is no header, and a title such as "Idioms" is not if a wider row follows.
    headers = [r for r in rows if r[1][0] in key_names or (r[1][0].isascii() and set(r[1]) & set(key_names))]
    if headers:
        return max(headers, key=lambda row: sum(map(bool, row[1])))
    # A proverb may hold a comma, but a further cell is empty or starts with a Latin tag or gloss.
    sample = "\n".join(lines)
    used = (d for d in _DELIMITERS if re.search("\t" if d == "\t" else f'(?m){d} ?("|[A-Za-z]|{d}|$)', sample))
    return 0, None, next(used, "\t")
