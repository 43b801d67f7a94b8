"""Reads lists of expressions: the bundled ones, users' lexicons and review lists."""

import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from indicmwe.core.errors import InputError, InputWarning
from indicmwe.core.files import StrPath
from indicmwe.language.language import Language
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.list_cells import COMMA, is_plain, parts_of, without_numbering
from indicmwe.readers.list_columns import (
    Roles,
    answers,
    cell_at,
    column,
    list_words,
    named_roles,
    tag_spellings,
    unnamed_roles,
)
from indicmwe.readers.tables import WordList, read_lists

IDIOM = "MWE_IP"
_COLUMNS = ["expression", "tag", "gloss", "accept", "variants", "literal", "cues", "kind"]
_NO_WORD = re.compile(r"MWE_\w*|[\x00-\x08\x0e-\x1b]")
_ROWS_NAMED = 20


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

    def matched_as(self, tag: str, kind: str, matching: str, finder: str) -> "Entry":
        """Twice as fast as `_replace`, which tells in a long list."""
        expression, _, gloss, accept, variants, literal, cues, _, _, _, reviewed, source, line = self
        cells = expression, tag, gloss, accept, variants, literal, cues, kind, matching, finder, reviewed, source, line
        return Entry._make(cells)


def read_lexicon(path: StrPath, default_tag: str = "", script: str = "", tags: Collection[str] = ()) -> list[Entry]:
    """`script` picks the expressions from a list in several languages. `tags` are those of a model's own."""
    entries: list[Entry] = []
    for table in read_lists(path):
        if table.rows:
            entries += taken_apart(table, roles_of(table, script, tags), default_tag)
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
    expressions = without_numbering([cell_at(cells, roles["expression"]) for _, cells in table.rows])
    for (line, cells), expression in zip(table.rows, expressions, strict=True):
        # In text, a cell too many may be a delimiter too many, which has shifted the others.
        if width and any(cells[width:]) and not table.title:
            raise InputError(f"expected at most {width} columns ({', '.join(table.headings)})", source, line)
        _, tag, gloss, accept, variants, literal, cues, kind = pick(cells + padding)
        if not tag and not width and expression.isascii() and has_non_latin_letters(gloss):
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


def taken_apart(table: WordList, roles: Roles, default_tag: str) -> Iterator[Entry]:
    """One for each expression, without any gloss in its cell. Rows that may never match are named in a warning."""
    doubts: dict[str, list[int]] = {}
    for entry in entries_of(table, roles, default_tag):
        if is_plain(entry.expression):
            yield entry
            continue
        expressions, gloss, doubt = parts_of(entry.expression, may_hold_gloss=not entry.gloss and not entry.reviewed)
        if doubt and entry.accept is not None and not (doubt == COMMA and entry.tag):
            doubts.setdefault(doubt, []).append(entry.line)
        if expressions == [entry.expression]:
            yield entry
        else:
            yield from (entry._replace(expression=one, gloss=entry.gloss or gloss) for one in expressions)
    if "accept" in roles and not table.headings:
        answered = [line for line, cells in table.rows if cell_at(cells, roles["accept"])]
        meanings = {answers()[cell.lower()] for cell in column(table.rows, roles["accept"])}
        if 2 * len(answered) <= len(table.rows) and not {True, False} <= meanings:  # the cell may be a stray one
            doubts[f"column {roles['accept'] + 1} is read as `accept`, so rows without it are not used"] = answered
    for doubt, lines in doubts.items():
        others = ", ".join(map(str, lines[1:_ROWS_NAMED])) + ", ..." * (len(lines) > _ROWS_NAMED)
        message = f"{table.source}:{lines[0]}: {doubt}" + f" (likewise rows {others})" * bool(others)
        warnings.warn(message, InputWarning, stacklevel=2)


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
    spaced = [expression.replace("-", " ") for expression in expressions]
    words = list(set(" ".join(spaced).split()))
    key_of = dict(zip(words, language.fold(words), strict=True))
    return [" ".join(map(key_of.__getitem__, expression.split())) for expression in spaced]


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
