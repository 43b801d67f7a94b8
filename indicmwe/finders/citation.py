"""Makes MWE objects of a batch's arrays, with their text, citation form and kind."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise, repeat

import numpy as np

from indicmwe.core.arrays import Array, objects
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
    mwes, counts = _one_by_one(batch, batch.mwes), np.diff(batch.mwes.firsts.searchsorted(batch.segment_bounds))
    return (list(islice(mwes, count)) for count in counts.tolist())


def _one_by_one(batch: Batch, table: MweTable) -> Iterator[MWE]:
    if not len(table):
        return iter(())
    members = table.members
    origin = batch.offsets[batch.segment_of(members)]
    spans = list(zip((batch.starts[members] - origin).tolist(), (batch.ends[members] - origin).tolist(), strict=True))
    columns = _texts(batch, table), citation_forms(batch, table), kinds_of(batch, table)
    rows = zip(table.labels.tolist(), pairwise(table.bounds.tolist()), *columns, strict=True)
    fields = (
        (tag, spans[start:end], text, lemma or own_lemma, kind, source, gloss, confidence)
        for (tag, source, _, lemma, gloss, confidence, _), (start, end), text, own_lemma, kind in rows
    )
    return map(tuple.__new__, repeat(MWE), fields)  # thrice as fast as MWE(...)


def _texts(batch: Batch, table: MweTable) -> list[str]:
    """The user's own characters, with a space in place of each gap."""
    members, text = table.members, batch.text
    opens = np.ones(len(members) + 1, bool)
    opens[1:-1] = members[1:] != members[:-1] + 1
    opens[table.bounds] = True
    cuts = opens.nonzero()[0]
    runs = zip(batch.starts[members[cuts[:-1]]].tolist(), batch.ends[members[cuts[1:] - 1]].tolist(), strict=True)
    return _join([text[start:end] for start, end in runs], cuts.searchsorted(table.bounds))


def _join(parts: list[str], bounds: Array) -> list[str]:
    return [" ".join(parts[start:end]) for start, end in pairwise(bounds.tolist())]


def citation_forms(batch: Batch, table: MweTable) -> list[str]:
    """The head of a compound, and a light verb's host, take their dictionary forms; hyphens are left out."""
    members = table.members
    if batch.readings is None or not len(table):
        parts = objects([batch.vocabulary.spellings[i] for i in batch.types[members].tolist()])
    else:
        # A word's form depends only on its reading and on two facts, so each distinct use is worked out once.
        uses = 4 * batch.reading_ids[members] + 2 * _inflected(batch, table) + _in_unwritten_izafat(batch, table)
        distinct, use_of_member = np.unique(uses, return_inverse=True)
        parts = objects(_cited_words(batch.readings, batch.language, distinct))[use_of_member]
    words = (batch.flags[members] & HYPHEN == 0).nonzero()[0]
    return _join(parts[words].tolist(), words.searchsorted(table.bounds))


def _cited_words(readings: Readings, language: Language, uses: Array) -> list[str]:
    vocabulary, dictionary, to_be = readings.vocabulary, dictionary_of(readings, language), _copulas(language)
    ids, forms = uses // 4, []
    columns = ids, readings.types[ids], readings.pos[ids], uses & 2 > 0, uses & 1 > 0
    for reading, word, pos, inflects, is_governed in zip(*(column.tolist() for column in columns), strict=True):
        key, form, word_class = vocabulary.keys[word], vocabulary.spellings[word], language.pos.class_of[pos]
        lemma, lemma_key = readings.lemmas[reading], readings.lemma_keys[reading]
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
    inflects = np.array([label.tag not in kind_of_tag() for label in table.labels.tolist()], bool)
    inflects &= ~is_izafat(batch, table) & mask("noun", "adjective", "verb")[pos[lasts]]
    wanted = np.zeros(len(members), bool)
    wanted[lasts[inflects]] = True
    wanted[lasts[inflects & is_verb[lasts] & ~is_verb[lasts - 1] & (table.sizes > 1)] - 1] = True

    # What agrees with a nominal head follows it: बड़े भाइयों, दिल के दौरे, छोटी-मोटी, लड़के-लड़कियाँ.
    vocabulary, endings = batch.vocabulary, tuple(batch.language.grammar["oblique_endings"].split())
    is_oblique = vocabulary.facts(
        _inflected, lambda start: np.array([k.endswith(endings) for k in vocabulary.keys[start:]])
    )
    head = lasts.repeat(table.sizes)
    agrees = (is_adjective | mask("PSP")[pos]) & is_oblique[batch.types[members]] & mask("NN")[pos[head]]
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
    readings, vocabulary = batch.readings, batch.vocabulary
    if readings is None:
        return batch.words()
    language = batch.language
    suffix = language.lemma_rules["infinitive"] if language.grammar["verb_lemma_column"] == "stem" else ""

    def root(word: str, is_word: bool, is_verb: bool, lemma: str) -> str:
        if not is_word:
            return word
        if not unicodedata.is_normalized("NFC", word):  # a letter with its nukta stays as the word encodes it
            for letter in word:
                lemma = lemma.replace(unicodedata.normalize("NFC", letter), letter)
        return (lemma.removesuffix(suffix) or lemma) if is_verb else lemma

    def roots(start: int) -> Array:
        types = readings.types[start:]
        words, verbs = (
            [vocabulary.words[i] for i in types.tolist()],
            language.pos.mask("verb")[readings.pos[start:]].tolist(),
        )
        are_words = (vocabulary.flags[types] & (PUNCTUATION | NUMBER) == 0).tolist()
        return objects(list(map(root, words, are_words, verbs, readings.lemmas[start:])))

    lemmas = readings.facts(column_lemmas, roots)[batch.reading_ids]
    frozen = frozen_postpositions(batch).nonzero()[0]
    lemmas[frozen] = [vocabulary.words[word] for word in batch.types[frozen].tolist()]
    return lemmas.tolist()


def tagged_lines(batch: Batch, model: object = None) -> Iterator[TaggedLine]:
    words = batch.words()
    tokens = (words[first:end] for first, end in pairwise(batch.segment_bounds.tolist()))
    return map(TaggedLine.of, batch.segments, tokens, mwes_by_segment(batch), repeat(model))
