"""Goes from a dictionary form to its inflections and back, by the endings in `rules/*/language.toml`."""

from functools import cache
from typing import NamedTuple

from indicmwe.core.data import Tables
from indicmwe.language.language import Language


class Ending(NamedTuple):
    old: str  # of an inflected form
    new: str  # of its dictionary form
    after_consonant: bool  # whether it may follow one
    after_other: bool


class Inflection:
    """Everything here takes and gives keys."""

    def __init__(self, language: Language, tables: Tables) -> None:
        """`tables` is as `[inflection]` in language.toml."""
        fold, self.consonants = language.fold, frozenset(tables["consonants"])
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
        self.endings: dict[str, list[Ending]] = {}  # the longest first
        self._by_last_letter: dict[tuple[str, str], list[Ending]] = {}
        for word_class, table in tables["endings"].items():
            self._paradigms[word_class], endings = [], []
            for left in sorted(table, key=len, reverse=True):
                ending, *forms = fold_endings([left.removeprefix("C"), *table[left].split()])
                is_bound = left.startswith("C")
                self._paradigms[word_class].append((ending, is_bound, forms))
                # A verb's stem decides between its two sets of endings.
                endings += [Ending(form, ending, is_bound or word_class != "verb", not is_bound) for form in forms]
            self.endings[word_class] = sorted(endings, key=lambda ending: -len(ending.old))
        self._noun_endings = tuple({ending.old for ending in self.endings.get("noun", ())})

    def _endings_in(self, letter: str, word_class: str) -> list[Ending]:
        """Those that a word with this last letter may have."""
        if (letter, word_class) not in self._by_last_letter:
            endings = self.endings.get(word_class, ())
            self._by_last_letter[letter, word_class] = [one for one in endings if one.old[-1:] in ("", letter)]
        return self._by_last_letter[letter, word_class]

    def is_infinitive(self, word: str) -> bool:
        return bool(self.infinitive) and word.endswith(self.infinitive)

    def forms(self, lemma: str, word_class: str) -> list[str]:
        """The inflections of a word of this class; none if it has no dictionary form's ending."""
        for ending, after_consonant, forms in self._paradigms[word_class]:
            if lemma.endswith(ending, 1) and (not after_consonant or lemma[-len(ending) - 1] in self.consonants):
                stem = lemma.removesuffix(ending)
                regular = [stem + form for form in forms]
                if word_class != "verb":
                    return regular
                owner = self.irregular_verb.get
                return [form for form in regular if owner(form, lemma) == lemma] + self._irregular.get(lemma, [])
        return []

    def singulars(self, word: str) -> list[str]:
        """The nouns that this word could be an inflection of."""
        if not word.endswith(self._noun_endings):
            return []
        return [word.removesuffix(old) + new for old, new in self.analyses(word, "noun") if len(word) > len(old) + 1]

    def analyses(self, word: str, word_class: str) -> list[tuple[str, str]]:
        """Each ending the word may have, longest first, with the ending of the dictionary form it implies."""
        return [
            (old, new)
            for old, new, after_consonant, after_other in self._endings_in(word[-1:], word_class)
            if word.endswith(old, 1) and (after_consonant if word[-len(old) - 1] in self.consonants else after_other)
        ]


@cache
def inflection(language: Language) -> Inflection:
    """By today's data, which lexicons follow. The lemmatiser follows what its model was trained with."""
    return Inflection(language, language.grammar["inflection"])
