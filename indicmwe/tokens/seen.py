"""A batch's view as a batch of its own, with the MWEs moved onto it, for whatever learns or counts."""

from copy import copy
from dataclasses import replace

import numpy as np

from indicmwe.core.mwe import MweTable
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.view import peeled_marks


def as_seen(batch: Batch) -> Batch:
    """Without markup, addresses and the like, and with the stop of a given token (किया।) apart and in no MWE."""
    if not batch.view:
        return batch
    seen, marks = copy(batch.visible), peeled_marks(batch).nonzero()[0]
    seen.mwes = onto_view(batch, batch.mwes)
    seen.segments = segments = list(seen.segments)
    words = np.delete(np.arange(len(seen)), marks)
    starts, ends = seen.starts[words], seen.ends[words]
    for index in np.unique(seen.segment_of(marks)).tolist():
        segment, at = seen.segments[index], int(seen.offsets[index])
        trimmed = []
        for mwe in segment.mwes or ():
            spans = np.array(mwe.spans, np.int64).reshape(-1, 2) + at
            touched = map(range, ends.searchsorted(spans[:, 0], "right"), starts.searchsorted(spans[:, 1]))
            trimmed.append(mwe._replace(spans=[(int(starts[i]) - at, int(ends[i]) - at) for r in touched for i in r]))
        segments[index] = replace(segment, mwes=trimmed) if trimmed else segment
    return seen


def onto_view(batch: Batch, mwes: MweTable) -> MweTable:
    """MWEs that a tagger found, and so have no hidden member."""
    if not batch.view:
        return mwes
    words = (~peeled_marks(batch)).nonzero()[0]
    return MweTable(words[batch.view.places[words].searchsorted(mwes.members)], mwes.bounds, mwes.labels)
