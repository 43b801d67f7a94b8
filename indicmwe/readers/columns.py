"""Reads token columns: a word a line, then any of its POS, other columns, and an MWE label, which comes last.

The label is BIO, or else bare or the paper's `NN/MWE_C_N`, in which neighbouring words with one tag are one MWE.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from unicodedata import category

from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.contexts import ColumnLayout, Original, place_mwes
from indicmwe.readers.inline import parse_inline
from indicmwe.readers.input_file import InputFile, sentence_lines, split_rows
from indicmwe.readers.labels import labelled_mwes
from indicmwe.readers.list_columns import list_words
from indicmwe.readers.tagged import known_tags

BIO = re.compile(r"O|[BI]|[BIESLU][-_]\S[^\t]*")
_BARE_LABEL = re.compile(r"[A-Z][\w-]*(?: \w+)*", re.ASCII)  # such as LOCATION, among O for the other words
_LABELLED_ROW = re.compile(r"\S+(?:[\t ]+\S+){0,5}?[\t ]+(O|[BI]-[A-Za-z][\w -]*)\s*", re.ASCII)
SPACED_LABEL = re.compile(r"(?<=\s)[BI]-[A-Za-z]\w*(?: (?!O\b|[BI]-)[A-Za-z]\w*)+\s*$", re.ASCII)
_ANY_TAG = re.compile(r"[A-Za-z][!-~]{0,30}")
_PAPER = re.compile(r"[^\s/]+/MWE\w*|MWE\w*")
_OUR_LABEL = re.compile(r"(?:[BI]-|[A-Z_]+/)MWE\w*")
_POS = re.compile(r"[A-Z][A-Z_$-]*(/\S+)?")
_NO_TOKEN = re.compile(r"</?\w[^\t]*>\s*$|# [^\t]*=|# id\s|# ?[A-Za-z][a-z][^\t]*$|#[^\t]*$(?<=[a-z])|-DOCSTART-")
_UNUSUAL = ("<", "#", '"', "-DOCSTART-")
# By delimiter, signs that a sentence may hold more than rows of bare cells.
_UNTIDY = {"\t": (*_UNUSUAL, " "), None: (*_UNUSUAL, "\t", "  ")}
_QUOTED = re.compile(r'^"(?:([^"]+)|(")")"$')  # by a spreadsheet
_COMMA_SEPARATED = re.compile(r"\S+[;,]" + _OUR_LABEL.pattern)
_BRACKET_WORD = re.compile(r"⟦(?!\S)")
_MOST_WORDS = 3  # of a token with spaces in it
_WORD_HEADINGS = ("word", "words", "token", "tokens", "form")


def _cells(row: str, delimiter: str | None) -> list[str]:
    cells = [cell.strip() for cell in row.rstrip().split(delimiter)]
    return [_QUOTED.sub(r"\1\2", cell) for cell in cells] if '"' in row else cells


def _cells_with_spaces(row: str) -> list[str]:
    """Of a row cut at spaces that has one in its label (`B-Light Verb`), or in its word (नई दिल्ली)."""
    label = SPACED_LABEL.search(row)
    cells = [*_cells(row[: label.start()], None), label[0].strip()] if label else _cells(row, None)
    if 2 < len(cells) <= _MOST_WORDS + 1 and BIO.fullmatch(cells[-1]) and all(map(has_non_latin_letters, cells[:-1])):
        return [row[: row.rindex(cells[-1])].strip(), cells[-1]]
    return cells


def _commonest_width(rows: list[list[str]]) -> list[list[str]]:
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    return [row for row in rows if len(row) == width]


def _is_token(line: str) -> bool:
    return bool(line.strip()) and not _NO_TOKEN.match(line)


def _share(cells: Iterable[object]) -> float:
    truths = list(map(bool, cells))
    return sum(truths) / max(len(truths), 1)


def _sample(head: list[str]) -> tuple[str | None, list[list[str]], float]:
    """The delimiter, the rows of the commonest width, and their share of all rows."""
    lines = [line for line in head if _is_token(line)]
    delimiter = "\t" if _share("\t" in line.strip() for line in lines) > 0.5 else None
    even = _commonest_width([_cells(line, delimiter) for line in lines])
    if not delimiter and len(even) < len(lines):
        even = max(_commonest_width(list(map(_cells_with_spaces, lines))), even, key=len)
    return delimiter, even, len(even) / max(len(lines), 1)


def _is_known_pos(cell: str) -> bool:
    return cell.partition("/")[0] in known_tags() and cell[:1].isalpha()


def looks_like_columns(head: list[str]) -> bool:
    if any(map(_COMMA_SEPARATED.fullmatch, head)):
        return True  # so that the user is told
    labels = [(match := _LABELLED_ROW.fullmatch(line[:300])) and match[1] for line in head if _is_token(line)]
    if _share(labels) > 0.6 and "O" in labels and any(label and label != "O" for label in labels):
        return True  # whatever is wrong with its rows
    delimiter, rows, even = _sample(head)
    if even < (0.6 if delimiter else 0.7) or len(rows) < (2 if delimiter else 4) or len(rows[0]) < 2:
        return False
    if _share(" " in row[0] or (" " in row[1] and not BIO.fullmatch(row[1])) for row in rows) > 0.34:
        return False
    lasts = [row[-1] for row in rows]
    if _are_bare_labels(lasts):
        return True
    if _share(BIO.fullmatch(cell) or _PAPER.fullmatch(cell) for cell in lasts) > 0.7:
        return "O" in lasts and bool(delimiter) or any(len(cell) > 2 for cell in lasts)
    # Sentences that happen to end alike are as wide as each other only by chance.
    columns = list(zip(*rows, strict=True))[1:]
    if any(_share(map(_is_known_pos, column)) > 0.6 for column in (columns if delimiter else columns[-1:])):
        return True
    return any(_are_unknown_tags(column, rows, head) for column in columns)


def _are_bare_labels(cells: Sequence[str]) -> bool:
    are_labels = all(_BARE_LABEL.fullmatch(cell) for cell in cells) and any(len(cell) > 2 for cell in cells)
    return are_labels and _share(cell == "O" for cell in cells) >= 0.25


def _are_unknown_tags(cells: Sequence[str], rows: list[list[str]], head: list[str]) -> bool:
    """A word list has one Latin word to a row too, but no rows of punctuation, nor capitals that come again."""
    if len(cells) < 2 or _share(map(_ANY_TAG.fullmatch, cells)) < 0.7:
        return False
    if _share(" " in "".join(row) for row in rows) > 0.1:  # sentences, each with its domain or language
        return False
    if _name_parts_of_speech(cells):
        return True
    if len(cells) < 4:
        return False
    has_stops = any(len(row[0]) == 1 and category(row[0]).startswith("P") for row in rows)
    recur = len(set(cells)) <= len(cells) / 2 and _share(map(_POS.fullmatch, cells)) > 0.7
    return (has_stops and len(set(cells)) < 20 + len(cells) / 4) or recur or _label_running_text(cells, rows, head)


def _name_parts_of_speech(cells: Sequence[str]) -> bool:
    """A word list may gloss one word as "noun" or "part", but not most of them."""
    names = set(list_words()["pos_names"].split())
    named = [cell for cell in cells if cell.lower() in names or cell.upper() in known_tags()]
    return len(set(named)) > 1 and len(named) > 0.6 * len(cells)


def _label_running_text(cells: Sequence[str], rows: list[list[str]], head: list[str]) -> bool:
    """Few tags that keep changing, on words that come again or in sentences. A list has each word once, in groups."""
    tags, words = set(cells), {row[0] for row in rows}
    if len(tags) < 3 or len(tags) > 0.7 * len(words) or _share(a != b for a, b in pairwise(cells)) < 0.6:
        return False
    in_sentences = any(not line.strip() and following.strip() for line, following in pairwise(head[1:]))
    return len(tags) < 20 + len(cells) / 10 and (in_sentences or len(words) < 0.85 * len(rows))


def find_layout(head: list[str]) -> ColumnLayout:
    delimiter, rows, _ = _sample(head)
    columns = list(zip(*rows, strict=True)) or [()]
    word = int(len(columns) > 2 and _share(cell.isascii() and cell.isdigit() for cell in columns[0]) > 0.9)
    last = len(columns) - 1
    bio = _share(map(BIO.fullmatch, columns[last])) > 0.5 or any(cell.startswith("MWE") for cell in columns[last])
    bio = bio or (last > word and _are_bare_labels(columns[last]))
    candidates = range(word + 1, last + (not bio))
    pos = next((i for i in candidates if _share(map(_is_known_pos, columns[i])) > 0.5), None)
    if pos is None:  # so that an unknown tagset is reported
        pos = next((i for i in candidates if _share(map(_POS.fullmatch, columns[i])) > 0.7), None)
    if pos is None and not bio:
        pos = next((i for i in candidates if _are_unknown_tags(columns[i], rows, head)), None)
    if pos is None and last > word and any(map(_PAPER.fullmatch, columns[last])) and not bio:
        pos = last
    return ColumnLayout(delimiter, len(columns), word, pos, any("MWE" in cell for cell in columns[last]), bio)


def read_columns(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    layout = find_layout(file.head)
    for number, row in enumerate(file.head, 1):
        if _COMMA_SEPARATED.fullmatch(row):
            raise file.error("separate the columns with tabs, not commas or semicolons", number)
        if file.annotated and not layout.labelled and any(map(_OUR_LABEL.fullmatch, row.split()[:-1])):
            raise file.error("the MWE labels must be the last column", number)
    if file.annotated and layout.bio:  # of any inventory; else labels that are not ours pass through
        layout = layout._replace(labelled=True)
    for line, block in sentence_lines(lines, file):
        text = "\n".join(block)
        marked = parse_inline(text, line, file) if file.annotated and _has_marks(text) else None
        segment = _sentence(marked.text.split("\n") if marked else block, line, layout, file)
        yield place_mwes(segment, marked.mwes or []) if marked else segment


def _has_marks(text: str) -> bool:
    """A bracket that is a row's word is none."""
    return "⟦" in text and "⟦" in _BRACKET_WORD.sub("", text)


