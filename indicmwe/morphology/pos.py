"""The POS tagger. A tag that came with the text narrows its choice to the tags of ours that it can stand for."""

from collections import defaultdict
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, lengths_of
from indicmwe.core.bulk import SegmentTable, has_tags
from indicmwe.core.segment import UNTAGGED
from indicmwe.crf.attributes import FOR_POS, OF_WORD, observe_words
from indicmwe.crf.decoder import Decoder
from indicmwe.crf.scorer import Scorer
from indicmwe.crf.templates import parse_templates
from indicmwe.crf.weights import Crf
from indicmwe.crf.word_facts import WordFacts
from indicmwe.language.flags import PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.language.pos import PosTagset, pos_map, recognise_pos_tagset
from indicmwe.tokens.batch import Batch

_RULED_OUT, _NO_LIMIT = np.iinfo(np.int16).min, np.iinfo(np.int16).max


class PosTagger:
    def __init__(self, language: Language, crf: Crf, facts: WordFacts) -> None:
        self._facts = facts
        self._scorer = Scorer(crf, parse_templates(crf.templates, FOR_POS, language.pos), OF_WORD)
        self._decoder = Decoder(crf.chains, crf.scale)

    def tag(self, batch: Batch, *, use_given: bool = True) -> Array:
        scores = self._scorer.scores(observe_words(batch, self._facts))
        if use_given and has_tags(batch.segments):
            (_, possible), which = _of_distinct_tags(batch)
            ceilings = np.full((len(possible), scores.shape[1]), _NO_LIMIT, scores.dtype)
            ceilings[:, : possible.shape[1]][~possible] = _RULED_OUT
            np.minimum(scores, ceilings.take(which, 0), out=scores)  # whole rows, which is far faster than a mask
        pos = self._decoder.best_labels(scores, batch.sentence_bounds)[0]
        # A corpus holds few of the marks that exist.
        np.putmask(pos, batch.flags & PUNCTUATION > 0, batch.language.pos.ids["SYM"])
        return pos


class GivenPos(NamedTuple):
    likeliest: Array  # (tokens,) -1 where the choice is open
    possible: Array  # (tokens, POS) mask


@lru_cache(1 << 12)
def _choices(pos: PosTagset, tagset: str | None, tag: str) -> tuple[int, int]:
    """The likeliest of our tags, and a bit for each possible one. A tag we don't know leaves the choice open."""
    ours = [name for name in pos_map(tagset).get(tag, ()) if name in pos.ids] if tagset else []
    return (pos.ids[ours[0]], pos.bits(*ours)) if ours else (-1, -1)


def given_pos(batch: Batch) -> GivenPos:
    """What the segments' own tags say of each token."""
    (likeliest, possible), which = _of_distinct_tags(batch)
    return GivenPos(likeliest[which], possible.take(which, 0))


def _of_distinct_tags(batch: Batch) -> tuple[GivenPos, Array]:
    """With the place of each token's tag among them."""
    pos, (tags, which) = batch.language.pos, _numbered_tags(batch)
    likeliest, bits = np.array([_choices(pos, *tag) for tag in tags], np.int64).reshape(-1, 2).T
    return GivenPos(likeliest, bits[:, None] >> np.arange(len(pos)) & 1 > 0), which


def _numbered_tags(batch: Batch) -> tuple[list[tuple[str | None, str]], Array]:
    """Pairs of a tagset and a tag, and the place of each token's among them."""
    if isinstance(table := batch.segments, SegmentTable) and table.tokens and (own := table.tokens.tags):
        tagset = table.tagset or recognise_pos_tagset(own.strings())
        return [(tagset, tag) for tag in own.names], own.numbers
    unnamed = recognise_pos_tagset(chain.from_iterable(s.tags or () for s in batch.segments if not s.tagset))
    # Each distinct tag of each tagset gets the next number by being looked up.
    next_number, numbers = count().__next__, []
    of_tagset: dict[str | None, dict[str, int]] = defaultdict(lambda: defaultdict(next_number))
    for segment, length in zip(batch.segments, lengths_of(batch.segment_bounds).tolist(), strict=True):
        numbers.append(map(of_tagset[segment.tagset or unnamed].__getitem__, segment.tags or [UNTAGGED] * length))
    which = np.fromiter(chain.from_iterable(numbers), np.int64, len(batch))
    named = {n: (tagset, tag) for tagset, tags in of_tagset.items() for tag, n in tags.items()}
    return [named[n] for n in range(len(named))], which
