"""Reads lists of expressions: the bundled idioms and samaas, users' lexicons and review lists."""

from functools import cache
from operator import itemgetter
from typing import NamedTuple

from indicmwe.core.data import data_path, read_toml
from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.tagset import mwe_tags
from indicmwe.readers.tables import read_table

IDIOM = "MWE_IP"
_OTHER_NAMES = {"meaning": "gloss", "accepted": "accept", "accept?": "accept"}
_UNNAMED_COLUMNS = ["expression", "tag", "gloss", "accept"]
_COLUMNS = [*_UNNAMED_COLUMNS, "variants", "literal", "cues", "kind"]


class Entry(NamedTuple):
    expression: str
    tag: str = IDIOM
    gloss: str = ""
    accept: bool | None = True  # None: undecided
    variants: str = ""  # separated by |
    literal: bool = False  # often literal, and so tagged only near one of its cues
    cues: str = ""  # separated by |; a word after ! rules the figurative sense out
    kind: str = ""
    matching: str = ""  # as in `tagsets/mwe.toml`; that of its tag if empty
    finder: str = ""
    reviewed: bool = False  # its list has an `accept` column
    source: str = ""
    line: int = 0


def read_lexicon(path: StrPath, default_tag: str = IDIOM) -> list[Entry]:
    key_names = _list_words()["expression"]
    header, rows = read_table(path, key_names)
    if not rows:
        raise InputError("the list has no expressions", path)
    width = max((i + 1 for _, cells in rows for i in range(len(cells)) if cells[i]), default=1) if not header else 0
    other_names = dict.fromkeys(key_names, "expression") | _OTHER_NAMES
    names = [other_names.get(name, name) for name in header] if header else _UNNAMED_COLUMNS[:width]
    pick = itemgetter(*(names.index(name) if name in names else -1 for name in _COLUMNS))
    tag_spellings = {short: tag for tag in mwe_tags() for short in (tag, tag.removeprefix("MWE_"))}
    reviewed, source, entries = "accept" in names, str(path), []
    for line, cells in rows:
        if any(cells[len(names) :]):
            raise InputError(f"expected at most {len(names)} columns ({', '.join(names)})", source, line)
        expression, tag, gloss, accept, variants, literal, cues, kind = pick(
            cells + [""] * (len(names) + 1 - len(cells)) + [""]
        )
        if not expression:
            raise InputError("expected an expression, found an empty cell", source, line)
        decision = _answer("accept", accept, source, line) if reviewed else True
        is_literal = bool(literal and _answer("literal", literal, source, line))
        tag = tag_spellings.get(tag.upper(), tag or default_tag)
        # A review list's variants are only the forms that happened to be seen.
        variants = "" if reviewed else variants
        entries.append(
            Entry(expression, tag, gloss, decision, variants, is_literal, cues, kind, "", "", reviewed, source, line)
        )
    return entries


def _list_words() -> dict[str, list[str]]:
    return read_toml(data_path("rules", "lists.toml"))


@cache
def _answers() -> dict[str, bool | None]:
    meanings = {"yes": True, "no": False, "undecided": None}
    return {word: meaning for name, meaning in meanings.items() for word in _list_words()[name]}


def _answer(column: str, cell: str, source: str, line: int) -> bool | None:
    if cell.lower() not in _answers():
        raise InputError(f"expected yes, no or nothing in the {column} column, found {cell!r}", source, line)
    return _answers()[cell.lower()]
