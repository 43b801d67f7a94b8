"""Turns attribute values into 64-bit feature keys. Training and decoding both get their features here."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.hashing import EMPTY_HASH, hash_step
from indicmwe.core.word_text import WordText
from indicmwe.crf.templates import Template

PREFIXES, SUFFIXES = 4, 7
STRING_ATTRIBUTES = (
    "word",
    "length",
    *(f"prefix{n + 1}" for n in range(PREFIXES)),
    *(f"suffix{n + 1}" for n in range(SUFFIXES)),
)
BEYOND = np.uint64(0)  # every attribute's value beyond the ends of a sentence
NO_FEATURE = np.uint64(0)
BEFORE, AFTER = range(2)  # the rows of `sentence_margins`
_WORD, _LENGTH, _FIRST_PREFIX, _FIRST_SUFFIX = 0, 1, 2, 2 + PREFIXES  # columns of `string_attributes`
_COLUMN, _OFFSET, _ROTATION = range(3)  # what is known of each item of a template
_TURN = 21  # bits that a key is rotated by before each of its values is mixed in


def name_hash(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "little")


SMALL_NUMBERS = np.array([name_hash(str(n)) for n in range(1024)], np.uint64)  # as attribute values


def string_attributes(strings: Sequence[str]) -> Array:
    """(strings, STRING_ATTRIBUTES) of hashes."""
    words, values = WordText.of(strings), np.empty((len(strings), len(STRING_ATTRIBUTES)), np.uint64)
    _hash_strings(words.codes, words.bounds, SMALL_NUMBERS, values)
    return values


def string_hashes(strings: Sequence[str]) -> Array:
    return WordText.of(strings).hashes


@jit.kernel
def _hash_strings(codes: Array, bounds: Array, numbers: Array, values: Array) -> None:
    """Hash each string from both ends at once. The hashes on the way are those of its prefixes and suffixes."""
    for i in range(len(values)):
        length = bounds[i + 1] - 1 - bounds[i]
        forward = backward = EMPTY_HASH
        for n in range(max(length, SUFFIXES)):
            if n < length:
                forward = hash_step(forward, codes[bounds[i] + n])
                backward = hash_step(backward, codes[bounds[i] + length - 1 - n])
            if n < PREFIXES:
                values[i, _FIRST_PREFIX + n] = forward
            if n < SUFFIXES:
                values[i, _FIRST_SUFFIX + n] = backward
        values[i, _WORD] = forward
        values[i, _LENGTH] = numbers[min(length, len(numbers) - 1)]


class Features:
    """Templates laid out as arrays, for columns that hold `attributes` in that order."""

    def __init__(self, templates: Sequence[Template], attributes: Sequence[str], *, in_place: bool = False) -> None:
        """With `in_place`, offsets still tell features apart but every value is read at the position itself."""
        items = [
            (attributes.index(name), 0 if in_place else offset, _TURN * (len(template.items) - 1 - place) % 64)
            for template in templates
            for place, (name, offset) in enumerate(template.items)
        ]
        self._items = np.array(items, np.int64).reshape(-1, 3)
        self._bounds = bounds_of([len(template.items) for template in templates])
        self._salts = np.array([_rotated(name_hash(t.name), _TURN * len(t.items) % 64) for t in templates], np.uint64)
        self._pos_bits = np.array([template.pos_bits for template in templates], np.int64)

    def __len__(self) -> int:
        return len(self._salts)

    def keys(self, columns: Array, margins: Array, pos: Array | None = None, which: slice = slice(None)) -> Array:
        """(templates, tokens) of keys, from (attributes, tokens) of values and the result of `sentence_margins`.

        `pos` is needed for templates that hold only at some parts of speech; at the others their key is NO_FEATURE.
        `which` takes only some neighbouring templates.
        """
        salts = self._salts[which]
        keys = np.empty((len(salts), columns.shape[1]), np.uint64)
        _combine(columns, margins, self._items, self._bounds[which.start :], salts, keys)
        if pos is not None:
            _leave_out(pos, self._pos_bits[which], keys)
        return keys


def _rotated(value: int, bits: int) -> int:
    return (value << bits | value >> 64 - bits) % (1 << 64)


def sentence_margins(sentence_bounds: Array) -> Array:
    """(2, tokens): how many tokens of its sentence stand before and after each one, up to 127."""
    margins = np.empty((2, sentence_bounds[-1]), np.int8)
    _measure_margins(sentence_bounds, margins)
    return margins


@jit.kernel
def _measure_margins(bounds: Array, margins: Array) -> None:
    for sentence in range(len(bounds) - 1):
        for i in range(bounds[sentence], bounds[sentence + 1]):
            margins[BEFORE, i] = min(i - bounds[sentence], 127)
            margins[AFTER, i] = min(bounds[sentence + 1] - 1 - i, 127)


@jit.kernel
def _combine(columns: Array, margins: Array, items: Array, bounds: Array, salts: Array, keys: Array) -> None:
    """A key is its template's salt, xored with each item's value, rotated so that the order of the items counts.

    The values are hashes already, so this mixes them well enough, and it vectorises.
    """
    for template in range(len(salts)):
        key = keys[template]
        for i in range(len(key)):
            key[i] = salts[template]
        for item in range(bounds[template], bounds[template + 1]):
            offset = items[item, _OFFSET]
            reach, skip = abs(offset), max(0, -offset)
            left, right = np.uint64(items[item, _ROTATION]), np.uint64(-items[item, _ROTATION] % 64)
            values = columns[items[item, _COLUMN]][max(0, offset) :]
            free, shifted = margins[AFTER if offset > 0 else BEFORE][skip:], key[skip:]
            for i in range(len(key) - reach):
                value = values[i]
                shifted[i] ^= (value << left) | (value >> right) if free[i] >= reach else BEYOND


@jit.kernel
def _leave_out(pos: Array, pos_bits: Array, keys: Array) -> None:
    """Set a key to NO_FEATURE where its template does not hold, by a mask of all ones or all zeros."""
    for template in range(len(keys)):
        bits, key = pos_bits[template], keys[template]
        for i in range(len(key) if bits >= 0 else 0):
            key[i] &= np.uint64(0) - np.uint64(bits >> pos[i] & 1)
