"""Reads plain and pretokenised text."""

from collections.abc import Iterable, Iterator

from indicmwe.core.segment import Segment
from indicmwe.core.text_lines import text_segments
from indicmwe.readers.input_file import InputFile


def parse_tokens(text: str, line: int, file: InputFile) -> Segment:
    segment = Segment.of_words(text.split(), line, text)
    segment.text = text  # of_words drops a text of nothing but white space
    return segment


def read_text(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    return text_segments(lines)
