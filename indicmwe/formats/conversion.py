"""Batches of segments that carry their own MWEs, ready for any writer."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from indicmwe.core.batch import Batch
from indicmwe.core.segment import Segment, in_batches
from indicmwe.text.tokeniser import Tokeniser

_MAX_REMEMBERED_WORDS = 120_000


def annotated_batches(
    segments: Iterable[Segment], analyse: Callable[[list[Segment]], Batch] | None = None
) -> Iterator[Batch]:
    """Without `analyse`, such as a tagger's, the batches have tokens but no POS or lemmas of ours."""
    tokeniser = Tokeniser()
    for group in in_batches(segments):
        if len(tokeniser.vocabulary) > _MAX_REMEMBERED_WORDS:
            tokeniser = Tokeniser()
        batch = (analyse or tokeniser.batch)(group)
        table = batch.mwes = batch.annotated_mwes()
        # Where we would end a sentence inside an MWE, the annotation knows better.
        bounds = batch.sentence_bounds
        spanning = np.sort(table.firsts).searchsorted(bounds) - np.sort(table.lasts).searchsorted(bounds)
        batch.sentence_bounds = bounds[spanning == 0]
        yield batch
