"""A model's table of lemmas as arrays, in which a kernel can look words up."""

from itertools import chain
from typing import Any

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.hashing import hash_step
from indicmwe.core.tables import KeyTable, row_of
from indicmwe.core.word_text import WordText
from indicmwe.language.language import Language
from indicmwe.model.file import LemmaTable

# Two further classes, for verbs that the model has not met: its verbs by their own keys, and the irregular forms.
KNOWN_VERBS, IRREGULAR_FORMS = "known verbs", "irregular forms"
ListedArrays = tuple[Array, np.uint64, Array]  # what `is_listed` takes


class ListedLemmas:
    """Each pair of key and word class has a number, which is 0 if it is not listed."""

    def __init__(self, language: Language, table: LemmaTable, irregular_verb: dict[str, str]) -> None:
        spelt = list({lemma or key: None for key, lemma in [*table.get("verb", {}).items(), *irregular_verb.items()]})
        verbs = dict(zip(language.fold(spelt), spelt, strict=True))
        irregular = {form: verbs.get(verb, verb) for form, verb in irregular_verb.items()}
        table = table | {KNOWN_VERBS: verbs, IRREGULAR_FORMS: irregular}
        self._classes = list(table)
        self._class_of_pos = np.array(list(map(self.class_id, language.pos.class_of)))

        keys = list(chain.from_iterable(table.values()))
        class_ids = np.arange(len(table)).repeat(list(map(len, table.values())))
        hashes = in_class(WordText.of(keys).hashes, class_ids)
        order = hashes.argsort()
        self.table = KeyTable(hashes[order])
        self.arrays: ListedArrays = *self.table.arrays, self._class_of_pos
        lemmas = WordText.of(["", *(lemma or key for own in table.values() for key, lemma in own.items())])
        order = np.append(0, order + 1)
        self.codes, self.starts, self.ends = lemmas.codes, lemmas.starts[order], lemmas.ends[order]  # by number

    def class_id(self, word_class: str) -> int:
        return [*self._classes, word_class].index(word_class)

    def has(self, key_hashes: Array, pos: Array) -> Array:
        """Whether each word is listed in the class of its POS."""
        return self.table.rows(in_class(key_hashes, self._class_of_pos[pos])) > 0


@jit.part
def is_listed(key_hash: Any, pos: int, listed: ListedArrays) -> Any:
    """As `ListedLemmas.has`, for one word."""
    slots, shift, class_of_pos = listed
    return row_of(in_class(key_hash, class_of_pos[pos]), slots, shift) != 0


@jit.part
def in_class(key_hash: Any, class_id: Any) -> Any:
    """What the table is asked for."""
    return hash_step(key_hash, class_id)
