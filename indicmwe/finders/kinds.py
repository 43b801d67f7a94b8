"""The kind of an MWE: that which its finder gave, or else that of its tag, or else that of its words."""

from functools import cache

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import MweTable, tag_code
from indicmwe.core.tagset import finder_settings, mwe_tags
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch

LIGHT_VERB, VECTOR_VERB, IZAFAT = "light-verb", "vector-verb", "izafat"
_MARKED, _LINK = 1, 2  # what a word can be in an izafat


def kinds_of(batch: Batch, table: MweTable) -> list[str]:
    kinds = _kinds_of_words(batch, table)
    for tag, kind in kind_of_tag().items():
        kinds[table.tag_codes == tag_code(tag)] = kind
    return [label.kind or kind for label, kind in zip(table.labels.tolist(), kinds.tolist(), strict=True)]


def known_kinds(language: Language) -> list[str]:
    """All that the bundled finders can give."""
    named = [kind for tag in mwe_tags().values() for kind in (tag.kind, *tag.other_kinds)]
    named += [settings.kind for settings in finder_settings().values()]
    return [
        kind for kind in dict.fromkeys([LIGHT_VERB, VECTOR_VERB, IZAFAT, *named, *_kinds_by_pos(language).flat]) if kind
    ]


@cache
def kind_of_tag() -> dict[str, str]:
    return {name: tag.kind for name, tag in mwe_tags().items() if tag.kind}


@cache
def _kinds_by_pos(language: Language) -> Array:
    """(first word's POS, last word's POS)."""

    def kind(first: str, last: str) -> str:
        return f"{first}-{last}" if last != "verb" else VECTOR_VERB if first == "verb" else LIGHT_VERB

    classes = language.pos.class_of
    return np.array([[kind(first, last) for last in classes] for first in classes], object)


def _kinds_of_words(batch: Batch, table: MweTable) -> Array:
    if batch.readings is None:
        return np.full(len(table), "", object)
    kinds = _kinds_by_pos(batch.language)[batch.pos[table.firsts], batch.pos[table.lasts]]
    kinds[is_izafat(batch, table)] = IZAFAT
    return kinds


def is_izafat(batch: Batch, table: MweTable) -> Array:
    """The first word bears the mark (وزیرِ اعظم), or the link is a word between hyphens (सज़ा-ए-मौत)."""
    language, vocabulary = batch.language, batch.vocabulary
    marks, links = tuple(language.grammar["izafat_marks"]), language.words("izafat")

    def describe(ids: Array) -> list[int]:
        words, spellings, keys = vocabulary.words, vocabulary.spellings, vocabulary.keys
        return [
            _MARKED * (words[i].endswith(marks) or spellings[i].endswith(marks)) | _LINK * (keys[i] in links)
            for i in ids.tolist()
        ]

    thirds = table.members[np.minimum(table.bounds[:-1] + 2, table.bounds[1:] - 1)]
    roles = vocabulary.on_demand(is_izafat, batch.types[np.concatenate([table.firsts, thirds])], describe, np.uint8)
    izafat = roles[: len(table)] & _MARKED | roles[len(table) :] & _LINK > 0
    mask, first_pos, last_pos = language.pos.mask, batch.pos[table.firsts], batch.pos[table.lasts]
    if language.grammar["izafat_is_unwritten"]:
        izafat |= mask("NN")[first_pos] & mask("JJ")[last_pos]
    return izafat & ~mask("verb")[last_pos]
