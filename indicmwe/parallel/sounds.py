"""How alike two words sound, whatever their scripts, by the tables in `rules/sounds.toml`."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.data import data_path, data_pattern, read_toml
from indicmwe.core.jit import kernel
from indicmwe.language.language import Language

LONGEST = 24  # sounds that are kept of a word; a row of sounds ends at its first 0
_DIGITS = "0123456789"
_REPEATED = re.compile(r"([a-z])\1+")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")

# Roughly the logarithm of how much likelier each is in a transliteration than by chance.
_SAME = {"consonants": 2.0, "glides": 1.5, "vowels": 0.7, "digits": 4.0}
_MISSING = {"consonants": -2.2, "glides": -0.8, "vowels": -0.3, "digits": -9.0}
_SIMILAR, _OTHER_VOWEL, _DIFFERENT = 0.6, 0.0, -20.0


class SoundScores(NamedTuple):
    """By the code points of sounds."""

    paired: Array  # (128, 128)
    missing: Array  # (128,) of a sound that the other word lacks


@cache
def _scores() -> SoundScores:
    tables = read_toml(data_path("rules", "sounds.toml")) | {"digits": " ".join(_DIGITS)}
    paired, missing = np.full((128, 128), _DIFFERENT, np.float32), np.zeros(128, np.float32)
    vowels = list(map(ord, tables["vowels"].split()))
    paired[np.ix_(vowels, vowels)] = _OTHER_VOWEL
    for one, other in (map(ord, two) for two in tables["similar"].split()):
        paired[one, other] = paired[other, one] = _SIMILAR
    for name in _SAME:
        codes = list(map(ord, tables[name].split()))
        paired[codes, codes], missing[codes] = _SAME[name], _MISSING[name]
    return SoundScores(paired, missing)


@cache
def _spelling_rules(language: Language) -> tuple[list[tuple[re.Pattern[str], str]], dict[int, str]]:
    """The respellings, and the sound of each letter."""
    tables, file = language.tables("sounds.toml"), language.file("sounds.toml")
    rows = map(str.split, tables["respellings"])
    respellings = [(data_pattern(pattern, file), new.removesuffix("0")) for pattern, new in rows]
    return respellings, {ord(letter): sound for sound, letters in tables["letters"].items() for letter in letters}


def spelt_in_sounds(keys: list[str], language: Language) -> list[str]:
    if not keys:
        return []
    respellings, sound_of = _spelling_rules(language)
    text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), "\n".join(keys))
    for pattern, new in respellings:
        text = pattern.sub(new, text)
    sounds = {code: sound_of.get(code) for code in map(ord, set(text) - {"\n", *_DIGITS})}
    return _REPEATED.sub(r"\1", text.translate(sounds)).split("\n")[: len(keys)]


def as_rows(sounds: list[str]) -> Array:
    return np.array(sounds, f"S{LONGEST}").view(np.uint8).reshape(-1, LONGEST)


def likeness(ours: Array, theirs: Array, our_rows: Array, their_rows: Array) -> Array:
    """For each pair of rows. It is 0 for most, and above 5 only for words that are hardly alike by chance."""
    found = np.zeros(len(our_rows), np.float32)
    ours, theirs = (rows.reshape(-1, LONGEST) for rows in (ours, theirs))
    (our_sounds, our_matches), (their_sounds, their_matches) = _consonant_bits(ours), _consonant_bits(theirs)
    # Nearly all pairs are ruled out by two consonants that have no counterpart.
    lacking = our_sounds[our_rows] & ~their_matches[their_rows] | their_sounds[their_rows] & ~our_matches[our_rows]
    places = np.flatnonzero(lacking & (lacking - 1) == 0)
    _best_scores(ours, theirs, our_rows, their_rows, places, _scores(), np.zeros(LONGEST + 1, np.float32), found)
    return found


def _consonant_bits(rows: Array) -> tuple[Array, Array]:
    """The consonants and digits of each word, and those that its sounds can be paired with."""
    bits, matches = _bits_of_sounds()
    return np.bitwise_or.reduce(bits.take(rows), axis=1), np.bitwise_or.reduce(matches.take(rows), axis=1)


@cache
def _bits_of_sounds() -> tuple[Array, Array]:
    paired, missing = _scores()
    strong = np.flatnonzero(missing <= _MISSING["consonants"] + 0.01)
    bits = np.zeros(128, np.uint32)
    bits[strong] = 1 << np.arange(len(strong)) % 32
    return bits, np.bitwise_or.reduce(np.where(paired > 0, bits, 0), axis=1)


@kernel
def _best_scores(
    ours: Array,
    theirs: Array,
    our_rows: Array,
    their_rows: Array,
    places: Array,
    scores: SoundScores,
    best: Array,
    found: Array,
) -> None:
    """The edit distance's table, a row at a time: `best[j]` is the score of our sounds so far against their first j."""
    paired, missing = scores
    for place in places:
        one, other = our_rows[place], their_rows[place]
        best[0], length = 0, 0
        while length < LONGEST and theirs[other, length]:
            best[length + 1] = best[length] + missing[theirs[other, length]]
            length += 1
        for i in range(LONGEST):
            sound = ours[one, i]
            if not sound:
                break
            diagonal = best[0]
            best[0] += missing[sound]
            for j in range(length):
                their_sound, above = theirs[other, j], best[j + 1]
                skipping = max(above + missing[sound], best[j] + missing[their_sound])
                best[j + 1], diagonal = max(diagonal + paired[sound, their_sound], skipping), above
        found[place] = max(best[length], 0)
