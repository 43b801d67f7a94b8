"""The attributes that templates can name, and their values for a batch. `docs/training.md` describes each."""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.batch import Batch
from indicmwe.core.tagset import pos_mask
from indicmwe.core.vocabulary import EDGE, HYPHEN, Inventory
from indicmwe.crf.features import BEYOND, SMALL_NUMBERS, STRING_ATTRIBUTES, sentence_room, string_attributes
from indicmwe.crf.scorer import Observations
from indicmwe.crf.word_facts import FACTS, WordFacts

OF_WORD = (*STRING_ATTRIBUTES, "shape", *FACTS)
OF_READING = (*OF_WORD, "pos", "lemma", "frame")
_FROM_POS_AROUND = ("next_verb", "verb_distance", "last_host", "host_distance")
_AROUND = ("repeat", *_FROM_POS_AROUND)
FOR_POS = (*OF_WORD, "repeat")
FOR_MWES = (*OF_READING, *_AROUND)

_FUNCTION_WORDS = ("PSP", "SYM", "RP", "NEG", "CC", "VAUX")
_FAR = 7  # distances from here on count as the same


def _word_values(keys: list[str], flags: Array, facts: WordFacts) -> list[Array]:
    strings = string_attributes(keys)
    return [strings, SMALL_NUMBERS[flags, None], facts.values(strings[:, 0])]


def observe_words(batch: Batch, facts: WordFacts) -> Observations:
    vocabulary = batch.vocabulary

    def describe(start: int) -> list[Array]:
        return _word_values(vocabulary.keys[start:], vocabulary.flags[start:], facts)

    return _observe(batch, vocabulary, batch.types, facts, describe, {})


def observe_readings(batch: Batch, facts: WordFacts, more: Mapping[str, Array]) -> Observations:
    """`more` has the values, token by token, of any further attributes."""
    readings, vocabulary = batch.readings, batch.vocabulary
    assert readings is not None

    def describe(start: int) -> list[Array]:
        types, pos = readings.types[start:], readings.pos[start:, None]
        words = _word_values([vocabulary.keys[i] for i in types.tolist()], vocabulary.flags[types], facts)
        lemmas = string_attributes(readings.lemma_keys[start:])[:, :1]
        frames = np.where(pos_mask(*_FUNCTION_WORDS)[pos], lemmas, SMALL_NUMBERS[pos])
        return [*words, SMALL_NUMBERS[pos], lemmas, frames]

    return _observe(batch, readings, batch.reading_ids, facts, describe, more)


def _observe(
    batch: Batch,
    inventory: Inventory,
    ids: Array,
    facts: WordFacts,
    describe: Callable[[int], list[Array]],
    more: Mapping[str, Array],
) -> Observations:
    room, described = sentence_room(batch.sentence_bounds), {}

    def entry_values(start: int) -> Array:
        if start not in described:
            described[start] = np.concatenate(describe(start), 1)
            if start == EDGE:
                described[start][EDGE] = BEYOND
        return described[start]

    def columns(names: tuple[str, ...]) -> Array:
        # Only what is read for every token is kept, which saves memory and cache misses.
        kept, rows = _layout(names)
        values = inventory.facts((facts, names), lambda start: entry_values(start).take(kept, 1))
        out = np.empty((len(kept) + len(_AROUND), len(ids)), np.uint64)
        _gather(values, ids, out)
        around = out[len(kept) :]
        if "repeat" in names:
            _find_repeats(out[0], batch.flags, room, SMALL_NUMBERS, around[0])
        if not set(names).isdisjoint(_FROM_POS_AROUND):
            _find_partners(out[1], batch.pos, room, _partner_roles(), SMALL_NUMBERS, around[1:])
        out = out.take(rows, 0)
        for name in more.keys() & names:
            out[names.index(name)] = more[name]
        return out

    return Observations(inventory, ids, entry_values, columns, room)


@cache
def _layout(names: tuple[str, ...]) -> tuple[Array, Array]:
    """The attributes of an entry to keep, word and lemma first; and where each name is among those and _AROUND."""
    first = ["word"] if set(names) <= set(FOR_POS) else ["word", "lemma"]
    kept = list(dict.fromkeys([*first, *(name for name in names if name in OF_READING)]))
    order = [*kept, *_AROUND]
    rows = [order.index(name) if name in order else 0 for name in names]
    return np.array([OF_READING.index(name) for name in kept]), np.array(rows, np.int64)


@cache
def _partner_roles() -> Array:
    """(POS, 3): whether a tag is a main verb, a possible host of a light verb, and the end of a clause."""
    return np.stack([pos_mask("VM"), pos_mask("noun", "adjective", "NST", "QF", "RB"), pos_mask("verb")], 1)


@jit.kernel
def _gather(values: Array, ids: Array, columns: Array) -> None:
    for i in range(len(ids)):
        entry = np.uint64(ids[i])
        for row in range(values.shape[1]):
            columns[row, i] = values[entry, row]


@jit.kernel
def _find_repeats(words: Array, flags: Array, room: Array, numbers: Array, repeats: Array) -> None:
    """Whether a word is the one before it again, and whether a hyphen stands between them."""
    for i in range(len(words)):
        back = 2 if room[0, i] > 1 and flags[i - 1] & HYPHEN else 1
        same = room[0, i] > 0 and words[i] == words[i - back]
        repeats[i] = numbers[2 * back + (1 if same else 0)]


@jit.kernel
def _find_partners(lemmas: Array, pos: Array, room: Array, roles: Array, numbers: Array, around: Array) -> None:
    """The lemma of, and distance to, the next main verb and the last host since a verb."""
    lemma, distance = BEYOND, 0
    for i in range(len(pos) - 1, -1, -1):
        if room[1, i] == 0:
            lemma, distance = BEYOND, 0
        around[0, i], around[1, i] = lemma, numbers[distance]
        if roles[pos[i], 0]:
            lemma, distance = lemmas[i], 1
        elif 0 < distance < _FAR:
            distance += 1
    for i in range(len(pos)):
        if room[0, i] == 0 or roles[pos[i - 1], 2]:
            lemma, distance = BEYOND, 0
        around[2, i], around[3, i] = lemma, numbers[distance]
        if roles[pos[i], 1]:
            lemma, distance = lemmas[i], 1
        elif 0 < distance < _FAR:
            distance += 1
