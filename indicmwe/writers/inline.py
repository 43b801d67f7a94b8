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
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from indicmwe.core.arrays import Array, code_points, count_lines, row_of_each
from indicmwe.core.bulk import file_contexts
from indicmwe.core.hashing import distinct_numbers
from indicmwe.core.mwe import numbers_within, tags_by_code
from indicmwe.core.text_lines import TextLines
from indicmwe.core.word_text import WordText
from indicmwe.language.flags import HIDDEN
from indicmwe.readers.contexts import Frame, Original
from indicmwe.tokens.batch import Batch
from indicmwe.writers.contexts import with_texts, within
from indicmwe.writers.terminal import in_colour
from indicmwe.writers.utf_8 import as_written, utf_8_of_spans
from indicmwe.writers.writer import WriteOptions, Written

_ESCAPES = str.maketrans({"⟦": "⟦(⟧", "⟧": "⟦)⟧"})
_CLOSING = ord("⟧")
_RESERVED = re.compile(r"""[|,#%⟦⟧\s&<>"\\]""")  # in a tag
_IN_PLACE, _ON_ONE_LINE = (
    Frame("", "", "\n", is_literal=True),
    Frame("", "", "\n", lambda text: text.replace("\n", " ")),
)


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
    encoded = _in_file_contexts(batch)
    if not options.coloured:
        return as_written(encoded)
    text = encoded.decode(errors="surrogatepass")
    runs = find_runs(batch)
    return in_colour(text, batch.mwes.take(runs.mwes[runs.bounds[:-1]]).tags())


def _in_file_contexts(batch: Batch) -> bytes:
    """The marks go straight into the text of the whole output."""
    if isinstance(batch.segments, TextLines):
        return _marked(batch)
    contexts, moved = file_contexts(batch.segments), with_texts(batch, _in_place)
    if Frame not in map(type, contexts) and count_lines(batch.text) == len(contexts):
        return _marked(moved)
    frames = [one if type(one) is Frame else _IN_PLACE if _in_place(one) else _ON_ONE_LINE for one in contexts]
    _, befores, afters, escapes, _, _, are_literal = map(list, zip(*frames, strict=True))
    # A character that no text holds is put round each that must be escaped once it has its marks.
    characters = "".join([moved.text, *befores, *afters])
    fence = next(character for character in map(chr, range(0xD800, 0x110000)) if character not in characters)
    odd = [index for index, is_literal in enumerate(are_literal) if not is_literal]
    for index in odd:
        befores[index], afters[index] = befores[index] + fence, fence + afters[index]
    encoded = _marked(within(moved, befores, afters))
    pieces = encoded.split(fence.encode(errors="surrogatepass")) if odd else [encoded]
    pieces[1::2] = [
        escapes[index](piece.decode("utf-8", "surrogatepass")).encode("utf-8", "surrogatepass")
        for index, piece in zip(odd, pieces[1::2], strict=True)
    ]
    return b"".join(pieces)


def _in_place(file_context: object) -> bool:
    """A file that has a column for MWEs is shown a sentence a line."""
    return isinstance(file_context, Original) and not (file_context.columns and file_context.columns.labelled)


def _escape(text: str) -> str:
    return text.translate(_ESCAPES) if "⟦" in text or "⟧" in text else text


def _marked(batch: Batch) -> bytes:
    text = batch.text
    if not len(batch.mwes):
        return _escape(text).encode(errors="surrogatepass")
    runs, escaped = find_runs(batch), _escape(text)
    starts, ends, size = runs.starts, runs.ends, len(escaped)
    if size > len(text):  # each bracket, of either kind, has grown by two characters
        brackets = (code_points(text) | 1 == _CLOSING).nonzero()[0]
        starts, ends = (at + 2 * brackets.searchsorted(at) for at in (starts, ends))
    marks, which = _marks(batch, runs)
    # The output is spans of the text and of the marks. Each run has the text before it, a bracket, itself, its marks.
    ends = np.maximum.accumulate(np.append(0, ends))  # of the run before each
    starts, openings = np.maximum(starts, ends[:-1]), runs.bounds + 3 * np.arange(len(runs.bounds))
    pieces = np.zeros(openings[-1] + 1, np.int64)
    pieces[np.arange(len(which)) + 3 * row_of_each(runs.bounds) + 3] = which
    firsts, stops = (marks.starts + size)[pieces], (marks.ends + size)[pieces]
    firsts[openings], stops[openings] = ends, np.append(starts, size)
    firsts[openings[:-1] + 2], stops[openings[:-1] + 2] = starts, ends[1:]
    return utf_8_of_spans(code_points(escaped + marks.text), firsts, stops)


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
