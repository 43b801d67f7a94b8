"""Gives every token of a batch its score for each label of a trained CRF."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.vocabulary import EDGE, Inventory
from indicmwe.crf.features import Features
from indicmwe.crf.table import FETCH_AHEAD, KeyTable
from indicmwe.crf.templates import Template
from indicmwe.crf.weights import Crf

_SIGNS = np.uint64(0x8000_8000_8000_8000)
_BLOCK = 1 << 13  # entries summed at a time, to bound the memory that one huge line can take


class Observations(NamedTuple):
    """What a CRF sees of a batch. Each token is an entry of an inventory, such as a word type."""

    inventory: Inventory
    ids: Array  # (tokens,) entries of the inventory
    entry_values: Callable[[int], Array]  # (the entries from this id on, the attributes of an entry)
    columns: Callable[[tuple[str, ...]], Array]  # (the attributes named, tokens)
    room: Array  # see `sentence_room`


class Scorer:
    """Templates that look at a single entry are summed once for each entry and offset; the rest, per token."""

    def __init__(self, crf: Crf, templates: Sequence[Template], entry_attributes: Sequence[str]) -> None:
        # Four 16-bit weights as one number, whose sums are the four sums; `scores` undoes this.
        self._weights = crf.matrix().view(np.uint64)
        self._weights ^= _SIGNS
        self._weights -= _SIGNS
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
        self._all_offsets = bounds_of([len(by_offset)])
        self._entry_features = Features(sum(by_offset.values(), []), entry_attributes, in_place=True)
        self._entry_groups = bounds_of([len(group) for group in by_offset.values()])
        self._token_attributes = tuple(sorted({name for template in by_token for name, _ in template.items}))
        self._token_features = Features(by_token, self._token_attributes)
        self._one_group = bounds_of([len(by_token)])

    def scores(self, seen: Observations) -> Array:
        """(tokens, labels of all chains) int16."""
        by_entry = seen.inventory.facts(self, lambda start: self._entry_sums(seen.entry_values(start)))
        width = self._weights.shape[1]
        sums = np.full((len(seen.ids), 1, width), _SIGNS)
        rows = np.empty((len(self._offsets), len(seen.ids)), np.uint32)
        _neighbour_rows(seen.ids, self._offsets, seen.room, rows)
        _add_rows(by_entry.reshape(-1, width), rows, self._all_offsets, sums)
        rows = self._table.rows(self._token_features.keys(seen.columns(self._token_attributes), seen.room))
        _add_rows(self._weights, rows, self._one_group, sums)
        sums ^= _SIGNS
        return sums[:, 0].view(np.int16)

    def _entry_sums(self, values: Array) -> Array:
        """(entries, offsets, packed labels)."""
        sums = np.zeros((len(values), len(self._offsets), self._weights.shape[1]), np.uint64)
        for start in range(0, len(values), _BLOCK):
            block = np.ascontiguousarray(values[start : start + _BLOCK].T)
            keys = self._entry_features.keys(block, np.zeros((2, block.shape[1]), np.int8))
            _add_rows(self._weights, self._table.rows(keys), self._entry_groups, sums[start : start + _BLOCK])
        return sums


@jit.kernel
def _neighbour_rows(ids: Array, offsets: Array, room: Array, rows: Array) -> None:
    for k in range(len(offsets)):
        offset = offsets[k]
        for i in range(len(ids)):
            entry = ids[i + offset] if -room[0, i] <= offset <= room[1, i] else EDGE
            rows[k, i] = entry * len(offsets) + k


@jit.kernel
def _add_rows(table: Array, rows: Array, groups: Array, sums: Array) -> np.uint64:
    """Add each group of `rows` to its sum, a cache line at a time. Spelt out, the eight words stay in registers."""
    fetched = np.uint64(0)
    for line in range(table.shape[1] // 8):
        at = 8 * line
        for i in range(rows.shape[1]):
            if i % FETCH_AHEAD == 0:
                for k in range(np.uint64(len(rows))):
                    for ahead in range(np.uint64(i), np.uint64(min(i + FETCH_AHEAD, rows.shape[1]))):
                        fetched ^= table[rows[k, ahead], at]
            for group in range(len(groups) - 1):
                a = b = c = d = e = f = g = h = np.uint64(0)
                for k in range(np.uint64(groups[group]), np.uint64(groups[group + 1])):
                    row = rows[k, i]
                    a += table[row, at]
                    b += table[row, at + 1]
                    c += table[row, at + 2]
                    d += table[row, at + 3]
                    e += table[row, at + 4]
                    f += table[row, at + 5]
                    g += table[row, at + 6]
                    h += table[row, at + 7]
                for word, value in enumerate((a, b, c, d, e, f, g, h)):
                    sums[i, group, at + word] += value
    return fetched
