"""Finds lexicon entries in a batch, across inflection, spelling and gaps."""

from functools import cache, cached_property, partial
from itertools import repeat

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import NO_MWES, MweTable, tag_code
from indicmwe.crf.table import WordTable
from indicmwe.finders.hosts import starts_within_word
from indicmwe.finders.lexicon.compiled import ADVERB, COMMA, MODIFIER, NOMINAL, PARTICLE, CompiledEntries
from indicmwe.finders.lexicon.cues import Cues
from indicmwe.finders.lexicon.spellings import Joins, respell
from indicmwe.finders.lexicon.walk import WORD, find_matches
from indicmwe.language.flags import HYPHEN
from indicmwe.language.language import Language
from indicmwe.morphology.dictionary import Dictionary
from indicmwe.morphology.inflection import inflection
from indicmwe.morphology.lemmatiser import dictionary_of
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Readings


class Lexicon:
    def __init__(self, compiled: CompiledEntries, language: Language) -> None:
        self._compiled, self._language = compiled, language
        self._form_ids = WordTable(compiled.form_hashes, compiled.form_numbers)
        self._verb_endings = tuple(language.grammar["matching"]["clear_verb_endings"].split())
        self._is_infinitive = inflection(language).is_infinitive
        self._joins = Joins(language, self._form_ids.get)
        self._cues = Cues(compiled.cue_words, compiled.cue_pairs, compiled.needs_cue)
        self._list_names = compiled.list_names.tolist()
        # Of each entry that has matched so far.
        self._labels = np.empty(len(compiled.has_cues), object)
        self._tag_codes = np.zeros(len(compiled.has_cues), np.int64)

    def find(self, batch: Batch) -> MweTable:
        """Every match, also those that overlap."""
        return MweTable.concatenate(list(self.find_by_list(batch, NO_MWES).values()))

    def find_by_list(self, batch: Batch, others: MweTable) -> dict[str, MweTable]:
        """The same under each entry's `finder`. A word inside one of the `others` may be no cue."""
        assert batch.readings is not None
        compiled = self._compiled
        words = batch.readings.facts(self, partial(self._describe, batch.readings)).take(batch.reading_ids)
        members, bounds, entries = find_matches(compiled, words, batch.sentence_bounds)
        if not len(entries):
            return {}
        for index in set(entries[self._tag_codes[entries] == 0].tolist()):
            self._labels[index] = label = compiled.label(index)
            self._tag_codes[index] = tag_code(label.tag)
        table = MweTable(members, bounds, self._labels[entries], self._tag_codes[entries])
        keep = ~starts_within_word(batch, table.firsts) | (table.sizes == 1)
        has_cues = compiled.has_cues[entries]
        if len(doubtful := has_cues.nonzero()[0]):
            sure = [others, table.take(~has_cues)]
            keep[doubtful] &= self._cues.allow(batch, table.take(doubtful), entries[doubtful], sure)
        lists = compiled.list_of_entry[entries]
        present = np.bincount(lists[keep]).nonzero()[0].tolist()
        return {self._list_names[index]: table.take(keep & (lists == index)) for index in present}

    def _describe(self, readings: Readings, start: int) -> Array:
        """A WORD for each reading from `start` on."""
        vocabulary, matching, mask = readings.vocabulary, self._language.grammar["matching"], self._language.pos.mask
        types, pos = readings.types[start:], readings.pos[start:]
        keys = respell(self._language, [vocabulary.keys[i] for i in types.tolist()])
        words = np.zeros(len(keys), WORD)
        words["form"] = self._form_ids.get(keys)
        unknown = (words["form"] == 0).nonzero()[0]
        joined, firsts, seconds = self._joins.halves(list(map(keys.__getitem__, unknown.tolist())))
        words["form"][unknown[joined]], words["second_form"][unknown[joined]] = firsts, seconds

        listed = np.fromiter(map(self._gap_words.get, keys, repeat(0)), np.int32, len(keys))
        # से the postposition is not से the particle, and तो or क्या may be anything but a verb.
        overrules = (listed != 0) & ~mask("verb", "PSP")[pos]
        words["in_gap"] = np.where(overrules, listed, _gap_of_pos(self._language)[pos])
        words["is_postposition"], words["is_pronoun"] = mask("PSP")[pos], mask("PRP")[pos]
        words["is_hyphen"] = vocabulary.flags[types] & HYPHEN

        known = words["form"].nonzero()[0]
        known_keys = [keys[i] for i in known.tolist()]
        words["may_be_verb"] = mask("verb")[pos]
        typed_keys = list(map(vocabulary.keys.__getitem__, types[known].tolist()))
        may_be_verb, is_verb = self._as_verbs(dictionary_of(readings, self._language), typed_keys, pos[known])
        words["may_be_verb"][known], words["is_verb"][known] = may_be_verb, is_verb
        words["follows_nouns"][known] = list(map(self._language.words("after_nouns").__contains__, known_keys))
        is_emphatic = np.array([key == matching["emphatic_postposition"] for key in known_keys], bool)
        words["in_gap"][known[is_emphatic]] = PARTICLE
        return words

    def _as_verbs(self, dictionary: Dictionary, keys: list[str], pos: Array) -> tuple[Array, Array]:
        """Whether each word may be a verb, and whether it surely is. The tagger only guesses at one that it lacks."""
        classes = map(self._language.pos.class_of.__getitem__, pos.tolist())
        is_known = np.fromiter(map(dictionary.has, keys, classes), bool, len(keys))
        is_tagged = self._language.pos.mask("verb")[pos]
        may_be = is_tagged | ~is_known
        others = (~may_be).nonzero()[0]
        may_be[others] = [self._ends_like_verb(keys[i]) for i in others.tolist()]
        return may_be, is_tagged & is_known

    def _ends_like_verb(self, key: str) -> bool:
        return (len(key) > 3 and key.endswith(self._verb_endings)) or self._is_infinitive(key)

    @cached_property
    def _gap_words(self) -> dict[str, int]:
        lists = {"possessives": MODIFIER, "adverbs": ADVERB, "particles": PARTICLE}
        words = {key: kind for name, kind in lists.items() for key in self._language.words(name)}
        return words | {",": COMMA, '"': PARTICLE, "'": PARTICLE}


@cache
def _gap_of_pos(language: Language) -> Array:
    """Verbs, conjunctions and punctuation are in no gap, so no match crosses a clause."""
    gaps, pos_mask = np.zeros(len(language.pos), np.int32), language.pos.mask
    gaps[pos_mask("RP", "NEG")] = PARTICLE
    gaps[pos_mask("RB", "INTF", "QF", "WQ", "PRP", "RDP")] = ADVERB
    gaps[pos_mask("adjective", "DEM")] = MODIFIER
    gaps[pos_mask("noun", "NST", "QC", "PSP")] = NOMINAL
    return gaps
