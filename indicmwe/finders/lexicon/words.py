"""Which words in a text can stand for a word of a lexicon entry."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, groups_in_order, numbered, ranges, row_of_each
from indicmwe.core.word_text import WordText
from indicmwe.finders.lexicon.spellings import respell
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection

# How freely a word of an entry inflects.
FIXED = 0  # a name or abbreviation
NOUN = 1  # takes a noun's endings
AGREEING = 2  # takes a noun's or adjective's endings
ANY_NUMBER = 3  # the same, and a plural may also turn up as a singular
VERB = 4
OBLIQUE = 5  # takes an adjective's endings only; a genitive agrees
HEAD = 6  # takes a noun's endings, in either number
POSSESSIVE = 7  # a genitive, for which a possessive that agrees with it stands: के in मेरे लिए


class Symbols(NamedTuple):
    """A symbol is a number for an entry's word and how it inflects. The arrays have an element for each."""

    distinct_keys: list[str]  # as they first come
    keys: Array  # into those
    inflects: Array
    is_no_verb: Array  # it matches no word that was tagged a verb


class Forms(NamedTuple):
    """The keys in a text that stand for a symbol or more."""

    keys: list[str]
    symbols: Array  # form after form, the exact ones first
    bounds: Array


def forms_of(symbols: Symbols, language: Language) -> Forms:
    # Symbols that differ in nothing else are inflected only once.
    firsts, group_of_symbol = groups_in_order(symbols.keys << 8 | symbols.inflects)
    keys = map(symbols.distinct_keys.__getitem__, symbols.keys[firsts].tolist())
    of_groups = list(map(_Inflector(language).other_forms, keys, symbols.inflects[firsts].tolist()))
    spellings, inflected = numbered(chain(symbols.distinct_keys, chain.from_iterable(of_groups)))
    respelt, form_of_spelling = numbered(respell(language, WordText.of(spellings)))

    # A pair is a spelling and a symbol that it stands for.
    groups, sizes = row_of_each(bounds_of(list(map(len, of_groups)))), np.bincount(group_of_symbol)
    members = group_of_symbol.argsort(kind="stable")[ranges(bounds_of(sizes)[groups], sizes[groups])]
    pair_symbols = np.append(np.arange(len(symbols.keys)), members)
    pair_spellings = np.append(symbols.keys, inflected[len(symbols.distinct_keys) :].repeat(sizes[groups]))
    pair_forms = form_of_spelling[pair_spellings]
    order = (pair_forms << 32 | pair_spellings).argsort(kind="stable")
    return Forms(respelt, pair_symbols[order], bounds_of(np.bincount(pair_forms)))


class _Inflector:
    def __init__(self, language: Language) -> None:
        self._language, self._inflection = language, inflection(language)
        self._stand_ins = {key: [key] for key in language.words("postpositions")}
        for group in language.grammar["matching"]["equivalents"]:
            both_ways, _, in_text_only = group.partition(">")
            self._stand_ins |= dict.fromkeys(
                language.fold(both_ways.split()), language.fold(f"{both_ways} {in_text_only}".split())
            )
        self._stand_ins |= dict.fromkeys(language.words("reflexives"), sorted(language.words("possessives")))

    def other_forms(self, key: str, inflects: int) -> list[str]:
        return [] if inflects == FIXED else sorted(set(self._forms(key, inflects)) - {key})

    def _forms(self, key: str, inflects: int) -> list[str]:
        forms = self._inflection.forms
        if inflects == VERB:
            return forms(key, "verb") or [form for form, verb in self._inflection.irregular_verb.items() if verb == key]
        if inflects == NOUN:
            return forms(key, "noun")
        if inflects == HEAD:
            return [form for word in (key, *self._inflection.singulars(key)) for form in (word, *forms(word, "noun"))]
        if inflects == POSSESSIVE:
            return [word for word in self._language.words("possessives") if word[-1] == key[-1]]
        if key in self._stand_ins:
            return self._stand_ins[key]
        if inflects == OBLIQUE:
            return forms(key, "adjective")
        found = forms(key, "noun") + forms(key, "adjective")
        if not self._inflection.infinitive:  # then nothing tells which of an entry's words are verbs
            found += forms(key, "verb")
        if inflects == ANY_NUMBER:
            for singular in self._inflection.singulars(key):
                found += [singular, *forms(singular, "noun"), *forms(singular, "adjective")]
        return found
