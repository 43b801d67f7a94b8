"""The user's entries, which are trusted above all else. Rejected ones block; undecided ones do nothing."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core.mwe import MweTable
from indicmwe.core.tagset import list_of_kind
from indicmwe.finders.citation import citation_forms
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.finder import Lexicon
from indicmwe.finders.lexicon.layout import compile_entries
from indicmwe.finders.trace import Trace
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.entries import split_texts

ACCEPTED, REJECTED = "user_lexicon", "rejected"  # as `tagsets/mwe.toml` names them


def _as_its_kind(entry: Entry) -> Entry:
    """A row with the kind of one of our lists, such as `term`, matches as that list does."""
    settings = list_of_kind(entry.kind)
    return entry._replace(matching=settings.matching) if settings else entry


class UserLexicon:
    def __init__(self, entries: Sequence[Entry], language: Language) -> None:
        self.entries = decided = [
            _as_its_kind(entry)._replace(finder=ACCEPTED if entry.accept else REJECTED)
            for entry in entries
            if entry.accept is not None
        ]
        self._language, self._lexicon = language, Lexicon(compile_entries(decided, language), language)
        self._rejected: dict[str, Entry] = {}
        if rejected := [entry for entry in decided if not entry.accept]:
            accepted = set(self._keys([entry.expression for entry in decided if entry.accept]))
            keyed = zip(self._keys([entry.expression for entry in rejected]), rejected, strict=True)
            self._rejected = {key: entry for key, entry in keyed if key not in accepted}

    def find_by_list(self, batch: Batch, others: MweTable, trace: Trace) -> dict[str, MweTable]:
        return self._lexicon.find_by_list(batch, others, trace)

    def without_rejected(self, batch: Batch, mwes: MweTable) -> MweTable:
        """A model finds an expression across wider gaps than a lexicon does, so block it by citation form too."""
        mwes = mwes.take(np.array([label.finder != REJECTED for label in mwes.labels.tolist()], bool))
        if not self._rejected or not len(mwes):
            return mwes
        return mwes.take(np.array([entry is None for entry in self.rejections(batch, mwes)], bool))

    def rejections(self, batch: Batch, mwes: MweTable) -> list[Entry | None]:
        """For each MWE, the rejected entry that has its citation form."""
        forms = [label.lemma or own for label, own in zip(mwes.labels, citation_forms(batch, mwes), strict=True)]
        return list(map(self._rejected.get, self._keys(forms)))

    def _keys(self, expressions: list[str]) -> list[str]:
        split = split_texts(expressions, self._language)
        return self._language.fold([" ".join(word for word in words if word != "-") for words in split])
