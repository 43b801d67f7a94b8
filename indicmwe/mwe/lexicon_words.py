"""Which words in a text can stand for a word of a lexicon entry."""

from collections import defaultdict
from functools import cached_property

from indicmwe.morphology.inflection import inflection
from indicmwe.text.keys import fold
from indicmwe.text.language import grammar, word_list

# How freely a word of an entry inflects.
FIXED = 0  # a name or abbreviation
NOUN = 1  # takes a noun's endings
AGREEING = 2  # takes a noun's or adjective's endings or, if it looks like an infinitive, a verb's
ANY_NUMBER = 3  # the same, and a plural may also turn up as a singular
VERB = 4  # the verb that ends an entry


class Symbols:
    """A symbol is a number for an entry's word and the way it inflects."""

    def __init__(self, language: str) -> None:
        self._language, self._inflection = language, inflection(language)
        self._ids: dict[tuple[str, int], int] = {}
        self.ways: list[int] = []
        self._non_joining = grammar(language)["matching"]["non_joining_letters"]
        self._prefixes = word_list(language, "separable_prefixes")
        self._stand_ins = {key: [key] for key in word_list(language, "postpositions")}
        for group in grammar(language)["matching"]["equivalents"]:
            self._stand_ins |= dict.fromkeys(keys := fold(group.split()), keys)
        self._stand_ins |= dict.fromkeys(word_list(language, "reflexives"), sorted(word_list(language, "possessives")))

    def id(self, key: str, way: int) -> int:
        symbol = self._ids.setdefault((key, way), len(self.ways))
        if symbol == len(self.ways):
            self.ways.append(way)
        return symbol

    @cached_property
    def of_form(self) -> dict[str, list[int]]:
        """The symbols that each key can stand for, the exact ones first. Ask only once all symbols are made."""
        symbols = defaultdict(list)
        for (key, _), symbol in self._ids.items():
            symbols[key].append(symbol)
        for (key, way), symbol in self._ids.items():
            for form in set(self._forms(key, way)) - {key} if way else ():
                symbols[form].append(symbol)
        return dict(symbols)

    def _forms(self, key: str, way: int) -> list[str]:
        forms = self._inflection.forms
        if way == VERB:
            return forms(key, "verb") or [form for form, verb in self._inflection.irregular_verb.items() if verb == key]
        if way == NOUN:
            return forms(key, "noun")
        if key in self._stand_ins:
            return self._stand_ins[key]
        found = forms(key, "noun") + forms(key, "adjective") + forms(key, "verb")
        if way == ANY_NUMBER:
            for singular in self._inflection.singulars(key):
                found += [singular, *forms(singular, "noun"), *forms(singular, "adjective")]
        return found

    @cached_property
    def _vector_forms(self) -> frozenset[str]:
        verbs = word_list(self._language, "vector_verbs")
        return frozenset(form for verb in verbs for form in self._inflection.forms(verb, "verb"))

    def halves(self, key: str) -> tuple[str, str]:
        """Two words written as one, with a hyphen or with Urdu's space left out; a vector verb counts as ""."""
        known = self.of_form
        if "-" in key:
            first, _, second = key.partition("-")
            return (first, second) if first in known and second in known else ("", "")
        for cut in range(1, len(key) - 1) if self._non_joining else ():
            first, second = key[:cut], key[cut:]
            if first[-1] == "ی":  # in a key, bari ye inside a word is ی
                first = first[:-1] + "ے"
            if first in known and (first[-1] in self._non_joining or first in self._prefixes):
                if second in self._vector_forms and first + self._inflection.infinitive in known:
                    return first, ""
                if second in known:
                    return first, second
        return "", ""
