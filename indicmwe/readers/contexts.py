"""The rest of a segment's file, which a reader keeps so that a writer can give it back."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment


class Frame(NamedTuple):
    """What stands around a text that is a cell of a TSV or CSV, a field of JSONL or a segment of a TMX."""

    format: str
    before: str
    after: str  # with the line end
    escape: Callable[[str], str] = str  # writes text as the file does
    delimiter: str = "\t"  # of a row's cells
    whole: str = ""  # the object of JSONL, where it holds several texts and so this frame has only a part of it
    is_literal: bool = False  # `escape` is known to change neither the text nor inline marks in it

    def around(self, text: str) -> str:
        return self.before + self.escape(text) + self.after


def framed_segment(text: str, line: int, fields: tuple[Any, ...]) -> Segment:
    """With a Frame of all these fields. Keywords and defaults would take twice as long, on each line of a file."""
    return Segment(text, line, None, None, None, None, None, None, False, tuple.__new__(Frame, fields))


@dataclass(slots=True)
class Original:
    """A POS-tagged sentence as its file has it: one line or several, without the last line end."""

    text: str
    starts: "array[int]"  # of each word, in 64 bits
    separator: str = ""  # between word and tag, if they are written together
    columns: "ColumnLayout | None" = None


class ColumnLayout(NamedTuple):
    delimiter: str | None  # None: any white space
    width: int
    word: int  # indices of columns
    pos: int | None
    labelled: bool  # the last column holds MWEs
    bio: bool  # the last column is all labels, of MWEs or not, and has no POS in it


def place_mwes(segment: Segment, mwes: list[MWE]) -> Segment:
    """Give a tagged segment the MWEs whose spans count in its original."""
    starts = segment.file_context.starts

    def members(mwe: MWE) -> list[int]:
        touched = (range(max(bisect_right(starts, a) - 1, 0), bisect_left(starts, b)) for a, b in mwe.spans)
        return list(chain.from_iterable(touched))

    segment.mwes = [*(segment.mwes or ()), *(mwe._replace(spans=segment.spans(members(mwe))) for mwe in mwes)]
    return segment
