"""The lexicon line that would add or remove an MWE. Each is tried on the text, and offered only if it works."""

import csv
import io
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.explanation.record import Members, rows_of
from indicmwe.finders.lexicon.file import Entry, entries_of, expression_keys, roles_of
from indicmwe.language.recognition import check_language
from indicmwe.pipeline import Tagger
from indicmwe.readers.list_cells import parts_of
from indicmwe.readers.tables import WordList
from indicmwe.tokens.batch import Batch

HEADINGS = ["expression", "tag", "accept"]


class Fixer:
    def __init__(self, tagger: Tagger, batch: Batch, involved: Iterable[Entry]) -> None:
        """`involved` are those of the user's entries that bear on the text. A trial compiles no others."""
        self._tagger, self._batch, self._involved = tagger, batch, list(dict.fromkeys(involved))

    def fix(
        self, members: Members, tag: str | None, wordings: Iterable[str], culprits: Iterable[Entry]
    ) -> dict[str, Any] | None:
        """With the first wording that gives these tokens that `tag` or, without one, leaves them no MWE.

        The line takes the place of the user's entries for the same expression, and of the `culprits`.
        """
        for wording in dict.fromkeys(wordings):
            cells = [wording, tag or "", "yes" if tag else "no"]
            replaced = list(dict.fromkeys([*culprits, *self._entries_for(wording)]))
            tags = self._tags_with(cells, replaced, members)
            if tags == ([tag] if tag else []):
                line = io.StringIO()
                csv.writer(line, lineterminator="").writerow(cells)
                places = [{"file": entry.source, "line": entry.line} for entry in replaced]
                return {"line": line.getvalue(), "replaces": places}
        return None

    def _tags_with(self, cells: list[str], replaced: list[Entry], members: Members) -> list[str] | None:
        """None if a list with this row would be refused, or read as another expression."""
        table = WordList(HEADINGS, [(2, cells)], "", "")
        try:
            check_language(cells[0], self._batch.language, None, is_named=True)
            (added,) = entries_of(table, roles_of(table))
            if parts_of(added.expression, may_hold_gloss=False)[0] != [cells[0]]:
                return None
            trial = self._tagger.with_entries([*(entry for entry in self._involved if entry not in replaced), added])
        except InputError:
            return None
        return [label.tag for own, label in rows_of(trial.find(self._batch)) if own == members]

    def _entries_for(self, wording: str) -> list[Entry]:
        return self._entries_by_key.get(expression_keys([wording], self._batch.language)[0], [])

    @cached_property
    def _entries_by_key(self) -> dict[str, list[Entry]]:
        lexicon, by_key = self._tagger.team.user_lexicon, dict[str, list[Entry]]()
        entries = lexicon.entries if lexicon else []
        for key, entry in zip(
            expression_keys([e.expression for e in entries], self._batch.language), entries, strict=True
        ):
            by_key.setdefault(key, []).append(entry)
        return by_key
