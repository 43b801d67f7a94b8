"""Gives a word its dictionary form: from a table learnt from a corpus or, for unseen words, by its ending."""

from functools import cache

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, code_points
from indicmwe.core.hashing import EMPTY_HASH, hash_on
from indicmwe.core.tables import row_of
from indicmwe.core.word_text import WordText
from indicmwe.crf.word_facts import WordFacts
from indicmwe.language.language import Language
from indicmwe.model.file import LemmaTable
from indicmwe.morphology.dictionary import Dictionary
from indicmwe.morphology.inflection import Ending
from indicmwe.morphology.listed import IRREGULAR_FORMS, KNOWN_VERBS, in_class
from indicmwe.tokens.vocabulary import Lemmas, Readings

_NONE = -1
# How the words of one POS are treated. The classes are those of `ListedLemmas`.
_METHOD = np.dtype(
    [
        ("own_class", np.int64),
        ("irregular_class", np.int64),  # is asked next
        ("guessed_class", np.int64),  # is asked for the word with its ending changed
        ("first_ending", np.int64),
        ("end_ending", np.int64),
        ("is_verb", np.int64),
    ]
)
_ENDING = np.dtype(
    [
        ("old", np.int64),  # where it starts among the letters of all endings
        ("new", np.int64),  # where that of the dictionary form does, which comes next
        ("end", np.int64),
        ("after_consonant", np.int64),
        ("after_other", np.int64),
        ("merit", np.int64),  # of changing it though that gives no known word; 0: never
    ]
)


class Lemmatiser:
    def __init__(self, language: Language, table: LemmaTable, facts: WordFacts | None = None) -> None:
        self.dictionary = Dictionary(language, table, facts or WordFacts())
        self._keys, self._inflection, self._listed = language.keys, self.dictionary.inflection, self.dictionary.listed
        self._is_consonant = np.bincount(code_points("".join(self._inflection.consonants)), minlength=1) > 0
        self._endings: list[Ending] = []
        merits, stretches = [], {}
        for word_class, endings in self._inflection.endings.items():
            stretches[word_class] = len(self._endings), len(self._endings) + len(endings)
            self._endings += endings
            merits += self._merits(endings, word_class)
        self._letters = code_points("".join(ending.old + ending.new for ending in self._endings))
        self._ending_rows, at = np.zeros(len(merits), _ENDING), 0
        for index, (old, new, *contexts) in enumerate(self._endings):
            self._ending_rows[index] = at, at + len(old), at + len(old + new), *contexts, merits[index]
            at += len(old + new)

        self._methods = np.zeros(len(language.pos), _METHOD)
        for pos, (tag, word_class) in enumerate(zip(language.pos.tags, language.pos.class_of, strict=True)):
            is_verb = word_class == "verb"
            classes = (word_class, IRREGULAR_FORMS, KNOWN_VERBS) if is_verb else [word_class] * 3
            stretch = (0, 0) if tag == "NNP" else stretches.get(word_class, (0, 0))
            self._methods[pos] = *map(self._listed.class_id, classes), *stretch, is_verb

    def _merits(self, endings: list[Ending], word_class: str) -> list[int]:
        """A verb's longest ending is likeliest. Other words lose only a plural ending, and gain the shortest."""
        if word_class == "verb":
            return list(range(len(endings), 0, -1))
        plurals = [ending for ending in endings if ending.old in self._inflection.plural_endings]
        plurals.sort(key=lambda ending: (-len(ending.old), len(ending.new)))
        return [len(plurals) - plurals.index(ending) if ending in plurals else 0 for ending in endings]

    def lemmatise(self, keys: WordText, spellings: WordText, pos: Array) -> Lemmas:
        listed, endings = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
        is_dotted, table = self._keys.are_dotted(spellings), self._listed.table
        grammar = self._methods, self._ending_rows, self._letters, self._is_consonant
        _analyse(keys.codes, keys.bounds, pos, is_dotted, grammar, table.slots, table.shift, listed, endings)

        known, guessed = listed.nonzero()[0], (endings != _NONE).nonzero()[0]
        if not len(places := np.concatenate([known, guessed])):
            return Lemmas([], [], [])
        lemmas, lemma_keys = self._listed.lemmas(listed[known]), keys.take(places).words
        if len(guessed):
            changes = map(self._endings.__getitem__, endings[guessed].tolist())
            lemmas += map(self._change_ending, lemma_keys[len(known) :], spellings.take(guessed), changes)
        if changed := [i for i, lemma in enumerate(lemmas) if lemma != lemma_keys[i]]:
            for i, key in zip(changed, self._keys.fold([lemmas[i] for i in changed]), strict=True):
                lemma_keys[i] = key
        return Lemmas(places.tolist(), lemmas, lemma_keys)

    def _change_ending(self, key: str, spelling: str, ending: Ending) -> str:
        """Keep the user's spelling of the stem, nuktas and all, where the ending can be found in it."""
        old, new = ending[:2]
        cut = len(spelling) - len(old)
        is_spelt_so = spelling[cut:].translate(self._inflection.alike) == old
        return (spelling[:cut] if is_spelt_so else key.removesuffix(old)) + new


@jit.kernel
def _analyse(
    codes: Array,
    bounds: Array,
    pos: Array,
    is_dotted: Array,
    grammar: tuple[Array, Array, Array, Array],
    slots: Array,
    shift: np.uint64,
    listed: Array,
    changed_endings: Array,
) -> None:
    """Give each key the number of its listed lemma, or else the ending to change, or neither."""
    methods, endings, letters, is_consonant = grammar
    for i in range(len(pos)):
        start, end, method = bounds[i], bounds[i + 1] - 1, methods[pos[i]]
        whole = hash_on(EMPTY_HASH, codes, start, end)
        listed[i], changed_endings[i] = row_of(in_class(whole, method["own_class"]), slots, shift), _NONE
        if listed[i]:
            listed[i] *= not is_dotted[i]  # an abbreviation keeps its mark
            continue
        listed[i] = row_of(in_class(whole, method["irregular_class"]), slots, shift)
        best_merit = 0
        for index in range(method["first_ending"], 0 if listed[i] else method["end_ending"]):
            ending = endings[index]
            cut, letter = end, ending["new"]
            while letter > ending["old"] and cut > start and codes[cut - 1] == letters[letter - 1]:
                cut, letter = cut - 1, letter - 1
            if letter > ending["old"] or cut == start:
                continue
            follows_consonant = codes[cut - 1] < len(is_consonant) and is_consonant[codes[cut - 1]]
            if not (ending["after_consonant"] if follows_consonant else ending["after_other"]):
                continue
            guess = hash_on(hash_on(EMPTY_HASH, codes, start, cut), letters, ending["new"], ending["end"])
            number = row_of(in_class(guess, method["guessed_class"]), slots, shift)
            if number and (method["is_verb"] or not listed[i]):  # a verb's shortest ending wins, and else the longest
                listed[i] = number
            # A stem of one letter is a last resort, and only for a verb.
            merit = ending["merit"] * (len(endings) + 1 if cut > start + 1 else method["is_verb"])
            if merit > best_merit:
                best_merit, changed_endings[i] = merit, index
        if listed[i]:
            changed_endings[i] = _NONE


def dictionary_of(readings: Readings, language: Language) -> Dictionary:
    """An empty one if the lemmas came from elsewhere."""
    return getattr(readings.lemmatiser, "dictionary", None) or _empty_dictionary(language)


@cache
def _empty_dictionary(language: Language) -> Dictionary:
    return Dictionary(language, {}, WordFacts())
