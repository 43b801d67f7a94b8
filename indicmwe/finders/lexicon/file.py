"""Reads lists of expressions: the bundled ones, users' lexicons and review lists."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.language.language import Language
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.list_columns import Roles, answers, list_words, named_roles, tag_spellings, unnamed_roles
from indicmwe.readers.tables import WordList, read_lists

IDIOM = "MWE_IP"
_COLUMNS = ["expression", "tag", "gloss", "accept", "variants", "literal", "cues", "kind"]
_GLOSS_AFTER = re.compile(r"(?<=[^ -~])(?: ?[=|:(] ?| [-–—] )(?=[A-Za-z][a-z]{2})")  # सौर पैनल - solar panel
_NO_WORD = re.compile(r"MWE_\w*|[\x00-\x08\x0e-\x1b]")
_SERIAL = re.compile(r"\d{1,7} ")


class Entry(NamedTuple):
    expression: str
    tag: str = IDIOM  # empty if its list gives none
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


def read_lexicon(path: StrPath, default_tag: str = "", script: str = "", tags: Collection[str] = ()) -> list[Entry]:
    """`script` picks the expressions from a list in several languages. `tags` are those of a model's own."""
    entries: list[Entry] = []
    for table in read_lists(path):
        if table.rows:
            entries += entries_of(table, roles_of(table, script, tags), default_tag)
    if not entries:
        raise InputError("the list has no expressions", path)
    return entries


def roles_of(table: WordList, script: str = "", tags: Collection[str] = ()) -> Roles:
    if table.headings:
        return named_roles(table.headings, table.rows, table.source, script)
    return unnamed_roles(table.rows, table.source, script, tags)


def entries_of(table: WordList, roles: Roles, default_tag: str = "") -> Iterator[Entry]:
    """One for each row."""
    source, reviewed, width = table.source, "accept" in roles, len(table.headings)
    pick, padding = itemgetter(*(roles.get(name, -1) for name in _COLUMNS)), [""] * (max(roles.values()) + 2)
    are_idioms = _lists_idioms(table, roles)
    for (line, cells), expression in zip(table.rows, _expressions(table, roles["expression"]), strict=True):
        # In text, a cell too many may be a delimiter too many, which has shifted the others.
        if width and any(cells[width:]) and not table.title:
            raise InputError(f"expected at most {width} columns ({', '.join(table.headings)})", source, line)
        _, tag, gloss, accept, variants, literal, cues, kind = pick(cells + padding)
        if len(roles) == 1 and (cut := _GLOSS_AFTER.search(expression)):
            expression, gloss = expression[: cut.start()], expression[cut.end() :].removesuffix(")" * ("(" in cut[0]))
        elif not tag and not width and expression.isascii() and has_non_latin_letters(gloss):
            expression, gloss = gloss, expression
        if not expression:
            raise InputError("expected an expression, found an empty cell", source, line)
        if stray := _NO_WORD.search(expression):
            cause = f"expected only words where the expression belongs, found {stray[0]!r}; a tab comes before a tag"
            raise InputError(cause, source, line)
        decision = _answer("accept", accept, source, line) if reviewed else True
        is_literal = bool(literal and _answer("literal", literal, source, line))
        tag = tag_spellings().get(tag.upper(), tag or default_tag or IDIOM * (are_idioms and " " in expression))
        # A review list's variants are only the forms that happened to be seen.
        variants = "" if reviewed else variants
        yield Entry(expression, tag, gloss, decision, variants, is_literal, cues, kind, "", "", reviewed, source, line)


def _expressions(table: WordList, index: int) -> list[str]:
    """Without their numbers. A bare number may be a word, unless it counts the rows."""
    cells = ["".join(cells[index : index + 1]) for _, cells in table.rows]
    numbering = re.compile(f"^(?:{list_words()['numbering']})(?=.)")
    serials = (_SERIAL.match(cell) for cell in cells)
    if len(cells) > 1 and all(serial and int(serial[0]) == i for i, serial in enumerate(serials, 1)):
        numbering = _SERIAL
    return [numbering.sub("", cell, 1) for cell in cells]


def _lists_idioms(table: WordList, roles: Roles) -> bool:
    """By its name, its heading, or the columns that only idioms have."""
    heading = "".join(table.headings[roles["expression"] :][:1])
    names = f"{Path(table.source).name} {heading}".lower()
    return "literal" in roles or "cues" in roles or any(word in names for word in list_words()["idioms"])


def _answer(column: str, cell: str, source: str, line: int) -> bool | None:
    if cell.lower() not in answers():
        raise InputError(f"expected yes, no or nothing in the {column} column, found {cell!r}", source, line)
    return answers()[cell.lower()]


def expression_keys(expressions: Sequence[str], language: Language) -> list[str]:
    """What stays the same however an expression is spelt, spaced or hyphenated."""
    split = [expression.replace("-", " ").split() for expression in expressions]
    words = list(set(chain.from_iterable(split)))
    key_of = dict(zip(words, language.fold(words), strict=True))
    return [" ".join(map(key_of.__getitem__, row)) for row in split]


def without_contradictions(entries: Sequence[Entry], language: Language) -> list[Entry]:
    """A reviewer's `no` removes the entry of a plain list. With a reviewer's `yes` it is an error."""
    if all(entry.accept is not False for entry in entries):
        return list(entries)
    keyed = list(zip(expression_keys([entry.expression for entry in entries], language), entries, strict=True))
    rejected = {key: entry for key, entry in reversed(keyed) if entry.accept is False}
    for key, entry in keyed:
        if entry.accept and entry.reviewed and (other := rejected.get(key)):
            cause = f"{entry.expression} has yes here, but no at {other.source}:{other.line}; keep one of the two"
            raise InputError(cause, entry.source, entry.line)
    return [entry for key, entry in keyed if not (entry.accept and key in rejected)]
