"""Writes sentences that came as CoNLL or .cupt. They keep their comments and rows, and get our marks."""

import re

import numpy as np

from indicmwe.core.arrays import Array, lengths_of, row_of_each
from indicmwe.core.bulk import Categories, file_contexts, line_numbers
from indicmwe.core.segment import UNTAGGED
from indicmwe.readers.cells import Grid
from indicmwe.readers.conll_rows import (
    COUNT_COMMENT,
    ID,
    KINDS_COMMENT,
    LEMMA,
    MISC,
    MISC_KEY,
    UPOS,
    XPOS,
    Rows,
    text_of,
)
from indicmwe.readers.passages import Passage
from indicmwe.tokens.batch import Batch
from indicmwe.writers.cells import analysis_cells
from indicmwe.writers.collage import Collage
from indicmwe.writers.cupt_marks import NO_MWE, UNANNOTATED, UNDECIDED, misc_with_mark, mwe_comments

_OLD_MARKS = re.compile(rf"\|{MISC_KEY}[^|]*|^{MISC_KEY}[^|]*\|?")
_NOTHING = Rows([], "", marked=True)


def given_rows(batch: Batch, marks: Categories, conllu: bool) -> tuple[Collage, Array]:
    """With the bounds of each segment's places: its comments, the cells and the end of each row, and a blank line."""
    contexts = [context if isinstance(context, Rows) else _NOTHING for context in file_contexts(batch.segments)]
    passage = Passage.of_sentences([context.text for context in contexts])
    grid, owners = Grid(passage.lines), row_of_each(passage.sentences)
    bounds = 2 * (passage.sentences + np.arange(len(contexts) + 1))
    out, at = Collage(bounds[-1]), 2 * (np.arange(len(owners)) + owners) + 1
    filled = lengths_of(batch.segment_bounds).nonzero()[0]
    ours = np.full(len(contexts), "", object)
    ours[filled] = mwe_comments(batch, marks, conllu)[batch.sentence_of(batch.segment_bounds[filled])]
    rows = zip(contexts, line_numbers(batch.segments), ours.tolist(), strict=True)
    out.put(bounds[:-1], ["\n".join([*_comments(context, line, conllu), more]) for context, line, more in rows])
    out.put(bounds[1:][filled] - 1, ["\n"])

    token_rows = grid.column(ID).are_digits().nonzero()[0]
    tokens = np.full(len(owners), -1)  # of each row
    tokens[token_rows] = batch.per_token(np.array([one is not _NOTHING for one in contexts], bool)).nonzero()[0]
    is_undecided = np.zeros(len(contexts), bool)
    is_undecided[filled] = np.logical_and.reduceat(marks.numbers == UNDECIDED, batch.segment_bounds[filled])
    row_marks = np.where(is_undecided & (not conllu), UNDECIDED, NO_MWE)[owners]
    row_marks[token_rows] = marks.numbers[tokens[token_rows]]
    out.put(at + 1, ["\n" if conllu else f"\t{name}\n" for name in marks.names], row_marks)

    out.put_spans(at, passage.codes, passage.lines.starts, grid.column(MISC).ends)
    is_blank = _are_blank(batch, grid, owners) & (tokens >= 0)
    had_marks = np.array([f"\n{COUNT_COMMENT}" in "\n".join(["", *one.comments]) for one in contexts], bool)[owners]
    changed = (is_blank | had_marks | conllu & (row_marks != NO_MWE) & (row_marks != UNANNOTATED)).nonzero()[0]
    analyses = np.full(len(changed), "", object)
    if is_blank.any():
        analyses[is_blank[changed]] = analysis_cells(batch)[tokens[is_blank]]
    in_misc = Categories(marks.names, row_marks[changed] if conllu else np.full_like(changed, NO_MWE))
    changes = passage.line_texts(changed), analyses.tolist(), had_marks[changed].tolist(), in_misc.strings()
    out.put(at[changed], list(map(_changed_row, *changes)))
    return out, bounds


def _are_blank(batch: Batch, grid: Grid, owners: Array) -> Array:
    """A mask of the rows that have no POS, and for which we have one."""
    mask = grid.column(XPOS).equal(UNTAGGED) & (batch.readings is not None)
    if mask.any() and (mask := mask & grid.column(UPOS).equal(UNTAGGED)).any():
        mask &= np.array([UNTAGGED in (segment.tags or ()) for segment in batch.segments])[owners]
    return mask


def _changed_row(row: str, analysis: str, had_marks: bool, mark: str) -> str:
    cells = row.split("\t")[: MISC + 1]
    cells[MISC] = misc_with_mark((_OLD_MARKS.sub("", cells[MISC]) or "_") if had_marks else cells[MISC], mark)
    if analysis:
        cells[LEMMA : XPOS + 1] = [analysis]
    return "\t".join(cells)


def _comments(rows: Rows, line: int, conllu: bool) -> list[str]:
    """Those of a file in another format are made up to the two that UD, or PARSEME, requires."""
    comments = [comment for comment in rows.comments if not comment.startswith((COUNT_COMMENT, KINDS_COMMENT))]
    if not rows.text or (rows.marked and not conllu):
        return comments
    values = {key.strip("# "): value for key, _, value in (comment.partition("=") for comment in comments)}
    name = "_".join(values.get("sent_id", "").split() or values.get("source_sent_id", "").split()[-1:]) or str(line)
    key, value = ("sent_id", name.replace("/", "-")) if conllu else ("source_sent_id", f". . {name}")
    if key not in values:
        comments.append(f"# {key} = {value}")
    if "text" not in values:
        comments.append(f"# text = {text_of(rows.rows)}")
    return comments
