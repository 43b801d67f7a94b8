"""Finds repeated words, echo words and semantic pairs in a batch.

An array test on each word's signatures leaves a few candidates in a thousand tokens; only those reach Python.
"""

import re
from functools import lru_cache, partial
from itertools import repeat

import numpy as np

from indicmwe.core.arrays import Array, objects
from indicmwe.core.batch import Batch
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.tagset import pos_mask
from indicmwe.core.vocabulary import DOTTED, HYPHEN, NUMBER, Readings, Vocabulary
from indicmwe.mwe.reduplication_pairs import REPEAT, pair_judge
from indicmwe.text.language import SCRIPT_FLAG

DASH = re.compile("[-\u2010-\u2014\u2212]+")
_RHYME, _FRAME, _HAS_DASH = range(3)
_Hit = tuple[int, int, Label]  # first and last token


class ReduplicationFinder:
    def __init__(self, language: str) -> None:
        self._pairs, self._script = pair_judge(language), SCRIPT_FLAG[language]
        self._judge = lru_cache(1 << 16)(self._pairs.judge)
        self._unlikely = pos_mask("NNP", "QC").tolist()
        self._is_name = pos_mask("NNP").tolist()

    def find(self, batch: Batch) -> MweTable:
        candidates = self._candidates(batch)
        if not len(candidates):
            return NO_MWES
        sentences = batch.sentence_bounds.searchsorted(candidates, "right")
        starts, stops = batch.sentence_bounds[sentences - 1].tolist(), batch.sentence_bounds[sentences].tolist()
        hits: list[_Hit] = []
        for hit in filter(None, map(partial(self._hit, batch), candidates.tolist(), starts, stops)):
            if not hits or hit[0] > hits[-1][1]:
                hits.append(hit)
            elif hit[2] == hits[-1][2]:  # धीरे-धीरे-धीरे
                hits[-1] = (hits[-1][0], hit[1], hit[2])
            elif hit[1] - hit[0] > hits[-1][1] - hits[-1][0]:  # a hyphen binds more tightly than a space
                hits[-1] = hit
        if not hits:
            return NO_MWES
        firsts, lasts, labels = zip(*hits, strict=True)
        return MweTable.of_ranges(np.array(firsts), np.array(lasts), objects(labels))

    def _candidates(self, batch: Batch) -> Array:
        """The dashes, the tokens with one inside, and the words that may pair with the next."""
        assert batch.readings is not None
        words = batch.vocabulary.facts(self, partial(self._signatures, batch.vocabulary)).take(batch.types, axis=0)
        masks = batch.readings.facts(self, partial(self._masks, batch.readings)).take(batch.reading_ids, axis=0)
        alike = words[:-1] == words[1:]
        found = words[:, _HAS_DASH] != 0
        found[:-1] |= alike[:, _RHYME] | alike[:, _FRAME] | (masks[:-1, 0] & masks[1:, 1] != 0)
        return found.nonzero()[0]

    def _signatures(self, vocabulary: Vocabulary, start: int) -> Array:
        keys = vocabulary.keys[start:]
        dashes = list(map(bool, map(DASH.search, keys))) if DASH.search("".join(keys)) else [False] * len(keys)
        return np.array([*self._pairs.signatures(keys), dashes], np.int64).T.astype(np.int32, order="C")

    def _masks(self, readings: Readings, start: int) -> Array:
        keys = list(map(readings.vocabulary.keys.__getitem__, readings.types[start:].tolist()))
        lexicon, both = self._pairs.lexicon, keys + readings.lemma_keys[start:]
        found = [list(map(masks.get, both, repeat(0))) for masks in (lexicon.first_masks, lexicon.second_masks)]
        masks = np.array(found, np.int64)
        return np.ascontiguousarray((masks[:, : len(keys)] | masks[:, len(keys) :]).T)

    def _hit(self, batch: Batch, at: int, start: int, stop: int) -> _Hit | None:
        """The reduplication at a candidate, in the sentence from `start` to `stop`."""
        keys, type_at, flags_at = batch.vocabulary.keys, batch.types.item, batch.flags.item
        parts = DASH.split(keys[type_at(at)])
        if len(parts) == 1:
            first, last = at, at + 1
        elif any(parts):
            return self._within_token(batch, at, parts)
        else:
            first, last = at - 1, at + 1
        if first < start or last >= stop:
            return None
        left, right, hyphenated = keys[type_at(first)], keys[type_at(last)], first < at
        if hyphenated and not flags_at(at) & HYPHEN and batch.ends[first] < batch.starts[at]:
            return None  # a long dash between spaces parts clauses
        if flags_at(first) & flags_at(last) & NUMBER and hyphenated and left == right:
            return (first, last, Label(REPEAT, "rule", "full")) if self._is_share(batch, first, start, stop) else None
        if not flags_at(first) & flags_at(last) & self._script or (flags_at(first) | flags_at(last)) & DOTTED:
            return None
        verdict = self._judge(left, right, hyphenated)
        if not verdict or (verdict.doubtful and self._is_name[batch.pos[first]] and self._is_name[batch.pos[last]]):
            return None
        return first, last, verdict.label

    def _within_token(self, batch: Batch, at: int, parts: list[str]) -> _Hit | None:
        if len(parts) != 2 or not all(parts) or not batch.flags[at] & self._script:
            return None
        verdict = self._judge(*parts, True)
        if not verdict or (verdict.doubtful and self._is_name[batch.pos[at]]):
            return None
        return at, at, verdict.label

    def _is_share(self, batch: Batch, first: int, start: int, stop: int) -> bool:
        """Whether 10-10 means ten each, and is neither a score nor part of a date."""
        if first + 3 >= stop or not batch.flags[first + 3] & self._script:
            return False
        if first > start and batch.flags[first - 1] & HYPHEN:
            return False
        return batch.vocabulary.keys[batch.types[first + 3]] not in self._pairs.words["after_scores"]
