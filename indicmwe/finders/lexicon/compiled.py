"""A trie and its entries as arrays, which a kernel can walk and a file can hold."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import HASH_MULTIPLIER, Array
from indicmwe.core.mwe import Label

MAX_WORDS = 40  # of an entry
NO_ENTRY = -1

# What a token in a gap is.
PARTICLE = 1  # ही, नहीं, a quotation mark
ADVERB = 2  # or a pronoun or question word
MODIFIER = 4  # an adjective or possessive
NOMINAL = 8  # a noun, number or postposition
COMMA = 16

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
    cue_hashes: Array  # with the next, as `compile_cues` gives them
    cue_roles: Array
    list_of_entry: Array  # (entries,) into the next
    list_names: Array  # the entries' `finder`s

    @classmethod
    def of_stored(cls, arrays: Mapping[str, Array]) -> "CompiledEntries":
        """A file does not keep the alignment of a record, without which Numba would compile the walk again."""
        stored = cls(*(arrays[name] for name in cls._fields))
        return stored._replace(forms=stored.forms.view(FORM), symbols=stored.symbols.view(SYMBOL))

    def label(self, index: int) -> Label:
        """Most entries never match, and so are never decoded."""
        row = self.entry_text[self.entry_bounds[index] : self.entry_bounds[index + 1]].tobytes().decode()
        expression, tag, kind, finder, gloss = row.split("\0", 4)
        return Label(tag, "lexicon", kind, expression, gloss, None, finder)


@jit.part
def home_slot(key: Any, nodes: int) -> Any:
    """Where the search for an edge starts. The key is a uint64, or an array of them."""
    return (key * HASH_MULTIPLIER >> _HALF) * np.uint64(SLOTS_PER_NODE * nodes) >> _HALF
