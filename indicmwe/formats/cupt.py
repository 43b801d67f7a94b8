"""Reads CoNLL-U and PARSEME's .cupt, which is CoNLL-U with a column of MWEs, and writes .cupt."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from indicmwe.core.arrays import objects
from indicmwe.core.batch import Batch
from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE, numbers_within
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.core.tagset import POS
from indicmwe.core.tagset import UPOS as UPOS_OF_POS
from indicmwe.text.citation import column_lemmas

CONLLU_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
COLUMNS = [*CONLLU_COLUMNS, "PARSEME:MWE"]
HEADER = f"# global.columns = {' '.join(COLUMNS)}\n"
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC, MARKS = range(11)
_MARK = re.compile(r"(\d+)(?::(.+))?")


class Rows(NamedTuple):
    """The carrier of a sentence."""

    comments: list[str]
    rows: list[list[str]]  # in the order of COLUMNS; range rows and empty nodes too


def read_cupt(lines: Iterable[str], source: str) -> Iterator[Segment]:
    columns = None
    comments: list[str] = []
    rows: list[list[str]] = []
    for number, line in enumerate(chain(lines, [""]), 1):
        if line.startswith("# global.columns"):
            columns = line.partition("=")[2].split()
        elif line.startswith("#"):
            comments.append(line)
        elif line.strip():
            rows.append(line.split("\t"))
        elif rows:
            columns = columns or (COLUMNS if len(rows[0]) > 10 else CONLLU_COLUMNS)
            yield _sentence(comments, rows, columns, source, number - len(rows))
            comments, rows = [], []


def _sentence(comments: list[str], rows: list[list[str]], columns: list[str], source: str, line: int) -> Segment:
    for offset, row in enumerate(rows):
        if len(row) != len(columns):
            raise InputError(f"expected {len(columns)} tab-separated columns, found {len(row)}", source, line + offset)
    if columns != COLUMNS:
        rows = [[row[columns.index(name)] if name in columns else "_" for name in COLUMNS] for row in rows]
    tokens = [row for row in rows if row[ID].isdigit()]
    text = next((comment[9:] for comment in comments if comment.startswith("# text = ")), None)
    segment = Segment.of_words([row[FORM] for row in tokens], line, text)
    segment.tags = [row[XPOS] if row[XPOS] != UNTAGGED else row[UPOS] for row in tokens]
    segment.lemmas = [row[LEMMA] for row in tokens]
    segment.new_document = any(comment.startswith("# newdoc") for comment in comments)
    segment.carrier = Rows(comments, rows)
    if any(row[MARKS] != "_" for row in tokens):
        segment.mwes = _parse_marks(segment, [row[MARKS] for row in tokens], source)
    return segment


def _parse_marks(segment: Segment, cells: list[str], source: str) -> list[MWE]:
    tags: dict[str, str] = {}
    members: dict[str, list[int]] = {}
    for index, cell in enumerate(cells):
        for mark in cell.split(";") if cell not in "*_" else ():
            if not (match := _MARK.fullmatch(mark.strip())) or not (match[2] or match[1] in tags):
                raise InputError(
                    f"expected *, 1:TAG or the number of an MWE, found {cell!r}", source, segment.line + index
                )
            tags.setdefault(match[1], match[2])
            members.setdefault(match[1], []).append(index)
    return [MWE(tags[number], segment.spans(indices)) for number, indices in members.items()]


def write_cupt(batch: Batch) -> str:
    marks, bounds = _marks(batch), batch.sentence_bounds.tolist()
    words, analyses = batch.words(), _analyses(batch)
    starts, ends = batch.starts.tolist(), batch.ends.tolist()
    out: list[str] = []
    previous, part = None, 0
    for index, (first, end) in zip(
        batch.segment_of(batch.sentence_bounds[:-1]).tolist(), pairwise(bounds), strict=True
    ):
        segment = batch.segments[index]
        if isinstance(segment.carrier, Rows):
            out += _given_rows(segment.carrier, analyses[first:end], marks[first:end])
            continue
        previous, part = index, part + 1 if index == previous else 1
        text = " ".join(batch.text[starts[first] : ends[end - 1]].split())
        out.append(f"# source_sent_id = . . {segment.line}-{part}\n# text = {text}\n")
        for i in range(first, end):
            misc = "SpaceAfter=No" if i + 1 < end and starts[i + 1] == ends[i] else "_"
            out.append(f"{i - first + 1}\t{words[i]}\t{analyses[i]}\t_\t_\t_\t_\t{misc}\t{marks[i]}\n")
        out.append("\n")
    return "".join(out)


def _analyses(batch: Batch) -> list[str]:
    """Each token's LEMMA, UPOS and XPOS cells."""
    if batch.readings is None:
        return ["_\t_\t_"] * len(batch)
    tags = objects([f"\t{upos}\t{xpos}" for upos, xpos in zip(UPOS_OF_POS, POS, strict=True)])[batch.pos]
    return (objects(column_lemmas(batch)) + tags).tolist()


def _given_rows(carrier: Rows, analyses: list[str], marks: list[str]) -> Iterator[str]:
    yield from (comment + "\n" for comment in carrier.comments)
    ours = zip(analyses, marks, strict=True)
    for row in carrier.rows:
        cells = [*row[:MARKS], "*"]
        if row[ID].isdigit():
            analysis, cells[MARKS] = next(ours)
            if row[UPOS] == row[XPOS] == UNTAGGED:
                lemma, cells[UPOS], cells[XPOS] = analysis.split("\t")
                cells[LEMMA] = lemma if row[LEMMA] == "_" else row[LEMMA]
        yield "\t".join(cells) + "\n"
    yield "\n"


def _marks(batch: Batch) -> list[str]:
    marks, table = ["*"] * len(batch), batch.mwes
    for members, label, number in zip(
        table.member_lists(), table.labels, numbers_within(table, batch.sentence_bounds).tolist(), strict=True
    ):
        mark = f"{number}:{label.tag}"
        for member in members:
            marks[member] = mark if marks[member] == "*" else f"{marks[member]};{mark}"
            mark = str(number)
    return marks
