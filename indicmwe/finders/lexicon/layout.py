"""Lays a trie and its entries out as the arrays that `compiled.py` describes."""

from collections.abc import Sequence

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, numbered, or_by, probing_slots, row_of_each
from indicmwe.core.tables import WordTable
from indicmwe.core.word_text import WordText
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
from indicmwe.finders.lexicon.trie import Trie, build_trie
from indicmwe.finders.lexicon.words import VERB, forms_of
from indicmwe.language.language import Language

_OWN_BITS = 24  # of the 64


def compile_entries(entries: Sequence[Entry], language: Language, *, curated: bool = False) -> CompiledEntries:
    list_names, lists = numbered(entry.finder for entry in entries)
    trie = build_trie(entries, lists, language, curated=curated)
    parents, edge_symbols = trie.parents, trie.edge_symbols

    nodes = np.zeros(len(trie.gaps), NODE)
    nodes["entry"], nodes["gap_before"] = trie.entries, trie.gaps
    nodes["gap_after"] = or_by(parents, nodes["gap_before"][1:], len(nodes))
    described = _describe_symbols(trie)
    bits = np.where(described["opens"], 0, 1 << described["bit"].astype(np.int64))
    nodes["bits"] = or_by(parents, bits[edge_symbols], len(nodes))
    nodes["id_bits"] = or_by(parents, 1 << edge_symbols % 64, len(nodes))

    form_keys, ids, bounds = forms_of(trie.symbols, language)
    bounds = np.append(0, bounds)  # form 0 has no symbols
    forms, form_of_symbol = np.zeros(len(bounds) - 1, FORM), row_of_each(bounds)
    ids = ids[np.lexsort((described["opens"][ids] == 0, form_of_symbol))]
    symbols = described[ids]
    forms["first_opener"], forms["end_symbol"] = bounds[:-1], bounds[1:]
    forms["first_inner"] = bounds[:-1] + np.bincount(form_of_symbol[symbols["opens"] > 0], minlength=len(forms))
    forms["bits"] = or_by(form_of_symbol, bits[ids], len(forms))
    onward = np.where(nodes["entry"] == NO_ENTRY, nodes["bits"], -1)[1:]
    is_adjacent = ((nodes["gap_after"] == 0) & (nodes["entry"] == NO_ENTRY))[1:]
    for field, starts in ("next_bits", (parents == 0) & ~is_adjacent), ("adjacent_bits", (parents == 0) & is_adjacent):
        of_symbol = or_by(edge_symbols[starts], onward[starts], len(described))
        forms[field] = or_by(form_of_symbol, of_symbol[ids], len(forms))

    form_table = WordTable.of_hashes(WordText.of(form_keys).hashes, np.arange(1, len(forms)))
    rows = list(map(_row, entries))
    return CompiledEntries(
        forms,
        symbols,
        nodes,
        _edge_table(parents << 32 | edge_symbols),
        form_table.hashes,
        form_table.numbers,
        np.frombuffer(b"".join(rows), np.uint8),
        bounds_of(list(map(len, rows))),
        np.array([entry.literal or bool(entry.cues) for entry in entries], bool),
        np.array([entry.literal for entry in entries], bool),
        *compile_cues([entry.cues for entry in entries], language),
        lists.astype(np.int16),
        np.array(list_names, str),
    )


def _describe_symbols(trie: Trie) -> Array:
    """A SYMBOL for each id."""
    symbols = np.zeros(len(trie.symbols.keys), SYMBOL)
    symbols["id"] = np.arange(len(symbols))
    symbols["is_verb"], symbols["is_no_verb"] = trie.symbols.inflects == VERB, trie.symbols.is_no_verb
    from_root = (trie.parents == 0).nonzero()[0]
    symbols["opens"][trie.edge_symbols[from_root]] = from_root + 1
    # All symbols of a key share a bit. The keys that most entries have are near every token of a text too, so they
    # have bits of their own.
    keys = trie.symbols.keys
    uses = np.bincount(keys[trie.edge_symbols[trie.parents > 0]], minlength=len(trie.symbols.distinct_keys))
    rank = (-uses).argsort(kind="stable").argsort()[keys]
    symbols["bit"] = np.where(rank < _OWN_BITS, rank, _OWN_BITS + rank % (64 - _OWN_BITS))
    return symbols


def _edge_table(keys: Array) -> Array:
    nodes = len(keys) + 1
    homes = home_slot(keys.astype(np.uint64), nodes)
    order = homes.argsort()
    slots = probing_slots(homes[order])
    table = np.zeros(slots.max(initial=SLOTS_PER_NODE * nodes) + 2, EDGE_SLOT)
    table["key"][slots], table["child"][slots] = keys[order], order + 1
    return table


def _row(entry: Entry) -> bytes:
    """Only the gloss, which is last, may hold the separator."""
    expression = " ".join(entry.expression.replace("\0", "").split())
    tag, kind = entry.tag.replace("\0", ""), entry.kind.replace("\0", "")
    return f"{expression}\0{tag}\0{kind}\0{entry.finder}\0{entry.gloss}".encode()
