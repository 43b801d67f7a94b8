"""Many segments at once, as parallel arrays with one element for each token."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, distinct, lengths_of, objects, ranges
from indicmwe.core.bulk import line_numbers
from indicmwe.core.mwe import NO_MWES, Label, MweTable
from indicmwe.core.segment import Segment
from indicmwe.language.flags import FRAGMENT, HIDDEN
from indicmwe.language.language import Language
from indicmwe.tokens.vocabulary import Readings, Vocabulary


class Tokens(NamedTuple):
    types: Array
    starts: Array
    ends: Array


class View(NamedTuple):
    """A batch as the model and the matchers see it, where that differs; see `view.py`."""

    batch: "Batch"
    places: Array  # of each of its tokens in the whole batch


@dataclass(slots=True)
class Batch:
    language: Language
    segments: Sequence[Segment]
    text: str  # the segments' texts, each followed by a newline
    offsets: Array  # (segments + 1,) where each segment starts in `text`
    vocabulary: Vocabulary
    types: Array  # ids in the vocabulary
    flags: Array  # the vocabulary's flags of each token
    starts: Array  # offsets in `text`
    ends: Array
    segment_bounds: Array  # (segments + 1,) token positions
    sentence_bounds: Array  # (sentences + 1,) token positions; no sentence is empty or crosses a segment

    # Filled in by the stages, in this order.
    view: View | None = None
    pos: Array = field(init=False)  # indices into `language.pos.tags`
    readings: Readings | None = None  # None until the batch has POS and lemmas
    reading_ids: Array = field(init=False)
    mwes: MweTable = field(default_factory=lambda: NO_MWES)  # in text order

    def __len__(self) -> int:
        return len(self.types)

    @property
    def visible(self) -> "Batch":
        """Without markup and the like."""
        return self.view.batch if self.view else self

    def broken_lines(self) -> list[int]:
        """The lines in which spaces have been put inside words, as Moses and PDF readers do."""
        segments = self.segment_of((self.flags & FRAGMENT > 0).nonzero()[0])
        return list(map(line_numbers(self.segments).__getitem__, dict.fromkeys(segments.tolist())))

    def text_of(self, segment: int) -> str:
        return self.text[self.offsets[segment] : self.offsets[segment + 1] - 1]

    def words(self) -> list[str]:
        return list(map(self.vocabulary.words.__getitem__, self.types.tolist()))

    def keys(self) -> list[str]:
        return list(map(self.vocabulary.keys.__getitem__, self.types.tolist()))

    def lemmas(self) -> list[str]:
        """Dictionary forms, with verbs as infinitives; the words themselves until the batch has been analysed."""
        if self.readings is None:
            return self.words()
        return list(map(self.readings.lemmas.__getitem__, self.reading_ids.tolist()))

    def has_pos(self, *names: str) -> Array:
        """A mask of the tokens with one of these tags or classes."""
        return self.language.pos.mask(*names)[self.pos]

    def per_token(self, of_each_segment: Array) -> Array:
        return of_each_segment.repeat(lengths_of(self.segment_bounds))

    def segment_of(self, positions: Array) -> Array:
        return self.segment_bounds.searchsorted(positions, "right") - 1

    def sentence_of(self, positions: Array) -> Array:
        return self.sentence_bounds.searchsorted(positions, "right") - 1

    def sentences_round(self, positions: Array) -> tuple[list[int], list[int]]:
        """Where the sentence of each token starts and stops."""
        sentences = self.sentence_of(positions)
        return self.sentence_bounds[sentences].tolist(), self.sentence_bounds[sentences + 1].tolist()

    def undecided(self, *, may_be_all: bool = False) -> Array:
        """A mask of the tokens that nobody has cleared of further MWEs.

        Some files write "none" as others write "undecided". So if no token is cleared, all are, unless `may_be_all`.
        """
        mask = np.zeros(len(self), bool)
        for at, segment in zip(self.offsets.tolist(), self.segments, strict=False):
            for start, end in segment.undecided:
                mask[self.ends.searchsorted(at + start, "right") : self.starts.searchsorted(at + end)] = True
        annotated = self.per_token(np.array([segment.mwes is not None for segment in self.segments], bool))
        return mask & (may_be_all or not mask[annotated].all())

    def annotated_mwes(self) -> MweTable:
        """The MWEs that came with the segments. Every token that a span touches is a member, but for markup."""
        of_segments = [segment.mwes or () for segment in self.segments]
        mwes = list(chain.from_iterable(of_segments))
        owners = np.arange(len(mwes)).repeat([len(mwe.spans) for mwe in mwes])  # of each span
        spans = np.fromiter(chain.from_iterable(chain.from_iterable(mwe.spans for mwe in mwes)), np.int64)
        spans = spans.reshape(-1, 2) + self.offsets[:-1].repeat(list(map(len, of_segments)))[owners, None]
        firsts = self.ends.searchsorted(spans[:, 0], "right")
        sizes = np.maximum(self.starts.searchsorted(spans[:, 1]) - firsts, 0)
        touched = ranges(firsts, sizes)
        pairs = distinct(np.sort((owners.repeat(sizes) << 32 | touched)[self.flags[touched] & HIDDEN == 0]))
        labels = [Label(m.tag, m.source, m.kind, m.lemma, m.gloss, m.confidence) for m in mwes]
        table = MweTable(pairs & 0xFFFFFFFF, pairs.searchsorted(np.arange(len(mwes) + 1) << 32), objects(labels))
        return table.take(table.sizes > 0).in_text_order()
