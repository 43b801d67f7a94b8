"""The user's own text with MWEs marked in it.

    उसने ⟦काम किया|MWE_C_N⟧।
    उसने ⟦काम|MWE_C_N#1⟧ नहीं ⟦किया|#1⟧।
    ⟦शुरू|MWE_C_N#1⟧ ⟦कर|#1,MWE_C_V#2⟧ ⟦दिया|#2⟧

Brackets hold a run of neighbouring words that are in the same MWEs. An MWE of several runs has a number within
its line. A bracket that the text itself holds is written ⟦(⟧ or ⟦)⟧. In a POS-tagged file each word is a run
of its own, which leaves the file in its format.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from indicmwe.core.arrays import Array, code_points, row_of_each
from indicmwe.core.bulk import Bulk, file_contexts
from indicmwe.core.hashing import distinct_numbers
from indicmwe.core.mwe import numbers_within, tags_by_code
from indicmwe.core.segment import Segment
from indicmwe.core.word_text import WordText
from indicmwe.language.flags import HIDDEN
from indicmwe.readers.contexts import Frame, Original
from indicmwe.tokens.batch import Batch
from indicmwe.writers.contexts import with_texts
from indicmwe.writers.terminal import in_colour
from indicmwe.writers.utf_8 import utf_8_of_spans
from indicmwe.writers.writer import WriteOptions, Written

_ESCAPES = str.maketrans({"⟦": "⟦(⟧", "⟧": "⟦)⟧"})
_CLOSING = ord("⟧")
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
    if in_place and Original in map(type, contexts := file_contexts(batch.segments)):
        goes_on[:-1] &= ~np.array(list(map(_in_place, contexts)))[batch.segment_of(members)]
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


def write_inline(batch: Batch, options: WriteOptions) -> Written:
    if isinstance(batch.segments, Bulk) and not options.coloured:
        moved = with_texts(batch, _in_place)
        return _marked_bytes(moved, moved.text)
    text = _lines(batch)
    if not options.coloured:
        return text
    runs = find_runs(batch)
    return in_colour(text, batch.mwes.take(runs.mwes[runs.bounds[:-1]]).tags())


def _lines(batch: Batch) -> str:
    has_one_line_each = batch.text.count("\n") == len(batch.segments)
    if has_one_line_each and all(segment.file_context is None for segment in batch.segments):
        return _marked(batch, batch.text)
    moved = with_texts(batch, _in_place)
    end, text = "\n", moved.text
    if moved is not batch or not has_one_line_each:
        # A segment may hold line breaks, so a character that none holds shows where each ends.
        end = next(character for character in map(chr, range(0xD800, 0x110000)) if character not in text)
        text = "".join([text[start : stop - 1] + end for start, stop in pairwise(moved.offsets.tolist())])
    return "".join(map(_in_file_context, batch.segments, _marked(moved, text).split(end)))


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
    return _marked_bytes(batch, text).decode(errors="surrogatepass")


def _marked_bytes(batch: Batch, text: str) -> bytes:
    if not len(batch.mwes):
        return _escape(text).encode(errors="surrogatepass")
    runs, codes = find_runs(batch), code_points(text)
    starts, ends = runs.starts, runs.ends
    if len(brackets := (codes | 1 == _CLOSING).nonzero()[0]):  # either; each grows by two characters
        codes, starts, ends = code_points(_escape(text)), *(at + 2 * brackets.searchsorted(at) for at in (starts, ends))
    marks, which = _marks(batch, runs)
    # The output is spans of the text and of the marks. Each run has the text before it, a bracket, itself, its marks.
    ends = np.maximum.accumulate(np.append(0, ends))  # of the run before each
    starts, openings = np.maximum(starts, ends[:-1]), runs.bounds + 3 * np.arange(len(runs.bounds))
    pieces = np.zeros(openings[-1] + 1, np.int64)
    pieces[np.arange(len(which)) + 3 * row_of_each(runs.bounds) + 3] = which
    firsts, stops = (marks.starts + len(codes))[pieces], (marks.ends + len(codes))[pieces]
    firsts[openings], stops[openings] = ends, np.append(starts, len(codes))
    firsts[openings[:-1] + 2], stops[openings[:-1] + 2] = starts, ends[1:]
    return utf_8_of_spans(np.concatenate([codes, marks.codes]), firsts, stops)


def _marks(batch: Batch, runs: Runs) -> tuple[WordText, Array]:
    """The opening bracket and then the distinct marks that close runs; and the one for each of `runs.mwes`."""
    table, tags = batch.mwes, tags_by_code()
    split, within_line = numbers_of_split(batch, runs)
    numbers = np.zeros(len(table), np.int64)
    numbers[split] = within_line
    # Few marks differ, so each is coded as a number and spelt once: its MWE's number, its tag if this is the MWE's
    # first run, and whether it opens and closes the run's list.
    codes = numbers[runs.mwes] * len(tags)
    first_runs = np.empty(len(table), np.int64)
    first_runs[runs.mwes[::-1]] = np.arange(len(codes))[::-1]
    codes[first_runs] += table.tag_codes
    codes *= 4
    codes[runs.bounds[:-1]] += 2
    codes[runs.bounds[1:] - 1] += 1
    firsts, which = distinct_numbers(codes)
    marks = (_mark(tags[code // 4 % len(tags)], code // 4 // len(tags), code % 4) for code in codes[firsts].tolist())
    return WordText.of(["⟦", *marks]), which + 1


@lru_cache(1 << 12)
def _mark(tag: str, number: int, place: int) -> str:
    name = _RESERVED.sub(lambda match: quote(match[0]), tag)
    return f"{'|' if place & 2 else ','}{name}{f'#{number}' if number else ''}{'⟧' * (place & 1)}"
