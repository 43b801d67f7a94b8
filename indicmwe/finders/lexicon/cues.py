"""Tells by the words around a match whether it has its entry's sense."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import chain, count

import numpy as np

from indicmwe.core.arrays import Array, packed_lines, ranges, unpacked_lines
from indicmwe.core.hashing import EMPTY_HASH, hash_step
from indicmwe.core.mwe import MweTable
from indicmwe.core.tables import WordTable
from indicmwe.finders.trace import Trace
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Readings

CUE_REACH = 12  # tokens to either side, within the clause

# What a word is to an entry, as bits, and how a list marks that. The last two count only just before or after a match.
_CUE, _VETO, _VETO_BEFORE, _VETO_AFTER = 1, 2, 4, 8
_ROLE_OF_MARK = {"": _CUE, "!": _VETO, "!<": _VETO_BEFORE, "!>": _VETO_AFTER}
_PAIR = np.dtype([("key", np.int64), ("roles", np.int64)])  # `entry << 32 | word`


def compile_cues(of_entries: Sequence[str], language: Language) -> tuple[Array, Array]:
    """From each entry's `cues`: the words as packed lines, numbered from 1, and a sorted _PAIR for each use."""
    cues = {i: [cue.strip() for cue in text.split("|") if cue.strip()] for i, text in enumerate(of_entries) if text}
    entries = [entry for entry, own in cues.items() for _ in own]
    numbers, roles = {"": 0}, {0: 0}
    for entry, key in zip(entries, language.fold(list(chain.from_iterable(cues.values()))), strict=True):
        mark = max(filter(key.startswith, _ROLE_OF_MARK), key=len)
        if word := key.removeprefix(mark):
            pair = entry << 32 | numbers.setdefault(word, len(numbers))
            roles[pair] = roles.get(pair, 0) | _ROLE_OF_MARK[mark]
    return packed_lines(numbers), np.array(sorted(roles.items()), _PAIR)


class Cues:
    def __init__(self, words: Array, pairs: Array, are_needed: Array) -> None:
        """The first two are from `compile_cues`; the last is a mask of the entries."""
        self._words, self._are_needed = words, are_needed
        self._roles = WordTable.of_hashes(_hashes(pairs["key"]), pairs["roles"])

    def allow(self, batch: Batch, matches: MweTable, entries: Array, others: Sequence[MweTable], trace: Trace) -> Array:
        """A mask of the matches that have no veto near them, and a cue if they need one."""
        assert batch.readings is not None
        firsts, lasts, clauses = matches.firsts, matches.lasts, _clause_bounds(batch)
        starts = np.maximum(firsts - CUE_REACH, clauses[clauses.searchsorted(firsts, "right") - 1])
        sizes = np.minimum(lasts + CUE_REACH + 1, clauses[clauses.searchsorted(lasts, "right")]) - starts
        # A row for each token round each match.
        tokens, match = ranges(starts, sizes), np.arange(len(matches)).repeat(sizes)
        words = batch.readings.facts(self, partial(self._numbers_of, batch.readings)).take(batch.reading_ids[tokens], 0)
        own = (sizes.cumsum() - sizes - starts).repeat(matches.sizes) + matches.members
        words[own] = 0  # an entry's own words are no cues
        rows, columns = np.divmod((words.ravel() != 0).nonzero()[0], 2)
        tokens, match = tokens[rows], match[rows]
        roles = self._roles.get(_hashes(entries[match] << 32 | words[rows, columns]))

        vetoes = _VETO | _VETO_BEFORE * (tokens == firsts[match] - 1) | _VETO_AFTER * (tokens == lasts[match] + 1)
        allowed = ~self._are_needed[entries]
        usable = cues = (roles & _CUE).nonzero()[0]
        if len(cues):
            usable = cues[~_buried(batch, MweTable.concatenate(others), matches)[tokens[cues]]]
            allowed[match[usable]] = True
        is_veto = roles & vetoes > 0
        allowed[match[is_veto]] = False
        trace.cued(matches, allowed, (match, tokens), cues, usable, is_veto)
        return allowed

    @cached_property
    def _list(self) -> KeyList:
        return KeyList.of(dict(zip(unpacked_lines(self._words), count())), np.int32)

    def _numbers_of(self, readings: Readings, start: int) -> Array:
        """Of the key and of the lemma of each reading from `start` on; 0 for a word that no entry names."""
        return np.stack([self._list.of_readings(readings, start), self._list.of_lemmas(readings, start)], 1)


def _hashes(pair_keys: Array) -> Array:
    return hash_step(EMPTY_HASH, pair_keys)


def _buried(batch: Batch, mwes: MweTable, matches: MweTable) -> Array:
    """A mask of the words that only modify the head of a nominal MWE: محکمہ صحت is an office, and not health."""
    mask, lasts = batch.language.pos.mask, mwes.lasts
    is_disputed, buried = np.zeros((2, len(batch)), bool)
    is_disputed[matches.members] = True
    is_nominal = (mwes.sizes > 1) & mask("noun", "adjective")[batch.pos[lasts]] & ~is_disputed[lasts]
    buried[mwes.members[is_nominal.repeat(mwes.sizes)]] = True
    heads = lasts[is_nominal]
    if batch.language.grammar["izafat_is_unwritten"]:  # then either of two nouns may be the head
        heads = heads[~mask("noun")[batch.pos[heads - 1]]]
    buried[heads] = False
    return buried


def _clause_bounds(batch: Batch) -> Array:
    """A clause ends with its sentence, or at a conjunction after a verb or a comma."""
    before = (batch.pos[1:] == batch.language.pos.ids["CC"]).nonzero()[0]
    joins = before[batch.language.pos.mask("verb", "SYM")[batch.pos[before]]] + 1
    return np.sort(np.concatenate([batch.sentence_bounds, joins]), kind="stable")
