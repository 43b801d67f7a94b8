"""Makes MWE objects of a batch's arrays, with their text, citation form and kind."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, repeat

import numpy as np

from indicmwe.core.arrays import Array, lengths_of, objects
from indicmwe.core.mwe import MWE, MweTable
from indicmwe.core.tagged_line import TaggedLine
from indicmwe.core.tagset import mwe_tags
from indicmwe.language.flags import HYPHEN, NUMBER, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch


def describe(batch: Batch, table: MweTable) -> list[MWE]:
    """Offsets count from the start of each MWE's own segment."""
    if not len(table):
        return []
    members, bounds = table.members, table.bounds.tolist()
    origin = batch.offsets[batch.segment_of(members)]
    spans = list(zip((batch.starts[members] - origin).tolist(), (batch.ends[members] - origin).tolist(), strict=True))
    tags, sources, kinds, lemmas, glosses, confidences, _ = zip(*table.labels.tolist(), strict=True)
    kind_of_tag = _kind_of_tag()
    columns = (
        tags,
        [spans[start:end] for start, end in pairwise(bounds)],
        _texts(batch, table),
        [given or own for given, own in zip(lemmas, citation_forms(batch, table), strict=True)],
        [given or kind_of_tag.get(tag, own) for given, tag, own in zip(kinds, tags, _kinds(batch, table), strict=True)],
        sources,
        glosses,
        confidences,
    )
    return list(map(tuple.__new__, repeat(MWE), zip(*columns, strict=True)))  # thrice as fast as MWE(...)


def mwes_by_segment(batch: Batch) -> list[list[MWE]]:
    mwes = describe(batch, batch.mwes)
    return [mwes[start:end] for start, end in pairwise(batch.mwes.firsts.searchsorted(batch.segment_bounds).tolist())]


@cache
def _kind_of_tag() -> dict[str, str]:
    return {name: tag.kind for name, tag in mwe_tags().items() if tag.kind}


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
    """The last word of a compound, and a light verb's host, take their dictionary forms; hyphens are left out."""
    members, lasts = table.members, table.bounds[1:] - 1
    spellings, readings = batch.vocabulary.spellings, batch.readings
    if readings is None:
        parts = [spellings[i] for i in batch.types[members].tolist()]
    else:
        verb = batch.language.pos.mask("verb")[batch.pos[members]]
        inflects = np.array([label.tag not in _kind_of_tag() for label in table.labels.tolist()], bool)
        wanted = np.zeros(len(members), bool)
        wanted[lasts[inflects]] = True
        wanted[lasts[inflects & verb[lasts] & ~verb[lasts - 1] & (lengths_of(table.bounds) > 1)] - 1] = True
        lemmas, lemma_keys, keys = readings.lemmas, readings.lemma_keys, batch.vocabulary.keys
        to_be = _copulas(batch.language)
        rows = zip(batch.types[members].tolist(), batch.reading_ids[members].tolist(), wanted.tolist(), strict=True)
        # A word that is its own lemma takes the lemma's standard spelling in any case.
        parts = [
            to_be.get(lemmas[reading], lemmas[reading])
            if want or lemma_keys[reading] == keys[word]
            else spellings[word]
            for word, reading, want in rows
        ]
    words = (batch.flags[members] & HYPHEN == 0).nonzero()[0]
    return _join(objects(parts)[words].tolist(), words.searchsorted(table.bounds))


@cache
def _copulas(language: Language) -> dict[str, str]:
    return dict.fromkeys(language.words("copulas"), str(language.grammar["to_be"])) if language.grammar["to_be"] else {}


@cache
def _kinds_by_pos(language: Language) -> Array:
    """(first word's POS, last word's POS)."""

    def kind(first: str, last: str) -> str:
        return f"{first}-{last}" if last != "verb" else "vector-verb" if first == "verb" else "light-verb"

    classes = language.pos.class_of
    return np.array([[kind(first, last) for last in classes] for first in classes], object)


def _kinds(batch: Batch, table: MweTable) -> list[str]:
    if batch.readings is None:
        return [""] * len(table)
    kinds = _kinds_by_pos(batch.language)[batch.pos[table.firsts], batch.pos[table.lasts]]
    kinds[_is_izafat(batch, table)] = "izafat"
    return kinds.tolist()


def _is_izafat(batch: Batch, table: MweTable) -> Array:
    """The first word bears the mark (وزیرِ اعظم), or the link is a word between hyphens (सज़ा-ए-मौत)."""
    language, vocabulary = batch.language, batch.vocabulary
    marks, links = tuple(language.grammar["izafat_marks"]), language.words("izafat")

    def describe(start: int) -> Array:
        words = zip(vocabulary.words[start:], vocabulary.spellings[start:], vocabulary.keys[start:], strict=True)
        return np.array(
            [(word.endswith(marks) or spelt.endswith(marks), key in links) for word, spelt, key in words], bool
        )

    is_marked, is_link = vocabulary.facts(_is_izafat, describe).T
    thirds = table.members[np.minimum(table.bounds[:-1] + 2, table.bounds[1:] - 1)]
    izafat = is_marked[batch.types[table.firsts]] | is_link[batch.types[thirds]]
    mask, first_pos, last_pos = language.pos.mask, batch.pos[table.firsts], batch.pos[table.lasts]
    if language.grammar["izafat_is_unwritten"]:
        izafat |= mask("NN")[first_pos] & mask("JJ")[last_pos]
    return izafat & ~mask("verb")[last_pos]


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


def tagged_lines(batch: Batch) -> Iterator[TaggedLine]:
    words = batch.words()
    tokens = [words[first:end] for first, end in pairwise(batch.segment_bounds.tolist())]
    return map(TaggedLine.of, batch.segments, tokens, mwes_by_segment(batch))
