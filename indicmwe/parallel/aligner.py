"""Gives the MWEs of tagged pairs their English words, a stretch of the corpus at a time."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, lengths_of
from indicmwe.language.language import Language
from indicmwe.parallel.english import tokenise
from indicmwe.parallel.evidence import Evidence, Mentions
from indicmwe.parallel.pieces import UNRELATED, PairBlock, Piece, Target, make_piece
from indicmwe.parallel.sides import EnglishWords, Side, SourceWords, sounds_of
from indicmwe.parallel.sounds import as_rows
from indicmwe.parallel.targets import Choices, choose
from indicmwe.parallel.word_links import WordLinker
from indicmwe.tokens.batch import Batch

STRETCH_CELLS = 90_000_000  # some 50,000 pairs; memory goes by this
_CELLS_PER_TOKEN, _CELLS_PER_MWE_CELL = 10, 4  # the rest of what a pair needs, counted in cells
_LEAST_FIT, _LEAST_FIT_PER_TOKEN = -6.0, -0.3


class Aligner:
    def __init__(self, threads: int = 1) -> None:
        self._source_words, self.english_words = SourceWords(), EnglishWords()
        self._linker = WordLinker(self._source_words, self.english_words, threads)
        self._hints: list[tuple[Side, Side]] = []

    def hint(self, expressions: Batch, glosses: list[str]) -> None:
        """Learn from a list as if its entries were pairs of the next stretch."""
        self._hints.append((self._source_words.side(expressions)[0], self.english_words.side(tokenise(glosses))))

    def piece(self, places: Array, batch: Batch) -> Piece:
        return make_piece(places, batch, self._source_words, self.english_words)

    def align(self, blocks: Iterable[PairBlock]) -> Iterator[PairBlock]:
        """The same blocks, with their results."""
        for stretch in _stretches(blocks):
            self._align([piece for block in stretch for piece in block.pieces])
            while stretch:  # so that each is freed once it has been written
                yield stretch.pop(0)

    def _align(self, pieces: list[Piece]) -> None:
        source = Side.joined([*(piece.source for piece in pieces), *(side for side, _ in self._hints)])
        english = Side.joined([*(piece.english for piece in pieces), *(side for _, side in self._hints)])
        self._hints = []
        mwes = self._mentions(pieces)
        joins_previous = np.zeros(len(source.words), np.int32)
        joins_previous[np.delete(mwes.members, mwes.bounds[:-1])] = 1
        links = self._linker.link(source, english, np.unique(mwes.members), joins_previous)
        is_unrelated = links.fit < _LEAST_FIT + _LEAST_FIT_PER_TOKEN * np.diff(source.bounds + english.bounds)
        evidence = Evidence(mwes, source, english, links, self.english_words)
        _hand_out(pieces, is_unrelated, evidence, choose(evidence, ~is_unrelated[mwes.pairs]))

    def _mentions(self, pieces: list[Piece]) -> Mentions:
        """Of the MWEs that have members, as all do in a pair without a fault."""
        ids: dict[str, int] = {}
        pairs, members, sizes, expressions, sounds, glosses = [], [], [], [], [], []
        first_pair = first_token = 0
        for piece in pieces:
            which = np.flatnonzero(lengths_of(piece.member_bounds))
            pairs.append(piece.mwe_pairs[which] + first_pair)
            members.append(piece.members + first_token)
            sizes.append(lengths_of(piece.member_bounds)[which])
            first_pair, first_token = first_pair + len(piece.places), first_token + len(piece.source.words)
            mwes = [piece.mwes[i] for i in which.tolist()]
            new = {mwe.lemma: mwe.gloss for mwe in mwes if mwe.lemma not in ids}
            ids.update(zip(new, range(len(ids), len(ids) + len(new)), strict=True))
            expressions += [ids[mwe.lemma] for mwe in mwes]
            sounds += _sounds_as_one_word(list(new), piece.batch.language)
            glosses += [gloss if gloss.isascii() else "" for gloss in new.values()]
        return Mentions(
            np.concatenate(pairs),
            np.concatenate(members),
            bounds_of(np.concatenate(sizes)),
            np.array(expressions, np.int32),
            as_rows(sounds),
            self.english_words.side(tokenise(glosses)),
        )


def _sounds_as_one_word(expressions: list[str], language: Language) -> list[str]:
    return sounds_of(["".join(expression.split()) for expression in expressions], language)


def _stretches(blocks: Iterable[PairBlock]) -> Iterator[list[PairBlock]]:
    stretch, size = [], 0
    for block in blocks:
        stretch.append(block)
        for piece in block.pieces:
            rows, columns = lengths_of(piece.source.bounds), lengths_of(piece.english.bounds)
            size += (rows + _CELLS_PER_TOKEN) @ (columns + _CELLS_PER_TOKEN) + len(piece.batch) + len(piece.batch.text)
            size += _CELLS_PER_MWE_CELL * columns[piece.mwe_pairs].sum()
        if size >= STRETCH_CELLS:
            yield stretch
            stretch, size = [], 0
    if stretch:
        yield stretch


def _hand_out(pieces: list[Piece], is_unrelated: Array, evidence: Evidence, choices: Choices) -> None:
    """Give each piece its share of the stretch's results."""
    spans = list(map(tuple, np.concatenate([piece.english_spans for piece in pieces])[choices.tokens].tolist()))
    is_borrowed = evidence.hosts() != np.arange(len(choices.confidences))
    columns = choices.confidences.astype(float).round(2), evidence.is_verbal, is_borrowed
    results = zip(pairwise(choices.bounds.tolist()), *(column.tolist() for column in columns), strict=True)
    first_pair, nothing = 0, ((0, 0), 0, False, False)
    for piece in pieces:
        pairs = piece.pairs
        for i in np.flatnonzero(is_unrelated[first_pair : first_pair + len(pairs)]).tolist():
            piece.faults[i] = UNRELATED
        first_pair += len(pairs)
        for pair, size in zip(piece.mwe_pairs.tolist(), lengths_of(piece.member_bounds).tolist(), strict=True):
            (first, stop), confidence, is_verbal, borrows = next(results) if size else nothing
            own = spans[first:stop]
            piece.targets.append(Target(_text(pairs[pair].english, own), own, confidence) if own else None)
            piece.is_verbal.append(is_verbal)
            piece.is_borrowed.append(borrows)


def _text(english: str, spans: list[tuple[int, int]]) -> str:
    """The words, parted by spaces."""
    return " ".join([english[start:end] for start, end in spans])
