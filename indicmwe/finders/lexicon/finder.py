"""Finds lexicon entries in a batch, across inflection, spelling and gaps."""

from functools import cache, partial

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import NO_MWES, MweTable, tag_code
from indicmwe.core.tables import WordTable
from indicmwe.core.word_text import WordText
from indicmwe.finders.hosts import starts_within_word
from indicmwe.finders.lexicon.compiled import ADVERB, COMMA, MODIFIER, NOMINAL, PARTICLE, CompiledEntries
from indicmwe.finders.lexicon.cues import Cues
from indicmwe.finders.lexicon.spellings import Joins, respell
from indicmwe.finders.lexicon.walk import WORD, find_matches
from indicmwe.finders.trace import UNTRACED, Trace
from indicmwe.finders.word_lists import KeyList
from indicmwe.language.flags import HYPHEN
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.morphology.lemmatiser import dictionary_of
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Readings

# What the language's lists say of a word, as bits. The lowest are what it is in a gap.
_IN_GAP, _FOLLOWS_NOUNS, _EMPHATIC = 31, 32, 64


class Lexicon:
    def __init__(self, compiled: CompiledEntries, language: Language) -> None:
        self._compiled, self._language = compiled, language
        self._form_ids = WordTable(compiled.form_hashes, compiled.form_numbers)
        self._verb_endings = WordText.of(language.grammar["matching"]["clear_verb_endings"].split())
        self._infinitive = WordText.of(inflection(language).infinitive.split())
        self._roles, self._words_of_pos = _roles(language), _words_of_pos(language)
        self._joins = Joins(language, self._form_ids)
        self._cues = Cues(WordTable(compiled.cue_hashes, compiled.cue_roles), compiled.needs_cue)
        self._list_names = compiled.list_names.tolist()
        # Of each entry that has matched so far.
        self._labels = np.empty(len(compiled.has_cues), object)
        self._tag_codes = np.zeros(len(compiled.has_cues), np.int64)

    def find(self, batch: Batch) -> MweTable:
        """Every match, also those that overlap."""
        return MweTable.concatenate(list(self.find_by_list(batch, NO_MWES).values()))

    def find_by_list(self, batch: Batch, others: MweTable, trace: Trace = UNTRACED) -> dict[str, MweTable]:
        """The same under each entry's `finder`. A word inside one of the `others` may be no cue."""
        assert batch.readings is not None
        compiled = self._compiled
        words = batch.readings.facts(self, partial(self._describe, batch.readings)).take(batch.reading_ids)
        members, bounds, entries = find_matches(compiled, words, batch.sentence_bounds)
        trace.walked(compiled, words)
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
            keep[doubtful] &= self._cues.allow(batch, table.take(doubtful), entries[doubtful], sure, trace)
        trace.matched(table, entries, keep)
        lists = compiled.list_of_entry[entries]
        present = np.bincount(lists[keep]).nonzero()[0].tolist()
        return {self._list_names[index]: table.take(keep & (lists == index)) for index in present}

    def _describe(self, readings: Readings, start: int) -> Array:
        """A WORD for each reading from `start` on."""
        vocabulary, types, pos = readings.vocabulary, readings.types[start:], readings.pos[start:]
        typed_keys = readings.keys_since(start)
        keys = respell(self._language, typed_keys)
        words = self._words_of_pos.take(pos)
        words["form"] = forms = self._form_ids.get(keys.hashes)
        joined, firsts, seconds = self._joins.halves(keys, forms == 0)
        if len(joined):
            words["form"][joined], words["second_form"][joined] = firsts, seconds
        words["is_hyphen"] = vocabulary.flags[types] & HYPHEN

        known, roles, is_tagged_verb = words["form"] > 0, self._roles.get(keys.hashes), words["may_be_verb"].copy()
        if np.count_nonzero(roles):
            # से the postposition is not से the particle, and तो or क्या may be anything but a verb.
            overrules = (roles & _IN_GAP > 0) & ~is_tagged_verb & ~words["is_postposition"]
            words["in_gap"][overrules] = roles[overrules] & _IN_GAP
            words["in_gap"][known & (roles & _EMPHATIC > 0)] = PARTICLE
            words["follows_nouns"] = known & (roles & _FOLLOWS_NOUNS > 0)

        # The tagger only guesses at a word that it lacks.
        is_listed = dictionary_of(readings, self._language).listed.has(typed_keys.hashes, pos)
        words["is_verb"] = known & is_listed & is_tagged_verb
        words["may_be_verb"] |= known & (~is_listed | self._end_like_verbs(typed_keys))
        return words

    def _end_like_verbs(self, keys: WordText) -> Array:
        return (keys.ends - keys.starts > 3) & keys.end_in(self._verb_endings) | keys.end_in(self._infinitive)


@cache
def _roles(language: Language) -> KeyList:
    lists = {"possessives": MODIFIER, "adverbs": ADVERB, "particles": PARTICLE}
    roles = {key: kind for name, kind in lists.items() for key in language.words(name)}
    roles |= {",": COMMA, '"': PARTICLE, "'": PARTICLE}
    emphatic = [language.grammar["matching"]["emphatic_postposition"]]
    for bit, keys in (_FOLLOWS_NOUNS, language.words("after_nouns")), (_EMPHATIC, emphatic):
        roles |= {key: roles.get(key, 0) | bit for key in keys}
    return KeyList.of(roles, np.uint8)


@cache
def _words_of_pos(language: Language) -> Array:
    """A WORD for each. Verbs, conjunctions and punctuation are in no gap, so no match crosses a clause."""
    words, pos_mask = np.zeros(len(language.pos), WORD), language.pos.mask
    words["is_postposition"], words["is_pronoun"] = pos_mask("PSP"), pos_mask("PRP")
    words["may_be_verb"], gaps = pos_mask("verb"), words["in_gap"]
    gaps[pos_mask("RP", "NEG")] = PARTICLE
    gaps[pos_mask("RB", "INTF", "QF", "WQ", "PRP", "RDP")] = ADVERB
    gaps[pos_mask("adjective", "DEM")] = MODIFIER
    gaps[pos_mask("noun", "NST", "QC", "PSP")] = NOMINAL
    return words
