"""Word types, interned once, so that whatever depends on the word alone is also worked out once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import count, islice
from threading import RLock
from typing import Protocol

import numpy as np

from indicmwe.core.arrays import Array, Growing, distinct
from indicmwe.language.flags import PUNCTUATION

EDGE = 0  # the id of the empty word, which stands beyond either end of a sentence

# Held by whatever adds to an inventory or its facts, so that threads can share a tagger. One lock serves all,
# since the GIL would let only one of them work anyway.
GROWTH = RLock()


class Inventory:
    """A growing list of things with integer ids, and a cache of facts about them."""

    def __init__(self) -> None:
        self._facts: dict[Hashable, Growing] = {}

    def __len__(self) -> int:
        raise NotImplementedError

    def facts(self, owner: Hashable, describe: Callable[[int], Array]) -> Array:
        """One row for each id. `describe(start)` is asked only for the rows from `start` on."""
        with GROWTH:
            table = self._facts.get(owner)
            if table is None:
                table = self._facts[owner] = Growing(describe(0))
            elif len(table.rows) < len(self):
                table.extend(describe(len(table.rows)))
            return table.rows


class Vocabulary(Inventory):
    def __init__(self, analyse: Callable[[list[str]], tuple[list[str], list[str], Array]]) -> None:
        super().__init__()
        self._analyse = analyse
        self._ids = defaultdict(count(1).__next__, {"": EDGE})  # a word gets the next id by being looked up
        self.words = [""]  # as the user typed them
        self.spellings = [""]  # without invisible marks and look-alike letters
        self.keys = [""]  # folded for lookup
        self._flags = Growing(np.array([PUNCTUATION], np.int32))

    def __len__(self) -> int:
        return len(self.words)

    @property
    def flags(self) -> Array:
        return self._flags.rows

    def intern(self, words: Sequence[str]) -> Array:
        types = np.fromiter(map(self._ids.__getitem__, words), np.int64, len(words))
        if new := list(islice(reversed(self._ids), len(self._ids) - len(self.words)))[::-1]:
            spellings, keys, flags = self._analyse(new)
            self.words += new
            self.spellings += spellings
            self.keys += keys
            self._flags.extend(flags)
        return types


class LemmaSource(Protocol):
    def lemmatise(self, keys: list[str], spellings: list[str], pos: list[int]) -> tuple[list[str], list[str]]: ...


class Readings(Inventory):
    """The pairs of word type and part of speech seen so far. A lemma is a fact about such a pair."""

    def __init__(self, vocabulary: Vocabulary, lemmatiser: LemmaSource, pos_count: int) -> None:
        super().__init__()
        self.vocabulary, self.lemmatiser, self._pos_count = vocabulary, lemmatiser, pos_count
        self._types, self._pos = Growing(np.array([EDGE])), Growing(np.array([0]))
        self.lemmas = [""]
        self.lemma_keys = [""]

    def __len__(self) -> int:
        return len(self.lemmas)

    @property
    def types(self) -> Array:
        return self._types.rows

    @property
    def pos(self) -> Array:
        return self._pos.rows

    def intern(self, types: Array, pos: Array) -> Array:
        vocabulary = self.vocabulary
        blank = lambda start: np.zeros((len(vocabulary) - start, self._pos_count), np.int32)  # noqa: E731
        id_of_pair = vocabulary.facts(Readings, blank).reshape(-1)
        pairs = types * self._pos_count + pos
        found = id_of_pair.take(pairs).astype(np.int64)
        if len(places := (found == 0).nonzero()[0]):
            unseen = distinct(np.sort(pairs[places]))
            id_of_pair[unseen] = np.arange(len(self), len(self) + len(unseen))
            new_types, new_pos = np.divmod(unseen, self._pos_count)
            self._types.extend(new_types)
            self._pos.extend(new_pos)
            ids = new_types.tolist()
            keys, spellings = [vocabulary.keys[i] for i in ids], [vocabulary.spellings[i] for i in ids]
            lemmas, lemma_keys = self.lemmatiser.lemmatise(keys, spellings, new_pos.tolist())
            self.lemmas += lemmas
            self.lemma_keys += lemma_keys
            found[places] = id_of_pair[pairs[places]]
        return found
