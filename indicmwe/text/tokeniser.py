"""Turns segments into a batch of tokens and sentences.

A kernel cuts the text at white space and recognises the chunks it has met before, so the rules of `tokens.py`
run once for each distinct chunk.
"""

from itertools import chain

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, Growing, bounds_of, code_points
from indicmwe.core.batch import Batch
from indicmwe.core.segment import Segment
from indicmwe.core.vocabulary import CLOSER, STOP, Vocabulary
from indicmwe.text.keys import analyse
from indicmwe.text.tokens import is_plain_word, token_spans

_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])  # there is none above U+3000
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


class Tokeniser:
    def __init__(self) -> None:
        self.vocabulary = Vocabulary(analyse)
        self._forget_chunks(1 << 12)

    def _forget_chunks(self, slots: int) -> None:
        self._table = np.zeros((slots, 2), np.uint64)  # hash and id of a chunk; a hash of 0 marks a free slot
        self._piece_bounds = Growing(np.zeros(1, np.int64))
        self._pieces = Growing(np.zeros((0, 3), np.int32))  # type, start within the chunk, and length

    def batch(self, segments: list[Segment]) -> Batch:
        texts = [segment.text for segment in segments]
        text = "\n".join([*texts, ""])
        jit.expect(len(text))
        offsets = bounds_of([len(line) + 1 for line in texts])
        given = np.array([segment.words is not None for segment in segments], bool)
        if given.any():
            types, starts, ends = self._given_tokens(segments, offsets)
        else:
            types, starts, ends = self._own_tokens(text)
        flags = self.vocabulary.flags[types]
        segment_bounds = starts.searchsorted(offsets)
        bounds = np.zeros(len(types) + 1, np.int64)
        sentence_bounds = bounds[: _split_sentences(flags, starts, ends, segment_bounds, given, bounds) + 1]
        if text.count("\n") > len(segments):  # a line break inside a segment ends a sentence too
            sentence_bounds = np.union1d(sentence_bounds, starts.searchsorted(np.flatnonzero(code_points(text) == 10)))
        return Batch(
            segments, text, offsets, self.vocabulary, types, flags, starts, ends, segment_bounds, sentence_bounds
        )

    def _given_tokens(self, segments: list[Segment], offsets: Array) -> tuple[Array, Array, Array]:
        words = list(chain.from_iterable(segment.words or () for segment in segments))
        starts = np.fromiter(chain.from_iterable(segment.starts or () for segment in segments), np.int64, len(words))
        starts += offsets[:-1].repeat([len(segment.words or ()) for segment in segments])
        tokens = self.vocabulary.intern(words), starts, starts + np.fromiter(map(len, words), np.int64, len(words))
        if all(segment.words is not None for segment in segments):
            return tokens
        rest = "\n".join([*(s.text if s.words is None else " " * len(s.text) for s in segments), ""])
        types, starts, ends = map(np.concatenate, zip(tokens, self._own_tokens(rest), strict=True))
        order = starts.argsort()
        return types[order], starts[order], ends[order]

    def _own_tokens(self, text: str) -> tuple[Array, Array, Array]:
        most = len(text) // 2 + 1
        if len(self._piece_bounds.rows) + most > 0.9 * len(self._table):
            self._forget_chunks(max(1 << 19, 1 << (2 * most).bit_length()))
        chunks, unseen = np.empty((most, 2), np.int64), np.empty((most, 2), np.int64)
        known = len(self._piece_bounds.rows) - 1
        count, new = _find_chunks(code_points(text), _IS_SPACE, self._table, known, chunks, unseen)
        if new:
            self._learn([text[start:end] for start, end in unseen[:new].tolist()])
        tokens = np.empty((3, len(text)), np.int64)
        count = _expand_chunks(chunks[:count], self._piece_bounds.rows, self._pieces.rows, tokens)
        return tokens[0, :count], tokens[1, :count], tokens[2, :count]

    def _learn(self, chunks: list[str]) -> None:
        words, starts, counts = [], [], []
        for chunk in chunks:
            if is_plain_word(chunk):
                words.append(chunk)
                starts.append(0)
                counts.append(1)
            else:
                spans = token_spans(chunk)
                words += [chunk[start:end] for start, end in spans]
                starts += [start for start, _ in spans]
                counts.append(len(spans))
        pieces = np.empty((len(words), 3), np.int32)
        pieces[:, 0], pieces[:, 1], pieces[:, 2] = self.vocabulary.intern(words), starts, list(map(len, words))
        self._piece_bounds.extend(bounds_of(counts)[1:] + len(self._pieces.rows))
        self._pieces.extend(pieces)


@jit.kernel
def _find_chunks(codes: Array, is_space: Array, table: Array, known: int, chunks: Array, unseen: Array) -> tuple:
    """Fill `chunks` with each chunk's id and start, and `unseen` with the start and end of the new ones."""
    count = new = start = 0
    mask = np.uint64(len(table) - 1)
    code = _MULTIPLIER
    for i in range(len(codes)):
        character = codes[i]
        if character >= len(is_space) or not is_space[character]:
            code = (code ^ np.uint64(character)) * _MULTIPLIER
            code ^= code >> _HALF
            continue
        if i > start:
            slot = code & mask
            while table[slot, 0] != code and table[slot, 0] != 0:
                slot = (slot + np.uint64(1)) & mask
            if table[slot, 0] == 0:
                table[slot, 0] = code
                table[slot, 1] = known + new
                unseen[new, 0] = start
                unseen[new, 1] = i
                new += 1
            chunks[count, 0] = table[slot, 1]
            chunks[count, 1] = start
            count += 1
        start = i + 1
        code = _MULTIPLIER
    return count, new


@jit.kernel
def _expand_chunks(chunks: Array, piece_bounds: Array, pieces: Array, tokens: Array) -> int:
    count = 0
    for i in range(len(chunks)):
        for piece in range(piece_bounds[chunks[i, 0]], piece_bounds[chunks[i, 0] + 1]):
            tokens[0, count] = pieces[piece, 0]
            tokens[1, count] = pieces[piece, 1] + chunks[i, 1]
            tokens[2, count] = tokens[1, count] + pieces[piece, 2]
            count += 1
    return count


@jit.kernel
def _split_sentences(flags: Array, starts: Array, ends: Array, segments: Array, given: Array, bounds: Array) -> int:
    """A sentence ends after its stops and the closing quotes and brackets that touch them."""
    count = 0
    for segment in range(len(given)):
        stopped = False
        for i in range(segments[segment], segments[segment + 1]):
            if stopped and not (flags[i] & STOP or (flags[i] & CLOSER and starts[i] == ends[i - 1])):
                count += 1
                bounds[count] = i
                stopped = False
            if flags[i] & STOP and not given[segment]:
                stopped = True
        if segments[segment + 1] > bounds[count]:
            count += 1
            bounds[count] = segments[segment + 1]
    return count
