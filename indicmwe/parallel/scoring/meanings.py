"""What an MWE's own words say about its translation: their meanings in the word lists, and their sounds."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.finders.lexicon.file import expression_keys, read_lexicon
from indicmwe.language.language import Language, load_language
from indicmwe.language.recognition import language_of_text
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.parallel import english as en
from indicmwe.parallel.scoring.search import Leeway, Place, standing_together
from indicmwe.parallel.scoring.sentence import EnglishLine
from indicmwe.parallel.scoring.words import SAME, SYNONYM, listed, word_of
from indicmwe.parallel.sides import sounds_of
from indicmwe.parallel.sounds import as_rows, likeness

_WORD_LISTS = ("english.tsv", "meanings.tsv")
_BETWEEN_SENSES = re.compile(r"[,;|/]| or ")
_REMARK = re.compile(r"\([^()]*\)")
_LEAST_LIKENESS, _LEAST_OF_TWO = 0.6, 0.75  # as a share of that with itself: of a word, and of two as one
_LITERAL_REACH = 6  # tokens from one word of an idiom to the last

IsFree = Callable[[int], bool]


class SourceWord(NamedTuple):
    key: str
    meanings: list[str]


def senses(gloss: str) -> list[str]:
    """A gloss in another script, such as the parts of a samaas, has none."""
    parts = map(str.strip, _BETWEEN_SENSES.split(_REMARK.sub("", gloss)))
    return [part for part in parts if part and not has_non_latin_letters(part)]


def word_lists(language: Language) -> list[Path]:
    return [path for path in map(language.file, _WORD_LISTS) if path.exists()]


@cache
def _meanings(language: Language) -> dict[str, list[str]]:
    entries = [entry for path in word_lists(language) for entry in read_lexicon(path)]
    meanings: dict[str, list[str]] = defaultdict(list)
    for key, entry in zip(expression_keys([entry.expression for entry in entries], language), entries, strict=True):
        meanings[key] += senses(entry.gloss)
    return dict(meanings)


class Expression:
    """The words of an MWE's citation form."""

    def __init__(self, lemma: str) -> None:
        self.language = language_of_text(lemma)
        self._keys = expression_keys([lemma], self.language)[0].split()
        words = (SourceWord(key, self._meanings_of([key])) for key in self._keys if any(map(str.isalnum, key)))
        # Those that mean "of" or "Mr" need no word of their own.
        self._words = [word for word in words if not word.meanings or any(map(_is_needed, word.meanings))]

    def _meanings_of(self, keys: list[str]) -> list[str]:
        return _meanings(self.language).get(" ".join(keys), [])

    def meanings(self, *, is_verb: bool) -> list[str]:
        """Of the whole; or else, of a verb, those of the words before its last."""
        return self._meanings_of(self._keys) or self._meanings_of(self._keys[:-1] if is_verb else [])

    def word_by_word(self, output: EnglishLine, is_free: IsFree, kept: list[str] | None) -> Iterator[list[int]]:
        """Where each word is translated or spelt out. If words are `kept`, only those that sound like one are spelt."""
        places = [
            Place(range(i, i + 1), range(j, j + 1))
            for i, word in enumerate(self._words)
            for j in _translating(word, output, SYNONYM)
        ]
        spellable = {i for place in self._spelt(kept) for i in place.words} if kept is not None else None
        if spellable != set():
            places += [one for one in self._spelt(output.tokens) if spellable is None or spellable >= set(one.words)]
        free = [place for place in places if all(map(is_free, place.positions))]
        yield from standing_together(free, len(self._words), Leeway(), output)
        if kept is None and len(self._words) > 2 and not any(word.meanings for word in self._words):
            # A person's long name may lack its title or first part, but not have another.
            rest = [
                Place(range(one.words.start - 1, one.words.stop - 1), one.positions) for one in free if one.words[0]
            ]
            for found in standing_together(rest, len(self._words) - 1, Leeway(), output):
                if not (found[0] and output.words[found[0] - 1].is_content and is_free(found[0] - 1)):
                    yield found

    def _spelt(self, tokens: list[str]) -> list[Place]:
        """One or two of our words against one or two of the tokens, since names are cut in many ways."""
        ours, our_sounds = _runs(sounds_of([word.key for word in self._words], self.language))
        english = [key if word_of(key).is_content else "" for key in map(en.key, tokens)]
        theirs, their_sounds = _runs(sounds_of(english, load_language("en")))
        our_rows, their_rows = np.indices((len(ours), len(theirs))).reshape(2, -1)
        found = likeness(our_sounds, their_sounds, our_rows, their_rows)
        own = likeness(our_sounds, our_sounds, np.arange(len(ours)), np.arange(len(ours)))
        least = own * [_LEAST_LIKENESS if len(words) == 1 else _LEAST_OF_TWO for words in ours]
        alike = np.flatnonzero((found > 0) & (found >= least[our_rows]))
        pairs = [(ours[our_rows[i]], theirs[their_rows[i]]) for i in alike[np.argsort(-found[alike], kind="stable")]]
        return [Place(words, positions) for words, positions in pairs if len(words) + len(positions) < 4]

    def literally(self, output: EnglishLine, is_free: IsFree) -> Iterator[list[int]]:
        """Where two of the words are translated near each other, or the only one that the lists have."""
        of_word = [set(filter(is_free, _translating(word, output, SAME))) for word in self._words if word.meanings]
        for first in sorted(set().union(*of_word)):
            near: list[int] = []
            for positions in of_word:
                near += [i for i in range(first, first + _LITERAL_REACH + 1) if i in positions and i not in near][:1]
            if len(near) >= min(2, len(of_word)):
                yield near


expression_of = lru_cache(1 << 14)(Expression)


def _is_needed(meaning: str) -> bool:
    return bool(en.content_stems(meaning)) and en.key(meaning) not in listed("honorifics")


def _translating(word: SourceWord, output: EnglishLine, least: int) -> set[int]:
    single = [word_of(meaning) for meaning in word.meanings if " " not in meaning and _is_needed(meaning)]
    return {i for meaning in single for i, how in output.like(meaning, is_name=False) if how >= least}


def _runs(sounds: list[str]) -> tuple[list[range], Array]:
    """Each word that has sounds, and each two such in a row unless one is a number."""
    runs = [range(i, i + 1) for i, one in enumerate(sounds) if one]
    runs += [range(i, i + 2) for i, two in enumerate(pairwise(sounds)) if all(map(str.isalpha, two))]
    return runs, as_rows(["".join(sounds[run.start : run.stop]) for run in runs])
