"""Folds words into the keys they are looked up by. The tables are in `rules/keys.toml`.

Every step runs on many words joined into one string, which is many times faster than word by word.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, partial

from indicnlp.normalize.indic_normalize import DevanagariNormalizer

from indicmwe.core import vocabulary as flag
from indicmwe.core.data import read_toml

_TABLES = read_toml("rules", "keys.toml")
_DROPPED = re.compile(_TABLES["drop"])
_RESPELLINGS = [(re.compile(pattern), replacement) for pattern, replacement in _TABLES["respellings"].items()]
_PUNCTUATION = {mark: key for key, marks in _TABLES["punctuation"].items() for mark in marks}
_OTHER_DIGIT = re.compile(r"[०-९٠-٩۰-۹]")
_DEVANAGARI = DevanagariNormalizer(remove_nuktas=True, nasals_mode="to_anusvaara_strict")
_MARK_FLAGS = {"-": flag.HYPHEN, **dict.fromkeys("।.?!", flag.STOP), **dict.fromkeys("\"')]}", flag.CLOSER)}
ABBREVIATION_MARKS = (".", "॰", "۔")


def clean(text: str) -> str:
    """The text without invisible marks, presentation forms and look-alike letters."""
    # Line by line, since a line that is normal already is passed at once.
    text = _DROPPED.sub("", "\n".join(map(partial(unicodedata.normalize, "NFKC"), text.split("\n"))))
    for typed, meant in _TABLES["lookalikes"].items():
        text = text.replace(typed, meant)
    return text


def _spellings_and_keys(words: Sequence[str]) -> tuple[list[str], list[str]]:
    text = "\n".join(words)
    if text.count("\n") >= len(words):
        text = "\n".join([word.replace("\n", " ") for word in words])
    spelt = clean(text)
    text = _DEVANAGARI.normalize(spelt.lower()) + "\n"
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    keys = _OTHER_DIGIT.sub(lambda match: str(int(match[0])), text).split("\n")[: len(words)]
    return spelt.split("\n")[: len(words)], list(map(_PUNCTUATION.get, words, keys))


def fold(words: Sequence[str]) -> list[str]:
    return _spellings_and_keys(words)[1]


def usual_spelling(spelling: str, key: str) -> str:
    """The Urdu treebank writes مےں for میں; there the key is how others spell the word."""
    return key if "ے" in spelling[:-1] and not spelling.startswith("بے") else spelling


@cache
def _flags_of_character(character: str) -> int:
    category = unicodedata.category(character)[0] if character else "P"
    if category == "N":
        return flag.NUMBER
    if category not in "LM":
        return flag.PUNCTUATION
    if "\u0900" <= character <= "\u097f":
        return flag.DEVANAGARI
    return flag.ARABIC if "\u0600" <= character <= "\u077f" else flag.LATIN


def _flags(word: str, key: str) -> int:
    flags = _flags_of_character(key[:1])
    if flags != flag.PUNCTUATION:
        return flags | flag.DOTTED if word.endswith(ABBREVIATION_MARKS) else flags
    return next(filter(flags.__ne__, map(_flags_of_character, key)), flags | _MARK_FLAGS.get(key, 0))


def analyse(words: list[str]) -> tuple[list[str], list[str], list[int]]:
    """The clean spelling, key and flags of each word."""
    spellings, keys = _spellings_and_keys(words)
    # Most words are their own spelling and key; one string then serves for all three, in memory and in cache.
    spellings = [word if word == spelling else spelling for word, spelling in zip(words, spellings, strict=True)]
    keys = [word if word == key else key for word, key in zip(words, keys, strict=True)]
    return spellings, keys, list(map(_flags, words, keys))
