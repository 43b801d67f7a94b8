"""Gives each new word type its clean spelling, key and flags."""

import unicodedata

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.word_text import WordText
from indicmwe.language.flags import HIDDEN, PROTECTED, PUNCTUATION, STOP
from indicmwe.tokens.known_words import KnownWords
from indicmwe.tokens.protected import BLOCKS, ESCAPES, NUMBERS, group_of, unescaped
from indicmwe.tokens.simple_chunks import is_plain_word
from indicmwe.tokens.spelling import Speller
from indicmwe.tokens.splitter import INNER_ENTITY, Splitter


class WordTypes:
    def __init__(self, known: KnownWords, splitter: Splitter) -> None:
        self._keys, self._speller, self._splitter = known.language.keys, Speller(known), splitter

    def analyse(self, words: WordText) -> tuple[WordText, WordText, Array]:
        meant, protection = {}, np.zeros(len(words), np.int32)
        for i in (~self._splitter.simple.are_plain(words)).nonzero()[0].tolist():
            word, protection[i] = self._meant(words[i])
            if word != words[i]:
                meant[i] = word
        spellings, keys, flags = self._keys.analyse(self._speller.repair(words.replaced(meant)))
        # What the finders don't see counts as punctuation for all others, so that no word list or count has it.
        flags[protection & HIDDEN > 0] = PUNCTUATION
        return spellings, keys, flags | protection

    def _meant(self, word: str) -> tuple[str, int]:
        """What a token stands for, and its flags of protection."""
        group = group_of(word)
        if group is None:
            pieces = (word[start:end] for start, end in self._splitter.word_and_marks(word))
            return next(filter(is_plain_word, pieces), INNER_ENTITY.sub("", word)), 0
        if group == BLOCKS:
            return word, PROTECTED | HIDDEN | STOP
        if group == NUMBERS:
            return word, PROTECTED
        character = unescaped(word) if group == ESCAPES else ""
        if character and unicodedata.category(character)[0] not in "ZC":
            return character, PROTECTED
        return word, PROTECTED | HIDDEN
