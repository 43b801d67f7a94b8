"""An output of many small pieces, most of which come again and again."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.lanes import load, store
from indicmwe.core.word_text import WordText
from indicmwe.writers.utf_8 import as_written, encoded_spans

_STRIDE = 32  # bytes that are copied at once


class Collage:
    """The pieces are put in their places a column at a time. Each text is encoded once, however many places it has."""

    def __init__(self, places: int) -> None:
        self._pieces = np.zeros(places, np.int64)  # the number of each place's text; 0 is the empty one
        self._encoded, self._lengths, self._count = [np.zeros(0, np.uint8)], [np.zeros(1, np.int64)], 1

    def put(self, places: Array, texts: Sequence[str], which: Array | None = None) -> None:
        """Each place gets its text, or the one that `which` names for it. A single text goes to all."""
        words = WordText.of(texts)
        self.put_spans(places, words.codes, words.starts, words.ends, which)

    def put_spans(self, places: Array, codes: Array, starts: Array, ends: Array, which: Array | None = None) -> None:
        encoded, lengths = encoded_spans(codes, starts, ends)
        self._pieces[places] = (np.arange(len(starts)) if which is None else which) + self._count
        self._encoded.append(encoded)
        self._lengths.append(lengths)
        self._count += len(starts)

    def texts(self, bounds: Array) -> list[str]:
        """Of the stretches of places between these bounds."""
        encoded, sizes = self._utf_8()
        cuts = bounds_of(sizes)[bounds].tolist()
        return [encoded[start:end].decode(errors="surrogatepass") for start, end in pairwise(cuts)]

    def text(self) -> str:
        return self._utf_8()[0].decode(errors="surrogatepass")

    def written(self) -> str | bytes:
        return as_written(self._utf_8()[0])

    def _utf_8(self) -> tuple[bytes, Array]:
        """With the size of each place."""
        pool, lengths = np.concatenate([*self._encoded, np.zeros(_STRIDE, np.uint8)]), np.concatenate(self._lengths)
        sizes = lengths.take(self._pieces)
        out = np.empty(sizes.sum() + _STRIDE, np.uint8)
        _paste(pool, bounds_of(lengths), self._pieces, out)
        return out[:-_STRIDE].tobytes(), sizes


@jit.kernel
def _paste(pool: Array, bounds: Array, pieces: Array, out: Array) -> None:
    """What is copied beyond the end of a piece is overwritten by the next."""
    filled = 0
    for place in range(len(pieces)):
        piece = np.uint64(pieces[place])
        start, size = bounds[piece], bounds[piece + np.uint64(1)] - bounds[piece]
        store(out, filled, load(pool, start, _STRIDE))
        done = _STRIDE
        while done < size:
            store(out, filled + done, load(pool, start + done, _STRIDE))
            done += _STRIDE
        filled += size
