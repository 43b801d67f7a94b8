"""Gives each new word type its clean spelling, key and flags."""

import unicodedata
from functools import cache

from indicmwe.language.flags import FRAGMENT, HIDDEN, PROTECTED, PUNCTUATION
from indicmwe.tokens.known_words import KnownWords
from indicmwe.tokens.protected import ESCAPES, NUMBERS, group_of, unescaped
from indicmwe.tokens.spelling import Speller
from indicmwe.tokens.splitter import INNER_ENTITY, Splitter, is_plain_mark, is_plain_word


class WordTypes:
    def __init__(self, known: KnownWords, splitter: Splitter) -> None:
        self._keys, self._speller, self._splitter = known.language.keys, Speller(known), splitter

    def analyse(self, words: list[str]) -> tuple[list[str], list[str], list[int]]:
        meant, protection = list(words), {}
        for i, is_plain in enumerate(map(is_plain_word, words)):
            if not is_plain and not is_plain_mark(words[i]):
                meant[i], protection[i] = self._meant(words[i])
        spellings, keys, flags = self._keys.analyse(self._speller.repair(meant))
        for i, added in protection.items():
            # What the finders don't see counts as punctuation for all others, so that no word list or count has it.
            flags[i] = added | PUNCTUATION if added & HIDDEN else flags[i] | added
        for i, spelling in enumerate(spellings):
            if spelling[:1] in _marks() and not flags[i] & HIDDEN:
                flags[i] |= FRAGMENT
        return spellings, keys, flags

    def _meant(self, word: str) -> tuple[str, int]:
        """What a token stands for, and its flags of protection."""
        group = group_of(word)
        if group is None:
            pieces = (word[start:end] for start, end in self._splitter.word_and_marks(word))
            return next(filter(is_plain_word, pieces), INNER_ENTITY.sub("", word)), 0
        if group == NUMBERS:
            return word, PROTECTED
        character = unescaped(word) if group == ESCAPES else ""
        if character and unicodedata.category(character)[0] not in "ZC":
            return character, PROTECTED
        return word, PROTECTED | HIDDEN


@cache
def _marks() -> frozenset[str]:
    """The vowel signs and other marks of the Indic scripts."""
    return frozenset(c for c in map(chr, range(0x900, 0xE00)) if unicodedata.category(c)[0] == "M")
