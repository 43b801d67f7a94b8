"""Word types, interned once, so that whatever depends on the word alone is also worked out once."""

import weakref
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from threading import RLock
from typing import Any, NamedTuple, Protocol

import numpy as np

from indicmwe.core.arrays import HASH_MULTIPLIER, Array, Growing
from indicmwe.core.hashing import EMPTY_HASH, Numbering, span_hashes
from indicmwe.core.word_text import WordStore, WordText
from indicmwe.language.flags import PUNCTUATION

EDGE = 0  # the id of the empty word, which stands beyond either end of a sentence

# Held by whatever adds to an inventory or its facts, so that threads can share a tagger. One lock serves all,
# since the GIL would let only one of them work anyway.
GROWTH = RLock()


class WideTables:
    """Passes a table on from an inventory that is gone to the next, since fresh memory is slow to come by."""

    def __init__(self, row_shape: tuple[int, ...], dtype: type) -> None:
        self._no_rows: Array = np.zeros((0, *row_shape), dtype)
        self._spare: deque[Growing] = deque(maxlen=1)

    def lend(self, inventory: "Inventory") -> Growing:
        table = self._spare.pop() if self._spare else Growing(self._no_rows)
        table.clear()
        weakref.finalize(inventory, self._spare.append, table)
        return table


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

    def wide_facts(self, owner: WideTables, fill: Callable[[int, Array], None]) -> Array:
        """The same without a copy: `fill(start, rows)` writes them. They last only as long as this inventory."""
        with GROWTH:
            table = self._facts.get(owner) or self._facts.setdefault(owner, owner.lend(self))
            if (start := len(table.rows)) < len(self):
                table.fill_to(len(self), partial(fill, start))
            return table.rows

    def on_demand(
        self, owner: Hashable, ids: Array, describe: Callable[[list[int]], Any], dtype: type = object, ways: int = 1
    ) -> Array:
        """A fact that few entries are ever asked for, such as the members of MWEs.

        With several `ways`, an id is `ways * entry + way`.
        """
        with GROWTH:
            # Each id has the place of its fact among those that are known, or 0.
            places = self.facts(owner, lambda start: np.zeros((len(self) - start, ways), np.int32)).ravel()
            if (known := self._facts.get((owner, "known"))) is None:
                known = self._facts[owner, "known"] = Growing(np.zeros(1, dtype))
            if np.count_nonzero(found := places.take(ids)) < len(ids):
                new, first = list(dict.fromkeys(ids[found == 0].tolist())), len(known.rows)
                known.extend(np.fromiter(describe(new), dtype, len(new)))
                places.put(new, np.arange(first, len(known.rows)))
                found = places.take(ids)
            return known.rows.take(found)


class Vocabulary(Inventory):
    def __init__(self, analyse: Callable[[WordText], tuple[WordText, WordText, Array]]) -> None:
        super().__init__()
        self._analyse, self._ids = analyse, Numbering()
        self._ids.number(np.array([EMPTY_HASH]))
        self.typed = WordStore()  # as the user typed them
        self.spelt = WordStore()  # without invisible marks and look-alike letters
        self.folded = WordStore()  # the keys, for lookup
        self._key_hashes = Growing(np.array([EMPTY_HASH]))
        self._flags = Growing(np.array([PUNCTUATION], np.int32))

    def __len__(self) -> int:
        return len(self._flags.rows)

    @property
    def words(self) -> list[str]:
        return self.typed.strings()

    @property
    def spellings(self) -> list[str]:
        return self.spelt.strings(self.typed)

    @property
    def keys(self) -> list[str]:
        return self.folded.strings(self.typed)

    @property
    def key_hashes(self) -> Array:
        return self._key_hashes.rows

    @property
    def flags(self) -> Array:
        return self._flags.rows

    def intern(self, words: Sequence[str]) -> Array:
        text = WordText.of(words)
        return self.intern_spans(text.codes, text.starts, text.ends)

    def intern_spans(self, codes: Array, starts: Array, ends: Array) -> Array:
        types, firsts = self._ids.number(span_hashes(codes, starts, ends))
        if len(firsts):
            words = WordText.cut_from(codes, starts[firsts], ends[firsts])
            spellings, keys, flags = self._analyse(words)
            self.typed.extend(words)
            self.spelt.extend(spellings)
            self.folded.extend(keys)
            self._key_hashes.extend(keys.hashes)
            self._flags.extend(flags)
        return types


