"""Gives the MWEs of tagged pairs their English words, a stretch of the corpus at a time."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, distinct, lengths_of
from indicmwe.parallel.english import tokenise
from indicmwe.parallel.evidence import Evidence, Mentions
from indicmwe.parallel.pieces import UNRELATED, PairBlock, Piece, Target, make_piece
from indicmwe.parallel.sides import EnglishWords, Side, SourceWords
from indicmwe.parallel.targets import Choices, choose
from indicmwe.parallel.word_links import WordLinker
from indicmwe.tokens.batch import Batch

STRETCH_CELLS = 90_000_000  # some 50,000 pairs; memory goes by this
_CELLS_PER_TOKEN, _CELLS_PER_MWE_CELL = 10, 4  # the rest of what a pair needs, counted in cells
_SLACK = 3.0  # in a pair's fit, which spares short pairs
_USUAL_FITS, _LEAST_FITS = (0.8, 2.0), (-0.25, 0.1)  # for each token: what is asked of a pair, by what is usual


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
        links = self._linker.link(source, english, distinct(np.sort(mwes.members)), joins_previous)
        pairs = sum(len(piece.places) for piece in pieces)
        is_unrelated = _are_unrelated(links.fit[:pairs], np.diff(source.bounds + english.bounds)[:pairs])
        for piece, mask in zip(
            pieces, np.split(is_unrelated, bounds_of([len(one.places) for one in pieces])[1:-1]), strict=True
        ):
            for i in np.flatnonzero(mask).tolist():
                piece.faults[i] = UNRELATED
        if len(mwes.pairs):
            evidence = Evidence(mwes, source, english, links, self.english_words)
            _hand_out(pieces, evidence, choose(evidence, ~is_unrelated[mwes.pairs]))

    def _mentions(self, pieces: list[Piece]) -> Mentions:
        """Of the MWEs that have members, as all do in a pair without a fault."""
        ids: dict[str, int] = {}
        pairs, members, sizes, expressions, glosses = [], [], [], [], []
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
            glosses += [gloss if gloss.isascii() else "" for gloss in new.values()]
        return Mentions(
            np.concatenate(pairs),
            np.concatenate(members),
            bounds_of(np.concatenate(sizes)),
            np.array(expressions, np.int32),
            self.english_words.side(tokenise(glosses)),
        )


def _stretches(blocks: Iterable[PairBlock]) -> Iterator[list[PairBlock]]:
    """Later ones need not be as long as the first, since they inherit its counts. That leaves room for more words."""
    stretch, size, limit = [], 0, STRETCH_CELLS
    for block in blocks:
        stretch.append(block)
        for piece in block.pieces:
            rows, columns = lengths_of(piece.source.bounds), lengths_of(piece.english.bounds)
            size += (rows + _CELLS_PER_TOKEN) @ (columns + _CELLS_PER_TOKEN) + len(piece.batch) + len(piece.batch.text)
            size += _CELLS_PER_MWE_CELL * columns[piece.mwe_pairs].sum()
        if size >= limit:
            yield stretch
            stretch, size, limit = [], 0, STRETCH_CELLS // 2
    if stretch:
        yield stretch


def _are_unrelated(fit: Array, tokens: Array) -> Array:
    """The better the usual pair fits, the more is known, and the less a pair that does not can be a translation."""
    if not tokens.any():
        return tokens > 0
    usual = np.median(fit[tokens > 0] / tokens[tokens > 0])
    return fit < np.interp(usual, _USUAL_FITS, _LEAST_FITS) * tokens - _SLACK


def _hand_out(pieces: list[Piece], evidence: Evidence, choices: Choices) -> None:
    """Give each piece its share of the stretch's results."""
    starts, ends = np.concatenate([piece.english_spans for piece in pieces])[choices.tokens].T.tolist()
    spans = list(zip(starts, ends, strict=True))
    is_borrowed = evidence.hosts() != np.arange(len(choices.confidences))
    columns = choices.confidences.astype(float).round(2), evidence.is_verbal, is_borrowed
    results = zip(pairwise(choices.bounds.tolist()), *(column.tolist() for column in columns), strict=True)
    for piece in pieces:
        pairs, which = piece.pairs, np.flatnonzero(lengths_of(piece.member_bounds))
        for i, pair in zip(which.tolist(), piece.mwe_pairs[which].tolist(), strict=True):
            (first, stop), confidence, piece.is_verbal[i], piece.is_borrowed[i] = next(results)
            if own := spans[first:stop]:
                text = " ".join([pairs[pair].english[start:end] for start, end in own])
                piece.targets[i] = Target(text, own, confidence)
