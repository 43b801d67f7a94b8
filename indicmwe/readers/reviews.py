"""Tells whether a file holds a reviewer's work: answers, corrected tags, or cells in columns of their own."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from unicodedata import category

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.list_columns import (
    USUAL_ROLES,
    answers,
    are_answers,
    cell_at,
    column,
    has_usual_columns,
    header_width,
    list_words,
    mostly,
    role_of,
    tag_spellings,
)
from indicmwe.readers.sheets import NumberedRow, Sheet, read_sheets
from indicmwe.readers.tables import under_header

SHARED_COLUMNS = ("expression", "accept", "tag")
SUGGESTED_TAG = "suggested_tag"  # what we put under `tag`, by which a correction is known
# The columns that `extract` and `redup` fill in afresh, each under one that only its lists have.
COMPUTED_COLUMNS = {
    "pattern": "pattern count score dice pmi log_likelihood t_score log_dice context crf term_score tagged_share "
    f"variants example {SUGGESTED_TAG}",
    "corpus_dice": "count type dice jaccard corpus_dice example",
}
_ROWS_PROBED = 200
_LONGEST_PHRASE = 8  # words; most cells of running text have more, or end in a stop


def is_review_list(path: StrPath) -> bool:
    """Whether the file holds decisions, or has the columns of `extract` or `redup` and so may hold notes."""
    with suppress(InputError, OSError):
        for sheet in read_sheets(path, header_width, _ROWS_PROBED) if Path(path).is_file() else ():
            if _is_for_review(under_header(sheet.rows, header_width)[0]):
                return True
    return holds_decisions(path)


def holds_decisions(path: StrPath) -> bool:
    """Whether the file is a list with a reviewer's work in it. Of any other file only the start is read."""
    with suppress(InputError, OSError):
        return Path(path).is_file() and any(map(_is_worked_on, read_sheets(path, header_width, _ROWS_PROBED)))
    return False


def refuse_losing_decisions(path: StrPath) -> None:
    if holds_decisions(path):
        cause = "this list holds a reviewer's decisions or notes, which would be lost; name another output"
        raise InputError(cause, path)


def rows_with_own_tag(headings: list[str], rows: list[NumberedRow], tag_column: int) -> set[int]:
    """The numbers of the rows whose tag is not the one that `extract` wrote."""
    names = [heading.lower() for heading in headings]
    tags = [tag_spellings().get((cell := cell_at(cells, tag_column)).upper(), cell) for _, cells in rows]
    written: list[str | None] = [None] * len(rows)
    if SUGGESTED_TAG in names:
        written = [cell_at(cells, names.index(SUGGESTED_TAG)) for _, cells in rows]
    elif "pattern" in names:  # 0.2.0 wrote each pattern's tag; that of a user's own pattern is its commonest
        patterns = [cell_at(cells, names.index("pattern")) for _, cells in rows]
        tag_of = dict(pair for pair, _ in reversed(Counter(zip(patterns, tags, strict=True)).most_common()) if pair[0])
        tag_of |= {name: tag for tag, listed in list_words()["pattern_tags"].items() for name in listed.split()}
        written = list(map(tag_of.get, patterns))
    return {line for (line, _), tag, ours in zip(rows, tags, written, strict=True) if tag and tag != ours}


def _is_for_review(headings: list[str]) -> bool:
    return "accept" in map(role_of, headings) or "dice" in headings


def _is_worked_on(sheet: Sheet) -> bool:
    damage = []

    def readable() -> Iterator[NumberedRow]:
        try:
            yield from sheet.rows
        except InputError as error:
            damage.append(error)

    headings, rows = under_header(readable(), header_width)
    if _is_for_review(headings):
        return _has_own_cells(headings, list(rows)) or bool(damage)  # what cannot be read may hold some
    probed = list(islice(rows, _ROWS_PROBED))
    if any("⟦" in cell for _, cells in probed for cell in cells):  # an earlier output
        return False
    if not headings:
        if not any(has_non_latin_letters(cells[0]) for _, cells in probed):
            return False
        if mostly(lambda cell: cell.upper() in tag_spellings(), column(probed, USUAL_ROLES["tag"])):
            probed += rows
        if has_usual_columns(probed):
            return True
    return _has_unnamed_answers(headings, probed)


def _has_own_cells(headings: list[str], rows: list[NumberedRow]) -> bool:
    roles = list(map(role_of, headings))
    computed = " ".join(COMPUTED_COLUMNS.values()).split()
    names = [heading.lower() for heading in headings]
    ours = {names.index(name) for name in computed if name in names}
    ours |= {roles.index("expression") if "expression" in roles else 0}
    if "tag" in roles:
        ours.add(roles.index("tag"))
        if rows_with_own_tag(headings, rows, roles.index("tag")):
            return True
    return any(cell and i not in ours for _, cells in rows for i, cell in enumerate(cells))


def _is_sentence(cell: str) -> bool:
    return cell.count(" ") >= _LONGEST_PHRASE or category(cell[-1]) == "Po"


def _has_unnamed_answers(headings: list[str], rows: list[NumberedRow]) -> bool:
    """A reviewer may give the column of answers any name, or none. But a corpus may have a column of labels."""
    if mostly(_is_sentence, column(rows, 0)):
        return False
    for i in range(1, max((len(cells) for _, cells in rows), default=0)):
        cells = column(rows, i)
        if not role_of(cell_at(headings, i)) and are_answers(cells):
            letters = {cell.lower() for cell in cells if len(cell) == 1 and cell.isalpha()}
            # Nobody writes yes as both x and y.
            if len(letters) == len({answers().get(letter) for letter in letters} - {None}):
                return True
    return False
