"""Counts a corpus's reduplications and scores each pair as Mishra and Mishra (2023) do."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, Growing
from indicmwe.core.hashing import Numbering
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.word_text import WordText
from indicmwe.finders.reduplication.finder import DASH, ReduplicationFinder
from indicmwe.finders.reduplication.listed import TYPES
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.seen import as_seen, onto_view
from indicmwe.tokens.view import for_finders, in_whole_batch

_EXAMPLE_TOKENS = 10  # on either side of a pair
_finder = cache(ReduplicationFinder)


class Reduplication(NamedTuple):
    """A row of the list; the fields are its columns."""

    expression: str  # the commonest written form
    count: int  # type: ignore[assignment]
    type: str
    dice: float  # of the two words' characters
    jaccard: float  # the distance between the same two sets
    corpus_dice: float
    tag: str
    example: str


@dataclass
class _Tally:
    example: str
    spellings: tuple[str, ...]
    forms: Counter[str] = field(default_factory=Counter)
    labels: Counter[Label] = field(default_factory=Counter)


class _KeyCounts:
    """By their hashes, since a tagger numbers its words afresh now and then."""

    def __init__(self) -> None:
        self._numbering, self._counts = Numbering(), Growing(np.zeros(0, np.int64))

    def _places(self, hashes: Array) -> Array:
        places, new = self._numbering.number(hashes)
        self._counts.extend(np.zeros(len(new), np.int64))
        return places

    def add(self, batch: Batch) -> None:
        counts = np.bincount(batch.types)
        places = self._places(batch.vocabulary.key_hashes[counts.nonzero()[0]])
        np.add.at(self._counts.rows, places, counts[counts > 0])

    def of(self, keys: list[str]) -> Counter[str]:
        places = self._places(WordText.of(keys).hashes)
        return Counter(dict(zip(keys, self._counts.rows[places].tolist(), strict=True)))


def character_dice(first: str, second: str) -> float:
    one, other = set(first), set(second)
    return 2 * len(one & other) / (len(one) + len(other))


def jaccard_distance(first: str, second: str) -> float:
    one, other = set(first), set(second)
    return 1 - len(one & other) / len(one | other)


def detect(batch: Batch) -> MweTable:
    """What `tag` finds, less the hyphenated compounds that are no reduplication."""
    found = in_whole_batch(batch, _finder(batch.language).find(for_finders(batch))) if len(batch.visible) else NO_MWES
    return found.take(np.array([label.kind in TYPES for label in found.labels.tolist()], bool))


def list_reduplications(batches: Iterable[Batch], find: Callable[[Batch], MweTable] = detect) -> list[Reduplication]:
    """Each distinct pair in analysed batches, the most frequent first."""
    frequencies, in_one_token = _KeyCounts(), Counter[str]()
    tallies: dict[tuple[str, ...], _Tally] = {}
    for whole in batches:
        batch, found = as_seen(whole), onto_view(whole, find(whole))
        keys, spellings = batch.vocabulary.keys, batch.vocabulary.spellings
        frequencies.add(batch)
        places = zip(found.firsts.tolist(), found.lasts.tolist(), *batch.sentences_round(found.firsts), strict=True)
        for label, (first, last, start, stop) in zip(found.labels.tolist(), places, strict=True):
            if last > first + 1:  # a word said three times is listed as a pair
                last = first + (2 if DASH.match(keys[batch.types[first + 1]]) else 1)
            pair = _two_words(keys, batch, first, last)
            if first == last:
                in_one_token.update(pair)
            if pair not in tallies:
                example = _example(batch, first, last, start, stop)
                tallies[pair] = _Tally(example, _two_words(spellings, batch, first, last))
            tallies[pair].forms[_written(batch, first, last)] += 1
            tallies[pair].labels[label] += 1
    counts = in_one_token + frequencies.of(list(set(chain.from_iterable(tallies))))
    rows = [_row(tally, sum(counts[word] for word in pair)) for pair, tally in tallies.items()]
    return sorted(rows, key=lambda row: (-row.count, row.expression))


def _two_words(of_type: list[str], batch: Batch, first: int, last: int) -> tuple[str, ...]:
    if first == last:
        return tuple(DASH.split(of_type[batch.types[first]]))
    return of_type[batch.types[first]], of_type[batch.types[last]]


def _written(batch: Batch, first: int, last: int) -> str:
    """With a space in place of any markup between the words."""
    pieces = [batch.text[batch.starts[first] : batch.ends[first]]]
    for token in range(first + 1, last + 1):
        pieces += [
            " " * int(batch.ends[token - 1] < batch.starts[token]),
            batch.text[batch.starts[token] : batch.ends[token]],
        ]
    return "".join(pieces)


def _example(batch: Batch, first: int, last: int, start: int, stop: int) -> str:
    left, right = max(start, first - _EXAMPLE_TOKENS), min(stop - 1, last + _EXAMPLE_TOKENS)
    return "… " * (left > start) + batch.text[batch.starts[left] : batch.ends[right]] + " …" * (right < stop - 1)


def _row(tally: _Tally, word_frequencies: int) -> Reduplication:
    count, label = tally.forms.total(), tally.labels.most_common(1)[0][0]
    scores = character_dice(*tally.spellings), jaccard_distance(*tally.spellings), 2 * count / word_frequencies
    dice, jaccard, corpus_dice = (round(score, 6) for score in scores)
    expression = tally.forms.most_common(1)[0][0]
    return Reduplication(expression, count, label.kind, dice, jaccard, corpus_dice, label.tag, tally.example)
