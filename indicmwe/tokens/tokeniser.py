"""Turns segments into a batch of tokens and sentences."""

import unicodedata
from collections.abc import Sequence
from itertools import chain

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of, line_bounds, ranges
from indicmwe.core.segment import Segment
from indicmwe.core.word_text import WordText
from indicmwe.language.flags import CLOSER, FRAGMENT, HIDDEN, NATIVE, PROTECTED, STOP
from indicmwe.language.language import Language
from indicmwe.language.scripts import NUKTA_CLASS, VIRAMA_CLASS
from indicmwe.tokens.batch import Batch, Tokens
from indicmwe.tokens.chunks import ChunkTable, Pieces
from indicmwe.tokens.fused import Cutter
from indicmwe.tokens.given import given_tokens, joined, peeled
from indicmwe.tokens.initials import Initials
from indicmwe.tokens.known_words import CountKeys, KnownWords
from indicmwe.tokens.splitter import Splitter
from indicmwe.tokens.view import make_view
from indicmwe.tokens.vocabulary import Vocabulary
from indicmwe.tokens.word_types import WordTypes


class Tokeniser:
    def __init__(self, language: Language, count_keys: CountKeys | None = None) -> None:
        """With a model's `count_keys`, known words decide how a mistyped or fused one is read."""
        known = KnownWords(language, count_keys)
        self.language, self._splitter, self._cutter = language, Splitter(known), Cutter(known)
        self.vocabulary = Vocabulary(WordTypes(known, self._splitter).analyse)
        self._chunks, self._initials = ChunkTable(), Initials(language, self.vocabulary)

    def batch(self, segments: Sequence[Segment]) -> Batch:
        text, offsets, given, has_given, has_line_breaks = joined(segments)
        jit.expect(len(text))
        types, starts, ends = (
            given_tokens(segments, offsets, self.vocabulary, self._own_tokens) if has_given else self._own_tokens(text)
        )
        flags = self.vocabulary.flags.take(types)
        segment_bounds = starts.searchsorted(offsets)
        bounds = np.zeros(len(types) + 1, np.int64)
        sentence_bounds = bounds[: _split_sentences(flags, starts, ends, segment_bounds, given, bounds) + 1]
        if has_line_breaks:  # a line break inside a segment ends a sentence too
            sentence_bounds = np.union1d(sentence_bounds, starts.searchsorted(line_bounds(text)))
        batch = Batch(
            self.language,
            segments,
            text,
            offsets,
            self.vocabulary,
            types,
            flags,
            starts,
            ends,
            segment_bounds,
            sentence_bounds,
        )
        _protect_fragments(batch)
        batch.view = make_view(batch, peeled(batch, self._splitter) if has_given else {})
        return batch

    def _own_tokens(self, text: str) -> Tokens:
        return self._initials.join(text, self._chunks.tokens(text, self._split))

    def _split(self, chunks: WordText) -> Pieces:
        starts, ends = self._splitter.split(chunks)
        types = self.vocabulary.intern_spans(chunks.codes, starts, ends)
        parts = self.vocabulary.facts(self._cutter, self._parts)[types]
        if len(fused := parts.nonzero()[0]):
            # Each fused word gives way to its parts.
            counts = np.ones(len(types), np.int64)
            counts[fused] = list(map(len, parts[fused]))
            types, starts, ends = types.repeat(counts), starts.repeat(counts), ends.repeat(counts)
            places = ranges(bounds_of(counts)[fused], counts[fused])
            starts[places], ends[places] = starts[places] + np.array(list(chain.from_iterable(parts[fused]))).T
            types[places] = self.vocabulary.intern_spans(chunks.codes, starts[places], ends[places])
        owners = chunks.word_at(starts)
        return Pieces(np.bincount(owners, minlength=len(chunks)), types, starts - chunks.starts[owners], ends - starts)

    def _parts(self, start: int) -> Array:
        """For each word type from this id on, the spans of the words that are fused in it, or None."""
        vocabulary = self.vocabulary
        flags, parts = vocabulary.flags[start:], np.empty(len(vocabulary) - start, object)
        for i, spans in self._cutter.pieces(vocabulary.typed.since(start), vocabulary.spelt.since(start)).items():
            if flags[i] & (NATIVE | PROTECTED) == NATIVE:
                parts[i] = spans
        return parts


def _protect_fragments(batch: Batch) -> None:
    """A sign that stands apart belongs to the token before it; a lone virama or nukta, to the one after it too."""
    signs = (batch.flags & FRAGMENT > 0).nonzero()[0]
    if not len(signs):
        return
    words = batch.vocabulary.typed.take(batch.types[signs])
    links = signs[[unicodedata.combining(word[-1]) in (VIRAMA_CLASS, NUKTA_CLASS) for word in words]]
    for own, fragments in ((signs, signs), (signs, signs - 1), (links, links + 1)):
        fragments = fragments[batch.segment_of(fragments) == batch.segment_of(own)]
        batch.flags[fragments[batch.flags[fragments] & NATIVE > 0]] |= PROTECTED


@jit.kernel
def _split_sentences(flags: Array, starts: Array, ends: Array, segments: Array, given: Array, bounds: Array) -> int:
    """A sentence ends after its stops and the closing quotes, brackets and markup that touch them."""
    count = 0
    for segment in range(len(given)):
        stopped = False
        for i in range(segments[segment], segments[segment + 1]):
            if stopped and not (flags[i] & STOP or (flags[i] & (CLOSER | HIDDEN) and starts[i] == ends[i - 1])):
                count += 1
                bounds[count] = i
                stopped = False
            if flags[i] & STOP and not given[segment]:
                stopped = True
        if segments[segment + 1] > bounds[count]:
            count += 1
            bounds[count] = segments[segment + 1]
    return count
