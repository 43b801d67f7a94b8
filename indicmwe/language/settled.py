"""Finds the few words that Unicode's and the library's normalisers may change, so that the others can skip them.

Each of their rules shows in one letter, in two neighbours, or in two with a virama between them. So all those are
tried once, and a word is settled if it has only pairs of the script's letters that came out unchanged.
"""

import unicodedata
from collections.abc import Callable, Collection
from itertools import product
from pathlib import Path
from zlib import crc32

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, code_points
from indicmwe.core.cache import cached_arrays
from indicmwe.core.word_text import LINE_END, WordText
from indicmwe.language.scripts import COMMON_SCRIPTS, VIRAMA_CLASS, is_of_script

_SIDE = 256  # of the table of pairs
_OTHER, _WORD_END, _FIRST_LETTER = range(3)  # places along it

Step = Callable[[str], str]  # on a text with a word in each line


class SettledWords:
    def __init__(self, script: str, steps: Collection[Step], named: Collection[str], settings: object) -> None:
        """No settled word holds a text that is `named`. `settings` is all that the steps depend on."""
        name = f"settled-{crc32(repr([script, named, settings]).encode()):08x}"
        code = [Path(__file__), Path(__file__).with_name("keys.py")]
        arrays = cached_arrays(
            name, code, crc32(unicodedata.unidata_version.encode()), lambda: _try_pairs(script, steps, named)
        )
        self._places, self._may_change = arrays["places"], arrays["may_change"]

    def others(self, words: WordText) -> Array:
        """A mask of the words that are not settled."""
        mask = np.empty(len(words), bool)
        _mark_unsettled(words.codes, words.bounds, self._places, self._may_change, mask)
        return mask


def _try_pairs(script: str, steps: Collection[Step], named: Collection[str]) -> dict[str, Array]:
    own = (c for c in map(chr, COMMON_SCRIPTS) if unicodedata.category(c)[0] in "LM" and is_of_script(c, script))
    letters = list(own)[: _SIDE - _FIRST_LETTER]
    places, may_change = np.full(COMMON_SCRIPTS.stop + 1, _OTHER, np.uint8), np.zeros((_SIDE, _SIDE), bool)
    places[LINE_END], places[code_points("".join(letters))] = _WORD_END, np.arange(len(letters)) + _FIRST_LETTER
    may_change[_OTHER, :] = may_change[:, _OTHER] = True

    viramas = [letter for letter in letters if unicodedata.combining(letter) == VIRAMA_CLASS]
    trials = [*letters, *map("".join, [*product(letters, letters), *product(letters, viramas, letters)])]
    results = zip(trials, *(step("\n".join(trials)).split("\n") for step in steps), strict=False)
    changed = {trial for trial, *outcomes in results if set(outcomes) != {trial}}
    # A trial of three counts against its first two letters only if its last two are not to blame.
    culprits = [trial for trial in changed if len(trial) < 3 or trial[1:] not in changed]
    marks = [letter for letter in letters if unicodedata.combining(letter)]  # Unicode looks past one to the next
    for text in filter(None, [*culprits, *named, *map("".join, product(marks, marks))]):
        first, *second = places.take(code_points(text[:2]), mode="clip")
        may_change[first, second or slice(None)] = True
    return {"places": places, "may_change": may_change.ravel()}


@jit.kernel
def _mark_unsettled(codes: Array, bounds: Array, places: Array, may_change: Array, mask: Array) -> None:
    for i in range(len(mask)):
        before, is_unsettled = _WORD_END, False
        for at in range(bounds[i], bounds[i + 1]):
            place = int(places[min(np.uint64(codes[np.uint64(at)]), np.uint64(len(places) - 1))])
            before, is_unsettled = place, is_unsettled | may_change[np.uint64(before * _SIDE + place)]
        mask[i] = is_unsettled
