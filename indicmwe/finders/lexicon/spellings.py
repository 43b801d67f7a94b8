"""Spellings that a lexicon forgives: letters that vary, and two words written as one."""

from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, code_points, ranges
from indicmwe.core.hashing import span_hashes
from indicmwe.core.tables import WordTable
from indicmwe.core.word_text import WordText
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection

_LONGEST_JOIN = 30  # letters before the cut
_NONE = np.empty(0, np.int64)


def respell(language: Language, keys: WordText) -> WordText:
    """Fold keys further, in ways that are safe only when several words must match."""
    for old, new in language.grammar["matching"]["respellings"].items():
        keys = keys.rewritten(keys.text.replace(old, new))
    return keys


class _Cuts(NamedTuple):
    """Where keys may come apart, in the order of a text that has one on each line."""

    owners: Array  # the index of the key
    places: Array  # where the first word ends in that text
    at_hyphen: Array


class Joins:
    """Takes apart two words written as one: with a hyphen, or with Urdu's space left out."""

    def __init__(self, language: Language, forms: WordTable) -> None:
        """`forms` has each key's number in a lexicon, or 0."""
        self._forms, self._infinitive = forms, inflection(language).infinitive
        self._prefixes = list(map(code_points, language.words("separable_prefixes")))
        self._non_joining = language.grammar["matching"]["non_joining_letters"]
        medial_letters = language.grammar["matching"]["medial_letters"].items()
        self._final_letters = {inner: last for last, inner in medial_letters if len(inner) == len(last) == 1}
        self._may_end_word = np.bincount(code_points("".join([*self._non_joining, *self._final_letters])), minlength=1)
        self._may_end_word = np.append(self._may_end_word > 0, False)  # for each code point, and for all higher ones
        verbs = language.words("vector_verbs") if self._non_joining else ()
        self._vector_forms = WordTable.of(
            {form: 1 for verb in verbs for form in inflection(language).forms(verb, "verb")}, bool
        )

    def halves(self, text: WordText, unknown: Array) -> tuple[Array, Array, Array]:
        """Of the keys under the mask `unknown`, the indices of those that are two known words, and their two forms.

        The second is 0 for a vector verb.
        """
        if not (self._non_joining or "-" in text.text) or not len((cuts := self._cuts(text, unknown)).owners):
            return _NONE, _NONE, _NONE
        first_words = self._first_words(text, cuts)
        firsts = self._forms.get(first_words.hashes)
        known = firsts.nonzero()[0]
        owners, at_hyphen = cuts.owners[known], cuts.at_hyphen[known]
        second_words = span_hashes(text.codes, cuts.places[known] + at_hyphen, text.ends[owners])
        seconds, is_vector = self._forms.get(second_words), self._vector_forms.get(second_words) & ~at_hyphen
        if len(vectors := is_vector.nonzero()[0]):
            infinitives = WordText.of([stem + self._infinitive for stem in first_words.take(known[vectors])])
            is_vector[vectors] = self._forms.get(infinitives.hashes)
        good = (is_vector | (seconds > 0)).nonzero()[0]
        joined, earliest = np.unique(owners[good], return_index=True)
        return joined, firsts[known[good[earliest]]], np.where(is_vector, 0, seconds)[good[earliest]]

    def _cuts(self, text: WordText, unknown: Array) -> _Cuts:
        """A second word has two letters or more. A key that has a hyphen is cut only at the first."""
        may_cut, is_hyphen = np.zeros(len(text.codes), bool), text.codes == ord("-")
        if self._non_joining:
            room = np.minimum(np.maximum(text.ends - text.starts - 2, 0), _LONGEST_JOIN) * unknown
            inner = ranges(text.starts, room)
            may_cut[inner + 1] = self._may_end_word.take(text.codes[inner], mode="clip")
            for prefix in self._prefixes:
                starts = text.starts[(text.codes[text.starts] == prefix[0]) & (room >= len(prefix))]
                is_prefixed = (text.codes[starts[:, None] + np.arange(len(prefix))] == prefix).all(1)
                may_cut[starts[is_prefixed] + len(prefix)] = True
        for i in set(text.word_at(is_hyphen.nonzero()[0]).tolist()):
            may_cut[text.starts[i] : text.ends[i]] = False
            may_cut[text.text.index("-", text.starts[i])] = unknown[i]
        places = may_cut.nonzero()[0]
        return _Cuts(text.word_at(places), places, is_hyphen[places])

    def _first_words(self, text: WordText, cuts: _Cuts) -> WordText:
        """Each with its last letter as it is written at the end of a word."""
        words = WordText.cut_from(text.codes, text.starts[cuts.owners], cuts.places)
        lasts = words.ends[~cuts.at_hyphen] - 1
        letters = words.codes[lasts]
        for inner, final in self._final_letters.items():
            words.codes[lasts[letters == ord(inner)]] = ord(final)
        return words
