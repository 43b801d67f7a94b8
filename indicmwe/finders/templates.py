"""Finds expressions that are too many to list but have a fixed shape: dates, and X से X.

Each template has an anchor, a word that few tokens are, and only the words round those tokens are looked at.
`rules/hi/dates.toml` explains the file.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, Arrays, bounds_of, joined_rows, objects
from indicmwe.core.data import over_defaults, read_toml
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.lanes import AHEAD, prefetch
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.stretches import row_around
from indicmwe.core.tagset import FinderSettings, compound_tag
from indicmwe.core.word_text import has_ending
from indicmwe.finders.token_columns import TokenColumns, token_columns
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import NUMBER, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Vocabulary

_DEFAULTS = {"templates": {}, "words": {}, "numbers": {}, "pos": {}, "tag_by_pos": False}
_MOST_CLASSES = _MOST_TEMPLATES = 63  # each is a bit
_ITEM = np.dtype(
    [
        ("offset", np.int64),  # from the anchor
        ("class", np.int64),  # the bit that its token must have, or 0
        ("twin", np.int64),  # the offset of an earlier item that stands for the same word, or else its own
    ]
)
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
        if len(self._shapes) > _MOST_TEMPLATES:
            raise InputError(f"expected at most {_MOST_TEMPLATES} templates", path)
        self._anchors = np.array([self._bits[shape.items[-shape.offsets.start]] for shape in self._shapes], np.int64)
        self._items = np.array([item for shape in self._shapes for item in self._items_of(shape)], _ITEM)
        self._item_bounds = bounds_of([len(shape.items) for shape in self._shapes])
        self._number_endings = {"", *language.words("number_endings")}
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

    def _items_of(self, shape: _Shape) -> Iterator[tuple[int, int, int]]:
        """A later twin's class is enough, and the tagger is surer of that."""
        first_twin_of = {later: first for first, later in shape.twins}
        for i, (item, offset) in enumerate(zip(shape.items, shape.offsets, strict=True)):
            yield offset, 0 if i in first_twin_of.values() else self._bits[item], shape.offsets[first_twin_of.get(i, i)]

    def find(self, batch: Batch) -> MweTable:
        return MweTable.concatenate(list(self.find_by_template(batch).values()))

    def find_by_template(self, batch: Batch) -> dict[str, MweTable]:
        vocabulary, found = batch.vocabulary, np.empty((2, len(batch)), np.int64)
        classes = vocabulary.facts(self, partial(self._classify, vocabulary)), self._bits_of_pos
        shapes = self._anchors, self._items, self._item_bounds
        if not (count := _find_shapes(token_columns(batch), classes, vocabulary.folded.arrays, shapes, found)):
            return {}
        anchors, fitting = found[:, :count]
        present = [index for index in range(len(self._shapes)) if (fitting >> index & 1).any()]
        return {self._shapes[i].text: self._matches(batch, anchors[fitting >> i & 1 > 0], i) for i in present}

    def _matches(self, batch: Batch, anchors: Array, index: int) -> MweTable:
        """The shape with this index fits round these anchors, if its twins are the same word."""
        shape, keys = self._shapes[index], batch.vocabulary.folded
        rows: Array = anchors[:, None] + shape.offsets
        for twins in shape.twins:
            firsts, seconds = map(keys.take, batch.types[rows[:, twins]].T)
            rows = rows[np.fromiter(map(self._is_same_word, firsts, seconds), bool, len(rows))]
        if not len(rows):
            return NO_MWES
        is_word = batch.flags[rows] & PUNCTUATION == 0
        tags = [self._settings.tag] * len(rows)
        if self._tags_by_pos:
            tags = [compound_tag(self._language.pos.tags[pos]) for pos in batch.pos[rows[:, -1]].tolist()]
        types, bounds = batch.types[rows], bounds_of(is_word.sum(1))
        lemmas = joined_rows(batch.vocabulary.spelt.take(types[is_word]).words, bounds)
        glosses = map(self._gloss, repeat(index), *map(keys.take, types.T))
        labels = list(map(Label, tags, repeat("rule"), repeat(self._settings.kind), lemmas, glosses))
        return MweTable(rows[is_word], bounds, objects(labels))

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
        keys, bits = vocabulary.folded.since(start), self._listed.of_types(vocabulary, start)
        for i in (vocabulary.flags[start:] & NUMBER).nonzero()[0].tolist() if self._numbers else ():
            if (digits := _DIGITS.fullmatch(keys.word(i))) and digits[2] in self._number_endings:
                bits[i] |= sum(bit for bit, numbers in self._numbers.items() if int(digits[1]) in numbers)
        return bits


@jit.kernel
def _find_shapes(tokens: TokenColumns, classes: Arrays, keys: Arrays, shapes: Arrays, found: Array) -> int:
    """List the anchors that any shape fits round, with a bit for each of those, and count them."""
    (of_type, of_pos), (anchors, items, item_bounds) = classes, shapes
    count, types, any_anchor = 0, tokens.types, 0
    for shape in range(len(anchors)):
        any_anchor |= anchors[shape]
    for anchor in range(len(types)):
        prefetch(of_type, types[np.uint64(min(anchor + AHEAD, len(types) - 1))])
        bits = of_type[np.uint64(types[anchor])] | of_pos[np.uint64(tokens.pos[anchor])]
        if not bits & any_anchor:
            continue
        fitting = 0
        for shape in range(len(anchors)):
            if not bits & anchors[shape]:
                continue
            own = items[item_bounds[shape] : item_bounds[shape + 1]]
            first, last = anchor + own[0]["offset"], anchor + own[-1]["offset"]
            if first >= 0 and last < len(types) and _fits(tokens, classes, keys, own, anchor):
                fitting |= (last < row_around(tokens.sentence_bounds, first)[1]) << shape
        found[0, count], found[1, count] = anchor, fitting
        count += fitting != 0
    return count


@jit.part
def _fits(tokens: TokenColumns, classes: Arrays, keys: Arrays, items: Array, anchor: int) -> bool:
    (of_type, of_pos), types = classes, tokens.types
    for k in range(len(items)):
        at, twin, wanted = anchor + items[k]["offset"], anchor + items[k]["twin"], items[k]["class"]
        if (of_type[types[at]] | of_pos[tokens.pos[at]]) & wanted != wanted:
            return False
        if twin != at and not _have_one_stem(keys, types[at], types[twin]):
            return False
    return True


@jit.part
def _have_one_stem(keys: Arrays, one: int, other: int) -> bool:
    """Whether the keys of two types differ in their last letter at most."""
    codes, bounds = keys
    start, end, first, stop = bounds[one], bounds[one + 1] - 2, bounds[other], bounds[other + 1] - 2
    return end - start == stop - first and has_ending(codes, start, end, codes, first, stop)
