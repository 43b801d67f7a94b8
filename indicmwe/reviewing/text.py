"""The text under review, kept small, with an index of its words."""

import pickle
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.segment import Segment
from indicmwe.tokens.batch import Batch

_BLOCK = 32  # segments packed together


def word_codes(batch: Batch) -> Array:
    """(2, tokens): a short hash of each token's key, and of its lemma's."""
    assert batch.readings is not None
    hashes = batch.vocabulary.key_hashes[batch.types], batch.readings.lemma_hashes[batch.reading_ids]
    return np.stack(hashes).astype(np.uint32)


class StoredText:
    """A segment's place is its number among all that were added."""

    def __init__(self) -> None:
        self._count = 0
        self._blocks: list[bytes] = []
        self._first_places: list[int] = []
        self._index: list[tuple[int, Array, Array]] = []  # of each batch: its first place, segment bounds and codes

    def __len__(self) -> int:
        return self._count

    def add(self, batch: Batch) -> None:
        self._index.append((self._count, batch.segment_bounds.astype(np.int32), word_codes(batch)))
        for first in range(0, len(batch.segments), _BLOCK):
            self._first_places.append(self._count + first)
            self._blocks.append(zlib.compress(pickle.dumps(batch.segments[first : first + _BLOCK]), 1))
        self._count += len(batch.segments)

    def segments(self, places: Iterable[int]) -> list[Segment]:
        unpack = lru_cache(1)(lambda block: pickle.loads(zlib.decompress(self._blocks[block])))
        blocks = ((bisect_right(self._first_places, place) - 1, place) for place in places)
        return [unpack(block)[place - self._first_places[block]] for block, place in blocks]

    def words_held(self, words: Sequence[set[int]]) -> Array:
        """For each segment, how many of these words it has. A word is any of its codes."""
        counts = np.zeros(self._count, np.int16)
        for first, bounds, codes in self._index:
            for word in words:
                tokens = np.concatenate([np.flatnonzero(codes == code) for code in word]) % max(codes.shape[1], 1)
                counts[first + bounds.searchsorted(tokens, "right") - 1] += 1  # once, however often it is there
        return counts
