"""What a model knows about words from unlabelled text and word lists, such as their clusters."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.tables import KeyTable
from indicmwe.core.word_text import WordText
from indicmwe.crf.features import string_hashes
from indicmwe.crf.looks import guess_looks

COUNT = "count"  # a further column: how often the word was seen
UNCOUNTED = 10  # stands for that where a word is known but was not counted
_STORED = ("cluster", "broad_cluster", "name_use", "listed")
FACTS = (*_STORED, "looks")


@dataclass(eq=False)
class WordFacts:
    """Each fact is a small number for each word; 0 stands for unknown."""

    keys: Array = field(default_factory=lambda: np.zeros(0, np.uint64))  # sorted hashes of the words' keys
    columns: dict[str, Array] = field(default_factory=dict)  # (words + 1,) uint16, with a 0 in front
    looks: Array | None = None  # the weights of `guess_looks`

    @classmethod
    def of(cls, facts: dict[str, dict[str, int]], looks: Array | None = None) -> "WordFacts":
        words = list({word: None for values in facts.values() for word in values})
        keys, firsts = np.unique(string_hashes(words), return_index=True)
        words = [words[i] for i in firsts]
        columns = {name: np.array([0, *(of.get(word, 0) for word in words)], np.uint16) for name, of in facts.items()}
        return cls(keys, columns, looks)

    @cached_property
    def _lookup(self) -> tuple[KeyTable, Array]:
        unknown = np.zeros(len(self.keys) + 1, np.uint16)
        return KeyTable(self.keys), np.stack([self.columns.get(name, unknown) for name in FACTS], 1)

    def counts(self, word_hashes: Array) -> Array:
        rows = self._lookup[0].rows(word_hashes)
        return self.columns[COUNT][rows].astype(np.int64) if COUNT in self.columns else UNCOUNTED * (rows > 0)

    def numbers(self, keys: WordText) -> Array:
        """(words, FACTS)."""
        table, stored = self._lookup
        numbers = stored.take(table.rows(keys.hashes), 0)
        if self.looks is not None:
            numbers[:, len(_STORED)] = guess_looks(keys, self.looks)
        return numbers
