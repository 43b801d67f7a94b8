"""Counts a corpus's reduplications and scores each pair as Mishra and Mishra (2023) do."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from indicmwe.core.mwe import NO_MWES, Label, MweTable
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
    frequencies: Counter[str] = Counter()
    tallies: dict[tuple[str, ...], _Tally] = {}
    for whole in batches:
        batch, found = as_seen(whole), onto_view(whole, find(whole))
        keys, spellings, counts = batch.vocabulary.keys, batch.vocabulary.spellings, np.bincount(batch.types)
        for word, count in zip(counts.nonzero()[0].tolist(), counts[counts > 0].tolist(), strict=True):
            frequencies[keys[word]] += count
        places = zip(found.firsts.tolist(), found.lasts.tolist(), *batch.sentences_round(found.firsts), strict=True)
        for label, (first, last, start, stop) in zip(found.labels.tolist(), places, strict=True):
            if last > first + 1:  # a word said three times is listed as a pair
                last = first + (2 if DASH.match(keys[batch.types[first + 1]]) else 1)
            pair = _two_words(keys, batch, first, last)
            if first == last:
                frequencies.update(pair)
            if pair not in tallies:
                example = _example(batch, first, last, start, stop)
                tallies[pair] = _Tally(example, _two_words(spellings, batch, first, last))
            tallies[pair].forms[_written(batch, first, last)] += 1
            tallies[pair].labels[label] += 1
    rows = [_row(tally, sum(frequencies[word] for word in pair)) for pair, tally in tallies.items()]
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
