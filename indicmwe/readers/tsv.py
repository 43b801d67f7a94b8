"""One column of a parallel TSV. Cells are cut at tabs alone, so quotation marks are text.

Only a cell that a spreadsheet has quoted for the sake of a line break in it goes on over the end of its line.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from indicmwe.core.segment import Segment
from indicmwe.readers.contexts import Frame, framed_segment
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.rows import MAX_CELL_LINES, count_misfit, find_column, usual_width

_INSIDE_QUOTES = r'(?:[^"\t]++|"")*+'
_OPENS = re.compile(rf'"{_INSIDE_QUOTES}')
_GOES_ON = re.compile(_INSIDE_QUOTES)
_CLOSES = re.compile(rf'{_INSIDE_QUOTES}"(?:\t|$)')


def read_tsv(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    """The header, and rows too short to have the column, pass through whole."""
    cut = [line.split("\t", 1000) for line in file.head]
    width = usual_width([cells for cells in cut if not any(cell.count('"') % 2 for cell in cells)])
    head = [row.split("\t", 1000) for _, row in _rows(file.head, width, lambda: False)]
    index, skipped = find_column(head, file, "tab-separated")
    width = usual_width(head)
    for count, (number, row) in enumerate(_rows(lines, width, file.paused), 1):
        cells = row.split("\t")
        if count <= skipped or len(cells) != width or index >= width:
            if count > skipped:
                count_misfit(cells, index, number, file)
            if count <= skipped or index >= len(cells):
                yield Segment("", number, file_context=Frame("tsv", row, "\n"))
                continue
        text, after = cells[index], "\t".join(["", *cells[index + 1 :]]) + "\n" if len(cells) > index + 1 else "\n"
        before = row[: len(row) + 1 - len(after) - len(text)]
        yield framed_segment(text, number, ("tsv", before, after, str, "\t", "", True))


def _rows(lines: Iterable[str], width: int, paused: Callable[[], bool]) -> Iterator[tuple[int, str]]:
    """Each with its line. Lines are joined only if they then make a row as wide as the others."""
    numbered = enumerate(lines, 1)
    ahead: deque[tuple[int, str]] = deque()

    def following() -> Iterator[str]:
        yield from [line for _, line in ahead]
        while not paused() and (pair := next(numbered, None)):
            ahead.append(pair)
            yield pair[1]

    while pair := ahead.popleft() if ahead else next(numbered, None):
        number, line = pair
        if '"' in line and _leaves_open(line):
            rest = _rest_of_row(following())
            row = "\n".join([line, *rest])
            if rest and width in (1, row.count("\t") + 1):
                pair = number, row
                for _ in rest:
                    ahead.popleft()
        yield pair


def _leaves_open(line: str) -> bool:
    return bool(_OPENS.fullmatch(line, line.rfind("\t") + 1))


def _rest_of_row(lines: Iterator[str]) -> list[str]:
    """Up to the line that closes the last quoted cell; none if the quotation mark was just text."""
    rest = []
    for line in islice(lines, MAX_CELL_LINES):
        rest.append(line)
        if _CLOSES.match(line):
            if not ("\t" in line and _leaves_open(line)):
                return rest
        elif not _GOES_ON.fullmatch(line):
            break
    return []
