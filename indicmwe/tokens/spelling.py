"""Repairs words as `rules/spelling.toml` describes, so that they are looked up as the words that were meant."""

import re
from itertools import islice, product

from indicmwe.core.data import data_pattern
from indicmwe.core.word_text import WordText
from indicmwe.tokens.known_words import KnownWords

_MOST_VARIANTS = 16
_LONGEST_WORD = 40
_RARE, _TIMES_COMMONER = 10, 50  # a word that is seen less often is mistyped if another is so much commoner


class Speller:
    def __init__(self, known: KnownWords) -> None:
        self._known, language = known, known.language
        tables, path = language.tables("spelling.toml"), language.file("spelling.toml")
        self._respellings, self._ambiguous, self._confused = (
            [(data_pattern(typed, path), meant) for typed, meant in tables[name].items()]
            for name in ("respellings", "ambiguous", "confused")
        )

    def repair(self, words: WordText) -> WordText:
        text = "\n" + words.text
        for pattern, replacement in self._respellings:
            text = pattern.sub(replacement, text)
        words = words.rewritten(text[1:])
        if self._ambiguous:
            words = words.replaced(self._settled(words))
        return words.replaced(self._mended(words)) if self._confused else words

    def _settled(self, words: WordText) -> dict[int, str]:
        """The words that have ambiguous letters, by their indices."""
        variants = {i: _variants(words.word(i), choices) for i, choices in _choices(words, self._ambiguous).items()}
        return {i: word for i, (_, word) in self._commonest(variants).items()}

    def _mended(self, words: WordText) -> dict[int, str]:
        """The words in which letters were confused, by their indices."""
        choices = _choices(words, self._confused)
        typed = {i: words.word(i) for i in choices}
        own = dict(zip(typed, self._known.counts(list(typed.values())), strict=True))
        variants = {
            i: _variants(word, {at: word[at] + letters for at, letters in choices[i].items()})[1:]
            for i, word in typed.items()
            if own[i] < _RARE
        }
        commonest = self._commonest(variants)
        return {i: word for i, (count, word) in commonest.items() if count >= _TIMES_COMMONER * (own[i] + 1)}

    def _commonest(self, variants: dict[int, list[str]]) -> dict[int, tuple[int, str]]:
        """Of each list, with its count. Of equals, the first."""
        counts = iter(self._known.counts([word for words in variants.values() for word in words]))
        return {
            i: max(((next(counts), word) for word in words), key=lambda pair: pair[0]) for i, words in variants.items()
        }


def _choices(words: WordText, rules: list[tuple[re.Pattern[str], str]]) -> dict[int, dict[int, str]]:
    """For each word that a rule fits, the letters that may stand at each place."""
    found: dict[int, dict[int, str]] = {}
    for pattern, letters in rules:
        for i, at in words.matches(pattern):
            if words.ends[i] - words.starts[i] <= _LONGEST_WORD:
                found.setdefault(i, {}).setdefault(at, letters)
    return found


def _variants(word: str, choices: dict[int, str]) -> list[str]:
    ways = product(*(choices.get(at, letter) for at, letter in enumerate(word)))
    return list(map("".join, islice(ways, _MOST_VARIANTS)))
