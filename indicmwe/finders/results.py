"""Makes MWE objects and tagged lines of a batch's arrays.

A call for one sentence should cost little too, so the arrays are gone through by a few kernels, not by NumPy.
"""

from collections.abc import Iterator
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, code_points
from indicmwe.core.bulk import Bulk, line_numbers, line_texts
from indicmwe.core.mwe import MWE, MweTable
from indicmwe.core.tagged_line import EDGE_TYPE, TaggedLine
from indicmwe.core.word_text import LINE_END, WordText
from indicmwe.finders.citation import citation_lines
from indicmwe.finders.kinds import kind_numbers, kind_table
from indicmwe.finders.roles import word_roles
from indicmwe.tokens.batch import Batch

_SPACE = ord(" ")
_TOKEN_BYTES = 2 * np.dtype(EDGE_TYPE).itemsize


class Details(NamedTuple):
    """What the words of some MWEs say of them. A label's own lemma and kind come before these."""

    texts: WordText
    lemmas: str  # a line each
    kinds: Array  # in the `kind_table`


def details_of(batch: Batch, table: MweTable) -> Details:
    roles = word_roles(batch, table)
    kinds = kind_numbers(batch, table, roles)
    return Details(_texts(batch, table), citation_lines(batch, table, roles, kinds), kinds)


def describe(batch: Batch, table: MweTable) -> list[MWE]:
    """Offsets count from the start of each MWE's own segment."""
    return list(_one_by_one(batch, table, token_edges(batch)))


def mwes_by_segment(batch: Batch) -> Iterator[list[MWE]]:
    return (line.mwes for line in tagged_lines(batch))


def tagged_lines(batch: Batch, model: object = None) -> Iterator[TaggedLine]:
    """Each is made when it is asked for: a whole batch's objects would keep the garbage collector busy."""
    edges, segments, of_edges = token_edges(batch), batch.segments, TaggedLine.of_edges
    mwes, packed, stops = _one_by_one(batch, batch.mwes, edges), edges.tobytes(), batch.segment_bounds[1:]
    is_bare = isinstance(segments, Bulk) and not any(segments.file_contexts)
    columns = line_numbers(segments), line_texts(segments), repeat(None) if is_bare else segments
    rows = zip(*columns, stops.tolist(), batch.mwes.firsts.searchsorted(stops).tolist(), strict=False)
    first = done = 0
    for line, text, segment, stop, up_to in rows:
        fields = line, text, [*islice(mwes, up_to - done)] if up_to > done else []
        yield of_edges(fields, packed[_TOKEN_BYTES * first : _TOKEN_BYTES * stop], segment, model)
        first, done = stop, up_to


def token_edges(batch: Batch) -> Array:
    """(tokens, 2) the start and end of each, within its own segment."""
    edges = np.empty((len(batch.starts), 2), EDGE_TYPE)
    _within_segments(batch.starts, batch.ends, batch.segment_bounds, batch.offsets, edges)
    return edges


@jit.kernel
def _within_segments(starts: Array, ends: Array, bounds: Array, offsets: Array, edges: Array) -> None:
    for segment in range(len(bounds) - 1):
        for token in range(bounds[segment], bounds[segment + 1]):
            at = np.uint64(token)
            edges[at, 0], edges[at, 1] = starts[at] - offsets[segment], ends[at] - offsets[segment]


def _one_by_one(batch: Batch, table: MweTable, edges: Array) -> Iterator[MWE]:
    if not len(table):
        return iter(())
    texts, lemmas, kinds = details_of(batch, table)
    offsets = iter(edges.take(table.members, 0).ravel().tolist())
    spans = map(list, map(islice, repeat(zip(offsets, offsets, strict=False)), table.sizes.tolist()))
    kind_names = kind_table(batch.language).names.take(kinds).tolist()
    rows = zip(table.labels.tolist(), spans, texts.words, lemmas.split("\n"), kind_names, strict=False)
    fields = (
        (tag, own_spans, text, given_lemma or lemma, given_kind or kind, source, gloss, odds)
        for (tag, source, given_kind, given_lemma, gloss, odds, _), own_spans, text, lemma, kind in rows
    )
    return map(tuple.__new__, repeat(MWE), fields)  # thrice as fast as MWE(...)


def _texts(batch: Batch, table: MweTable) -> WordText:
    """The user's own characters, with a space in place of each gap."""
    arrays = code_points(batch.text), batch.starts, batch.ends, table.members, table.bounds
    bounds = np.zeros(len(table) + 1, np.int64)
    codes = np.empty(_copy_members(*arrays, bounds, np.empty(0, np.uint32)), np.uint32)
    _copy_members(*arrays, bounds, codes)
    return WordText(codes, bounds)


@jit.kernel
def _copy_members(
    text: Array, starts: Array, ends: Array, members: Array, mwes: Array, bounds: Array, codes: Array
) -> int:
    """Returns the size that `codes` needs. An empty one is not written to."""
    filled = 0
    for mwe in range(len(mwes) - 1):
        for member in range(mwes[mwe], mwes[mwe + 1]):
            token, is_last = members[member], member + 1 == mwes[mwe + 1]
            goes_on = not is_last and members[member + 1] == token + 1
            start, size = starts[token], (starts[token + 1] if goes_on else ends[token] + 1) - starts[token]
            if len(codes):
                for i in range(size):
                    codes[np.uint64(filled + i)] = text[np.uint64(start + i)]
                if not goes_on:
                    codes[filled + size - 1] = LINE_END if is_last else _SPACE
            filled += size
        bounds[mwe + 1] = filled
    return filled
