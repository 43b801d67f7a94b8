"""Finds lexicon entries in a batch, across inflection, spelling and gaps."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, objects, ranges
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.crf.table import WordTable
from indicmwe.finders.lexicon.compiled import CompiledEntries, compile_entries
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.trie import ADVERB, COMMA, MODIFIER, NOMINAL, PARTICLE
from indicmwe.finders.lexicon.walk import WORD, find_matches
from indicmwe.finders.lexicon.words import Joins, respell
from indicmwe.language.flags import HYPHEN
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import EDGE, Readings

CUE_REACH = 12  # tokens to either side, within the clause


class _Cues(NamedTuple):
    are_needed: bool
    words: set[str]
    vetoes: set[str]


class Lexicon:
    def __init__(self, compiled: CompiledEntries, language: Language) -> None:
        self._compiled, self._language = compiled, language
        self._form_ids = WordTable(compiled.form_hashes, compiled.form_numbers)
        self._label, self._cues = cache(self._label_of), cache(self._cues_of)

    @classmethod
    def of(cls, entries: Sequence[Entry], language: Language) -> "Lexicon":
        return cls(compile_entries(entries, language), language)

    def find(self, batch: Batch) -> MweTable:
        """Every match, also those that overlap."""
        assert batch.readings is not None
        words = batch.readings.facts(self, partial(self._describe, batch.readings)).take(batch.reading_ids)
        members, bounds, entries = find_matches(self._compiled, words, batch.sentence_bounds)
        if not len(entries):
            return NO_MWES
        table = MweTable(members, bounds, objects(list(map(self._label, entries.tolist()))))
        doubtful = self._compiled.has_cues[entries].nonzero()[0]
        if not len(doubtful):
            return table
        keep = np.ones(len(table), bool)
        keep[doubtful] = self._figurative(batch, table.take(doubtful), entries[doubtful])
        return table.take(keep)

    def _label_of(self, index: int) -> Label:
        entry = self._compiled.entry(index)
        expression = " ".join(entry.expression.split())
        return Label(entry.tag, "lexicon", entry.kind, expression, entry.gloss, finder=entry.finder)

    def _describe(self, readings: Readings, start: int) -> Array:
        """A WORD for each reading from `start` on."""
        vocabulary, matching, mask = readings.vocabulary, self._language.grammar["matching"], self._language.pos.mask
        types, pos = readings.types[start:], readings.pos[start:]
        keys = respell(self._language, [vocabulary.keys[i] for i in types.tolist()])
        words = np.zeros(len(keys), WORD)
        words["form"] = self._form_ids.get(keys)
        for i in (words["form"] == 0).nonzero()[0].tolist():
            if (matching["non_joining_letters"] or "-" in keys[i]) and (halves := self._joins.halves(keys[i]))[0]:
                words["form"][i], words["second_form"][i] = self._form_ids.get(halves)

        listed = np.fromiter(map(self._gap_words.get, keys, repeat(0)), np.int32, len(keys))
        # से the postposition is not से the particle, and तो or क्या may be anything but a verb.
        overrules = (listed != 0) & ~mask("verb", "PSP")[pos]
        words["in_gap"] = np.where(overrules, listed, _gap_of_pos(self._language)[pos])
        words["is_postposition"], words["is_pronoun"] = mask("PSP")[pos], mask("PRP")[pos]
        words["is_hyphen"] = vocabulary.flags[types] & HYPHEN

        endings, known = tuple(matching["clear_verb_endings"].split()), words["form"].nonzero()[0]
        known_keys = [keys[i] for i in known.tolist()]
        words["may_be_verb"][known] = [len(key) > 3 and key.endswith(endings) for key in known_keys]
        words["may_be_verb"] |= mask("verb")[pos]
        is_emphatic = np.array([key == matching["emphatic_postposition"] for key in known_keys], bool)
        words["in_gap"][known[is_emphatic]] = PARTICLE
        return words

    @cached_property
    def _joins(self) -> Joins:
        return Joins(self._language, set(self._compiled.form_text.tobytes().decode().split("\n")))

    @cached_property
    def _gap_words(self) -> dict[str, int]:
        lists = {"possessives": MODIFIER, "adverbs": ADVERB, "particles": PARTICLE}
        words = {key: kind for name, kind in lists.items() for key in self._language.words(name)}
        return words | {",": COMMA, '"': PARTICLE, "'": PARTICLE}

    def _figurative(self, batch: Batch, table: MweTable, entries: Array) -> list[bool]:
        assert batch.readings is not None
        keys, lemma_keys = batch.vocabulary.keys, batch.readings.lemma_keys
        clauses = _clause_bounds(batch)
        starts = np.maximum(table.firsts - CUE_REACH, clauses[clauses.searchsorted(table.firsts, "right") - 1])
        ends = np.minimum(table.lasts + CUE_REACH + 1, clauses[clauses.searchsorted(table.lasts, "right")])
        sizes = ends - starts
        around, bounds = ranges(starts, sizes), bounds_of(sizes)
        types, ids = batch.types[around], batch.reading_ids[around]
        own = (bounds[:-1] - starts).repeat(table.sizes) + table.members
        types[own] = ids[own] = EDGE  # an entry's own words are no cues
        words, lemmas = [keys[i] for i in types.tolist()], [lemma_keys[i] for i in ids.tolist()]
        verdicts = []
        for index, (start, end) in zip(entries.tolist(), pairwise(bounds.tolist()), strict=True):
            near = words[start:end] + lemmas[start:end]
            cues = self._cues(index)
            verdicts.append(cues.vetoes.isdisjoint(near) and not (cues.are_needed and cues.words.isdisjoint(near)))
        return verdicts

    def _cues_of(self, index: int) -> _Cues:
        entry = self._compiled.entry(index)
        keys = entry.cues.split("|")
        return _Cues(entry.literal, set(keys) - {""}, {key[1:] for key in keys if key.startswith("!")} - {""})


def _clause_bounds(batch: Batch) -> Array:
    """A clause ends with its sentence, or at a conjunction after a verb or a comma."""
    joins = batch.has_pos("CC")[1:] & batch.has_pos("verb", "SYM")[:-1]
    return np.sort(np.concatenate([batch.sentence_bounds, joins.nonzero()[0] + 1]))


@cache
def _gap_of_pos(language: Language) -> Array:
    """Verbs, conjunctions and punctuation are in no gap, so no match crosses a clause."""
    gaps, pos_mask = np.zeros(len(language.pos), np.int32), language.pos.mask
    gaps[pos_mask("RP", "NEG")] = PARTICLE
    gaps[pos_mask("RB", "INTF", "QF", "WQ", "PRP", "RDP")] = ADVERB
    gaps[pos_mask("adjective", "DEM")] = MODIFIER
    gaps[pos_mask("noun", "NST", "QC", "PSP")] = NOMINAL
    return gaps