class Replacements(NamedTuple):
    """For some of a list of words."""

    places: Array
    words: WordText

    def among(self, words: Iterable[str]) -> list[str]:
        """The whole list."""
        replaced = list(words)
        for place, word in zip(self.places.tolist(), self.words, strict=True):
            replaced[place] = word
        return replaced


class Lemmas(NamedTuple):
    """Most words are their own lemmas."""

    spellings: Replacements
    keys: Replacements

    @classmethod
    def of(cls, spellings: list[str], keys: list[str]) -> "Lemmas":
        """From those of all the words."""
        return cls(*(Replacements(np.arange(len(words)), WordText.of(words)) for words in (spellings, keys)))


class LemmaSource(Protocol):
    def lemmatise(self, keys: WordText, spellings: WordText, pos: Array) -> Lemmas: ...


class Readings(Inventory):
    """The pairs of word type and part of speech seen so far. A lemma is a fact about such a pair."""

    def __init__(self, vocabulary: Vocabulary, lemmatiser: LemmaSource, pos_count: int) -> None:
        super().__init__()
        self.vocabulary, self.lemmatiser, self._pos_count = vocabulary, lemmatiser, pos_count
        self._types, self._pos, self._ids = Growing(np.array([EDGE])), Growing(np.array([0])), Numbering()
        self._ids.number(np.array([EMPTY_HASH]))
        self._latest_keys = EDGE, WordText.of([""])  # with the id of the first
        self._lemmas, self._lemma_keys = [""], [""]
        self._unlisted: list[tuple[Array, Lemmas]] = []  # the types and lemmas that those two lists do not have yet
        self._lemma_hashes = Growing(np.array([EMPTY_HASH]))

    def __len__(self) -> int:
        return len(self._types.rows)

    @property
    def types(self) -> Array:
        return self._types.rows

    @property
    def pos(self) -> Array:
        return self._pos.rows

    @property
    def lemmas(self) -> list[str]:
        self._list_lemmas()
        return self._lemmas

    @property
    def lemma_keys(self) -> list[str]:
        self._list_lemmas()
        return self._lemma_keys

    def _list_lemmas(self) -> None:
        """Tagging itself needs only their hashes."""
        if not self._unlisted:
            return
        with GROWTH:
            for types, found in self._unlisted:
                self._lemmas += found.spellings.among(map(self.vocabulary.spellings.__getitem__, types.tolist()))
                self._lemma_keys += found.keys.among(map(self.vocabulary.keys.__getitem__, types.tolist()))
            self._unlisted.clear()

    @property
    def lemma_hashes(self) -> Array:
        """Of their keys."""
        return self._lemma_hashes.rows

    def keys_since(self, start: int) -> WordText:
        """Of the words of the readings from this id on."""
        first, latest = self._latest_keys
        if start != first or len(latest) != len(self) - start:
            self._latest_keys = start, (latest := self._keys_of(self.types[start:]))
        return latest

    def _keys_of(self, types: Array) -> WordText:
        return self.vocabulary.folded.take(types, self.vocabulary.key_hashes[types])

    def intern(self, types: Array, pos: Array) -> Array:
        pairs = types * self._pos_count + pos + 2  # so that none hashes to 0, or as the edge does
        ids, firsts = self._ids.number(pairs.view(np.uint64) * HASH_MULTIPLIER)
        if len(firsts):
            types, pos = types[firsts], pos[firsts]
            keys = self._keys_of(types)
            found, hashes = self.lemmatiser.lemmatise(keys, self.vocabulary.spelt.take(types), pos), keys.hashes.copy()
            if found.keys.words:
                hashes[found.keys.places] = found.keys.words.hashes
            self._latest_keys = len(self), keys
            self._unlisted.append((types, found))
            self._lemma_hashes.extend(hashes)
            self._pos.extend(pos)
            self._types.extend(types)
        return ids
