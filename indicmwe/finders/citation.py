"""Makes MWE objects of a batch's arrays, with their text, citation form and kind."""

import unicodedata
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, pairwise, repeat
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, joined_rows, joined_runs, lengths_of, objects
from indicmwe.core.mwe import MWE, MweTable
from indicmwe.core.tagged_line import TaggedLine
from indicmwe.finders.kinds import is_izafat, kind_of_tag, kinds_of
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import HYPHEN, NUMBER, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.lemmatiser import dictionary_of
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Readings


def describe(batch: Batch, table: MweTable) -> list[MWE]:
    """Offsets count from the start of each MWE's own segment."""
    return list(_one_by_one(batch, table))


def mwes_by_segment(batch: Batch) -> Iterator[list[MWE]]:
    """Each list is made when it is asked for: a whole batch's objects would keep the garbage collector busy."""
    mwes, counts = _one_by_one(batch, batch.mwes), lengths_of(batch.mwes.firsts.searchsorted(batch.segment_bounds))
    return (list(islice(mwes, count)) for count in counts.tolist())


class Details(NamedTuple):
    """What an MWE has beyond its label, as a list for each field."""

    texts: list[str]
    lemmas: list[str]
    kinds: list[str]


def details_of(batch: Batch, table: MweTable) -> Details:
    forms = zip(table.labels.tolist(), citation_forms(batch, table), strict=True)
    return Details(_texts(batch, table), [label.lemma or own for label, own in forms], kinds_of(batch, table))


def member_spans(batch: Batch, table: MweTable) -> tuple[Array, Array]:
    """The starts and ends of all members, each within its own segment."""
    origin = batch.offsets[batch.segment_of(table.firsts)].repeat(table.sizes)
    return batch.starts[table.members] - origin, batch.ends[table.members] - origin


def _one_by_one(batch: Batch, table: MweTable) -> Iterator[MWE]:
    if not len(table):
        return iter(())
    spans = zip(*(offsets.tolist() for offsets in member_spans(batch, table)), strict=True)
    rows = zip(table.labels.tolist(), table.sizes.tolist(), *details_of(batch, table), strict=True)
    fields = (
        (tag, [*islice(spans, size)], text, lemma, kind, source, gloss, odds)
        for (tag, source, _, _, gloss, odds, _), size, text, lemma, kind in rows
    )
    return map(tuple.__new__, repeat(MWE), fields)  # thrice as fast as MWE(...)


def _texts(batch: Batch, table: MweTable) -> list[str]:
    """The user's own characters, with a space in place of each gap."""
    return joined_runs(batch.text, batch.starts, batch.ends, table.members, table.bounds, " ")


def citation_forms(batch: Batch, table: MweTable) -> list[str]:
    """The head of a compound, and a light verb's host, take their dictionary forms; hyphens are left out."""
    members = table.members
    if batch.readings is None or not len(table):
        parts = objects([batch.vocabulary.spellings[i] for i in batch.types[members].tolist()])
    else:
        # A word's form depends only on its reading and on two facts, so each distinct use is worked out once.
        uses = 4 * batch.reading_ids[members] + 2 * _inflected(batch, table) + _in_unwritten_izafat(batch, table)
        cite = partial(_cited_words, batch.readings, batch.language)
        parts = batch.readings.on_demand(_cited_words, uses, cite, ways=4)
    words = (batch.flags[members] & HYPHEN == 0).nonzero()[0]
    return joined_rows(parts[words].tolist(), words.searchsorted(table.bounds))


def _cited_words(readings: Readings, language: Language, uses: Array) -> list[str]:
    vocabulary, dictionary, to_be = readings.vocabulary, dictionary_of(readings, language), _copulas(language)
    ids, forms, lemmas, lemma_keys = uses // 4, [], readings.lemmas, readings.lemma_keys
    columns = ids, readings.types[ids], readings.pos[ids], uses & 2 > 0, uses & 1 > 0
    for reading, word, pos, inflects, is_governed in zip(*(column.tolist() for column in columns), strict=True):
        key, form, word_class = vocabulary.keys[word], vocabulary.spellings[word], language.pos.class_of[pos]
        lemma, lemma_key = lemmas[reading], lemma_keys[reading]
        if inflects and word_class in ("noun", "adjective"):
            form = dictionary.citation_form(key, form, lemma, lemma_key, word_class, is_governed)
        elif inflects or lemma_key == key:  # its own lemma gives a word its standard spelling
            form = to_be.get(lemma, lemma)
        forms.append(form)
    return forms


def _in_unwritten_izafat(batch: Batch, table: MweTable) -> Array:
    """A mask of the members of MWEs that have a word like وزارت, which governs the nouns after it."""
    vocabulary, heads = batch.vocabulary, _izafat_heads(batch.language)
    is_head = vocabulary.facts(_izafat_heads, lambda start: heads.of_types(vocabulary, start))
    return np.logical_or.reduceat(is_head[batch.types[table.members]], table.bounds[:-1]).repeat(table.sizes)


@cache
def _izafat_heads(language: Language) -> KeyList:
    return KeyList.of(dict.fromkeys(language.words("izafat_heads"), 1), bool)


def _inflected(batch: Batch, table: MweTable) -> Array:
    """A mask of the members that take their dictionary forms. Those of a name, and the like, don't."""
    members, lasts, mask = table.members, table.bounds[1:] - 1, batch.language.pos.mask
    pos = batch.pos[members]
    is_verb, is_adjective = mask("verb")[pos], mask("adjective")[pos]
    inflects = ~table.tagged(*kind_of_tag())
    inflects &= ~is_izafat(batch, table) & mask("noun", "adjective", "verb")[pos[lasts]]
    wanted = np.zeros(len(members), bool)
    wanted[lasts[inflects]] = True
    wanted[lasts[inflects & is_verb[lasts] & ~is_verb[lasts - 1] & (table.sizes > 1)] - 1] = True

    # What agrees with a nominal head follows it: बड़े भाइयों, दिल के दौरे, छोटी-मोटी, लड़के-लड़कियाँ.
    vocabulary, endings = batch.vocabulary, tuple(batch.language.grammar["oblique_endings"].split())
    is_oblique = vocabulary.on_demand(
        _inflected, batch.types[members], lambda ids: [vocabulary.keys[i].endswith(endings) for i in ids.tolist()], bool
    )
    head = lasts.repeat(table.sizes)
    agrees = (is_adjective | mask("PSP")[pos]) & is_oblique & mask("NN")[pos[head]]
    agrees |= is_adjective & is_adjective[head]
    agrees[:-1] |= (batch.flags[members[1:]] & HYPHEN > 0) & (pos == pos[head])[:-1]
    return wanted | (agrees & wanted[head] & ~is_verb[head])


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


def lemmas_of_uses(readings: Readings, language: Language, uses: Array) -> list[str]:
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


def tagged_lines(batch: Batch, model: object = None) -> Iterator[TaggedLine]:
    words = batch.words()
    tokens = (words[first:end] for first, end in pairwise(batch.segment_bounds.tolist()))
    return map(TaggedLine.of, batch.segments, tokens, mwes_by_segment(batch), repeat(model))
