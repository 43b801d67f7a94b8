"""The finders see through a placeholder, and so take the words on either side of it for neighbours."""

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import MweTable
from indicmwe.language.flags import HIDDEN
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.protected import PLACEHOLDERS
from indicmwe.tokens.view import in_group


def without_chance_neighbours(batch: Batch, mwes: MweTable) -> MweTable:
    """Drops what only a placeholder's absence made: the name in `राम {name} मोहन`, the light verb in `आज %s करें`."""
    if not batch.view or not len(places := _free_placeholders(batch)):
        return mwes
    keep, adverbs = np.ones(len(mwes), bool), batch.language.words("adverbs")
    firsts, lasts = mwes.firsts, mwes.lasts
    for i in (places.searchsorted(firsts) < places.searchsorted(lasts)).nonzero()[0].tolist():
        is_verbal = batch.language.pos.class_of[batch.pos[lasts[i]]] == "verb"
        has_host = batch.vocabulary.folded.word(batch.types[firsts[i]]) not in adverbs
        keep[i] = bool(mwes.labels[i].finder) or (is_verbal and has_host)
    return mwes.take(keep)


def _free_placeholders(batch: Batch) -> Array:
    """One that touches a word may well stand for markup."""
    hidden = (batch.flags[1:-1] & HIDDEN > 0).nonzero()[0] + 1
    free = hidden[(batch.ends[hidden - 1] < batch.starts[hidden]) & (batch.ends[hidden] < batch.starts[hidden + 1])]
    return free[in_group(batch, free, PLACEHOLDERS)]
