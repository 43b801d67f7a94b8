"""Tells by the words around a match whether it has its entry's sense."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, Arrays
from indicmwe.core.hashing import hash_step
from indicmwe.core.mwe import MweTable
from indicmwe.core.stretches import row_around
from indicmwe.core.tables import WordArrays, WordTable, number_of
from indicmwe.core.word_text import WordText
from indicmwe.finders.token_columns import TokenColumns, key_hash, token_columns
from indicmwe.finders.trace import Trace
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch

CUE_REACH = 12  # tokens to either side, within the clause

# What a word is to an entry, as bits, and how a list marks that. The last two count only just before or after a match.
_CUE, _VETO, _VETO_BEFORE, _VETO_AFTER = 1, 2, 4, 8
_ROLE_OF_MARK = {"": _CUE, "!": _VETO, "!<": _VETO_BEFORE, "!>": _VETO_AFTER}


def compile_cues(of_entries: Sequence[str], language: Language) -> tuple[Array, Array]:
    """From each entry's `cues`, the arrays of a WordTable that gives the roles of each `_use`."""
    cues = [(entry, cue.strip()) for entry, text in enumerate(of_entries) if text for cue in text.split("|")]
    roles: dict[tuple[int, str], int] = {}
    for (entry, _), key in zip(cues, language.fold([cue for _, cue in cues]), strict=True):
        mark = max(filter(key.startswith, _ROLE_OF_MARK), key=len)
        if word := key.removeprefix(mark):
            roles[entry, word] = roles.get((entry, word), 0) | _ROLE_OF_MARK[mark]
    entries, words = np.array([entry for entry, _ in roles], np.int64), WordText.of([word for _, word in roles])
    table = WordTable.of_hashes(_use(entries, words.hashes), np.array(list(roles.values()), np.uint8))
    return table.hashes, table.numbers


@jit.part
def _use(entry: Any, word_hash: Any) -> Any:
    return hash_step(word_hash, entry)


class Cues:
    def __init__(self, roles: WordTable, are_needed: Array) -> None:
        """The first is from `compile_cues`; the last is a mask of the entries."""
        self._roles, self._are_needed = roles, are_needed

    def allow(self, batch: Batch, matches: MweTable, entries: Array, others: Sequence[MweTable], trace: Trace) -> Array:
        """A mask of the matches that have no veto near them, and a cue if they need one."""
        assert batch.readings is not None
        firsts, lasts, mask = matches.firsts, matches.lasts, batch.language.pos.mask
        near = np.empty((3, (lasts - firsts + 2 * CUE_REACH).sum()), np.int64)
        lemmas, clauses = (batch.reading_ids, batch.readings.lemma_hashes), (mask("verb", "SYM"), mask("CC"))
        own = matches.members, matches.bounds, entries
        count = _find_near(token_columns(batch), lemmas, clauses, own, self._roles.arrays, near)
        match, tokens, roles = near[:, :count]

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


@jit.kernel
def _find_near(
    tokens: TokenColumns, lemmas: Arrays, clauses: Arrays, matches: Arrays, table: WordArrays, near: Array
) -> int:
    """List the match, the token and the roles of each word that an entry names, by its key or its lemma."""
    (reading_ids, lemma_hashes), (members, bounds, entries), count = lemmas, matches, 0
    for match in range(len(entries)):
        member, first, last = bounds[match], members[bounds[match]], members[bounds[match + 1] - 1]
        sentence_start, sentence_stop = row_around(tokens.sentence_bounds, first)
        start, stop = first, last + 1
        while start > max(sentence_start, first - CUE_REACH) and not _opens_clause(tokens.pos, clauses, start):
            start -= 1
        while stop < min(sentence_stop, last + 1 + CUE_REACH) and not _opens_clause(tokens.pos, clauses, stop):
            stop += 1
        for at in range(start, stop):
            if at <= last and at == members[member]:  # an entry's own words are no cues
                member += 1
                continue
            roles = number_of(_use(entries[match], key_hash(tokens, at)), table)
            roles |= number_of(_use(entries[match], lemma_hashes[reading_ids[at]]), table)
            near[0, count], near[1, count], near[2, count] = match, at, roles
            count += roles != 0
    return count


@jit.part
def _opens_clause(pos: Array, clauses: Arrays, at: int) -> Any:
    """A conjunction does so after a verb or a comma."""
    may_end, is_conjunction = clauses
    return is_conjunction[pos[at]] and may_end[pos[at - 1]]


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
