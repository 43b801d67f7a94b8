"""SentencePiece user symbols: each MWE as `joined` writes it, commonest first."""

from collections import Counter

import numpy as np

from indicmwe.core.arrays import bounds_of
from indicmwe.language.flags import HYPHEN, PROTECTED
from indicmwe.tokens.batch import Batch
from indicmwe.writers.flat import Dropped, flatten
from indicmwe.writers.joined import join_words
from indicmwe.writers.writer import WriteOptions

_WORD_START = "▁"  # SentencePiece's space; without it each use of a symbol would cost a second piece


class SymbolWriter:
    """An MWE that is typed as one word is left out, since its symbol would cut the longer words that begin with it.
    So is one with markup in it."""

    def __init__(self, options: WriteOptions) -> None:
        self._options, self.dropped = options, Dropped()
        self._counts: Counter[str] = Counter()

    def render(self, batch: Batch) -> tuple[Counter[str], Dropped]:
        table, dropped = flatten(batch)
        is_hyphen = batch.flags & HYPHEN > 0
        hyphens, markup = (
            np.diff(bounds_of(mask[table.members])[table.bounds]).tolist()
            for mask in (is_hyphen, (batch.flags & PROTECTED > 0) & ~is_hyphen)
        )
        spans = zip(batch.starts[table.firsts].tolist(), batch.ends[table.lasts].tolist(), strict=True)
        found = zip([batch.text[start:end] for start, end in spans], hyphens, markup, strict=True)
        return Counter(text for text, hyphen, marked in found if (hyphen or " " in text) and not marked), dropped

    def begin(self) -> bytes:
        return b""

    def take(self, rendered: tuple[Counter[str], Dropped]) -> bytes:
        self._counts.update(rendered[0])
        self.dropped = self.dropped.plus(rendered[1])
        return b""

    def end(self) -> bytes:
        frequent = (text for text, count in self._counts.most_common() if count >= self._options.min_count)
        symbols = [_WORD_START + join_words(text, self._options.joiner) + "\n" for text in frequent]
        return "".join(symbols).encode(errors="backslashreplace")
