"""Compiles lexicon entries into a trie over symbols, whose nodes say what may stand in the gap before them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import HASH_MULTIPLIER, Array, bounds_of, probing_slots, row_of_each
from indicmwe.core.errors import InputError
from indicmwe.core.vocabulary import PUNCTUATION
from indicmwe.mwe.lexicon_file import IDIOM, Entry
from indicmwe.mwe.lexicon_words import AGREEING, ANY_NUMBER, FIXED, NOUN, VERB, Symbols
from indicmwe.text.keys import analyse, fold
from indicmwe.text.language import grammar, word_list
from indicmwe.text.tokens import split_words

# What a token in a gap is.
PARTICLE = 1  # ही, नहीं, a quotation mark
ADVERB = 2  # or a pronoun or question word
MODIFIER = 4  # an adjective or possessive
NOMINAL = 8  # a noun, number or postposition
COMMA = 16
ANY_WORD = PARTICLE | ADVERB | MODIFIER | NOMINAL

MAX_WORDS = 40
SLOTS_PER_NODE = 3  # in the table of edges
_LONG = 3  # words; so many do not meet by accident, and may therefore be matched more loosely
_FIXED_TAGS = ("MWE_NE", "MWE_A")


class Trie(NamedTuple):
    forms: Array  # UTF-8 of the keys that stand for any symbol, a line each, after an empty one for all others
    form_bounds: Array  # (forms + 1,) into `form_symbols`
    form_symbols: Array
    is_verb: Array  # (symbols,)
    nodes: Array  # (nodes, 3) what the gap before it may hold, the entry that ends there or -1, and any gap after
    edges: Array  # a hash table of `node << 32 | symbol`, with -1 in free slots; node 0 is the root
    children: Array  # the node that each of those leads to
    # A short cut past the table, with bit `symbol % 64` set for each symbol of a form and each edge of a node:
    form_bits: Array
    node_bits: Array
    second_bits: Array  # (forms,) the bits of what may follow it in an entry that it starts; -1 if it is one


def compile_entries(entries: Sequence[Entry], language: str, *, curated: bool = False) -> Trie:
    """`curated` entries list the twins of their short idioms themselves."""
    return _Builder(entries, language, curated).trie()


def _or_by(groups: Array, values: Array, count: int) -> Array:
    combined = np.zeros(count, values.dtype)
    np.bitwise_or.at(combined, groups, values)
    return combined


def _edge_table(edges: Array) -> tuple[Array, Array]:
    """`edges[i]` leads to node `i + 1`."""
    size = SLOTS_PER_NODE * (len(edges) + 1)
    homes = (edges.astype(np.uint64) * HASH_MULTIPLIER >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)
    order = homes.argsort()
    slots = probing_slots(homes[order])
    table = np.full(slots.max(initial=size) + 2, -1)
    children = np.zeros(len(table), np.uint32)
    table[slots], children[slots] = edges[order], order + 1
    return table, children


class _Builder:
    def __init__(self, entries: Sequence[Entry], language: str, curated: bool) -> None:
        self._symbols = Symbols(language)
        self._language, self._curated, self._infinitive = language, curated, grammar(language)["infinitive"]
        self._postpositions, self._slots = word_list(language, "postpositions"), word_list(language, "slots")
        self._reflexives, self._genitives = word_list(language, "reflexives"), word_list(language, "genitives")
        self._children: dict[int, int] = {}  # node << 32 | symbol, to node
        self._gaps, self._entries = [0], [-1]  # of each node; 0 is the root
        wordings = self._wordings(entries)
        for index, keys in wordings:
            self._add(keys, index, entries[index].tag)
        # After all that was written down, so that nothing derived takes an entry's place.
        for index, keys, tag in self._derived(wordings, entries):
            self._add(keys, index, tag)

    def trie(self) -> Trie:
        edges = np.fromiter(self._children, np.int64, len(self._children))
        parents, symbols = edges >> 32, edges & 0xFFFFFFFF
        gaps_after = _or_by(parents, np.array(self._gaps[1:], np.int64), len(self._gaps))
        of_form = self._symbols.of_form()
        form_bounds = bounds_of([0, *map(len, of_form.values())])
        form_symbols = np.array([symbol for row in of_form.values() for symbol in row], np.int64)
        forms, node_bits = row_of_each(form_bounds), _or_by(parents, 1 << symbols % 64, len(self._gaps))
        onward = np.where(np.array(self._entries) < 0, node_bits, -1)[1:]
        second_bits = _or_by(symbols[parents == 0], onward[parents == 0], len(self._symbols.ways))
        return Trie(
            np.frombuffer("\n".join(["", *of_form]).encode(), np.uint8),
            form_bounds.astype(np.uint32),
            form_symbols.astype(np.uint32),
            np.array(self._symbols.ways) == VERB,
            np.array([self._gaps, self._entries, gaps_after], np.int32).T.copy(),
            *_edge_table(edges),
            _or_by(forms, 1 << form_symbols % 64, len(of_form) + 1),
            node_bits,
            _or_by(forms, second_bits[form_symbols], len(of_form) + 1),
        )

    def _wordings(self, entries: Sequence[Entry]) -> list[tuple[int, list[str]]]:
        """The keys of each expression, and then of each variant."""
        texts = [(index, entry.expression.split()) for index, entry in enumerate(entries)]
        texts += [
            (i, text.split()) for i, entry in enumerate(entries) if entry.variants for text in entry.variants.split("|")
        ]
        words_of = {chunk: split_words(chunk) for chunk in {chunk for _, chunks in texts for chunk in chunks}}
        words = list({word for words in words_of.values() for word in words})
        _, keys, flags = analyse(words)
        key_of = {word: key for word, key, flag in zip(words, keys, flags, strict=False) if not flag & PUNCTUATION}
        keys_of = {chunk: [key_of[word] for word in words if word in key_of] for chunk, words in words_of.items()}
        wordings = [(index, [key for chunk in chunks for key in keys_of[chunk]]) for index, chunks in texts]
        for index, keys in wordings[: len(entries)]:
            if not 0 < len(keys) <= MAX_WORDS:
                entry = entries[index]
                raise InputError(f"expected an expression of 1 to {MAX_WORDS} words", entry.source, entry.line)
        return [(index, keys) for index, keys in wordings if 0 < len(keys) <= MAX_WORDS]

    def _derived(
        self, wordings: list[tuple[int, list[str]]], entries: Sequence[Entry]
    ) -> Iterator[tuple[int, list[str], str]]:
        language, twins = self._language, defaultdict(list)
        verbs = fold(grammar(language)["matching"]["twins"].replace(":", " ").split())
        for intransitive, transitive in zip(verbs[::2], verbs[1::2], strict=True):
            twins[intransitive].append(transitive)
            twins[transitive].append(intransitive)
        to_be, copulas = grammar(language)["to_be"], sorted(word_list(language, "copulas"))
        prefixes = {key.replace("ے", "ی"): key for key in word_list(language, "separable_prefixes")}
        any_prefix, particles = tuple(prefixes), word_list(language, "particles")
        for index, keys in wordings:
            tag, last, loose = entries[index].tag, keys[-1], len(keys) >= _LONG
            if tag == IDIOM and len(keys) > 1 and (loose or not self._curated):
                for twin in twins.get(last, ()):
                    yield index, [*keys[:-1], twin], tag
            if last == to_be and len(keys) > 1 and (loose or tag != IDIOM):
                for copula in copulas:
                    yield index, [*keys[:-1], copula], tag
            if len(keys) > _LONG and keys[0] in self._reflexives and keys[1] not in particles:
                yield index, keys[1:], tag  # अपना उल्लू सीधा करना, with anyone's owl
            for i, key in enumerate(keys):
                if key.startswith(any_prefix) and len(keys) > 1 and not key.endswith(self._infinitive):
                    prefix = max(filter(key.startswith, any_prefix), key=len)
                    if len(key) > len(prefix) + 1:
                        yield index, [*keys[:i], prefixes[prefix], key[len(prefix) :], *keys[i + 1 :]], tag

    def _add(self, keys: list[str], entry: int, tag: str) -> None:
        last, children, gaps = len(keys) - 1, self._children, self._gaps
        ends_in_verb = tag not in _FIXED_TAGS and last > 0 and self._is_verb(keys[last])
        way = FIXED if tag in _FIXED_TAGS else ANY_NUMBER if ends_in_verb else AGREEING if last else NOUN
        tight = (PARTICLE if tag == IDIOM else 0) | (COMMA if last >= _LONG else 0)
        node, gap, in_slot = 0, 0, False
        for i, key in enumerate(keys):
            if ends_in_verb and i == last:
                way, gap = VERB, (gap | PARTICLE | ADVERB | (ANY_WORD if i >= _LONG else 0)) & ~COMMA
                if gap & NOMINAL == 0:
                    gap &= ~MODIFIER  # an adjective before a verb makes another expression
            elif (
                ends_in_verb
                and last > 2
                and i < last - 1
                and (key in self._slots or (in_slot and self._fills(key, node)))
            ):
                gap, in_slot = ANY_WORD, key in self._slots
                continue
            elif ends_in_verb and tag == IDIOM and 0 < i == last - 1 and key not in self._postpositions:
                gap |= ADVERB | (MODIFIER if last >= _LONG else 0)  # this word goes with the verb: नाम ज़रूर रोशन करना
            edge = node << 32 | self._symbols.id(key, VERB if tag == "MWE_C_V" and self._is_verb(key) else way)
            node = children.setdefault(edge, len(gaps))
            if node == len(gaps):
                gaps.append(0)
                self._entries.append(-1)
            gaps[node] |= gap
            gap, in_slot = tight | (ADVERB | MODIFIER if tag == IDIOM and key in self._postpositions else 0), False
        if self._entries[node] < 0:
            self._entries[node] = entry

    def _is_verb(self, key: str) -> bool:
        return (len(key) > 2 and key.endswith(self._infinitive)) or key in word_list(self._language, "copulas")

    def _fills(self, key: str, node: int) -> bool:
        """Whether this word after किसी belongs to the slot: a pronoun has it built in (उसका, उसे)."""
        return key in self._genitives or (node == 0 and key in self._postpositions)
