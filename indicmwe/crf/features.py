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
_WORD, _LENGTH, _FIRST_PREFIX, _FIRST_SUFFIX = 0, 1, 2, 2 + PREFIXES  # among STRING_ATTRIBUTES
_COLUMN, _OFFSET, _ROTATION = range(3)  # what is known of each item of a template
_TURN = 21  # bits that a key is rotated by before each of its values is mixed in
NO_POS = np.zeros(0, np.int64)  # with which every template holds everywhere
TemplateLayout = tuple[Array, Array, Array, Array]  # the items; and each template's bounds among them, salt and POS


def name_hash(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "little")


SMALL_NUMBERS = np.array([name_hash(str(n)) for n in range(1024)], np.uint64)  # as attribute values


def string_attributes(strings: Sequence[str]) -> Array:
    """(strings, STRING_ATTRIBUTES) of hashes."""
    words, values = WordText.of(strings), np.empty((len(STRING_ATTRIBUTES), len(strings)), np.uint64)
    hash_strings(words.codes, words.bounds, SMALL_NUMBERS, values)
    return values.T


def string_hashes(strings: Sequence[str]) -> Array:
    return WordText.of(strings).hashes


@jit.kernel
def hash_strings(codes: Array, bounds: Array, numbers: Array, values: Array) -> None:
    """Hash each string from both ends at once. The hashes on the way are those of its prefixes and suffixes.

    `values` has a row for each of STRING_ATTRIBUTES.
    """
    for i in range(len(bounds) - 1):
        length = bounds[i + 1] - 1 - bounds[i]
        forward = backward = EMPTY_HASH
        for n in range(max(length, SUFFIXES)):
            if n < length:
                forward = hash_step(forward, codes[bounds[i] + n])
                backward = hash_step(backward, codes[bounds[i] + length - 1 - n])
            if n < PREFIXES:
                values[_FIRST_PREFIX + n, i] = forward
            if n < SUFFIXES:
                values[_FIRST_SUFFIX + n, i] = backward
        values[_WORD, i] = forward
        values[_LENGTH, i] = numbers[min(length, len(numbers) - 1)]


class Features:
    """Templates laid out as arrays, for columns that hold `attributes` in that order."""

    def __init__(self, templates: Sequence[Template], attributes: Sequence[str], *, in_place: bool = False) -> None:
        """With `in_place`, offsets still tell features apart but every value is read at the position itself."""
        items = [
            (attributes.index(name), 0 if in_place else offset, _TURN * (len(template.items) - 1 - place) % 64)
            for template in templates
            for place, (name, offset) in enumerate(template.items)
        ]
        self.layout: TemplateLayout = (
            np.array(items, np.int64).reshape(-1, 3),
            bounds_of([len(template.items) for template in templates]),
            np.array([_rotated(name_hash(t.name), _TURN * len(t.items) % 64) for t in templates], np.uint64),
            np.array([template.pos_bits for template in templates], np.int64),
        )

    def __len__(self) -> int:
        return len(self.layout[-1])

    def keys(self, columns: Array, margins: Array, pos: Array | None = None) -> Array:
        """(templates, tokens) of keys, from (attributes, tokens) of values and the result of `sentence_margins`.

        `pos` is needed for templates that hold only at some parts of speech; at the others their key is NO_FEATURE.
        """
        keys = np.empty((len(self), columns.shape[1]), np.uint64)
        _all_keys(columns, margins, NO_POS if pos is None else pos, self.layout, keys)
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
        start, end = bounds[sentence], bounds[sentence + 1]
        for i in range(start, end):
            margins[BEFORE, np.uint64(i)], margins[AFTER, np.uint64(i)] = min(i - start, 127), min(end - 1 - i, 127)


@jit.kernel
def _all_keys(columns: Array, margins: Array, pos: Array, layout: TemplateLayout, keys: Array) -> None:
    for template in range(len(keys)):
        own, pos_bits = keys[template], layout[-1][template]
        fill_keys(columns, margins, layout, template, 0, own)
        for i in range(len(pos)):
            own[i] = own[i] if pos_bits >> pos[i] & 1 else NO_FEATURE


@jit.part
def fill_keys(columns: Array, margins: Array, layout: TemplateLayout, template: int, start: int, keys: Array) -> None:
    """One template's keys, for the tokens from `start` on.

    A key is its template's salt, xored with each item's value, rotated so that the order of the items counts.
    The values are hashes already, so this mixes them well enough. With unsigned indices, the loops vectorise.
    """
    items, bounds, salts, _ = layout
    salt = salts[template]
    for i in range(len(keys)):
        keys[i] = salt
    for item in range(bounds[template], bounds[template + 1]):
        column, offset, rotation = np.uint64(items[item, _COLUMN]), items[item, _OFFSET], items[item, _ROTATION]
        side, reach = np.uint64(AFTER if offset > 0 else BEFORE), abs(offset)
        left, right = np.uint64(rotation), np.uint64(-rotation % 64)
        for i in range(max(0, -offset - start), min(len(keys), columns.shape[1] - offset - start)):
            value = columns[column, np.uint64(start + i + offset)]
            is_within = margins[side, np.uint64(start + i)] >= reach
            keys[np.uint64(i)] ^= (value << left) | (value >> right) if is_within else BEYOND
