"""Folds words into the keys that they are looked up by. `rules/keys.toml` explains the steps.

Every step runs on many words joined into one string, which is many times faster than word by word.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from indicnlp.normalize import indic_normalize

from indicmwe.core.arrays import Array, code_points
from indicmwe.core.data import Tables, data_pattern
from indicmwe.core.word_text import CharacterTable, WordText, word_lines
from indicmwe.language.flags import CLOSER, DOTTED, FOREIGN, FRAGMENT, HYPHEN, LATIN, NATIVE, NUMBER, PUNCTUATION, STOP
from indicmwe.language.scripts import LATIN_SCRIPT, is_of_script

NUKTA_CLASS, VIRAMA_CLASS = 7, 9  # Unicode's combining classes for them, in every script
_FIRST_INDIC = 0x900  # the marks of the Arabic script, which comes before, are no sign of a broken word
_OTHER_DIGIT = re.compile(r"[^\D0-9]")


class Keys:
    def __init__(self, tables: Tables, script: str, source: object = None) -> None:
        self.tables, self._script = tables, script
        self._dropped = data_pattern(tables["drop"], source)
        self._respellings = [(data_pattern(old, source), new) for old, new in tables["respellings"].items()]
        self._punctuation = {mark: key for key, marks in tables["punctuation"].items() for mark in marks}

        settings = dict(tables["normaliser"])
        normaliser = getattr(indic_normalize, f"{settings.pop('script') or script}Normalizer", None)
        # The base class folds only quotation marks and dashes, whichever language it is told.
        self._normalise = (normaliser(**settings) if normaliser else indic_normalize.BaseNormalizer("hi")).normalize

        marks = tables["marks"]
        self.abbreviation_marks = tuple(marks["abbreviation"])
        self._flags_of_mark = (
            {"-": HYPHEN} | dict.fromkeys(marks["stops"], STOP) | dict.fromkeys(marks["closers"], CLOSER)
        )
        self._flag_of_character = cache(self._classify)
        self._flags_of_characters = CharacterTable(self._classify)

    def clean(self, text: str) -> str:
        """The text without invisible marks, presentation forms and look-alike letters."""
        return self._clean_lines(text.split("\n"))

    def _clean_lines(self, lines: Sequence[str]) -> str:
        # Line by line, since a line that is normal already is passed at once.
        text = self._dropped.sub("", word_lines(list(map(partial(unicodedata.normalize, "NFKC"), lines)))[:-1])
        for typed, meant in self.tables["lookalikes"].items():
            text = text.replace(typed, meant)
        return text

    def fold(self, words: Sequence[str]) -> list[str]:
        return self._spellings_and_keys(words)[1]

    def analyse(self, words: list[str]) -> tuple[list[str], list[str], Array]:
        """The clean spelling, key and flags of each word."""
        spellings, keys = self._spellings_and_keys(words)
        # Most words are their own spelling and key; one string then serves for all three, in memory and in cache.
        spellings = [word if word == spelling else spelling for word, spelling in zip(words, spellings, strict=True)]
        keys = [word if word == key else key for word, key in zip(words, keys, strict=True)]
        return spellings, keys, self._flags(words, keys)

    def _spellings_and_keys(self, words: Sequence[str]) -> tuple[list[str], list[str]]:
        spelt = self._clean_lines(words)
        text = self._normalise(spelt.lower()) + "\n"
        for pattern, replacement in self._respellings:
            text = pattern.sub(replacement, text)
        keys = _OTHER_DIGIT.sub(lambda match: str(int(match[0])), text).split("\n")[: len(words)]
        return spelt.split("\n")[: len(words)], list(map(self._punctuation.get, words, keys))

    def _flags(self, words: list[str], keys: list[str]) -> Array:
        """A word is of the kind of its first letter or digit."""
        typed, folded = WordText.of(words), WordText.of(keys)
        flags = self._flags_of_characters.of(folded.codes[folded.starts]).astype(np.int32)
        is_dotted = (typed.codes[typed.ends - 1] == code_points("".join(self.abbreviation_marks))[:, None]).any(0)
        marks = (flags == PUNCTUATION).nonzero()[0].tolist()
        flags[is_dotted] |= DOTTED
        for i in marks:
            others = (flag for flag in map(self._flag_of_character, keys[i]) if flag != PUNCTUATION)
            flags[i] = next(others, PUNCTUATION | self._flags_of_mark.get(keys[i], 0)) & ~FRAGMENT
        return flags

    def _classify(self, character: str) -> int:
        category = unicodedata.category(character)[0]
        if category == "N":
            return NUMBER
        if category not in "LM":
            return PUNCTUATION
        if is_of_script(character, self._script):
            return NATIVE | FRAGMENT if category == "M" and ord(character) >= _FIRST_INDIC else NATIVE
        return LATIN if is_of_script(character, LATIN_SCRIPT) else FOREIGN
