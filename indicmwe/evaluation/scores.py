"""Counts right and wrong MWEs, whole and token by token.

An MWE is a set of tokens, and is right when the set is exactly a gold one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.batch import Batch
from indicmwe.core.mwe import MweTable
from indicmwe.core.tagset import pos_mask
from indicmwe.core.vocabulary import HYPHEN, PUNCTUATION
from indicmwe.crf.features import string_attributes
from indicmwe.text.citation import citation_forms
from indicmwe.text.keys import fold

# Treebanks mark none of these, so against a gold that lacks one, predicting it is not an error.
SELDOM_ANNOTATED = frozenset({"MWE_IP", "MWE_C_S", "MWE_A"})


@dataclass
class Counts:
    right: int = 0
    predicted: int = 0
    gold: int = 0

    def as_dict(self) -> dict[str, float]:
        return {
            "gold": self.gold,
            "predicted": self.predicted,
            "p": 100 * self.right / max(self.predicted, 1),
            "r": 100 * self.right / max(self.gold, 1),
            "f1": 200 * self.right / max(self.gold + self.predicted, 1),
        }


class Item(NamedTuple):
    """An MWE as it is scored."""

    tag: str
    slices: tuple[str, ...]


def identities(batch: Batch, table: MweTable) -> Array:
    """A hash of each MWE's citation form, by which it is known as seen in training."""
    return string_attributes(fold(citation_forms(batch, table)))[:, 0]


def scored_items(
    batch: Batch, table: MweTable, *, punctuation: bool = False, seen: Array | None = None
) -> dict[tuple[int, ...], Item]:
    flags, verbs = batch.flags.tolist(), _verbs(batch)
    known = np.isin(identities(batch, table), seen).tolist() if seen is not None else []
    items = {}
    for index, (members, label) in enumerate(zip(table.member_lists(), table.labels.tolist(), strict=True)):
        if not (members := [m for m in members if punctuation or not flags[m] & PUNCTUATION]):
            continue
        slices = ["all", "verbal" if verbs[members[-1]] else "nominal"]
        gap = set(range(members[0], members[-1])).difference(members)
        if any(not flags[m] & HYPHEN and batch.vocabulary.keys[batch.types[m]].strip(".") for m in gap):
            slices.append("gappy")
        if known:
            slices.append("seen" if known[index] else "unseen")
        items[tuple(members)] = Item(label.tag, tuple(slices))
    return items


def _verbs(batch: Batch) -> list[bool]:
    """By the gold's own POS where it has any."""
    verbs = pos_mask("verb")[batch.pos].tolist() if batch.readings else [False] * len(batch)
    for segment, first in zip(batch.segments, batch.segment_bounds.tolist(), strict=False):
        for i, tag in enumerate(segment.tags or (), first):
            if tag != "_":
                verbs[i] = tag.startswith(("V", "AUX"))
    return verbs


class Scores:
    def __init__(self, gold_tags: Iterable[str]) -> None:
        self._unjudged_tags = SELDOM_ANNOTATED.difference(gold_tags)
        self.slices: dict[str, Counts] = defaultdict(Counts)
        self.tokens = Counts()
        self.confusion: Counter[tuple[str, str]] = Counter()  # of tokens, by gold and predicted tag
        self.unjudged = 0

    def add(self, gold: dict[tuple[int, ...], Item], predicted: dict[tuple[int, ...], Item], tokens: int) -> None:
        judged = {m: item for m, item in predicted.items() if m in gold or item.tag not in self._unjudged_tags}
        self.unjudged += sum(len(members) > 1 for members in predicted.keys() - judged.keys())
        for item in gold.values():
            for name in (*item.slices, "labelled", item.tag):
                self.slices[name].gold += 1
        for members, item in judged.items():
            same_tag = members in gold and gold[members].tag == item.tag
            for name in (*item.slices, "labelled", item.tag):
                self.slices[name].predicted += 1
                self.slices[name].right += members in gold and (same_tag or name in item.slices)
        gold_tags, predicted_tags = _tag_of_each_token(gold), _tag_of_each_token(judged)
        self.tokens.gold += len(gold_tags)
        self.tokens.predicted += len(predicted_tags)
        self.tokens.right += len(gold_tags.keys() & predicted_tags.keys())
        marked = gold_tags.keys() | predicted_tags.keys()
        self.confusion.update((gold_tags.get(i, "O"), predicted_tags.get(i, "O")) for i in marked)
        self.confusion["O", "O"] += tokens - len(marked)

    def as_dict(self) -> dict[str, Any]:
        return {
            "slices": {name: self.slices[name].as_dict() for name in sorted(self.slices, key=str.swapcase)},
            "tokens": self.tokens.as_dict(),
            "unjudged": self.unjudged,
            "predicted": self.slices["all"].predicted,
        }


def _tag_of_each_token(items: dict[tuple[int, ...], Item]) -> dict[int, str]:
    """A token in several MWEs counts for the one that starts first."""
    return {token: items[members].tag for members in sorted(items, reverse=True) for token in members}


def score_batches(batches: Iterable[Batch], *, punctuation: bool = False, seen: Array | None = None) -> Scores:
    """Score each batch's MWEs against those that came with its segments."""
    pairs = [
        (*(scored_items(b, t, punctuation=punctuation, seen=seen) for t in (b.annotated_mwes(), b.mwes)), len(b))
        for b in batches
    ]
    scores = Scores(item.tag for gold, _, _ in pairs for item in gold.values())
    for gold, predicted, tokens in pairs:
        scores.add(gold, predicted, tokens)
    return scores
