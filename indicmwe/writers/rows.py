"""Tokens with spaces between them, a line for each segment. A row of a parallel file keeps its tabs and other sides."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate, pairwise

from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.tokens.batch import Batch

Spaced = Callable[[int, int], str]  # writes the tokens from one position up to another


def spaced_lines(batch: Batch, spaced: Spaced) -> list[str]:
    lines = [spaced(first, end) for first, end in pairwise(batch.segment_bounds.tolist())]
    if "\t" not in batch.text:
        return lines
    rows = {i: s.text.split("\t") for i, s in enumerate(batch.segments) if "\t" in s.text and s.file_context is None}
    is_table = 2 * len(rows) >= sum(map(bool, lines))  # and not prose with a stray tab
    others = _other_sides(list(rows.values())) if is_table else set()
    for index, cells in rows.items():
        starts = accumulate((len(cell) + 1 for cell in cells), initial=int(batch.offsets[index]))
        bounds = pairwise(batch.starts.searchsorted(list(starts)).tolist())
        lines[index] = "\t".join(
            cell if column in others and not _is_ours(cell) else spaced(*tokens)
            for column, (cell, tokens) in enumerate(zip(cells, bounds, strict=True))
        )
    return lines


def _is_ours(cell: str) -> bool:
    """A quoted word does not make it so."""
    words = [] if cell.isascii() else cell.split()
    return 4 * sum(map(has_non_latin_letters, words)) > len(words)


def _other_sides(rows: list[list[str]]) -> set[int]:
    """Whole columns, since a cell of ours may hold just a number or a Latin name, and still needs its factors."""
    votes: Counter[int] = Counter()
    for cells in rows:
        for column, cell in enumerate(cells):
            votes[column] += bool(cell) and (1 if _is_ours(cell) else -1)
    return {column for column, balance in votes.items() if balance < 0}
