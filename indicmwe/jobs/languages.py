"""Lines of several languages in one block: each language is annotated in bulk, and all come out in their order."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import fields
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of, objects, ranges
from indicmwe.core.bulk import file_contexts, line_texts, segments_at
from indicmwe.core.segment import Segment
from indicmwe.formats import BLANK_LINE, FORMATS
from indicmwe.language.flags import FOREIGN, NATIVE
from indicmwe.language.recognition import bundled_codes, language_of_text
from indicmwe.readers.contexts import Frame
from indicmwe.tokens.batch import Batch
from indicmwe.writers.flat import Dropped
from indicmwe.writers.writer import WriteOptions, make_writer

Part = tuple[Array, Batch]  # the segments of one language, and their places in the block


def whole(batch: Batch) -> list[Part]:
    return [(np.arange(len(batch.segments)), batch)]


def by_language(batch: Batch, annotator: Callable[[str], Callable[[Sequence[Segment]], Batch]]) -> list[Part]:
    """`batch` has taken all its segments to be of one language; those that are not go to their `annotator`."""
    own, codes = batch.language.code, _codes_of_segments(batch)
    if not codes:
        return whole(batch)
    of_each = np.full(len(batch.segments), own, object)
    of_each[list(codes)] = list(codes.values())
    places = {code: np.flatnonzero(of_each == code) for code in dict.fromkeys(of_each.tolist())}
    return [
        (at, select(batch, at) if code == own else annotator(code)(segments_at(batch.segments, at)))
        for code, at in places.items()
    ]


def _codes_of_segments(batch: Batch) -> dict[int, str]:
    """Of those that are in another language with a model."""
    foreign = np.flatnonzero(batch.flags & FOREIGN > 0)
    if not len(foreign):
        return {}
    types, which = np.unique(batch.types[foreign], return_inverse=True)
    of_words = objects(list(map(_code_of_word, batch.vocabulary.typed.take(types))))[which]
    segments, firsts = np.unique(batch.segment_of(foreign), return_index=True)
    counts = lengths_of(batch.segment_bounds)[segments]
    flags = batch.flags[ranges(batch.segment_bounds[segments], counts)]
    has_native = np.bitwise_or.reduceat(flags, bounds_of(counts)[:-1]) & NATIVE > 0
    differs = np.append(False, of_words[1:] != of_words[:-1])
    differs[firsts] = False
    # Letters are counted only in a line whose words disagree.
    codes, mixed = of_words[firsts], has_native | np.logical_or.reduceat(differs, firsts)
    codes[mixed] = objects([language_of_text(batch.text_of(i)).code for i in segments[mixed].tolist()])
    others = set(bundled_codes()) - {batch.language.code}
    return {i: code for i, code in zip(segments.tolist(), codes.tolist(), strict=True) if code in others}


@lru_cache(1 << 16)
def _code_of_word(word: str) -> str:
    return language_of_text(word).code


def select(batch: Batch, places: Array) -> Batch:
    """The batch of only these segments, whose places ascend."""
    part, bounds = copy(batch), batch.segment_bounds
    part.view = None  # which only finders need
    counts = bounds[places + 1] - bounds[places]
    tokens = ranges(bounds[places], counts)
    for name in _fields_per_token():
        if isinstance(values := getattr(batch, name, None), np.ndarray):
            setattr(part, name, values[tokens])
    part.segments = segments_at(batch.segments, places)
    part.text = "\n".join([*line_texts(part.segments), ""])
    part.offsets, part.segment_bounds = bounds_of(batch.offsets[places + 1] - batch.offsets[places]), bounds_of(counts)
    shift = (part.offsets[:-1] - batch.offsets[places]).repeat(counts)
    part.starts, part.ends = part.starts + shift, part.ends + shift
    sentence_starts = batch.sentence_bounds[_within(batch.sentence_bounds, bounds, places)]
    part.sentence_bounds = np.append(tokens.searchsorted(sentence_starts), len(tokens))
    mwes = batch.mwes.take(_within(batch.mwes.firsts, bounds, places))
    part.mwes = mwes.with_members(tokens.searchsorted(mwes.members))
    return part


def _fields_per_token() -> list[str]:
    return [field.name for field in fields(Batch) if field.name not in ("offsets", "segment_bounds", "sentence_bounds")]


def _within(positions: Array, bounds: Array, places: Array) -> Array:
    """The indices of those ascending token positions that lie in these segments."""
    firsts, stops = positions.searchsorted(bounds[places]), positions.searchsorted(bounds[places + 1])
    return ranges(firsts, stops - firsts)


def render_in_order(parts: list[Part], options: WriteOptions) -> list[Any]:
    """What the writer is to take."""
    render = make_writer(options).render
    if len(parts) == 1 or FORMATS[options.format].sums_up:
        return [render(batch) for _, batch in parts]
    if dealt := _dealt(parts, render, FORMATS[options.format].unit_end):
        return [dealt]
    runs = [
        (places[first], batch, np.arange(first, stop))
        for places, batch in parts
        for first, stop in pairwise([*np.flatnonzero(np.diff(places, prepend=-2) > 1).tolist(), len(places)])
    ]
    return [render(select(batch, run)) for _, batch, run in sorted(runs, key=lambda run: run[0])]


def _dealt(parts: list[Part], render: Callable[[Batch], Any], end: bytes) -> tuple[bytes, Dropped] | None:
    """Where lines alternate, it is far faster to write each language at once and then deal out the lines.

    Every segment, or in a format of blank-line-ended sentences every sentence, writes `end` at least once, so if
    the counts agree each piece is of just one. Otherwise this gives None.
    """
    pieces, dropped = [b""] * sum(len(places) for places, _ in parts), Dropped()
    for places, batch in parts:
        counts = np.ones_like(places)
        if end == BLANK_LINE:
            counts = lengths_of(batch.sentence_bounds.searchsorted(batch.segment_bounds))
        if not all(map(_writes_its_end, file_contexts(batch.segments), counts.tolist(), [end] * len(counts))):
            return None
        written, lost = render(batch)
        *units, tail = written.split(end)
        if tail or len(units) != counts.sum():
            return None
        each = iter(units)
        for place, count in zip(places.tolist(), counts.tolist(), strict=True):
            pieces[place] = end.join([*islice(each, count), b""])
        dropped = dropped.plus(lost)
    return b"".join(pieces), dropped


def _writes_its_end(frame: object, count: int, end: bytes) -> bool:
    """Not so a part of a line, or comments that have no sentence."""
    if isinstance(frame, Frame):
        return end != b"\n" or frame.after.endswith("\n")
    return bool(count) or frame is None
