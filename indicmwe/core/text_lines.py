"""Lines of running text in bulk, as the one string that they were read as."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from indicmwe.core.arrays import IS_SPACE, Array, code_points, count_lines, line_bounds
from indicmwe.core.bulk import BULK_CHARACTERS, Bulk, SegmentTable
from indicmwe.core.segment import CHARACTERS_PER_SEGMENT, Segment
from indicmwe.core.stretches import take_rows


def text_segments(lines: Iterable[str], first_number: int = 1, after_blank: bool = False) -> Iterator[Segment]:
    """A blank line ends a document."""
    for number, line in enumerate(lines, first_number):
        blank = not line or line.isspace()
        yield Segment(line, number, new_document=not blank) if after_blank else Segment(line, number)
        after_blank = blank


def blank_lines(codes: Array, bounds: Array) -> Array:
    """A mask of those that have nothing but white space. Nearly all others show it at one of their ends."""
    starts, stops = bounds[:-1], bounds[1:]
    mask = IS_SPACE.take(codes[starts], mode="clip")
    lines = mask.nonzero()[0]
    lines = lines[stops[lines] - starts[lines] > 1]
    mask[lines] = IS_SPACE.take(codes[stops[lines] - 2], mode="clip")
    if len(lines := lines[mask[lines]]):
        doubtful, own_bounds = take_rows(codes, starts[lines], stops[lines])
        mask[lines] = np.logical_and.reduceat(IS_SPACE.take(doubtful, mode="clip"), own_bounds[:-1])
    return mask


class TextLines(Bulk):
    """Each line of `text` has its line end."""

    def __init__(self, text: str, lines: range, after_blank: bool) -> None:
        self.text, self.lines, self._after_blank = text, lines, after_blank
        self.file_contexts = [None] * len(lines)

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle's own UTF-8 would take as long as reading the file did, twice over.
        return _from_utf_16, (self.text.encode("utf-16"), self.lines, self._after_blank)

    @cached_property
    def offsets(self) -> Array:  # type: ignore[override]
        return line_bounds(self.text)

    @cached_property
    def texts(self) -> list[str]:  # type: ignore[override]
        return self.text.split("\n")[:-1]

    @cached_property
    def new_documents(self) -> list[bool]:  # type: ignore[override]
        is_blank = np.append(self._after_blank, blank_lines(code_points(self.text), self.offsets))
        return (is_blank[:-1] > is_blank[1:]).tolist()

    def take(self, places: Array) -> SegmentTable:
        return SegmentTable(self.texts, list(self.lines), self.file_contexts, self.new_documents).take(places)


def _from_utf_16(data: bytes, lines: range, after_blank: bool) -> TextLines:
    return TextLines(data.decode("utf-16"), lines, after_blank)


def in_text_batches(blocks: Iterable[tuple[str, int]], characters: int = BULK_CHARACTERS) -> Iterator[TextLines]:
    """As `in_batches`, for blocks of whole lines and their counts."""
    held, held_lines, first_number, after_blank = "", 0, 1, False
    for text, count in blocks:
        held, held_lines = held + text, held_lines + count
        while (size := len(held) + CHARACTERS_PER_SEGMENT * held_lines) >= characters:
            end = held.index("\n", len(held) * (characters - 1) // size) + 1
            left = count_lines(held[end:])
            yield TextLines(held[:end], range(first_number, first_number + held_lines - left), after_blank)
            after_blank = held[held.rfind("\n", 0, end - 1) + 1 : end].isspace()
            held, held_lines, first_number = held[end:], left, first_number + held_lines - left
    if held:
        yield TextLines(held, range(first_number, first_number + held_lines), after_blank)
