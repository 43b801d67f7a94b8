"""What TSV and CSV share: one column is read, and the rows that do not fit are counted."""

from collections.abc import Sequence

from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.input_file import InputFile, pick_side

MAX_CELL_LINES = 200  # after which a quotation mark is taken for one that was never closed
_TITLE_ROWS = 10


def find_column(rows: list[list[str]], file: InputFile, separated: str) -> tuple[int, int]:
    """Its index, and the number of rows up to and with the header that names it."""
    column, width = file.options.column, max(map(len, rows), default=0)
    if not rows:
        return 0, 0
    if column is None:
        column = pick_side(_column_texts(rows), file, "column", "--column")
    if column.isdecimal():
        if not 1 <= int(column) <= width:
            raise file.error(f"there is no column {column}; the {separated} columns are numbered 1 to {width}", 1)
        return int(column) - 1, 0
    for number, row in enumerate(rows[:_TITLE_ROWS], 1):
        if column.casefold() in (names := [cell.strip('" ').casefold() for cell in row]):
            return names.index(column.casefold()), number
    found = ", ".join(cell[:20] for cell in rows[0][:10])
    raise file.error(f"no {separated} column is named {column!r}; the first row has {found}", 1)


def _column_texts(rows: list[list[str]]) -> dict[str, str]:
    """By number. Rows with more or fewer cells than the others, whose text may be out of place, have no say."""
    width = usual_width(rows)
    even = [row for row in rows if len(row) == width]
    rows = even if any(has_non_latin_letters(cell) for row in even for cell in row) else rows
    widest = max(map(len, rows), default=0)
    return {str(i + 1): " ".join(row[i] for row in rows if i < len(row)) for i in range(widest)}


def usual_width(rows: list[list[str]]) -> int:
    """Of the rows that have several cells; of two that are as common, the first."""
    widths = [len(row) for row in rows if len(row) > 1]
    return max(dict.fromkeys(widths), key=widths.count, default=1)


def count_misfit(cells: Sequence[str], index: int, line: int, file: InputFile) -> None:
    """For a row of an unusual width."""
    if index >= len(cells):
        if any(map(str.strip, cells)):
            file.tally.add(f"without a column {index + 1}, passed over", line)
    elif any(has_non_latin_letters(cell) for i, cell in enumerate(cells) if i != index):
        file.tally.add(f"with a cell too many or too few, where text outside column {index + 1} was passed over", line)
