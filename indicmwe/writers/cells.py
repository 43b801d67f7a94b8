"""Each token's POS and lemma as the writers show them: the input's own where it has them, else ours."""

from itertools import chain

import numpy as np

from indicmwe.core.arrays import Array, objects
from indicmwe.core.segment import UNTAGGED
from indicmwe.finders.citation import column_lemmas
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
