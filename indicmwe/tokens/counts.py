"""Counts the words of a text, for `known_words.py`."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from indicmwe.core.segment import Segment, in_batches
from indicmwe.language.flags import NATIVE, PROTECTED
from indicmwe.language.language import Language
from indicmwe.tokens.fused import Cutter
from indicmwe.tokens.known_words import KnownWords
from indicmwe.tokens.tokeniser import Tokeniser

_LEAST_COUNT, _LEAST_PAIR_COUNT = 2, 3
_MOST_COUNT = np.iinfo(np.uint16).max


def count_words(segments: Iterable[Segment], language: Language) -> dict[str, int]:
    """By key: the words in the language's own script, and those pairs of them that may be typed as one."""
    tokeniser, cutter = Tokeniser(language), Cutter(KnownWords(language))
    words, pairs = Counter[str](), Counter[tuple[str, str]]()
    for batch in map(tokeniser.batch, in_batches(segments)):
        is_word = (batch.flags & (NATIVE | PROTECTED) == NATIVE).tolist()
        keys = [key if counts else "" for key, counts in zip(batch.keys(), is_word, strict=True)]
        words.update(filter(None, keys))
        pairs.update(filter(all, pairwise(keys)))
    counts = {key: count for key, count in words.items() if count >= _LEAST_COUNT}
    counts |= {" ".join(pair): n for pair, n in pairs.items() if n >= _LEAST_PAIR_COUNT and cutter.may_be_fused(*pair)}
    return {key: min(count, _MOST_COUNT) for key, count in counts.items()}
