"""What speaks for each English token of a pair being a word of an MWE's translation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of, ranges, row_of_each
from indicmwe.language.pos import current_pos
from indicmwe.parallel import english as en
from indicmwe.parallel.cells import cells_of
from indicmwe.parallel.sides import EnglishWords, Side
from indicmwe.parallel.word_links import MemberLinks

_FUNCTION_TAGS = ("PSP", "NST", "PRP", "DEM", "RP", "CC", "WQ", "NEG")


class Mentions(NamedTuple):
    """The MWEs of a stretch."""

    pairs: Array
    members: Array  # source tokens
    bounds: Array  # (mwes + 1,) into `members`
    expressions: Array  # ids, which are equal for one citation form
    glosses: Side  # a text for each expression


class Evidence:
    """It has a row for each MWE, and in that a cell for each English token of the pair."""

    def __init__(self, mwes: Mentions, source: Side, english: Side, links: MemberLinks, words: EnglishWords) -> None:
        self._mwes, self._words = mwes, words
        self._widths = lengths_of(english.bounds)[mwes.pairs]
        self.bounds = bounds_of(self._widths)
        self.tokens = ranges(english.bounds[mwes.pairs], self._widths)
        self.classes = english.classes[self.tokens]
        self.is_content = self.classes == 0
        self._english = Side(english.words[self.tokens], self.classes, self.bounds)
        self._taken = links.taken[self.tokens]
        self._read_members(source, links)

    def per_cell(self, of_each_mwe: Array) -> Array:
        return of_each_mwe.repeat(self._widths)

    def most_in_row(self, values: Array) -> Array:
        return self.per_cell(np.maximum.reduceat(values, self.bounds[:-1]))

    def is_outdone(self, likely: Array, least: float) -> Array:
        """A mask of the cells whose word has a likelier token further off in the row than in "day by day"."""
        cells = np.flatnonzero((likely >= least) & self.is_content)
        rows = self.bounds.searchsorted(cells, "right")
        order = np.lexsort((-likely[cells], self._english.words[cells], rows))
        cells, same_word = cells[order], rows[order] << 32 | self._english.words[cells[order]]
        mask = np.zeros(len(likely), bool)
        mask[cells] = abs(cells - cells[same_word.searchsorted(same_word)]) > 2
        return mask

    def has_class(self, *names: str) -> Array:
        return np.isin(en.word_classes(), names)[self.classes]

    def _read_members(self, source: Side, links: MemberLinks) -> None:
        """Add up the rows of each MWE's members. A verb at the end is kept apart: it often says little."""
        mwes, pos = self._mwes, current_pos()
        tags, sizes = source.classes[mwes.members], lengths_of(mwes.bounds)
        self.is_verbal = pos.mask("verb")[tags[mwes.bounds[1:] - 1]] & (sizes > 1)
        self._has_function_word = np.logical_or.reduceat(pos.mask(*_FUNCTION_TAGS)[tags], mwes.bounds[:-1])
        self._sizes, heads = sizes, sizes - self.is_verbal
        self._picks = np.zeros((4, len(self.tokens)), np.float32)
        for place in range(sizes.max()):
            for is_verb, rows in enumerate(
                [np.flatnonzero(heads > place), np.flatnonzero((heads == place) & self.is_verbal)]
            ):
                cells = ranges(self.bounds[rows], self._widths[rows])
                theirs = ranges(links.starts[mwes.members[mwes.bounds[rows] + place]], self._widths[rows])
                self._picks[2 * is_verb][cells] += links.by_english[theirs]
                self._picks[2 * is_verb + 1][cells] += links.by_source[theirs]
        np.minimum(self._picks, 1, out=self._picks)

    def hosts(self) -> Array:
        """For each MWE such as कर दिया in शुरू कर दिया, the one whose verb it starts with; for any other, itself."""
        mwes = self._mwes
        firsts, lasts = mwes.members[mwes.bounds[:-1]], mwes.members[mwes.bounds[1:] - 1]
        ending_at = np.full(lasts.max() + 1, -1)
        ending_at[lasts[self.is_verbal]] = np.flatnonzero(self.is_verbal)
        return np.where(self.is_verbal & (ending_at[firsts] >= 0), ending_at[firsts], np.arange(len(firsts)))

    def _shifted(self, values: Array, by: int) -> Array:
        """Each cell gets the value of the cell `by` places before it in its row."""
        moved = np.roll(values, by)
        for step in range(abs(by)):
            moved[(self.bounds[:-1] + step if by > 0 else self.bounds[1:] - 1 - step).clip(0, len(moved) - 1)] = 0
        return moved

    def _of_host(self, values: Array) -> Array:
        hosts = self.hosts()
        return values[ranges(self.bounds[hosts], self._widths)] * self.per_cell(hosts != np.arange(len(hosts)))

    def features(self) -> Iterator[tuple[str, Array]]:
        """Each is made when it is asked for. Content words and function words have weights of their own."""
        by_english, by_source, verb_by_english, verb_by_source = self._picks
        own = (by_english + by_source) / 2
        of_verb, of_host = (verb_by_english + verb_by_source) / 2, self._of_host(own * self.is_content)
        linked = np.minimum(np.maximum(own + of_verb, of_host), 1)
        content = linked * self.is_content
        best, is_verbal = self.most_in_row(content), self.per_cell(self.is_verbal)
        free = 1 - (self._taken - by_english - verb_by_english).clip(0, 1)
        before, after = self._shifted(content, 1), self._shifted(content, -1)
        near_before = np.maximum(before, self._shifted(content, 2))
        near_after = np.maximum(after, self._shifted(content, -2))
        has_function_word = self.per_cell(self._has_function_word)
        yield "always", np.ones(1, np.float32)
        yield "picks a member", by_english
        yield "picked by a member", by_source
        yield "picks the verb", verb_by_english
        yield "picked by the verb", verb_by_source
        yield "faintly linked", np.log(linked + np.float32(0.002)) / 6
        yield "linked to the host", of_host
        yield "best of its row", content / (best + np.float32(0.02))
        yield "linked, in a verb", linked * is_verbal
        yield "linked, and a member is a function word", linked * has_function_word
        yield "free", free
        yield "free, in an unlinked MWE", free * (1 - best)
        yield "free, beside a linked word", free * np.maximum(before, after)
        yield "near a linked word", np.maximum(near_before, near_after)
        yield "between linked words", np.minimum(near_before, near_after) * free
        yield (
            "words are linked already",
            (self.per_cell(np.add.reduceat(content, self.bounds[:-1]) / self._sizes.astype(np.float32)) - content).clip(
                0, 2
            ),
        )
        is_particle = self.has_class("particle")
        yield "particle after a verb", is_particle * is_verbal * near_before
        yield "linked particle", is_particle * linked
        yield (
            "preposition before a phrase",
            self.has_class("preposition") * has_function_word * self._shifted(linked, -1),
        )
        yield (
            "light verb before a linked word",
            self._words.are_light_verbs(self._english.words) * is_verbal * free * np.maximum(near_before, near_after),
        )
        yield from self._of_expression(linked)

    def _of_expression(self, linked: Array) -> Iterator[tuple[str, Array]]:
        """What the MWE's other mentions and its gloss say."""
        mwes = self._mwes
        rows = Side(mwes.expressions, mwes.expressions, np.arange(len(mwes.pairs) + 1))
        couples, _, expressions, words = cells_of(rows, self._english)
        met = np.bincount(couples).astype(np.float32)[couples] - 1
        elsewhere = np.bincount(couples, linked).astype(np.float32)[couples] - linked
        yield "linked when met elsewhere", elsewhere / (met + 1)
        glossed = row_of_each(mwes.glosses.bounds) << 32 | mwes.glosses.words
        candidates = np.flatnonzero((lengths_of(mwes.glosses.bounds) > 0)[expressions])
        in_gloss = np.zeros(len(words), bool)
        in_gloss[candidates] = np.isin(expressions[candidates].astype(np.int64) << 32 | words[candidates], glossed)
        yield "in the gloss", in_gloss[couples]
