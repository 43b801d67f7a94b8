"""Finds repeated words, echo words, semantic pairs and other hyphenated compounds in a batch.

An array test on each word's signatures leaves about one token in a hundred; only those reach Python.
"""

import re
from functools import lru_cache, partial

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, objects
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.finders.reduplication.listed import AS_FIRST, AS_SECOND, COMPOUND_TAGS
from indicmwe.finders.reduplication.pairs import DASHES, ECHOED_RHYME, HAS_DASH, REPEAT, RHYME, SKELETON, pair_judge
from indicmwe.language.flags import DOTTED, HYPHEN, NATIVE, NUMBER
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch

DASH = re.compile(f" ?[{DASHES}]+ ?")  # the key of a long dash has spaces round it
_Hit = tuple[int, int, Label]  # first and last token


class ReduplicationFinder:
    """A reduplication's `kind` is its type. Other hyphenated compounds (सर-दर्द) are given none."""

    def __init__(self, language: Language) -> None:
        self._pairs, self._pos_tags = pair_judge(language), language.pos.tags
        self._tag_of_pos = [COMPOUND_TAGS.get(word_class, "") for word_class in language.pos.class_of]
        self._judge = lru_cache(1 << 16)(self._pairs.judge)

    def find(self, batch: Batch) -> MweTable:
        candidates, dashes = self._candidates(batch)
        if not len(candidates):
            return NO_MWES
        keys, type_at = batch.vocabulary.keys, batch.types.item
        hits: list[_Hit] = []
        for at, dashed, start, stop in zip(
            candidates.tolist(), dashes.tolist(), *batch.sentences_round(candidates), strict=True
        ):
            if dashed:
                hit = self._at_dash(batch, at, start, stop)
            else:
                hit = self._hit(batch, at, at + 1, keys[type_at(at)], keys[type_at(at + 1)]) if at + 1 < stop else None
            if not hit:
                continue
            if not hits or hit[0] > hits[-1][1]:
                hits.append(hit)
            elif hit[2] == hits[-1][2] and hit[2].tag == REPEAT:  # धीरे-धीरे-धीरे
                hits[-1] = (hits[-1][0], hit[1], hit[2])
            elif hit[1] - hit[0] > hits[-1][1] - hits[-1][0]:  # a hyphen binds more tightly than a space
                hits[-1] = hit
        if not hits:
            return NO_MWES
        firsts, lasts, labels = zip(*hits, strict=True)
        return MweTable.of_ranges(np.array(firsts), np.array(lasts), objects(labels))

    def _candidates(self, batch: Batch) -> tuple[Array, Array]:
        """The tokens that hold a dash or may pair with the next; and whether each of them holds a dash."""
        vocabulary, readings = batch.vocabulary, batch.readings
        assert readings is not None
        words = vocabulary.facts(self, lambda start: self._pairs.signatures(vocabulary.folded.since(start)))
        masks = readings.facts(self, partial(self._pairs.lexicon.masks, readings))
        found = np.empty(len(batch), np.int64)
        found = found[: _find_candidates(batch.types, batch.reading_ids, words, masks, found)]
        return found, words[batch.types[found], HAS_DASH]

    def _pair(self, batch: Batch, first: int, last: int) -> _Hit | None:
        keys, type_at = batch.vocabulary.keys, batch.types.item
        return self._hit(batch, first, last, keys[type_at(first)], keys[type_at(last)])

    def _hit(self, batch: Batch, first: int, last: int, left: str, right: str) -> _Hit | None:
        if not (left and right and self._are_words(batch, first, last)):
            return None
        if not (verdict := self._judge(left, right, last != first + 1)):
            return None
        label, pos = verdict.label, batch.pos.item(first)
        may_be_chance = self._pos_tags[pos] == "NNP" or (self._pos_tags[pos] == "QC" and left != right)
        if verdict.doubtful and pos == batch.pos.item(last) and may_be_chance:
            return None
        return first, last, label if label.tag else label._replace(tag=self._tag_of_pos[pos] or COMPOUND_TAGS["noun"])

    def _are_words(self, batch: Batch, first: int, last: int) -> bool:
        mask = NATIVE | DOTTED
        return batch.flags.item(first) & mask == batch.flags.item(last) & mask == NATIVE

    def _at_dash(self, batch: Batch, at: int, start: int, stop: int) -> _Hit | None:
        """`start` and `stop` are the bounds of the sentence."""
        flags_at, first, last = batch.flags.item, at - 1, at + 1
        if not flags_at(at) & HYPHEN:
            parts = DASH.split(batch.vocabulary.keys[batch.types.item(at)])
            if any(parts):
                return self._hit(batch, at, at, *parts) if len(parts) == 2 else None
        if first < start or last >= stop:
            return None
        if not flags_at(at) & HYPHEN:  # a long dash, which mostly parts clauses
            return self._pair(batch, first, last) if _is_tight(batch, first, last) else None
        if not flags_at(first) & NUMBER and (hit := self._pair(batch, first, last)):
            return hit
        if (first > start and flags_at(first - 1) & HYPHEN) or (last + 1 < stop and flags_at(last + 1) & HYPHEN):
            return None
        if flags_at(first) & NUMBER:
            return self._share(batch, first, last) if last + 1 < stop else None
        return self._compound(batch, first, last)

    def _share(self, batch: Batch, first: int, last: int) -> _Hit | None:
        """10-10 रुपये is ten rupees each; 2-2 से is a score."""
        left, _, right, following = map(batch.vocabulary.keys.__getitem__, batch.types[first : last + 2].tolist())
        if left != right or not batch.flags[last + 1] & NATIVE or following in self._pairs.words["after_scores"]:
            return None
        return first, last, Label(REPEAT, "rule", "full")

    def _compound(self, batch: Batch, first: int, last: int) -> _Hit | None:
        """A hyphen typed without spaces between two content words is the writer's own mark of a compound."""
        first_pos, last_pos = batch.pos.item(first), batch.pos.item(last)
        tag, verbs = self._tag_of_pos[first_pos], first_pos == last_pos and self._pos_tags[last_pos] == "VM"
        if (
            self._pos_tags[last_pos] == "NNP"
            or not (tag and self._tag_of_pos[last_pos])
            or not (verbs or _is_tight(batch, first, last))
        ):
            return None
        left, right = (batch.vocabulary.keys[batch.types.item(at)] for at in (first, last))
        if not self._are_words(batch, first, last) or not self._pairs.function_words.isdisjoint((left, right)):
            return None
        if tag != COMPOUND_TAGS["verb"]:
            return first, last, Label(tag, "rule")
        # Two verbs in the same inflection name one activity: लूटा-खसोटा.
        return (first, last, Label(tag, "rule", "semantic")) if verbs and left[-1] == right[-1] else None


@jit.kernel
def _find_candidates(types: Array, reading_ids: Array, words: Array, masks: Array, found: Array) -> int:
    """`words` has the signatures of each type, and `masks` those of each reading. Returns how many were found."""
    count = 0
    for at in range(len(types)):
        word, is_likely = np.uint64(types[at]), False
        if at + 1 < len(types):
            following = np.uint64(types[at + 1])
            is_likely = (
                (words[word, SKELETON] == words[following, SKELETON])
                | (words[word, RHYME] == words[following, ECHOED_RHYME])
                | (masks[reading_ids[at], AS_FIRST] & masks[reading_ids[at + 1], AS_SECOND] != 0)
            )
        if is_likely or words[word, HAS_DASH]:
            found[count] = at
            count += 1
    return count


def _is_tight(batch: Batch, first: int, last: int) -> bool:
    return batch.starts.item(last) - batch.ends.item(first) == 1
