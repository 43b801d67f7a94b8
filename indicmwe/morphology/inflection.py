"""Goes from a dictionary form to its inflections and back, by the endings in `rules/*/language.toml`."""

from collections.abc import Iterator
from functools import cache

from indicmwe.text.keys import fold
from indicmwe.text.language import grammar

_CONSONANTS = frozenset([*map(chr, range(ord("क"), ord("ह") + 1)), *"بپتٹثجچحخدڈذرڑزژسشصضطظعغفقکگلمنھ"])


def _fold_endings(endings: list[str]) -> list[str]:
    # How an ending folds depends on its following a letter.
    return [key[1:] for key in fold(["ا" + ending.replace("0", "") for ending in endings])]


class Inflection:
    """Everything here takes and gives keys."""

    def __init__(self, language: str) -> None:
        tables = grammar(language)
        self.infinitive: str = tables["infinitive"]
        self.plural_endings = frozenset(_fold_endings(tables["unseen"]["plural_endings"].split()))
        self._irregular = {fold([verb])[0]: fold(forms.split()) for verb, forms in tables["irregular"].items()}
        self.irregular_verb = {form: verb for verb, forms in self._irregular.items() for form in forms}
        # For each word class, the most specific first: ending of the lemma, after a consonant only, endings of forms
        self._paradigms: dict[str, list[tuple[str, bool, list[str]]]] = {}
        self._sources: dict[str, dict[str, list[tuple[str, bool]]]] = {}
        for word_class, table in tables["endings"].items():
            self._paradigms[word_class], self._sources[word_class] = [], {}
            for left in sorted(table, key=len, reverse=True):
                ending, *forms = _fold_endings([left.removeprefix("C"), *table[left].split()])
                self._paradigms[word_class].append((ending, left.startswith("C"), forms))
                for form in forms:
                    self._sources[word_class].setdefault(form, []).append((ending, left.startswith("C")))
        self.endings = {name: tuple(sorted(sources, key=len, reverse=True)) for name, sources in self._sources.items()}

    def forms(self, lemma: str, word_class: str) -> list[str]:
        """The inflections of a word of this class; none if it has no dictionary form's ending."""
        for ending, after_consonant, forms in self._paradigms[word_class]:
            stem = lemma[: len(lemma) - len(ending)]
            if stem and lemma.endswith(ending) and (not after_consonant or stem[-1] in _CONSONANTS):
                regular = [stem + form for form in forms]
                if word_class != "verb":
                    return regular
                owner = self.irregular_verb.get
                return [form for form in regular if owner(form, lemma) == lemma] + self._irregular.get(lemma, [])
        return []

    def singulars(self, word: str) -> list[str]:
        """The nouns that this word could be an inflection of."""
        if not word.endswith(self.endings["noun"]):
            return []
        return [word.removesuffix(old) + new for old, new in self.analyses(word, "noun") if len(word) > len(old) + 1]

    def analyses(self, word: str, word_class: str) -> Iterator[tuple[str, str]]:
        """Each ending the word may have, longest first, with the ending of the dictionary form it implies."""
        sources = self._sources[word_class]
        for cut in range(max(1, len(word) - len(self.endings[word_class][0])), len(word) + 1):
            for ending, after_consonant in sources.get(word[cut:], ()):
                consonant = word[cut - 1] in _CONSONANTS
                # A verb's stem decides between its two sets of endings.
                if consonant == after_consonant or (word_class != "verb" and consonant):
                    yield word[cut:], ending


@cache
def inflection(language: str) -> Inflection:
    return Inflection(language)
