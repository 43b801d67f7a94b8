"""One label for each token, for the formats that can hold neither gaps nor overlaps."""

from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, objects
from indicmwe.core.mwe import MweTable
from indicmwe.language.flags import HIDDEN, HYPHEN
from indicmwe.tokens.batch import Batch


class Dropped(NamedTuple):
    """How many MWEs a format could not hold."""

    gaps: int = 0
    overlaps: int = 0

    def message(self, format: str) -> str:
        """What to tell the user once the output is written; empty if nothing was dropped."""
        counts = f"{self.gaps:,} with a gap and {self.overlaps:,} overlapping"
        return f"{format} cannot hold every MWE: dropped {counts}" if any(self) else ""

    def plus(self, other: "Dropped") -> "Dropped":
        return Dropped(self.gaps + other.gaps, self.overlaps + other.overlaps)


def is_unbroken(batch: Batch) -> Array:
    """For each MWE, whether nothing but hyphens and hidden spans, such as markup, stands between its members."""
    table, solid = batch.mwes, batch.flags & (HYPHEN | HIDDEN) == 0
    before, held = bounds_of(solid), bounds_of(solid[table.members])
    return before[table.lasts + 1] - before[table.firsts] == np.diff(held[table.bounds])


def flatten(batch: Batch, unbroken: Array | None = None) -> tuple[MweTable, Dropped]:
    """MWEs with a gap are dropped. Of those that overlap, the one that starts first is kept, or else the longer."""
    table = batch.mwes.take(is_unbroken(batch) if unbroken is None else unbroken).in_text_order()
    firsts, lasts = table.firsts, table.lasts
    kept, reached = np.ones(len(table), bool), -1
    for index in ((firsts[1:] <= np.maximum.accumulate(lasts[:-1])).nonzero()[0] + 1).tolist():  # these may overlap
        reached = lasts.item(index - 1) if kept.item(index - 1) else reached
        kept[index] = firsts.item(index) > reached
    dropped = Dropped(len(batch.mwes) - len(table), len(table) - int(np.count_nonzero(kept)))
    return MweTable.of_ranges(firsts[kept], lasts[kept], table.labels[kept]), dropped


def token_labels(batch: Batch, outside: str, first: str, rest: str) -> tuple[Array, Dropped]:
    """A member's label is its MWE's tag after one of the two prefixes."""
    table, dropped = flatten(batch)
    tags = objects(["_".join(label.tag.split()) for label in table.labels.tolist()])
    labels = np.full(len(batch), outside, object)
    labels[table.members], labels[table.firsts] = (rest + tags).repeat(table.sizes), first + tags
    return labels, dropped
