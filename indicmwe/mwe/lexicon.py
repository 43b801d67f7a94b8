"""Finds lexicon entries in a batch, across inflection, spelling and gaps."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of, objects
from indicmwe.core.batch import Batch
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.tagset import POS, POS_ID, pos_mask
from indicmwe.core.vocabulary import HYPHEN, Readings
from indicmwe.mwe.conflicts import BLOCKED
from indicmwe.mwe.lexicon_file import Entry
from indicmwe.mwe.lexicon_trie import ADVERB, COMMA, MAX_WORDS, MODIFIER, NOMINAL, PARTICLE, Trie
from indicmwe.text.keys import fold
from indicmwe.text.language import word_list

MAX_GAP = 4  # tokens
CUE_REACH = 12  # tokens to either side, within the sentence
_POSTPOSITION = POS_ID["PSP"]
_PRONOUN = POS_ID["PRP"]
_STACK = 4096


class Lexicon:
    def __init__(self, entries: Sequence[Entry], language: str, *, curated: bool = False) -> None:
        self._entries, self._language = entries, language
        self._trie = Trie(entries, language, curated=curated)
        of_form = self._trie.symbols.of_form
        self._form_ids = {form: i for i, form in enumerate(["", *of_form])}
        self._form_bounds = bounds_of([0, *map(len, of_form.values())])
        self._form_symbols = np.array([symbol for symbols in of_form.values() for symbol in symbols], np.int64)
        self._has_cues = np.array([entry.literal or bool(entry.cues) for entry in entries], bool)
        self._labels: dict[int, Label] = {}
        self._cues: dict[int, tuple[set[str], set[str]]] = {}

    def find(self, batch: Batch) -> MweTable:
        """Every match, also those that overlap. Rejected entries match with the tag BLOCKED."""
        assert batch.readings is not None
        readings, trie = batch.readings, self._trie
        facts = readings.facts(self, lambda start: self._describe(readings, start))
        room = len(batch) + MAX_WORDS
        while True:
            members, found = np.empty(2 * room + 2 * MAX_WORDS, np.int64), np.zeros((2, room + 1), np.int64)
            words = facts, batch.reading_ids, batch.pos, batch.flags, batch.sentence_bounds, pos_mask("verb")
            lexicon = self._form_bounds, self._form_symbols, trie.is_verb, trie.edge_bounds, trie.edges, trie.nodes
            work = np.empty((_STACK, 4), np.int64), np.empty(MAX_WORDS + 2, np.int64)
            if (count := _match(*words, *lexicon, *work, members, found)) >= 0:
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
        """Of each reading: its form, a second form if it is two words in one, and what it is in a gap."""
        all_keys, forms, halves = readings.vocabulary.keys, self._form_ids, self._trie.symbols.halves
        keys, pos = [all_keys[i] for i in readings.types[start:].tolist()], readings.pos[start:]
        facts = np.zeros((len(keys), 3), np.int32)
        facts[:, 0] = [forms.get(key, 0) for key in keys]
        for i, key in enumerate(keys):
            if (self._language == "ur" or "-" in key) and key not in forms:
                facts[i, :2] = [forms[half] for half in halves(key)]
        listed = np.array([self._gap_words.get(key, 0) for key in keys], np.int32)
        # से the postposition is not से the particle, and तो or क्या may be anything but a verb.
        overrules = (listed != 0) & ~pos_mask("verb", "PSP", "CC")[pos]
        facts[:, 2] = np.where(overrules, listed, _gap_of_pos()[pos])
        return facts

    @cached_property
    def _gap_words(self) -> dict[str, int]:
        lists = {"possessives": MODIFIER, "adverbs": ADVERB, "particles": PARTICLE}
        words = {key: kind for name, kind in lists.items() for key in word_list(self._language, name)}
        return words | {",": COMMA, '"': PARTICLE, "'": PARTICLE}

    def _figurative(self, batch: Batch, table: MweTable, entries: Array) -> list[bool]:
        assert batch.readings is not None
        keys, lemma_keys = batch.vocabulary.keys, batch.readings.lemma_keys
        sentences = batch.sentence_of(table.firsts)
        starts = np.maximum(table.firsts - CUE_REACH, batch.sentence_bounds[sentences]).tolist()
        ends = np.minimum(table.lasts + CUE_REACH + 1, batch.sentence_bounds[sentences + 1]).tolist()
        verdicts = []
        for index, members, start, end in zip(entries.tolist(), table.member_lists(), starts, ends, strict=True):
            pairs = zip(batch.types[start:end].tolist(), batch.reading_ids[start:end].tolist(), strict=True)
            near = {k for i, (t, r) in enumerate(pairs, start) if i not in members for k in (keys[t], lemma_keys[r])}
            cues, vetoes = self._cues_of(index)
            verdicts.append(near.isdisjoint(vetoes) and not (self._entries[index].literal and near.isdisjoint(cues)))
        return verdicts

    def _cues_of(self, index: int) -> tuple[set[str], set[str]]:
        if index not in self._cues:
            keys = fold([cue.strip() for cue in self._entries[index].cues.split("|")])
            self._cues[index] = set(keys), {key[1:] for key in keys if key.startswith("!")}
        return self._cues[index]


@cache
def _gap_of_pos() -> Array:
    """Verbs, conjunctions and punctuation are in no gap, so no match crosses a clause."""
    gaps = np.zeros(len(POS), np.int32)
    gaps[pos_mask("RP", "NEG")] = PARTICLE
    gaps[pos_mask("RB", "INTF", "QF", "WQ", "PRP", "RDP")] = ADVERB
    gaps[pos_mask("adjective", "DEM")] = MODIFIER
    gaps[pos_mask("noun", "NST", "QC", "PSP")] = NOMINAL
    return gaps


@jit.kernel
def _match(
    facts: Array,
    ids: Array,
    pos: Array,
    flags: Array,
    sentences: Array,
    verb_pos: Array,
    form_bounds: Array,
    form_symbols: Array,
    is_verb: Array,
    edge_bounds: Array,
    edges: Array,
    nodes: Array,
    stack: Array,
    path: Array,
    members: Array,
    found: Array,
) -> int:
    """Walk the trie from every token. Fills `members` and, in `found`, the matches' bounds and entries.

    Returns the number of matches, or -1 if they don't fit.
    """
    count = sentence = 0
    for start in range(len(ids)):
        if start == sentences[sentence]:
            sentence += 1
        if facts[ids[start], 0] == 0:
            continue
        # A state: a node, the token that led to it, the words matched, and the second half of that token if any.
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = 0, start, 0, facts[ids[start], 0]
        top = 1
        while top:
            top -= 1
            node, at, depth, pending = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
            path[depth] = at
            if nodes[node, 1] >= 0 and not pending:
                filled = found[0, count]
                if count + 2 > found.shape[1] or filled + 2 * depth > len(members):
                    return -1
                for k in range(1, depth + 1):
                    if k > 1 and path[k] == path[k - 1] + 2 and flags[path[k] - 1] & HYPHEN:
                        members[filled] = path[k] - 1
                        filled += 1
                    if k == 1 or path[k] != path[k - 1]:
                        members[filled] = path[k]
                        filled += 1
                found[0, count + 1], found[1, count] = filled, nodes[node, 1]
                count += 1
            if edge_bounds[node] == edge_bounds[node + 1]:
                continue
            gap = 0
            for i in range(
                at if pending else at + 1, at + 1 if pending else min(at + MAX_GAP + 2, sentences[sentence])
            ):
                form = pending if pending else facts[ids[i], 0]
                for k in range(form_bounds[form + 1] - 1, form_bounds[form] - 1, -1):
                    symbol = form_symbols[k]
                    low, high = edge_bounds[node], edge_bounds[node + 1] - 1
                    while low < high:
                        middle = (low + high) >> 1
                        if edges[middle, 0] < symbol:
                            low = middle + 1
                        else:
                            high = middle
                    if edges[low, 0] != symbol or gap & ~nodes[edges[low, 1], 0] or top == len(stack):
                        continue
                    # After two words the tagger is likelier to have missed a verb than the words to meet by chance.
                    if is_verb[symbol] and not verb_pos[pos[i]] and (depth < 2 or gap or pos[i] == _POSTPOSITION):
                        continue
                    stack[top, 0], stack[top, 1], stack[top, 2] = edges[low, 1], i, depth + 1
                    stack[top, 3] = 0 if pending and node else facts[ids[i], 1]
                    top += 1
                if pending or (flags[i] & HYPHEN and i == at + 1):
                    continue
                if pos[i] == _POSTPOSITION and i > at + 1 and pos[i - 1] == _PRONOUN:
                    continue  # اس نے is one pronoun, as उसने is
                # A postposition ties the word before it to something else.
                if facts[ids[i], 2] == 0 or (pos[i] == _POSTPOSITION and i == at + 1):
                    break
                gap |= facts[ids[i], 2]
    return count
