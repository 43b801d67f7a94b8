"""Which sentences will teach most: those with the most doubtful words, unless others have had the same words."""

from collections import Counter
from collections.abc import Callable, Collection
from heapq import heapify, heappop, heappush, nlargest
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.language.flags import NATIVE
from indicmwe.reviewing.sentences import MAX_TOKENS, key_of
from indicmwe.tokens.batch import Batch

POOL = 5000  # sentences kept of a longer text
_LEAST_DOUBT = 0.02
_REPEAT_WORTH = 0.5  # of a word, for each sentence that has had it
_EASY_LENGTH = 40  # tokens; beyond it, a sentence gains nothing by length alone


class Prospect(NamedTuple):
    key: str
    place: int
    doubts: dict[str, float]  # by the keys of its words


class Order:
    def __init__(self, is_done: Callable[[str], bool]) -> None:
        self._is_done = is_done
        self._pool: dict[str, Prospect] = {}
        self._floor = -1.0  # what a sentence must be worth to enter the pool

    def add(self, batch: Batch, doubts: Array, first_place: int) -> None:
        bounds, lengths = batch.sentence_bounds, np.diff(batch.sentence_bounds)
        if not len(lengths):
            return
        native = np.add.reduceat(batch.flags & NATIVE > 0, bounds[:-1], dtype=np.int64)
        doubts = doubts * (doubts >= _LEAST_DOUBT) * np.minimum(1, _EASY_LENGTH / lengths).repeat(lengths)
        wanted = (native > 0) & (lengths <= MAX_TOKENS) & (np.add.reduceat(doubts, bounds[:-1]) > self._floor)
        words, keys, places = batch.words(), batch.keys(), first_place + batch.segment_of(bounds[:-1])
        for (first, end), place in zip(np.array(list(pairwise(bounds)))[wanted], places[wanted].tolist(), strict=True):
            own: dict[str, float] = {}
            for token in (first + doubts[first:end].nonzero()[0]).tolist():
                own[keys[token]] = max(own.get(keys[token], 0), float(doubts[token]))
            if not self._is_done(key := key_of(words[first:end])):
                self._pool.setdefault(key, Prospect(key, place, own))
        if len(self._pool) > 2 * POOL:
            kept = nlargest(POOL, self._pool.values(), key=lambda prospect: sum(prospect.doubts.values()))
            self._pool = {prospect.key: prospect for prospect in kept}
            self._floor = sum(kept[-1].doubts.values())

    def is_used_up(self) -> bool:
        """Most of the pool is reviewed, and the text has other sentences."""
        return self._floor >= 0 and 2 * sum(map(self._is_done, self._pool)) > len(self._pool)

    def best(self, count: int, known: Counter[str], seen: Collection[str] = ()) -> list[Prospect]:
        """`known` counts the reviewed sentences that have each word. Those `seen` are open, or were skipped."""
        known, left = known.copy(), []
        for key, prospect in self._pool.items():
            if self._is_done(key):
                continue
            if key in seen:
                known.update(prospect.doubts.keys())
            else:
                left.append(prospect)

        def rank(prospect: Prospect) -> tuple[float, int, str]:
            worth = sum(doubt * _REPEAT_WORTH ** known[word] for word, doubt in prospect.doubts.items())
            return -worth, prospect.place, prospect.key

        heap, chosen = list(map(rank, left)), list[Prospect]()
        heapify(heap)
        # A choice only ever lowers the others' worth, so one that is still on top when ranked afresh is the best.
        while heap and len(chosen) < count:
            prospect = self._pool[heappop(heap)[-1]]
            if heap and rank(prospect) > heap[0]:
                heappush(heap, rank(prospect))
            else:
                chosen.append(prospect)
                known.update(prospect.doubts.keys())
        return chosen
