"""Brings the members of an older model file up to today's format."""

import json
from pathlib import Path
from typing import Any


def migrate(members: dict[str, Any], version: int) -> dict[str, Any]:
    """Formats 1 and 2 stored no language. They were all trained with the same tables, which must never be edited."""
    if version >= 3:
        return members
    tables = json.loads(Path(__file__).with_name("format-2-tables.json").read_bytes())
    code = members["model.json"]["language"]
    language = {"code": code, "keys": tables["keys"], "pos": tables["pos"], "grammar": {}, **tables["languages"][code]}
    return members | {"language.json": language}
