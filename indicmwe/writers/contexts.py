"""Puts written text back among the rest of its input file."""

from collections.abc import Callable, Sequence
from copy import copy

import numpy as np

from indicmwe.core.arrays import bounds_of, lengths_of
from indicmwe.core.bulk import SegmentTable, file_contexts, line_numbers, line_texts, new_documents
from indicmwe.core.segment import Segment
from indicmwe.core.word_text import word_lines
from indicmwe.readers.contexts import Frame, Original
from indicmwe.tokens.batch import Batch


def in_frames(batch: Batch, lines: Sequence[str]) -> str:
    """One line for each segment, each put back in its frame if it has one."""
    if Frame not in map(type, file_contexts(batch.segments)):
        return word_lines(lines)
    return "".join(
        [
            segment.file_context.around(_spaced(segment, line))
            if isinstance(segment.file_context, Frame)
            else line.replace("\n", " ") + "\n"
            for segment, line in zip(batch.segments, lines, strict=True)
        ]
    )


def _spaced(segment: Segment, line: str) -> str:
    """The space between the text of a TMX and an inline code is all that keeps its word from the next."""
    text = segment.text
    if segment.file_context.format != "tmx" or line[:1].isspace() or line[-1:].isspace():
        return line
    return text[: len(text) - len(text.lstrip())] + line + text[len(text.rstrip()) :] if line else text


def with_texts(batch: Batch, wanted: Callable[[Original], bool]) -> Batch:
    """The batch with its text and offsets moved into those originals that are wanted."""
    if Original not in map(type, contexts := file_contexts(batch.segments)):
        return batch
    originals = [one if type(one) is Original and wanted(one) else None for one in contexts]
    if not any(originals):
        return batch
    texts = [one.text if one else text for one, text in zip(originals, line_texts(batch.segments), strict=True)]
    moved, counts = copy(batch), lengths_of(batch.segment_bounds)
    moved.segments = SegmentTable(texts, list(line_numbers(batch.segments)), contexts, new_documents(batch.segments))
    moved.text, moved.offsets = "\n".join([*texts, ""]), bounds_of([len(text) + 1 for text in texts])
    inside = batch.starts - batch.offsets[:-1].repeat(counts)
    starts = b"".join([original.starts for original in originals if original])
    inside[np.repeat(list(map(bool, originals)), counts)] = np.frombuffer(starts, np.int64)
    moved.starts = inside + moved.offsets[:-1].repeat(counts)
    moved.ends = moved.starts + batch.ends - batch.starts
    return moved


def within(batch: Batch, befores: list[str], afters: list[str]) -> Batch:
    """The batch with these round the texts of its segments, in place of line ends."""
    texts, pieces = line_texts(batch.segments), [""] * 3 * len(befores)
    pieces[::3], pieces[1::3], pieces[2::3] = befores, texts, afters
    bounds, moved = bounds_of(np.fromiter(map(len, pieces), np.int64, len(pieces))), copy(batch)
    shifts = batch.per_token(bounds[1::3] - batch.offsets[:-1])
    moved.text, moved.offsets = "".join(pieces), bounds[::3]
    moved.starts, moved.ends = batch.starts + shifts, batch.ends + shifts
    return moved
