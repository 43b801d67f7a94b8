"""What a segment carries so that a writer can give back the rest of its file."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import bounds_of, lengths_of
from indicmwe.core.batch import Batch
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment


class Frame(NamedTuple):
    """What stands around a text that is a cell of a TSV, a field of JSONL or a segment of a TMX."""

    format: str
    before: str
    after: str  # with the line end
    escape: Callable[[str], str] = str  # writes text as the file does

    def around(self, text: str) -> str:
        return self.before + self.escape(text) + self.after


@dataclass(slots=True)
class Original:
    """A POS-tagged sentence as its file has it: one line or several, without the last line end."""

    text: str
    starts: list[int]  # of each word
    separator: str = ""  # between word and tag, if they are written together
    columns: "ColumnLayout | None" = None


class ColumnLayout(NamedTuple):
    delimiter: str | None  # None: any white space
    width: int
    word: int  # indices of columns
    pos: int | None
    labelled: bool  # the last column holds MWEs
    bio: bool  # the last column is all labels, of MWEs or not, and has no POS in it


def in_frames(batch: Batch, lines: Sequence[str]) -> str:
    """One line for each segment, each put back in its frame if it has one."""
    return "".join(
        [
            segment.carrier.around(line) if isinstance(segment.carrier, Frame) else line.replace("\n", " ") + "\n"
            for segment, line in zip(batch.segments, lines, strict=True)
        ]
    )


def with_texts(batch: Batch, wanted: Callable[[Original], bool]) -> Batch:
    """The batch with its text and offsets moved into those originals that are wanted."""
    originals = [s.carrier if isinstance(s.carrier, Original) and wanted(s.carrier) else None for s in batch.segments]
    if not any(originals):
        return batch
    texts = [(original or segment).text for original, segment in zip(originals, batch.segments, strict=True)]
    moved, counts = copy(batch), lengths_of(batch.segment_bounds)
    moved.text, moved.offsets = "\n".join([*texts, ""]), bounds_of([len(text) + 1 for text in texts])
    within = batch.starts - batch.offsets[:-1].repeat(counts)
    starts = chain.from_iterable(original.starts for original in originals if original)
    within[np.repeat(list(map(bool, originals)), counts)] = np.fromiter(starts, np.int64)
    moved.starts = within + moved.offsets[:-1].repeat(counts)
    moved.ends = moved.starts + batch.ends - batch.starts
    return moved


def place_mwes(segment: Segment, mwes: list[MWE]) -> Segment:
    """Give a tagged segment the MWEs whose spans count in its original."""
    starts = segment.carrier.starts

    def members(mwe: MWE) -> list[int]:
        touched = (range(max(bisect_right(starts, a) - 1, 0), bisect_left(starts, b)) for a, b in mwe.spans)
        return list(chain.from_iterable(touched))

    segment.mwes = [*(segment.mwes or ()), *(mwe._replace(spans=segment.spans(members(mwe))) for mwe in mwes)]
    return segment
