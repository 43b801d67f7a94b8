"""Lines of running text in bulk, so that the plain path needs no object for each."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from indicmwe.core.arrays import Array, line_bounds
from indicmwe.core.segment import CHARACTERS_PER_SEGMENT, Segment

_BATCH_CHARACTERS = 450_000  # more than of segments, since these take less memory


def text_segments(lines: Iterable[str], first_number: int = 1, after_blank: bool = False) -> Iterator[Segment]:
    """A blank line ends a document."""
    for number, line in enumerate(lines, first_number):
        blank = not line or line.isspace()
        yield Segment(line, number, new_document=not blank) if after_blank else Segment(line, number)
        after_blank = blank


class TextLines(Sequence[Segment]):
    """Each line of `text` has its line end. It becomes a Segment only for whoever asks."""

    def __init__(self, text: str, first_number: int, after_blank: bool) -> None:
        self.text, self.first_number, self._after_blank = text, first_number, after_blank

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle's own UTF-8 would take as long as reading the file did, twice over.
        return _from_utf_16, (self.text.encode("utf-16"), self.first_number, self._after_blank)

    @cached_property
    def offsets(self) -> Array:
        return line_bounds(self.text)

    @cached_property
    def _segments(self) -> list[Segment]:
        return list(text_segments(self.texts(), self.first_number, self._after_blank))

    def texts(self) -> list[str]:
        return self.text.split("\n")[:-1]

    def __bool__(self) -> bool:
        return bool(self.text)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[Segment]:
        return iter(self._segments)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice) or not 0 < index < len(self):
            return self._segments[index]
        before, line = (self.text[start : stop - 1] for start, stop in pairwise(self.offsets[index - 1 : index + 2]))
        return next(text_segments([line], self.first_number + int(index), not before.strip()))


def _from_utf_16(data: bytes, first_number: int, after_blank: bool) -> TextLines:
    return TextLines(data.decode("utf-16"), first_number, after_blank)


def in_text_batches(blocks: Iterable[tuple[str, int]], characters: int = _BATCH_CHARACTERS) -> Iterator[TextLines]:
    """As `in_batches`, for blocks of whole lines and their counts."""
    held, held_lines, first_number, after_blank = "", 0, 1, False
    for text, count in blocks:
        held, held_lines = held + text, held_lines + count
        while (size := len(held) + CHARACTERS_PER_SEGMENT * held_lines) >= characters:
            end = held.index("\n", len(held) * (characters - 1) // size) + 1
            yield TextLines(held[:end], first_number, after_blank)
            after_blank, left = held[held.rfind("\n", 0, end - 1) + 1 : end].isspace(), held.count("\n", end)
            held, held_lines, first_number = held[end:], left, first_number + held_lines - left
    if held:
        yield TextLines(held, first_number, after_blank)


def line_texts(segments: Sequence[Segment]) -> list[str]:
    return segments.texts() if isinstance(segments, TextLines) else [segment.text for segment in segments]


def line_numbers(segments: Sequence[Segment]) -> Sequence[int]:
    if isinstance(segments, TextLines):
        return range(segments.first_number, segments.first_number + len(segments))
    return [segment.line for segment in segments]


def detailed(segments: Sequence[Segment]) -> Sequence[Segment]:
    """For asking whether any has tokens, tags or a context: the segments, or none if they are known to be bare."""
    return () if type(segments) is TextLines else segments
