"""The POS tagger. A tag that came with the text narrows its choice to the tags of ours that it can stand for."""

from functools import cache
from itertools import chain, repeat

import numpy as np

from indicmwe.core.arrays import Array, lengths_of
from indicmwe.core.batch import Batch
from indicmwe.core.tagset import POS, POS_ID, pos_map, recognise_pos_tagset
from indicmwe.core.vocabulary import PUNCTUATION
from indicmwe.crf.attributes import FOR_POS, OF_WORD, observe_words
from indicmwe.crf.decoder import Decoder
from indicmwe.crf.scorer import Scorer
from indicmwe.crf.templates import parse_templates
from indicmwe.crf.weights import Crf
from indicmwe.crf.word_facts import WordFacts

_RULED_OUT = np.iinfo(np.int16).min
_SYMBOL = POS_ID["SYM"]


class PosTagger:
    def __init__(self, crf: Crf, facts: WordFacts) -> None:
        self._facts = facts
        self._scorer = Scorer(crf, parse_templates(crf.templates, FOR_POS), OF_WORD)
        self._decoder = Decoder(crf.chains, crf.scale)

    def tag(self, batch: Batch, *, use_given: bool = True) -> Array:
        scores = self._scorer.scores(observe_words(batch, self._facts))
        if use_given and any(segment.tags for segment in batch.segments):
            scores[:, : len(POS)][~given_pos(batch)[1]] = _RULED_OUT
        pos = self._decoder.best_labels(scores, batch.sentence_bounds)[0]
        pos[batch.flags & PUNCTUATION > 0] = _SYMBOL  # a corpus holds few of the marks that exist
        return pos


@cache
def _choices(tagset: str | None, tag: str) -> tuple[int, int]:
    """The likeliest of our tags, and a bit for each possible one. A tag we don't know leaves the choice open."""
    ours = [POS_ID[name] for name in pos_map(tagset).get(tag, ())] if tagset else []
    return (ours[0], sum(1 << i for i in ours)) if ours else (-1, -1)


def given_pos(batch: Batch) -> tuple[Array, Array]:
    """From the segments' own tags: each token's likeliest POS, or -1, and (tokens, POS) of those it may have."""
    unnamed = recognise_pos_tagset(tag for s in batch.segments if not s.tagset for tag in s.tags or ())
    pairs = chain.from_iterable(
        map(_choices, repeat(segment.tagset or unnamed), segment.tags) if segment.tags else repeat((-1, -1), length)
        for segment, length in zip(batch.segments, lengths_of(batch.segment_bounds).tolist(), strict=True)
    )
    likeliest, bits = np.fromiter(chain.from_iterable(pairs), np.int32, 2 * len(batch)).reshape(-1, 2).T
    return likeliest.astype(np.int64), bits[:, None] >> np.arange(len(POS), dtype=np.int32) & 1 > 0
