"""Turns attribute values into 64-bit feature keys. Training and decoding both get their features here."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of, code_points
from indicmwe.crf.templates import Template

PREFIXES, SUFFIXES = 4, 7
STRING_ATTRIBUTES = (
    "word",
    "length",
    *(f"prefix{n + 1}" for n in range(PREFIXES)),
    *(f"suffix{n + 1}" for n in range(SUFFIXES)),
)
BEYOND = np.uint64(0)  # every attribute's value beyond the ends of a sentence
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF, _LEFT, _RIGHT = np.uint64(32), np.uint64(21), np.uint64(43)


def name_hash(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "little")


SMALL_NUMBERS = np.array([name_hash(str(n)) for n in range(1024)], np.uint64)  # as attribute values


def string_attributes(strings: Sequence[str]) -> Array:
    """(strings, STRING_ATTRIBUTES) of hashes."""
    values = np.empty((len(strings), len(STRING_ATTRIBUTES)), np.uint64)
    _hash_strings(code_points("".join(strings)), bounds_of(list(map(len, strings))), SMALL_NUMBERS, values)
    return values


@jit.kernel
def _hash_strings(codes: Array, bounds: Array, numbers: Array, values: Array) -> None:
    for i in range(len(values)):
        length = bounds[i + 1] - bounds[i]
        forward = backward = _MULTIPLIER
        for n in range(max(length, SUFFIXES)):
            if n < length:
                forward = (forward ^ np.uint64(codes[bounds[i] + n])) * _MULTIPLIER
                forward ^= forward >> _HALF
                backward = (backward ^ np.uint64(codes[bounds[i + 1] - 1 - n])) * _MULTIPLIER
                backward ^= backward >> _HALF
            if n < PREFIXES:
                values[i, 2 + n] = forward
            if n < SUFFIXES:
                values[i, 2 + PREFIXES + n] = backward
        values[i, 0] = forward
        values[i, 1] = numbers[min(length, len(numbers) - 1)]


class Features:
    """Templates laid out as arrays, for columns that hold `attributes` in that order."""

    def __init__(self, templates: Sequence[Template], attributes: Sequence[str], *, in_place: bool = False) -> None:
        """With `in_place`, offsets still tell features apart but every value is read at the position itself."""
        items = [(attributes.index(name), 0 if in_place else offset) for t in templates for name, offset in t.items]
        self._items = np.array(items, np.int64).reshape(-1, 2)
        self._bounds = bounds_of([len(template.items) for template in templates])
        self._salts = np.array([name_hash(template.name) for template in templates], np.uint64)

    def keys(self, columns: Array, room: Array) -> Array:
        """(templates, tokens) of keys, from (attributes, tokens) of values and the result of `sentence_room`."""
        keys = np.empty((len(self._salts), columns.shape[1]), np.uint64)
        _combine(columns, room, self._items, self._bounds, self._salts, keys)
        return keys


def sentence_room(sentence_bounds: Array) -> Array:
    """(2, tokens): how many tokens of its sentence stand before and after each one, up to 127."""
    room = np.empty((2, sentence_bounds[-1]), np.int8)
    _measure_room(sentence_bounds, room)
    return room


@jit.kernel
def _measure_room(bounds: Array, room: Array) -> None:
    for sentence in range(len(bounds) - 1):
        for i in range(bounds[sentence], bounds[sentence + 1]):
            room[0, i] = min(i - bounds[sentence], 127)
            room[1, i] = min(bounds[sentence + 1] - 1 - i, 127)


@jit.kernel
def _combine(columns: Array, room: Array, items: Array, bounds: Array, salts: Array, keys: Array) -> None:
    # The values are hashes already, so rotating and xoring mixes them well enough, and it vectorises.
    for template in range(len(salts)):
        key = keys[template]
        for i in range(len(key)):
            key[i] = salts[template]
        for item in range(bounds[template], bounds[template + 1]):
            offset = items[item, 1]
            reach, skip = abs(offset), max(0, -offset)
            for i in range(len(key)):
                key[i] = (key[i] << _LEFT) | (key[i] >> _RIGHT)
            values = columns[items[item, 0]][max(0, offset) :]
            free, shifted = room[1 if offset > 0 else 0][skip:], key[skip:]
            for i in range(len(key) - reach):
                value = values[i]
                shifted[i] ^= value if free[i] >= reach else BEYOND
