"""What an MWE's own words say about its translation: their meanings in the word lists, and their sounds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.finders.lexicon.file import expression_keys, read_lexicon
from indicmwe.language.language import Language, load_language
from indicmwe.language.recognition import language_of_text
from indicmwe.parallel import english as en
from indicmwe.parallel.glosses import credited_senses, senses
from indicmwe.parallel.scoring.search import Leeway, Place, standing_together
from indicmwe.parallel.scoring.sentence import EnglishLine
from indicmwe.parallel.scoring.words import DERIVED, SAME, SYNONYM, listed, word_of
from indicmwe.parallel.sides import sounds_of
from indicmwe.parallel.sounds import as_rows, likeness

_WORD_LISTS, TERMS = ("english.tsv", "meanings.tsv"), "terms.tsv"
_LEAST_LIKENESS, _LEAST_OF_SEVERAL = 0.6, 0.75  # as a share of that with itself: of a word, and of several as one
_PAIRS_PER_CHARACTER = 20  # comparing this many words takes about as long as tagging a character
_MOST_LETTERS = 5  # of an abbreviation
_LITERAL_REACH = 6  # tokens from one word of an idiom to the last

IsFree = Callable[[int], bool]


class SourceWord(NamedTuple):
    key: str
    meanings: list[str]
    in_terms: list[str]  # what it becomes in the glosses of listed terms


def word_lists(language: Language, *more: str) -> list[Path]:
    return [path for path in map(language.file, (*_WORD_LISTS, *more)) if path.exists()]


@cache
def _meanings(language: Language) -> dict[str, list[str]]:
    entries = [entry for path in word_lists(language) for entry in read_lexicon(path)]
    meanings: dict[str, list[str]] = defaultdict(list)
    for key, entry in zip(expression_keys([entry.expression for entry in entries], language), entries, strict=True):
        meanings[key] += credited_senses(entry.gloss)
    return dict(meanings)


@cache
def _meanings_in_terms(language: Language) -> dict[str, list[str]]:
    """A term of two words whose gloss has two gives each its meaning: रक्त चाप is "blood pressure"."""
    path = language.file(TERMS)
    entries = read_lexicon(path) if path.exists() else []
    meanings: dict[str, dict[str, None]] = defaultdict(dict)
    for key, entry in zip(expression_keys([entry.expression for entry in entries], language), entries, strict=True):
        ours, theirs = key.split(), "".join(senses(entry.gloss)[:1]).split()
        if len(ours) == len(theirs) == 2:
            for word, english in zip(ours, theirs, strict=True):
                meanings[word][english] = None
    return {word: list(english) for word, english in meanings.items()}


class Expression:
    """The words of an MWE's citation form."""

    def __init__(self, lemma: str) -> None:
        self.language = language_of_text(lemma)
        self._keys = expression_keys([lemma], self.language)[0].split()
        in_terms, keys = _meanings_in_terms(self.language), (key for key in self._keys if any(map(str.isalnum, key)))
        words = (SourceWord(key, self._meanings_of([key]), in_terms.get(key, [])) for key in keys)
        # Those that mean "of" or "Mr" need no word of their own.
        self._words = [word for word in words if not word.meanings or any(map(_is_needed, word.meanings))]

    def _meanings_of(self, keys: list[str]) -> list[str]:
        return _meanings(self.language).get(" ".join(keys), [])

    def meanings(self, *, is_verb: bool) -> list[str]:
        """Of the whole; or else, of a verb, those of the words before its last."""
        before_last = self._keys[:-1] if is_verb else []
        in_terms = _meanings_in_terms(self.language).get(" ".join(before_last), [])
        return self._meanings_of(self._keys) or self._meanings_of(before_last) or in_terms

    def word_by_word(self, output: EnglishLine, is_free: IsFree, kept: list[str] | None) -> Iterator[list[int]]:
        """Where each word is translated or spelt out. If words are `kept`, only those that sound like one are spelt."""
        places = [
            Place(range(i, i + 1), range(j, j + 1))
            for i, word in enumerate(self._words)
            for j in _translating(word.meanings, output, SYNONYM) | _translating(word.in_terms, output, DERIVED)
        ]
        spellable = {i for place in self._spelt(kept) for i in place.words} if kept is not None else None
        if spellable != set():
            places += [one for one in self._spelt(output.tokens) if spellable is None or spellable >= set(one.words)]
        free = [place for place in places if all(map(is_free, place.positions))]
        yield from standing_together(free, len(self._words), Leeway(), output)
        is_personal = not any(word.meanings or word.in_terms or word.key.isascii() for word in self._words)
        if kept is None and len(self._words) > 2 and is_personal:
            # A person's long name may lack its title or first part, but not have another.
            rest = [
                Place(range(one.words.start - 1, one.words.stop - 1), one.positions) for one in free if one.words[0]
            ]
            for found in standing_together(rest, len(self._words) - 1, Leeway(), output):
                if not (found[0] and output.words[found[0] - 1].is_content and is_free(found[0] - 1)):
                    yield found

    def _spelt(self, tokens: list[str]) -> list[Place]:
        """Two words may be written as one on either side, and several of ours may be the letters of an abbreviation."""
        ours = [_sounds(word.key, self.language) for word in self._words]
        keys, english = [key if word_of(key).is_content else "" for key in map(en.key, tokens)], load_language("en")
        theirs = [_sounds(key, english) for key in keys]
        letters = [_sounds(key.upper(), english) if len(key) <= _MOST_LETTERS else "" for key in keys]
        found = _alike(ours, [1], theirs, [1, 2], _LEAST_LIKENESS) + _alike(ours, [2], theirs, [1], _LEAST_OF_SEVERAL)
        return found + _alike(ours, range(2, _MOST_LETTERS + 1), letters, [1], _LEAST_OF_SEVERAL)

    def literally(self, output: EnglishLine, is_free: IsFree) -> Iterator[list[int]]:
        """Where two of the words are translated near each other, or the only one that the lists have."""
        known = [word.meanings for word in self._words if word.meanings]
        of_word = [set(filter(is_free, _translating(meanings, output, SAME))) for meanings in known]
        for first in sorted(set().union(*of_word)):
            near: list[int] = []
            for positions in of_word:
                near += [i for i in range(first, first + _LITERAL_REACH + 1) if i in positions and i not in near][:1]
            if len(near) >= min(2, len(of_word)):
                yield near


