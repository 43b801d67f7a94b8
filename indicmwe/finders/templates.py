"""Finds expressions that are too many to list but have a fixed shape: dates, and X से X.

Each template has an anchor, a word that few tokens are, and only the words round those tokens are looked at.
`rules/hi/dates.toml` explains the file.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.data import over_defaults, read_toml
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.tagset import FinderSettings, compound_tag
from indicmwe.language.flags import NUMBER, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Readings

_DEFAULTS = {"templates": {}, "words": {}, "numbers": {}, "pos": {}, "tag_by_pos": False}
_MOST_CLASSES = 63  # each is a bit
_DIGITS = re.compile(r"(\d{1,4})(\D*)")


class _Shape(NamedTuple):
    items: list[str]  # the names of classes
    bits: Array  # of those classes
    offsets: Array  # from the anchor
    gloss: str


class TemplateFinder:
    def __init__(self, path: Path, language: Language, settings: FinderSettings) -> None:
        tables = over_defaults(_DEFAULTS, read_toml(path), path)
        self._language, self._path, self._settings = language, path, settings
        self._tags_by_pos = tables["tag_by_pos"]
        self._bits: dict[str, int] = {}
        self._bits_of_key: dict[str, int] = {}
        self._english: dict[str, str] = {}
        for name, listed in tables["words"].items():
            self._add_words(name, listed.split())
        self._numbers = {self._bit(name): self._range(given) for name, given in tables["numbers"].items()}
        self._bits_of_pos = np.zeros(len(language.pos), np.int64)
        for name, tags in tables["pos"].items():
            names = [
                check_choice("POS", tag, [*language.pos.tags, *language.pos.classes], path) for tag in tags.split()
            ]
            self._bits_of_pos[language.pos.mask(*names)] |= self._bit(name)
        self._shapes = [self._shape(text, gloss) for text, gloss in tables["templates"].items()]
        self._anchors = sum({int(shape.bits[shape.offsets == 0][0]) for shape in self._shapes})

    def _bit(self, name: str) -> int:
        if name not in self._bits and len(self._bits) == _MOST_CLASSES:
            raise InputError(f"expected at most {_MOST_CLASSES} classes and words in the templates", self._path)
        return self._bits.setdefault(name, 1 << len(self._bits))

    def _add_words(self, name: str, listed: list[str]) -> None:
        pairs = [item.partition("=")[::2] for item in listed]
        for key, (word, english) in zip(self._language.fold([word for word, _ in pairs]), pairs, strict=True):
            self._bits_of_key[key] = self._bits_of_key.get(key, 0) | self._bit(name)
            self._english[key] = english or word

    def _range(self, text: str) -> range:
        if not (bounds := re.fullmatch(r"(\d{1,4})-(\d{1,4})", text)):
            raise InputError(f'expected numbers such as "1-31", found {text!r}', self._path)
        return range(int(bounds[1]), int(bounds[2]) + 1)

    def _shape(self, text: str, gloss: str) -> _Shape:
        anchors = [i for i, item in enumerate(text.split()) if item.startswith("*")]
        if len(anchors) != 1:
            raise InputError(f"expected one item marked with * in {text!r}", self._path)
        items = text.replace("*", "").split()
        for item in items:
            if item.isupper():
                check_choice("class", item, self._bits, self._path)
            else:
                self._add_words(item, [item])
        bits = np.array([self._bits[item] for item in items])
        return _Shape(items, bits, np.arange(len(items)) - anchors[0], gloss)

    def find(self, batch: Batch) -> MweTable:
        assert batch.readings is not None
        bits = batch.readings.facts(self, partial(self._classify, batch.readings)).take(batch.reading_ids)
        anchors = (bits & self._anchors != 0).nonzero()[0]
        if not len(anchors):
            return NO_MWES
        hits = [(shape, row) for shape in self._shapes for row in self._matches(batch, bits, anchors, shape)]
        members = [[at for at in row if not batch.flags.item(at) & PUNCTUATION] for _, row in hits]
        return MweTable.of(members, [self._label(batch, *hit, words) for hit, words in zip(hits, members, strict=True)])

    def _matches(self, batch: Batch, bits: Array, anchors: Array, shape: _Shape) -> Iterator[list[int]]:
        twins = [(shape.items.index(item), i) for i, item in enumerate(shape.items) if shape.items.index(item) < i]
        for i, (offset, bit) in enumerate(zip(shape.offsets, shape.bits, strict=True)):
            if any(i == first for first, _ in twins):
                continue  # its twin's class is enough, and the tagger is surer of that
            anchors = anchors[bits.take(anchors + offset, mode="clip") & bit != 0]
            if not len(anchors):
                return
        rows = anchors[:, None] + shape.offsets
        rows = rows[batch.sentence_of(rows[:, 0]) == batch.sentence_of(rows[:, -1])]
        keys = batch.vocabulary.keys
        for row, types in zip(rows.tolist(), batch.types[rows].tolist(), strict=True):
            if all(self._is_same_word(keys[types[a]], keys[types[b]]) for a, b in twins):
                yield row

    def _is_same_word(self, first: str, second: str) -> bool:
        """The first may be oblique: मोटे से मोटा."""
        return first == second or (
            first[:-1] == second[:-1] and first in inflection(self._language).forms(second, "adjective")
        )

    def _label(self, batch: Batch, shape: _Shape, row: list[int], members: list[int]) -> Label:
        vocabulary, gloss, tag = batch.vocabulary, shape.gloss, self._settings.tag
        for item, at in zip(shape.items, row, strict=True):
            key = vocabulary.keys[batch.types.item(at)]
            digits = _DIGITS.fullmatch(key)
            gloss = gloss.replace(f"{{{item}}}", str(int(digits[1])) if digits else self._english.get(key, key))
        if self._tags_by_pos:
            tag = compound_tag(self._language.pos.tags[batch.pos.item(row[-1])])
        lemma = " ".join(vocabulary.spellings[batch.types.item(at)] for at in members)
        return Label(tag, "rule", self._settings.kind, lemma, gloss)

    def _classify(self, readings: Readings, start: int) -> Array:
        """The bits of the classes that each reading from `start` on is in."""
        vocabulary, types = readings.vocabulary, readings.types[start:]
        keys = list(map(vocabulary.keys.__getitem__, types.tolist()))
        bits = np.fromiter(map(self._bits_of_key.get, keys, repeat(0)), np.int64, len(keys))
        endings = {"", *self._language.words("number_endings")}
        for i in (vocabulary.flags[types] & NUMBER).nonzero()[0].tolist() if self._numbers else ():
            if (digits := _DIGITS.fullmatch(keys[i])) and digits[2] in endings:
                bits[i] |= sum(bit for bit, numbers in self._numbers.items() if int(digits[1]) in numbers)
        return bits | self._bits_of_pos[readings.pos[start:]]
