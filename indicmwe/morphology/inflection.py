"""Goes from a dictionary form to its inflections and back, by the endings in `rules/*/language.toml`."""

from functools import cache, lru_cache

from indicmwe.core.data import Tables
from indicmwe.language.language import Language


class Inflection:
    """Everything here takes and gives keys."""

    def __init__(self, language: Language, tables: Tables) -> None:
        """`tables` is as `[inflection]` in language.toml."""
        fold, self._consonants = language.fold, frozenset(tables["consonants"])
        self.alike = str.maketrans(tables["alike"])

        def fold_endings(endings: list[str]) -> list[str]:
            # How an ending folds depends on its following a letter.
            return [key[1:] for key in fold([tables["stem_letter"] + ending.replace("0", "") for ending in endings])]

        self.infinitive: str = tables["infinitive"]
        self.plural_endings = frozenset(fold_endings(tables["plural_endings"].split()))
        self._irregular = {fold([verb])[0]: fold(forms.split()) for verb, forms in tables["irregular"].items()}
        self.irregular_verb = {form: verb for verb, forms in self._irregular.items() for form in forms}
        # For each word class, the most specific first: ending of the lemma, after a consonant only, endings of forms
        self._paradigms: dict[str, list[tuple[str, bool, list[str]]]] = {}
        self._sources: dict[str, dict[str, list[tuple[str, bool]]]] = {}
        for word_class, table in tables["endings"].items():
            self._paradigms[word_class], self._sources[word_class] = [], {}
            for left in sorted(table, key=len, reverse=True):
                ending, *forms = fold_endings([left.removeprefix("C"), *table[left].split()])
                self._paradigms[word_class].append((ending, left.startswith("C"), forms))
                for form in forms:
                    self._sources[word_class].setdefault(form, []).append((ending, left.startswith("C")))
        self._tails = {
            name: {ending[cut:] for ending in sources for cut in range(len(ending))}
            for name, sources in self._sources.items()
        }
        self._analyses = lru_cache(1 << 14)(self._analyses_of_tail)

    def is_infinitive(self, word: str) -> bool:
        return bool(self.infinitive) and word.endswith(self.infinitive)

    def last_letters(self, word_class: str) -> tuple[str, ...]:
        """A word that ends in none of these has no analyses."""
        return tuple({ending[-1:] for ending in self._sources.get(word_class, ())})

    def forms(self, lemma: str, word_class: str) -> list[str]:
        """The inflections of a word of this class; none if it has no dictionary form's ending."""
        for ending, after_consonant, forms in self._paradigms[word_class]:
            stem = lemma[: len(lemma) - len(ending)]
            if stem and lemma.endswith(ending) and (not after_consonant or stem[-1] in self._consonants):
                regular = [stem + form for form in forms]
                if word_class != "verb":
                    return regular
                owner = self.irregular_verb.get
                return [form for form in regular if owner(form, lemma) == lemma] + self._irregular.get(lemma, [])
        return []

    def singulars(self, word: str) -> list[str]:
        """The nouns that this word could be an inflection of."""
        return [word.removesuffix(old) + new for old, new in self.analyses(word, "noun") if len(word) > len(old) + 1]

    def analyses(self, word: str, word_class: str) -> tuple[tuple[str, str], ...]:
        """Each ending the word may have, longest first, with the ending of the dictionary form it implies."""
        tails, length = self._tails.get(word_class), 1
        if not tails:
            return ()
        while word[-length:] in tails and length < len(word):
            length += 1
        return self._analyses(word[-length:], word_class)

    def _analyses_of_tail(self, tail: str, word_class: str) -> tuple[tuple[str, str], ...]:
        sources, found = self._sources.get(word_class, {}), []
        for cut in range(1, len(tail) + 1):
            for ending, after_consonant in sources.get(tail[cut:], ()):
                consonant = tail[cut - 1] in self._consonants
                # A verb's stem decides between its two sets of endings.
                if consonant == after_consonant or (word_class != "verb" and consonant):
                    found.append((tail[cut:], ending))
        return tuple(found)


@cache
def inflection(language: Language) -> Inflection:
    """By today's data, which lexicons follow. The lemmatiser follows what its model was trained with."""
    return Inflection(language, language.grammar["inflection"])
