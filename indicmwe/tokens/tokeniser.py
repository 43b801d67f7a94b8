"""Turns segments into a batch of tokens and sentences.

A kernel cuts the text at white space and recognises the chunks it has met before, so the rules of `splitter.py`
run once for each distinct chunk.
"""

from itertools import chain

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import HASH_MULTIPLIER, Array, Growing, bounds_of, code_points, objects, ranges
from indicmwe.core.lanes import AHEAD, prefetch
from indicmwe.core.segment import Segment
from indicmwe.language.flags import CLOSER, STOP
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.splitter import is_plain_word, splitter_for
from indicmwe.tokens.vocabulary import Vocabulary

_IS_SPACE = np.strings.isspace(np.arange(0x3002, dtype=np.uint32).view("U1"))  # there is none above U+3000
_START, _LENGTH, _TYPE = range(3)  # the columns of a chunk's pieces, and of the tokens made of them
_ONE, _HALF = np.uint64(1), np.uint64(32)


class Tokeniser:
    def __init__(self, language: Language) -> None:
        self.language, self._splitter = language, splitter_for(language)
        self.vocabulary = Vocabulary(language.keys.analyse)
        self._forget_chunks(1 << 12)

    def _forget_chunks(self, slots: int) -> None:
        # A chunk's hash, 0 in a free slot, and then its id.
        self._table = np.zeros(2 * slots, np.uint64)
        self._piece_bounds = Growing(np.zeros(1, np.uint32))
        self._pieces = Growing(np.zeros((0, 3), np.int32))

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
        hashes, (starts, ends) = np.empty(most, np.uint64), np.empty((2, most), np.int32)
        count = _find_chunks(code_points(text), _IS_SPACE, hashes, starts, ends)
        if len(self._piece_bounds.rows) + count > 0.4 * len(self._table):
            self._forget_chunks(max(1 << 19, 1 << (4 * count).bit_length()))
        ids, unseen = np.empty((2, count), np.uint32)
        new = _number_chunks(hashes[:count], self._table, len(self._piece_bounds.rows) - 1, ids, unseen)
        if new:
            spans = zip(starts[unseen[:new]].tolist(), ends[unseen[:new]].tolist(), strict=True)
            self._learn([text[start:end] for start, end in spans])
        tokens = np.empty((3, len(text)), np.int64)
        count = _expand_chunks(ids, starts, self._piece_bounds.rows, self._pieces.rows.ravel(), tokens)
        filled = tokens[:, :count]
        return filled[_TYPE], filled[_START], filled[_START] + filled[_LENGTH]

    def _learn(self, chunks: list[str]) -> None:
        """Note the tokens of new chunks. Nearly all are one plain word, and those cost no Python loop."""
        others = [i for i, match in enumerate(map(is_plain_word, chunks)) if not match]
        spans = [self._splitter.spans(chunks[i]) for i in others]
        counts = np.ones(len(chunks), np.int64)
        counts[others] = list(map(len, spans))
        bounds, words = bounds_of(counts), objects(chunks).repeat(counts)
        pieces = np.zeros((len(words), 3), np.int32)
        places = ranges(bounds[others], counts[others])
        words[places] = objects(
            [chunks[i][start:end] for i, own in zip(others, spans, strict=True) for start, end in own]
        )
        pieces[places, _START] = [start for own in spans for start, _ in own]
        pieces[:, _TYPE], pieces[:, _LENGTH] = self.vocabulary.intern(words.tolist()), list(map(len, words))
        self._piece_bounds.extend(bounds[1:] + len(self._pieces.rows))
        self._pieces.extend(pieces)


@jit.kernel
def _find_chunks(codes: Array, is_space: Array, hashes: Array, starts: Array, ends: Array) -> int:
    """Fill in each chunk's hash, start and end. The text must end in white space.

    Every character writes and few count, since a branch at the end of each word would be mispredicted.
    """
    count, length, code = np.uint64(0), np.uint64(0), HASH_MULTIPLIER
    for i in range(len(codes)):
        character = np.uint64(codes[i])
        space = np.uint64(is_space[min(character, np.uint64(len(is_space) - 1))])
        hashes[count] = code
        starts[count], ends[count] = i - np.int64(length), i
        count += space & np.uint64(length > 0)
        within = space - _ONE  # all ones within a chunk, and all zeros at a space, which clears the next two
        code = ((code ^ (code >> _HALF) ^ character) * HASH_MULTIPLIER & within) + HASH_MULTIPLIER
        length = (length + _ONE) & within
    return int(count)


@jit.kernel
def _number_chunks(hashes: Array, table: Array, known: int, ids: Array, unseen: Array) -> int:
    """Give each chunk its id, and list where the new ones first are. A slot of `table` is a hash and then its id."""
    new, mask = 0, np.uint64(len(table) - 2)
    for i in range(len(hashes)):
        prefetch(table, hashes[np.uint64(min(i + AHEAD, len(hashes) - 1))] >> _HALF & mask)
        slot = hashes[i] >> _HALF & mask
        while table[slot] != hashes[i] and table[slot] != 0:
            slot = (slot + _ONE + _ONE) & mask
        if table[slot] == 0:
            table[slot], table[slot + _ONE] = hashes[i], known + new
            unseen[new] = i
            new += 1
        ids[i] = table[slot + _ONE]
    return new


@jit.kernel
def _expand_chunks(ids: Array, starts: Array, piece_bounds: Array, pieces: Array, tokens: Array) -> int:
    """Put each chunk's pieces in its place. `pieces` is flat, with three numbers for each."""
    count = 0
    for i in range(len(ids)):
        prefetch(piece_bounds, ids[np.uint64(min(i + 2 * AHEAD, len(ids) - 1))])
        prefetch(pieces, 3 * piece_bounds[ids[np.uint64(min(i + AHEAD, len(ids) - 1))]])
        for piece in range(3 * piece_bounds[ids[i]], 3 * piece_bounds[ids[i] + 1], 3):
            tokens[_START, count] = starts[i] + pieces[piece + _START]
            tokens[_LENGTH, count] = pieces[piece + _LENGTH]
            tokens[_TYPE, count] = pieces[piece + _TYPE]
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
