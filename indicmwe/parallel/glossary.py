"""Sums up each expression's translations. They wait in a temporary database, so that memory stays flat."""

import sqlite3
from collections import Counter
from collections.abc import Container, Iterable, Iterator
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

_TABLE = """CREATE TABLE found (key, language, expression, tag, kind, translation, mentions, confidence,
    merit, example, english)"""
_KEYS = "SELECT key FROM found GROUP BY key HAVING sum(mentions) >= ? ORDER BY sum(mentions) DESC, min(rowid)"
_OF_KEY = "SELECT * FROM found WHERE key = ? ORDER BY rowid"


class Translation(NamedTuple):
    text: str
    share: float  # of the expression's mentions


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
    confidence: float  # summed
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
        """The MWEs of pairs without links are left out: they say nothing of how they are translated."""
        found: dict[tuple[str, str, str, str], list] = {}
        pairs, faults = piece.pairs, piece.faults
        columns = piece.mwes, piece.mwe_pairs.tolist(), piece.targets, piece.is_verbal, piece.is_borrowed
        for mwe, index, target, is_verbal, is_borrowed in zip(*columns, strict=True):
            if faults[index]:
                continue
            pair, translation, confidence = pairs[index], "", 0.0
            if target and not is_borrowed:
                translation, confidence = cited(mwe, is_verbal, target, pair.english, self._known), target.confidence
            merit = confidence - abs(len(pair.text) + len(pair.english) - _EXAMPLE_CHARACTERS) / 1000
            sums = found.setdefault((mwe.lemma, mwe.tag, mwe.kind, translation), [0, 0.0, merit, pair])
            sums[:2] = sums[0] + 1, sums[1] + confidence
            if merit > sums[2]:
                sums[2:] = merit, pair
        language = piece.batch.language
        keys = expression_keys([expression for expression, *_ in found], language)
        rows = (
            (_storable(key), language.code, *map(_storable, names), *sums, _example(pair.text), _example(pair.english))
            for key, (names, (*sums, pair)) in zip(keys, found.items(), strict=True)
        )
        self._database.executemany(f"INSERT INTO found VALUES ({', '.join('?' * len(_Rendering._fields))})", rows)

    def rows(self, min_count: int = 1) -> Iterator[GlossaryRow]:
        """The commonest first."""
        self._database.execute("CREATE INDEX IF NOT EXISTS by_key ON found (key, mentions)")
        for key in self._database.execute(_KEYS, (min_count,)):
            yield _summed_up(list(map(_Rendering._make, self._database.execute(_OF_KEY, key))))


def _storable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()  # JSON can bring half a surrogate pair


def _example(text: str) -> str:
    return _storable(text if len(text) <= _LONGEST_EXAMPLE else text[:_LONGEST_EXAMPLE] + "…")


@lru_cache(1 << 16)
def _sense(translation: str) -> str:
    """Translations that differ only in case, inflection, hyphens, or a leading "be" or "the", are one."""
    words = words_of(translation)
    while len(words) > 1 and word_class(words[0]) in ("article", "be"):
        del words[0]
    return "".join(map(stem, words))


def _commonest(renderings: Iterable[_Rendering], *fields: str) -> Any:
    counts: Counter[Any] = Counter()
    for rendering in renderings:
        counts[attrgetter(*fields)(rendering)] += rendering.mentions
    return max(counts, key=counts.__getitem__)


def _summed_up(renderings: list[_Rendering]) -> GlossaryRow:
    mentions = sum(one.mentions for one in renderings)
    senses: dict[str, list[_Rendering]] = {}
    for one in renderings:
        if one.translation:
            senses.setdefault(_sense(one.translation), []).append(one)
    ranked = sorted(senses.values(), key=lambda same: -sum(one.mentions + one.confidence for one in same))
    translations = [
        Translation(_commonest(same, "translation"), sum(one.mentions for one in same) / mentions) for same in ranked
    ]
    best = ranked[0] if ranked else renderings
    # One mention is no proof, however sure its links; nor is one among many with other translations.
    support = sum(one.confidence for one in best)
    confidence = support / (support + 0.5 + (mentions - support) ** 0.5 / 2)
    example = max(best, key=lambda one: one.merit)
    expression, (tag, kind) = _commonest(renderings, "expression"), _commonest(renderings, "tag", "kind")
    return GlossaryRow(
        expression, example.language, tag, kind, mentions, translations, confidence, example.example, example.english
    )
