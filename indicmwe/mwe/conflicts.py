"""The one place where the finders' claims are settled. `docs/rules-and-lexicons.md` gives the policy.

Finders are heard in order of trust, and an MWE is dropped if
1. one heard before it has the same words, hyphens aside; or
2. it shares a word with one heard before it from the same finder, unless that finder's MWEs may overlap; or
3. it is a single word, and a name heard before it has that word (राजकुमार संतोषी).
So MWEs of different finders may nest and overlap: a light verb inside an idiom, an abbreviation inside a name.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.batch import Batch
from indicmwe.core.mwe import MweTable
from indicmwe.core.vocabulary import HYPHEN
from indicmwe.mwe.layers import LAYERS, layer_of


class Claim(NamedTuple):
    mwes: MweTable
    may_overlap: bool = False


def in_layers(batch: Batch, found: MweTable) -> list[Claim]:
    """Let one finder's nominal, host and vector MWEs overlap each other, as the CRF's do."""
    layer = layer_of(found, batch.pos)
    return [Claim(found.take(layer == index)) for index in range(len(LAYERS))]


def settle(batch: Batch, claims: Sequence[Claim]) -> MweTable:
    """The MWEs that stand, in text order."""
    claims = [claim for claim in claims if len(claim.mwes)]
    table = MweTable.concatenate([claim.mwes for claim in claims])
    if not len(table):
        return table
    counts = [len(claim.mwes) for claim in claims]
    finder = np.array([-1 if claim.may_overlap else i for i, claim in enumerate(claims)]).repeat(counts)
    firsts, lasts, sizes = table.firsts, table.lasts, table.sizes
    # Within a finder the longest is heard first, and then the one with the smallest gaps.
    order = np.lexsort((lasts - firsts, -sizes, np.arange(len(claims)).repeat(counts)))
    stands = np.zeros(len(table), bool)
    by_token, earlier = np.full((3, len(batch)), -1), np.empty((2, len(table)), np.int64)
    _hear(table.members, table.bounds, order, finder, table.tagged("MWE_NE"), batch.flags, by_token, earlier, stands)
    kept = stands.nonzero()[0]
    return table.take(kept[np.lexsort((-lasts[kept], firsts[kept]))])


@jit.kernel
def _hear(
    members: Array,
    bounds: Array,
    order: Array,
    finder: Array,
    is_name: Array,
    flags: Array,
    by_token: Array,
    earlier: Array,
    stands: Array,
) -> None:
    taken_by, in_name, last_to_start = by_token[0], by_token[1], by_token[2]
    word_sums, next_to_start = earlier[0], earlier[1]  # MWEs that start at one token form a linked list
    for mwe in order:
        first, word_sum, free = members[bounds[mwe]], 0, True
        for k in range(bounds[mwe], bounds[mwe + 1]):
            if not flags[members[k]] & HYPHEN:
                word_sum = (word_sum * 1_000_003 + members[k] - first + 1) & 0xFFFFFFFFFF
            if finder[mwe] >= 0 and taken_by[members[k]] == finder[mwe]:
                free = False
        rival = last_to_start[first]
        while rival >= 0 and word_sums[rival] != word_sum:
            rival = next_to_start[rival]
        if not free or rival >= 0 or (word_sum == 1 and in_name[first] > 0):
            continue
        stands[mwe] = True
        word_sums[mwe], next_to_start[mwe], last_to_start[first] = word_sum, last_to_start[first], mwe
        for k in range(bounds[mwe], bounds[mwe + 1]):
            taken_by[members[k]] = finder[mwe]
            if is_name[mwe]:
                in_name[members[k]] = 1
