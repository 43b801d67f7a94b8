"""Follows each MWE that a finder proposes, until it falls or stands."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.tagset import FinderSettings, finder_settings
from indicmwe.finders.lexicon.compiled import CompiledEntries
from indicmwe.finders.trace import Trace

IN_LEXICON = -1  # the step at which a match falls that its lexicon does not propose
Members = tuple[int, ...]


@dataclass
class Cueing:
    """The tokens round a match that its entry names."""

    is_allowed: bool = True
    cues: list[int] = field(default_factory=list)
    usable: list[int] = field(default_factory=list)
    vetoes: list[int] = field(default_factory=list)


@dataclass(eq=False)
class Proposal:
    members: Members  # tokens of the finders' view
    label: Label
    finder: str  # its name in `tagsets/mwe.toml`
    entry: int | None = None  # of its lexicon
    cueing: Cueing = field(default_factory=Cueing)
    fell_at: int | None = None  # the step
    narrower: "Proposal | None" = None  # as its finder gave it, if it was widened since

    @property
    def as_found(self) -> "Proposal":
        return self.narrower or self

    @property
    def table(self) -> MweTable:
        return MweTable.of([self.members], [self.label])

    @property
    def rank(self) -> int:
        """The most trusted has the lowest."""
        return list(finder_settings()).index(self.finder)


def rows_of(table: MweTable) -> Iterator[tuple[Members, Label]]:
    return zip(map(tuple, table.member_lists()), table.labels.tolist(), strict=True)


class Recording(Trace):
    def __init__(self) -> None:
        self.proposals: list[Proposal] = []
        self.settings: Mapping[str, FinderSettings] = {}
        self.walks: list[tuple[CompiledEntries, Array]] = []
        self._cueings: dict[tuple[Members, Label], Cueing] = {}

    def proposed(self, found: Mapping[str, MweTable], settings: Mapping[str, FinderSettings]) -> None:
        self.settings = settings
        self.proposals += [Proposal(*row, name) for name, table in found.items() for row in rows_of(table)]

    def widened(self, before: MweTable, after: MweTable) -> None:
        wider = {old: new for old, new in zip(rows_of(before), rows_of(after), strict=True) if old != new}
        for i, old in enumerate(self.proposals):
            if new := wider.get((old.members, old.label)):
                self.proposals[i] = Proposal(*new, old.finder, narrower=old)

    def walked(self, compiled: CompiledEntries, words: Array) -> None:
        self.walks.append((compiled, words))

    def cued(
        self, matches: MweTable, allowed: Array, near: tuple[Array, Array], cues: Array, usable: Array, vetoes: Array
    ) -> None:
        match, tokens = near
        for i, row in enumerate(rows_of(matches)):
            own = (sorted(set(tokens[which][match[which] == i].tolist())) for which in (cues, usable, vetoes))
            self._cueings[row] = Cueing(bool(allowed[i]), *own)

    def matched(self, matches: MweTable, entries: Array, kept: Array) -> None:
        for row, entry, is_kept in zip(rows_of(matches), entries.tolist(), kept.tolist(), strict=True):
            cueing, fell_at = self._cueings.get(row, Cueing()), None if is_kept else IN_LEXICON
            self.proposals.append(Proposal(*row, row[1].finder, entry, cueing, fell_at))

    def kept(self, step: int, tables: Iterable[MweTable]) -> None:
        left = Counter(row for table in tables for row in rows_of(table))
        for one in sorted(self.standing(), key=lambda one: one.rank):  # of twins, the most trusted is left
            left[one.members, one.label] -= 1
            if left[one.members, one.label] < 0:
                one.fell_at = step

    def standing(self, after: int | None = None) -> list[Proposal]:
        """Now, or as it was `after` a step."""
        return [one for one in self.proposals if one.fell_at is None or (after is not None and one.fell_at > after)]
