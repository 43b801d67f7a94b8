"""Reads lists of expressions: the bundled idioms and samaas, users' lexicons and review lists."""

from operator import itemgetter
from typing import NamedTuple

from indicmwe.core.data import data_path
from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.tagset import MWE_TAGS
from indicmwe.formats.tables import read_table

IDIOM = "MWE_IP"
_KEY_NAMES = ("expression", "expressions", "mwe", "idiom", "idioms", "phrase", "term", "मुहावरा", "محاورہ")
_OTHER_NAMES = dict.fromkeys(_KEY_NAMES, "expression") | {"meaning": "gloss", "accepted": "accept", "accept?": "accept"}
_UNNAMED_COLUMNS = ["expression", "tag", "gloss", "accept"]
_COLUMNS = [*_UNNAMED_COLUMNS, "variants", "literal", "cues", "kind"]
_ANSWERS: dict[str, bool | None] = {
    **dict.fromkeys(
        ("yes", "y", "1", "1.0", "true", "x", "ok", "✓", "✔", "accept", "accepted", "हाँ", "हां", "ہاں"), True
    ),
    **dict.fromkeys(("no", "n", "0", "0.0", "false", "✗", "✘", "reject", "rejected", "नहीं", "نہیں"), False),
    **dict.fromkeys(("", "?")),
}
_TAG_SPELLINGS = {"": IDIOM} | {short: tag for tag in MWE_TAGS for short in (tag, tag.removeprefix("MWE_"))}


class Entry(NamedTuple):
    expression: str
    tag: str = IDIOM
    gloss: str = ""
    accept: bool | None = True  # None: undecided
    variants: str = ""  # separated by |
    literal: bool = False  # often literal, and so tagged only near one of its cues
    cues: str = ""  # separated by |; a word after ! rules the figurative sense out
    kind: str = ""
    reviewed: bool = False  # its list has an `accept` column
    source: str = ""
    line: int = 0


def read_lexicon(path: StrPath) -> list[Entry]:
    header, rows = read_table(path, _KEY_NAMES)
    if not rows:
        raise InputError("the list has no expressions", path)
    width = max((i + 1 for _, cells in rows for i in range(len(cells)) if cells[i]), default=1) if not header else 0
    names = [_OTHER_NAMES.get(name, name) for name in header] if header else _UNNAMED_COLUMNS[:width]
    pick = itemgetter(*(names.index(name) if name in names else -1 for name in _COLUMNS))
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
        tag = _TAG_SPELLINGS.get(tag.upper(), tag)
        # A review list's variants are only the forms that happened to be seen.
        variants = "" if reviewed else variants
        entries.append(
            Entry(expression, tag, gloss, decision, variants, is_literal, cues, kind, reviewed, source, line)
        )
    return entries


def _answer(column: str, cell: str, source: str, line: int) -> bool | None:
    if cell.lower() not in _ANSWERS:
        raise InputError(f"expected yes, no or nothing in the {column} column, found {cell!r}", source, line)
    return _ANSWERS[cell.lower()]


def bundled_entries(language: str) -> list[Entry]:
    entries = read_lexicon(data_path("idioms", f"{language}.tsv"))
    if (samaas := data_path("rules", language, "samaas.tsv")).exists():
        rows = read_table(samaas, _KEY_NAMES).rows
        entries += [Entry(word, "MWE_C_S", split, kind=kind) for _, (word, split, kind) in rows]
    return entries
