"""The review list, and how decisions are carried over from an earlier one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.selector import SCORES, Selector
from indicmwe.finders.lexicon.file import read_lexicon
from indicmwe.readers.tables import read_table
from indicmwe.writers.tables import write_table

ORDERS = ("score", "count")
_SCORE_COLUMNS = [name for name in SCORES if name != "frequency"]
COLUMNS = ["expression", "accept", "tag", "pattern", "count", "score", *_SCORE_COLUMNS, "crf", "variants", "example"]
_ROWS_AT_ONCE = 50_000

Row = dict[str, str]


class Listing(NamedTuple):
    """Which candidates to list."""

    everything: bool = False  # also those below the threshold
    sort: str = "score"
    min_count: int = 1
    top: int | None = None


def read_decisions(path: StrPath) -> list[Row]:
    """What a person has put into a review list: of each row that is decided or has a cell in a column of their
    own, those cells, the expression and the tag."""
    header, rows = read_table(path, ["expression"])
    if not header or "accept" not in header:
        raise InputError("expected a review list, with the columns `expression` and `accept`", path)
    decisions = []
    for entry, (_, cells) in zip(read_lexicon(path), rows, strict=True):
        named = ((name or f"column {i}", cell) for i, (name, cell) in enumerate(zip(header, cells, strict=False), 1))
        own = {name: cell for name, cell in named if cell and name not in COLUMNS}
        if entry.accept is not None or own:
            accept = {True: "yes", False: "no", None: ""}[entry.accept]
            decisions.append({"expression": entry.expression, "accept": accept, "tag": entry.tag, **own})
    return decisions


class CandidateList:
    """Earlier decisions are never cut: those that are no longer listed, or no longer found, come last."""

    def __init__(
        self,
        candidates: Candidates,
        selector: Selector,
        listing: Listing | None = None,
        decisions: list[Row] | None = None,
    ) -> None:
        listing, decisions = listing or Listing(), decisions or []
        self._candidates, self._scores = candidates, candidates.scores(selector.context_share)
        self._ranks, kept = selector.rank(candidates)
        self._crf = candidates.mean(candidates.corpus.occurrences.confidence)
        self.below_threshold = 0 if listing.everything else int((~kept).sum())
        rows = ((kept | listing.everything) & (candidates.counts >= listing.min_count)).nonzero()[0]
        keys = [-candidates.counts[rows], -self._ranks[rows], ~kept[rows]]
        by_count = check_choice("order", listing.sort, ORDERS) == "count"
        self.listed = rows[np.lexsort([*keys, keys[0]] if by_count else keys)][: listing.top]
        self._columns = list(dict.fromkeys([*COLUMNS, *(name for row in decisions for name in row)]))
        self._decided: dict[int, Row] = {}
        self._unmatched: list[Row] = []
        found = candidates.find([row["expression"] for row in decisions]).tolist() if decisions else []
        for index, row in zip(found, decisions, strict=True):
            if index < 0 or self._decided.setdefault(index, row) != row:
                self._unmatched.append(row)

    def rows(self) -> Iterator[dict[str, Any]]:
        """The listed candidates, each with a value for each column."""
        for start in range(0, len(self.listed), _ROWS_AT_ONCE):
            for row in self._rows(self.listed[start : start + _ROWS_AT_ONCE]):
                yield dict(zip(self._columns, row, strict=True))

    def text(self) -> Iterator[str]:
        """The TSV file, in pieces."""
        decided = np.array(list(self._decided), np.int64)
        rows = np.append(self.listed, decided[~np.isin(decided, self.listed)])
        header = write_table(self._columns, [])
        yield header
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            yield write_table(self._columns, self._rows(rows[start : start + _ROWS_AT_ONCE])).removeprefix(header)
        unmatched = ([({"count": 0} | row).get(name, "") for name in self._columns] for row in self._unmatched)
        yield write_table(self._columns, unmatched).removeprefix(header)

    def _rows(self, which: Array) -> Iterator[list[object]]:
        candidates, corpus = self._candidates, self._candidates.corpus
        scores = [self._ranks, *(self._scores[name] for name in _SCORE_COLUMNS), self._crf]
        columns = (
            candidates.expressions(which),
            [""] * len(which),
            *(column[which].tolist() for column in (candidates.tags, candidates.patterns, candidates.counts)),
            *((column[which].round(4) + 0).tolist() for column in scores),  # adding 0 takes the sign off -0.0
            map(" | ".join, candidates.variants(which)),
            corpus.examples(corpus.occurrences.offsets[candidates.surest[which]]),
            *([""] * len(which) for _ in self._columns[len(COLUMNS) :]),
        )
        for index, row in zip(which.tolist(), map(list, zip(*columns, strict=True)), strict=True):
            for name, cell in self._decided.get(index, {}).items():
                row[self._columns.index(name)] = cell
            yield row
