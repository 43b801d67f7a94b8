"""Gives a word its dictionary form: from a table learnt from a corpus or, for unseen words, by its ending."""

from functools import cache

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, Arrays, code_points
from indicmwe.core.hashing import EMPTY_HASH, hash_on
from indicmwe.core.stretches import copy_row
from indicmwe.core.tables import KeyArrays, row_of
from indicmwe.core.word_text import LINE_END, WordText, has_ending
from indicmwe.crf.word_facts import WordFacts
from indicmwe.language.language import Language
from indicmwe.model.file import LemmaTable
from indicmwe.morphology.dictionary import Dictionary
from indicmwe.morphology.inflection import Ending
from indicmwe.morphology.listed import IRREGULAR_FORMS, KNOWN_VERBS, in_class
from indicmwe.tokens.vocabulary import Lemmas, Readings, Replacements

_NO_LEMMAS = Lemmas.of([], [])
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
_CHOICE = np.dtype(
    [
        ("word", np.int64),
        ("listed", np.int64),  # the number of its lemma; if 0, the ending is changed
        ("ending", np.int64),
    ]
)


class Lemmatiser:
    def __init__(self, language: Language, table: LemmaTable, facts: WordFacts | None = None) -> None:
        self.dictionary = Dictionary(language, table, facts or WordFacts())
        self._keys, self._inflection, self._listed = language.keys, self.dictionary.inflection, self.dictionary.listed
        self._is_consonant = np.bincount(code_points("".join(self._inflection.consonants)), minlength=1) > 0
        all_endings: list[Ending] = []
        merits, stretches = [], {}
        for word_class, endings in self._inflection.endings.items():
            stretches[word_class] = len(all_endings), len(all_endings) + len(endings)
            all_endings += endings
            merits += self._merits(endings, word_class)
        self._letters = code_points("".join(ending.old + ending.new for ending in all_endings))
        self._longest_ending = max((len(ending.new) for ending in all_endings), default=0)
        signs = "".join(map(chr, range(max(self._inflection.alike, default=0) + 1)))
        self._alike = code_points("".join(sign.translate(self._inflection.alike)[:1] or sign for sign in signs))
        self._ending_rows, at = np.zeros(len(merits), _ENDING), 0
        for index, (old, new, *contexts) in enumerate(all_endings):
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
        table, choices = self._listed, np.empty(len(keys), _CHOICE)
        grammar = self._methods, self._ending_rows, self._letters, self._is_consonant
        is_dotted, lookup = self._keys.are_dotted(spellings), table.table.arrays
        if not (count := _choose(keys.codes, keys.bounds, pos, is_dotted, grammar, lookup, choices)):
            return _NO_LEMMAS

        choices = choices[:count]
        most = (table.ends[choices["listed"]] - table.starts[choices["listed"]]).sum()
        most += len(keys.codes) + len(spellings.codes) + count * self._longest_ending
        codes, bounds, is_key = np.empty(most, np.uint32), np.zeros(count + 1, np.int64), np.empty(count, bool)
        words, listed = (
            (keys.codes, keys.bounds, spellings.codes, spellings.bounds),
            (table.codes, table.starts, table.ends),
        )
        _spell(choices, words, listed, (self._ending_rows, self._letters, self._alike), (codes, bounds, is_key))

        lemmas = Replacements(choices["word"].copy(), WordText(codes[: bounds[-1]].copy(), bounds))
        if not len(others := (~is_key).nonzero()[0]):
            return Lemmas(lemmas, _NO_LEMMAS.keys)
        _, folded = self._keys.spell_and_fold(lemmas.words.take(others))
        return Lemmas(lemmas, Replacements(lemmas.places[others], folded))


