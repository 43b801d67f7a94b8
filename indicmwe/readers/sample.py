"""The start of an input, by which its format, tagset and language are known."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from indicmwe.core.segment import Segment
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.columns import looks_like_columns

_HEAD_LINES, _HEAD_CHARACTERS = 300, 200_000
_NATIVE_CHARACTERS = 20_000
FILE_CHARACTERS, STREAM_CHARACTERS = 2_000_000, 30_000_000  # to hold while looking for those; a file can be reread
_OPENS_A_FORMAT = re.compile(
    r"# ?[a-z][\w. ]*=|# (?:id|newdoc)\b|-DOCSTART-|<(?:\?xml|!DOCTYPE|tmx|document|Sentence)\b"
)


class Sample(NamedTuple):
    segments: list[Segment]
    is_enough: bool  # else the limit, or a pause in a pipe, has cut it short

    @property
    def text(self) -> str:
        """Of a long run of Latin lines, only the start."""
        texts = [segment.text[:_NATIVE_CHARACTERS] for segment in self.segments]
        return "\n".join([*texts[:2000], *filter(has_non_latin_letters, texts[2000:])])


def first_lines(lines: Iterator[str], paused: Callable[[], bool]) -> list[str]:
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if len(head) >= _HEAD_LINES or size > _HEAD_CHARACTERS or (paused() and not _is_half_a_sentence(head)):
            break
    return head


def _is_half_a_sentence(head: list[str]) -> bool:
    """Whoever has paused within a sentence of token rows is not waiting for an answer."""
    if not head[-1].strip() or "</Sentence>" in head[-1]:
        return False
    return bool(_OPENS_A_FORMAT.match(head[0])) or (len(head) < 4 and looks_like_columns(head * 4))


def first_segments(segments: Iterable[Segment], limit: int, paused: Callable[[], bool] | None = None) -> Sample:
    """Enough to tell the language, even if the file starts in English."""
    first, size, native = [], 0, 0
    for segment in segments:
        first.append(segment)
        size += len(segment.text) + 10
        native += len(segment.text) * has_non_latin_letters(segment.text)
        if native > _NATIVE_CHARACTERS:
            break
        if size > limit or (paused and paused()):
            return Sample(first, False)
    return Sample(first, True)
