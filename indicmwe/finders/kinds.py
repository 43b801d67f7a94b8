"""The kind of an MWE: that which its finder gave, or else that of its tag, or else that of its words."""

from functools import cache
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, objects
from indicmwe.core.mwe import MweTable, tag_code
from indicmwe.core.tagset import finder_settings, mwe_tags
from indicmwe.finders.roles import JJ, LINK, MARKED, NN, VERB, pos_roles, word_roles
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch

LIGHT_VERB, VECTOR_VERB, IZAFAT = "light-verb", "vector-verb", "izafat"


class KindTable(NamedTuple):
    """Numbers for kinds: one for each pair of a first and a last POS, then izafat, no kind, and those of tags."""

    names: Array
    izafat: int
    of_tags: Array  # by their codes; 0 for a tag without a kind, as the last is


def kinds_of(batch: Batch, table: MweTable) -> list[str]:
    kinds = kind_table(batch.language).names[kind_numbers(batch, table, word_roles(batch, table))]
    return [label.kind or kind for label, kind in zip(table.labels.tolist(), kinds.tolist(), strict=True)]


def known_kinds(language: Language) -> list[str]:
    """All that the bundled finders can give."""
    named = [kind for tag in mwe_tags().values() for kind in (tag.kind, *tag.other_kinds)]
    named += [settings.kind for settings in finder_settings().values()]
    return [kind for kind in dict.fromkeys([LIGHT_VERB, VECTOR_VERB, IZAFAT, *named, *_kinds_by_pos(language)]) if kind]


@cache
def kind_of_tag() -> dict[str, str]:
    return {name: tag.kind for name, tag in mwe_tags().items() if tag.kind}


def _kinds_by_pos(language: Language) -> list[str]:
    def kind(first: str, last: str) -> str:
        return f"{first}-{last}" if last != "verb" else VECTOR_VERB if first == "verb" else LIGHT_VERB

    return [kind(first, last) for first in language.pos.class_of for last in language.pos.class_of]


@cache
def kind_table(language: Language) -> KindTable:
    names, codes = [*_kinds_by_pos(language), IZAFAT, ""], list(map(tag_code, kind_of_tag()))
    of_tags = np.zeros(max(codes, default=0) + 2, np.int64)
    of_tags[codes] = len(names) + np.arange(len(codes))
    return KindTable(objects([*names, *kind_of_tag().values()]), len(names) - 2, of_tags)


def kind_numbers(batch: Batch, table: MweTable, roles: Array) -> Array:
    """In the `kind_table`, whatever the finders said. `roles` are the members'."""
    _, izafat, of_tags = kind_table(batch.language)
    numbers = of_tags.take(table.tag_codes, mode="clip")
    if batch.readings is None:
        return np.where(numbers, numbers, izafat + 1)
    is_unwritten = bool(batch.language.grammar["izafat_is_unwritten"])
    _kinds_of_words(table.members, table.bounds, roles, batch.pos, pos_roles(batch.language), is_unwritten, numbers)
    return numbers


@jit.kernel
def _kinds_of_words(
    members: Array, bounds: Array, roles: Array, pos: Array, of_pos: Array, is_unwritten: bool, numbers: Array
) -> None:
    """In an izafat the first word bears the mark (وزیرِ اعظم), or the link is a word between hyphens (सज़ा-ए-मौत)."""
    for mwe in range(len(numbers)):
        if numbers[mwe]:
            continue
        first, last = bounds[mwe], bounds[mwe + 1] - 1
        first_pos, last_pos = np.int64(pos[members[first]]), np.int64(pos[members[last]])
        is_izafat = roles[first] & MARKED > 0 or roles[min(first + 2, last)] & LINK > 0
        is_izafat |= is_unwritten and of_pos[first_pos] & NN > 0 and of_pos[last_pos] & JJ > 0
        is_izafat &= of_pos[last_pos] & VERB == 0
        numbers[mwe] = len(of_pos) * len(of_pos) if is_izafat else first_pos * len(of_pos) + last_pos