@jit.kernel
def _choose(
    codes: Array,
    bounds: Array,
    pos: Array,
    is_dotted: Array,
    grammar: tuple[Array, Array, Array, Array],
    lookup: KeyArrays,
    choices: Array,
) -> int:
    """Make a _CHOICE for each key that has a listed lemma or an ending to change, and count them."""
    (methods, endings, letters, is_consonant), (slots, shift), count = grammar, lookup, 0
    for i in range(len(pos)):
        start, end, method = bounds[i], bounds[i + 1] - 1, methods[pos[i]]
        whole = hash_on(EMPTY_HASH, codes, start, end)
        listed = row_of(in_class(whole, method["own_class"]), slots, shift)
        if listed and is_dotted[i]:  # an abbreviation keeps its mark
            continue
        if not listed:
            listed = row_of(in_class(whole, method["irregular_class"]), slots, shift)
        best_merit, best_ending = 0, 0
        for index in range(method["first_ending"], 0 if listed else method["end_ending"]):
            ending = endings[index]
            if not has_ending(codes, start + 1, end, letters, ending["old"], ending["new"]) or start == end:
                continue
            cut = end - (ending["new"] - ending["old"])
            follows_consonant = codes[cut - 1] < len(is_consonant) and is_consonant[codes[cut - 1]]
            if not (ending["after_consonant"] if follows_consonant else ending["after_other"]):
                continue
            guess = hash_on(hash_on(EMPTY_HASH, codes, start, cut), letters, ending["new"], ending["end"])
            number = row_of(in_class(guess, method["guessed_class"]), slots, shift)
            if number and (method["is_verb"] or not listed):  # a verb's shortest ending wins, and else the longest
                listed = number
            # A stem of one letter is a last resort, and only for a verb.
            merit = ending["merit"] * (len(endings) + 1 if cut > start + 1 else method["is_verb"])
            if merit > best_merit:
                best_merit, best_ending = merit, index
        if listed or best_merit:
            choice = choices[count]
            choice["word"], choice["listed"], choice["ending"] = i, listed, best_ending
            count += 1
    return count


@jit.kernel
def _spell(choices: Array, words: Arrays, listed: Arrays, grammar: Arrays, out: Arrays) -> None:
    """Write the lemma of each choice as a line, and note whether that is just the word's key."""
    (keys, key_bounds, spellings, spelling_bounds), (lemmas, lemma_starts, lemma_ends) = words, listed
    (endings, letters, alike), (codes, bounds, is_key) = grammar, out
    for i in range(len(choices)):
        word, number = choices[i]["word"], choices[i]["listed"]
        key_start, key_end = key_bounds[word], key_bounds[word + 1] - 1
        if number:
            end = copy_row(lemmas, lemma_starts[number], lemma_ends[number], codes, bounds[i])
        else:
            # The user's spelling of the stem is kept, nuktas and all, where the ending can be found in it.
            ending = endings[choices[i]["ending"]]
            length = ending["new"] - ending["old"]
            start, cut = spelling_bounds[word], spelling_bounds[word + 1] - 1 - length
            is_spelt_so = cut >= start
            for k in range(length if is_spelt_so else 0):
                sign = spellings[cut + k]
                is_spelt_so &= (alike[sign] if sign < len(alike) else sign) == letters[ending["old"] + k]
            if is_spelt_so:
                end = copy_row(spellings, start, cut, codes, bounds[i])
            else:
                end = copy_row(keys, key_start, key_end - length, codes, bounds[i])
            end = copy_row(letters, ending["new"], ending["end"], codes, end)
        is_key[i] = end - bounds[i] == key_end - key_start and has_ending(
            codes, bounds[i], end, keys, key_start, key_end
        )
        codes[end], bounds[i + 1] = LINE_END, end + 1


def dictionary_of(readings: Readings, language: Language) -> Dictionary:
    """An empty one if the lemmas came from elsewhere."""
    return getattr(readings.lemmatiser, "dictionary", None) or _empty_dictionary(language)


@cache
def _empty_dictionary(language: Language) -> Dictionary:
    return Dictionary(language, {}, WordFacts())
