"""MWEs in their two forms: arrays while a batch is worked on, objects for whoever reads the result."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of, objects, ranges
from indicmwe.core.hashing import distinct_numbers
from indicmwe.core.stretches import take_rows


class MWE(NamedTuple):
    """One expression in a line. `spans` has a `(start, end)` pair of code-point offsets for each member."""

    tag: str
    spans: Sequence[tuple[int, int]]
    text: str = ""
    lemma: str = ""
    kind: str = ""
    source: str = ""
    gloss: str = ""
    confidence: float | None = None


class Label(NamedTuple):
    """What a finder knows about an MWE. An empty `kind` or `lemma` is worked out from the words when needed."""

    tag: str
    source: str = ""
    kind: str = ""
    lemma: str = ""
    gloss: str = ""
    confidence: float | None = None
    finder: str = ""  # of a lexicon's entry: its name in `tagsets/mwe.toml`, since several share one lexicon


_codes: defaultdict[str, int] = defaultdict(count(1).__next__)
tag_code = _codes.__getitem__  # a small number that stands for a tag, within this process


def tags_by_code() -> list[str]:
    """No tag has the code 0."""
    return ["", *sorted(_codes, key=tag_code)]


def tag_codes_of(labels: Array) -> Array:
    return np.fromiter(map(tag_code, map(itemgetter(0), labels.tolist())), np.int64, len(labels))


class MweTable:
    """It is never changed, so tables may share their arrays."""

    __slots__ = ("_firsts", "_lasts", "bounds", "labels", "members", "sizes", "tag_codes")

    def __init__(self, members: Array, bounds: Array, labels: Array, tag_codes: Array | None = None) -> None:
        """Whoever has the `tag_codes` gives them, which spares a look at each label."""
        self.members = members  # token positions in the batch, ascending within an MWE
        self.bounds = bounds  # (mwes + 1,) into `members`
        self.sizes = lengths_of(bounds)
        self.labels = labels  # (mwes,) of Label
        self.tag_codes = tag_codes_of(labels) if tag_codes is None else tag_codes
        self._firsts: Array | None = None
        self._lasts: Array | None = None

    @classmethod
    def of(cls, members: Sequence[Sequence[int]] = (), labels: Sequence[Label] = ()) -> "MweTable":
        flat = np.fromiter(chain.from_iterable(members), np.int64)
        return cls(flat, bounds_of([len(row) for row in members]), objects(labels))

    @classmethod
    def of_ranges(cls, firsts: Array, lasts: Array, labels: Array) -> "MweTable":
        sizes = lasts - firsts + 1
        return cls(ranges(firsts, sizes), bounds_of(sizes), labels)

    @classmethod
    def concatenate(cls, tables: Sequence["MweTable"]) -> "MweTable":
        tables = [table for table in tables if len(table)]
        if len(tables) < 2:
            return tables[0] if tables else NO_MWES
        return cls(
            np.concatenate([table.members for table in tables]),
            bounds_of(np.concatenate([table.sizes for table in tables])),
            np.concatenate([table.labels for table in tables]),
            np.concatenate([table.tag_codes for table in tables]),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return MweTable, (self.members, self.bounds, self.labels)  # another process has other codes

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def firsts(self) -> Array:
        if self._firsts is None:
            self._firsts = self.members[self.bounds[:-1]]
        return self._firsts

    @property
    def lasts(self) -> Array:
        if self._lasts is None:
            self._lasts = self.members[self.bounds[1:] - 1]
        return self._lasts

    def tags(self) -> list[str]:
        return list(map(itemgetter(0), self.labels.tolist()))

    def tagged(self, *tags: str) -> Array:
        """A mask of the MWEs with one of these tags."""
        mask = np.zeros(len(self), bool)
        for tag in tags:
            mask |= self.tag_codes == tag_code(tag)
        return mask

    def with_members(self, members: Array, bounds: Array | None = None) -> "MweTable":
        """The same MWEs on other tokens."""
        return MweTable(members, self.bounds if bounds is None else bounds, self.labels, self.tag_codes)

    def take(self, which: Array) -> "MweTable":
        """The MWEs at these indices, or under this mask."""
        if which.dtype == bool and len(which := which.nonzero()[0]) == len(self):
            return self
        if not len(which):
            return NO_MWES
        members, bounds = take_rows(self.members, self.bounds[:-1][which], self.bounds[1:][which])
        return MweTable(members, bounds, self.labels[which], self.tag_codes[which])

    def in_text_order(self, which: Array | None = None) -> "MweTable":
        """All MWEs, or those at these indices. Of two that start together, the longer comes first."""
        which = np.arange(len(self)) if which is None else which
        return self.take(which[((self.firsts << 32) - self.lasts)[which].argsort(kind="stable")])

    def member_lists(self) -> list[list[int]]:
        flat = self.members.tolist()
        return [flat[start:end] for start, end in pairwise(self.bounds.tolist())]


NO_MWES = MweTable.of()


def distinct_labels(table: MweTable) -> tuple[list[Label], Array]:
    """And the place of each MWE's among them. Many share one object, so identity will do, which spares hashing."""
    firsts, which = distinct_numbers(np.fromiter(map(id, table.labels.tolist()), np.int64, len(table)))
    return table.labels[firsts].tolist(), which


def numbers_within(table: MweTable, token_bounds: Array) -> Array:
    """Number MWEs that are in text order from 1, afresh in each sentence or segment."""
    unit = token_bounds.searchsorted(table.firsts, "right")
    return np.arange(1, len(table) + 1) - unit.searchsorted(unit)
