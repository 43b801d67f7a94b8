"""Repairs words as `rules/spelling.toml` describes, so that they are looked up as the words that were meant."""

import re
from itertools import islice, product

from indicmwe.core.data import data_pattern
from indicmwe.core.word_text import WordText, word_lines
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

    def repair(self, words: list[str]) -> list[str]:
        text = typed = "\n" + word_lines(words)
        for pattern, replacement in self._respellings:
            text = pattern.sub(replacement, text)
        repaired = list(words) if text == typed else text.split("\n")[1:-1]
        self._settle_ambiguous(repaired)
        self._mend_confused(repaired)
        return repaired

    def _settle_ambiguous(self, words: list[str]) -> None:
        variants = {i: _variants(words[i], choices) for i, choices in _choices(words, self._ambiguous).items()}
        for i, (_, word) in self._commonest(variants).items():
            words[i] = word

    def _mend_confused(self, words: list[str]) -> None:
        choices = _choices(words, self._confused)
        own = dict(zip(choices, self._known.counts([words[i] for i in choices]), strict=True))
        variants = {
            i: _variants(words[i], {at: words[i][at] + letters for at, letters in choices[i].items()})[1:]
            for i in choices
            if own[i] < _RARE
        }
        for i, (count, word) in self._commonest(variants).items():
            if count >= _TIMES_COMMONER * (own[i] + 1):
                words[i] = word

    def _commonest(self, variants: dict[int, list[str]]) -> dict[int, tuple[int, str]]:
        """Of each list, with its count. Of equals, the first."""
        counts = iter(self._known.counts([word for words in variants.values() for word in words]))
        return {
            i: max(((next(counts), word) for word in words), key=lambda pair: pair[0]) for i, words in variants.items()
        }


def _choices(words: list[str], rules: list[tuple[re.Pattern[str], str]]) -> dict[int, dict[int, str]]:
    """For each word that a rule fits, the letters that may stand at each place."""
    found: dict[int, dict[int, str]] = {}
    text = WordText.of(words if rules else [])
    for pattern, letters in rules:
        for i, at in text.matches(pattern):
            if len(words[i]) <= _LONGEST_WORD:
                found.setdefault(i, {}).setdefault(at, letters)
    return found


def _variants(word: str, choices: dict[int, str]) -> list[str]:
    ways = product(*(choices.get(at, letter) for at, letter in enumerate(word)))
    return list(map("".join, islice(ways, _MOST_VARIANTS)))
