"""What the finders tell of their work as they go, so that `explain` can follow the very calls that `tag` makes."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import MweTable
from indicmwe.core.tagset import FinderSettings

if TYPE_CHECKING:
    from indicmwe.finders.lexicon.compiled import CompiledEntries

# The steps of the team at which an MWE can fall.
REPLACED, UNLISTED, GAVE_WAY, ON_REQUEST, CONFLICT, BLOCKED, UNWANTED = range(7)


class Trace:
    """This one keeps nothing. It is told a few times for each batch, and only of arrays that exist anyway."""

    def proposed(self, found: Mapping[str, MweTable], settings: Mapping[str, FinderSettings]) -> None:
        """By the finders that are no lexicons. `settings` has all finders that take part."""

    def widened(self, before: MweTable, after: MweTable) -> None:
        """The same MWEs in the same order, some with more words."""

    def walked(self, compiled: "CompiledEntries", words: Array) -> None:
        """A lexicon's trie, over a WORD for each token."""

    def cued(
        self, matches: MweTable, allowed: Array, near: tuple[Array, Array], cues: Array, usable: Array, vetoes: Array
    ) -> None:
        """`near` is a match and a token for each word that its entry names; the last three pick from those."""

    def matched(self, matches: MweTable, entries: Array, kept: Array) -> None:
        """What that walk found, and a mask of what the lexicon proposes."""

    def kept(self, step: int, tables: Iterable[MweTable]) -> None:
        """All that is left after a step."""


UNTRACED = Trace()
