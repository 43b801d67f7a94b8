"""The user's own text with MWEs marked in it.

    उसने ⟦काम किया|MWE_C_N⟧।
    उसने ⟦काम|MWE_C_N#1⟧ नहीं ⟦किया|#1⟧।
    ⟦शुरू|MWE_C_N#1⟧ ⟦कर|#1,MWE_C_V#2⟧ ⟦दिया|#2⟧

Brackets hold a run of neighbouring words that are in the same MWEs. An MWE of several runs has a number within
its line. A bracket that the text itself holds is written ⟦(⟧ or ⟦)⟧. In a POS-tagged file each word is a run
of its own, which leaves the file in its format.
"""

import re
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of, code_points, distinct, lengths_of, row_of_each
from indicmwe.core.mwe import numbers_within
from indicmwe.core.segment import Segment
from indicmwe.language.flags import HIDDEN
from indicmwe.readers.contexts import Frame, Original
from indicmwe.tokens.batch import Batch
from indicmwe.writers.contexts import with_texts
from indicmwe.writers.terminal import in_colour
from indicmwe.writers.writer import WriteOptions

_ESCAPES = str.maketrans({"⟦": "⟦(⟧", "⟧": "⟦)⟧"})
_OPENING = ord("⟦")
_RESERVED = re.compile(r"""[|,#%⟦⟧\s&<>"\\]""")  # in a tag


class Runs(NamedTuple):
    """Stretches of neighbouring tokens that are members of the same MWEs, in text order."""

    starts: Array  # offsets in the batch's text
    ends: Array
    mwes: Array  # indices into `batch.mwes`, run after run
    bounds: Array  # (runs + 1,) into `mwes`


def find_runs(batch: Batch, *, in_place: bool = True) -> Runs:
    """`in_place`: as inline output has them, where each word of a POS-tagged file is a run of its own."""
    table = batch.mwes
    members, owners = table.members, row_of_each(table.bounds)
    if (hidden := batch.flags[members] & HIDDEN > 0).any():  # markup that a flat format had inside an MWE
        shown = ~hidden | np.logical_and.reduceat(hidden, table.bounds[:-1])[owners]
        members, owners = members[shown], owners[shown]
    goes_on = np.zeros(len(members) + 1, bool)  # from the member before
    goes_on[1:-1] = (members[1:] == members[:-1] + 1) & (owners[1:] == owners[:-1])
    if in_place and any(segment.file_context for segment in batch.segments):
        goes_on[:-1] &= ~np.array([_in_place(segment.file_context) for segment in batch.segments])[
            batch.segment_of(members)
        ]
    cut_before = np.zeros(len(batch) + 1, bool)
    cut_before[members[~goes_on[:-1]]] = cut_before[members[~goes_on[1:]] + 1] = True
    opening = cut_before[members].nonzero()[0]
    opening = opening[members[opening].argsort(kind="stable")]
    bounds = np.diff(members[opening], prepend=-1, append=len(batch)).nonzero()[0]
    firsts, cuts = members[opening[bounds[:-1]]], cut_before.nonzero()[0]
    lasts = cuts[cuts.searchsorted(firsts, "right")] - 1
    return Runs(batch.starts[firsts], batch.ends[lasts], owners[opening], bounds)


def numbers_of_split(batch: Batch, runs: Runs) -> tuple[Array, Array]:
    """A mask of the MWEs that have several runs, and the number that each of those has within its line."""
    split = np.bincount(runs.mwes) > 1
    return split, numbers_within(batch.mwes.take(split), batch.segment_bounds)


def write_inline(batch: Batch, options: WriteOptions) -> str:
    text = _lines(batch)
    if not options.coloured:
        return text
    runs = find_runs(batch)
    return in_colour(text, batch.mwes.take(runs.mwes[runs.bounds[:-1]]).tags())


def _lines(batch: Batch) -> str:
    if all(segment.file_context is None for segment in batch.segments) and batch.text.count("\n") == len(
        batch.segments
    ):
        return _marked(batch, batch.text)
    batch = with_texts(batch, _in_place)
    # A segment may hold line breaks, so a character that none holds shows where each ends.
    end = next(character for character in map(chr, range(0xD800, 0x110000)) if character not in batch.text)
    text = "".join([batch.text[start : stop - 1] + end for start, stop in pairwise(batch.offsets.tolist())])
    return "".join(map(_in_file_context, batch.segments, _marked(batch, text).split(end)))


