"""The user's own text with a joiner in place of each space inside an MWE: उसने काम_किया।

So that this can be undone exactly, a joiner that the text itself holds is written as a character reference
(`&#95;`), as are other kinds of space inside an MWE and the `&` of `&#`.
"""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from indicmwe.core.arrays import bounds_of, code_points
from indicmwe.tokens.batch import Batch
from indicmwe.writers.contexts import in_frames
from indicmwe.writers.flat import Dropped, flatten, is_unbroken
from indicmwe.writers.writer import WriteOptions

_SPACE = re.compile(r"\s")


def reference(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


@cache
def _reserved(joiner: str) -> re.Pattern[str]:
    """An `&` at the end of a piece of text may have a `#` after it in the next."""
    return re.compile(rf"&(?=#|\Z)|{re.escape(joiner[0])}")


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
    table = table.take(table.sizes > 1)
    spans = np.stack([batch.starts[table.firsts], batch.ends[table.lasts]], 1).ravel()
    cuts, bounds = spans.tolist(), (2 * spans[::2].searchsorted(batch.offsets)).tolist()
    lines = []
    for (start, end), (first, last) in zip(pairwise(batch.offsets.tolist()), pairwise(bounds), strict=True):
        pieces = [text[a:b] for a, b in pairwise([start, *cuts[first:last], end - 1])]
        if _reserved(joiner).search(text, start, end):
            pieces = [_reserved(joiner).sub(reference, piece) for piece in pieces]
        pieces[1::2] = [_close_up(piece, joiner) for piece in pieces[1::2]]
        lines.append("".join(pieces))
    return in_frames(batch, lines), dropped
