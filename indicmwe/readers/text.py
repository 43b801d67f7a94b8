"""Reads plain and pretokenised text."""

from collections.abc import Iterable, Iterator

from indicmwe.core.segment import Segment
from indicmwe.readers.input_file import InputFile


def parse_tokens(text: str, line: int, file: InputFile) -> Segment:
    segment = Segment.of_words(text.split(), line, text)
    segment.text = text  # of_words drops a text of nothing but white space
    return segment


def read_text(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    """A blank line ends a document."""
    after_blank = False
    for number, line in enumerate(lines, 1):
        blank = not line or line.isspace()
        yield Segment(line, number, new_document=not blank) if after_blank else Segment(line, number)
        after_blank = blank
