"""Looks words up in a short list.

A vocabulary is too large to stay in the processor's cache, so each pass over its strings is slow. One pass hashes
them for all lists, and each list then visits only the few words whose hash it may hold.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import repeat

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.tokens.vocabulary import Inventory, Readings, Vocabulary

_FEW = 200  # words; for so few the filter is not worth its while
_SLOTS_PER_WORD = 32


class KeyList:
    """Gives each of its keys a number, and all others 0."""

    def __init__(self, numbers: Mapping[str, int], dtype: type = np.int64) -> None:
        self._numbers, self._dtype = numbers, dtype

    @classmethod
    def of_roles(cls, lists: Mapping[int, Iterable[str]]) -> "KeyList":
        """Each list goes under a bit of one byte, and a key gets the bits of all that it is in."""
        roles: dict[str, int] = {}
        for bit, keys in lists.items():
            roles |= {key: roles.get(key, 0) | bit for key in keys}
        return cls(roles, np.uint8)

    def of_types(self, vocabulary: Vocabulary, start: int) -> Array:
        """For each word type from `start` on."""
        return self._look_up(vocabulary, vocabulary.keys, np.arange(start, len(vocabulary)))

    def of_readings(self, readings: Readings, start: int) -> Array:
        return self._look_up(readings.vocabulary, readings.vocabulary.keys, readings.types[start:])

    def of_lemmas(self, readings: Readings, start: int) -> Array:
        return self._look_up(readings, readings.lemma_keys, np.arange(start, len(readings)))

    def _look_up(self, inventory: Inventory, keys: list[str], ids: Array) -> Array:
        """`keys` has one for each id of the inventory."""
        if len(ids) < _FEW:
            return self._get(keys, ids)
        hashes = inventory.facts(KeyList, lambda start: _hashes(keys[start:]))[ids]
        likely = self._filter[hashes & len(self._filter) - 1].nonzero()[0]
        numbers: Array = np.zeros(len(ids), self._dtype)
        numbers[likely] = self._get(keys, ids[likely])
        return numbers

    def _get(self, keys: list[str], ids: Array) -> Array:
        return np.fromiter(
            map(self._numbers.get, map(keys.__getitem__, ids.tolist()), repeat(0)), self._dtype, len(ids)
        )

    @cached_property
    def _filter(self) -> Array:
        slots = np.zeros(1 << (_SLOTS_PER_WORD * len(self._numbers)).bit_length(), bool)
        slots[_hashes(list(self._numbers)) & len(slots) - 1] = True
        return slots


def _hashes(keys: list[str]) -> Array:
    return np.fromiter(map(hash, keys), np.int64, len(keys))
