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
from indicmwe.tokens.splitter import INNER_ENTITY, Span, Splitter


class WordTypes:
    def __init__(self, known: KnownWords, splitter: Splitter) -> None:
        self._keys, self._speller, self._splitter = known.language.keys, Speller(known), splitter

    def analyse(self, words: WordText) -> tuple[WordText, WordText, Array]:
        meant, protection = {}, np.zeros(len(words), np.int32)
        which = (~self._splitter.simple.are_plain(words)).nonzero()[0]
        odd = dict(zip(which.tolist(), words.take(which), strict=True)) if len(which) else {}
        with_marks = self._splitter.words_and_marks(odd)
        for i, typed in odd.items():
            word, protection[i] = _meant(typed, with_marks.get(i, []))
            if word != typed:
                meant[i] = word
        spellings, keys, flags = self._keys.analyse(self._speller.repair(words.replaced(meant)))
        # What the finders don't see counts as punctuation for all others, so that no word list or count has it.
        flags[protection & HIDDEN > 0] = PUNCTUATION
        return spellings, keys, flags | protection


def _meant(word: str, spans: list[Span]) -> tuple[str, int]:
    """What a token stands for, and its flags of protection. It has `spans` if it is a word with marks round it."""
    group = group_of(word)
    if group is None:
        return next(filter(is_plain_word, (word[start:end] for start, end in spans)), INNER_ENTITY.sub("", word)), 0
    if group == BLOCKS:
        return word, PROTECTED | HIDDEN | STOP
    if group == NUMBERS:
        return word, PROTECTED
    character = unescaped(word) if group == ESCAPES else ""
    if character and unicodedata.category(character)[0] not in "ZC":
        return character, PROTECTED
    return word, PROTECTED | HIDDEN
