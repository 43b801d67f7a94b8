"""What comes with the segments: their text and, from some formats, their tokens."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, code_points, count_lines
from indicmwe.core.bulk import Bulk, SegmentTable, tokens_in_bulk
from indicmwe.core.segment import Segment
from indicmwe.core.word_text import WordText
from indicmwe.tokens.batch import Batch, Tokens
from indicmwe.tokens.splitter import Span, Splitter
from indicmwe.tokens.vocabulary import Vocabulary


class Joined(NamedTuple):
    """Segments as one text, in which a line end follows each."""

    text: str
    offsets: Array  # (segments + 1,)
    given: Array  # a mask of the segments that have their own tokens
    has_given: bool
    has_line_breaks: bool  # inside a segment


def joined(segments: Sequence[Segment]) -> Joined:
    if isinstance(segments, Bulk):
        has_given = tokens_in_bulk(segments) is not None
        has_line_breaks = isinstance(segments, SegmentTable) and count_lines(segments.text) > len(segments)
        return Joined(segments.text, segments.offsets, np.full(len(segments), has_given), has_given, has_line_breaks)
    texts, are_given = [s.text for s in segments], [s.words is not None for s in segments]
    text, offsets = "\n".join([*texts, ""]), bounds_of([len(line) + 1 for line in texts])
    return Joined(text, offsets, np.array(are_given, bool), any(are_given), "\n" in "".join(texts))


def given_tokens(
    segments: Sequence[Segment], offsets: Array, vocabulary: Vocabulary, tokenise: Callable[[str], Tokens]
) -> Tokens:
    """`tokenise` is for the segments that have none."""
    if isinstance(segments, SegmentTable) and segments.tokens:
        origins = offsets[:-1].repeat(segments.tokens.counts)
        starts, ends = segments.tokens.starts + origins, segments.tokens.ends + origins
        return Tokens(vocabulary.intern_spans(code_points(segments.text), starts, ends), starts, ends)
    words = list(chain.from_iterable(segment.words or () for segment in segments))
    starts = np.fromiter(chain.from_iterable(segment.starts or () for segment in segments), np.int64, len(words))
    starts += offsets[:-1].repeat([len(segment.words or ()) for segment in segments])
    text = WordText.of(words)
    tokens = Tokens(vocabulary.intern(text), starts, starts + text.ends - text.starts)
    if all(segment.words is not None for segment in segments):
        return tokens
    rest = "\n".join([*(s.text if s.words is None else " " * len(s.text) for s in segments), ""])
    types, starts, ends = map(np.concatenate, zip(tokens, tokenise(rest), strict=True))
    order = starts.argsort()
    return Tokens(types[order], starts[order], ends[order])


def peeled(batch: Batch, splitter: Splitter) -> dict[int, list[Span]]:
    """The given tokens that are a word with marks attached, as annotation tools export them."""
    vocabulary = batch.vocabulary

    def spans_of_types(start: int) -> Array:
        words = vocabulary.typed.since(start)
        spans = np.empty(len(words), object)
        for i, own in splitter.words_and_marks(dict(enumerate(words))).items():
            spans[i] = own
        return spans

    spans = vocabulary.facts((peeled, "spans"), spans_of_types)
    tokens = vocabulary.facts(peeled, lambda start: spans[start:].astype(bool))[batch.types].nonzero()[0]
    return dict(zip(tokens.tolist(), spans[batch.types[tokens]].tolist(), strict=True))
