"""The user's own text with a joiner in place of each space inside an MWE: उसने काम_किया।

So that this can be undone exactly, a joiner that the text itself holds is written as a character reference
(`&#95;`), as are other kinds of space inside an MWE and the `&` of `&#`.
"""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from indicmwe.core.arrays import bounds_of, code_points
from indicmwe.core.batch import Batch
from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment
from indicmwe.formats.carriers import in_frames
from indicmwe.formats.flat import Dropped, flatten, is_unbroken
from indicmwe.formats.reading import Reading

_REFERENCE = re.compile("&#([0-9]{1,6});")
_SPACE = re.compile(r"\s")


def check_joiner(joiner: str) -> None:
    if not joiner or re.search(r"[\s&#;0-9]", joiner):
        raise InputError(f"the joiner must be one or more characters other than spaces, digits and &#; not {joiner!r}")


def reference(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


def dereference(text: str) -> str:
    return _REFERENCE.sub(_character, text) if "&#" in text else text


def _character(match: re.Match[str]) -> str:
    return chr(int(match[1]))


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


def write_joined(batch: Batch, joiner: str) -> tuple[str, Dropped]:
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


def parse_joined(text: str, line: int, reading: Reading) -> Segment:
    """The format keeps no tags, so each MWE is tagged `MWE`."""
    joiner = reading.options.joiner
    plain, mwes = dereference(text.replace(joiner, " ")), []
    if joiner in text:
        at = 0
        for chunk in text.split(" "):
            if joiner not in chunk:
                at += len(dereference(chunk)) + 1
                continue
            lengths = [len(dereference(part)) for part in chunk.split(joiner)]
            end = at + sum(lengths) + len(lengths) - 1
            # From the letter before the first joiner to the letter after the last, which leaves punctuation out.
            mwes.append(MWE("MWE", [(at + max(lengths[0] - 1, 0), end - max(lengths[-1] - 1, 0))]))
            at = end + 1
    return Segment(plain, line, mwes=mwes)
