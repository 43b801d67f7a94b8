"""Reads CoNLL-X, CoNLL-U and PARSEME's .cupt, which is CoNLL-U with a column of MWEs."""

import re
from collections.abc import Iterable, Iterator
from itertools import compress

from indicmwe.core.mwe import MWE
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.language.pos import pos_map, pos_map_names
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
from indicmwe.readers.input_file import InputFile, sentence_lines, split_rows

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


def read_conll(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    """Read for its MWEs, a file with no column for them is a treebank."""
    columns, pos_column, start = _declared(file.head), None, 1
    comments: list[str] = []
    for start, block in sentence_lines(lines, file):
        notes = [line.rstrip("\t") for line in block if line and line[0] == "#"]
        rows = block[len(notes) : len(block) - (not block[-1].strip())]
        if block[: len(notes)] != notes:
            rows = [line for line in block if line.strip() and line[0] != "#"]
        columns = _declared(notes) or columns
        comments += [note for note in notes if not note.startswith(_DECLARATION)]
        if not rows:
            continue
        columns = columns or _usual_columns(file.head + rows)
        pos_column = pos_column or _pos_column(file, columns)
        rows, cells = _table(rows, columns, start + len(notes), file)
        yield _sentence(Rows(comments, rows, len(cells) > MARKS), cells, start + len(notes), pos_column, file)
        comments = []
    if comments:
        yield Segment("", start, [], [], file_context=Rows(comments, [], True))


def _declared(lines: list[str]) -> list[str] | None:
    names = (re.findall(r"[\w:.-]+", line.partition("=")[2].upper()) for line in lines if line.startswith(_DECLARATION))
    return next(names, None)


def _usual_columns(lines: list[str]) -> list[str]:
    tabs = [line.rstrip().count("\t") for line in lines if _ROW.match(line)]
    return COLUMNS if 2 * tabs.count(MARKS) > len(tabs) else CONLLU_COLUMNS


def _table(rows: list[str], columns: list[str], line: int, file: InputFile) -> tuple[list[str], list[list[str]]]:
    """The rows, and the cells column by column, both in the order of COLUMNS."""
    cells = split_rows(rows, len(columns))
    if cells is None:  # a spreadsheet pads rows with tabs
        rows = [row.rstrip("\t ") for row in rows]
        cells = split_rows(rows, len(columns))
    if cells is None:
        widths = (row.count("\t") + 1 for row in rows)
        number, width = next(pair for pair in enumerate(widths, line) if pair[1] != len(columns))
        raise file.error(f"expected {len(columns)} tab-separated columns, found {width}", number)
    if columns in (COLUMNS, CONLLU_COLUMNS):
        return rows, cells
    if "FORM" not in columns:
        raise file.error(f"{_DECLARATION} names no FORM column", 1)
    named = {"ID": [str(n) for n in range(1, len(rows) + 1)], **dict(zip(columns, cells, strict=True))}
    cells = [named.get(name, ["_"] * len(rows)) for name in (COLUMNS if COLUMNS[MARKS] in named else CONLLU_COLUMNS)]
    return list(map("\t".join, zip(*cells, strict=True))), cells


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


def _sentence(file_context: Rows, cells: list[list[str]], line: int, pos_column: int, file: InputFile) -> Segment:
    if not all(map(str.isdigit, cells[ID])) or "" in cells[FORM]:
        cells = _token_cells(cells, line, file)
    text = next((match[1] for match in map(_TEXT.match, file_context.comments) if match), None)
    segment = Segment.of_words(cells[FORM], line, text)
    tags, lemmas = cells[pos_column], cells[LEMMA]
    if UNTAGGED in tags:
        tags = [tag if tag != UNTAGGED else other for tag, other in zip(tags, cells[UPOS], strict=True)]
    segment.tags, segment.lemmas = tags, lemmas
    segment.new_document = any(comment.startswith("# newdoc") for comment in file_context.comments)
    segment.file_context = file_context
    if not file.annotated:
        return segment
    if file_context.marked:
        marks = cells[MARKS]
    elif any(comment.startswith(COUNT_COMMENT) for comment in file_context.comments):
        marks = [cell.partition(MISC_KEY)[2].partition("|")[0] or "*" for cell in cells[MISC]]
    else:
        from indicmwe.readers.treebank import derive  # every run imports this file, to recognise the format

        return derive(segment, file.language)
    if marks.count("_") < len(marks):
        segment.mwes = _parse_marks(segment, marks, file)
        if "_" in marks:
            segment.undecided = segment.spans([index for index, mark in enumerate(marks) if mark != "*"])
    return segment


def _token_cells(cells: list[list[str]], line: int, file: InputFile) -> list[list[str]]:
    """Without range rows and empty nodes."""
    for number, (name, word) in enumerate(zip(cells[ID], cells[FORM], strict=True), line):
        if not _ID.fullmatch(name) or not word:
            raise file.error(f"expected a token's number and word, found {name!r} and {word!r}", number)
    return [list(compress(column, map(str.isdigit, cells[ID]))) for column in cells]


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
