"""The user's entries, which are trusted above all else. Rejected ones block; undecided ones do nothing."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, packed_json, unpacked_json
from indicmwe.core.mwe import MweTable
from indicmwe.core.tagset import list_of_kind
from indicmwe.finders.citation import citation_forms
from indicmwe.finders.lexicon.compiled import CompiledEntries
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.finder import Lexicon
from indicmwe.finders.lexicon.layout import compile_entries
from indicmwe.finders.trace import Trace
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.entries import split_texts

ACCEPTED, REJECTED = "user_lexicon", "rejected"  # as `tagsets/mwe.toml` names them


def _as_decided(entry: Entry) -> Entry:
    """A row with the kind of one of our lists, such as `term`, matches as that list does."""
    settings = list_of_kind(entry.kind)
    matching = settings.matching if settings else entry.matching
    return entry.matched_as(entry.tag, entry.kind, matching, ACCEPTED if entry.accept else REJECTED)


def compile_user_entries(entries: Sequence[Entry], language: Language) -> dict[str, Array]:
    """All that a UserLexicon is made of, as arrays that a file can hold."""
    jit.expect(sum(len(entry.expression) for entry in entries) // 60)  # kernels do little here, so few need them
    decided = [_as_decided(entry) for entry in entries if entry.accept is not None]
    blocked: dict[str, Entry] = {}
    if rejected := [entry for entry in decided if not entry.accept]:
        accepted = set(_keys([entry.expression for entry in decided if entry.accept], language))
        keyed = zip(_keys([entry.expression for entry in rejected], language), rejected, strict=True)
        blocked = {key: entry for key, entry in keyed if key not in accepted}
    samples = {(entry.tag, entry.kind, entry.accept): entry for entry in reversed(entries)}
    return compile_entries(decided, language)._asdict() | {
        # A column at a time, since the JSON of a whole long list would double the memory that it takes.
        **{f"decided {name}": packed_json(list(map(attrgetter(name), decided))) for name in Entry._fields},
        "blocked": packed_json(blocked),
        "samples": packed_json(sorted(samples.values(), key=lambda entry: entry.line)),
    }


def _keys(expressions: list[str], language: Language) -> list[str]:
    split = split_texts(expressions, language)
    return language.fold([" ".join(word for word in words if word != "-") for words in split])


class UserLexicon:
    def __init__(self, arrays: Mapping[str, Array], language: Language) -> None:
        self._arrays, self._language = arrays, language
        self._lexicon = Lexicon(CompiledEntries.of_stored(arrays), language)
        self._rejected = {key: Entry(*row) for key, row in unpacked_json(arrays["blocked"]).items()}
        self.samples = list(map(Entry._make, unpacked_json(arrays["samples"])))  # of each tag, kind and answer

    @classmethod
    def of(cls, entries: Sequence[Entry], language: Language) -> "UserLexicon | None":
        return cls(compile_user_entries(entries, language), language) if entries else None

    def __reduce__(self) -> tuple[Any, ...]:
        return UserLexicon, (self._arrays, self._language)

    @cached_property
    def entries(self) -> list[Entry]:
        """Those that are accepted or rejected."""
        return list(map(Entry, *(unpacked_json(self._arrays[f"decided {name}"]) for name in Entry._fields)))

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
        return list(map(self._rejected.get, _keys(forms, self._language)))
