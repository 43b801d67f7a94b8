"""Which words in a text can stand for a word of a lexicon entry."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from indicmwe.core.arrays import Array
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

_LONGEST_JOIN = 30  # letters before the cut


class Symbol(NamedTuple):
    key: str
    inflects: int
    is_no_verb: bool = False  # it matches no word that was tagged a verb
    opens: str | None = None  # the list whose entries begin with it; so no list changes another's nodes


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
        for form, of_spelling in zip(respell(self._language, list(symbols)), symbols.values(), strict=True):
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


class Joins:
    """Takes apart two words written as one: with a hyphen, or with Urdu's space left out."""

    def __init__(self, language: Language, forms_of: Callable[[list[str]], Array]) -> None:
        """`forms_of` gives each key's number in a lexicon, or 0."""
        self._forms_of, self._infinitive = forms_of, inflection(language).infinitive
        self._prefixes = tuple(language.words("separable_prefixes"))
        self._non_joining = language.grammar["matching"]["non_joining_letters"]
        self._final_letters = {inner: last for last, inner in language.grammar["matching"]["medial_letters"].items()}
        self._may_end_word = re.compile("|".join(map(re.escape, [*self._non_joining, *self._final_letters])))
        verbs = language.words("vector_verbs") if self._non_joining else ()
        self._vector_forms = {form for verb in verbs for form in inflection(language).forms(verb, "verb")}

    def halves(self, keys: list[str]) -> dict[int, tuple[int, int]]:
        """By its index, the two forms of each key that is two known words. The second is 0 for a vector verb."""
        cuts = [(i, *cut) for i, key in enumerate(keys) if self._non_joining or "-" in key for cut in self._cuts(key)]
        if not cuts:
            return {}
        firsts = self._forms_of([first for _, first, _ in cuts])
        cuts = [cuts[i] for i in firsts.nonzero()[0].tolist()]
        seconds = self._forms_of([second for _, _, second in cuts]).tolist()
        stems = self._forms_of([first + self._infinitive for _, first, _ in cuts]).tolist()
        found: dict[int, tuple[int, int]] = {}
        for (i, _, rest), first, second, is_stem in zip(cuts, firsts[firsts > 0].tolist(), seconds, stems, strict=True):
            has_vector = is_stem and rest in self._vector_forms and "-" not in keys[i]
            if has_vector or second:
                found.setdefault(i, (first, 0 if has_vector else second))
        return found

    def _cuts(self, key: str) -> list[tuple[str, str]]:
        if "-" in key:
            return [key.partition("-")[::2]]
        places = [match.end() for match in self._may_end_word.finditer(key, 0, min(len(key) - 2, _LONGEST_JOIN))]
        if key.startswith(self._prefixes):
            places = sorted({*places, *(len(p) for p in self._prefixes if key.startswith(p) and len(p) < len(key) - 1)})
        final = self._final_letters.get
        return [(key[: cut - 1] + final(key[cut - 1], key[cut - 1]), key[cut:]) for cut in places]
