"""The user's own text with a joiner in place of each space inside an MWE: उसने काम_किया।

So that this can be undone exactly, a joiner that the text itself holds is written as a character reference
(`&#95;`), as are other kinds of space inside an MWE, and the `&` of what would be taken for such a reference.
Spaces inside markup stay, and so do the joiners in the English cells of a row with tabs.
"""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, code_points, distinct, joined_rows
from indicmwe.core.mwe import MweTable
from indicmwe.language.flags import PROTECTED
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.joined import references
from indicmwe.tokens.batch import Batch
from indicmwe.writers.contexts import in_frames
from indicmwe.writers.flat import Dropped, flatten, is_unbroken
from indicmwe.writers.writer import WriteOptions

_SPACE = re.compile(r"\s")


def reference(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


@cache
def _reserved(joiner: str) -> re.Pattern[str]:
    """What begins like a reference at the end of a piece of text may go on in the next."""
    return re.compile(rf"&(?={references(joiner).pattern[1:]}|#?[0-9]{{0,6}}\Z)|{re.escape(joiner[0])}")


def _close_up(text: str, joiner: str) -> str:
    text = text.replace(" ", joiner)
    return text if text.isprintable() else _SPACE.sub(reference, text)


def join_words(text: str, joiner: str) -> str:
    """An unbroken MWE's text as the format has it."""
    return _close_up(_reserved(joiner).sub(reference, text), joiner)


def write_joined(batch: Batch, options: WriteOptions) -> tuple[str, Dropped]:
    joiner = options.joiner
    text, unbroken = batch.text, is_unbroken(batch)
    if "\t" in text:  # joining across a tab would merge two columns
        tabs = bounds_of(code_points(text) == ord("\t"))
        unbroken &= tabs[batch.starts[batch.mwes.firsts]] == tabs[batch.ends[batch.mwes.lasts]]
    table, dropped = flatten(batch, unbroken)
    spans = _stretches(batch, table.take(table.sizes > 1))
    # The text falls into pieces, of which every second is joined. An empty one stands for each line end.
    cuts = np.sort(np.concatenate([spans, batch.offsets[1:] - 1, batch.offsets]))
    pieces = [text[a:b] for a, b in pairwise(cuts.tolist())]
    bounds = 2 * (spans[::2].searchsorted(batch.offsets) + np.arange(len(batch.offsets)))
    for last in (bounds[1:] - 1).tolist():
        pieces[last] = ""
    reserved = _reserved(joiner)
    for index in _lines_with(batch, "&" + joiner[0]):
        if reserved.search(text, *batch.offsets[index : index + 2]):
            own = slice(*bounds[index : index + 2])
            pieces[own] = [reserved.sub(reference, piece) for piece in pieces[own]]
    pieces[1::2] = [piece and _close_up(piece, joiner) for piece in pieces[1::2]]
    lines = joined_rows(pieces, bounds, "")
    for index in _lines_with(batch, "\t"):
        lines[index] = _with_other_sides(
            text[batch.offsets[index] : batch.offsets[index + 1] - 1], lines[index], joiner
        )
    return in_frames(batch, lines), dropped


def _lines_with(batch: Batch, characters: str) -> list[int]:
    """The indices of the segments that hold any of them."""
    places = np.logical_or.reduce(code_points(batch.text) == code_points(characters)[:, None]).nonzero()[0]
    return (distinct(batch.offsets.searchsorted(places, "right")) - 1).tolist()


def _stretches(batch: Batch, table: MweTable) -> Array:
    """Where each stretch whose spaces are joined starts and ends: the MWEs, less the protected tokens in them."""
    kept = table.members[batch.flags[table.members] & PROTECTED > 0]
    edges = [batch.starts[table.firsts], batch.ends[table.lasts], batch.starts[kept], batch.ends[kept]]
    return np.sort(np.concatenate(edges))


def _with_other_sides(row: str, joined: str, joiner: str) -> str:
    return "\t".join(
        ours if has_non_latin_letters(cell) else references(joiner).sub(r"&#38;#\1;", cell)
        for cell, ours in zip(row.split("\t"), joined.split("\t"), strict=True)
    )
