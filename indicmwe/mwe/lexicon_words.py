"""Which words in a text can stand for a word of a lexicon entry."""

from collections import defaultdict
from collections.abc import Container

from indicmwe.morphology.inflection import inflection
from indicmwe.text.keys import fold
from indicmwe.text.language import grammar, word_list

# How freely a word of an entry inflects.
FIXED = 0  # a name or abbreviation
NOUN = 1  # takes a noun's endings
AGREEING = 2  # takes a noun's or adjective's endings
ANY_NUMBER = 3  # the same, and a plural may also turn up as a singular
VERB = 4


def respell(language: str, keys: list[str]) -> list[str]:
    """Fold keys further, in ways that are safe only when several words must match."""
    for old, new in grammar(language)["matching"]["respellings"].items():
        keys = [key.replace(old, new) for key in keys]
    return keys


class Symbols:
    """A symbol is a number for an entry's word and the way it inflects."""

    def __init__(self, language: str) -> None:
        self._language, self._inflection = language, inflection(language)
        self._ids: dict[tuple[str, int], int] = {}
        self.ways: list[int] = []
        self._stand_ins = {key: [key] for key in word_list(language, "postpositions")}
        for group in grammar(language)["matching"]["equivalents"]:
            both_ways, _, in_text_only = group.partition(">")
            self._stand_ins |= dict.fromkeys(fold(both_ways.split()), fold(f"{both_ways} {in_text_only}".split()))
        self._stand_ins |= dict.fromkeys(word_list(language, "reflexives"), sorted(word_list(language, "possessives")))

    def id(self, key: str, way: int) -> int:
        symbol = self._ids.setdefault((key, way), len(self.ways))
        if symbol == len(self.ways):
            self.ways.append(way)
        return symbol

    def of_form(self) -> dict[str, list[int]]:
        """The symbols that each key can stand for, the exact ones first."""
        symbols = defaultdict(list)
        for (key, _), symbol in self._ids.items():
            symbols[key].append(symbol)
        for (key, way), symbol in self._ids.items():
            for form in sorted(set(self._forms(key, way)) - {key}) if way else ():
                symbols[form].append(symbol)
        merged: dict[str, list[int]] = defaultdict(list)
        for form, of_spelling in zip(respell(self._language, list(symbols)), symbols.values(), strict=True):
            merged[form] += of_spelling
        return merged

    def _forms(self, key: str, way: int) -> list[str]:
        forms = self._inflection.forms
        if way == VERB:
            return forms(key, "verb") or [form for form, verb in self._inflection.irregular_verb.items() if verb == key]
        if way == NOUN:
            return forms(key, "noun")
        if key in self._stand_ins:
            return self._stand_ins[key]
        found = forms(key, "noun") + forms(key, "adjective")
        if way == ANY_NUMBER:
            for singular in self._inflection.singulars(key):
                found += [singular, *forms(singular, "noun"), *forms(singular, "adjective")]
        return found


class Joins:
    """Takes apart two words written as one: with a hyphen, or with Urdu's space left out."""

    def __init__(self, language: str, known: Container[str]) -> None:
        self._known, self._infinitive = known, grammar(language)["infinitive"]
        self._prefixes = word_list(language, "separable_prefixes")
        self._non_joining = grammar(language)["matching"]["non_joining_letters"]
        verbs = word_list(language, "vector_verbs") if self._non_joining else ()
        self._vector_forms = {form for verb in verbs for form in inflection(language).forms(verb, "verb")}

    def halves(self, key: str) -> tuple[str, str]:
        """The second is "" for a vector verb; both are if the key is not two known words."""
        known = self._known
        if "-" in key:
            first, _, second = key.partition("-")
            return (first, second) if first in known and second in known else ("", "")
        for cut in range(1, len(key) - 1) if self._non_joining else ():
            first, second = key[:cut], key[cut:]
            if first[-1] == "ی":  # in a key, bari ye inside a word is ی
                first = first[:-1] + "ے"
            if first in known and (first[-1] in self._non_joining or first in self._prefixes):
                if second in self._vector_forms and first + self._infinitive in known:
                    return first, ""
                if second in known:
                    return first, second
        return "", ""
