"""What a reviewer has put into an earlier list, which a rerun must carry over."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.finders.lexicon.file import Entry, entries_of, expression_keys, roles_of, without_contradictions
from indicmwe.language.language import Language
from indicmwe.language.recognition import language_of_text
from indicmwe.language.scripts import main_script
from indicmwe.readers.reviews import COMPUTED_COLUMNS, SHARED_COLUMNS, is_review_list, rows_with_own_tag
from indicmwe.readers.tables import WordList, read_lists
from indicmwe.writers.tables import table_suffix

Row = dict[str, str]  # the expression, the answer, the tag, and the cells in the reviewer's own columns


@dataclass
class Decisions:
    rows: list[Row] = field(default_factory=list)  # one for each expression
    columns: list[str] = field(default_factory=list)  # the reviewer's own, also those that are still empty
    sheets: list[str] = field(default_factory=list)  # that the list was on, in the workbook that is to be replaced

    def by_language(self, languages: Sequence[Language]) -> list[list[Row]]:
        """Rows in none of them go with the first."""
        shares: dict[str, list[Row]] = {language.script: [] for language in languages}
        for row in self.rows:
            shares.get(main_script(row["expression"]), shares[languages[0].script]).append(row)
        return list(shares.values())


def read_decisions(kept: Iterable[StrPath] = (), replaced: StrPath | None = None) -> Decisions:
    """From the review lists `kept`, and from the file that the new list will replace if that is one."""
    own = read_lists(replaced) if replaced and is_review_list(replaced) else []
    # A sheet beside the list may be a lexicon or a copy, and stays as it is.
    own = [table for table in own if "dice" in table.headings][:1] or own
    tables = list(own)
    for path in kept:
        if not is_review_list(path):
            read_lists(path)  # which has a better message for a file that cannot be read
            raise InputError("expected a review list, with the columns `expression` and `accept`", path)
        tables += read_lists(path)
    found = [pair for table in tables if table.rows for pair in _decided_rows(table)]
    columns = ["accept"] if any(table.rows and "accept" in roles_of(table) for table in tables) else []
    columns += [name for table in tables if table.rows for name in _own_columns(table).values() if name]
    sheets = [table.title for table in own if table.title]
    return Decisions(_merged(found), list(dict.fromkeys([*columns, *(n for _, row in found for n in row)])), sheets)


def check_replaceable(path: StrPath | None) -> None:
    """Refuse, before any work is done, an output that is no table or whose decisions cannot be carried over."""
    table_suffix(path)
    read_decisions(replaced=path)


def _own_columns(table: WordList) -> dict[int, str]:
    """Their headings, which are empty where they have none or would be taken for another column's."""
    roles, headings = roles_of(table), [heading.lower() for heading in table.headings]
    computed = {name for mark, names in COMPUTED_COLUMNS.items() if mark in headings for name in names.split()}
    taken = {roles.get(name) for name in SHARED_COLUMNS} | {headings.index(n) for n in computed if n in headings}
    names = dict(enumerate(table.headings)) or {i: name for name, i in roles.items()}
    ours = {*SHARED_COLUMNS, *computed} if computed else {*SHARED_COLUMNS, *" ".join(COMPUTED_COLUMNS.values()).split()}
    columns: dict[int, str] = {}
    for i in sorted(set(range(max(len(cells) for _, cells in table.rows))).union(names) - taken):
        name = names.get(i, "")
        columns[i] = f"{name} {i + 1}" if name and (name.lower() in ours or name in columns.values()) else name
    return columns


def _decided_rows(table: WordList) -> Iterator[tuple[Entry, Row]]:
    """The rows with an answer, a tag that we did not write, or a cell in a column of the reviewer's own."""
    roles, columns = roles_of(table), _own_columns(table)
    retagged = rows_with_own_tag(table.headings, table.rows, roles["tag"]) if "tag" in roles else set()
    for entry, (_, cells) in zip(entries_of(table, roles), table.rows, strict=True):
        entry = entry if entry.reviewed else entry._replace(accept=None)
        own = {name or f"column {i + 1}": cells[i] for i, name in columns.items() if any(cells[i : i + 1])}
        if entry.accept is not None or own or entry.line in retagged:
            accept = {True: "yes", False: "no", None: ""}[entry.accept]
            row = {"expression": entry.expression, "accept": accept, "tag": entry.tag, **own}
            yield entry, {name: cell for name, cell in row.items() if cell}


def _merged(found: list[tuple[Entry, Row]]) -> list[Row]:
    by_language: dict[Language, list[tuple[Entry, Row]]] = {}
    for entry, row in found:
        by_language.setdefault(language_of_text(entry.expression), []).append((entry, row))
    merged: dict[str, Row] = {}
    for language, pairs in by_language.items():
        without_contradictions([entry for entry, _ in pairs], language)
        for key, (_, row) in zip(expression_keys([e.expression for e, _ in pairs], language), pairs, strict=True):
            first = merged.setdefault(key, row)
            for name, cell in row.items():
                if cell not in first.setdefault(name, cell) and name not in SHARED_COLUMNS:
                    first[name] += f" | {cell}"
    return list(merged.values())


def with_decisions(rows: Iterable[dict[str, object]], decisions: Decisions) -> Iterator[dict[str, object]]:
    """Each row with the decision on its expression, and then the decisions on others."""

    def key(row: Row | dict[str, object]) -> str:
        expression = str(row["expression"])
        return expression_keys([expression], language_of_text(expression))[0]

    left = {key(row): row for row in decisions.rows}
    for row in rows:
        yield {**row, **left.pop(key(row), {})} if left else row
    yield from ({"count": 0, **row} for row in left.values())
