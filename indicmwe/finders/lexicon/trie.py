"""Builds a trie of lexicon entries. An edge is a word and how it inflects; a node says what may stand in the gap
before that word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, groups_in_order, lengths_of, objects, or_by
from indicmwe.core.tagset import MweTag, mwe_tags
from indicmwe.finders.lexicon.compiled import NO_ENTRY
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.freedoms import Freedoms
from indicmwe.finders.lexicon.wordings import wordings_of
from indicmwe.finders.lexicon.words import Symbols
from indicmwe.language.language import Language


class Trie(NamedTuple):
    """Node 0 is the root, and edge `i` leads to node `i + 1`."""

    symbols: Symbols
    parents: Array  # of each edge
    edge_symbols: Array
    gaps: Array  # of each node: what may stand before its word
    entries: Array  # of each node: the first entry that ends there, or NO_ENTRY


def build_trie(entries: Sequence[Entry], lists: Array, language: Language, *, curated: bool) -> Trie:
    """`lists` numbers the list of each entry. `curated` entries list the twins of their short idioms themselves."""
    matchings = _matchings(entries)
    wordings = wordings_of(entries, matchings, language, curated=curated)
    freedoms = Freedoms(wordings, matchings, language)
    steps = (~freedoms.in_slot).nonzero()[0]  # the words that have an edge
    bounds = steps.searchsorted(wordings.bounds)

    # A first word has a symbol for each list, so that no list changes another's nodes.
    opens = np.zeros(len(steps), np.int64)
    opens[bounds[:-1]] = lists[wordings.entries] + 1
    keys, inflects, is_no_verb = wordings.words[steps], freedoms.inflects[steps], freedoms.is_no_verb[steps]
    firsts, symbol_of_step = groups_in_order(keys << 32 | opens << 8 | inflects << 1 | is_no_verb)
    used, key_of_symbol = groups_in_order(keys[firsts])
    used_keys = [wordings.keys[key] for key in keys[firsts[used]].tolist()]
    symbols = Symbols(used_keys, key_of_symbol, inflects[firsts], is_no_verb[firsts])

    edges, edge_of_step = groups_in_order(_first_on_same_path(symbol_of_step, bounds))
    node_of_step, nodes = edge_of_step + 1, len(edges) + 1
    parents = np.where(opens[edges] > 0, 0, node_of_step[edges - 1])
    ends, earliest = np.unique(node_of_step[bounds[1:] - 1], return_index=True)
    entry_of_node = np.full(nodes, NO_ENTRY)
    entry_of_node[ends] = wordings.entries[earliest]
    return Trie(
        symbols, parents, symbol_of_step[edges], or_by(node_of_step, freedoms.gaps[steps], nodes), entry_of_node
    )


def _matchings(entries: Sequence[Entry]) -> Array:
    of_tag = {name: tag.matching for name, tag in mwe_tags().items()}
    usual = MweTag().matching
    return objects([entry.matching or of_tag.get(entry.tag, usual) for entry in entries])


def _first_on_same_path(symbols: Array, bounds: Array) -> Array:
    """For each step, the first that has the same symbols up to it. All wordings go down a level together."""
    firsts, sizes = np.empty(len(symbols), np.int64), lengths_of(bounds)
    for level in range(sizes.max(initial=0)):
        steps = bounds[:-1][sizes > level] + level
        paths = (firsts[steps - 1] if level else 0) << 32 | symbols[steps]
        earliest, groups = groups_in_order(paths)
        firsts[steps] = steps[earliest[groups]]
    return firsts
