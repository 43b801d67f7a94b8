"""Finds and reads the data in `tagsets/`, `rules/` and `idioms/`, which linguists edit and so may have damaged."""

import re
import tomllib
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

from indicmwe.core.errors import InputError, check_choice

PACKAGE = Path(__file__).parent.parent
NOTHING = r"\A(?!)"  # a regular expression that fails at once
Tables = dict[str, Any]  # the content of a TOML file

_ENTRY_NAME = re.compile("[a-z_]{2,}")
_TYPE_NAMES = {
    str: "text in quotation marks",
    bool: "true or false",
    int: "a whole number",
    float: "a number with a decimal point",
    list: "a [list] of texts",
    dict: "a table",
}


class _FileTable(dict[str, Any]):
    """Knows its file, so as to name it when an entry has been deleted or misspelt."""

    def __init__(self, entries: Tables, path: Path) -> None:
        super().__init__({name: _FileTable(v, path) if _has_named_entries(v) else v for name, v in entries.items()})
        self.path = path

    def __missing__(self, name: str) -> Any:
        raise InputError(f"the entry {name!r} is missing", self.path)


def _has_named_entries(value: object) -> bool:
    """A table of letters or words stays a plain dictionary, as `str.maketrans` demands."""
    return isinstance(value, dict) and any(_ENTRY_NAME.fullmatch(name) for name in value)


def data_path(*parts: str) -> Path:
    """A wheel carries the data folders inside the package; a checkout has them at its top."""
    packed = PACKAGE / "_data"
    return (packed if packed.is_dir() else PACKAGE.parent).joinpath(*parts)


def read_data(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("invalid bytes for UTF-8; save the file as UTF-8", path) from error
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path) from error


@cache
def read_toml(path: Path) -> Tables:
    try:
        return _FileTable(tomllib.loads(read_data(path)), path)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'{error}; expected TOML, with lines such as name = "text"', path) from error


def over_defaults(defaults: Tables, given: Tables, source: object, open_tables: tuple[str, ...] = ()) -> Tables:
    """The defaults with what is given in their place. They also say which entries exist, and of what type.

    A table that is empty by default, or one of `open_tables`, takes entries of any name.
    """
    merged = copy(defaults)
    for name, value in given.items():
        try:
            default = defaults[check_choice("entry", name, defaults, source)]
            check_type(name, value, type(default), source)
        except InputError as error:
            # The slip may be in either file.
            origin = f" (going by {defaults.path})" if isinstance(defaults, _FileTable) else ""
            raise InputError(error.cause + origin, source) from None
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
    wanted = dict if issubclass(wanted, dict) else wanted
    if not isinstance(value, wanted) or (isinstance(value, list) and not all(isinstance(item, str) for item in value)):
        described = _TYPE_NAMES.get(wanted, f"a {wanted.__name__}")
        raise InputError(f"expected {described} for {name!r}, found {str(value)[:40]}", source)


def data_pattern(pattern: str, source: object) -> re.Pattern[str]:
    """A regular expression from a data file. An empty one matches nothing."""
    try:
        return re.compile(pattern or NOTHING)
    except re.error as error:
        raise InputError(f"expected a regular expression, found {pattern!r}: {error}", source) from error
