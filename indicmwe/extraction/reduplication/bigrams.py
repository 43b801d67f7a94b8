"""Every distinct pair of neighbouring words in a corpus, with its scores, and which of them the gold holds."""

from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np
import pandas as pd

from indicmwe.core.arrays import Array, objects
from indicmwe.extraction.gold_file import decided_entries
from indicmwe.extraction.reduplication.listing import character_dice, detect, jaccard_distance
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.reduplication.finder import DASH
from indicmwe.finders.reduplication.listed import TYPES
from indicmwe.finders.reduplication.pairs import ECHO, REPEAT
from indicmwe.language.flags import HYPHEN, PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.entries import split_texts

Pair = tuple[str, ...]  # keys


class GoldPairs(NamedTuple):
    right: set[Pair]
    judged: set[Pair] | None = None  # None: whatever is not right is wrong


def neighbours(batch: Batch) -> tuple[Array, Array]:
    """The positions of every two words of a sentence with at most a hyphen between them."""
    flags = np.append(batch.flags, [PUNCTUATION] * 2)
    firsts = (flags & PUNCTUATION == 0).nonzero()[0]
    lasts = firsts + 1 + (flags[firsts + 1] & HYPHEN != 0)
    close = (flags[lasts] & PUNCTUATION == 0) & (batch.sentence_of(firsts) == batch.sentence_of(lasts))
    return firsts[close], lasts[close]


def bigram_table(batches: Sequence[Batch]) -> pd.DataFrame:
    """A row for each distinct pair, indexed by its keys. `type` is the detector's; empty if it never finds the pair."""
    places = pd.concat(map(_occurrences, batches), ignore_index=True)
    table = places.groupby(["first", "second"], sort=False).agg(
        count=("hyphenated", "size"),
        hyphenated=("hyphenated", "mean"),
        type=("type", "max"),
        left=("left", "first"),
        right=("right", "first"),
    )
    commonest = places.value_counts(["first", "second", "first_pos", "second_pos"]).reset_index([2, 3])
    table = table.join(commonest.loc[~commonest.index.duplicated(), ["first_pos", "second_pos"]])
    classes = objects(batches[0].language.pos.class_of)
    table["pattern"] = classes[table["first_pos"]] + "+" + classes[table["second_pos"]]
    table["type"] = objects(["", *TYPES])[table["type"]]
    spellings = list(zip(table.pop("left"), table.pop("right"), strict=True))
    table["dice"] = list(starmap(character_dice, spellings))
    table["jaccard"] = list(starmap(jaccard_distance, spellings))
    frequencies = pd.Series([key for batch in batches for key in batch.keys()]).value_counts()  # noqa: SIM118
    of_words = sum(frequencies[table.index.get_level_values(level)].to_numpy() for level in (0, 1))
    table["corpus_dice"] = 2 * table["count"] / of_words
    return table


def _occurrences(batch: Batch) -> pd.DataFrame:
    firsts, lasts = neighbours(batch)
    found, type_at = detect(batch), np.zeros(len(batch), np.int8)
    type_at[found.firsts] = [TYPES.index(label.kind) + 1 for label in found.labels.tolist()]
    keys, spellings = (objects(of_type)[batch.types] for of_type in (batch.vocabulary.keys, batch.vocabulary.spellings))
    # The treebanks' tags for a repeated word would give the answer away.
    second_pos = np.where(batch.has_pos("RDP", "ECH")[lasts], batch.pos[firsts], batch.pos[lasts])
    words = {"first": keys[firsts], "second": keys[lasts], "left": spellings[firsts], "right": spellings[lasts]}
    facts = {"first_pos": batch.pos[firsts], "second_pos": second_pos, "type": type_at[firsts]}
    return pd.DataFrame({**words, **facts, "hyphenated": lasts > firsts + 1})


def pairs_of_annotation(batches: Iterable[Batch]) -> GoldPairs:
    """The pairs that are marked MWE_RP or MWE_ECH, or have one of the four types as their kind, at least once."""
    right = set()
    for batch in batches:
        marked, keys = batch.annotated_mwes(), batch.keys()
        for members, label in zip(marked.member_lists(), marked.labels.tolist(), strict=True):
            if label.tag in (REPEAT, ECHO) or label.kind in TYPES:
                right.add(_pair(keys[i] for i in members))
    return GoldPairs(right)


def pairs_of_list(entries: Sequence[Entry], language: Language, source: object = None) -> GoldPairs:
    """A list with an `accept` column judges only its decided rows."""
    decided = decided_entries(entries, source)
    pairs = [_pair(language.fold(words)) for words in split_texts([entry.expression for entry in decided], language)]
    right = {pair for pair, entry in zip(pairs, decided, strict=True) if entry.accept}
    return GoldPairs(right, set(pairs) if decided[0].reviewed else None)


def _pair(keys: Iterable[str]) -> Pair:
    return tuple(DASH.sub(" ", " ".join(keys)).split()[:2])
