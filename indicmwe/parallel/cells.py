"""Each pair of sentences as a table, with a row for each source word and a column for each English word."""

from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of, row_of_each
from indicmwe.core.jit import kernel, numeric
from indicmwe.parallel.sides import Side


class Cells(NamedTuple):
    """A *couple* is a source word with an English word. Only those that meet in some pair get an id."""

    couples: Array  # of each cell, row after row and table after table
    bounds: Array  # (pairs + 1,) into `couples`
    source_words: Array  # of each couple, ascending
    english_words: Array


def cells_of(source: Side, english: Side) -> Cells:
    bounds = bounds_of(lengths_of(source.bounds) * lengths_of(english.bounds))
    # Room for as many couples as cells costs no memory until it is written to.
    cells = Cells(np.empty(bounds[-1], np.uint32), bounds, *(np.empty(bounds[-1], np.uint32) for _ in range(2)))
    latest = np.full(english.words.max(initial=0) + 1, -1, np.int32)
    by_word = source.words.argsort(kind="stable")
    count = _number_couples(source, english, by_word, row_of_each(source.bounds), latest, cells)
    return cells._replace(source_words=cells.source_words[:count], english_words=cells.english_words[:count])


@kernel
@numeric
def _number_couples(source: Side, english: Side, by_word: Array, pair_of: Array, latest: Array, cells: Cells) -> int:
    """All tokens of one source word come together, so its couples need no hash table, and lie side by side.

    `latest` has each English word's latest couple, which is with this source word if it is not before `first`.
    """
    count, first, word = 0, 0, -1
    for token in by_word:
        if source.words[token] != word:
            first, word = count, source.words[token]
        pair = pair_of[token]
        columns = english.words[english.bounds[pair] : english.bounds[pair + 1]]
        row = cells.couples[cells.bounds[pair] + (token - source.bounds[pair]) * len(columns) :]
        for j in range(len(columns)):
            other = columns[j]
            if latest[other] < first:
                latest[other], cells.source_words[count], cells.english_words[count] = count, word, other
                count += 1
            row[j] = latest[other]
    return count
