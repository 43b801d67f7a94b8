"""Sums up each expression's translations. They wait in a temporary database, so that memory stays flat."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from indicmwe.core.mwe import MWE
from indicmwe.finders.lexicon.file import expression_keys
from indicmwe.parallel.citation import Cited, cited
from indicmwe.parallel.english import consonants, stem, word_class, words_of
from indicmwe.parallel.pairs import Pair
from indicmwe.parallel.pieces import Piece

LEAST_TO_JUDGE, LEAST_SHARE = 3, 0.5  # a row of this many mentions is inconsistent unless a translation has this share
_EXAMPLE_CHARACTERS = 150  # of the pair that makes the best example; far longer or shorter ones do less well
_LONGEST_EXAMPLE = 600
_RIVALS = 8
_LEAST_TRANSLATED = 0.15  # of the votes
_SYNONYMS = 0.75  # of the sure votes for other translations, which say nothing against the best
_UNTRANSLATED = Cited("", 0)
_SURROGATE = re.compile("[\ud800-\udfff]")

_TABLES = """PRAGMA cache_size = -32000;
    CREATE TABLE seen (hash INTEGER PRIMARY KEY);
    CREATE TABLE found (key, language, expression, tag, kind, translation, mentions, votes, support, surest,
        merit, example, english)"""
_ADD = "INSERT INTO found VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_KEYS = "SELECT key FROM found GROUP BY key HAVING sum(mentions) >= ? ORDER BY sum(mentions) DESC, min(rowid)"
_OF_KEY = """SELECT language, expression, tag, kind, translation, mentions, votes, support, surest, merit, rowid
    FROM found WHERE key = ? ORDER BY rowid"""
_EXAMPLE = "SELECT example, english FROM found WHERE rowid = ?"


class Translation(NamedTuple):
    text: str
    share: float  # of the mentions that have a translation; a pair that comes again counts once


class GlossaryRow(NamedTuple):
    expression: str
    language: str
    tag: str
    kind: str
    mentions: int  # a sentence that comes again counts once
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

    language: str
    expression: str
    tag: str
    kind: str
    translation: str
    mentions: int  # in new sentences
    votes: int  # the mentions in new pairs, so also those in a known sentence with other English
    support: float  # the sum of how sure and how sound each vote is
    surest: float
    merit: float  # of the example
    row: int  # by which the example is fetched, if it is the best


class Glossary:
    def __init__(self, known: Container[str]) -> None:
        """`known` has the English words of the corpus."""
        self._known, self._database = known, sqlite3.connect("")
        self._database.executescript(_TABLES)

    def close(self) -> None:
        self._database.close()

    def _is_new(self, *parts: object) -> bool:
        return self._database.execute("INSERT OR IGNORE INTO seen VALUES (?)", (hash(parts),)).rowcount > 0

    def _votes(self, piece: Piece) -> Iterator[tuple[MWE, Pair, bool, Cited]]:
        """Each mention in a new pair, with whether its sentence is new too, and its translation."""
        columns = piece.mwe_pairs.tolist(), piece.mwes, piece.targets, piece.is_verbal, piece.is_borrowed
        for index, of_pair in groupby(zip(*columns, strict=True), itemgetter(0)):
            pair, mentions = piece.pairs[index], list(of_pair)
            sentence = pair.text.strip(), *(mwe.lemma for _, mwe, *_ in mentions)  # given MWEs may differ
            if not self._is_new(sentence, pair.english.strip()):
                continue
            is_new = self._is_new(sentence)
            for _, mwe, target, is_verbal, is_borrowed in mentions:
                if target and not is_borrowed:
                    yield mwe, pair, is_new, cited(mwe, is_verbal, target, pair.english, self._known)
                else:
                    yield mwe, pair, is_new, _UNTRANSLATED

    def add(self, piece: Piece) -> None:
        found: dict[tuple[str, str, str, str], list[Any]] = {}  # the figures of a rendering, and its example
        for mwe, pair, is_new, (translation, support) in self._votes(piece):
            merit = support - abs(len(pair.text) + len(pair.english) - _EXAMPLE_CHARACTERS) / 1000
            if sums := found.get(names := (mwe.lemma, mwe.tag, mwe.kind, translation)):
                sums[:4] = sums[0] + is_new, sums[1] + 1, sums[2] + support, max(sums[3], support)
                if merit > sums[4]:
                    sums[4:] = merit, pair
            else:
                found[names] = [int(is_new), 1, support, support, merit, pair]
        language = piece.batch.language
        keys = expression_keys([expression for expression, *_ in found], language)
        rows: list[tuple[object, ...]] = [
            (key, language.code, *names, *figures, _example(pair.text), _example(pair.english))
            for key, (names, (*figures, pair)) in zip(keys, found.items(), strict=True)
        ]
        if _SURROGATE.search(piece.batch.text + "".join(pair.english for pair in piece.pairs)):  # JSON can bring one
            rows = [
                tuple(_SURROGATE.sub("\ufffd", one) if isinstance(one, str) else one for one in row) for row in rows
            ]
        self._database.executemany(_ADD, rows)

    def rows(self, min_count: int = 1) -> Iterator[GlossaryRow]:
        """The commonest first."""
        self._database.execute("CREATE INDEX IF NOT EXISTS by_key ON found (key, mentions)")
        for key in self._database.execute(_KEYS, (min_count,)):
            yield _summed_up(list(map(_Rendering._make, self._database.execute(_OF_KEY, key))), self._database)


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
    of_rendering = attrgetter(*fields)
    if len(renderings) == 1:
        return of_rendering(renderings[0])
    counts: dict[Any, float] = defaultdict(float)
    for rendering in renderings:
        counts[of_rendering(rendering)] += rendering.votes + rendering.support
    return max(counts, key=counts.__getitem__)


def _ranked(renderings: list[_Rendering]) -> list[list[_Rendering]]:
    """By sense. One gains from others that share its words, which decides where each was seen only once."""
    if len(renderings) == 1:
        return [renderings] if renderings[0].translation else []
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


def _confidence(ranked: list[list[_Rendering]], votes: int) -> float:
    """One vote is no proof, however sure; nor is one among many for other translations; nor are many unsure ones."""
    best = ranked[0]
    if len(ranked) > 1 and best[0].kind == "name":  # Chaudhari bears out Choudhary
        spelt = consonants(best[0].translation)
        best = [one for same in ranked if consonants(same[0].translation) == spelt for one in same]
    support, surest = sum(one.support for one in best), max(one.surest for one in best)
    rivals = sum(one.support for same in ranked for one in same) - support
    doubt = max(votes - support - _SYNONYMS * rivals, 0)
    return round(support / (support + 0.5 + doubt**0.5 / 2) * surest**0.5, 2)


def _summed_up(renderings: list[_Rendering], database: sqlite3.Connection) -> GlossaryRow:
    mentions, votes = sum(one.mentions for one in renderings), sum(one.votes for one in renderings)
    ranked = _ranked(renderings)
    if sum(one.votes for same in ranked for one in same) < _LEAST_TRANSLATED * votes:
        ranked = []  # the few links that it has are stray ones
    counts = [sum(one.votes for one in same) for same in ranked]
    translated = sum(counts)
    translations = [
        Translation(_commonest(same, "translation"), count / translated)
        for same, count in zip(ranked, counts, strict=True)
    ]
    best = ranked[0] if ranked else renderings
    confidence = _confidence(ranked, votes) if ranked else 0
    example = max(best, key=attrgetter("merit"))
    expression, (tag, kind) = _commonest(renderings, "expression"), _commonest(renderings, "tag", "kind")
    sides = database.execute(_EXAMPLE, (example.row,)).fetchone()
    return GlossaryRow(expression, example.language, tag, kind, mentions, translations, confidence, *sides)
