"""Learns which words translate which, from one stretch of a corpus after another."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of, row_of_each
from indicmwe.parallel import hmm
from indicmwe.parallel.cells import Cells, cells_of
from indicmwe.parallel.sides import Side, WordIds
from indicmwe.parallel.sounds import likeness

_LANES = 4  # runs of pairs that are worked on at once; a fixed number, so that every machine gives the same result
_FEWEST_ROUNDS, _MOST_ROUNDS, _CELLS_IN_ALL_ROUNDS = 4, 12, 60_000_000  # a small corpus needs more rounds
_FIRST_JUMPS = np.array([0.02, 0.03, 0.06, 0.3, 0.04, 0.06, 0.04, 0.02, 0.02, 0.41], np.float32)
_FIRST_NO_PICK, _NO_PICK_WEIGHT = 0.2, 0.8
_SMOOTHING = 20  # tokens' worth of the broader estimate in that for a word or a context
_UNSEEN_TOKENS = 10_000  # added to a corpus, so that no word of a tiny one seems common
_OWN_SHARE, _TAKEN = 0.15, 0.7
_LEAST_KEPT_COUNT = 0.5
_SOUND_WEIGHT, _CHANCE_LIKENESS, _MOST_LIKENESS = 1.2, 1.0, 11.0


class MemberLinks(NamedTuple):
    """For some source tokens, a row with a cell for each English token of their pair."""

    starts: Array  # of each source token's row, or -1
    by_english: Array  # the probability that the English token picks the source token
    by_source: Array  # and the reverse
    taken: Array  # of each English token: the sum of its links
    fit: Array  # of each pair; see `hmm.LinkTable`


class _SideModel:
    """What has been learnt of one side."""

    def __init__(self) -> None:
        self.occurrences, self.linked = np.zeros(0), np.zeros(0, np.float32)  # of each word

    def picker(self, side: Side, words: int, joins_previous: Array | int = 0) -> hmm.Picker:
        """A token's jump depends on its class and that of the one before, and on whether they are in one MWE."""
        self.occurrences = _padded(self.occurrences, words) + np.bincount(side.words, minlength=words)
        self.linked = _padded(self.linked, words)
        rarity = (self.occurrences.sum() + _UNSEEN_TOKENS) / (self.occurrences + 1)
        classes = int(side.classes.max(initial=0)) + 1
        contexts = 2 * (np.roll(side.classes, 1).astype(np.int32) * classes + side.classes) + joins_previous
        no_pick = np.full(len(side.words), _FIRST_NO_PICK, np.float32)
        jumps = np.tile(_FIRST_JUMPS, (2 * classes**2, 1))
        return hmm.Picker(side.words, side.bounds, contexts, rarity.astype(np.float32), no_pick, jumps, no_pick.copy())


def _padded(values: Array, size: int) -> Array:
    return np.pad(values, (0, size - len(values)))


def _learn_habits(picker: hmm.Picker, classes: Array, jump_counts: Array) -> None:
    """How each context jumps, and how often each word has no counterpart."""
    overall = jump_counts.sum(0) + _SMOOTHING * _FIRST_JUMPS
    smoothed = jump_counts + _SMOOTHING * overall / overall.sum()
    picker.jumps[:] = smoothed / smoothed.sum(1, keepdims=True)
    words, unpicked = picker.words, picker.unpicked
    of_class = (np.bincount(classes, unpicked) + _SMOOTHING * _FIRST_NO_PICK) / (np.bincount(classes) + _SMOOTHING)
    of_word = (np.bincount(words, unpicked)[words] + _SMOOTHING * of_class[classes]) / (
        np.bincount(words)[words] + _SMOOTHING
    )
    picker.no_pick[:] = _NO_PICK_WEIGHT * of_word.clip(0.02, 0.95)


