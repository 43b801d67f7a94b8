"""Finds repeated words, echo words, semantic pairs and other hyphenated compounds in a batch.

An array test on each word's signatures leaves about one token in a hundred, and each distinct pair is judged once.
"""

import re
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, objects
from indicmwe.core.lanes import AHEAD, prefetch
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.finders.reduplication.listed import AS_FIRST, AS_SECOND, COMPOUND_TAGS
from indicmwe.finders.reduplication.pairs import DASHES, REPEAT, pair_judge
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import DOTTED, HYPHEN, NATIVE, NUMBER
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Readings

DASH = re.compile(f" ?[{DASHES}]+ ?")  # the key of a long dash has spaces round it
_SHARE = Label(REPEAT, "rule", "full")


class _Pairs(NamedTuple):
    """The tokens of two words, which are one token if that holds its dash."""

    firsts: Array
    lasts: Array

    def take(self, which: Array) -> "_Pairs":
        return _Pairs(self.firsts[which], self.lasts[which])


class ReduplicationFinder:
    """A reduplication's `kind` is its type. Other hyphenated compounds (सर-दर्द) are given none."""

    def __init__(self, language: Language) -> None:
        self._pairs, self._pos_tags = pair_judge(language), language.pos.tags
        self._tag_of_pos = [COMPOUND_TAGS.get(word_class, "") for word_class in language.pos.class_of]
        self._is_content = np.array(list(map(bool, self._tag_of_pos)))
        self._compound_labels = objects([Label(tag, "rule") for tag in self._tag_of_pos])
        self._compound_labels[language.pos.mask("verb")] = objects([Label(COMPOUND_TAGS["verb"], "rule", "semantic")])
        self._function_words = KeyList.of(dict.fromkeys(self._pairs.function_words, 1), bool)
        self._judge = lru_cache(1 << 16)(self._pairs.judge)
        self._label = lru_cache(1 << 16)(self._label_of)

    def find(self, batch: Batch) -> MweTable:
        pairs = self._candidates(batch)
        if not len(pairs.firsts):
            return NO_MWES
        labels = self._judged(batch, pairs)
        is_hit = labels.astype(bool)
        if len(others := self._open_hyphens(batch, pairs, ~is_hit)):
            labels[others] = self._shares_and_compounds(batch, pairs.take(others))
            is_hit[others] = labels[others].astype(bool)
        return _without_overlaps(pairs.take(is_hit), labels[is_hit]) if is_hit.any() else NO_MWES

    def _candidates(self, batch: Batch) -> _Pairs:
        """Neighbours that may pair, the words on either side of a dash, and the tokens that hold one."""
        assert batch.readings is not None
        rows = batch.readings.facts(self, partial(self._describe, batch.readings))
        found = np.empty(len(batch), np.int64)
        found = found[: _find_candidates(batch.reading_ids, rows, found)]
        if not len(found):
            return _Pairs(found, found)
        firsts, lasts = found - rows["has_dash"][batch.reading_ids[found]], found + 1
        is_possible = (firsts >= 0) & (batch.sentence_of(firsts) == batch.sentence_of(lasts))
        for i in ((firsts < found) & (batch.flags[found] & HYPHEN == 0)).nonzero()[0].tolist():
            parts = DASH.split(batch.vocabulary.folded.word(batch.types[found[i]]))
            if any(parts):
                firsts[i], lasts[i], is_possible[i] = found[i], found[i], len(parts) == 2
            elif is_possible[i]:  # a long dash, which mostly parts clauses
                is_possible[i] = batch.starts[lasts[i]] - batch.ends[firsts[i]] == 1
        return _Pairs(firsts, lasts).take(is_possible)

    def _describe(self, readings: Readings, start: int) -> Array:
        rows, masks = self._pairs.signatures(readings.keys_since(start)), self._pairs.lexicon.masks(readings, start)
        rows["as_first"], rows["as_second"] = masks[:, AS_FIRST], masks[:, AS_SECOND]
        return rows

    def _judged(self, batch: Batch, pairs: _Pairs) -> Array:
        """The label of each that is a reduplication, and else None."""
        labels, which = np.empty(len(pairs.firsts), object), _are_words(batch, pairs).nonzero()[0]
        firsts, lasts = pairs.take(which)
        lefts, rights = _keys(batch, firsts), _keys(batch, lasts)
        for i in (firsts == lasts).nonzero()[0].tolist():
            lefts[i], rights[i] = DASH.split(lefts[i])
        shared_pos = batch.pos[firsts].tolist(), (batch.pos[firsts] == batch.pos[lasts]).tolist()
        labels[which] = objects(list(map(self._label, lefts, rights, (lasts != firsts + 1).tolist(), *shared_pos)))
        return labels

    def _label_of(self, left: str, right: str, hyphenated: bool, pos: int, is_same_pos: bool) -> Label | None:
        """`pos` is that of the first word."""
        if not (left and right and (verdict := self._judge(left, right, hyphenated))):
            return None
        may_be_chance = self._pos_tags[pos] == "NNP" or (self._pos_tags[pos] == "QC" and left != right)
        if verdict.doubtful and is_same_pos and may_be_chance:
            return None
        label = verdict.label
        return label if label.tag else label._replace(tag=self._tag_of_pos[pos] or COMPOUND_TAGS["noun"])

    def _open_hyphens(self, batch: Batch, pairs: _Pairs, is_open: Array) -> Array:
        """The indices of those that have a hyphen between them, and are no links of a longer chain."""
        which = (is_open & (pairs.lasts - pairs.firsts == 2)).nonzero()[0]
        if not len(which):
            return which
        firsts, lasts = pairs.take(which)
        sentences = batch.sentence_of(firsts)
        is_linked = (firsts > batch.sentence_bounds[sentences]) & (batch.flags[firsts - 1] & HYPHEN > 0)
        has_next = lasts + 1 < batch.sentence_bounds[sentences + 1]
        is_linked |= has_next & (batch.flags.take(lasts + 1, mode="clip") & HYPHEN > 0)
        is_complete = has_next | (batch.flags[firsts] & NUMBER == 0)  # a share has a word after it
        return which[(batch.flags[firsts + 1] & HYPHEN > 0) & ~is_linked & is_complete]

    def _shares_and_compounds(self, batch: Batch, pairs: _Pairs) -> Array:
        """The label of each, or None."""
        labels = self._compound_labels[batch.pos[pairs.firsts]]
        labels[~self._are_compounds(batch, pairs)] = None
        for i in (batch.flags[pairs.firsts] & NUMBER).nonzero()[0].tolist():
            labels[i] = self._share(batch, pairs.firsts[i], pairs.lasts[i])
        return labels

    def _share(self, batch: Batch, first: int, last: int) -> Label | None:
        """10-10 रुपये is ten rupees each; 2-2 से is a score."""
        left, right, following = (batch.vocabulary.folded.word(batch.types[at]) for at in (first, last, last + 1))
        is_share = left == right and batch.flags[last + 1] & NATIVE
        return _SHARE if is_share and following not in self._pairs.words["after_scores"] else None

    def _are_compounds(self, batch: Batch, pairs: _Pairs) -> Array:
        """A hyphen typed without spaces between two content words is the writer's own mark of a compound."""
        (firsts, lasts), mask = pairs, batch.language.pos.mask
        first_pos, last_pos = batch.pos[firsts], batch.pos[lasts]
        are_verbs = (first_pos == last_pos) & mask("VM")[last_pos]
        fits = self._is_content[first_pos] & self._is_content[last_pos] & ~mask("NNP")[last_pos]
        fits &= (are_verbs | (batch.starts[lasts] - batch.ends[firsts] == 1)) & _are_words(batch, pairs)
        for tokens in pairs:
            fits &= ~self._function_words.get(batch.vocabulary.key_hashes[batch.types[tokens]])
        # Two verbs in the same inflection name one activity: लूटा-खसोटा.
        verbal = (fits & mask("verb")[first_pos]).nonzero()[0]
        words = zip(_keys(batch, firsts[verbal]), _keys(batch, lasts[verbal]), strict=True)
        fits[verbal] = are_verbs[verbal] & np.array([left[-1] == right[-1] for left, right in words], bool)
        return fits


