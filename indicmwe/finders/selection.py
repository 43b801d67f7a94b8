"""Which MWEs the user wants, by `--tags` and `--without`. Each takes tags, kinds and `all`."""

from collections.abc import Collection, Iterable

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.errors import check_choice
from indicmwe.core.files import all_of
from indicmwe.core.mwe import MweTable
from indicmwe.core.tagset import FinderSettings, finder_settings
from indicmwe.finders.kinds import LIGHT_VERB, VECTOR_VERB, kinds_of
from indicmwe.tokens.batch import Batch

ALL = "all"


def names_in(given: Iterable[str] | str) -> tuple[str, ...]:
    """As users give them: apart, or with commas between them."""
    return tuple(" ".join(all_of(given)).replace(",", " ").split())


class Selection:
    def __init__(
        self, tags: Collection[str], without: Collection[str], valid_tags: Collection[str], valid_kinds: Collection[str]
    ) -> None:
        self._wanted, self._unwanted, self._valid_tags = set(tags), set(without), set(valid_tags)
        for name in (*tags, *without):
            if name not in valid_kinds:  # the many pairs of word classes, such as noun-noun, are not spelt out
                named = [kind for kind in valid_kinds if "-" not in kind or kind in (LIGHT_VERB, VECTOR_VERB)]
                check_choice("tag or kind", name, dict.fromkeys([*valid_tags, *named, ALL]))

    def switches_off(self, finder: FinderSettings) -> bool:
        """Its words then go to whichever other finder has them. One that is on request only ever makes way."""
        return finder.kind in self._unwanted and not finder.on_request

    def reports(self, finder: FinderSettings) -> bool:
        return not finder.on_request or not self._wanted.isdisjoint((finder.tag, finder.kind, ALL))

    def apply(self, batch: Batch, mwes: MweTable) -> MweTable:
        if self._wanted and len(mwes):
            mwes = mwes.take(self._named(batch, mwes, self._wanted))
        return mwes.take(~self._named(batch, mwes, self._unwanted)) if self._unwanted and len(mwes) else mwes

    def keeps(self, batch: Batch, mwes: MweTable) -> Array:
        """As a mask, what `apply` would keep."""
        return self._named(batch, mwes, self._wanted or {ALL}) & ~self._named(batch, mwes, self._unwanted)

    def _named(self, batch: Batch, mwes: MweTable, names: set[str]) -> Array:
        if ALL in names:
            return np.ones(len(mwes), bool)
        named = mwes.tagged(*names)
        if not names <= self._valid_tags:
            # A list's kind also names those of its rows that have a finer one, as each samaas has.
            lists = {name for name, settings in finder_settings().items() if settings.kind in names}
            rows = zip(kinds_of(batch, mwes), mwes.labels.tolist(), strict=True)
            named |= np.array([kind in names or label.finder in lists for kind, label in rows], bool)
        return named