def _sentence(block: list[str], line: int, layout: ColumnLayout, file: InputFile) -> Segment:
    text = "\n".join(block)
    starts = [0, *accumulate([len(row) + 1 for row in block])]
    numbers: Sequence[int] = range(len(block) - (not block[-1].strip()))
    tidy = line > 1 and not layout.word and not any(sign in text for sign in _UNTIDY[layout.delimiter])
    columns = split_rows(block[: len(numbers)], layout.width, layout.delimiter or " ") if tidy else None
    if columns and "" not in columns[0] and "" not in columns[-1]:
        del starts[len(numbers) :]
    else:
        numbers = [i for i in numbers if _is_token(block[i]) and not (line + i == 1 and _is_header(block[i]))]
        rows = [_checked(block[i], line + i, layout, file) for i in numbers]
        columns = [[row[i] for row in rows] for i in range(layout.width)]
        skips = (starts[i] + len(row[0]) * layout.word for i, row in zip(numbers, rows, strict=True))
        starts = list(map(text.index, columns[layout.word], skips))
    segment = Segment.of_words(columns[layout.word], line)
    segment.file_context = Original(text, starts, columns=layout)
    segment.new_document = "-DOCSTART-" in text or "# newdoc" in text
    if layout.pos is not None:
        segment.tags = list(map(_pos, columns[layout.pos]))
    if file.annotated:
        has_labels = layout.bio or layout.labelled or layout.pos == layout.width - 1
        cells = columns[-1] if has_labels else []
        labels = {cell: _as_bio(cell, layout) for cell in dict.fromkeys(cells)}
        for cell, label in labels.items():
            if not BIO.fullmatch(label):
                cause = f"expected O, B-TAG or I-TAG in the last column, found {cell!r}"
                raise file.error(cause, line + numbers[cells.index(cell)])
        segment.mwes = labelled_mwes(segment, list(map(labels.__getitem__, cells)))
    return segment


def _is_header(row: str) -> bool:
    return row.isascii() and any(cell.lower() in _WORD_HEADINGS for cell in row.split()[:2])


def _checked(row: str, line: int, layout: ColumnLayout, file: InputFile) -> list[str]:
    cells = _cells(row, layout.delimiter)
    if len(cells) > layout.width and layout.bio and not layout.delimiter:
        cells = _cells_with_spaces(row)
    if len(cells) != layout.width:
        raise file.error(f"expected {layout.width} columns, as in the other rows; found {len(cells)}", line)
    if not cells[layout.word]:
        raise file.error("the row has no word", line)
    return cells


@lru_cache(1 << 12)
def _pos(cell: str) -> str:
    return cell.partition("/")[0] or UNTAGGED


def _as_bio(cell: str, layout: ColumnLayout) -> str:
    if layout.bio:
        return (
            "I-" + cell if not BIO.fullmatch(cell) and (cell.startswith("MWE") or _BARE_LABEL.fullmatch(cell)) else cell
        )
    tag = cell.partition("/")[2]
    return "I-" + tag if tag else "O"
