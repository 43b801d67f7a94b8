"""Each pair of sentences as a table, with a row for each source word and a column for each English word."""

from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of, row_of_each
from indicmwe.core.jit import kernel, numeric
from indicmwe.core.lanes import prefetch
from indicmwe.parallel.sides import Side

_ROWS_AHEAD, _CELLS_PER_CACHE_LINE = 8, 16


class Cells(NamedTuple):
    """A *couple* is a source word with an English word. Only those that meet in some pair get an id."""

    couples: Array  # of each cell, row after row and table after table
    bounds: Array  # (pairs + 1,) into `couples`
    source_words: Array  # of each couple, ascending
    english_words: Array


class _Rows(NamedTuple):
    """An element for each source token, with those of one word together."""

    words: Array
    first_cells: Array
    first_columns: Array  # English tokens
    widths: Array


def cells_of(source: Side, english: Side) -> Cells:
    bounds = bounds_of(lengths_of(source.bounds) * lengths_of(english.bounds))
    # Room for as many couples as cells costs no memory until it is written to.
    cells = Cells(np.empty(bounds[-1], np.uint32), bounds, *(np.empty(bounds[-1], np.uint32) for _ in range(2)))
    latest = np.full(english.words.max(initial=0) + 1, -1, np.int32)
    by_word = source.words.argsort(kind="stable")
    pairs = row_of_each(source.bounds)[by_word]
    widths = lengths_of(english.bounds)[pairs]
    first_cells = bounds[pairs] + (by_word - source.bounds[pairs]) * widths
    rows = _Rows(source.words[by_word], first_cells, english.bounds[pairs], widths)
    count = _number_couples(rows, english.words, latest, cells)
    return cells._replace(source_words=cells.source_words[:count], english_words=cells.english_words[:count])


@kernel
@numeric
def _number_couples(rows: _Rows, english_words: Array, latest: Array, cells: Cells) -> int:
    """All tokens of one source word come together, so its couples need no hash table, and lie side by side.

    `latest` has each English word's latest couple, which is with this source word if it is not before `first`.
    """
    count, first, word = 0, 0, -1
    for i in range(len(rows.words)):
        ahead = min(i + _ROWS_AHEAD, len(rows.words) - 1)  # one word's rows lie all over the corpus
        for j in range(0, rows.widths[ahead], _CELLS_PER_CACHE_LINE):
            prefetch(english_words, rows.first_columns[ahead] + j)
            prefetch(cells.couples, rows.first_cells[ahead] + j)
        if rows.words[i] != word:
            first, word = count, rows.words[i]
        columns = english_words[rows.first_columns[i] : rows.first_columns[i] + rows.widths[i]]
        row = cells.couples[rows.first_cells[i] :]
        for j in range(len(columns)):
            other = columns[j]
            if latest[other] < first:
                latest[other], cells.source_words[count], cells.english_words[count] = count, word, other
                count += 1
            row[j] = latest[other]
    return count