def _in_place(file_context: object) -> bool:
    """A file that has a column for MWEs is shown a sentence a line."""
    return isinstance(file_context, Original) and not (file_context.columns and file_context.columns.labelled)


def _in_file_context(segment: Segment, text: str) -> str:
    if isinstance(frame := segment.file_context, Frame):
        return _escape(frame.before) + frame.escape(text) + _escape(frame.after)
    return (text if _in_place(frame) else text.replace("\n", " ")) + "\n"


def _escape(text: str) -> str:
    return text.translate(_ESCAPES) if "⟦" in text or "⟧" in text else text


def _marked(batch: Batch, text: str) -> str:
    if not len(batch.mwes):
        return _escape(text)
    runs = find_runs(batch)
    marks, which = _marks(batch, runs)
    starts, ends = runs.starts, runs.ends
    if "⟦" in text or "⟧" in text:  # each grows by two characters
        brackets = np.isin(code_points(text), code_points("⟦⟧")).nonzero()[0]
        text, starts, ends = _escape(text), *(at + 2 * brackets.searchsorted(at) for at in (starts, ends))
    letters, mark_bounds = code_points("".join(marks)), bounds_of(list(map(len, marks)))
    out = np.empty(len(text) + len(starts) + lengths_of(mark_bounds)[which].sum(), np.uint32)
    _splice(code_points(text), Runs(starts, ends, which, runs.bounds), letters, mark_bounds, out)
    return str(out.data, "utf-32-le", "surrogatepass")


def _marks(batch: Batch, runs: Runs) -> tuple[list[str], Array]:
    """The distinct marks that close runs, and the one for each of `runs.mwes`."""
    table = batch.mwes
    tag_codes, tag_ids = _distinct(table.tag_codes)
    examples = np.empty(len(tag_codes), np.int64)
    examples[tag_ids] = np.arange(len(table))
    names = ["", *(_RESERVED.sub(lambda match: quote(match[0]), label.tag) for label in table.labels[examples])]
    split, within_line = numbers_of_split(batch, runs)
    numbers = np.zeros(len(table), np.int64)
    numbers[split] = within_line
    # Few marks differ, so each is coded as a number and spelt once: its MWE's number, its tag if this is the MWE's
    # first run, and whether it opens and closes the run's list.
    codes = numbers[runs.mwes] * len(names)
    first_runs = np.empty(len(table), np.int64)
    first_runs[runs.mwes[::-1]] = np.arange(len(codes))[::-1]
    codes[first_runs] += tag_ids + 1
    codes *= 4
    codes[runs.bounds[:-1]] += 2
    codes[runs.bounds[1:] - 1] += 1

    def spell(code: int) -> str:
        number, tag = divmod(code // 4, len(names))
        return f"{'|' if code & 2 else ','}{names[tag]}{f'#{number}' if number else ''}{'⟧' * (code & 1)}"

    marks, which = _distinct(codes)
    return list(map(spell, marks.tolist())), which


def _distinct(values: Array) -> tuple[Array, Array]:
    """And the place of each value among them. For few, this is faster than `np.unique`."""
    ascending = distinct(np.sort(values))
    return ascending, ascending.searchsorted(values)


@jit.kernel
def _splice(text: Array, runs: Runs, letters: Array, mark_bounds: Array, out: Array) -> None:
    """Copy the text's code points, with a bracket before each run and its marks after it.

    Here `runs.mwes` has the marks' numbers, and a mark is a stretch of `letters`.
    """
    done, filled = 0, 0
    for run in range(len(runs.starts)):
        start, end = max(done, runs.starts[run]), max(done, runs.ends[run])
        filled = _copy(text, done, start, out, filled)
        out[filled] = _OPENING
        filled = _copy(text, start, end, out, filled + 1)
        for k in range(runs.bounds[run], runs.bounds[run + 1]):
            mark = runs.mwes[k]
            filled = _copy(letters, mark_bounds[mark], mark_bounds[mark + 1], out, filled)
        done = end
    _copy(text, done, len(text), out, filled)


@jit.part
def _copy(source: Array, start: int, end: int, out: Array, filled: int) -> int:
    for i in range(end - start):
        out[np.uint64(filled + i)] = source[np.uint64(start + i)]  # unsigned, which spares a test for negative indices
    return filled + end - start
