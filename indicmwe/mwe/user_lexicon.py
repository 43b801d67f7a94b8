"""The user's entries, which are trusted above all else. Rejected ones block; undecided ones do nothing."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core.batch import Batch
from indicmwe.core.mwe import MweTable
from indicmwe.mwe.conflicts import Claim, in_layers
from indicmwe.mwe.lexicon import BLOCKED, Lexicon
from indicmwe.mwe.lexicon_file import Entry
from indicmwe.text.citation import citation_forms
from indicmwe.text.keys import fold
from indicmwe.text.tokens import split_words


class UserLexicon:
    def __init__(self, entries: Sequence[Entry], language: str) -> None:
        decided = [entry for entry in entries if entry.accept is not None]
        self._lexicon = Lexicon(decided, language)
        accepted, rejected = ([e.expression for e in decided if e.accept is wanted] for wanted in (True, False))
        self._rejected = set(_keys(rejected)).difference(_keys(accepted)) if rejected else set()

    def claims(self, batch: Batch) -> list[Claim]:
        found = self._lexicon.find(batch)
        blocked = found.tagged(BLOCKED)
        return [*in_layers(batch, found.take(~blocked)), Claim(found.take(blocked), may_overlap=True)]

    def without_rejected(self, batch: Batch, mwes: MweTable) -> MweTable:
        """A model finds an expression across wider gaps than a lexicon does, so block it by citation form too."""
        mwes = mwes.take(~mwes.tagged(BLOCKED))
        if not self._rejected or not len(mwes):
            return mwes
        forms = [label.lemma or own for label, own in zip(mwes.labels, citation_forms(batch, mwes), strict=True)]
        return mwes.take(np.array([key not in self._rejected for key in _keys(forms)], bool))


def _keys(expressions: list[str]) -> list[str]:
    return fold([" ".join(word for word in split_words(text) if word != "-") for text in expressions])
