"""Moses factors, a line for each segment: word|lemma|POS|BIO label."""

import re
from functools import cache
from itertools import pairwise

from indicmwe.core.arrays import Array, objects
from indicmwe.core.segment import UNTAGGED
from indicmwe.readers.factors import NO_POS
from indicmwe.tokens.batch import Batch
from indicmwe.writers.cells import interleave, lemma_cells, pos_cells, word_cells
from indicmwe.writers.contexts import in_frames
from indicmwe.writers.flat import Dropped, token_labels
from indicmwe.writers.joined import reference
from indicmwe.writers.writer import WriteOptions


@cache
def _reserved(joiner: str) -> re.Pattern[str]:
    """Moses reserves the pipe, brackets and markup; a team that changes the joiner cannot have `_` either."""
    return re.compile(r"[|&<>\[\]\s" + "_" * (joiner != "_") + "]")


def write_factors(batch: Batch, options: WriteOptions) -> tuple[str, Dropped]:
    joiner = options.joiner
    labels, dropped = token_labels(batch, "O", "B-", "I-")
    words, lemmas, tags = word_cells(batch), lemma_cells(batch), pos_cells(batch)
    missing = lemmas == UNTAGGED
    lemmas[missing], tags[tags == UNTAGGED] = words[missing], NO_POS
    columns = [_escaped(column, joiner) for column in (words, lemmas)]
    columns += [_joined(column, joiner) for column in (tags, labels)]
    cells = interleave(columns[0], "|", columns[1], "|", columns[2], "|", columns[3], " ")
    lines = ["".join(cells[first:end])[:-1] for first, end in pairwise((8 * batch.segment_bounds).tolist())]
    return in_frames(batch, lines), dropped


def _escaped(column: Array, joiner: str) -> Array:
    cells, reserved = column.tolist(), _reserved(joiner)
    changed = {cell: reserved.sub(reference, cell) for cell in filter(reserved.search, set(cells))}
    return objects(list(map(changed.get, cells, cells))) if changed else column


def _joined(column: Array, joiner: str) -> Array:
    cells = column.tolist()
    names = {cell: _reserved("_").sub(reference, cell.replace("_", joiner)) for cell in set(cells)}
    return objects(list(map(names.__getitem__, cells)))
