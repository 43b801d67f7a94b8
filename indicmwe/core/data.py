"""Finds and reads the data in `tagsets/`, `rules/` and `idioms/`, which linguists edit and so may have damaged."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from indicmwe.core.errors import InputError, check_choice

PACKAGE = Path(__file__).parent.parent
Tables = dict[str, Any]  # the content of a TOML file

_TYPE_NAMES = {str: "text in quotation marks", bool: "true or false", list: "a [list] of texts", dict: "a table"}


def data_path(*parts: str) -> Path:
    """A wheel carries the data folders inside the package; a checkout has them at its top."""
    packed = PACKAGE / "_data"
    return (packed if packed.is_dir() else PACKAGE.parent).joinpath(*parts)


@cache
def read_toml(path: Path) -> Tables:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'{error}; expected TOML, with lines such as name = "text"', path) from error
    except UnicodeDecodeError as error:
        raise InputError("invalid bytes for UTF-8; save the file as UTF-8", path) from error


def over_defaults(defaults: Tables, given: Tables, source: object, open_tables: tuple[str, ...] = ()) -> Tables:
    """The defaults with what is given in their place. They also say which entries exist, and of what type.

    A table that is empty by default, or one of `open_tables`, takes entries of any name.
    """
    merged = dict(defaults)
    for name, value in given.items():
        default = defaults[check_choice("entry", name, defaults, source)]
        check_type(name, value, type(default), source)
        if not isinstance(default, dict):
            merged[name] = value
        elif default and name not in open_tables:
            merged[name] = over_defaults(default, value, source, open_tables)
        else:
            for key, entry in value.items():
                check_type(key, entry, type(next(iter(default.values()), "")), source)
            merged[name] = default | value
    return merged


def check_type(name: str, value: object, wanted: type, source: object) -> None:
    if type(value) is not wanted or (isinstance(value, list) and not all(isinstance(item, str) for item in value)):
        raise InputError(f"expected {_TYPE_NAMES[wanted]} for {name!r}, found {str(value)[:40]}", source)


def data_pattern(pattern: str, source: object) -> re.Pattern[str]:
    """A regular expression from a data file. An empty one matches nothing."""
    try:
        return re.compile(pattern or "(?!)")
    except re.error as error:
        raise InputError(f"expected a regular expression, found {pattern!r}: {error}", source) from error
