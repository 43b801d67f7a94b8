"""One column of a parallel CSV. The rest of each row is kept as it was typed, which the `csv` module cannot do."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial

from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.readers.contexts import Frame
from indicmwe.readers.input_file import MAX_SENTENCE_CHARACTERS, InputFile
from indicmwe.readers.rows import count_misfit, find_column, usual_width

_HEADER = re.compile(r'"?[A-Za-z][\w.-]*"?(?:[,;]"?[A-Za-z][\w.-]*"?)+', re.ASCII)
_INSIDE_QUOTES = r'(?:[^"]++|"")*+'
_GOES_ON = re.compile(_INSIDE_QUOTES)


@cache
def _cell_pattern(delimiter: str) -> re.Pattern[str]:
    """A cell whose quotation marks do not enclose it has them as text. Group 1 is of a cell that is still open."""
    return re.compile(rf'(?:^|(?<={delimiter}))(?: *+"{_INSIDE_QUOTES}(?:"(?={delimiter}|\Z)|(\Z))|[^{delimiter}]*+)')


def split_row(row: str, delimiter: str) -> list[str] | None:
    """The cells with their quotation marks; None if the last goes on in the next line."""
    if '"' not in row:
        return row.split(delimiter)
    cells, at, match_cell = [], 0, _cell_pattern(delimiter).match
    while at <= len(row) and (match := match_cell(row, at)):
        if match[1] is not None:
            return None
        cells.append(match[0])
        at = match.end() + 1
    return cells


def unquote(cell: str) -> str:
    inner = cell.lstrip(" ")
    is_quoted = len(inner) > 1 and inner[0] == inner[-1] == '"' and _GOES_ON.fullmatch(inner, 1, len(inner) - 1)
    return inner[1:-1].replace('""', '"') if is_quoted else cell


def quote(text: str, delimiter: str = ",", always: bool = False) -> str:
    if always or delimiter in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def cells_around(frame: Frame, text: str) -> list[str]:
    """The cells of a row of TSV or CSV."""
    row = frame.around(text)[:-1]
    return row.split("\t") if frame.format == "tsv" else list(map(unquote, split_row(row, frame.delimiter) or ()))


def _rows(lines: Iterable[str], delimiter: str, file: InputFile) -> Iterator[tuple[int, list[str]]]:
    numbered = enumerate(lines, 1)
    for number, row in numbered:
        cells, pieces, size = split_row(row, delimiter), [row], 0
        while cells is None:
            _, line = next(numbered, (0, None))
            if line is None or (size := size + len(line) + 1) > MAX_SENTENCE_CHARACTERS:
                raise _unclosed(file, number)
            pieces.append(line)
            if split_row('"' + line, delimiter) is not None:
                cells = split_row("\n".join(pieces), delimiter)
                if not cells or any("\n" in cell and unquote(cell) == cell for cell in cells):
                    raise _unclosed(file, number)
        yield number, cells


def _unclosed(file: InputFile, line: int) -> InputError:
    return file.error(
        "a cell that starts with a quotation mark must end with one; if this is no CSV, add --from text", line
    )


def _head_rows(file: InputFile, delimiter: str) -> list[list[str]]:
    rows = []
    with suppress(InputError):  # the head may end within a cell
        for _, cells in _rows(file.head, delimiter, file):
            rows.append(list(map(unquote, cells)))
    return rows


def _evenness(file: InputFile, delimiter: str) -> float:
    """The share of rows that have the usual number of cells, if that is several."""
    rows = [row for row in _head_rows(file, delimiter) if any(row)]
    width = usual_width(rows)
    return sum(len(row) == width for row in rows) / len(rows) if width > 1 else 0


def _delimiter(file: InputFile) -> str:
    return max(";,", key=partial(_evenness, file))


def looks_like_csv(file: InputFile, *, is_named: bool) -> bool:
    """Prose has commas too, so without the user's or its name's word for it a CSV needs a header."""
    if not is_named and not (len(file.head) > 1 and _HEADER.fullmatch(file.head[0])):
        return False
    evenness = _evenness(file, _delimiter(file))
    is_one_column = not _evenness(file, ",") and any(line.startswith('"') for line in file.head)
    return (evenness >= 0.5 or is_one_column) if is_named else evenness > 0.9


def read_csv(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    """The header, and rows too short to have the column, pass through whole."""
    delimiter = _delimiter(file) if _evenness(file, ";") else ","
    head = _head_rows(file, delimiter)
    index, skipped = find_column(head, file, "comma-separated")
    width = usual_width(head)
    as_needed, always = partial(quote, delimiter=delimiter), partial(quote, always=True)
    for count, (number, cells) in enumerate(_rows(lines, delimiter, file), 1):
        if count > skipped and (len(cells) != width or index >= width):
            count_misfit(cells, index, number, file)
        if count <= skipped or index >= len(cells):
            yield Segment("", number, file_context=Frame("csv", delimiter.join(cells), "\n", delimiter=delimiter))
            continue
        # Whether quotation marks are the file's habit shows in a cell that could do without them.
        habit = cells[index].startswith('"') and any(c[:1] == '"' and as_needed(unquote(c)) != c for c in cells)
        before, after = delimiter.join([*cells[:index], ""]), delimiter.join(["", *cells[index + 1 :]])
        frame = Frame("csv", before, after + "\n", always if habit else as_needed, delimiter)
        yield Segment(unquote(cells[index]), number, file_context=frame)
