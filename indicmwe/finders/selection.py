"""Which MWEs the user wants, by `--tags` and `--without`."""

from collections.abc import Collection

from indicmwe.core.errors import check_choice
from indicmwe.core.mwe import MweTable
from indicmwe.tokens.batch import Batch


class Selection:
    def __init__(self, tags: Collection[str], without: Collection[str], valid_tags: Collection[str]) -> None:
        self._tags, self._without = tags, without
        for name in (*tags, *without):
            check_choice("tag", name, valid_tags)

    def apply(self, batch: Batch, mwes: MweTable) -> MweTable:
        if self._tags:
            mwes = mwes.take(mwes.tagged(*self._tags))
        return mwes.take(~mwes.tagged(*self._without)) if self._without else mwes
