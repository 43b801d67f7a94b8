"""Which sentences will teach most.

A sentence has a *lesson* for each word, and each pair of neighbouring lemmas, that the model is unsure of. A lesson is
worth more the greater that doubt, and the more often the text raises it; and less for each reviewed sentence that has
had it. Lessons are numbered by their hashes, so memory stays flat.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of, row_of_each
from indicmwe.language.flags import NATIVE
from indicmwe.reviewing.sentences import MAX_TOKENS, key_of
from indicmwe.reviewing.text import word_codes
from indicmwe.tokens.batch import Batch

POOL = 3000  # sentences kept of a longer text
_LESSONS = 1 << 21
_MIXER = 1_000_003
_LEAST_DOUBT = 0.002
_WORD_WORTH, _PAIR_WORTH = 0.3, 2.0
_REPEAT_WORTH = 0.5  # of a lesson, for each sentence that has had it
_EASY_LENGTH = 40  # tokens; beyond it, a sentence gains nothing by length alone


class Prospect(NamedTuple):
    key: str
    place: int
    lessons: Array
    doubts: Array  # of each lesson


def _lessons_of(batch: Batch, doubts: Array) -> tuple[Array, Array, Array]:
    """The lessons of all sentences, their doubts, and each sentence's bounds in those."""
    # The root counts slight doubts for more, since a model is too sure of itself in a new domain.
    doubts = np.sqrt(doubts * (doubts >= _LEAST_DOUBT))
    of_pairs = np.minimum(doubts, np.roll(doubts, -1))
    of_pairs[batch.sentence_bounds[1:] - 1] = 0
    words, lemmas = word_codes(batch).astype(np.int64)
    lessons = np.stack([words, lemmas * _MIXER + np.roll(lemmas, -1)]) % _LESSONS
    doubts = np.stack([_WORD_WORTH * doubts, _PAIR_WORTH * of_pairs])
    in_sentences = (row_of_each(batch.sentence_bounds) * _LESSONS + lessons)[doubts > 0]
    distinct, which = np.unique(in_sentences, return_inverse=True)
    np.maximum.at(greatest := np.zeros(len(distinct), np.float32), which, doubts[doubts > 0])
    return distinct % _LESSONS, greatest, distinct.searchsorted(np.arange(len(batch.sentence_bounds)) * _LESSONS)


class Order:
    def __init__(self, is_done: Callable[[str], bool]) -> None:
        self._is_done = is_done
        self._pool: dict[str, Prospect] = {}
        self._raised = np.zeros(_LESSONS, np.float32)  # the sum of each lesson's doubts in the text
        self._floor = -1.0  # what a sentence must be worth to enter the pool

    def _worth(self, lessons: Array, doubts: Array) -> Array:
        return doubts * np.sqrt(1 + self._raised[lessons])

    def add(self, batch: Batch, doubts: Array, first_place: int) -> None:
        """`doubts` has one for each token, and `first_place` is that of the batch's first segment in the text."""
        if not len(batch):
            return
        tokens, lengths = batch.sentence_bounds, lengths_of(batch.sentence_bounds)
        lessons, doubts, bounds = _lessons_of(batch, doubts)
        np.add.at(self._raised, lessons, doubts)
        doubts *= np.minimum(1, _EASY_LENGTH / lengths).repeat(lengths_of(bounds))
        worth = np.bincount(row_of_each(bounds), self._worth(lessons, doubts), len(lengths))
        is_native = np.logical_or.reduceat(batch.flags & NATIVE > 0, tokens[:-1])
        words, places = batch.vocabulary.words, (first_place + batch.segment_of(tokens[:-1])).tolist()
        for i in np.flatnonzero(is_native & (lengths <= MAX_TOKENS) & (worth > self._floor)).tolist():
            key = key_of([words[word] for word in batch.types[tokens[i] : tokens[i + 1]].tolist()])
            own = slice(bounds[i], bounds[i + 1])
            self._pool.setdefault(key, Prospect(key, places[i], lessons[own].copy(), doubts[own].copy()))
        if len(self._pool) > 2 * POOL and len(self._open()) > 2 * POOL:
            self._prune()

    def _open(self) -> list[Prospect]:
        return [prospect for key, prospect in self._pool.items() if not self._is_done(key)]

    def _prune(self) -> None:
        """Reviewed sentences stay, to tell which lessons have been had."""
        ranked = sorted((self._worth(one.lessons, one.doubts).sum(), one.key) for one in self._open())
        for _, key in ranked[:-POOL]:
            del self._pool[key]
        self._floor = ranked[-POOL][0]

    def is_used_up(self) -> bool:
        """Most of the pool is reviewed, and the text has other sentences."""
        return self._floor >= 0 and 2 * len(self._open()) < POOL

    def best(self, count: int, seen: Collection[str] = ()) -> list[Prospect]:
        """Those `seen` are on show, or were skipped. They count as had, so that skipping brings something else."""
        if not (pool := list(self._pool.values())):
            return []
        owners = row_of_each(bounds_of([len(one.lessons) for one in pool]))
        lessons = np.concatenate([one.lessons for one in pool])
        worth = self._worth(lessons, np.concatenate([one.doubts for one in pool]))
        is_had = np.array([one.key in seen or self._is_done(one.key) for one in pool])
        left = np.ones(_LESSONS, np.float32)  # the share of each lesson's worth
        np.multiply.at(left, lessons[is_had[owners]], _REPEAT_WORTH)
        chosen = []
        for _ in range(min(count, int((~is_had).sum()))):
            best = int(np.where(is_had, -1, np.bincount(owners, worth * left[lessons], len(pool))).argmax())
            is_had[best] = True
            left[pool[best].lessons] *= _REPEAT_WORTH
            chosen.append(pool[best])
        return chosen
