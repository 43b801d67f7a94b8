"""One label for each token, for the formats that can hold neither gaps nor overlaps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, objects
from indicmwe.core.batch import Batch
from indicmwe.core.mwe import MWE, MweTable
from indicmwe.core.segment import Segment
from indicmwe.core.vocabulary import HYPHEN


class Dropped(NamedTuple):
    """How many MWEs a format could not hold."""

    gaps: int = 0
    overlaps: int = 0

    def plus(self, other: "Dropped") -> "Dropped":
        return Dropped(self.gaps + other.gaps, self.overlaps + other.overlaps)


def is_unbroken(batch: Batch) -> Array:
    """For each MWE, whether nothing but hyphens stands between its members."""
    table, solid = batch.mwes, batch.flags & HYPHEN == 0
    before, held = bounds_of(solid), bounds_of(solid[table.members])
    return before[table.lasts + 1] - before[table.firsts] == np.diff(held[table.bounds])


def flatten(batch: Batch, unbroken: Array | None = None) -> tuple[MweTable, Dropped]:
    """MWEs with a gap are dropped. Of those that overlap, the one that starts first is kept, or else the longer."""
    table = batch.mwes.take(is_unbroken(batch) if unbroken is None else unbroken).in_text_order()
    firsts, lasts = table.firsts, table.lasts
    kept, reached = [], -1
    for index, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
        if first > reached:
            kept.append(index)
            reached = last
    dropped = Dropped(len(batch.mwes) - len(table), len(table) - len(kept))
    return MweTable.of_ranges(firsts[kept], lasts[kept], table.labels[kept]), dropped


def token_labels(batch: Batch, outside: str, first: str, rest: str) -> tuple[Array, Dropped]:
    """A member's label is its MWE's tag after one of the two prefixes."""
    table, dropped = flatten(batch)
    tags = objects(["_".join(label.tag.split()) for label in table.labels.tolist()])
    labels = np.full(len(batch), outside, object)
    labels[table.members], labels[table.firsts] = (rest + tags).repeat(table.sizes), first + tags
    return labels, dropped


def labelled_mwes(segment: Segment, labels: Sequence[str]) -> list[MWE]:
    """From BIO or BIOES labels. An inner label that has nothing to go on with starts an MWE."""
    found: list[tuple[str, list[int]]] = []
    previous = "O"
    for index, label in enumerate(labels):
        if label != "O":
            if label[0] in "IEL" and previous[0] in "BI" and label[2:] in ("", found[-1][0]):
                found[-1][1].append(index)
            else:
                found.append((label[2:] or "MWE", [index]))
        previous = label
    return [MWE(tag, segment.spans(members)) for tag, members in found]
