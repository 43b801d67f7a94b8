"""Cuts text at white space and recognises the chunks that it has met before, so that each is split only once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import HASH_MULTIPLIER, IS_SPACE, Array, Growing, code_points, ranges
from indicmwe.core.hashing import Numbering
from indicmwe.core.lanes import AHEAD, prefetch
from indicmwe.core.word_text import WordText
from indicmwe.tokens.batch import Tokens
from indicmwe.tokens.protected import spans_with_spaces

_START, _LENGTH, _TYPE = range(3)  # the columns of a chunk's pieces, and of the tokens made of them
_INNER_SPACE = 0x110000  # no character; it keeps a protected span in one chunk
_MOST_CHUNKS = 400_000  # since few words can make any number of them
_ONE, _HALF = np.uint64(1), np.uint64(32)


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


class Pieces(NamedTuple):
    """The tokens of some chunks, end to end."""

    counts: Array  # for each chunk
    types: Array
    starts: Array  # within its chunk
    lengths: Array


class ChunkTable:
    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._ids = Numbering()
        self._piece_bounds = Growing(np.zeros(1, np.uint32), 2)
        self._pieces = Growing(np.zeros((0, 3), np.int32), 3)

    def tokens(self, text: str, split: Callable[[WordText], Pieces]) -> Tokens:
        """The text must end in white space. To keep `split` would be a cycle, which holds on to old vocabularies."""
        codes = typed = code_points(text)
        most = len(text) // 2 + 1
        if spaced := list(spans_with_spaces(text, codes)):
            codes = codes.copy()
            inside = ranges(*np.array([(start, end - start) for start, end in spaced]).T)
            codes[inside[codes[inside] == ord(" ")]] = _INNER_SPACE
        hashes, (starts, ends) = np.empty(most, np.uint64), np.empty((2, most), np.int64)
        count = _find_chunks(codes, IS_SPACE, hashes, starts, ends)
        if len(self._ids) > _MOST_CHUNKS:
            self._forget()

        ids, unseen = self._ids.number(hashes[:count])
        if len(unseen):
            pieces = split(WordText.cut_from(typed, starts[unseen], ends[unseen]))
            self._piece_bounds.extend(pieces.counts.cumsum() + len(self._pieces.rows))
            self._pieces.extend(np.stack([pieces.starts, pieces.lengths, pieces.types], 1))

        tokens = np.empty((3, len(text)), np.int64)
        filled = tokens[:, : _expand_chunks(ids, starts, self._piece_bounds.rows, self._pieces.rows.ravel(), tokens)]
        return Tokens(filled[_TYPE], filled[_START], filled[_START] + filled[_LENGTH])
