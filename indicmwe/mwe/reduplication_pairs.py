"""Decides from two words alone whether they are a reduplication, and of which type."""

import re
from functools import cache
from typing import NamedTuple

from indicmwe.core.data import read_toml
from indicmwe.core.mwe import Label
from indicmwe.mwe.reduplication_lexicon import COMPOUND_TAGS, Entry, PairLexicon
from indicmwe.text.keys import fold
from indicmwe.text.language import grammar, word_list

REPEAT, ECHO = "MWE_RP", "MWE_ECH"


class Verdict(NamedTuple):
    label: Label
    doubtful: bool = False  # then the parts of speech must bear it out


class Syllabled(NamedTuple):
    """A word cut round its first vowel, which is empty where it is not written."""

    onset: str
    vowel: str
    tail: str


class PairJudge:
    """Everything here takes keys."""

    def __init__(self, language: str) -> None:
        tables = read_toml("rules", language, "reduplication.toml")
        sounds = tables["sounds"]
        self.lexicon = PairLexicon(language)
        self.words = {name: frozenset(fold(words.split())) for name, words in tables["words"].items()}
        self._vowels, self._conjunctive = sounds["vowels"], sounds["conjunctive"]
        self._echo_onsets, self._echo_vowels = sounds["echo_onsets"], sounds["echo_vowels"]
        self._full_vowels = sounds["full_vowels"]
        self._onset = re.compile("\n" + sounds["onset"])
        self._syllable = re.compile(f"({sounds['onset']}|)([{self._vowels}]?)(.*)", re.DOTALL)
        self._infinitive = grammar(language)["infinitive"]
        self._vector_verbs = word_list(language, "vector_verbs")
        self._letters = word_list(language, "letter_names")
        self._postpositions = word_list(language, "postpositions")
        self._function_words = self.words["never_doubled"].union(
            self._postpositions, self._letters, word_list(language, "particles"), word_list(language, "clause_openers")
        )

    def signatures(self, keys: list[str]) -> tuple[list[int], list[int]]:
        """Two hashes of each word. A word shares the first with its echoes and the second with its repeats."""
        text = "\n".join(["", *keys, ""]).replace(self._conjunctive + "\n", "\n")
        for letter, spelt_out in self._full_vowels.items():
            text = text.replace("\n" + letter, "\n" + spelt_out)
        rhymes, vowels = self._onset.sub("\n", text).split("\n")[1:-1], self._vowels
        return (
            [hash(key if rhyme in vowels else rhyme) for key, rhyme in zip(keys, rhymes, strict=True)],
            [hash(key[:1] + rhyme.lstrip(vowels)) for key, rhyme in zip(keys, rhymes, strict=True)],
        )

    def judge(self, first: str, second: str, hyphenated: bool) -> Verdict | None:
        if not hyphenated and first == second and first in self._function_words:
            return None
        bare = second if first.endswith(self._conjunctive) else second.removesuffix(self._conjunctive) or second
        if entry := self.lexicon.find(first, second) or (bare != second and self.lexicon.find(first, bare)):
            return Verdict(self._label(entry)) if hyphenated or self._agree(entry, first, bare) else None
        if first == second:
            if len(first) == 1 or first in self._letters:
                return None
            return Verdict(Label(REPEAT, "rule", "full"), doubtful=not hyphenated)
        if first == bare:
            return Verdict(Label(REPEAT, "rule", "partial"), doubtful=not hyphenated)
        if first in self._function_words or second in self._function_words or bare in self.words["never_echoes"]:
            return None
        return self._judge_sounds(self._cut(first), self._cut(bare), hyphenated)

    def _judge_sounds(self, word: Syllabled, copy: Syllabled, hyphenated: bool) -> Verdict | None:
        if word.tail != copy.tail or not word.tail:
            return None
        if word.vowel == copy.vowel:
            if copy.onset in self._echo_onsets[:2] or hyphenated:
                return Verdict(Label(ECHO, "rule", "partial"), doubtful=copy.onset not in self._echo_onsets)
        elif word.onset == copy.onset and copy.vowel in self._echo_vowels and hyphenated:
            return Verdict(Label(REPEAT, "rule", "partial"), doubtful=True)
        return None

    def _cut(self, key: str) -> Syllabled:
        match = self._syllable.match(self._full_vowels.get(key[0], key[0]) + key[1:])
        assert match
        return Syllabled(*match.groups())

    def _label(self, entry: Entry) -> Label:
        if entry.type == "semantic":
            tag = COMPOUND_TAGS[entry.word_class]
        else:
            tag = REPEAT if self._cut(entry.first).onset == self._cut(entry.second).onset else ECHO
        return Label(tag, "lexicon", entry.type, entry.expression)

    def _agree(self, entry: Entry, first: str, second: str) -> bool:
        """Whether two words are inflected alike: आते जाते is a pair, and आ जाते a verb with its vector."""
        if entry.word_class == "verb" and first + self._infinitive == entry.first:
            return second + self._infinitive == entry.second and entry.second not in self._vector_verbs
        if entry.word_class == "noun" or entry.first[-1] != entry.second[-1]:
            return True
        return len({self._full_vowels.get(word[-1], word)[-1] for word in (first, second)}) == 1


@cache
def pair_judge(language: str) -> PairJudge:
    return PairJudge(language)
