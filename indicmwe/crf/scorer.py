"""Gives every token of a batch its score for each label of a trained CRF."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, aligned_empty, bounds_of
from indicmwe.core.lanes import AHEAD, load, prefetch, store
from indicmwe.core.tables import KeyTable
from indicmwe.crf.attributes import Observations, columns_for
from indicmwe.crf.features import AFTER, BEFORE, Features
from indicmwe.crf.templates import Template
from indicmwe.crf.weights import LINE, Crf
from indicmwe.tokens.vocabulary import EDGE

_ROWS_AHEAD = 96
_KEYS_AT_ONCE = 1 << 16  # so that they are still in the cache when they are looked up


class Scorer:
    """Templates that look at a single entry are summed once for each entry and offset; the rest, per token."""

    def __init__(self, crf: Crf, templates: Sequence[Template], entry_attributes: Sequence[str]) -> None:
        matrix = crf.matrix()
        self._weights, self._width = matrix.ravel(), matrix.shape[1]
        self._table = KeyTable(crf.keys)
        by_offset: dict[int, list[Template]] = {}
        by_token = []
        for template in templates:
            offsets = {offset for _, offset in template.items} or {0}
            if (
                len(offsets) == 1
                and not template.only_at
                and all(name in entry_attributes for name, _ in template.items)
            ):
                by_offset.setdefault(offsets.pop(), []).append(template)
            else:
                by_token.append(template)
        self._offsets = np.array(list(by_offset))
        self._entry_features = Features(sum(by_offset.values(), []), entry_attributes, in_place=True)
        self._entry_groups = bounds_of([len(group) for group in by_offset.values()])
        self._token_attributes = columns_for(by_token)
        self._token_features = Features(by_token, self._token_attributes)
        self._one_group = bounds_of([len(by_token)])

    def scores(self, seen: Observations) -> Array:
        """(tokens, labels of all chains) int16."""
        by_entry = seen.inventory.facts(self, lambda start: self._entry_sums(seen.entry_values(start)))
        sums = aligned_empty((len(seen.ids), self._width), np.int16)
        _sum_neighbours(by_entry.ravel(), self._width, seen.ids, self._offsets, seen.margins, sums.ravel())
        rows = self._rows(self._token_features, seen.columns(self._token_attributes), seen.margins, seen.pos)
        _add_rows(self._weights, self._width, rows, self._one_group, sums.ravel())
        return sums

    def _entry_sums(self, values: Array) -> Array:
        """(entries, offsets, labels)."""
        sums = np.zeros((len(values), len(self._offsets), self._width), np.int16)
        rows = self._rows(self._entry_features, np.ascontiguousarray(values.T), np.zeros((2, len(values)), np.int8))
        _add_rows(self._weights, self._width, rows, self._entry_groups, sums.ravel())
        return sums

    def _rows(self, features: Features, columns: Array, margins: Array, pos: Array | None = None) -> Array:
        """(templates, tokens) of rows of the weights."""
        rows = np.empty((len(features), columns.shape[1]), np.uint32)
        step = _KEYS_AT_ONCE // (columns.shape[1] + 1) + 1
        for first in range(0, len(features), step):
            which = slice(first, first + step)
            self._table.rows(features.keys(columns, margins, pos, which), rows[which])
        return rows


@jit.kernel
def _sum_neighbours(by_entry: Array, width: int, ids: Array, offsets: Array, margins: Array, sums: Array) -> None:
    """Sum what the entry at each offset says of a token. `by_entry` and `sums` are flat."""
    for line in range(0, width, LINE):
        for i in range(len(ids)):
            ahead = ids[np.uint64(min(i + AHEAD, len(ids) - 1))]
            total = load(by_entry, 0, LINE) & 0  # zeros
            for k in range(len(offsets)):
                prefetch(by_entry, (ahead * len(offsets) + k) * width + line)
                entry = (
                    ids[np.uint64(i + offsets[k])] if -margins[BEFORE, i] <= offsets[k] <= margins[AFTER, i] else EDGE
                )
                total = total + load(by_entry, (entry * len(offsets) + k) * width + line, LINE)
            store(sums, i * width + line, total)


@jit.kernel
def _add_rows(table: Array, width: int, rows: Array, groups: Array, sums: Array) -> None:
    """Add each group of `rows` to its sum, a cache line at a time. `table` and `sums` are flat."""
    for line in range(0, width, LINE):
        for i in range(rows.shape[1]):
            ahead = np.uint64(min(i + _ROWS_AHEAD // max(len(rows), 1) + 1, rows.shape[1] - 1))
            for group in range(len(groups) - 1):
                at = (i * (len(groups) - 1) + group) * width + line
                total = load(sums, at, LINE)
                for k in range(np.uint64(groups[group]), np.uint64(groups[group + 1])):
                    prefetch(table, rows[k, ahead] * width + line)
                    total = total + load(table, rows[k, i] * width + line, LINE)
                store(sums, at, total)
