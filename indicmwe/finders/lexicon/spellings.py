"""Spellings that a lexicon forgives: letters that vary, and two words written as one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, code_points, ranges
from indicmwe.core.word_text import WordText, word_lines
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection

_LONGEST_JOIN = 30  # letters before the cut
_NONE = np.empty(0, np.int64)


def respell(language: Language, keys: list[str]) -> list[str]:
    """Fold keys further, in ways that are safe only when several words must match."""
    text = "\n".join(keys)
    for old, new in language.grammar["matching"]["respellings"].items():
        text = text.replace(old, new)
    return text.split("\n") if keys else []


class _Cuts(NamedTuple):
    """Where keys may come apart, in the order of a text that has one on each line."""

    owners: Array  # the index of the key
    places: Array  # where the first word ends in that text
    at_hyphen: Array


class Joins:
    """Takes apart two words written as one: with a hyphen, or with Urdu's space left out."""

    def __init__(self, language: Language, forms_of: Callable[[list[str]], Array]) -> None:
        """`forms_of` gives each key's number in a lexicon, or 0."""
        self._forms_of, self._infinitive = forms_of, inflection(language).infinitive
        self._prefixes = list(map(code_points, language.words("separable_prefixes")))
        self._non_joining = language.grammar["matching"]["non_joining_letters"]
        medial_letters = language.grammar["matching"]["medial_letters"].items()
        self._final_letters = {inner: last for last, inner in medial_letters if len(inner) == 1}
        self._may_end_word = code_points("".join([*self._non_joining, *self._final_letters]))
        verbs = language.words("vector_verbs") if self._non_joining else ()
        self._vector_forms = {form for verb in verbs for form in inflection(language).forms(verb, "verb")}

    def halves(self, keys: list[str]) -> tuple[Array, Array, Array]:
        """The indices of the keys that are two known words, and their two forms. The second is 0 for a vector verb."""
        lines = word_lines(keys)
        if not keys or not (self._non_joining or "-" in lines):
            return _NONE, _NONE, _NONE
        text = WordText(lines, code_points(lines))
        cuts = self._cuts(text)
        if not len(cuts.owners):
            return _NONE, _NONE, _NONE
        first_words = self._first_words(text, cuts)
        firsts = self._forms_of(first_words)
        known = firsts.nonzero()[0]
        owners, at_hyphen = cuts.owners[known], cuts.at_hyphen[known]
        second_words = text.cut(cuts.places[known] + at_hyphen, text.ends[owners])
        seconds = self._forms_of(second_words)
        is_vector = np.fromiter(map(self._vector_forms.__contains__, second_words), bool, len(known)) & ~at_hyphen
        if len(vectors := is_vector.nonzero()[0]):
            is_vector[vectors] = self._forms_of([first_words[i] + self._infinitive for i in known[vectors].tolist()])
        good = (is_vector | (seconds > 0)).nonzero()[0]
        joined, earliest = np.unique(owners[good], return_index=True)
        return joined, firsts[known[good[earliest]]], np.where(is_vector, 0, seconds)[good[earliest]]

    def _cuts(self, text: WordText) -> _Cuts:
        """A second word has two letters or more. A key that has a hyphen is cut only at the first."""
        may_cut, is_hyphen = np.zeros(len(text.codes), bool), text.codes == ord("-")
        if self._non_joining:
            room = np.clip(text.ends - text.starts - 2, 0, _LONGEST_JOIN)
            inner = ranges(text.starts, room)
            may_cut[inner + 1] = np.isin(text.codes[inner], self._may_end_word, kind="table")
            for prefix in self._prefixes:
                starts = text.starts[(text.codes[text.starts] == prefix[0]) & (room >= len(prefix))]
                is_prefixed = (text.codes[starts[:, None] + np.arange(len(prefix))] == prefix).all(1)
                may_cut[starts[is_prefixed] + len(prefix)] = True
        for i in set(text.word_at(is_hyphen.nonzero()[0]).tolist()):
            may_cut[text.starts[i] : text.ends[i]] = False
            may_cut[text.text.index("-", text.starts[i])] = True
        places = may_cut.nonzero()[0]
        return _Cuts(text.word_at(places), places, is_hyphen[places])

    def _first_words(self, text: WordText, cuts: _Cuts) -> list[str]:
        """Each with its last letter as it is written at the end of a word."""
        words, lasts = text.cut(text.starts[cuts.owners], cuts.places), text.codes[cuts.places - 1]
        for inner, final in self._final_letters.items():
            for i in ((lasts == ord(inner)) & ~cuts.at_hyphen).nonzero()[0].tolist():
                words[i] = words[i][:-1] + final
        return words
