"""Reads CoNLL-X, CoNLL-U and PARSEME's .cupt, which is CoNLL-U with a column of MWEs."""

import re
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import NamedTuple

from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.core.tagset import recognise_pos_tagset
from indicmwe.formats.reading import Reading, sentence_lines, split_rows

CONLLU_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
COLUMNS = [*CONLLU_COLUMNS, "PARSEME:MWE"]
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC, MARKS = range(11)
COUNT_COMMENT = "# mwes = "  # in our CoNLL-U, whose MISC column has the marks
MISC_KEY = "MWE="
_DECLARATION = "# global.columns"
_MARK = re.compile(r"(\d+)(?::(.+))?")
_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
_ROW = re.compile(r"[0-9]+([-.][0-9]+)?\t([^\t]*\t){5}([0-9]+|_)\t([^\t]*\t){2}")
_SPACED_ROW = re.compile(r"1 +(\S+ +){5}([0-9]+|_) +\S+ +_ +\S+( +\S+)? *")
_TEXT = re.compile(r"# ?text ?= ?(.*)")


class Rows(NamedTuple):
    """The carrier of a sentence."""

    comments: list[str]
    rows: list[str]  # the first ten of COLUMNS and, if `marked`, the last; range rows and empty nodes too
    marked: bool


def looks_like_conll(head: list[str]) -> bool:
    lines = [line for line in head if line.strip()]
    rows = [line for line in lines if not line.startswith("#")]
    if lines and lines[0].startswith(_DECLARATION):
        return True
    return 2 * sum(1 for row in rows if _ROW.match(row)) > len(rows) or bool(rows and _SPACED_ROW.fullmatch(rows[0]))


def read_conll(lines: Iterable[str], reading: Reading) -> Iterator[Segment]:
    """Read for its MWEs, a file with no column for them is a treebank."""
    columns, pos_column, start = _declared(reading.head), None, 1
    comments: list[str] = []
    for start, block in sentence_lines(lines, reading):
        notes = [line.rstrip("\t") for line in block if line and line[0] == "#"]
        rows = block[len(notes) : len(block) - (not block[-1].strip())]
        if block[: len(notes)] != notes:
            rows = [line for line in block if line.strip() and line[0] != "#"]
        columns = _declared(notes) or columns
        comments += [note for note in notes if not note.startswith(_DECLARATION)]
        if not rows:
            continue
        columns = columns or _usual_columns(reading.head + rows)
        pos_column = pos_column or _pos_column(reading, columns)
        rows, cells = _table(rows, columns, start + len(notes), reading)
        yield _sentence(Rows(comments, rows, len(cells) > MARKS), cells, start + len(notes), pos_column, reading)
        comments = []
    if comments:
        yield Segment("", start, [], [], carrier=Rows(comments, [], True))


def _declared(lines: list[str]) -> list[str] | None:
    return next((line.partition("=")[2].upper().split() for line in lines if line.startswith(_DECLARATION)), None)


def _usual_columns(lines: list[str]) -> list[str]:
    tabs = [line.rstrip().count("\t") for line in lines if _ROW.match(line)]
    return COLUMNS if 2 * tabs.count(MARKS) > len(tabs) else CONLLU_COLUMNS


def _table(rows: list[str], columns: list[str], line: int, reading: Reading) -> tuple[list[str], list[list[str]]]:
    """The rows, and the cells column by column, both in the order of COLUMNS."""
    cells = split_rows(rows, len(columns))
    if cells is None:  # a spreadsheet pads rows with tabs
        rows = [row.rstrip("\t ") for row in rows]
        cells = split_rows(rows, len(columns))
    if cells is None:
        widths = (row.count("\t") + 1 for row in rows)
        number, width = next(pair for pair in enumerate(widths, line) if pair[1] != len(columns))
        raise reading.error(f"expected {len(columns)} tab-separated columns, found {width}", number)
    if columns in (COLUMNS, CONLLU_COLUMNS):
        return rows, cells
    if "FORM" not in columns:
        raise reading.error(f"{_DECLARATION} names no FORM column", 1)
    named = {"ID": [str(n) for n in range(1, len(rows) + 1)], **dict(zip(columns, cells, strict=True))}
    cells = [named.get(name, ["_"] * len(rows)) for name in (COLUMNS if COLUMNS[MARKS] in named else CONLLU_COLUMNS)]
    return list(map("\t".join, zip(*cells, strict=True))), cells


def _pos_column(reading: Reading, columns: list[str]) -> int:
    """XPOS, unless UPOS is asked for or XPOS is of no tagset that we know."""
    if reading.options.pos_tagset:
        return UPOS if reading.options.pos_tagset == "ud" else XPOS
    rows = [dict(zip(columns, line.split("\t"), strict=False)) for line in reading.head if not line.startswith("#")]
    try:
        recognise_pos_tagset(row.get("XPOS") or UNTAGGED for row in rows)
    except InputError:
        return UPOS if any(row.get("UPOS", UNTAGGED) != UNTAGGED for row in rows) else XPOS
    return XPOS


def _sentence(carrier: Rows, cells: list[list[str]], line: int, pos_column: int, reading: Reading) -> Segment:
    if not all(map(str.isdigit, cells[ID])) or "" in cells[FORM]:
        cells = _token_cells(cells, line, reading)
    text = next((match[1] for match in map(_TEXT.match, carrier.comments) if match), None)
    segment = Segment.of_words(cells[FORM], line, text)
    tags, lemmas = cells[pos_column], cells[LEMMA]
    if UNTAGGED in tags:
        tags = [tag if tag != UNTAGGED else other for tag, other in zip(tags, cells[UPOS], strict=True)]
    segment.tags, segment.lemmas = tags, lemmas
    segment.new_document = any(comment.startswith("# newdoc") for comment in carrier.comments)
    segment.carrier = carrier
    if not reading.annotated:
        return segment
    if carrier.marked:
        marks = cells[MARKS]
    elif any(comment.startswith(COUNT_COMMENT) for comment in carrier.comments):
        marks = [cell.partition(MISC_KEY)[2].partition("|")[0] or "*" for cell in cells[MISC]]
    else:
        from indicmwe.formats.treebank import derive

        return derive(segment)
    if marks.count("_") < len(marks):
        segment.mwes = _parse_marks(segment, marks, reading)
    return segment


def _token_cells(cells: list[list[str]], line: int, reading: Reading) -> list[list[str]]:
    """Without range rows and empty nodes."""
    for number, (name, word) in enumerate(zip(cells[ID], cells[FORM], strict=True), line):
        if not _ID.fullmatch(name) or not word:
            raise reading.error(f"expected a token's number and word, found {name!r} and {word!r}", number)
    return [list(compress(column, map(str.isdigit, cells[ID]))) for column in cells]


def _parse_marks(segment: Segment, cells: list[str], reading: Reading) -> list[MWE]:
    tags: dict[str, str] = {}
    members: dict[str, list[int]] = {}
    for index, cell in enumerate(cells):
        for mark in cell.split(";") if cell.strip() not in "*_" else ():
            if not (match := _MARK.fullmatch(mark.strip())) or not (match[2] or match[1] in tags):
                raise reading.error(f"expected *, 1:TAG or the number of an MWE, found {cell!r}", segment.line + index)
            tags.setdefault(match[1], match[2])
            members.setdefault(match[1], []).append(index)
    return [MWE(tags[number], segment.spans(indices)) for number, indices in members.items()]
