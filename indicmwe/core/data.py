"""Finds the bundled tagsets, rules and idioms."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent.parent


def data_path(*parts: str) -> Path:
    """A wheel carries the data folders inside the package; a checkout has them at its top."""
    packed = PACKAGE / "_data"
    return (packed if packed.is_dir() else PACKAGE.parent).joinpath(*parts)


@cache
def read_toml(*parts: str) -> dict[str, Any]:
    return tomllib.loads(data_path(*parts).read_text(encoding="utf-8"))