class WordLinker:
    """Only the counts of well-linked couples go on from one stretch to the next, which keeps memory flat."""

    def __init__(self, source_words: WordIds, english_words: WordIds, threads: int) -> None:
        self._source_words, self._english_words, self._threads = source_words, english_words, threads
        self._source, self._english = _SideModel(), _SideModel()
        self._cells_so_far = 0
        self._kept_couples, self._kept_counts = np.zeros(0, np.int64), np.zeros(0, np.float32)

    def link(self, source: Side, english: Side, members: Array, joins_previous: Array) -> MemberLinks:
        """`members` are the source tokens whose rows are wanted."""
        cells = cells_of(source, english)
        ours = self._source.picker(source, len(self._source_words), joins_previous)
        theirs = self._english.picker(english, len(self._english_words))
        table = self._table(cells, source, english, members)
        counts = self._earlier_counts(cells, ours, theirs)
        hmm.count_links(ours, theirs, table, counts)
        self._cells_so_far += len(table.links)
        rounds = int(np.clip(_CELLS_IN_ALL_ROUNDS // max(self._cells_so_far, 1), _FEWEST_ROUNDS, _MOST_ROUNDS))
        for done in range(rounds):
            # Early links are too vague to say what is taken. In the last round a pair's fit owes nothing to itself.
            settings = hmm.Round(np.float32(_OWN_SHARE * (done < rounds - 1)), np.float32(_TAKEN * (done > 1)))
            self._relink(ours, theirs, table, counts, settings)
            if done < rounds - 1:
                _learn_habits(ours, source.classes, counts.source_jumps)
                _learn_habits(theirs, english.classes, counts.english_jumps)
                counts.source_jumps[:] = counts.english_jumps[:] = 0
        self._keep(cells, counts)
        return MemberLinks(table.wanted, table.picks[0], table.picks[1], 1 - theirs.unpicked, table.fit)

    def _table(self, cells: Cells, source: Side, english: Side, members: Array) -> hmm.LinkTable:
        priors = likeness(
            self._source_words.sounds, self._english_words.sounds, cells.source_words, cells.english_words
        )
        alike = priors.nonzero()[0]
        priors[alike] = np.exp(_SOUND_WEIGHT * (np.minimum(priors[alike], _MOST_LIKENESS) - _CHANCE_LIKENESS))
        priors += 1
        wanted = np.full(len(source.words), -1)
        starts = bounds_of(lengths_of(english.bounds)[row_of_each(source.bounds)[members]])
        wanted[members] = starts[:-1]
        links, fit = np.empty(len(cells.couples), np.float32), np.zeros(len(cells.bounds) - 1, np.float32)
        picks = np.zeros((2, starts[-1]), np.float32)
        grouped, group_bounds = _groups(source)
        weights, sizes = np.zeros(len(fit), np.float32), lengths_of(group_bounds)
        weights[grouped] = (sizes**-0.5).repeat(sizes)
        return hmm.LinkTable(
            cells.couples, cells.bounds, links, grouped, group_bounds, weights, priors, fit, wanted, picks
        )

    def _relink(
        self, ours: hmm.Picker, theirs: hmm.Picker, table: hmm.LinkTable, counts: hmm.LinkCounts, settings: hmm.Round
    ) -> None:
        """Each lane changes a copy of the counts, and their changes are added up."""
        longest = max(lengths_of(side.bounds).max(initial=0) for side in (ours, theirs))

        def run(first: int, stop: int, own: hmm.LinkCounts) -> None:
            hmm.relink(first, stop, ours, theirs, table, own, hmm.Scratch.for_tokens(longest), settings)

        run(0, 0, counts)  # so that only one thread loads the kernel
        cells_before = bounds_of(lengths_of(table.bounds)[table.grouped])[table.group_bounds]
        firsts = cells_before.searchsorted(np.arange(_LANES) * cells_before[-1] // _LANES).tolist()
        copies = [hmm.LinkCounts(*(array.copy() for array in counts)) for _ in firsts]
        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(run, firsts, [*firsts[1:], len(cells_before) - 1], copies))
        for total, *changed in zip(counts, *copies, strict=True):
            for array in changed:
                array -= total
            for array in changed:
                total += array

    def _earlier_counts(self, cells: Cells, ours: hmm.Picker, theirs: hmm.Picker) -> hmm.LinkCounts:
        couples = np.zeros(len(cells.source_words), np.float32)
        if len(self._kept_couples):
            keys = _keys(cells, slice(None))
            places = self._kept_couples.searchsorted(keys).clip(max=len(self._kept_couples) - 1)
            met = self._kept_couples[places] == keys
            couples[met] = self._kept_counts[places[met]]
            self._kept_couples = np.delete(self._kept_couples, places[met])
            self._kept_counts = np.delete(self._kept_counts, places[met])
        jump_counts = (np.zeros(picker.jumps.shape) for picker in (ours, theirs))
        return hmm.LinkCounts(couples, self._source.linked, self._english.linked, *jump_counts)

    def _keep(self, cells: Cells, counts: hmm.LinkCounts) -> None:
        kept = np.flatnonzero(counts.couples >= _LEAST_KEPT_COUNT)
        keys = np.append(self._kept_couples, _keys(cells, kept))
        order = keys.argsort()
        self._kept_couples, self._kept_counts = keys[order], np.append(self._kept_counts, counts.couples[kept])[order]


def _groups(side: Side) -> tuple[Array, Array]:
    """The pairs, with those that have the same words on this side together; and the bounds of these groups."""
    words, earliest = side.words.tobytes(), defaultdict[bytes, int](count().__next__)
    group = np.array(
        [earliest[words[start:end]] for start, end in pairwise((side.bounds * side.words.itemsize).tolist())]
    )
    return group.argsort(kind="stable"), bounds_of(np.bincount(group))


def _keys(cells: Cells, couples: Array | slice) -> Array:
    return cells.source_words[couples].astype(np.int64) << 32 | cells.english_words[couples]
