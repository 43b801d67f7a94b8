"""The attributes that templates can name, and their values for a batch. `docs/training.md` describes each."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.batch import Batch
from indicmwe.core.tagset import pos_mask
from indicmwe.core.vocabulary import EDGE, HYPHEN, Vocabulary
from indicmwe.crf.features import BEYOND, SMALL_NUMBERS, STRING_ATTRIBUTES, sentence_room, string_attributes
from indicmwe.crf.scorer import Observations
from indicmwe.crf.word_facts import FACTS, WordFacts

OF_WORD = (*STRING_ATTRIBUTES, "shape", *FACTS)
OF_READING = (*OF_WORD, "pos", "lemma", "frame")
_FROM_WORDS_AROUND = ("repeat",)
_FROM_POS_AROUND = ("next_verb", "verb_distance", "last_host", "host_distance")
FOR_POS = (*OF_WORD, *_FROM_WORDS_AROUND)
FOR_MWES = (*OF_READING, *_FROM_WORDS_AROUND, *_FROM_POS_AROUND)

_LEMMA = OF_READING.index("lemma")
_FUNCTION_WORDS = ("PSP", "SYM", "RP", "NEG", "CC", "VAUX")
_FAR = 7  # distances from here on count as the same


def _word_values(vocabulary: Vocabulary, facts: WordFacts) -> Array:
    def describe(start: int) -> Array:
        strings = string_attributes(vocabulary.keys[start:])
        shapes = SMALL_NUMBERS[vocabulary.flags[start:], None]
        values = np.concatenate([strings, shapes, facts.values(strings[:, 0])], 1)
        if start == EDGE:
            values[EDGE] = BEYOND
        return values

    return vocabulary.facts(facts, describe)


def observe_words(batch: Batch, facts: WordFacts) -> Observations:
    values, room = _word_values(batch.vocabulary, facts), sentence_room(batch.sentence_bounds)

    def columns(names: Sequence[str]) -> Array:
        return _columns(names, values, batch.types, {"repeat": _repeats(batch, values, batch.types, room)})

    return Observations(batch.vocabulary, batch.types, values, columns, room)


def observe_readings(batch: Batch, facts: WordFacts, more: Mapping[str, Array]) -> Observations:
    """`more` has the values, token by token, of any further attributes."""
    readings, ids = batch.readings, batch.reading_ids
    assert readings is not None

    def describe(start: int) -> Array:
        words = _word_values(batch.vocabulary, facts)[readings.types[start:]]
        lemmas = string_attributes(readings.lemma_keys[start:])[:, :1]
        pos = readings.pos[start:, None]
        frames = np.where(pos_mask(*_FUNCTION_WORDS)[pos], lemmas, SMALL_NUMBERS[pos])
        values = np.concatenate([words, SMALL_NUMBERS[pos], lemmas, frames], 1)
        if start == EDGE:
            values[EDGE] = BEYOND
        return values

    values, room = readings.facts(facts, describe), sentence_room(batch.sentence_bounds)

    def columns(names: Sequence[str]) -> Array:
        around = np.empty((len(_FROM_POS_AROUND), len(ids)), np.uint64)
        _find_partners(values, ids, batch.pos, room, _partner_roles(), SMALL_NUMBERS, around)
        context = dict(zip(_FROM_POS_AROUND, around, strict=True), repeat=_repeats(batch, values, ids, room))
        return _columns(names, values, ids, {**context, **more})

    return Observations(readings, ids, values, columns, room)


@cache
def _partner_roles() -> Array:
    """(POS, 3): whether a tag is a main verb, a possible host of a light verb, and the end of a clause."""
    roles = [pos_mask("VM"), pos_mask("noun", "adjective", "NST", "QF", "RB"), pos_mask("verb")]
    return np.stack(roles, 1)


@cache
def _entry_columns(names: tuple[str, ...]) -> Array:
    return np.array([OF_READING.index(name) if name in OF_READING else 0 for name in names], np.int64)


def _columns(names: Sequence[str], values: Array, ids: Array, context: Mapping[str, Array]) -> Array:
    columns = np.empty((len(names), len(ids)), np.uint64)
    _gather(values, ids, _entry_columns(tuple(names)), columns)
    for row, name in enumerate(names):
        if name not in OF_READING:
            columns[row] = context[name]
    return columns


def _repeats(batch: Batch, values: Array, ids: Array, room: Array) -> Array:
    repeats = np.empty(len(ids), np.uint64)
    _find_repeats(values, ids, batch.flags, room, SMALL_NUMBERS, repeats)
    return repeats


@jit.kernel
def _gather(values: Array, ids: Array, wanted: Array, columns: Array) -> None:
    for i in range(len(ids)):
        entry = np.uint64(ids[i])
        for row in range(len(wanted)):
            columns[row, i] = values[entry, np.uint64(wanted[row])]


@jit.kernel
def _find_repeats(values: Array, ids: Array, flags: Array, room: Array, numbers: Array, repeats: Array) -> None:
    """Whether a word is the one before it again, and whether a hyphen stands between them."""
    for i in range(len(ids)):
        back = 2 if room[0, i] > 1 and flags[i - 1] & HYPHEN else 1
        same = room[0, i] > 0 and values[ids[i], 0] == values[ids[i - back], 0]
        repeats[i] = numbers[2 * back + (1 if same else 0)]


@jit.kernel
def _find_partners(
    values: Array, ids: Array, pos: Array, room: Array, roles: Array, numbers: Array, around: Array
) -> None:
    """The lemma of, and distance to, the next main verb and the last host since a verb."""
    lemma, distance = BEYOND, 0
    for i in range(len(ids) - 1, -1, -1):
        if room[1, i] == 0:
            lemma, distance = BEYOND, 0
        around[0, i], around[1, i] = lemma, numbers[distance]
        if roles[pos[i], 0]:
            lemma, distance = values[ids[i], _LEMMA], 1
        elif 0 < distance < _FAR:
            distance += 1
    for i in range(len(ids)):
        if room[0, i] == 0 or roles[pos[i - 1], 2]:
            lemma, distance = BEYOND, 0
        around[2, i], around[3, i] = lemma, numbers[distance]
        if roles[pos[i], 1]:
            lemma, distance = values[ids[i], _LEMMA], 1
        elif 0 < distance < _FAR:
            distance += 1
