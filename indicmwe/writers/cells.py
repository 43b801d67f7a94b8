"""Each token's POS and lemma as the writers show them: the input's own where it has them, else ours."""

from functools import lru_cache, partial
from itertools import chain

import numpy as np

from indicmwe.core.arrays import Array, objects
from indicmwe.core.segment import UNTAGGED
from indicmwe.finders.citation import column_lemmas
from indicmwe.language.pos import PosTagset, pos_map
from indicmwe.tokens.batch import Batch


def word_cells(batch: Batch) -> Array:
    words = batch.vocabulary.words
    return batch.vocabulary.facts(word_cells, lambda start: objects(words[start:]))[batch.types]


def pos_cells(batch: Batch) -> Array:
    ours = (
        np.full(len(batch), UNTAGGED, object) if batch.readings is None else objects(batch.language.pos.tags)[batch.pos]
    )
    return _given_first(batch, "tags", ours)


def lemma_cells(batch: Batch) -> Array:
    ours = np.full(len(batch), UNTAGGED, object) if batch.readings is None else objects(column_lemmas(batch))
    return _given_first(batch, "lemmas", ours)


@lru_cache(1 << 12)
def _pos_columns(pos: PosTagset, tagset: str | None, tag: str, ours: int) -> str:
    """A given tag is kept. UPOS follows from our tag or, if that is -1, from the given one."""
    if tagset == "ud" and tag in pos_map("ud"):
        return f"\t{tag}\t_"
    if ours < 0 and tagset and tag in pos_map(tagset):
        ours = pos.ids.get(pos_map(tagset)[tag][0], -1)
    return f"\t{pos.upos[ours] if ours >= 0 else '_'}\t{tag}"


def analysis_cells(batch: Batch) -> Array:
    """Each token's LEMMA, UPOS and XPOS cells."""
    tagsets = batch.per_token(objects([segment.tagset for segment in batch.segments])).tolist()
    ours = [-1] * len(batch) if batch.readings is None else batch.pos.tolist()
    return lemma_cells(batch) + objects(
        list(map(partial(_pos_columns, batch.language.pos), tagsets, pos_cells(batch).tolist(), ours))
    )


def _given_first(batch: Batch, name: str, ours: Array) -> Array:
    lists = [getattr(segment, name) or () for segment in batch.segments]
    if any(lists):
        where = batch.per_token(np.array(list(map(bool, lists)))).nonzero()[0]
        given = np.fromiter(chain.from_iterable(lists), object, len(where))
        ours[where] = np.where(given == UNTAGGED, ours[where], given)
    return ours


def interleave(*columns: Array | str) -> list[str]:
    """The first row's cells, then the second's, and so on. Joining these beats adding up each row's strings."""
    table = np.empty((max(len(c) for c in columns if not isinstance(c, str)), len(columns)), object)
    for index, column in enumerate(columns):
        table[:, index] = column
    return table.ravel().tolist()
