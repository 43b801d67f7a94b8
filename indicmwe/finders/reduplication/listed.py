"""The fixed pairs of `rules/*/reduplications.tsv`, looked up in any inflection."""

from collections import defaultdict
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, packed_lines, unpacked_lines
from indicmwe.core.errors import InputError
from indicmwe.finders.cached import compiled_lists
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.tokens.vocabulary import Readings

TYPES = ("onomatopoeic", "full", "partial", "semantic")
COMPOUND_TAGS = {"noun": "MWE_C_N", "verb": "MWE_C_V", "adjective": "MWE_C_ADJ", "adverb": "MWE_C_ADV"}
AS_FIRST, AS_SECOND = range(2)  # the columns of `PairLexicon.masks`


class ListedPair(NamedTuple):
    first: str  # keys
    second: str
    expression: str
    type: str
    word_class: str  # of a semantic pair; otherwise empty


def read_entries(path: Path, language: Language) -> list[ListedPair]:
    from indicmwe.readers.tables import read_table  # a run that finds the list compiled does without

    header, lines = read_table(path, ["expression"])
    rows = []
    for number, cells in lines:
        row = dict(zip(header or (), cells, strict=False))
        words, kind, word_class = (
            row.get("expression", "").split(),
            row.get("type", "").lower(),
            row.get("class", "").lower(),
        )
        if len(words) != 2 or not (
            word_class in COMPOUND_TAGS if kind == "semantic" else kind in TYPES and not word_class
        ):
            raise InputError(
                f"expected two words under `expression`, a `type` ({', '.join(TYPES)}) "
                f"and, only if it is semantic, a `class` ({', '.join(COMPOUND_TAGS)})",
                path,
                number,
            )
        rows.append((" ".join(words), kind, word_class))
    keys = language.fold([word for row in rows for word in row[0].split(" ")])
    return [ListedPair(first, second, *row) for first, second, row in zip(keys[::2], keys[1::2], rows, strict=True)]


def _compile(path: Path, language: Language) -> dict[str, Array]:
    entries, inflect = read_entries(path, language) if path.exists() else [], inflection(language)
    ids, masks = {"": 0}, [0] * (4 * len(entries) + 2)
    for i, entry in enumerate(entries):
        masks[2 * ids.setdefault(entry.first, len(ids)) + AS_FIRST] |= 1 << i % 63
        masks[2 * ids.setdefault(entry.second, len(ids)) + AS_SECOND] |= 1 << i % 63
    # A lemmatiser fails on मेढ़ी, and on पीने when it is tagged a noun, so such forms share their word's masks.
    inflecting = [word for word in ids if word.endswith(inflect.infinitive[-1:])]
    forms = {form: ids[word] for word in inflecting for form in inflect.forms(word, "adjective")} | ids
    word_ids = KeyList.of(forms)
    return {
        "cells": packed_lines(["", *(cell for entry in entries for cell in entry)]),
        "form_hashes": word_ids.hashes,
        "word_ids": word_ids.numbers,
        "masks": np.array(masks, np.int64),
    }


class PairLexicon:
    """Whatever only a likely pair needs is worked out on demand, which keeps start-up short."""

    def __init__(self, language: Language) -> None:
        self._inflection, self._forms = inflection(language), cache(self._forms_of)
        path = language.file("reduplications.tsv")
        build = partial(_compile, path, language)
        arrays = compiled_lists("pairs", language, [path, Path(__file__)], build) if path.exists() else build()
        self._cells, self._masks = arrays["cells"], arrays["masks"].reshape(-1, 2)
        self._word_ids = KeyList(arrays["form_hashes"], arrays["word_ids"])

    @cached_property
    def _entries(self) -> list[ListedPair]:
        cells, width = unpacked_lines(self._cells)[1:], len(ListedPair._fields)
        return list(map(ListedPair, *(cells[column::width] for column in range(width))))

    @cached_property
    def _as_listed(self) -> dict[tuple[str, str], ListedPair]:
        return {entry[:2]: entry for entry in self._entries}

    @cached_property
    def _by_first_form(self) -> dict[str, list[ListedPair]]:
        inflecting = defaultdict(list)
        for entry in self._entries:
            for form in self._forms(entry.first, entry.word_class) if entry.type in ("semantic", "partial") else ():
                inflecting[form].append(entry)
        return inflecting

    def masks(self, readings: Readings, start: int) -> Array:
        """Of each reading from `start` on, as a first and as a second word. Two can be an entry only if theirs share
        a bit."""
        words, lemmas = self._word_ids.of_readings(readings, start), self._word_ids.of_lemmas(readings, start)
        return self._masks.take(words, axis=0) | self._masks.take(lemmas, axis=0)

    def find(self, first: str, second: str) -> ListedPair | None:
        if (entry := self._as_listed.get((first, second))) or first == second:
            return entry
        for entry in self._by_first_form.get(first, ()):
            if second in self._forms(entry.second, entry.word_class):
                return entry
        return None

    def _forms_of(self, lemma: str, word_class: str) -> frozenset[str]:
        classes = {"": ("noun", "adjective"), "adverb": ()}.get(word_class, (word_class,))
        return frozenset([lemma, *(form for name in classes for form in self._inflection.forms(lemma, name))])
