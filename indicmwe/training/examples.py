"""Corpora as one batch, with what is known about each of its sentences."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, lengths_of
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.crf.descent import UNDECIDED
from indicmwe.finders.learned import layers
from indicmwe.language.flags import PUNCTUATION
from indicmwe.morphology.pos import given_pos
from indicmwe.tokens.batch import Batch
from indicmwe.training.corpus import Corpus

_HIDING = 2.0


class Layer(NamedTuple):
    name: str
    labels: list[str]
    gold: Array  # (tokens,) indices into `labels`, or UNDECIDED
    covered: Array  # (sentences,) mask of those that it is annotated in


def segments_of(corpora: Sequence[Corpus]) -> list[Segment]:
    return [segment for corpus in corpora for segment in corpus.segments * corpus.repeats]


class Examples:
    def __init__(self, corpora: Sequence[Corpus], batch: Batch) -> None:
        self.corpora, self.batch = corpora, batch
        self._segment = batch.segment_of(batch.sentence_bounds[:-1])
        self._corpus = np.arange(len(corpora)).repeat([len(c.segments) * c.repeats for c in corpora])[self._segment]
        self.gold_pos = given_pos(batch).likeliest
        # A stop that came attached to a tagged word has no tag of its own.
        tagged = batch.per_token(np.array([set(s.tags or ()) > {UNTAGGED} for s in batch.segments], bool))
        self.gold_pos[tagged & (self.gold_pos < 0) & (batch.flags & PUNCTUATION > 0)] = batch.language.pos.ids["SYM"]

    def sentences_where(self, corpus_property: str) -> Array:
        return np.array([bool(getattr(corpus, corpus_property)) for corpus in self.corpora])[self._corpus]

    def folds(self, count: int) -> Array:
        """Each sentence's fold. Folds are long runs of each corpus, so that a document's names are in only one."""
        runs = [np.tile(np.arange(len(c.segments)) * count // len(c.segments), c.repeats) for c in self.corpora]
        return np.concatenate(runs)[self._segment]

    def hiding(self) -> Array:
        """Each token's chance to be taken for unknown in a pass of training. Rare words are the most like those."""
        return _HIDING / (_HIDING + np.bincount(self.batch.types)[self.batch.types]) / 2

    def per_token(self, of_each_sentence: Array) -> Array:
        return of_each_sentence.repeat(lengths_of(self.batch.sentence_bounds))

    def sentences_with_pos(self) -> Array:
        return np.minimum.reduceat(self.gold_pos, self.batch.sentence_bounds[:-1]) >= 0

    def layers(self, kept_labels: Mapping[str, list[str]]) -> list[Layer]:
        """Those that have any MWE or `kept_labels`, which come first among their labels."""
        batch, undecided = self.batch, self.batch.undecided(may_be_all=bool(kept_labels))
        annotated = np.array([segment.mwes is not None for segment in batch.segments])[self._segment]
        pos = np.where(self.gold_pos >= 0, self.gold_pos, batch.pos)
        found = []
        for name, gold in layers.encode(batch, batch.annotated_mwes(), batch.language.pos.mask("verb")[pos]).items():
            covered = annotated & ~self.sentences_where("verbal_only") if name == layers.NOMINAL else annotated
            used = set(compress(gold, self.per_token(covered).tolist()))
            labels = list(dict.fromkeys(["O", *kept_labels.get(name, ()), *sorted(used)]))
            if len(labels) > 1:
                index = {label: i for i, label in enumerate(labels)}
                numbers = np.array([index.get(label, 0) for label in gold])
                found.append(Layer(name, labels, np.where(undecided & (numbers == 0), UNDECIDED, numbers), covered))
        return found
