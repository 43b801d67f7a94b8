"""Makes MWE objects of a batch's arrays, with their text, citation form and kind."""

import re
import unicodedata
from functools import cache
from itertools import pairwise, repeat

import numpy as np

from indicmwe.core.arrays import Array, lengths_of, objects
from indicmwe.core.batch import Batch
from indicmwe.core.mwe import MWE, MweTable
from indicmwe.core.tagset import CLASS_OF_POS, MWE_TAGS, POS_ID, pos_mask
from indicmwe.core.vocabulary import HYPHEN, NUMBER, PUNCTUATION
from indicmwe.text.language import grammar, word_list

_KIND_OF_TAG = {tag: entry["kind"] for tag, entry in MWE_TAGS.items() if "kind" in entry}
_NUKTA_LETTER = re.compile("[\u0958-\u095f]")
_IZAFAT_ENDINGS = ("\u0650", "ۂ", "\u0654")


def describe(batch: Batch, table: MweTable) -> list[MWE]:
    """Offsets count from the start of each MWE's own segment."""
    if not len(table):
        return []
    members, bounds = table.members, table.bounds.tolist()
    origin = batch.offsets[batch.segment_of(members)]
    spans = list(zip((batch.starts[members] - origin).tolist(), (batch.ends[members] - origin).tolist(), strict=True))
    tags, sources, kinds, lemmas, glosses, confidences = zip(*table.labels.tolist(), strict=True)
    columns = (
        tags,
        [spans[start:end] for start, end in pairwise(bounds)],
        _texts(batch, table),
        [given or own for given, own in zip(lemmas, citation_forms(batch, table), strict=True)],
        [
            given or _KIND_OF_TAG.get(tag, own)
            for given, tag, own in zip(kinds, tags, _kinds(batch, table), strict=True)
        ],
        sources,
        glosses,
        confidences,
    )
    return list(map(tuple.__new__, repeat(MWE), zip(*columns, strict=True)))  # thrice as fast as MWE(...)


def mwes_by_segment(batch: Batch) -> list[list[MWE]]:
    mwes = describe(batch, batch.mwes)
    return [mwes[start:end] for start, end in pairwise(batch.mwes.firsts.searchsorted(batch.segment_bounds).tolist())]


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
        verb = pos_mask("verb")[batch.pos[members]]
        inflects = np.array([label.tag not in _KIND_OF_TAG for label in table.labels.tolist()], bool)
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
def _copulas(language: str) -> dict[str, str]:
    return dict.fromkeys(word_list(language, "copulas"), grammar(language)["to_be"])


@cache
def _kinds_by_pos() -> Array:
    """(first word's POS, last word's POS)."""

    def kind(first: str, last: str) -> str:
        return f"{first}-{last}" if last != "verb" else "vector-verb" if first == "verb" else "light-verb"

    return np.array([[kind(first, last) for last in CLASS_OF_POS] for first in CLASS_OF_POS], object)


def _kinds(batch: Batch, table: MweTable) -> list[str]:
    if batch.readings is None:
        return [""] * len(table)
    firsts, vocabulary = table.firsts, batch.vocabulary
    first_pos, last_pos = batch.pos[firsts], batch.pos[table.lasts]
    kinds = _kinds_by_pos()[first_pos, last_pos]

    def izafat_marks(start: int) -> Array:
        links = word_list(batch.language, "izafat")
        words = zip(vocabulary.words[start:], vocabulary.keys[start:], strict=True)
        return np.array([word.endswith(_IZAFAT_ENDINGS) + 2 * (key in links) for word, key in words], np.int8)

    marks = vocabulary.facts(_IZAFAT_ENDINGS, izafat_marks)
    third = table.members[np.minimum(table.bounds[:-1] + 2, table.bounds[1:] - 1)]
    izafat = (marks[batch.types[firsts]] == 1) | (marks[batch.types[third]] == 2)  # وزیرِ اعظم, सज़ा-ए-मौत
    if batch.language == "ur":  # the mark is seldom written, but only izafat puts an adjective after its noun
        izafat |= (first_pos == POS_ID["NN"]) & (last_pos == POS_ID["JJ"])
    kinds[izafat & ~pos_mask("verb")[last_pos]] = "izafat"
    return kinds.tolist()


def frozen_postpositions(batch: Batch) -> Array:
    """A mask of the first words of compound postpositions (के लिए, की ओर), which are not forms of का."""
    frozen = batch.pos == POS_ID["PSP"]
    frozen[:-1] &= pos_mask("PSP", "NST")[batch.pos[1:]]
    frozen[batch.sentence_bounds[1:] - 1] = False
    return frozen


def column_lemmas(batch: Batch) -> list[str]:
    """Each token's lemma as the language's treebank would write it."""
    readings, vocabulary = batch.readings, batch.vocabulary
    if readings is None:
        return batch.words()
    tables = grammar(batch.language)
    suffix = tables["infinitive"] if tables["verb_lemma_column"] == "stem" else ""

    def root(word: str, is_word: bool, is_verb: bool, lemma: str) -> str:
        if not is_word:
            return word
        for letter in _NUKTA_LETTER.findall(word):  # as the word itself encodes them
            lemma = lemma.replace(unicodedata.normalize("NFD", letter), letter)
        return (lemma.removesuffix(suffix) or lemma) if is_verb else lemma

    def roots(start: int) -> Array:
        types = readings.types[start:]
        words, verbs = [vocabulary.words[i] for i in types.tolist()], pos_mask("verb")[readings.pos[start:]].tolist()
        are_words = (vocabulary.flags[types] & (PUNCTUATION | NUMBER) == 0).tolist()
        return objects(list(map(root, words, are_words, verbs, readings.lemmas[start:])))

    lemmas = readings.facts(column_lemmas, roots)[batch.reading_ids]
    frozen = frozen_postpositions(batch).nonzero()[0]
    lemmas[frozen] = [vocabulary.words[word] for word in batch.types[frozen].tolist()]
    return lemmas.tolist()
