"""Wrong and missed MWEs, sorted by kind and kept with the words around them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple

import numpy as np

from indicmwe.core.mwe import MWE
from indicmwe.evaluation.scores import ScoredMwes
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch

KINDS = ("missed", "spurious", "wrong boundary", "wrong tag")
MAX_KEPT = 5000  # the rest are only counted
_CONTEXT_TOKENS = 5

Members = tuple[int, ...]


class Mistake(NamedTuple):
    kind: str
    line: int  # of the gold file
    context: str
    language: Language
    gold: list[MWE]  # with spans in `context`
    predicted: list[MWE]


class Mistakes:
    """Each mistake is held with the kind and tag that may excuse it, since later gold can put them to use."""

    def __init__(self) -> None:
        self._kept: list[tuple[Mistake, tuple[str, ...]]] = []
        self._counts: Counter[tuple[str, tuple[str, ...]]] = Counter()

    def add(self, batch: Batch, gold: ScoredMwes, predicted: ScoredMwes, never_marked: Set[str]) -> None:
        found = sorted(_find(gold, predicted, never_marked), key=lambda entry: min(entry[1] + entry[2]))
        for kind, wanted, given in found:
            excuse = predicted[given[0]].names if kind == "spurious" else ()
            self._counts[kind, excuse] += 1
            if len(self._kept) < MAX_KEPT:
                sides = {m: gold[m] for m in wanted}, {m: predicted[m] for m in given}
                self._kept.append((_in_context(kind, batch, *sides), excuse))

    def listed(self, never_marked: Set[str]) -> list[Mistake]:
        return [mistake for mistake, excuse in self._kept if never_marked.isdisjoint(excuse)]

    def counts(self, never_marked: Set[str]) -> dict[str, int]:
        counts = dict.fromkeys(KINDS, 0)
        for (kind, excuse), count in self._counts.items():
            counts[kind] += count * (never_marked.isdisjoint(excuse))
        return counts


def _find(
    gold: ScoredMwes, predicted: ScoredMwes, never_marked: Set[str]
) -> Iterator[tuple[str, list[Members], list[Members]]]:
    """A missed MWE and the wrong predictions that share a token with it are one mistake."""
    spurious = predicted.keys() - gold.keys()
    wrong_at = defaultdict(list)
    for members in spurious:
        for token in members if never_marked.isdisjoint(predicted[members].names) else ():
            wrong_at[token].append(members)
    for members, item in gold.items():
        if members not in predicted:
            near = sorted({other for token in members for other in wrong_at.get(token, ())})
            spurious.difference_update(near)
            yield "wrong boundary" if near else "missed", [members], near
        elif predicted[members].tag != item.tag:
            yield "wrong tag", [members], [members]
    for members in spurious:
        yield "spurious", [], [members]


def _in_context(kind: str, batch: Batch, gold: ScoredMwes, predicted: ScoredMwes) -> Mistake:
    tokens = [token for members in (*gold, *predicted) for token in members]
    ends = np.array([min(tokens), max(tokens)])
    opening, closing = batch.sentence_of(ends)
    first = max(ends[0] - _CONTEXT_TOKENS, batch.sentence_bounds[opening])
    last = min(ends[1] + _CONTEXT_TOKENS, batch.sentence_bounds[closing + 1] - 1)
    origin = batch.starts[first]

    def placed(items: ScoredMwes) -> list[MWE]:
        return [
            MWE(item.tag, [(int(batch.starts[m] - origin), int(batch.ends[m] - origin)) for m in members])
            for members, item in items.items()
        ]

    line = batch.segments[batch.segment_of(ends)[0]].line
    return Mistake(kind, line, batch.text[origin : batch.ends[last]], batch.language, placed(gold), placed(predicted))
