"""What the model and the matchers see of a batch.

They don't see markup, placeholders and the like, and they see the marks that came attached to a given token as
tokens of their own. So `<b>सेव</b> करें।` is analysed and searched as `सेव करें ।` is, and the results are moved back.
"""

from copy import copy
from dataclasses import replace

import numpy as np

from indicmwe.core.arrays import Array, distinct, lengths_of
from indicmwe.core.bulk import Categories, GivenTokens, SegmentTable, detailed
from indicmwe.core.mwe import MweTable
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.language.flags import HIDDEN, HYPHEN, PROTECTED, PUNCTUATION
from indicmwe.tokens.batch import Batch, View
from indicmwe.tokens.protected import MARKUP, group_of
from indicmwe.tokens.splitter import Span


def make_view(batch: Batch, peeled: dict[int, list[Span]]) -> View | None:
    """`peeled` has the spans of the word and the marks in those tokens that hold both. None if nothing differs."""
    is_seen = batch.flags & HIDDEN == 0
    if is_seen.all() and not peeled:
        return None
    places = is_seen.nonzero()[0]
    if peeled:
        counts = is_seen.astype(np.int64)
        counts[list(peeled)] = list(map(len, peeled.values()))
        places = np.arange(len(batch)).repeat(counts)
    types, starts, ends = batch.types.take(places), batch.starts.take(places), batch.ends.take(places)
    flags = batch.flags.take(places)
    if peeled:
        pieces = np.isin(places, list(peeled))
        spans = np.array([span for token in sorted(peeled) for span in peeled[token]]) + starts[pieces, None]
        starts[pieces], ends[pieces] = spans.T
        types[pieces] = batch.vocabulary.intern([batch.text[start:end] for start, end in spans.tolist()])
        flags[pieces] = batch.vocabulary.flags[types[pieces]] | flags[pieces] & PROTECTED

    seen = copy(batch)
    seen.types, seen.starts, seen.ends, seen.flags = types, starts, ends, flags
    seen.segment_bounds = places.searchsorted(batch.segment_bounds)
    seen.sentence_bounds = distinct(places.searchsorted(batch.sentence_bounds))
    if isinstance(table := batch.segments, SegmentTable) and table.tokens:
        seen.segments = replace(table, tokens=_seen_tokens(batch, seen, places, table.tokens.tags))
    elif any(segment.words is not None for segment in detailed(batch.segments)):
        seen.segments = segments = list(batch.segments)
        for index in set(batch.segment_of(np.append((~is_seen).nonzero()[0], list(peeled))).tolist()):
            if segments[index].words is not None:
                segments[index] = _seen_segment(batch, seen, places, index)
    return View(seen, places)


def _seen_tokens(batch: Batch, seen: Batch, places: Array, tags: Categories | None) -> GivenTokens:
    """As `_seen_segment`, for a table. Tagging has no use for the lemmas."""
    if tags:
        numbers = np.where(_are_peeled(batch.flags[places], seen.flags), len(tags.names), tags.numbers[places])
        tags = Categories([*tags.names, UNTAGGED], numbers)
    origins = seen.per_token(seen.offsets[:-1])
    return GivenTokens(lengths_of(seen.segment_bounds), seen.starts - origins, seen.ends - origins, tags)


def _are_peeled(whole_flags: Array, seen_flags: Array) -> Array:
    return seen_flags & ~whole_flags & PUNCTUATION > 0


def _seen_segment(batch: Batch, seen: Batch, places: Array, index: int) -> Segment:
    """With a word, tag and lemma for each token that is seen. A peeled mark has the tag of no word."""
    segment, tokens = batch.segments[index], slice(*seen.segment_bounds[index : index + 2])
    own = (places[tokens] - batch.segment_bounds[index]).tolist()
    is_mark = _are_peeled(batch.flags[places[tokens]], seen.flags[tokens]).tolist()

    def cells(column: list[str] | None) -> list[str] | None:
        return column and [UNTAGGED if mark else column[i] for i, mark in zip(own, is_mark, strict=True)]

    words = [seen.vocabulary.words[i] for i in seen.types[tokens].tolist()]
    starts = (seen.starts[tokens] - seen.offsets[index]).tolist()
    return replace(segment, words=words, starts=starts, tags=cells(segment.tags), lemmas=cells(segment.lemmas))


def peeled_marks(batch: Batch) -> Array:
    """A mask of the view's tokens that are marks which came attached to a given word."""
    assert batch.view
    return _are_peeled(batch.flags[batch.view.places], batch.visible.flags)


def in_group(batch: Batch, tokens: Array, group: str) -> Array:
    """Which of these tokens are protected spans of that group."""
    return np.array([group_of(word) == group for word in batch.vocabulary.typed.take(batch.types[tokens])], bool)


def share_analysis(batch: Batch) -> None:
    """Give the whole batch the POS and lemmas of its view. What is hidden is a symbol."""
    assert batch.view and batch.view.batch.readings is not None
    (seen, places), symbol = batch.view, batch.language.pos.ids["SYM"]
    batch.readings = batch.view.batch.readings
    batch.pos, batch.reading_ids = np.full(len(batch), symbol), np.zeros(len(batch), np.int64)
    hidden = (batch.flags & HIDDEN > 0).nonzero()[0]
    batch.reading_ids[hidden] = batch.readings.intern(batch.types[hidden], batch.pos[hidden])
    own = ~peeled_marks(batch) if len(places) + len(hidden) > len(batch) else slice(None)  # a slice copies nothing
    batch.pos[places[own]], batch.reading_ids[places[own]] = seen.pos[own], seen.reading_ids[own]


def for_finders(batch: Batch) -> Batch:
    """The view, with offsets that tell only how far apart its tokens would be without the markup."""
    seen = batch.visible
    escapes = (seen.flags & (PROTECTED | PUNCTUATION) == PROTECTED | PUNCTUATION).nonzero()[0]
    if seen is batch and not len(escapes):
        return batch
    gaps, lengths = np.append(seen.starts[:1], seen.starts[1:] - seen.ends[:-1]), seen.ends - seen.starts
    if batch.view:
        hidden = (batch.flags & HIDDEN > 0).nonzero()[0]
        widths = batch.ends[hidden] - batch.starts[hidden]
        kept = ~in_group(batch, hidden, MARKUP)
        gaps = np.append(gaps, 0)
        np.subtract.at(gaps, batch.view.places.searchsorted(hidden), widths - kept)
    lengths[escapes] = 1
    # Moses puts spaces round a hyphen that had none.
    hyphens = [at for at in escapes.tolist() if batch.text[seen.starts[at]] == "@"]
    gaps[hyphens] = gaps[np.minimum(np.array(hyphens, np.int64) + 1, len(gaps) - 1)] = 0
    closed = copy(seen)
    closed.ends = np.cumsum(gaps[: len(seen)] + lengths)
    closed.starts = closed.ends - lengths
    return closed


def in_whole_batch(batch: Batch, mwes: MweTable) -> MweTable:
    """MWEs of the view on the batch's own tokens. One with a protected member falls, unless that is its hyphen."""
    flags = batch.visible.flags[mwes.members]
    is_protected = flags & PROTECTED > 0
    if is_protected.any():
        is_spoilt = np.logical_or.reduceat(is_protected & (flags & HYPHEN == 0), mwes.bounds[:-1])
        kept = (~is_protected).nonzero()[0]
        mwes = mwes.with_members(mwes.members[kept], kept.searchsorted(mwes.bounds)).take(~is_spoilt)
    return mwes.with_members(batch.view.places[mwes.members]) if batch.view else mwes
