"""The user's own text with MWEs marked in it.

    उसने ⟦काम किया|MWE_C_N⟧।
    उसने ⟦काम|MWE_C_N#1⟧ नहीं ⟦किया|#1⟧।
    ⟦शुरू|MWE_C_N#1⟧ ⟦कर|#1,MWE_C_V#2⟧ ⟦दिया|#2⟧

Brackets hold a run of neighbouring words that are in the same MWEs. An MWE of several runs has a number within
its line. A bracket that the text itself holds is written ⟦(⟧ or ⟦)⟧.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote, unquote

import numpy as np

from indicmwe.core.arrays import Array, objects, row_of_each
from indicmwe.core.batch import Batch
from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE, numbers_within
from indicmwe.core.segment import Segment

_ESCAPES = str.maketrans({"⟦": "⟦(⟧", "⟧": "⟦)⟧"})
_RUN = re.compile(r"⟦([()])⟧|⟦((?:⟦[()]⟧|[^⟦⟧])+)\|([^|⟦⟧\s]+)⟧")
_ESCAPED = re.compile("⟦([()])⟧")
_BRACKET = {"(": "⟦", ")": "⟧"}


class Runs(NamedTuple):
    """Stretches of neighbouring tokens that are members of the same MWEs, in text order."""

    starts: Array  # offsets in the batch's text
    ends: Array
    mwes: Array  # indices into `batch.mwes`, run after run
    bounds: Array  # (runs + 1,) into `mwes`


def find_runs(batch: Batch) -> Runs:
    table = batch.mwes
    members, owners = table.members, row_of_each(table.bounds)
    goes_on = np.zeros(len(members) + 1, bool)  # from the member before
    goes_on[1:-1] = (members[1:] == members[:-1] + 1) & (owners[1:] == owners[:-1])
    cut_before = np.zeros(len(batch) + 1, bool)
    cut_before[members[~goes_on[:-1]]] = cut_before[members[~goes_on[1:]] + 1] = True
    opening = cut_before[members].nonzero()[0]
    opening = opening[members[opening].argsort(kind="stable")]
    bounds = np.diff(members[opening], prepend=-1, append=len(batch)).nonzero()[0]
    firsts, cuts = members[opening[bounds[:-1]]], cut_before.nonzero()[0]
    lasts = cuts[cuts.searchsorted(firsts, "right")] - 1
    return Runs(batch.starts[firsts], batch.ends[lasts], owners[opening], bounds)


def write_inline(batch: Batch) -> str:
    runs, text = find_runs(batch), batch.text
    cuts = [0, *np.stack([runs.starts, runs.ends], 1).ravel().tolist(), len(text)]
    pieces = [text[start:end] for start, end in pairwise(cuts)]
    if "⟦" in text or "⟧" in text:
        pieces = [piece.translate(_ESCAPES) for piece in pieces]
    out = ["⟦"] * (2 * len(pieces) - 1)
    out[::2], out[3::4] = pieces, _closings(batch, runs)
    return "".join(out)


def _closings(batch: Batch, runs: Runs) -> list[str]:
    table = batch.mwes
    if not len(table):
        return []
    tags = [label.tag for label in table.labels.tolist()]
    quoted = {tag: re.sub(r"[|,#%⟦⟧\s]", lambda match: quote(match[0]), tag) for tag in set(tags)}
    split = np.bincount(runs.mwes) > 1
    numbers = np.full(len(table), "", object)
    numbers[split] = [f"#{n}" for n in numbers_within(table.take(split), batch.segment_bounds).tolist()]
    is_first = np.zeros(len(runs.mwes), bool)
    is_first[np.unique(runs.mwes, return_index=True)[1]] = True
    before, after = np.full(len(runs.mwes), ",", object), np.full(len(runs.mwes), "", object)
    before[runs.bounds[:-1]], after[runs.bounds[1:] - 1] = "|", "⟧"
    names = np.where(is_first, objects(list(map(quoted.__getitem__, tags)))[runs.mwes], "")
    return np.add.reduceat(before + names + numbers[runs.mwes] + after, runs.bounds[:-1]).tolist()


def read_inline(lines: Iterable[str], source: str) -> Iterator[Segment]:
    for number, line in enumerate(lines, 1):
        yield _parse(line, source, number) if "⟦" in line else Segment(line, number, mwes=[])


def _parse(line: str, source: str, number: int) -> Segment:
    pieces, length, end = [], 0, 0
    mwes: list[MWE] = []
    numbered: dict[str, list[tuple[int, int]]] = {}
    for match in _RUN.finditer(line):
        words = _ESCAPED.sub(lambda escape: _BRACKET[escape[1]], match[2] or match[0])
        pieces += [line[end : match.start()], words]
        start = length + match.start() - end
        length, end = start + len(words), match.end()
        for mark in match[3].split(",") if match[3] else ():
            tag, _, key = mark.partition("#")
            if tag:
                numbered[key] = []
                mwes.append(MWE(unquote(tag), numbered[key]))
            elif key not in numbered:
                raise InputError(f"{mark!r} goes on with an MWE that has not begun", source, number)
            numbered[key].append((start, length))
    return Segment("".join(pieces) + line[end:], number, mwes=mwes)
