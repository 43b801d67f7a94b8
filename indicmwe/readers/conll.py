"""Reads CoNLL-X, CoNLL-U and PARSEME's .cupt, which is CoNLL-U with a column of MWEs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise, repeat
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of
from indicmwe.core.bulk import Categories, GivenTokens, SegmentTable
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.language.pos import pos_map, pos_map_names
from indicmwe.readers.cells import Grid, sentences_of
from indicmwe.readers.conll_rows import (
    COLUMNS,
    CONLLU_COLUMNS,
    COUNT_COMMENT,
    FORM,
    ID,
    KINDS_COMMENT,
    LEMMA,
    MARKS,
    MISC,
    MISC_KEY,
    UPOS,
    XPOS,
    Rows,
)
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.passages import Passage, passages, up_to_fault

_MOST_UNKNOWN_XPOS = 0.02
_DECLARATION = "# global.columns"
_MARK = re.compile(r"(\d+)(?::(.+))?")
_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
_ROW = re.compile(r"[0-9]+([-.][0-9]+)?\t([^\t]*\t){5}([0-9]+|_)\t([^\t]*\t){2}")
_SPACED_ROW = re.compile(r"1 +(\S+ +){5}([0-9]+|_) +\S+ +_ +\S+( +\S+)? *")
_TEXT = re.compile(r"# ?text ?= ?(.*)")


def looks_like_conll(head: list[str]) -> bool:
    lines = [line for line in head if line.strip()]
    rows = [line for line in lines if not line.startswith("#")]
    if lines and lines[0].startswith(_DECLARATION):
        return True
    return 3 * sum(1 for row in rows if _ROW.match(row)) > len(rows) or bool(rows and _SPACED_ROW.fullmatch(rows[0]))


def read_conll(texts: Iterable[str], file: InputFile) -> Iterator[Sequence[Segment]]:
    """Read for its MWEs, a file with no column for them is a treebank."""
    reader, last_line = _ConllReader(file), 1
    for passage in passages(texts, file):
        for part in reader.of_like_columns(passage):
            yield from up_to_fault(reader.read, part)
        last_line = passage.first_number + int(passage.sentences[-2])
    if reader.comments:
        nothing = np.zeros(0, np.int64)
        tokens = GivenTokens(np.zeros(1, np.int64), nothing, nothing, Categories([], nothing), _lemmas)
        yield SegmentTable([""], [last_line], [Rows(reader.comments, "", True)], [False], tokens=tokens)


class _ConllReader:
    """It knows what earlier passages have left."""

    def __init__(self, file: InputFile) -> None:
        self._file, self._columns = file, _declared(file.head)
        self._pos_column: int | None = None
        self.comments: list[str] = []  # that no rows have followed yet

    def of_like_columns(self, passage: Passage) -> Iterator[Passage]:
        """Its parts. Each must be read before the next is asked for, which may declare other columns."""
        lines, first = passage.where(passage.lines.start_with(_DECLARATION)), 0
        declarations = zip(passage.sentence_of(lines).tolist(), passage.line_texts(lines), strict=True)
        for sentence, own in groupby(declarations, itemgetter(0)):
            if (columns := _declared([line for _, line in own])) and columns != self._columns:
                if sentence:
                    yield passage.part(first, sentence)
                first, self._columns = sentence, columns
        yield passage.part(first, len(passage))

    def read(self, passage: Passage) -> Sequence[Segment]:
        is_comment = passage.lines.start_with("#")
        rows, notes = passage.where(~is_comment & ~passage.are_blank()), passage.where(is_comment)
        row_counts = passage.counts(rows)
        filled = row_counts.nonzero()[0]  # the others are only comments or blank lines
        *comments, left = _comments_up_to(passage, notes, passage.sentences[filled + 1])
        if not comments:
            self.comments += left
            return []
        comments[0][:0] = self.comments
        lines = (passage.sentences[:-1] + passage.counts(notes) + passage.first_number)[filled]
        segments = self._sentences(passage, _RowsAt(rows, bounds_of(row_counts[filled]), lines), comments)
        self.comments = left  # only now, since a faulty passage is read again
        return segments

    def _sentences(self, passage: Passage, rows: "_RowsAt", comments: list[list[str]]) -> Sequence[Segment]:
        file = self._file
        self._columns = self._columns or _usual_columns(file.head + passage.line_texts(rows.lines[: rows.bounds[1]]))
        self._pos_column = self._pos_column or _pos_column(file, self._columns)
        passage, grid = _in_usual_columns(passage, rows, self._columns, file)
        tokens = _token_rows(grid, rows, file)
        tags = grid.column(self._pos_column)
        tags = tags.or_else(grid.column(UPOS), tags.equal(UNTAGGED)).take(tokens)
        counts, own_texts = lengths_of(tokens.searchsorted(rows.bounds)), list(map(_text_among, comments))
        texts, given = sentences_of(grid.column(FORM).take(tokens), counts, tags.numbered(), own_texts)
        are_new = ["\n# newdoc" in "\n".join(["", *own]) for own in comments]
        table = SegmentTable(texts, rows.numbers.tolist(), [None] * len(texts), are_new, tokens=given)
        is_marked = COLUMNS[MARKS] in self._columns
        if file.options.keeps_rows:
            table.file_contexts = list(map(Rows, comments, rows.texts(passage), repeat(is_marked)))
            table.size, table.tokens = len(passage.text), given._replace(lemmas_in=_lemmas)
        if not file.annotated:
            return table
        cells = iter(grid.column(MARKS if is_marked else MISC).take(tokens).numbered().strings())
        return [_with_mwes(segment, list(islice(cells, len(segment.words or ()))), file) for segment in table]


class _RowsAt(NamedTuple):
    """Where the rows of some sentences are."""

    lines: Array  # in their passage
    bounds: Array  # (sentences + 1,) into `lines`
    numbers: Array  # in the file, of each sentence's first

    def in_sentences_with(self, mask: Array) -> Array:
        """A mask of the rows that share a sentence with any under this one."""
        return np.logical_or.reduceat(mask, self.bounds[:-1]).repeat(lengths_of(self.bounds))

    def texts(self, passage: Passage) -> list[str]:
        """The rows of each sentence, with their line ends."""
        firsts, stops, text = self.lines[self.bounds[:-1]], self.lines[self.bounds[1:] - 1] + 1, passage.text
        spans = zip(passage.bounds[firsts].tolist(), passage.bounds[stops].tolist(), strict=True)
        texts = [text[start:end] for start, end in spans]
        for i in (stops - firsts > lengths_of(self.bounds)).nonzero()[0].tolist():  # there are comments among them
            texts[i] = "".join([passage.line(row) + "\n" for row in self.lines[self.bounds[i] : self.bounds[i + 1]]])
        return texts

    def number_of(self, row: int) -> int:
        sentence = self.bounds.searchsorted(row, "right") - 1
        return int(self.numbers[sentence] + row - self.bounds[sentence])


def _comments_up_to(passage: Passage, notes: Array, stops: Array) -> list[list[str]]:
    """Those before each of these lines, and then the rest."""
    notes = notes[~passage.lines.take(notes).start_with(_DECLARATION)]
    texts = [text.rstrip("\t") for text in passage.line_texts(notes)]
    return [texts[first:stop] for first, stop in pairwise([0, *notes.searchsorted(stops).tolist(), len(texts)])]


def _lemmas(rows: Rows) -> list[str]:
    return [cells[LEMMA] for row in rows.rows if (cells := row.split("\t", LEMMA + 1))[ID].isdigit()]


def _text_among(comments: list[str]) -> str | None:
    for comment in comments:
        if match := _TEXT.match(comment):
            return match[1]
    return None


def _declared(lines: list[str]) -> list[str] | None:
    names = (re.findall(r"[\w:.-]+", line.partition("=")[2].upper()) for line in lines if line.startswith(_DECLARATION))
    return next(names, None)


def _usual_columns(lines: list[str]) -> list[str]:
    tabs = [line.rstrip().count("\t") for line in lines if _ROW.match(line)]
    return COLUMNS if 2 * tabs.count(MARKS) > len(tabs) else CONLLU_COLUMNS


def _in_usual_columns(passage: Passage, rows: _RowsAt, columns: list[str], file: InputFile) -> tuple[Passage, Grid]:
    """With its rows in the order of COLUMNS, and their cells."""

    def with_rows(lines: Array, texts: Iterable[str]) -> tuple[Passage, Grid]:
        rewritten = passage.rewritten(dict(zip(lines.tolist(), texts, strict=True)))
        return rewritten, Grid(rewritten.lines.take(rows.lines))

    grid = Grid(passage.lines.take(rows.lines))
    if (misfits := grid.widths != len(columns)).any():  # a spreadsheet pads rows with tabs
        padded = rows.lines[rows.in_sentences_with(misfits)]
        passage, grid = with_rows(padded, (row.rstrip("\t ") for row in passage.line_texts(padded)))
        for row in (grid.widths != len(columns)).nonzero()[0][:1]:
            cause = f"expected {len(columns)} tab-separated columns, found {grid.widths[row]}"
            raise file.error(cause, rows.number_of(row))
    if columns in (COLUMNS, CONLLU_COLUMNS):
        return passage, grid
    if "FORM" not in columns:
        raise file.error(f"{_DECLARATION} names no FORM column", 1)
    named = {name: grid.column(index).strings() for index, name in enumerate(columns)}
    if "ID" not in named:
        named["ID"] = [str(number + 1) for count in lengths_of(rows.bounds).tolist() for number in range(count)]
    blank = ["_"] * len(rows.lines)
    cells = [named.get(name, blank) for name in (COLUMNS if COLUMNS[MARKS] in named else CONLLU_COLUMNS)]
    return with_rows(rows.lines, map("\t".join, zip(*cells, strict=True)))


def _pos_column(file: InputFile, columns: list[str]) -> int:
    """XPOS, unless UPOS is asked for or XPOS is not quite of any tagset that we know."""
    if file.options.pos_tagset:
        return UPOS if file.options.pos_tagset == "ud" else XPOS
    rows = [dict(zip(columns, line.split("\t"), strict=False)) for line in file.head if not line.startswith("#")]
    if all(row.get("UPOS", UNTAGGED) not in pos_map("ud") for row in rows):
        return XPOS
    tags = [tag for row in rows if (tag := row.get("XPOS") or UNTAGGED) != UNTAGGED]
    unknown = min(sum(tag not in pos_map(name) for tag in tags) for name in pos_map_names())
    return UPOS if unknown > _MOST_UNKNOWN_XPOS * len(tags) else XPOS


def _token_rows(grid: Grid, rows: _RowsAt, file: InputFile) -> Array:
    """Those that are no range rows or empty nodes."""
    ids, words = grid.column(ID), grid.column(FORM)
    is_token = ids.are_digits()
    if (is_odd := ~is_token | words.are_empty()).any():
        names, numbers = ids.numbered()
        is_faulty = np.array([not _ID.fullmatch(name) for name in names])[numbers] | words.are_empty()
        for row in (is_faulty & rows.in_sentences_with(is_odd)).nonzero()[0][:1]:
            found = f"{names[numbers[row]]!r} and {words.take(row[None]).strings()[0]!r}"
            raise file.error(f"expected a token's number and word, found {found}", rows.number_of(row))
    return is_token.nonzero()[0]


def _with_mwes(segment: Segment, last_cells: list[str], file: InputFile) -> Segment:
    file_context: Rows = segment.file_context
    if file_context.marked:
        marks = last_cells
    elif any(comment.startswith(COUNT_COMMENT) for comment in file_context.comments):
        marks = [cell.partition(MISC_KEY)[2].partition("|")[0] or "*" for cell in last_cells]
    else:
        from indicmwe.readers.treebank import derive  # every run imports this file, to recognise the format

        return derive(segment, file.language)
    if marks.count("_") < len(marks):
        segment.mwes = _parse_marks(segment, marks, file)
        if "_" in marks:
            segment.undecided = segment.spans([index for index, mark in enumerate(marks) if mark != "*"])
    return segment


def _parse_marks(segment: Segment, cells: list[str], file: InputFile) -> list[MWE]:
    tags: dict[str, str] = {}
    members: dict[str, list[int]] = {}
    for index, cell in enumerate(cells):
        for mark in cell.split(";") if cell.strip() not in "*_" else ():
            if not (match := _MARK.fullmatch(mark.strip())) or not (match[2] or match[1] in tags):
                raise file.error(f"expected *, 1:TAG or the number of an MWE, found {cell!r}", segment.line + index)
            tags.setdefault(match[1], match[2])
            members.setdefault(match[1], []).append(index)
    listed = (c.removeprefix(KINDS_COMMENT) for c in segment.file_context.comments if c.startswith(KINDS_COMMENT))
    kinds = dict(pair.partition(":")[::2] for pair in next(listed, "").split())
    return [MWE(tags[n], segment.spans(indices), kind=kinds.get(n, "")) for n, indices in members.items()]
