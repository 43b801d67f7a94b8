"""Finds expressions that are too many to list but have a fixed shape: dates, and X से X.

Each template has an anchor, a word that few tokens are, and only the words round those tokens are looked at.
`rules/hi/dates.toml` explains the file.
"""

import re
from functools import lru_cache, partial
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, objects
from indicmwe.core.data import over_defaults, read_toml
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.hashing import span_hashes
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.tagset import FinderSettings, compound_tag
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import NUMBER, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Vocabulary

_DEFAULTS = {"templates": {}, "words": {}, "numbers": {}, "pos": {}, "tag_by_pos": False}
_MOST_CLASSES = 63  # each is a bit
_DIGITS = re.compile(r"(\d{1,4})(\D*)")


class _Shape(NamedTuple):
    text: str  # as the file has it
    items: list[str]  # the names of classes
    offsets: range  # from the anchor
    twins: list[tuple[int, int]]  # the items that stand for the same word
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
        self._anchors = sum({self._bits[shape.items[-shape.offsets.start]] for shape in self._shapes})
        offsets = [0, *(offset for shape in self._shapes for offset in shape.offsets)]
        self._window = np.arange(min(offsets), max(offsets) + 1)[:, None]
        # (shapes, window, 1): the class that each token must be in, or 0.
        self._wanted = np.zeros((len(self._shapes), len(self._window), 1), np.int64)
        for wanted, shape in zip(self._wanted, self._shapes, strict=True):
            places = np.array(shape.offsets) - min(offsets)
            wanted[places, 0] = [self._bits[item] for item in shape.items]
            # A later twin's class is enough, and the tagger is surer of that.
            wanted[places[[first for first, _ in shape.twins]]] = 0
        self._anchors_by_pos = self._bits_of_pos & self._anchors != 0
        self._has_pos_anchors = bool(self._anchors_by_pos.any())
        self._listed = KeyList.of(self._bits_of_key)
        self._gloss = lru_cache(1 << 12)(self._gloss_of)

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
        twins = [(items.index(item), i) for i, item in enumerate(items) if items.index(item) < i]
        return _Shape(text, items, range(-anchors[0], len(items) - anchors[0]), twins, gloss)

    def find(self, batch: Batch) -> MweTable:
        return MweTable.concatenate(list(self.find_by_template(batch).values()))

    def find_by_template(self, batch: Batch) -> dict[str, MweTable]:
        vocabulary = batch.vocabulary
        bits = vocabulary.facts(self, partial(self._classify, vocabulary))
        is_anchor = vocabulary.facts((self, "anchors"), lambda start: bits[start:] & self._anchors != 0).take(
            batch.types
        )
        if self._has_pos_anchors:
            is_anchor |= self._anchors_by_pos[batch.pos]
        anchors = is_anchor.nonzero()[0]
        if not len(anchors):
            return {}
        tokens = anchors + self._window
        near = bits[batch.types.take(tokens, mode="clip")] | self._bits_of_pos[batch.pos.take(tokens, mode="clip")]
        fits = np.logical_and.reduce(near & self._wanted == self._wanted, 1)
        shapes = np.logical_or.reduce(fits, 1).nonzero()[0].tolist()
        return {self._shapes[index].text: self._matches(batch, anchors[fits[index]], index) for index in shapes}

    def _matches(self, batch: Batch, anchors: Array, index: int) -> MweTable:
        """Round these anchors, each token is in the class that the shape with this index asks for."""
        shape, keys, spellings = self._shapes[index], batch.vocabulary.keys, batch.vocabulary.spellings
        rows = anchors[:, None] + shape.offsets
        rows = rows[batch.sentence_of(rows[:, 0]) == batch.sentence_of(rows[:, -1])]
        for twins in shape.twins:
            stems = batch.vocabulary.facts(_stems, partial(_stems, batch.vocabulary))[batch.types[rows[:, twins]]]
            rows = rows[stems[:, 0] == stems[:, 1]]
            firsts, seconds = (map(keys.__getitem__, column) for column in batch.types[rows[:, twins]].T.tolist())
            rows = rows[np.fromiter(map(self._is_same_word, firsts, seconds), bool, len(rows))]
        if not len(rows):
            return NO_MWES
        is_word = batch.flags[rows] & PUNCTUATION == 0
        tags = [self._settings.tag] * len(rows)
        if self._tags_by_pos:
            tags = [compound_tag(self._language.pos.tags[pos]) for pos in batch.pos[rows[:, -1]].tolist()]
        labels = []
        for tag, types, are_words in zip(tags, batch.types[rows].tolist(), is_word.tolist(), strict=True):
            lemma = " ".join(map(spellings.__getitem__, compress(types, are_words)))
            gloss = self._gloss(index, *map(keys.__getitem__, types))
            labels.append(Label(tag, "rule", self._settings.kind, lemma, gloss))
        return MweTable(rows[is_word], bounds_of(is_word.sum(1)), objects(labels))

    def _is_same_word(self, first: str, second: str) -> bool:
        """The first may be oblique: मोटे से मोटा."""
        return first == second or first in inflection(self._language).forms(second, "adjective")

    def _gloss_of(self, index: int, *keys: str) -> str:
        gloss = self._shapes[index].gloss
        for item, key in zip(self._shapes[index].items, keys, strict=True):
            digits = _DIGITS.fullmatch(key)
            gloss = gloss.replace(f"{{{item}}}", str(int(digits[1])) if digits else self._english.get(key, key))
        return gloss

    def _classify(self, vocabulary: Vocabulary, start: int) -> Array:
        """The bits of the classes that each word from `start` on is in, whatever its part of speech."""
        keys, bits = vocabulary.keys, self._listed.of_types(vocabulary, start)
        endings = {"", *self._language.words("number_endings")}
        for i in (vocabulary.flags[start:] & NUMBER).nonzero()[0].tolist() if self._numbers else ():
            if (digits := _DIGITS.fullmatch(keys[start + i])) and digits[2] in endings:
                bits[i] |= sum(bit for bit, numbers in self._numbers.items() if int(digits[1]) in numbers)
        return bits


def _stems(vocabulary: Vocabulary, start: int) -> Array:
    """A hash of each key without its last letter."""
    keys = vocabulary.folded.since(start)
    return span_hashes(keys.codes, keys.starts, keys.ends - 1)
