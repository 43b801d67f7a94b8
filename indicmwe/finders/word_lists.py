"""Looks a vocabulary's words up in a list."""

from collections.abc import Iterable, Mapping
from itertools import chain, pairwise

import numpy as np

from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.hashing import phrase_hashes
from indicmwe.core.tables import WordTable
from indicmwe.core.word_text import WordText
from indicmwe.tokens.vocabulary import Readings, Vocabulary


class KeyList(WordTable):
    """Gives each of its keys a number, and all others 0."""

    @classmethod
    def of_roles(cls, lists: Mapping[int, Iterable[str]]) -> "KeyList":
        """Each list goes under a bit of one byte, and a key gets the bits of all that it is in."""
        roles: dict[str, int] = {}
        for bit, keys in lists.items():
            roles |= {key: roles.get(key, 0) | bit for key in keys}
        return cls.of(roles, np.uint8)

    @classmethod
    def of_phrases(cls, numbers: Mapping[str, int]) -> "KeyList":
        """Each is keys with spaces between them, and is looked up by `hash_on` over the hashes of those."""
        phrases = [phrase.split(" ") for phrase in numbers]
        words, bounds = WordText.of(list(chain.from_iterable(phrases))), bounds_of(list(map(len, phrases)))
        hashes = phrase_hashes(words.hashes[start:end] for start, end in pairwise(bounds))
        return cls.of_hashes(hashes, np.array(list(numbers.values()), np.uint8))

    def of_types(self, vocabulary: Vocabulary, start: int) -> Array:
        """For each word type from `start` on."""
        return self.get(vocabulary.key_hashes[start:])

    def of_readings(self, readings: Readings, start: int) -> Array:
        return self.get(readings.vocabulary.key_hashes[readings.types[start:]])

    def of_lemmas(self, readings: Readings, start: int) -> Array:
        return self.get(readings.lemma_hashes[start:])
