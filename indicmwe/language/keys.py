"""Folds words into the keys that they are looked up by. `rules/keys.toml` explains the steps.

Every step runs on many words joined into one string, which is many times faster than word by word.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property, partial

import indicnlp
import numpy as np
from indicnlp.normalize import indic_normalize

from indicmwe.core import jit
from indicmwe.core.arrays import Array, code_points
from indicmwe.core.data import Tables, data_pattern
from indicmwe.core.errors import InputError
from indicmwe.core.word_text import CharacterTable, WordText, word_lines
from indicmwe.language.flags import CLOSER, DOTTED, FOREIGN, FRAGMENT, HYPHEN, LATIN, NATIVE, NUMBER, PUNCTUATION, STOP
from indicmwe.language.scripts import LATIN_SCRIPT, is_of_script
from indicmwe.language.settled import SettledWords

_FIRST_INDIC = 0x900  # the marks of the Arabic script, which comes before, are no sign of a broken word
_OTHER_DIGIT = re.compile(r"[^\D0-9]")


class Keys:
    def __init__(self, tables: Tables, script: str, source: object = None) -> None:
        self.tables, self._script, self._source = tables, script, source
        self._dropped = data_pattern(tables["drop"], source)
        self._respellings = [(data_pattern(old, source), new) for old, new in tables["respellings"].items()]
        self._punctuation = {mark: key for key, marks in tables["punctuation"].items() for mark in marks}

        settings = dict(tables["normaliser"])
        normaliser = getattr(indic_normalize, f"{settings.pop('script') or script}Normalizer", None)
        # The base class folds only quotation marks and dashes, whichever language it is told.
        self._normalise = (normaliser(**settings) if normaliser else indic_normalize.BaseNormalizer("hi")).normalize

        marks = tables["marks"]
        self.abbreviation_marks = tuple(marks["abbreviation"])
        self._mark_codes = code_points("".join(self.abbreviation_marks))[:, None]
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

    def spellings(self, words: WordText) -> WordText:
        """The clean spelling of each."""
        return words.rewritten(self._clean_lines(words.words) + "\n") if words else words

    def fold(self, words: Sequence[str]) -> list[str]:
        keys = self._respelt(self._normalised(self._clean_lines(words)) + "\n").split("\n")
        if len(keys) <= len(words):
            raise InputError("a pattern removes the line end that follows each word", self._source)
        return list(map(self._punctuation.get, words, keys))

    def analyse(self, words: Sequence[str]) -> tuple[WordText, WordText, Array]:
        """The clean spelling, key and flags of each word."""
        spellings, keys = self.spell_and_fold(typed := WordText.of(words))
        return spellings, keys, self._flags(typed, keys)

    def spell_and_fold(self, typed: WordText) -> tuple[WordText, WordText]:
        """As `spellings` and `fold`, but the words that are settled go only through the language's own patterns."""
        if not jit.is_compiling():  # then sorting the words takes longer than it saves
            return self.spellings(typed), WordText.of(self.fold(typed.words))
        is_unsettled = self._settled.others(typed)
        if with_drops := typed.holding(self._dropped):
            is_unsettled[with_drops] = True
        spellings = normal = typed
        marks = {}
        if len(which := is_unsettled.nonzero()[0]):
            spelt = self.spellings(unsettled := typed.take(which))
            spellings = typed if spelt is unsettled else typed.with_words(which, spelt)
            normal = typed.with_words(which, spelt.rewritten(self._normalised(spelt.text)))
            words = zip(which.tolist(), unsettled, strict=True)
            marks = {i: self._punctuation[word] for i, word in words if word in self._punctuation}
        return spellings, normal.rewritten(self._respelt(normal.text)).replaced(marks)

    @cached_property
    def _settled(self) -> SettledWords:
        steps, named = (self.clean, self._normalised), [*self.tables["lookalikes"], *self._punctuation]
        return SettledWords(self._script, steps, named, [self.tables, indicnlp.__version__])

    def _normalised(self, text: str) -> str:
        return self._normalise(text.lower())

    def _respelt(self, lines: str) -> str:
        for pattern, replacement in self._respellings:
            lines = pattern.sub(replacement, lines)
        return _OTHER_DIGIT.sub(lambda match: str(int(match[0])), lines)

    def are_dotted(self, words: WordText) -> Array:
        """Whether each ends in an abbreviation's mark."""
        return np.logical_or.reduce(words.codes[words.ends - 1] == self._mark_codes)

    def _flags(self, typed: WordText, folded: WordText) -> Array:
        """A word is of the kind of its first letter or digit."""
        flags = self._flags_of_characters.of(folded.codes[folded.starts]).astype(np.int32)
        marks = (flags == PUNCTUATION).nonzero()[0].tolist()
        flags[self.are_dotted(typed)] |= DOTTED
        for i in marks:
            key = folded.word(i)
            others = (flag for flag in map(self._flag_of_character, key) if flag != PUNCTUATION)
            flags[i] = next(others, PUNCTUATION | self._flags_of_mark.get(key, 0)) & ~FRAGMENT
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
