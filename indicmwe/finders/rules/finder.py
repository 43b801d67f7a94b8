"""Matches patterns on a batch's arrays.

Words that no rule can tell apart form a class. A match starts at every word, and all of them advance together, one
word a step, through an automaton whose transitions are worked out when they are first needed.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, objects
from indicmwe.core.mwe import Label, MweTable
from indicmwe.finders.rules.file import Rule
from indicmwe.language.flags import HYPHEN, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.morphology.inflection import inflection
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.vocabulary import Readings

_ADDRESS = re.compile(r"(?:https?://|www\.)|[^@]+@[^@]|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}$")
_WALL = 0  # the class of what no match may hold or cross
_DEAD, _START = 0, 1


class Matches(NamedTuple):
    """A row for each match."""

    firsts: Array  # the token position of its first member
    members: Array  # bit i is set if token `first + i` is a member; hyphens are not
    rules: Array

    def table(self, labels: Array) -> MweTable:
        width = int(self.members.max(initial=0)).bit_length()
        rows, offsets = (self.members[:, None] >> np.arange(width) & 1).nonzero()
        return MweTable(self.firsts[rows] + offsets, bounds_of(np.bitwise_count(self.members)), labels)


class RuleMatcher:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = list(rules)
        self.labels = objects([Label(rule.tag, "rule", rule.kind) for rule in rules])
        self._shapes = [(index, shape) for index, rule in enumerate(rules) for shape in rule.shapes()]
        choices = [choice for rule in rules for item in rule.items for choice in item.choices]
        self._forms = frozenset().union(*(choice.forms for choice in choices))
        self._lemmas = frozenset().union(*(choice.lemmas for choice in choices))
        self._classes = [("", "", "", False)]  # POS, the form and lemma if a rule names them, and "is a stem"
        self._class_ids: dict[tuple[str, str, str, bool], int] = {}
        # A state is the number of words read and the shapes that fit them.
        self._states = [(0, ()), (0, tuple(range(len(self._shapes))))]
        self._state_ids: dict[tuple[int, tuple[int, ...]], int] = {}
        self._complete: list[list[tuple[int, list[int]]]] = [[], []]  # of each state: rule, and its members' places
        self._transitions: dict[int, int] = {}

    def find(self, batch: Batch) -> MweTable:
        """Every match, so they may nest and overlap. Of the rules that give the same words, the first is taken."""
        found = self.matches(batch)
        members = found.members
        if (batch.flags & HYPHEN).any():
            between = (members << 1) & (members >> 1) & ~members
            offsets = np.arange(int(members.max(initial=0)).bit_length())
            is_hyphen = batch.flags.take(found.firsts[:, None] + offsets, mode="clip") & HYPHEN > 0
            members = members | between & (is_hyphen << offsets).sum(1)
        return found._replace(members=members).table(self.labels[found.rules])

    def matches(self, batch: Batch, barred: Array | None = None) -> Matches:
        """In text order. `barred` marks further tokens that no match may hold or cross."""
        positions, classes = self._words(batch, barred)
        starts = classes.nonzero()[0]
        states = np.full(len(starts), _START)
        rows = [np.zeros((3, 0), np.int64)]
        read = 0
        while len(starts):
            steps, step_of_start = np.unique(states << 32 | classes[starts + read], return_inverse=True)
            reached = list(map(self._next_state, steps.tolist()))
            states = np.array(reached)[step_of_start]
            starts, states, read = starts[states != _DEAD], states[states != _DEAD], read + 1
            for state in set(reached):
                for rule, places in self._complete[state]:
                    members = positions[starts[states == state, None] + places]
                    bits = (1 << members - members[:, :1]).sum(1)
                    rows.append(np.array([members[:, 0], bits, np.full(len(bits), rule)]))
        found = np.concatenate(rows, 1)
        found = found[:, np.lexsort(found[::-1])]
        is_new = np.ones(found.shape[1], bool)
        is_new[1:] = (found[:2, 1:] != found[:2, :-1]).any(0)
        return Matches(*found[:, is_new])

    def _words(self, batch: Batch, barred: Array | None) -> tuple[Array, Array]:
        """The position and class of each token, less single hyphens, with a wall after each sentence."""
        readings = batch.readings
        assert readings is not None, "rules need POS and lemmas"
        classes = readings.facts(self, partial(self._classify, readings, batch.language))[batch.reading_ids]
        if barred is not None:
            classes[barred] = _WALL
        skipped = batch.flags & HYPHEN > 0
        skipped[1:] &= ~skipped[:-1]
        kept = (~skipped).nonzero()[0]
        ends = kept.searchsorted(batch.sentence_bounds[1:])
        return np.insert(kept, ends, 0), np.insert(classes[kept], ends, _WALL)

    def _classify(self, readings: Readings, language: Language, start: int) -> Array:
        types, vocabulary = readings.types[start:], readings.vocabulary
        forms = [vocabulary.keys[i] for i in types.tolist()]
        pos = [language.pos.tags[i] for i in readings.pos[start:].tolist()]
        stems = bare_stems(readings, language)[start:].tolist()
        classes = np.array(list(map(self._class, pos, forms, readings.lemma_keys[start:], stems)), np.int64)
        classes[vocabulary.flags[types] & PUNCTUATION > 0] = _WALL
        return classes

    def _class(self, pos: str, form: str, lemma: str, is_stem: bool) -> int:
        if _ADDRESS.match(form):
            return _WALL
        traits = pos, form if form in self._forms else "", lemma if lemma in self._lemmas else "", is_stem
        if traits not in self._class_ids:
            self._class_ids[traits] = len(self._classes)
            self._classes.append(traits)
        return self._class_ids[traits]

    def _next_state(self, step: int) -> int:
        if step not in self._transitions:
            state, word_class = divmod(step, 1 << 32)
            (read, fitting), traits = self._states[state], self._classes[word_class]
            fitting = tuple(
                index
                for index in (fitting if word_class != _WALL else ())
                if read < len(shape := self._shapes[index][1])
                and all(choice.holds(*traits) for choice in shape[read].choices)
            )
            self._transitions[step] = self._state(read + 1, fitting) if fitting else _DEAD
        return self._transitions[step]

    def _state(self, read: int, fitting: tuple[int, ...]) -> int:
        if (read, fitting) not in self._state_ids:
            self._state_ids[read, fitting] = len(self._states)
            self._states.append((read, fitting))
            complete = [self._shapes[index] for index in fitting if len(self._shapes[index][1]) == read]
            self._complete.append(
                [(rule, [i for i, item in enumerate(shape) if item.is_member]) for rule, shape in complete]
            )
        return self._state_ids[read, fitting]


def bare_stems(readings: Readings, language: Language) -> Array:
    """For each reading, whether it is a verb without an ending."""

    def describe(start: int) -> Array:
        stems = language.pos.mask("verb")[readings.pos[start:]]
        verbs = (start + stems.nonzero()[0]).tolist()
        suffix = inflection(language).infinitive
        infinitives = language.fold(
            [readings.vocabulary.keys[word] + suffix for word in readings.types[verbs].tolist()]
        )
        stems[stems.nonzero()] = [readings.lemma_keys[i] == key for i, key in zip(verbs, infinitives, strict=True)]
        return stems

    return readings.facts(bare_stems, describe)
