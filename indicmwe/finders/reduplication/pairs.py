"""Decides from two words alone whether they are a reduplication, and of which type."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, Arrays, code_points
from indicmwe.core.data import data_pattern
from indicmwe.core.mwe import Label
from indicmwe.core.word_text import LINE_END, WordText, has_ending
from indicmwe.finders.reduplication.listed import COMPOUND_TAGS, ListedPair, PairLexicon
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection

REPEAT, ECHO = "MWE_RP", "MWE_ECH"
DASHES = "-\u2010\u2011\u2012\u2013\u2014\u2212"
# What tells at a glance that two words are no pair.
SIGNATURE = np.dtype(
    [
        ("skeleton", np.int32),
        ("rhyme", np.int32),
        ("echoed_rhyme", np.int32),  # -1 unless the word starts as an echo does
        ("has_dash", np.int32),
        ("as_first", np.int64),  # with the next, as in `PairLexicon.masks`
        ("as_second", np.int64),
    ]
)
_CODES = 0x2FFF  # the highest code point that signatures tell apart
_HASH_BITS = (1 << 31) - 1
_DASH_WEIGHT = 1 << 40  # more than the letters of a word add up to


class Verdict(NamedTuple):
    label: Label  # without a tag where that depends on the first word's part of speech
    doubtful: bool = False  # names and numbers may look like this by chance


class Syllabled(NamedTuple):
    """A word cut round its first vowel, which is empty where it is not written."""

    onset: str
    vowel: str
    tail: str


class PairJudge:
    """Everything here takes keys."""

    def __init__(self, language: Language) -> None:
        tables = language.tables("reduplication.toml")
        sounds, path = tables["sounds"], language.file("reduplication.toml")
        self.lexicon = PairLexicon(language)
        self.words = {name: frozenset(language.fold(words.split())) for name, words in tables["words"].items()}
        self._vowels, self._conjunctive = sounds["vowels"], sounds["conjunctive"]
        self._echo_onsets, self._echo_vowels = sounds["echo_onsets"], sounds["echo_vowels"]
        self._full_vowels = sounds["full_vowels"]
        self._sound_word, self._opposite_prefixes = (
            data_pattern(sounds["sound_word"], path),
            sounds["opposite_prefixes"],
        )
        self._weights = np.arange(_CODES + 1) ** 3 % 1_000_003 + 1
        self._weights.put(code_points("\n" + self._vowels + sounds["silent"]), 0, mode="clip")
        self._weights[code_points(DASHES)] = _DASH_WEIGHT
        self._conjunctive_codes = code_points(self._conjunctive)
        self._starts_echo = np.zeros(_CODES + 1, bool)
        self._starts_echo.put([ord(onset[0]) for onset in self._echo_onsets if onset], True, mode="clip")
        vowel = f"[{re.escape(self._vowels)}]?" if self._vowels else ""
        self._syllable = data_pattern(f"(?s)(?P<onset>{sounds['onset']}|)(?P<vowel>{vowel})(?P<tail>.*)", path)
        self._infinitive = inflection(language).infinitive
        self._vector_verbs = language.words("vector_verbs")
        self._letters = language.words("letter_names")
        self._postpositions = language.words("postpositions")
        self.function_words = self.words["never_doubled"].union(
            self._postpositions, self._letters, language.words("particles")
        )

    def signatures(self, keys: WordText) -> Array:
        """Hashes of each word's consonants: all of them, which a repeat shares, and those that an echo keeps."""
        rows, sounds = np.empty(len(keys), SIGNATURE), (self._weights, self._starts_echo, self._conjunctive_codes)
        _sign(keys.codes, keys.bounds, sounds, rows)
        return rows

    def judge(self, first: str, second: str, hyphenated: bool) -> Verdict | None:
        grammatical = first in self.function_words or second in self.function_words
        if first == second and grammatical and not hyphenated:
            return None
        bare = second if first.endswith(self._conjunctive) else second.removesuffix(self._conjunctive) or second
        entry = self.lexicon.find(first, second) or (self.lexicon.find(first, bare) if bare != second else None)
        if entry and (first != bare or first == second):
            return Verdict(self._label(entry)) if hyphenated or self._agree(entry, first, bare) else None
        if first == bare:
            if len(first) == 1 or (first == second and first in self._letters):
                return None
            kind = "partial" if first != second else "onomatopoeic" if self._sound_word.search(first) else "full"
            return Verdict(Label(REPEAT, "rule", kind), doubtful=not hyphenated)
        if grammatical:
            return None
        if hyphenated and second.endswith(first) and second.removesuffix(first) in self._opposite_prefixes:
            return Verdict(Label("", "rule", "semantic"))
        if bare in self.words["never_echoes"] or first[-1] != bare[-1]:
            return None
        return self._judge_sounds(self._cut(first), self._cut(bare), hyphenated)

    def _judge_sounds(self, word: Syllabled, copy: Syllabled, hyphenated: bool) -> Verdict | None:
        if word.tail != copy.tail or not word.tail:
            return None
        if word.vowel == copy.vowel and (hyphenated or copy.onset in self._echo_onsets):
            return Verdict(Label(ECHO, "rule", "partial"), doubtful=copy.onset not in self._echo_onsets)
        if word.onset == copy.onset and copy.vowel in self._echo_vowels:
            # Unhyphenated, घूम घाम is safe; कम काम and जीता जाता are two words each.
            distinctive = word.vowel and (len(word.tail) > 2 or word.tail[-1] not in self._vowels)
            if hyphenated or distinctive:
                return Verdict(Label(REPEAT, "rule", "partial"), doubtful=True)
        return None

    def _cut(self, key: str) -> Syllabled:
        match = self._syllable.match(self._full_vowels.get(key[0], key[0]) + key[1:])
        assert match
        return Syllabled(*match.group("onset", "vowel", "tail"))

    def tag_by_sound(self, first: str, second: str) -> str:
        return REPEAT if self._cut(first).onset == self._cut(second).onset else ECHO

    def _label(self, entry: ListedPair) -> Label:
        tag = COMPOUND_TAGS[entry.word_class] if entry.type == "semantic" else self.tag_by_sound(*entry[:2])
        return Label(tag, "lexicon", entry.type, entry.expression)

    def _agree(self, entry: ListedPair, first: str, second: str) -> bool:
        """Whether two words are inflected alike: आते जाते is a pair, and आ जाते a verb with its vector."""
        if entry.word_class == "verb" and self._infinitive and first + self._infinitive == entry.first:
            return second + self._infinitive == entry.second and entry.second not in self._vector_verbs
        if entry.word_class == "noun" or entry.first[-1] != entry.second[-1]:
            return True
        return len({self._full_vowels.get(word[-1], word)[-1] for word in (first, second)}) == 1


@jit.kernel
def _sign(codes: Array, bounds: Array, sounds: Arrays, rows: Array) -> None:
    weights, starts_echo, conjunctive = sounds
    for i in range(len(rows)):
        start, end, skeleton = bounds[i], bounds[i + 1] - 1, 0
        if has_ending(codes, start, end, conjunctive, 0, len(conjunctive)):
            end -= len(conjunctive)
        for at in range(start, end):
            skeleton += weights[min(codes[np.uint64(at)], np.uint32(_CODES))]
        first, row = min(codes[start], np.uint32(_CODES)) if start < end else np.uint32(LINE_END), rows[i]
        row["skeleton"], row["rhyme"] = skeleton & _HASH_BITS, skeleton - weights[first] & _HASH_BITS
        row["echoed_rhyme"], row["has_dash"] = row["rhyme"] if starts_echo[first] else -1, skeleton >= _DASH_WEIGHT


@cache
def pair_judge(language: Language) -> PairJudge:
    return PairJudge(language)
