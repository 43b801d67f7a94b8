"""The citation forms of MWEs, and the lemmas of tokens as a column has them."""

import unicodedata
from functools import cache, partial

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, joined_rows
from indicmwe.core.mwe import MweTable
from indicmwe.finders.kinds import kind_numbers, kind_table
from indicmwe.finders.roles import ADJECTIVE, GOVERNS, NN, NOUN, OBLIQUE, PSP, VERB, pos_roles, word_roles
from indicmwe.language.flags import HYPHEN, NUMBER, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.lemmatiser import dictionary_of
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import EDGE, Readings

# A word's part of a citation form depends only on its reading and these facts, which together are a *use*.
_IS_LAST, _IS_GOVERNED, _INFLECTS, _WAYS = 1, 2, 4, 8


def citation_forms(batch: Batch, table: MweTable) -> list[str]:
    """The head of a compound, and a light verb's host, take their dictionary forms; hyphens are left out."""
    roles = word_roles(batch, table)
    return citation_lines(batch, table, roles, kind_numbers(batch, table, roles)).split("\n")[:-1]


def citation_lines(batch: Batch, table: MweTable, roles: Array, kinds: Array) -> str:
    """The same as lines with their ends, for whoever has the `word_roles` and the `kind_numbers`."""
    members, language = table.members, batch.language
    if batch.readings is None:
        words = (batch.flags[members] & HYPHEN == 0).nonzero()[0]
        parts = list(map(batch.vocabulary.spellings.__getitem__, batch.types[members[words]].tolist()))
        return "\n".join([*joined_rows(parts, words.searchsorted(table.bounds)), ""])
    is_plain, uses = kinds < kind_table(language).izafat, np.empty(len(members), np.int64)
    tokens = batch.pos, batch.flags, batch.reading_ids
    uses = uses[: _find_uses(members, table.bounds, is_plain, roles, pos_roles(language), *tokens, uses)]
    cite = partial(_cited_words, batch.readings, language)
    return "".join(batch.readings.on_demand(_cited_words, uses, cite, ways=_WAYS).tolist())


@jit.kernel
def _find_uses(
    members: Array,
    bounds: Array,
    is_plain: Array,
    roles: Array,
    of_pos: Array,
    pos: Array,
    flags: Array,
    readings: Array,
    uses: Array,
) -> int:
    """Returns their count. Only the words of a plain MWE inflect: not those of a name, an izafat and the like."""
    count = 0
    for mwe in range(len(is_plain)):
        first, last, earlier = bounds[mwe], bounds[mwe + 1] - 1, count
        head_pos, all_roles = pos[members[last]], 0
        head = of_pos[head_pos]
        for member in range(first, last + 1):
            all_roles |= roles[member]
        for member in range(first, last + 1):
            token = members[member]
            if flags[token] & HYPHEN:
                continue
            own = of_pos[pos[token]]
            if member == last or not head & (NOUN | ADJECTIVE | VERB):
                inflects = head & (NOUN | ADJECTIVE | VERB) > 0
            elif head & VERB:
                inflects = member == last - 1 and own & VERB == 0
            else:  # what agrees with a nominal head follows it: बड़े भाइयों, दिल के दौरे, छोटी-मोटी, लड़के-लड़कियाँ
                inflects = own & (ADJECTIVE | PSP) > 0 and roles[member] & OBLIQUE > 0 and head & NN > 0
                inflects |= own & head & ADJECTIVE > 0
                inflects |= flags[members[member + 1]] & HYPHEN > 0 and pos[token] == head_pos
            way = _INFLECTS * (inflects and is_plain[mwe]) + _IS_GOVERNED * (all_roles & GOVERNS > 0)
            uses[count] = _WAYS * readings[token] + way
            count += 1
        if count == earlier:  # it is all hyphens
            uses[count] = _WAYS * EDGE
            count += 1
        uses[count - 1] += _IS_LAST
    return count


def _cited_words(readings: Readings, language: Language, uses: list[int]) -> list[str]:
    """Each with the space or the line end that follows it."""
    dictionary, to_be, class_of = dictionary_of(readings, language), _copulas(language), language.pos.class_of
    keys, spellings = readings.vocabulary.keys, readings.vocabulary.spellings
    lemmas, lemma_keys, type_of, pos_of = readings.lemmas, readings.lemma_keys, readings.types.item, readings.pos.item
    forms = []
    for use in uses:
        word = type_of(reading := use // _WAYS)
        key, form, lemma, lemma_key = keys[word], spellings[word], lemmas[reading], lemma_keys[reading]
        if use & _INFLECTS and (word_class := class_of[pos_of(reading)]) in ("noun", "adjective"):
            form = dictionary.citation_form(key, form, lemma, lemma_key, word_class, use & _IS_GOVERNED > 0)
        elif use & _INFLECTS or lemma_key == key:  # its own lemma gives a word its standard spelling
            form = to_be.get(lemma, lemma)
        forms.append(form.replace("\n", " ") + ("\n" if use & _IS_LAST else " "))
    return forms


@cache
def _copulas(language: Language) -> dict[str, str]:
    return dict.fromkeys(language.words("copulas"), str(language.grammar["to_be"])) if language.grammar["to_be"] else {}


def frozen_postpositions(batch: Batch) -> Array:
    """A mask of the first words of compound postpositions (के लिए, की ओर), which are not forms of का."""
    frozen = batch.has_pos("PSP")
    frozen[:-1] &= batch.has_pos("PSP", "NST")[1:]
    frozen[batch.sentence_bounds[1:] - 1] = False
    return frozen


def column_lemmas(batch: Batch) -> list[str]:
    """Each token's lemma as the language's treebank would write it."""
    readings = batch.readings
    if readings is None:
        return batch.words()
    describe = partial(lemmas_of_uses, readings, batch.language)
    return readings.on_demand(column_lemmas, lemma_uses(batch), describe, ways=2).tolist()


def lemma_uses(batch: Batch) -> Array:
    """All that a token's lemma in a column depends on: twice its reading, and one more for a frozen postposition."""
    return 2 * batch.reading_ids + frozen_postpositions(batch)


def lemmas_of_uses(readings: Readings, language: Language, listed: list[int]) -> list[str]:
    uses = np.array(listed)
    suffix = language.lemma_rules["infinitive"] if language.grammar["verb_lemma_column"] == "stem" else ""

    def root(word: str, is_inflected: bool, is_verb: bool, lemma: str) -> str:
        if not is_inflected:
            return word
        if not unicodedata.is_normalized("NFC", word):  # a letter with its nukta stays as the word encodes it
            for letter in word:
                lemma = lemma.replace(unicodedata.normalize("NFC", letter), letter)
        return (lemma.removesuffix(suffix) or lemma) if is_verb else lemma

    vocabulary, ids = readings.vocabulary, uses // 2
    types, are_verbs = readings.types[ids], language.pos.mask("verb")[readings.pos[ids]].tolist()
    words, lemmas = map(vocabulary.words.__getitem__, types.tolist()), map(readings.lemmas.__getitem__, ids.tolist())
    are_inflected = (vocabulary.flags[types] & (PUNCTUATION | NUMBER) | uses & 1 == 0).tolist()
    return list(map(root, words, are_inflected, are_verbs, lemmas))
