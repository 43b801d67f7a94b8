"""Tagged pairs as the aligner takes them in, and gives them back with each MWE's English words."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, TypeVar, cast

import numpy as np

from indicmwe.core.arrays import Array, lengths_of
from indicmwe.core.mwe import MWE
from indicmwe.finders.results import describe
from indicmwe.parallel.english import tokenise
from indicmwe.parallel.pairs import Pair
from indicmwe.parallel.sides import EnglishWords, Side, SourceWords
from indicmwe.tokens.batch import Batch

T = TypeVar("T")

MAX_TOKENS = 1000  # of a side that is aligned

# Why a pair has no links. Each goes on from "3 lines".
EMPTY = "with an empty side"
TOO_LONG = f"with a side of over {MAX_TOKENS:,} tokens"
UNRELATED = "whose sides seem to be no translation of each other"


class Target(NamedTuple):
    """The English words of an MWE. `spans` has a `(start, end)` pair of code-point offsets for each."""

    text: str
    spans: list[tuple[int, int]]
    confidence: float  # how likely it is that just these are its words


@dataclass
class Piece:
    """Some pairs in one language. The sides of a pair with a fault are left empty."""

    places: Array  # of its pairs in their block
    batch: Batch
    source: Side
    english: Side
    english_spans: Array  # (English tokens, 2)
    faults: list[str]  # of each pair; empty for most
    mwes: list[MWE]
    mwe_pairs: Array
    members: Array  # source tokens
    member_bounds: Array

    def __post_init__(self) -> None:
        """The result, for each MWE."""
        self.targets: list[Target | None] = [None] * len(self.mwes)
        self.is_verbal = [False] * len(self.mwes)
        self.is_borrowed = [False] * len(self.mwes)  # its words are those of the MWE whose verb it starts with

    @property
    def pairs(self) -> list[Pair]:
        return cast(list[Pair], self.batch.segments)


class PairBlock(NamedTuple):
    """Consecutive pairs of a file."""

    name: str
    pieces: list[Piece]

    def in_order(self, of_each_piece: list[list[T]]) -> list[T]:
        """Given something for each pair of each piece."""
        flat = list(chain.from_iterable(of_each_piece))
        return [flat[i] for i in np.concatenate([piece.places for piece in self.pieces]).argsort().tolist()]


def make_piece(places: Array, batch: Batch, source_words: SourceWords, english_words: EnglishWords) -> Piece:
    pairs = cast(list[Pair], batch.segments)
    (source, kept), tokens = source_words.side(batch), tokenise([pair.english for pair in pairs])
    english, spans = english_words.side(tokens), np.column_stack([tokens.starts, tokens.ends]).astype(np.int32)
    lengths = np.stack([lengths_of(source.bounds), lengths_of(english.bounds)])
    is_too_long = lengths.max(0) > MAX_TOKENS
    is_sound = ~is_too_long & (lengths.min(0) > 0)
    faults = [""] * len(pairs)
    for i in np.flatnonzero(~is_sound).tolist():
        is_empty = not (pairs[i].text.strip() and pairs[i].english.strip()) and not pairs[i].is_header
        faults[i] = TOO_LONG if is_too_long[i] else EMPTY * is_empty
    kept, spans = kept[is_sound.repeat(lengths[0])], spans[is_sound.repeat(lengths[1])]

    token_of = np.full(len(batch), -1)
    token_of[kept] = np.arange(len(kept))
    members = token_of[batch.mwes.members]
    seen = np.flatnonzero(members >= 0)
    mwes = (
        describe(batch, batch.mwes),
        batch.segment_of(batch.mwes.firsts),
        members[seen],
        seen.searchsorted(batch.mwes.bounds),
    )
    return Piece(places, batch, source.only(is_sound), english.only(is_sound), spans, faults, *mwes)
