"""Tells by the words around a match whether it has its entry's sense."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, ranges
from indicmwe.core.mwe import MweTable
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import EDGE

CUE_REACH = 12  # tokens to either side, within the clause


class Cues(NamedTuple):
    are_needed: bool
    words: set[str]
    vetoes: set[str]
    vetoes_before: set[str]  # as the word just before the match
    vetoes_after: set[str]

    @classmethod
    def of(cls, keys: list[str], *, are_needed: bool) -> "Cues":
        """A veto is written `!word`, or `!<word` and `!>word` if it counts only just before or just after."""
        marked: dict[str, set[str]] = {"": set(), "!": set(), "!<": set(), "!>": set()}
        for key in keys:
            mark = max(filter(key.startswith, marked), key=len)
            marked[mark] |= {key.removeprefix(mark)} - {""}
        return cls(are_needed, *marked.values())


def cues_allow(batch: Batch, matches: MweTable, cues: Sequence[Cues], others: Sequence[MweTable]) -> Array:
    """A mask of the matches that have no veto near them, and a cue if they need one."""
    assert batch.readings is not None
    keys, lemma_keys = batch.vocabulary.keys, batch.readings.lemma_keys
    clauses = _clause_bounds(batch)
    starts = np.maximum(matches.firsts - CUE_REACH, clauses[clauses.searchsorted(matches.firsts, "right") - 1])
    ends = np.minimum(matches.lasts + CUE_REACH + 1, clauses[clauses.searchsorted(matches.lasts, "right")])
    around, bounds = ranges(starts, ends - starts), bounds_of(ends - starts)
    types, ids = batch.types[around], batch.reading_ids[around]
    own = (bounds[:-1] - starts).repeat(matches.sizes) + matches.members
    types[own] = ids[own] = EDGE  # an entry's own words are no cues
    words, lemmas = [keys[i] for i in types.tolist()], [lemma_keys[i] for i in ids.tolist()]
    is_buried = _buried(batch, MweTable.concatenate(others), matches)[around].tolist()

    def is_among(vetoes: set[str], i: int, start: int, end: int) -> bool:
        return start <= i < end and (words[i] in vetoes or lemmas[i] in vetoes)

    def allows(cue: Cues, start: int, end: int, first: int, last: int) -> bool:
        if is_among(cue.vetoes_before, first - 1, start, end) or is_among(cue.vetoes_after, last + 1, start, end):
            return False
        if cue.vetoes and not cue.vetoes.isdisjoint(words[start:end] + lemmas[start:end]):
            return False
        return not cue.are_needed or any(
            not is_buried[i] for i in range(start, end) if words[i] in cue.words or lemmas[i] in cue.words
        )

    places = bounds[:-1], bounds[1:], own[matches.bounds[:-1]], own[matches.bounds[1:] - 1]
    return np.fromiter(map(allows, cues, *(column.tolist() for column in places)), bool, len(cues))


def _buried(batch: Batch, mwes: MweTable, matches: MweTable) -> Array:
    """A mask of the words that only modify the head of a nominal MWE: محکمہ صحت is an office, and not health."""
    may_be_head = batch.has_pos("noun", "adjective")
    may_be_head[matches.members] = False  # the match disputes such an MWE
    mwes = mwes.take((mwes.sizes > 1) & may_be_head[mwes.lasts])
    buried = np.zeros(len(batch), bool)
    buried[mwes.members] = True
    lasts = mwes.lasts
    if batch.language.grammar["izafat_is_unwritten"]:  # then either of two nouns may be the head
        lasts = lasts[~batch.has_pos("noun")[lasts - 1]]
    buried[lasts] = False
    return buried


def _clause_bounds(batch: Batch) -> Array:
    """A clause ends with its sentence, or at a conjunction after a verb or a comma."""
    joins = batch.has_pos("CC")[1:] & batch.has_pos("verb", "SYM")[:-1]
    return np.sort(np.concatenate([batch.sentence_bounds, joins.nonzero()[0] + 1]))
