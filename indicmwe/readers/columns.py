"""Reads token columns: a word a line, then any of its POS, other columns, and an MWE label, which comes last.

The label is BIO, or else bare or the paper's `NN/MWE_C_N`, in which neighbouring words with one tag are one MWE.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple
from unicodedata import category

import numpy as np

from indicmwe.core.arrays import IS_SPACE, Array
from indicmwe.core.bulk import Categories, SegmentTable
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.cells import CellSpans, Grid, sentences_of
from indicmwe.readers.contexts import ColumnLayout, place_mwes
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.labels import labelled_mwes
from indicmwe.readers.list_columns import list_words
from indicmwe.readers.passages import Passage, passages, up_to_fault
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
_UNUSUAL = '<#"'  # signs that a row may be no token, or be quoted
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


def read_columns(texts: Iterable[str], file: InputFile) -> Iterator[Sequence[Segment]]:
    layout = find_layout(file.head)
    for number, row in enumerate(file.head, 1):
        if _COMMA_SEPARATED.fullmatch(row):
            raise file.error("separate the columns with tabs, not commas or semicolons", number)
        if file.annotated and not layout.labelled and any(map(_OUR_LABEL.fullmatch, row.split()[:-1])):
            raise file.error("the MWE labels must be the last column", number)
    if file.annotated and layout.bio:  # of any inventory; else labels that are not ours pass through
        layout = layout._replace(labelled=True)
    read = partial(_annotated if file.annotated else _table, layout=layout, file=file)
    for passage in passages(texts, file):
        yield from up_to_fault(read, passage)


def _has_marks(text: str) -> bool:
    """A bracket that is a row's word is none."""
    return "⟦" in text and "⟦" in _BRACKET_WORD.sub("", text)


class _TokenRows(NamedTuple):
    lines: Array  # in their passage
    word_starts: Array
    columns: dict[int, CellSpans]  # the word's, the POS and the last


def _token_rows(passage: Passage, layout: ColumnLayout, file: InputFile) -> _TokenRows:
    """All are cut at once at each delimiter, and then the odd ones again, one by one."""
    lines = passage.where(~passage.are_blank())
    grid = Grid(passage.lines.take(lines), layout.delimiter or " ")
    columns = {index: grid.column(index) for index in {layout.word, layout.pos or layout.word, layout.width - 1}}
    starts, is_kept = columns[layout.word].starts.copy(), np.ones(len(lines), bool)
    odd, rows = _are_odd(passage, lines, grid, layout).nonzero()[0], []
    for index, line in zip(odd.tolist(), lines[odd].tolist(), strict=True):
        row, number = passage.line(line), passage.first_number + line
        if _is_token(row) and not (number == 1 and _is_header(row)):
            rows.append(cells := _checked(row, number, layout, file))
            starts[index] = passage.text.index(cells[layout.word], passage.bounds[line] + len(cells[0]) * layout.word)
        else:
            is_kept[index] = False
    odd, kept = odd[is_kept[odd]], is_kept.nonzero()[0]
    columns = {i: column.replaced(odd, [cells[i] for cells in rows]).take(kept) for i, column in columns.items()}
    return _TokenRows(lines[kept], starts[kept], columns)


def _are_odd(passage: Passage, lines: Array, grid: Grid, layout: ColumnLayout) -> Array:
    """A mask of the rows that may be more than bare cells. Rare spaces count only in an untidy sentence."""
    codes, delimiter = passage.codes, layout.delimiter or " "
    signs = np.logical_or.reduce([codes == ord(sign) for sign in _UNUSUAL + (" " if layout.delimiter else "\t")])
    is_odd = passage.lines_at(signs.nonzero()[0]) | passage.hold("-DOCSTART-", *([] if layout.delimiter else ["  "]))
    is_odd = is_odd[lines] | (grid.widths != layout.width) | (lines + passage.first_number == 1)
    for index in {0, layout.word, layout.width - 1}:
        is_odd |= grid.column(index).are_empty()
    spaces = IS_SPACE.take(codes, mode="clip") & (codes != ord(delimiter)) & (codes != ord("\n"))
    if len(offsets := spaces.nonzero()[0]):
        is_untidy = (passage.counts(lines[is_odd]) > 0) | bool(layout.word)
        is_odd |= passage.lines_at(offsets)[lines] & is_untidy[passage.sentence_of(lines)]
    return is_odd


def _table(passage: Passage, layout: ColumnLayout, file: InputFile, rows: _TokenRows | None = None) -> SegmentTable:
    lines, word_starts, columns = rows or _token_rows(passage, layout, file)
    counts, tags = passage.counts(lines), None if layout.pos is None else columns[layout.pos].numbered()
    texts, tokens = sentences_of(columns[layout.word], counts, tags and tags._replace(names=[*map(_pos, tags.names)]))
    numbers, originals = passage.sentences[:-1] + passage.first_number, passage.originals(word_starts, counts, layout)
    are_new = passage.counts(passage.where(passage.hold("-DOCSTART-", "# newdoc"))) > 0
    return SegmentTable(texts, numbers.tolist(), originals, are_new.tolist(), len(passage.text), tokens)


def _annotated(passage: Passage, layout: ColumnLayout, file: InputFile) -> list[Segment]:
    passage, marked = passage.unmarked(file, _has_marks)
    rows = _token_rows(passage, layout, file)
    has_labels = layout.bio or layout.labelled or layout.pos == layout.width - 1
    labels = iter(_labels(passage, rows, layout, file) if has_labels else ())
    segments = _table(passage, layout, file, rows).segments()
    for segment in segments:
        segment.mwes = labelled_mwes(segment, list(islice(labels, len(segment.words or ()))))
    return list(map(place_mwes, segments, marked))


def _labels(passage: Passage, rows: _TokenRows, layout: ColumnLayout, file: InputFile) -> list[str]:
    cells, numbers = rows.columns[layout.width - 1].numbered()
    labels = [_as_bio(cell, layout) for cell in cells]
    for number, label in enumerate(labels):
        if not BIO.fullmatch(label):
            cause = f"expected O, B-TAG or I-TAG in the last column, found {cells[number]!r}"
            raise file.error(cause, passage.first_number + int(rows.lines[numbers == number][0]))
    return Categories(labels, numbers).strings()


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


def _pos(cell: str) -> str:
    return cell.partition("/")[0] or UNTAGGED


def _as_bio(cell: str, layout: ColumnLayout) -> str:
    if layout.bio:
        return (
            "I-" + cell if not BIO.fullmatch(cell) and (cell.startswith("MWE") or _BARE_LABEL.fullmatch(cell)) else cell
        )
    tag = cell.partition("/")[2]
    return "I-" + tag if tag else "O"
