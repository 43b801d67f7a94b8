"""Which words in a text can stand for a word of a lexicon entry."""

from collections import defaultdict
from typing import NamedTuple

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


class Symbol(NamedTuple):
    key: str
    inflects: int
    is_no_verb: bool = False  # it matches no word that was tagged a verb
    opens: str | None = None  # the list whose entries begin with it; so no list changes another's nodes


class Symbols:
    """A symbol is a number for an entry's word and how it inflects."""

    def __init__(self, language: Language) -> None:
        self._language, self._inflection = language, inflection(language)
        self.ids: dict[Symbol, int] = {}
        self._stand_ins = {key: [key] for key in language.words("postpositions")}
        for group in language.grammar["matching"]["equivalents"]:
            both_ways, _, in_text_only = group.partition(">")
            self._stand_ins |= dict.fromkeys(
                language.fold(both_ways.split()), language.fold(f"{both_ways} {in_text_only}".split())
            )
        self._stand_ins |= dict.fromkeys(language.words("reflexives"), sorted(language.words("possessives")))

    def id(self, symbol: Symbol) -> int:
        return self.ids.setdefault(symbol, len(self.ids))

    def of_form(self) -> dict[str, list[int]]:
        """The symbols that each key can stand for, the exact ones first."""
        symbols, alike = defaultdict(list), defaultdict(list)
        for symbol, number in self.ids.items():
            symbols[symbol.key].append(number)
            alike[symbol.key, symbol.inflects].append(number)
        for (key, inflects), numbers in alike.items():
            for form in sorted(set(self._forms(key, inflects)) - {key}) if inflects else ():
                symbols[form] += numbers
        merged: dict[str, list[int]] = defaultdict(list)
        for form, of_spelling in zip(
            respell(self._language, WordText.of(list(symbols))), symbols.values(), strict=True
        ):
            merged[form] += of_spelling
        return merged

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
