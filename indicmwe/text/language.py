"""The word lists of each language, from `rules/*/language.toml`, and how to tell which one a text is in."""

import re
from functools import cache
from typing import Any

from indicmwe.core import vocabulary as flag
from indicmwe.core.data import read_toml
from indicmwe.core.errors import InputError, check_choice
from indicmwe.text.keys import fold

LANGUAGES = ("hi", "ur")
SCRIPT_FLAG = {"hi": flag.DEVANAGARI, "ur": flag.ARABIC}
SCRIPT = {"hi": re.compile("[\u0904-\u0939]"), "ur": re.compile("[\u0621-\u06d3\ufb50-\ufdff\ufe70-\ufefc]")}


def grammar(language: str) -> dict[str, Any]:
    return read_toml("rules", check_choice("language", language, LANGUAGES), "language.toml")


@cache
def word_list(language: str, name: str) -> frozenset[str]:
    """The keys of one of the language's lists of words."""
    return frozenset(fold(grammar(language)["words"][name].split()))


def recognise_language(text: str, source: object = None, line: int | None = None) -> str | None:
    """The language with more letters in the text; None if it has no letters of any kind."""
    letters = {language: len(script.findall(text)) for language, script in SCRIPT.items()}
    if any(letters.values()):
        return max(letters, key=letters.__getitem__)
    if re.search(r"[^\W\d_]", text):
        raise InputError(
            "the text is in neither Devanagari nor Urdu script; romanised text and legacy fonts such as Kruti Dev "
            "or InPage must be converted to Unicode first",
            source,
            line,
        )
    return None
