"""One column of a parallel TSV. Cells are cut at tabs alone, so quotation marks are text."""

from collections.abc import Iterable, Iterator

from indicmwe.core.segment import Segment
from indicmwe.readers.contexts import Frame
from indicmwe.readers.input_file import InputFile, pick_side

_TITLE_ROWS = 10


def read_tsv(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    """The header, and rows too short to have the column, pass through whole."""
    index, skipped = _find_column(file)
    for number, line in enumerate(lines, 1):
        cells = line.split("\t", index + 1)
        if number <= skipped or index >= len(cells):
            yield Segment("", number, file_context=Frame("tsv", line, "\n"))
            continue
        start = sum(map(len, cells[:index])) + index
        frame = Frame("tsv", line[:start], line[start + len(cells[index]) :] + "\n")
        yield Segment(cells[index], number, file_context=frame)


def _find_column(file: InputFile) -> tuple[int, int]:
    """Its index, and the number of lines up to and with the header that names it."""
    rows, column = [line.split("\t", 1000) for line in file.head], file.options.column
    width = max(map(len, rows), default=0)
    if not rows:
        return 0, 0
    if column is None:
        texts = {str(i + 1): " ".join(row[i] for row in rows if i < len(row)) for i in range(width)}
        column = pick_side(texts, file, "column", "--column")
    if column.isdecimal():
        if not 1 <= int(column) <= width:
            raise file.error(f"there is no column {column}; the tab-separated columns are numbered 1 to {width}", 1)
        return int(column) - 1, 0
    for number, row in enumerate(rows[:_TITLE_ROWS], 1):
        if column.casefold() in (names := [cell.strip('" ').casefold() for cell in row]):
            return names.index(column.casefold()), number
    found = ", ".join(cell[:20] for cell in rows[0][:10])
    raise file.error(f"no tab-separated column is named {column!r}; the first row has {found}", 1)
