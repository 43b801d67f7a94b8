"""Segments in bulk, by column, so that tagging a file needs no object for each line, word or cell."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, code_points, objects, ranges
from indicmwe.core.segment import CHARACTERS_PER_SEGMENT, Segment
from indicmwe.core.word_text import WordText

BULK_CHARACTERS = 450_000  # in a batch; more than of segments, since these take less memory
_CONTEXT_WEIGHT = 1 / 8  # of a character that is only kept, against one that is tagged


class Bulk(Sequence[Segment]):
    """It makes Segments only for whoever asks. Each column has an item for each segment."""

    text: str  # the texts, each followed by a line end
    offsets: Array  # (segments + 1,) into `text`
    texts: list[str]
    lines: Sequence[int]
    file_contexts: list[Any]
    new_documents: list[bool]

    @abstractmethod
    def take(self, places: Array) -> "SegmentTable":
        """The segments at these places, which ascend."""

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[Segment]:
        return iter(self._segments)

    def __getitem__(self, index: Any) -> Any:
        return self._segments[index]

    @cached_property
    def _segments(self) -> list[Segment]:
        return self.take(np.arange(len(self))).segments()


class Categories(NamedTuple):
    """Many strings of which few differ."""

    names: list[str]
    numbers: Array  # into `names`

    def strings(self) -> list[str]:
        return objects(self.names)[self.numbers].tolist()

    def take(self, which: Array) -> "Categories":
        return Categories(self.names, self.numbers[which])

    @classmethod
    def concatenate(cls, parts: Sequence["Categories"]) -> "Categories":
        shifts = bounds_of([len(part.names) for part in parts])
        numbers = [part.numbers + shift for part, shift in zip(parts, shifts, strict=False)]
        return cls([name for part in parts for name in part.names], np.concatenate(numbers))


class GivenTokens(NamedTuple):
    counts: Array  # for each segment
    starts: Array  # within the text of its segment
    ends: Array
    tags: Categories | None
    lemmas_in: Callable[[Any], list[str]] | None = None  # finds a segment's lemmas in its file_context

    def take(self, places: Array) -> "GivenTokens":
        """Those of the segments at these places."""
        which = ranges(bounds_of(self.counts)[places], self.counts[places])
        tags = self.tags and self.tags.take(which)
        return GivenTokens(self.counts[places], self.starts[which], self.ends[which], tags, self.lemmas_in)

    @classmethod
    def concatenate(cls, parts: Sequence["GivenTokens"]) -> "GivenTokens":
        counts, starts, ends = map(np.concatenate, zip(*(part[:3] for part in parts), strict=True))
        tags = [part.tags for part in parts if part.tags]
        return cls(counts, starts, ends, Categories.concatenate(tags) if tags else None, parts[0].lemmas_in)


@dataclass(eq=False)
class SegmentTable(Bulk):
    """Segments of one file, which have no MWEs."""

    texts: list[str]
    lines: list[int]
    file_contexts: list[Any]
    new_documents: list[bool]
    size: int = 0  # characters of the file that the contexts hold
    tokens: GivenTokens | None = None
    tagset: str | None = None

    @cached_property
    def text(self) -> str:  # type: ignore[override]
        return "\n".join([*self.texts, ""])

    @cached_property
    def offsets(self) -> Array:  # type: ignore[override]
        return bounds_of(np.fromiter(map(len, self.texts), np.int64, len(self)) + 1)

    def _columns(self) -> tuple[list[Any], ...]:
        return self.texts, self.lines, self.file_contexts, self.new_documents

    def take(self, places: Array) -> "SegmentTable":
        wanted = places.tolist()
        texts, lines, contexts, new = (list(map(column.__getitem__, wanted)) for column in self._columns())
        return SegmentTable(texts, lines, contexts, new, 0, self.tokens and self.tokens.take(places), self.tagset)

    @classmethod
    def concatenate(cls, tables: Sequence["SegmentTable"]) -> "SegmentTable":
        columns = zip(*(table._columns() for table in tables), strict=True)
        texts, lines, contexts, new = (list(chain.from_iterable(column)) for column in columns)
        tokens = [table.tokens for table in tables if table.tokens]
        size = sum(table.size for table in tables)
        return cls(texts, lines, contexts, new, size, GivenTokens.concatenate(tokens) if tokens else None)

    def segments(self) -> list[Segment]:
        segments = [
            Segment(text, line, None, None, None, self.tagset, None, None, is_new, context)
            for text, line, context, is_new in zip(*self._columns(), strict=True)
        ]
        if tokens := self.tokens:
            origins = self.offsets[:-1].repeat(tokens.counts)
            words = WordText.cut_from(code_points(self.text), origins + tokens.starts, origins + tokens.ends).words
            starts, tags = tokens.starts.tolist(), tokens.tags and tokens.tags.strings()
            for segment, (first, stop) in zip(segments, pairwise(bounds_of(tokens.counts).tolist()), strict=True):
                segment.words, segment.starts = words[first:stop], starts[first:stop]
                segment.tags = None if tags is None else tags[first:stop]
                segment.lemmas = tokens.lemmas_in(segment.file_context) if tokens.lemmas_in else None
        return segments


def in_table_batches(tables: Iterable[SegmentTable], tagset: str | None) -> Iterator[SegmentTable]:
    """As `in_batches`, for small tables."""
    held: list[SegmentTable] = []
    size = 0.0
    for table in tables:
        held.append(table)
        size += sum(map(len, table.texts)) + CHARACTERS_PER_SEGMENT * len(table) + _CONTEXT_WEIGHT * table.size
        if size >= BULK_CHARACTERS:
            yield replace(SegmentTable.concatenate(held), tagset=tagset)
            held, size = [], 0
    if held:
        yield replace(SegmentTable.concatenate(held), tagset=tagset)


def line_texts(segments: Sequence[Segment]) -> list[str]:
    return segments.texts if isinstance(segments, Bulk) else [segment.text for segment in segments]


def line_numbers(segments: Sequence[Segment]) -> Sequence[int]:
    return segments.lines if isinstance(segments, Bulk) else [segment.line for segment in segments]


def file_contexts(segments: Sequence[Segment]) -> list[Any]:
    return segments.file_contexts if isinstance(segments, Bulk) else [segment.file_context for segment in segments]


def new_documents(segments: Sequence[Segment]) -> list[bool]:
    return segments.new_documents if isinstance(segments, Bulk) else [segment.new_document for segment in segments]


def segments_at(segments: Sequence[Segment], places: Array) -> Sequence[Segment]:
    return segments.take(places) if isinstance(segments, Bulk) else [segments[i] for i in places.tolist()]


def tokens_in_bulk(segments: Sequence[Segment]) -> GivenTokens | None:
    return segments.tokens if isinstance(segments, SegmentTable) else None


def has_tags(segments: Sequence[Segment]) -> bool:
    if tokens := tokens_in_bulk(segments):
        return bool(tokens.tags and len(tokens.starts))
    return any(segment.tags for segment in detailed(segments))


def detailed(segments: Sequence[Segment]) -> Sequence[Segment]:
    """For asking whether any has tokens, tags or lemmas: the segments, or none if they are known to have none."""
    return () if isinstance(segments, Bulk) and not tokens_in_bulk(segments) else segments
