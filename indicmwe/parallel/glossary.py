"""Sums up each expression's translations. They wait in a temporary database, so that memory stays flat."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from indicmwe.finders.lexicon.file import expression_keys
from indicmwe.parallel.citation import cited
from indicmwe.parallel.english import stem, word_class, words_of
from indicmwe.parallel.pieces import Piece

LEAST_TO_JUDGE, LEAST_SHARE = 3, 0.5  # a row of this many mentions is inconsistent unless a translation has this share
_EXAMPLE_CHARACTERS = 150  # of the pair that makes the best example; far longer or shorter ones do less well
_LONGEST_EXAMPLE = 600
_RIVALS = 8
_LEAST_TRANSLATED = 0.15  # of the mentions
_SURROGATE = re.compile("[\ud800-\udfff]")

_TABLE = """CREATE TABLE found (key, language, expression, tag, kind, translation, mentions, support,
    merit, example, english)"""
_KEYS = "SELECT key FROM found GROUP BY key HAVING sum(mentions) >= ? ORDER BY sum(mentions) DESC, min(rowid)"
_OF_KEY = "SELECT * FROM found WHERE key = ? ORDER BY rowid"


class Translation(NamedTuple):
    text: str
    share: float  # of the mentions that have a translation


class GlossaryRow(NamedTuple):
    expression: str
    language: str
    tag: str
    kind: str
    mentions: int
    translations: list[Translation]  # the best first
    confidence: float  # of the first
    example: str
    example_english: str

    @property
    def translation(self) -> str:
        return self.translations[0].text if self.translations else ""

    @property
    def share(self) -> float:
        return self.translations[0].share if self.translations else 0

    @property
    def is_inconsistent(self) -> bool:
        return self.mentions >= LEAST_TO_JUDGE and len(self.translations) > 1 and self.share < LEAST_SHARE


class _Rendering(NamedTuple):
    """A row of the database: the mentions, in one piece, of one form with one translation."""

    key: str
    language: str
    expression: str
    tag: str
    kind: str
    translation: str
    mentions: int
    support: float  # the sum of how sure and how sound each is
    merit: float  # of the example
    example: str
    english: str


class Glossary:
    def __init__(self, known: Container[str]) -> None:
        """`known` has the English words of the corpus."""
        self._known, self._database = known, sqlite3.connect("")
        self._database.execute(_TABLE)

    def close(self) -> None:
        self._database.close()

    def add(self, piece: Piece) -> None:
        found: dict[
            tuple[str, str, str, str], list[Any]
        ] = {}  # mentions, support, and the best example's merit and pair
        pairs = piece.pairs
        columns = piece.mwes, piece.mwe_pairs.tolist(), piece.targets, piece.is_verbal, piece.is_borrowed
        for mwe, index, target, is_verbal, is_borrowed in zip(*columns, strict=True):
            pair, translation, support = pairs[index], "", 0.0
            if target and not is_borrowed:
                translation, support = cited(mwe, is_verbal, target, pair.english, self._known)
            merit = support - abs(len(pair.text) + len(pair.english) - _EXAMPLE_CHARACTERS) / 1000
            if sums := found.get(names := (mwe.lemma, mwe.tag, mwe.kind, translation)):
                sums[0] += 1
                sums[1] += support
                if merit > sums[2]:
                    sums[2:] = merit, pair
            else:
                found[names] = [1, support, merit, pair]
        language = piece.batch.language
        keys = expression_keys([expression for expression, *_ in found], language)
        rows: list[tuple[object, ...]] = [
            (key, language.code, *names, mentions, support, merit, _example(pair.text), _example(pair.english))
            for key, (names, (mentions, support, merit, pair)) in zip(keys, found.items(), strict=True)
        ]
        if _SURROGATE.search(piece.batch.text + "".join(pair.english for pair in pairs)):  # JSON can bring one
            rows = [
                tuple(_SURROGATE.sub("\ufffd", one) if isinstance(one, str) else one for one in row) for row in rows
            ]
        self._database.executemany(f"INSERT INTO found VALUES ({', '.join('?' * len(_Rendering._fields))})", rows)

    def rows(self, min_count: int = 1) -> Iterator[GlossaryRow]:
        """The commonest first."""
        self._database.execute("CREATE INDEX IF NOT EXISTS by_key ON found (key, mentions)")
        for key in self._database.execute(_KEYS, (min_count,)):
            yield _summed_up(list(map(_Rendering._make, self._database.execute(_OF_KEY, key))))


def _example(text: str) -> str:
    return text if len(text) <= _LONGEST_EXAMPLE else text[:_LONGEST_EXAMPLE] + "…"


@lru_cache(1 << 16)
def _stems(translation: str) -> tuple[str, ...]:
    words = words_of(translation)
    while len(words) > 1 and word_class(words[0]) in ("article", "be"):
        del words[0]
    return tuple(map(stem, words))


def _sense(translation: str) -> str:
    """Translations that differ only in case, inflection, hyphens, or a leading "be" or "the", are one."""
    return "".join(_stems(translation))


def _commonest(renderings: list[_Rendering], *fields: str) -> Any:
    of_rendering, counts = attrgetter(*fields), defaultdict[Any, float](float)
    for rendering in renderings:
        counts[of_rendering(rendering)] += rendering.mentions + rendering.support
    return max(counts, key=counts.__getitem__)


def _ranked(renderings: list[_Rendering]) -> list[list[_Rendering]]:
    """By sense. One gains from others that share its words, which decides where each was seen only once."""
    senses: dict[str, list[_Rendering]] = {}
    for one in renderings:
        if one.translation:
            senses.setdefault(_sense(one.translation), []).append(one)
    if len(senses) < 2:
        return list(senses.values())
    supports = [sum(one.support for one in same) for same in senses.values()]
    stems = [set(_stems(same[0].translation)) for same in senses.values()]
    rivals = sorted(zip(supports, stems, strict=True), key=lambda rival: -rival[0])[:_RIVALS]

    def standing(i: int) -> float:
        shared = sum(
            support * (len(stems[i] & other) / len(stems[i] | other)) ** 2
            for support, other in rivals
            if other != stems[i]
        )
        return supports[i] + min(supports[i], 1) * shared / 2

    in_order = list(senses.values())
    return [in_order[i] for i in sorted(range(len(senses)), key=standing, reverse=True)]


def _summed_up(renderings: list[_Rendering]) -> GlossaryRow:
    mentions, ranked = sum(one.mentions for one in renderings), _ranked(renderings)
    if sum(one.mentions for same in ranked for one in same) < _LEAST_TRANSLATED * mentions:
        ranked = []  # the few links that it has are stray ones
    counts = [sum(one.mentions for one in same) for same in ranked]
    translated = sum(counts)
    translations = [
        Translation(_commonest(same, "translation"), count / translated)
        for same, count in zip(ranked, counts, strict=True)
    ]
    best = ranked[0] if ranked else renderings
    # One mention is no proof, however sure its links; nor is one among many with other translations.
    support = sum(one.support for one in best) if ranked else 0
    confidence = support / (support + 0.5 + max(mentions - support, 0) ** 0.5 / 2)
    example = max(best, key=attrgetter("merit"))
    expression, (tag, kind) = _commonest(renderings, "expression"), _commonest(renderings, "tag", "kind")
    return GlossaryRow(
        expression, example.language, tag, kind, mentions, translations, confidence, example.example, example.english
    )
