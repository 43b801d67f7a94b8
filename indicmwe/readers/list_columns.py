"""Tells what each column of a lexicon or review list is for, by its heading or by what it holds."""

import re
from collections.abc import Callable, Collection
from functools import cache, partial

from indicmwe.core.data import Tables, data_path, read_toml
from indicmwe.core.errors import InputError
from indicmwe.core.tagset import mwe_tags
from indicmwe.language.scripts import has_non_latin_letters, main_script
from indicmwe.readers.sheets import NumberedRow

Roles = dict[str, int]  # from a name under [headings] in `rules/lists.toml` to its column
USUAL_ROLES = {"expression": 0, "tag": 1, "gloss": 2, "accept": 3}
_REMARK = re.compile(r"\s*(\(.*\))?[?:]*$")
_LABEL = re.compile(r"[A-Z]{2}[A-Z_-]*(\.\w+)?|(?i:MWE_.*)")
_NUMBER = re.compile(r"[\d.,()%-]+")
_ROWS_SAMPLED = 1000


def list_words() -> Tables:
    return read_toml(data_path("rules", "lists.toml"))


@cache
def answers() -> dict[str, bool | None]:
    meanings = {"yes": True, "no": False, "undecided": None}
    return {word: meaning for name, meaning in meanings.items() for word in list_words()[name]}


@cache
def tag_spellings() -> dict[str, str]:
    return {short: tag for tag in mwe_tags() for short in (tag, tag.removeprefix("MWE_"))}


@cache
def _role_of_heading() -> dict[str, str]:
    return {heading: role for role, headings in list_words()["headings"].items() for heading in headings}


def role_of(heading: str) -> str:
    """Empty for a column of the user's own."""
    return _role_of_heading().get(_REMARK.sub("", heading.strip().lower()[:100]), "")


def header_width(cells: list[str]) -> int:
    """The filled cells of a header; 0 for any other row, such as an entry whose gloss is "term"."""
    filled = [cell for cell in cells if cell.strip()]
    roles = list(map(role_of, filled))
    own = [cell for cell, role in zip(filled, roles, strict=True) if not role]
    if {"expression", "accept"} <= set(roles) or filled[:1] == ["expression"]:
        return len(filled)
    is_header = {"expression", "accept"} & set(roles) and not any(map(has_non_latin_letters, own))
    return len(filled) if is_header and not filled[0].startswith("# ") else 0


def cell_at(cells: list[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


def column(rows: list[NumberedRow], index: int) -> list[str]:
    """Its filled cells."""
    return [cells[index] for _, cells in rows if index < len(cells) and cells[index]]


def mostly(test: Callable[[str], object], cells: list[str]) -> bool:
    sample = cells[:_ROWS_SAMPLED]
    return 2 * sum(bool(test(cell)) for cell in sample) > len(sample)


def are_answers(cells: list[str], *, as_digits: bool = False) -> bool:
    """Ones and noughts may as well be counts."""
    if mostly(_NUMBER.fullmatch, cells):
        return as_digits and all(cell in answers() for cell in cells)
    return mostly(lambda cell: answers().get(cell.lower()) is not None, cells)


def _in_script(columns: dict[int, list[str]], script: str) -> int | None:
    """The first of these columns that is in the script, or failing that in any but Latin."""
    tests = (lambda cell: main_script(cell) == script != "", has_non_latin_letters)
    return next((i for test in tests for i, cells in columns.items() if mostly(test, cells)), None)


def named_roles(header: list[str], rows: list[NumberedRow], source: str, script: str = "") -> Roles:
    """Under `term` and `hindi`, or `term` and `translation`, the expressions are the column that is not English."""
    names = list(map(role_of, header))
    roles = {name: names.index(name) for name in names if name}
    order = [i for wanted in ("expression", "gloss", "") for i, name in enumerate(names) if name == wanted]
    columns = {i: column(rows[:_ROWS_SAMPLED], i) for i in order}
    found = None if header[roles.get("expression", 0)] == "expression" else _in_script(columns, script)
    if found is None and "expression" not in roles:
        raise InputError(f"expected a column headed `expression`, found {', '.join(header)[:200]}", source)
    named = roles.get("expression", found or 0)
    roles["expression"] = named if found is None else found
    if roles["expression"] != named and roles.get("gloss", found) == found:
        roles["gloss"] = named
    return roles


def _is_tag(cell: str, tags: Collection[str]) -> bool:
    return cell.upper() in tag_spellings() or cell in tags or bool(_LABEL.fullmatch(cell))


def has_usual_columns(rows: list[NumberedRow], tags: Collection[str] = ()) -> bool:
    """Whether these are expression, tag, gloss and accept, with at least one answer, however many cells are empty."""
    given_tags, given_answers = (column(rows, USUAL_ROLES[role]) for role in ("tag", "accept"))
    if not given_answers or any(any(cells[len(USUAL_ROLES) :]) for _, cells in rows):
        return False
    are_tags = not given_tags or mostly(lambda cell: _is_tag(cell, tags), given_tags)
    are_worded = not mostly(_NUMBER.fullmatch, column(rows, 0))
    return are_tags and are_worded and all(cell.lower() in answers() for cell in given_answers)


def unnamed_roles(rows: list[NumberedRow], source: str, script: str = "", tags: Collection[str] = ()) -> Roles:
    """Without a header the usual order is expression, tag, gloss, accept, but any may be left out or moved."""
    columns = {i: cells for i in range(max(len(cells) for _, cells in rows)) if (cells := column(rows, i))}
    worded = {i: cells for i, cells in columns.items() if not mostly(_NUMBER.fullmatch, cells)}
    found = _in_script(worded, script)
    roles = {"expression": next(iter(worded), 0) if found is None else found}
    if roles["expression"] == 0 and has_usual_columns(rows, tags):
        return dict(USUAL_ROLES)
    for i, cells in columns.items():
        if i == roles["expression"]:
            continue
        if "tag" not in roles and (
            mostly(partial(_is_tag, tags=tags), cells) or any(cell in mwe_tags() for cell in cells)
        ):
            roles["tag"] = i
        elif "accept" not in roles and are_answers(cells, as_digits=i == 3):
            # With a stray "yes" in one row, all the others would count as undecided.
            if 2 * len(cells) <= len(rows) and not {True, False} <= {answers().get(cell.lower()) for cell in cells}:
                raise _stray_cell(rows, i, source)
            roles["accept"] = i
        elif "gloss" not in roles and i in worded:
            roles["gloss"] = i
        elif 2 * len(cells) <= len(rows):
            raise _stray_cell(rows, i, source)
    return roles


def _stray_cell(rows: list[NumberedRow], index: int, source: str) -> InputError:
    line, cell = next((line, cells[index]) for line, cells in rows if any(cells[index : index + 1]))
    remedy = "remove it, or name the columns in a first row (expression, tag, gloss, accept)"
    return InputError(f"this row has {cell[:40]!r} in column {index + 1}, which most rows lack; {remedy}", source, line)
