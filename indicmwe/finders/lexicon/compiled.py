"""Lays a trie and its entries out as arrays, which a kernel can walk and a file can hold."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import HASH_MULTIPLIER, Array, bounds_of, probing_slots, row_of_each
from indicmwe.core.mwe import Label
from indicmwe.crf.table import WordTable
from indicmwe.finders.lexicon.cues import compile_cues
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.trie import NO_ENTRY, TrieBuilder
from indicmwe.finders.lexicon.words import VERB
from indicmwe.language.language import Language

# A form is a key that stands for one symbol or more. The `bits` are a short cut past the table of edges: each symbol
# has one, which is set in its forms and in the nodes that it leads on from.
FORM = np.dtype(
    [
        ("bits", np.int64),  # of the symbols that it can be after an entry's first word
        ("next_bits", np.int64),  # of what may follow it in an entry that it starts; all bits if it is one by itself
        ("adjacent_bits", np.int64),  # the same, where the entry allows no gap there
        ("first_opener", np.uint32),  # its stretch of `symbols`, in which those that start entries come first
        ("first_inner", np.uint32),
        ("end_symbol", np.uint32),
    ],
    align=True,
)
SYMBOL = np.dtype(
    [
        ("id", np.int32),
        ("opens", np.int32),  # the node that it leads to from the root, or 0
        ("bit", np.uint8),  # its place
        ("is_verb", bool),
        ("is_no_verb", bool),
    ],
    align=True,
)
NODE = np.dtype(
    [
        ("bits", np.int64),
        ("id_bits", np.int64),  # a second test: bit `id % 64` of each symbol that leads on
        ("entry", np.int32),  # that ends here, or NO_ENTRY
        ("gap_before", np.int16),  # what may stand before its word
        ("gap_after", np.int16),  # and before that of any child
    ]
)
EDGE_SLOT = np.dtype([("key", np.int64), ("child", np.int64)])  # `node << 32 | symbol`; child 0 in a free slot
SLOTS_PER_NODE = 3
_OWN_BITS = 24  # of the 64
_HALF = np.uint64(32)


class CompiledEntries(NamedTuple):
    forms: Array  # of FORM; the first stands for all keys that are in no entry
    symbols: Array  # of SYMBOL, form after form
    nodes: Array  # of NODE; the first is the root
    edges: Array  # a hash table of EDGE_SLOT
    form_hashes: Array  # with the next, a WordTable of the forms
    form_numbers: Array
    entry_text: Array  # UTF-8 of the entries' rows
    entry_bounds: Array  # (entries + 1,) into that
    has_cues: Array  # (entries,)
    needs_cue: Array
    cue_words: Array  # with the next, as `compile_cues` gives them
    cue_pairs: Array
    list_of_entry: Array  # (entries,) into the next
    list_names: Array  # the entries' `finder`s

    def label(self, index: int) -> Label:
        """Most entries never match, and so are never decoded."""
        row = self.entry_text[self.entry_bounds[index] : self.entry_bounds[index + 1]].tobytes().decode()
        expression, tag, kind, finder, gloss = row.split("\0", 4)
        return Label(tag, "lexicon", kind, expression, gloss, None, finder)


def _row(entry: Entry) -> bytes:
    expression, *cells = (cell.replace("\0", "") for cell in (entry.expression, entry.tag, entry.kind, entry.finder))
    return "\0".join([" ".join(expression.split()), *cells, entry.gloss]).encode()


@jit.part
def home_slot(key: Any, nodes: int) -> Any:
    """Where the search for an edge starts. The key is a uint64, or an array of them."""
    return (key * HASH_MULTIPLIER >> _HALF) * np.uint64(SLOTS_PER_NODE * nodes) >> _HALF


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
