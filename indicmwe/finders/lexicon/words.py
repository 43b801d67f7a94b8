"""Which words in a text can stand for a word of a lexicon entry."""

from collections import defaultdict
from collections.abc import Container

from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection

# How freely a word of an entry inflects.
FIXED = 0  # a name or abbreviation
NOUN = 1  # takes a noun's endings
AGREEING = 2  # takes a noun's or adjective's endings
ANY_NUMBER = 3  # the same, and a plural may also turn up as a singular
VERB = 4


def respell(language: Language, keys: list[str]) -> list[str]:
    """Fold keys further, in ways that are safe only when several words must match."""
    text = "\n".join(keys)
    for old, new in language.grammar["matching"]["respellings"].items():
        text = text.replace(old, new)
    return text.split("\n") if keys else []


class Symbols:
    """A symbol is a number for an entry's word and how it inflects."""

    def __init__(self, language: Language) -> None:
        self._language, self._inflection = language, inflection(language)
        self._ids: dict[tuple[str, int], int] = {}
        self.inflects: list[int] = []
        self._stand_ins = {key: [key] for key in language.words("postpositions")}
        for group in language.grammar["matching"]["equivalents"]:
            both_ways, _, in_text_only = group.partition(">")
            self._stand_ins |= dict.fromkeys(
                language.fold(both_ways.split()), language.fold(f"{both_ways} {in_text_only}".split())
            )
        self._stand_ins |= dict.fromkeys(language.words("reflexives"), sorted(language.words("possessives")))

    def id(self, key: str, inflects: int) -> int:
        symbol = self._ids.setdefault((key, inflects), len(self.inflects))
        if symbol == len(self.inflects):
            self.inflects.append(inflects)
        return symbol

    def of_form(self) -> dict[str, list[int]]:
        """The symbols that each key can stand for, the exact ones first."""
        symbols = defaultdict(list)
        for (key, _), symbol in self._ids.items():
            symbols[key].append(symbol)
        for (key, inflects), symbol in self._ids.items():
            for form in sorted(set(self._forms(key, inflects)) - {key}) if inflects else ():
                symbols[form].append(symbol)
        merged: dict[str, list[int]] = defaultdict(list)
        for form, of_spelling in zip(respell(self._language, list(symbols)), symbols.values(), strict=True):
            merged[form] += of_spelling
        return merged

    def _forms(self, key: str, inflects: int) -> list[str]:
        forms = self._inflection.forms
        if inflects == VERB:
            return forms(key, "verb") or [form for form, verb in self._inflection.irregular_verb.items() if verb == key]
        if inflects == NOUN:
            return forms(key, "noun")
        if key in self._stand_ins:
            return self._stand_ins[key]
        found = forms(key, "noun") + forms(key, "adjective")
        if not self._inflection.infinitive:  # then nothing tells which of an entry's words are verbs
            found += forms(key, "verb")
        if inflects == ANY_NUMBER:
            for singular in self._inflection.singulars(key):
                found += [singular, *forms(singular, "noun"), *forms(singular, "adjective")]
        return found


class Joins:
    """Takes apart two words written as one: with a hyphen, or with Urdu's space left out."""

    def __init__(self, language: Language, known: Container[str]) -> None:
        self._known, self._infinitive = known, inflection(language).infinitive
        self._prefixes = language.words("separable_prefixes")
        self._non_joining = language.grammar["matching"]["non_joining_letters"]
        self._final_letters = {inner: last for last, inner in language.grammar["matching"]["medial_letters"].items()}
        verbs = language.words("vector_verbs") if self._non_joining else ()
        self._vector_forms = {form for verb in verbs for form in inflection(language).forms(verb, "verb")}

    def halves(self, key: str) -> tuple[str, str]:
        """The second is "" for a vector verb; both are if the key is not two known words."""
        known = self._known
        if "-" in key:
            first, _, second = key.partition("-")
            return (first, second) if first in known and second in known else ("", "")
        for cut in range(1, len(key) - 1) if self._non_joining else ():
            first, second = key[:cut], key[cut:]
            if first[-1] in self._final_letters:
                first = first[:-1] + self._final_letters[first[-1]]
            if first in known and (first[-1] in self._non_joining or first in self._prefixes):
                if second in self._vector_forms and first + self._infinitive in known:
                    return first, ""
                if second in known:
                    return first, second
        return "", ""
