"""Gives a word its dictionary form: from a table learnt from a corpus or, for unseen words, by its ending."""

from functools import cache

from indicmwe.crf.word_facts import WordFacts
from indicmwe.language.language import Language
from indicmwe.model.file import LemmaTable
from indicmwe.morphology.dictionary import Dictionary
from indicmwe.tokens.vocabulary import Readings


class Lemmatiser:
    def __init__(self, language: Language, table: LemmaTable, facts: WordFacts | None = None) -> None:
        self.dictionary = Dictionary(language, table, facts or WordFacts())
        self._fold, self._marks = language.fold, language.keys.abbreviation_marks
        self._class_of = language.pos.class_of
        self._inflection = self.dictionary.inflection
        self._known = [table.get(word_class, {}) for word_class in self._class_of]
        # For each POS, how a word must end if it is to be guessed at. An irregular verb may end in anything.
        self._last_letters = [
            ("",) if name == "verb" else self._inflection.last_letters(name) for name in self._class_of
        ]
        self._last_letters[language.pos.ids["NNP"]] = ()
        verbs = [*table.get("verb", {}).items(), *self._inflection.irregular_verb.items()]
        spelt = list({lemma or key: None for key, lemma in verbs})
        self._verbs = dict(zip(self._fold(spelt), spelt, strict=True))

    def lemmatise(self, keys: list[str], spellings: list[str], pos: list[int]) -> tuple[list[str], list[str]]:
        """The lemmas, and their keys."""
        known, last_letters = self._known, self._last_letters
        # Most words are neither listed nor inflected, and are their own lemmas.
        others = [i for i, key in enumerate(keys) if key in known[pos[i]] or key.endswith(last_letters[pos[i]])]
        lemmas, lemma_keys = spellings.copy(), keys.copy()
        for i in others:
            lemmas[i] = self._lemma(keys[i], spellings[i], pos[i])
        changed = [i for i in others if lemmas[i] is not spellings[i] and lemmas[i] != keys[i]]
        for i, key in zip(changed, self._fold([lemmas[i] for i in changed]) if changed else (), strict=True):
            lemma_keys[i] = key
        return lemmas, lemma_keys

    def _lemma(self, key: str, spelling: str, pos: int) -> str:
        known, word_class = self._known[pos], self._class_of[pos]
        if (lemma := known.get(key)) is not None:
            return spelling if spelling.endswith(self._marks) else lemma or key
        if word_class == "verb":
            return self._unseen_verb(key, spelling)
        if not (analyses := self._inflection.analyses(key, word_class)):
            return spelling
        for old, new in analyses:
            guess = key.removesuffix(old) + new
            if guess in known:
                return known[guess] or guess
        plurals = [pair for pair in analyses if pair[0] in self._inflection.plural_endings and key[: -len(pair[0]) - 1]]
        if plurals:
            return self._change_ending(key, spelling, *min(plurals, key=lambda pair: (-len(pair[0]), len(pair[1]))))
        return spelling

    def _unseen_verb(self, key: str, spelling: str) -> str:
        if verb := self._inflection.irregular_verb.get(key):
            return self._verbs[verb]
        analyses = self._inflection.analyses(key, "verb")
        for old, new in reversed(analyses):
            if verb := self._verbs.get(key.removesuffix(old) + new):
                return verb
        plausible = [(old, new) for old, new in analyses if len(key) > len(old) + 1] or analyses
        return self._change_ending(key, spelling, *plausible[0]) if plausible else spelling

    def _change_ending(self, key: str, spelling: str, old: str, new: str) -> str:
        """Keep the user's spelling of the stem, nuktas and all, where the ending can be found in it."""
        cut = len(spelling) - len(old)
        is_spelt_so = spelling[cut:].translate(self._inflection.alike) == old
        return (spelling[:cut] if is_spelt_so else key.removesuffix(old)) + new


def dictionary_of(readings: Readings, language: Language) -> Dictionary:
    """An empty one if the lemmas came from elsewhere."""
    return getattr(readings.lemmatiser, "dictionary", None) or _empty_dictionary(language)


@cache
def _empty_dictionary(language: Language) -> Dictionary:
    return Dictionary(language, {}, WordFacts())