expression_of = lru_cache(1 << 14)(Expression)


def _is_needed(meaning: str) -> bool:
    return bool(en.content_stems(meaning)) and en.key(meaning) not in listed("honorifics")


def _translating(meanings: list[str], output: EnglishLine, least: int) -> set[int]:
    single = [word_of(meaning) for meaning in meanings if " " not in meaning and _is_needed(meaning)]
    return {i for meaning in single for i, _ in output.like(meaning, least, is_name=False)}


@lru_cache(1 << 16)
def _sounds(word: str, language: Language) -> str:
    return sounds_of([word], language)[0]


def _alike(
    ours: list[str], our_sizes: Iterable[int], theirs: list[str], their_sizes: Iterable[int], least: float
) -> list[Place]:
    """The runs of words that sound alike, the likest first."""
    (our_runs, our_sounds), (their_runs, their_sounds) = _runs(ours, our_sizes), _runs(theirs, their_sizes)
    if not our_runs or not their_runs:
        return []
    our_rows, their_rows = np.indices((len(our_runs), len(their_runs))).reshape(2, -1)
    jit.expect(len(our_rows) // _PAIRS_PER_CHARACTER)
    found = likeness(our_sounds, their_sounds, our_rows, their_rows)
    if not found.any():
        return []
    own = likeness(our_sounds, our_sounds, np.arange(len(our_runs)), np.arange(len(our_runs)))
    alike = sorted(np.flatnonzero(found >= least * own[our_rows]), key=lambda i: -found[i])
    return [Place(our_runs[our_rows[i]], their_runs[their_rows[i]]) for i in alike]


def _runs(sounds: list[str], sizes: Iterable[int]) -> tuple[list[range], Array]:
    """Words in a row, and their sounds. A number stands alone, since its digits would outweigh any word."""
    runs = [
        range(i, i + size)
        for size in sizes
        for i in range(len(sounds) - size + 1)
        if sounds[i] and (size == 1 or all(map(str.isalpha, sounds[i : i + size])))
    ]
    return runs, as_rows(["".join(sounds[run.start : run.stop]) for run in runs])
