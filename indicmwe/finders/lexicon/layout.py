"""Lays a trie and its entries out as the arrays that `compiled.py` describes."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, probing_slots, row_of_each
from indicmwe.core.tables import WordTable
from indicmwe.finders.lexicon.compiled import (
    EDGE_SLOT,
    FORM,
    NO_ENTRY,
    NODE,
    SLOTS_PER_NODE,
    SYMBOL,
    CompiledEntries,
    home_slot,
)
from indicmwe.finders.lexicon.cues import compile_cues
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.trie import TrieBuilder
from indicmwe.finders.lexicon.words import VERB
from indicmwe.language.language import Language

_OWN_BITS = 24  # of the 64


def compile_entries(entries: Sequence[Entry], language: Language, *, curated: bool = False) -> CompiledEntries:
    trie = TrieBuilder(entries, language, curated=curated)
    edge_keys = np.fromiter(trie.children, np.int64, len(trie.children))  # edge i leads to node i + 1
    parents, edge_symbols = edge_keys >> 32, edge_keys & 0xFFFFFFFF

    nodes = np.zeros(len(trie.gaps), NODE)
    nodes["entry"], nodes["gap_before"] = trie.entries, trie.gaps
    nodes["gap_after"] = _or_by(parents, nodes["gap_before"][1:], len(nodes))
    described = _describe_symbols(trie, parents, edge_symbols)
    bits = np.where(described["opens"], 0, 1 << described["bit"].astype(np.int64))
    nodes["bits"] = _or_by(parents, bits[edge_symbols], len(nodes))
    nodes["id_bits"] = _or_by(parents, 1 << edge_symbols % 64, len(nodes))

    symbols_of_form = trie.symbols.of_form()
    bounds = bounds_of([0, *map(len, symbols_of_form.values())])
    forms, form_of_symbol = np.zeros(len(bounds) - 1, FORM), row_of_each(bounds)
    ids = np.fromiter(chain.from_iterable(symbols_of_form.values()), np.int64)
    ids = ids[np.lexsort((described["opens"][ids] == 0, form_of_symbol))]
    symbols = described[ids]
    forms["first_opener"], forms["end_symbol"] = bounds[:-1], bounds[1:]
    forms["first_inner"] = bounds[:-1] + np.bincount(form_of_symbol[symbols["opens"] > 0], minlength=len(forms))
    forms["bits"] = _or_by(form_of_symbol, bits[ids], len(forms))
    onward = np.where(nodes["entry"] == NO_ENTRY, nodes["bits"], -1)[1:]
    is_adjacent = ((nodes["gap_after"] == 0) & (nodes["entry"] == NO_ENTRY))[1:]
    for field, starts in ("next_bits", (parents == 0) & ~is_adjacent), ("adjacent_bits", (parents == 0) & is_adjacent):
        of_symbol = _or_by(edge_symbols[starts], onward[starts], len(trie.symbols.ids))
        forms[field] = _or_by(form_of_symbol, of_symbol[ids], len(forms))

    form_table = WordTable.of({form: number for number, form in enumerate(symbols_of_form, 1)})
    rows = list(map(_row, entries))
    lists = {name: index for index, name in enumerate(dict.fromkeys(entry.finder for entry in entries))}
    return CompiledEntries(
        forms,
        symbols,
        nodes,
        _edge_table(edge_keys),
        form_table.hashes,
        form_table.numbers,
        np.frombuffer(b"".join(rows), np.uint8),
        bounds_of(list(map(len, rows))),
        np.array([entry.literal or bool(entry.cues) for entry in entries], bool),
        np.array([entry.literal for entry in entries], bool),
        *compile_cues([entry.cues for entry in entries], language),
        np.array([lists[entry.finder] for entry in entries], np.int16),
        np.array(list(lists), str),
    )


def _describe_symbols(trie: TrieBuilder, parents: Array, edge_symbols: Array) -> Array:
    """A SYMBOL for each id."""
    symbols = np.zeros(len(trie.symbols.ids), SYMBOL)
    symbols["id"] = np.arange(len(symbols))
    symbols["is_verb"] = [symbol.inflects == VERB for symbol in trie.symbols.ids]
    symbols["is_no_verb"] = [symbol.is_no_verb for symbol in trie.symbols.ids]
    from_root = (parents == 0).nonzero()[0]
    symbols["opens"][edge_symbols[from_root]] = from_root + 1
    # All symbols of a key share a bit. The keys that most entries have are near every token of a text too, so they
    # have bits of their own.
    numbers: dict[str, int] = {}
    keys = np.array([numbers.setdefault(symbol.key, len(numbers)) for symbol in trie.symbols.ids], np.int64)
    uses = np.bincount(keys[edge_symbols[parents > 0]], minlength=len(numbers))
    rank = (-uses).argsort(kind="stable").argsort()[keys]
    symbols["bit"] = np.where(rank < _OWN_BITS, rank, _OWN_BITS + rank % (64 - _OWN_BITS))
    return symbols


def _or_by(groups: Array, values: Array, count: int) -> Array:
    combined = np.zeros(count, values.dtype)
    np.bitwise_or.at(combined, groups, values)
    return combined


def _edge_table(keys: Array) -> Array:
    nodes = len(keys) + 1
    homes = home_slot(keys.astype(np.uint64), nodes)
    order = homes.argsort()
    slots = probing_slots(homes[order])
    table = np.zeros(slots.max(initial=SLOTS_PER_NODE * nodes) + 2, EDGE_SLOT)
    table["key"][slots], table["child"][slots] = keys[order], order + 1
    return table


def _row(entry: Entry) -> bytes:
    expression, *cells = (cell.replace("\0", "") for cell in (entry.expression, entry.tag, entry.kind, entry.finder))
    return "\0".join([" ".join(expression.split()), *cells, entry.gloss]).encode()
