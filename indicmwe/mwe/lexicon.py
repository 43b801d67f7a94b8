"""Finds lexicon entries in a batch, across inflection, spelling and gaps."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise, repeat

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, objects, ranges
from indicmwe.core.batch import Batch
from indicmwe.core.cache import cached_arrays
from indicmwe.core.data import PACKAGE, data_path
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.tagset import POS, POS_ID, pos_mask
from indicmwe.core.vocabulary import EDGE, Readings
from indicmwe.crf.table import WordTable
from indicmwe.mwe.lexicon_file import Entry, bundled_entries
from indicmwe.mwe.lexicon_trie import ADVERB, COMMA, MAX_WORDS, MODIFIER, NOMINAL, PARTICLE, Trie, compile_entries
from indicmwe.mwe.lexicon_walk import walk
from indicmwe.mwe.lexicon_words import Joins, respell
from indicmwe.text.keys import fold
from indicmwe.text.language import grammar, word_list

BLOCKED = "blocked"  # the tag of a rejected row of a review list, which wins its words only to be dropped
CUE_REACH = 12  # tokens to either side, within the clause
_STACK = 4096


class Lexicon:
    def __init__(self, entries: Sequence[Entry], language: str, trie: Trie | None = None) -> None:
        self._entries, self._language = entries, language
        self._trie = trie or compile_entries(entries, language)
        self._forms = self._trie.forms.tobytes().decode().split("\n")
        self._form_ids = WordTable(self._forms, np.arange(len(self._forms)))
        self._has_cues = np.array([entry.literal or bool(entry.cues) for entry in entries], bool)
        self._labels: dict[int, Label] = {}
        self._cues: dict[int, tuple[set[str], set[str]]] = {}

    def find(self, batch: Batch) -> MweTable:
        """Every match, also those that overlap. Rejected entries match with the tag BLOCKED."""
        assert batch.readings is not None
        readings, trie = batch.readings, self._trie
        facts = readings.facts(self, lambda start: self._describe(readings, start)).take(batch.reading_ids, 0)
        room = len(batch) + MAX_WORDS
        while True:
            members, found = np.empty(2 * room + 2 * MAX_WORDS, np.int64), np.zeros((2, room + 1), np.int64)
            words = facts, batch.pos, batch.flags, batch.sentence_bounds
            work = np.empty((_STACK, 4), np.int64), np.empty(MAX_WORDS + 2, np.int64)
            if (count := walk(*words, *trie[1:], *work, members, found)) >= 0:
                break
            room *= 4
        if not count:
            return NO_MWES
        bounds, entries = found[0, : count + 1], found[1, :count]
        table = MweTable(members[: bounds[-1]], bounds, objects(list(map(self._label, entries.tolist()))))
        doubtful = self._has_cues[entries].nonzero()[0]
        if not len(doubtful):
            return table
        keep = np.ones(count, bool)
        keep[doubtful] = self._figurative(batch, table.take(doubtful), entries[doubtful])
        return table.take(keep)

    def _label(self, index: int) -> Label:
        if index not in self._labels:
            entry = self._entries[index]
            tag = entry.tag if entry.accept else BLOCKED
            self._labels[index] = Label(tag, "lexicon", entry.kind, " ".join(entry.expression.split()), entry.gloss)
        return self._labels[index]

    def _describe(self, readings: Readings, start: int) -> Array:
        """Of each reading: its form; a second if it is two words in one; its role in a gap; and whether it may
        be a verb."""
        all_keys, matching = readings.vocabulary.keys, grammar(self._language)["matching"]
        keys = respell(self._language, [all_keys[i] for i in readings.types[start:].tolist()])
        pos, facts = readings.pos[start:], np.zeros((len(keys), 4), np.uint32)
        facts[:, 0] = self._form_ids.get(keys)
        for i in (facts[:, 0] == 0).nonzero()[0].tolist():
            if (matching["non_joining_letters"] or "-" in keys[i]) and (halves := self._joins.halves(keys[i]))[0]:
                facts[i, :2] = self._form_ids.get(halves)
        listed = np.fromiter(map(self._gap_words.get, keys, repeat(0)), np.int32, len(keys))
        # से the postposition is not से the particle, and तो or क्या may be anything but a verb.
        overrules = (listed != 0) & ~pos_mask("verb", "PSP")[pos]
        facts[:, 2] = np.where(overrules, listed, _gap_of_pos()[pos])
        facts[:, 3] = pos_mask("verb")[pos]
        endings = tuple(matching["clear_verb_endings"].split())
        for i in facts[:, 0].nonzero()[0].tolist():
            facts[i, 3] |= len(keys[i]) > 3 and keys[i].endswith(endings)
            if keys[i] == matching["emphatic_postposition"]:
                facts[i, 2] = PARTICLE
        return facts

    @cached_property
    def _joins(self) -> Joins:
        return Joins(self._language, set(self._forms))

    @cached_property
    def _gap_words(self) -> dict[str, int]:
        lists = {"possessives": MODIFIER, "adverbs": ADVERB, "particles": PARTICLE}
        words = {key: kind for name, kind in lists.items() for key in word_list(self._language, name)}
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
            cues, vetoes = self._cues_of(index)
            verdicts.append(vetoes.isdisjoint(near) and not (self._entries[index].literal and cues.isdisjoint(near)))
        return verdicts

    def _cues_of(self, index: int) -> tuple[set[str], set[str]]:
        if index not in self._cues:
            keys = fold([cue.strip() for cue in self._entries[index].cues.split("|")])
            self._cues[index] = set(keys) - {""}, {key[1:] for key in keys if key.startswith("!")} - {""}
        return self._cues[index]


def _clause_bounds(batch: Batch) -> Array:
    """A clause ends with its sentence, or at a conjunction after a verb or a comma."""
    joins = (batch.pos[1:] == POS_ID["CC"]) & pos_mask("verb", "SYM")[batch.pos[:-1]]
    return np.sort(np.concatenate([batch.sentence_bounds, joins.nonzero()[0] + 1]))


@cache
def bundled_lexicon(language: str) -> Lexicon:
    """Our idioms and samaas. Compiling them would double the time that a short file takes."""
    entries = bundled_entries(language)
    data = [
        data_path("idioms", f"{language}.tsv"),
        data_path("rules", "keys.toml"),
        *data_path("rules", language).iterdir(),
    ]
    code = [*PACKAGE.glob("mwe/lexicon*.py"), *PACKAGE.glob("text/*.py"), PACKAGE / "morphology" / "inflection.py"]
    arrays = cached_arrays(
        f"lexicon-{language}", data + code, lambda: compile_entries(entries, language, curated=True)._asdict()
    )
    return Lexicon(entries, language, Trie(**arrays))


@cache
def _gap_of_pos() -> Array:
    """Verbs, conjunctions and punctuation are in no gap, so no match crosses a clause."""
    gaps = np.zeros(len(POS), np.int32)
    gaps[pos_mask("RP", "NEG")] = PARTICLE
    gaps[pos_mask("RB", "INTF", "QF", "WQ", "PRP", "RDP")] = ADVERB
    gaps[pos_mask("adjective", "DEM")] = MODIFIER
    gaps[pos_mask("noun", "NST", "QC", "PSP")] = NOMINAL
    return gaps
