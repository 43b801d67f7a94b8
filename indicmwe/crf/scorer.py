"""Gives every token of a batch its score for each label of a trained CRF."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, aligned_empty, bounds_of, row_of_each
from indicmwe.core.lanes import AHEAD, load, prefetch, store
from indicmwe.core.tables import KEYS_AHEAD, KeyTable, expect_key, key_filter, may_hold, row_of
from indicmwe.crf.attributes import Observations, columns_for
from indicmwe.crf.features import AFTER, BEFORE, NO_POS, Features, TemplateLayout, fill_keys
from indicmwe.crf.templates import Template
from indicmwe.crf.weights import LINE, Crf
from indicmwe.tokens.vocabulary import EDGE, WideTables

_TOKENS_AT_ONCE = 2048  # so that their keys and sums stay in the cache


class Scorer:
    """Templates that look at a single entry are summed once for each entry and offset; the rest, per token."""

    def __init__(self, crf: Crf, templates: Sequence[Template], entry_attributes: Sequence[str]) -> None:
        matrix = crf.matrix()
        self._weights, self._width = matrix.ravel(), matrix.shape[1]
        self._table, self._filter = KeyTable(crf.keys), key_filter(crf.keys)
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
        by_token.sort(key=attrgetter("pos_bits"))  # so that those that hold at the same tokens are taken together
        self._offsets = np.array(list(by_offset))
        self._entry_tables = WideTables((len(by_offset), self._width), np.int16)
        self._entry_features = Features(sum(by_offset.values(), []), entry_attributes, in_place=True)
        # Where each template's weights go, among the sums of an entry or of a token.
        self._entry_places = self._width * row_of_each(bounds_of([len(group) for group in by_offset.values()]))
        self._token_attributes = columns_for(by_token)
        self._token_features = Features(by_token, self._token_attributes)
        self._token_places = np.zeros(len(by_token), np.int64)

    def scores(self, seen: Observations) -> Array:
        """(tokens, labels of all chains) int16."""
        by_entry = seen.inventory.wide_facts(self._entry_tables, partial(self._sum_entries, seen))
        sums = aligned_empty((len(seen.ids), self._width), np.int16)
        _sum_neighbours(by_entry.ravel(), self._width, seen.ids, self._offsets, seen.margins, sums.ravel())
        columns, pos = seen.columns(self._token_attributes), NO_POS if seen.pos is None else seen.pos
        self._add(self._token_features, self._token_places, columns, seen.margins, pos, sums)
        return sums

    def _sum_entries(self, seen: Observations, start: int, sums: Array) -> None:
        """`sums` is (the entries from `start` on, offsets, labels)."""
        sums.fill(0)
        margins = np.zeros((2, len(sums)), np.int8)
        self._add(self._entry_features, self._entry_places, seen.entry_values(start), margins, NO_POS, sums)

    def _add(self, features: Features, places: Array, columns: Array, margins: Array, pos: Array, sums: Array) -> None:
        work = np.empty((3, (len(places) + 1) * min(len(sums), _TOKENS_AT_ONCE) + KEYS_AHEAD), np.uint64)
        model = self._filter, *self._table.arrays, self._weights, self._width
        _add_weights(columns, margins, pos, features.layout, places, model, work, sums.ravel())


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
def _add_weights(
    columns: Array,
    margins: Array,
    pos: Array,
    layout: TemplateLayout,
    places: Array,
    model: tuple[Array, Array, np.uint64, Array, int],
    work: Array,
    sums: Array,
) -> None:
    """Add the weights of each token's features to its sums. Both are flat.

    Each step keeps only what the next one needs, by writing everything and counting some, so that none branches.
    """
    likely, slots, shift, weights, width = model
    found, targets, holding, tokens = work[0], work[1], work[2], columns.shape[1]
    stride = len(sums) // max(tokens, 1)
    for start in range(0, tokens, _TOKENS_AT_ONCE):
        size, keys, held, pos_bits = min(_TOKENS_AT_ONCE, tokens - start), 0, 0, layout[-1]
        for template in range(len(places)):
            if template == 0 or pos_bits[template] != pos_bits[template - 1]:
                held = _list_holding(pos[start : start + size], pos_bits[template], holding[:size])
            own, target = found[keys : keys + size], np.uint64(start * stride + places[template])
            fill_keys(columns, margins, layout, template, start, own)
            for k in range(held):
                key = own[holding[k]]
                found[np.uint64(keys)], targets[np.uint64(keys)] = key, target + holding[k] * np.uint64(stride)
                keys += may_hold(likely, key)

        rows = 0
        for i in range(keys):
            expect_key(found[i + KEYS_AHEAD], slots, shift)
            row = row_of(found[i], slots, shift)
            found[np.uint64(rows)], targets[np.uint64(rows)] = row * np.uint64(width), targets[i]
            rows += row != 0

        for line in range(0, width, LINE):
            for i in range(rows):
                prefetch(weights, found[i + KEYS_AHEAD] + np.uint64(line))
                at = targets[i] + np.uint64(line)
                store(sums, at, load(sums, at, LINE) + load(weights, found[i] + np.uint64(line), LINE))


@jit.part
def _list_holding(pos: Array, pos_bits: int, tokens: Array) -> int:
    """List the tokens at which a template holds, and count them."""
    count = 0
    for i in range(len(tokens)):
        tokens[np.uint64(count)] = i
        count += pos_bits >> pos[i] & 1 if len(pos) else 1
    return count
