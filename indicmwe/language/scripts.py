"""Scripts, known by their Unicode names, such as Devanagari or Ol Chiki."""

import unicodedata
from collections import Counter
from functools import cache

import numpy as np

from indicmwe.core.arrays import code_points

LATIN_SCRIPT = "Latin"
COMMON_SCRIPTS = range(0x600, 0xE00)  # the code points of the Arabic and the Indic ones
NUKTA_CLASS, VIRAMA_CLASS = 7, 9  # Unicode's combining classes for them, in every script
_LONG_TEXT = 10_000  # characters, which NumPy counts sooner


@cache
def _script_of(character: str) -> str:
    """Empty for anything but a letter."""
    if not character.isalpha():
        return ""
    plain = unicodedata.normalize("NFKC", character)[-1]  # a presentation form counts as its letter
    script, found, _ = unicodedata.name(plain, "").partition(" LETTER ")
    return script.removesuffix(" SMALL").removesuffix(" CAPITAL").title() if found else ""


def _character_counts(text: str) -> dict[str, int]:
    if len(text) < _LONG_TEXT:
        return Counter(text)
    counts = np.bincount(code_points(text))
    return {chr(code): int(counts[code]) for code in counts.nonzero()[0].tolist()}


def letters_by_script(text: str) -> Counter[str]:
    letters: Counter[str] = Counter()
    for character, count in _character_counts(text).items():
        letters[_script_of(character)] += count
    del letters[""]
    return letters


def main_script(text: str) -> str:
    """The one with the most letters, but Latin only where there is no other; empty if there are no letters."""
    letters = letters_by_script(text)
    return max(letters, key=lambda script: (script != LATIN_SCRIPT, letters[script]), default="")


def has_non_latin_letters(text: str) -> bool:
    return not text.isascii() and any(_script_of(character) not in ("", LATIN_SCRIPT) for character in text)


def is_right_to_left(text: str) -> bool:
    directions = Counter(map(unicodedata.bidirectional, text))
    return 2 * (directions["R"] + directions["AL"]) > directions["L"]


@cache
def is_of_script(character: str, script: str) -> bool:
    """Vowel signs and other marks count too."""
    return bool(script) and unicodedata.name(character, "").startswith(script.upper())
