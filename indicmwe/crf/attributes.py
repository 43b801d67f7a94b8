"""The attributes that templates can name, and their values for a batch. `docs/models.md` describes each."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.lanes import AHEAD, prefetch
from indicmwe.core.word_text import WordText
from indicmwe.crf.features import (
    AFTER,
    BEFORE,
    BEYOND,
    SMALL_NUMBERS,
    STRING_ATTRIBUTES,
    hash_strings,
    sentence_margins,
)
from indicmwe.crf.templates import Template
from indicmwe.crf.word_facts import FACTS, WordFacts
from indicmwe.language.flags import HYPHEN
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import EDGE, Inventory, Vocabulary

OF_WORD = (*STRING_ATTRIBUTES, "shape", *FACTS)
OF_READING = (*OF_WORD, "pos", "lemma", "frame")
_PARTNERS = ("next_verb", "verb_distance", "last_host", "host_distance")
FOR_POS = (*OF_WORD, "repeat")
FOR_MWES = (*OF_READING, "repeat", *_PARTNERS)

_FUNCTION_WORDS = ("PSP", "SYM", "RP", "NEG", "CC", "VAUX")
_MAIN_VERB, _HOST, _CLAUSE_END = 1, 2, 4
_FAR = 7  # distances from here on count as the same


class Observations(NamedTuple):
    """What a CRF sees of a batch. Each token is an entry of an inventory, such as a word type."""

    inventory: Inventory
    ids: Array  # (tokens,) entries of the inventory
    entry_values: Callable[[int], Array]  # (the attributes of an entry, the entries from this id on)
    columns: Callable[[tuple[str, ...]], Array]  # (the attributes from `columns_for`, tokens)
    margins: Array  # see `sentence_margins`
    pos: Array | None  # (tokens,) once they are known


def _small_facts(vocabulary: Vocabulary, language: Language, facts: WordFacts) -> Array:
    """(word types, the shape and FACTS) of numbers."""

    def describe(start: int) -> Array:
        shapes = language.shapes[vocabulary.flags[start:], None].astype(np.uint16)
        return np.concatenate([shapes, facts.numbers(vocabulary.folded.since(start))], 1)

    return vocabulary.facts(facts, describe)


def _word_values(keys: WordText, small_facts: Array, attributes: tuple[str, ...]) -> Array:
    """(attributes, words), of which those beyond OF_WORD are left to the caller."""
    values = np.empty((len(attributes), len(keys)), np.uint64)
    hash_strings(keys.codes, keys.bounds, SMALL_NUMBERS, values)
    SMALL_NUMBERS.take(small_facts.T, out=values[len(STRING_ATTRIBUTES) : len(OF_WORD)], mode="clip")
    return values


def observe_words(batch: Batch, facts: WordFacts) -> Observations:
    vocabulary = batch.vocabulary

    def describe(start: int) -> Array:
        small_facts = _small_facts(vocabulary, batch.language, facts)[start:]
        return _word_values(vocabulary.folded.since(start), small_facts, OF_WORD)

    return _observe(batch, vocabulary, batch.types, facts, describe, {})


def observe_readings(batch: Batch, facts: WordFacts, more: Mapping[str, Array]) -> Observations:
    """`more` has the values, token by token, of any further attributes."""
    readings, language = batch.readings, batch.language
    assert readings is not None

    def describe(start: int) -> Array:
        small_facts = _small_facts(batch.vocabulary, language, facts).take(readings.types[start:], 0)
        values, pos = _word_values(readings.keys_since(start), small_facts, OF_READING), readings.pos[start:]
        tags, lemmas = SMALL_NUMBERS[pos], readings.lemma_hashes[start:]
        values[len(OF_WORD) :] = tags, lemmas, np.where(language.pos.mask(*_FUNCTION_WORDS)[pos], lemmas, tags)
        return values

    return _observe(batch, readings, batch.reading_ids, facts, describe, more)


def _observe(
    batch: Batch,
    inventory: Inventory,
    ids: Array,
    facts: WordFacts,
    describe: Callable[[int], Array],
    more: Mapping[str, Array],
) -> Observations:
    margins, described = sentence_margins(batch.sentence_bounds), {}

    def entry_values(start: int) -> Array:
        if start not in described:
            described[start] = describe(start)
            if start == EDGE:
                described[start][:, EDGE] = BEYOND
        return described[start]

    def columns(names: tuple[str, ...]) -> Array:
        # Only what is read for every token is kept, which saves memory and cache misses.
        kept = _entry_columns(names)
        values = inventory.facts((facts, names), lambda start: entry_values(start).take(kept, 0).T.copy())
        out = np.empty((len(names), len(ids)), np.uint64)
        _gather(values.ravel(), len(kept), ids, out)
        if "repeat" in names:
            _find_repeats(out[names.index("word")], batch.flags, margins, SMALL_NUMBERS, out[names.index("repeat")])
        if _PARTNERS[0] in names:
            partners = out[names.index(_PARTNERS[0]) :]
            _find_partners(
                out[names.index("lemma")], batch.pos, margins, _partner_roles(batch.language), SMALL_NUMBERS, partners
            )
        for name in more.keys() & names:
            out[names.index(name)] = more[name]
        return out

    return Observations(
        inventory, ids, entry_values, columns, margins, batch.pos if inventory is batch.readings else None
    )


def columns_for(templates: Iterable[Template]) -> tuple[str, ...]:
    """The attributes that these templates read or that those are made from, in the order that `columns` wants."""
    names = {name for template in templates for name, _ in template.items}
    if "repeat" in names:
        names.add("word")
    if names.intersection(_PARTNERS):
        names.update(("lemma", *_PARTNERS))
    return (*(name for name in FOR_MWES if name in names), *sorted(names.difference(FOR_MWES)))


@cache
def _entry_columns(names: tuple[str, ...]) -> Array:
    return np.array([OF_READING.index(name) for name in names if name in OF_READING], np.int64)


@cache
def _partner_roles(language: Language) -> Array:
    """For each POS, the bits of the roles that it can play."""
    mask = language.pos.mask
    return _MAIN_VERB * mask("VM") | _HOST * mask("noun", "adjective", "NST", "QF", "RB") | _CLAUSE_END * mask("verb")


@jit.kernel
def _gather(values: Array, width: int, ids: Array, columns: Array) -> None:
    for i in range(len(ids)):
        prefetch(values, ids[np.uint64(min(i + AHEAD, len(ids) - 1))] * width)
        for row in range(width):
            columns[row, i] = values[np.uint64(ids[i] * width + row)]


@jit.kernel
def _find_repeats(words: Array, flags: Array, margins: Array, numbers: Array, repeats: Array) -> None:
    """Whether a word is the one before it again, and whether a hyphen stands between them."""
    for i in range(len(words)):
        back = 2 if margins[BEFORE, i] > 1 and flags[i - 1] & HYPHEN else 1
        same = margins[BEFORE, i] > 0 and words[i] == words[i - back]
        repeats[i] = numbers[2 * back + (1 if same else 0)]


@jit.kernel
def _find_partners(lemmas: Array, pos: Array, margins: Array, roles: Array, numbers: Array, partners: Array) -> None:
    """Fill in the rows of _PARTNERS: going backwards, the next main verb; going forwards, the last host since a verb.

    A distance of 0 means that there is none. Conditional expressions stand where an `if` would be mispredicted.
    """
    next_verb, verb_distance, last_host, host_distance = partners[0], partners[1], partners[2], partners[3]
    lemma, distance = BEYOND, 0
    for back in range(len(pos)):
        i = np.uint64(len(pos) - 1 - back)
        lemma, distance = (lemma, distance) if margins[AFTER, i] else (BEYOND, 0)
        next_verb[i], verb_distance[i] = lemma, numbers[np.uint64(distance)]
        own, role = lemmas[i], roles[np.uint64(pos[i])]
        further = distance + ((distance > 0) & (distance < _FAR))
        lemma, distance = (own, 1) if role & _MAIN_VERB else (lemma, further)
    for at in range(len(pos)):
        lemma, distance = (lemma, distance) if margins[BEFORE, at] else (BEYOND, 0)
        last_host[at], host_distance[at] = lemma, numbers[np.uint64(distance)]
        own, role = lemmas[at], roles[np.uint64(pos[at])]
        further = distance + ((distance > 0) & (distance < _FAR))
        lemma, distance = (BEYOND, 0) if role & _CLAUSE_END else (lemma, further)
        lemma, distance = (own, 1) if role & _HOST else (lemma, distance)
