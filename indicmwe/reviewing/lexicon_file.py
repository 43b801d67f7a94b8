"""The decisions that cover an expression everywhere, as a list that `tag --lexicon` reads."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from indicmwe.core.errors import InputError
from indicmwe.finders.lexicon.file import entries_of, expression_keys, read_lexicon, roles_of
from indicmwe.language.language import Language
from indicmwe.readers.list_columns import Roles
from indicmwe.readers.tables import WordList, read_lists
from indicmwe.reviewing.disk import replace_file, saving
from indicmwe.writers.tables import write_table

_COLUMNS = ["expression", "accept", "tag", "kind", "gloss"]
_ANSWERS = {True: "yes", False: "no", None: ""}


class Ruling(NamedTuple):
    expression: str
    accept: bool | None = None  # None takes a decision back, and keeps its row for the notes that it may have
    tag: str = ""
    kind: str = ""
    gloss: str = ""


class LexiconFile:
    def __init__(self, path: Path, language: Language) -> None:
        self.path, self._language = path, language
        self.rulings = self._rulings(*self._read())  # by the keys of their expressions

    def key_of(self, expression: str) -> str:
        return expression_keys([expression], self._language)[0]

    def _read(self) -> tuple[WordList, Roles]:
        table = read_lists(self.path)[0] if self.path.exists() else WordList(_COLUMNS, [], str(self.path), "")
        roles = roles_of(table, self._language.script) if table.headings else {}
        if not {"expression", "accept"} <= set(roles):
            raise InputError("expected the columns expression and accept; move it, or name another output", self.path)
        return table, roles

    def _rulings(self, table: WordList, roles: Roles) -> dict[str, Ruling]:
        rulings = [Ruling(e.expression, e.accept, e.tag, e.kind, e.gloss) for e in entries_of(table, roles)]
        keys = expression_keys([ruling.expression for ruling in rulings], self._language)
        return {key: ruling for key, ruling in zip(keys, rulings, strict=True) if ruling.accept is not None}

    def decide(self, ruling: Ruling, make_tagger: Callable[[Path], object]) -> Ruling:
        """Returns the ruling that it replaces. Rows and columns that were added by hand stay."""
        key = self.key_of(ruling.expression)
        with saving():
            table, roles = self._read()
            before = self._rulings(table, roles).get(key, Ruling(ruling.expression))
        content = self._with_ruling(table, roles, ruling).encode(errors="backslashreplace")
        self._try_out(content, ruling, make_tagger)
        replace_file(self.path, content)
        self.rulings = self._rulings(*self._read())
        return before

    def _with_ruling(self, table: WordList, roles: Roles, ruling: Ruling) -> str:
        missing = [name for name in _COLUMNS if name not in roles]
        at = roles | {name: len(table.headings) + i for i, name in enumerate(missing)}
        blank = [""] * (len(table.headings) + len(missing))
        rows = [(cells + blank)[: len(blank)] for _, cells in table.rows]
        *keys, key = expression_keys([*(row[at["expression"]] for row in rows), ruling.expression], self._language)
        if key not in keys:
            rows.append(blank.copy())
            keys.append(key)
        for row in (row for row, own in zip(rows, keys, strict=True) if own == key):
            row[at["expression"]] = row[at["expression"]] or ruling.expression
            row[at["gloss"]] = row[at["gloss"]] or ruling.gloss
            row[at["accept"]] = _ANSWERS[ruling.accept]
            if ruling.tag:
                row[at["tag"]], row[at["kind"]] = ruling.tag, ruling.kind
        return write_table(table.headings + missing, rows)

    def _try_out(self, content: bytes, ruling: Ruling, make_tagger: Callable[[Path], object]) -> None:
        """A list that `tag` would refuse, or would read otherwise than it was meant, never replaces a good one."""
        with saving():
            folder = TemporaryDirectory()
        with folder:
            with saving():
                (draft := Path(folder.name, self.path.name)).write_bytes(content)
            try:
                listed = [entry.expression for entry in read_lexicon(draft, script=self._language.script)]
                if self.key_of(ruling.expression) not in expression_keys(listed, self._language):
                    raise InputError("a sign in it has a meaning of its own there")
                make_tagger(draft)
            except InputError as error:
                raise InputError(f"{ruling.expression} cannot go into the lexicon: {error.cause}") from error
