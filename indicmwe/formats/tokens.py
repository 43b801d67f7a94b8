"""Plain and pretokenised text, a line for each segment."""

from itertools import pairwise

from indicmwe.core.batch import Batch
from indicmwe.core.segment import Segment
from indicmwe.formats.carriers import in_frames
from indicmwe.formats.reading import Reading


def parse_tokens(text: str, line: int, reading: Reading) -> Segment:
    segment = Segment.of_words(text.split(), line, text)
    segment.text = text  # of_words drops a text of nothing but white space
    return segment


def write_text(batch: Batch) -> str:
    return in_frames(batch, [segment.text for segment in batch.segments])


def write_tokens(batch: Batch) -> str:
    words = batch.words()
    return in_frames(batch, [" ".join(words[first:end]) for first, end in pairwise(batch.segment_bounds.tolist())])
