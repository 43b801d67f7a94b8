"""Finds the protected spans of `rules/protected.toml`: markup, placeholders, URLs and the like."""

import html
import pickle
from collections.abc import Iterator
from functools import cache
from typing import Any
from zlib import crc32

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.cache import cached_arrays
from indicmwe.core.data import Tables, data_path, over_defaults, read_toml
from indicmwe.core.errors import InputError

GROUPS = ("blocks", "markup", "placeholders", "stand_ins", "escapes", "numbers")
BLOCKS, MARKUP, PLACEHOLDERS, STAND_INS, ESCAPES, NUMBERS = GROUPS


def _tables() -> Tables:
    path = data_path("rules", "protected.toml")
    defaults: Tables = {"may_hold_spaces": "", **{group: {} for group in GROUPS}}
    return over_defaults(defaults, read_toml(path), path)


def compile_verbose(pattern: str, source: object = None) -> Any:
    """Kept in the cache, since `regex` compiles in Python and these patterns are long."""
    import regex  # only text with more than plain words needs it

    def build() -> dict[str, Array]:
        try:
            return {"pickle": np.frombuffer(pickle.dumps(regex.compile(pattern, regex.VERBOSE | regex.V0)), np.uint8)}
        except regex.error as error:
            raise InputError(f"expected regular expressions: {error}", source) from error

    name = f"pattern-{crc32(pattern.encode()):08x}"
    return pickle.loads(cached_arrays(name, [], crc32(regex.__version__.encode()), build)["pickle"].data)


def protected_pattern() -> str:
    """Any protected span, in a group that has the name of its table."""
    tables = _tables()
    groups = ("|".join(f"(?:{pattern}\n)" for pattern in tables[group].values()) or "(?!)" for group in GROUPS)
    return "|".join(f"(?P<{name}>{patterns})" for name, patterns in zip(GROUPS, groups, strict=True))


@cache
def _compiled() -> Any:
    return compile_verbose(protected_pattern(), data_path("rules", "protected.toml"))


def group_of(word: str) -> str | None:
    """Which sort of protected span a token is, if any."""
    match = _compiled().fullmatch(word, concurrent=False)
    return match.lastgroup if match else None


@cache
def _openers() -> str:
    return _tables()["may_hold_spaces"]


def spans_with_spaces(text: str, codes: Array) -> Iterator[tuple[int, int]]:
    """`codes` are the text's code points. `str.find` is slow here: it stops at each letter with the same low byte."""
    for opener in _openers():
        end = 0
        for at in (codes == ord(opener)).nonzero()[0].tolist():
            if at >= end and (match := _compiled().match(text, at)):
                end = match.end()
                if " " in match[0]:
                    yield match.span()


def unescaped(escape: str) -> str:
    """The character that an entity or a Moses escape stands for; empty if it is unknown."""
    if escape.startswith("@"):
        return escape.strip("@")
    character = html.unescape(html.unescape(escape.replace(" ", "")))  # twice, for &amp;quot;
    return character if len(character) == 1 else ""
