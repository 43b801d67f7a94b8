"""Plain and pretokenised text, a line for each segment."""

from indicmwe.core.bulk import line_texts
from indicmwe.tokens.batch import Batch
from indicmwe.writers.contexts import in_frames
from indicmwe.writers.rows import spaced_lines
from indicmwe.writers.writer import WriteOptions


def write_text(batch: Batch, options: WriteOptions) -> str:
    return in_frames(batch, line_texts(batch.segments))


def write_tokens(batch: Batch, options: WriteOptions) -> str:
    words = batch.words()
    return in_frames(batch, spaced_lines(batch, lambda first, end: " ".join(words[first:end])))
