"""What an MWE's kind and citation form depend on in its words and their POS, as bits."""

from functools import cache, partial

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import MweTable
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Vocabulary

# A word may bear the mark of an izafat, be its link, govern an unwritten one as وزارت does, or end as an oblique.
MARKED, LINK, GOVERNS, OBLIQUE = (1 << bit for bit in range(4))
NOUN, ADJECTIVE, VERB, NN, JJ, PSP = (1 << bit for bit in range(6))
_POS_NAMES = {NOUN: "noun", ADJECTIVE: "adjective", VERB: "verb", NN: "NN", JJ: "JJ", PSP: "PSP"}


@cache
def pos_roles(language: Language) -> Array:
    return np.sum([bit * language.pos.mask(name) for bit, name in _POS_NAMES.items()], 0)


def word_roles(batch: Batch, table: MweTable) -> Array:
    """Of each member."""
    describe = partial(_roles_of_types, batch.vocabulary, batch.language)
    return batch.vocabulary.on_demand(word_roles, batch.types[table.members], describe, np.uint8)


def _roles_of_types(vocabulary: Vocabulary, language: Language, types: list[int]) -> list[int]:
    words, spellings, keys = vocabulary.words, vocabulary.spellings, vocabulary.keys
    marks, endings, of_keys = _signs(language)
    return [
        MARKED * (words[i].endswith(marks) or spellings[i].endswith(marks))
        | OBLIQUE * keys[i].endswith(endings)
        | of_keys.get(keys[i], 0)
        for i in types
    ]


@cache
def _signs(language: Language) -> tuple[tuple[str, ...], tuple[str, ...], dict[str, int]]:
    """The marks of izafat, the oblique endings, and the roles of listed keys."""
    links, heads = language.words("izafat"), language.words("izafat_heads")
    of_keys = {key: LINK * (key in links) | GOVERNS * (key in heads) for key in (*links, *heads)}
    return tuple(language.grammar["izafat_marks"]), tuple(language.grammar["oblique_endings"].split()), of_keys
