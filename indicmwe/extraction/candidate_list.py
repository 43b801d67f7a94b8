"""The rows of the review list for one language."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.tagset import mwe_tags
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.decisions import Row
from indicmwe.extraction.selector import RANKER, SCORES, Selector
from indicmwe.extraction.terms import termhood
from indicmwe.finders.kinds import known_kinds
from indicmwe.finders.rules.file import Rule
from indicmwe.finders.selection import Selection
from indicmwe.language.language import Language
from indicmwe.model.file import Model
from indicmwe.readers.reviews import SUGGESTED_TAG

ORDERS = ("term", "score", "count")
_SCORE_COLUMNS = [name for name in SCORES if name != "frequency"]
COLUMNS = ["expression", "accept", "tag", "pattern", "count", "score", *_SCORE_COLUMNS, "crf", "variants", "example"]
COLUMNS += ["term_score", "tagged_share", SUGGESTED_TAG]
_ROWS_AT_ONCE = 50_000


class Listing(NamedTuple):
    """Which candidates to list."""

    everything: bool = False  # also those below the threshold
    sort: str | None = None  # by default `term` for the ranker with a model, or else `score`
    min_count: int = 1
    top: int | None = None
    tags: tuple[str, ...] = ()  # only these tags and kinds; all if empty
    without: tuple[str, ...] = ()

    def selection(self, language: Language, model: Model | None, rules: Sequence[Rule]) -> Selection:
        tags = [*mwe_tags(), *(model.card["tags"] if model else ())]
        kinds = [*known_kinds(language), *(rule.kind for rule in rules if rule.kind)]
        return Selection(self.tags, self.without, tags, kinds)


class CandidateList:
    def __init__(self, candidates: Candidates, selector: Selector, listing: Listing) -> None:
        self.candidates, self._scores = candidates, candidates.scores(selector.context_share)
        self._ranks, kept, terms = selector.rank(candidates)
        self._crf = candidates.mean(candidates.corpus.occurrences.confidence)
        self._terms = termhood(candidates, self._crf).scores if terms is None else terms
        wanted = candidates.counts >= listing.min_count
        if listing.tags or listing.without:
            corpus = candidates.corpus
            wanted &= candidates.selected(listing.selection(corpus.language, candidates.model, corpus.rules))
        self.below_threshold = 0 if listing.everything else int((wanted & ~kept).sum())
        rows = ((kept | listing.everything) & wanted).nonzero()[0]
        order = listing.sort or ("term" if selector.method == RANKER and candidates.model else "score")
        keys = [-candidates.counts[rows], -self._ranks[rows], *[-self._terms[rows]] * (order == "term"), ~kept[rows]]
        self.listed = rows[np.lexsort([*keys, keys[0]] if order == "count" else keys)][: listing.top]

    def rows(self, decisions: Sequence[Row]) -> Iterator[dict[str, Any]]:
        """The listed candidates. Decisions are never cut: those no longer listed, or no longer found, come last."""
        expressions, decided, unmatched = [row["expression"] for row in decisions], dict[int, Row](), []
        found = self.candidates.find(expressions).tolist() if decisions else []
        # Of two forms of one expression, the citation form gets its row.
        for i in np.argsort(self.candidates.find_cited(expressions) < 0, kind="stable").tolist():
            if found[i] < 0 or decided.setdefault(found[i], decisions[i]) is not decisions[i]:
                unmatched.append({"count": 0, **decisions[i]})
        indices = np.array(list(decided), np.int64)
        which = np.append(self.listed, indices[~np.isin(indices, self.listed)])
        for start in range(0, len(which), _ROWS_AT_ONCE):
            some = which[start : start + _ROWS_AT_ONCE]
            for index, cells in zip(some.tolist(), self._cells(some), strict=True):
                yield dict(zip(COLUMNS, cells, strict=True), **decided.get(index, {}))
        yield from unmatched

    def _cells(self, which: Array) -> Iterator[tuple[object, ...]]:
        candidates, corpus = self.candidates, self.candidates.corpus
        scores = [self._ranks, *(self._scores[name] for name in _SCORE_COLUMNS), self._crf]
        return zip(
            candidates.expressions(which),
            [""] * len(which),
            *(column[which].tolist() for column in (candidates.tags, candidates.patterns, candidates.counts)),
            *((column[which].round(4) + 0).tolist() for column in scores),  # adding 0 takes the sign off -0.0
            map(" | ".join, candidates.variants(which)),
            corpus.examples(corpus.occurrences.offsets[candidates.surest[which]]),
            *(column[which].round(4).tolist() for column in (self._terms, candidates.tagged)),
            candidates.tags[which].tolist(),
            strict=True,
        )