def _keys(batch: Batch, tokens: Array) -> list[str]:
    return batch.vocabulary.folded.take(batch.types[tokens]).words


def _are_words(batch: Batch, pairs: _Pairs) -> Array:
    first_flags, last_flags = batch.flags[pairs.firsts], batch.flags[pairs.lasts]
    return (first_flags & last_flags & NATIVE | (first_flags | last_flags) & DOTTED) == NATIVE


def _without_overlaps(pairs: _Pairs, labels: Array) -> MweTable:
    """Few hits touch the one before, and only those are looked at."""
    firsts, lasts = pairs
    stands = np.ones(len(labels), bool)
    held = 0  # the last hit that stands
    for i in ((firsts[1:] <= np.maximum.accumulate(lasts[:-1])).nonzero()[0] + 1).tolist():
        held = i - 1 if stands[i - 1] else held
        if firsts[i] > lasts[held]:
            continue
        if labels[i] == labels[held] and labels[i].tag == REPEAT:  # धीरे-धीरे-धीरे
            stands[i], lasts[held] = False, lasts[i]
        else:  # a hyphen binds more tightly than a space
            stands[held if lasts[i] - firsts[i] > lasts[held] - firsts[held] else i] = False
    return MweTable.of_ranges(firsts[stands], lasts[stands], labels[stands])


@jit.kernel
def _find_candidates(reading_ids: Array, rows: Array, found: Array) -> int:
    """List the tokens that hold a dash or may pair with the next, and count them. A row is a reading's SIGNATURE."""
    count, last = 0, len(reading_ids) - 1
    for at in range(last + 1):
        prefetch(rows, reading_ids[np.uint64(min(at + AHEAD, last))])
        word, following = rows[np.uint64(reading_ids[at])], rows[np.uint64(reading_ids[np.uint64(min(at + 1, last))])]
        found[np.uint64(count)] = at
        count += (
            (word["skeleton"] == following["skeleton"])
            | (word["rhyme"] == following["echoed_rhyme"])
            | (word["as_first"] & following["as_second"] != 0)
            | (word["has_dash"] != 0)
        )
    return int(count)
