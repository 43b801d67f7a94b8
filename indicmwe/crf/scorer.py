"""Gives every token of a batch its score for each label of a trained CRF."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.vocabulary import EDGE, Inventory
from indicmwe.crf.features import Features
from indicmwe.crf.table import KeyTable
from indicmwe.crf.templates import Template
from indicmwe.crf.weights import Crf

_BLOCK = 1 << 13  # entries summed at a time, to bound the memory that one huge line can take


class Observations(NamedTuple):
    """What a CRF sees of a batch. Each token is an entry of an inventory, such as a word type."""

    inventory: Inventory
    ids: Array  # (tokens,) entries of the inventory
    entry_values: Array  # (entries, the attributes of an entry)
    columns: Callable[[Sequence[str]], Array]  # (the attributes named, tokens)
    room: Array  # see `sentence_room`


class Scorer:
    """Templates that look at a single entry are summed once for each entry and offset; the rest, per token."""

    def __init__(self, crf: Crf, templates: Sequence[Template], entry_attributes: Sequence[str]) -> None:
        self._weights = crf.weights
        self._table = KeyTable(crf.keys)
        by_offset: dict[int, list[Template]] = {}
        by_token = []
        for template in templates:
            offsets = {offset for _, offset in template.items} or {0}
            if len(offsets) == 1 and all(name in entry_attributes for name, _ in template.items):
                by_offset.setdefault(offsets.pop(), []).append(template)
            else:
                by_token.append(template)
        self._offsets = np.array(list(by_offset))
        self._entry_features = Features(sum(by_offset.values(), []), entry_attributes, in_place=True)
        self._entry_groups = bounds_of([len(group) for group in by_offset.values()])
        self._token_attributes = tuple(sorted({name for template in by_token for name, _ in template.items}))
        self._token_features = Features(by_token, self._token_attributes)
        self._one_group = bounds_of([len(by_token)])

    def scores(self, seen: Observations) -> Array:
        """(tokens, labels of all chains) int16."""
        entry_scores = seen.inventory.facts(self, lambda start: self._entry_scores(seen.entry_values[start:]))
        rows = self._table.rows(self._token_features.keys(seen.columns(self._token_attributes), seen.room))
        scores = self._sum(rows, self._one_group)[:, 0]
        _add_neighbours(entry_scores, seen.ids, self._offsets, seen.room, scores)
        return scores

    def _entry_scores(self, values: Array) -> Array:
        """(entries, offsets, labels)."""
        blocks = []
        for start in range(0, len(values), _BLOCK):
            block = np.ascontiguousarray(values[start : start + _BLOCK].T)
            keys = self._entry_features.keys(block, np.zeros((2, block.shape[1]), np.int8))
            blocks.append(self._sum(self._table.rows(keys), self._entry_groups))
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)

    def _sum(self, rows: Array, groups: Array) -> Array:
        sums = np.zeros((rows.shape[1], len(groups) - 1, self._weights.shape[1]), np.int16)
        _add_rows(self._weights, rows, groups, sums)
        return sums


@jit.kernel
def _add_rows(weights: Array, rows: Array, groups: Array, sums: Array) -> None:
    for i in range(rows.shape[1]):
        for group in range(len(groups) - 1):
            for template in range(groups[group], groups[group + 1]):
                row = rows[template, i]
                for label in range(weights.shape[1]):
                    sums[i, group, label] += weights[row, label]


@jit.kernel
def _add_neighbours(entry_scores: Array, ids: Array, offsets: Array, room: Array, scores: Array) -> None:
    for i in range(len(ids)):
        for k in range(len(offsets)):
            entry = np.uint64(ids[i + offsets[k]] if -room[0, i] <= offsets[k] <= room[1, i] else EDGE)
            for label in range(scores.shape[1]):
                scores[i, label] += entry_scores[entry, k, label]
