"""Spellings that a lexicon forgives: letters that vary, and two words written as one."""

from collections.abc import Callable
from itertools import compress, count, repeat
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, code_points, ranges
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
        self._prefixes = tuple(language.words("separable_prefixes"))
        self._non_joining = language.grammar["matching"]["non_joining_letters"]
        medial_letters = language.grammar["matching"]["medial_letters"].items()
        self._final_letters = {inner: last for last, inner in medial_letters if len(inner) == 1}
        self._may_end_word = code_points("".join([*self._non_joining, *self._final_letters]))
        verbs = language.words("vector_verbs") if self._non_joining else ()
        self._vector_forms = {form for verb in verbs for form in inflection(language).forms(verb, "verb")}

    def halves(self, keys: list[str]) -> tuple[Array, Array, Array]:
        """The indices of the keys that are two known words, and their two forms. The second is 0 for a vector verb."""
        text = "\n".join([*keys, ""])
        if not keys or not (self._non_joining or "-" in text):
            return _NONE, _NONE, _NONE
        bounds = bounds_of(np.fromiter(map(len, keys), np.int64, len(keys)) + 1)
        codes = code_points(text)
        cuts = self._cuts(keys, codes, bounds)
        if not len(cuts.owners):
            return _NONE, _NONE, _NONE
        first_words = self._first_words(codes, bounds[cuts.owners], cuts)
        firsts = self._forms_of(first_words)
        known = firsts.nonzero()[0]
        owners, at_hyphen = cuts.owners[known], cuts.at_hyphen[known]
        rests = zip((cuts.places[known] + at_hyphen).tolist(), (bounds[owners + 1] - 1).tolist(), strict=True)
        second_words = [text[start:end] for start, end in rests]
        seconds = self._forms_of(second_words)
        is_vector = np.fromiter(map(self._vector_forms.__contains__, second_words), bool, len(known)) & ~at_hyphen
        if len(vectors := is_vector.nonzero()[0]):
            is_vector[vectors] = self._forms_of([first_words[i] + self._infinitive for i in known[vectors].tolist()])
        good = (is_vector | (seconds > 0)).nonzero()[0]
        joined, earliest = np.unique(owners[good], return_index=True)
        return joined, firsts[known[good[earliest]]], np.where(is_vector, 0, seconds)[good[earliest]]

    def _cuts(self, keys: list[str], codes: Array, bounds: Array) -> _Cuts:
        """A key that has a hyphen is cut only at the first."""
        may_cut = np.zeros(len(codes), bool)
        if self._non_joining:
            letters = np.clip(bounds[1:] - bounds[:-1] - 3, 0, _LONGEST_JOIN)  # a second word has two letters or more
            inner = ranges(bounds[:-1], letters)
            may_cut[inner + 1] = np.isin(codes[inner], self._may_end_word, kind="table")
            for i in compress(count(), map(str.startswith, keys, repeat(self._prefixes))):
                key = keys[i]
                may_cut[[bounds[i] + len(p) for p in self._prefixes if key.startswith(p) and len(p) < len(key) - 1]] = 1
        is_hyphen = codes == ord("-")
        for i in set((bounds.searchsorted(is_hyphen.nonzero()[0], "right") - 1).tolist()):
            may_cut[bounds[i] : bounds[i + 1]] = False
            may_cut[bounds[i] + keys[i].index("-")] = True
        places = may_cut.nonzero()[0]
        return _Cuts(bounds.searchsorted(places, "right") - 1, places, is_hyphen[places])

    def _first_words(self, codes: Array, starts: Array, cuts: _Cuts) -> list[str]:
        """Each with its last letter as it is written at the end of a word."""
        sizes = cuts.places - starts + 1
        letters, breaks = codes[ranges(starts, sizes)], sizes.cumsum() - 1
        letters[breaks] = ord("\n")
        lasts = breaks[~cuts.at_hyphen] - 1
        for inner, final in self._final_letters.items():
            letters[lasts[letters[lasts] == ord(inner)]] = ord(final)
        return str(letters[:-1].data, "utf-32-le", "surrogatepass").split("\n")
