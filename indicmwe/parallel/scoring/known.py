"""The translations that an expression is known to have."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.finders.lexicon.file import expression_keys, roles_of, taken_apart
from indicmwe.language.recognition import language_of_text
from indicmwe.parallel.english import content_stems
from indicmwe.parallel.glosses import credited_senses
from indicmwe.parallel.lines import AlignedLine, AlignedMWE
from indicmwe.readers.list_columns import cell_at
from indicmwe.readers.tables import read_lists

_OTHERS, _LISTED = "translations", re.compile(r"(.+) \((\d+)%\)")  # a column of align's glossary, and an item in it
_LEAST_SHARE = 0.1  # a rarer translation is as likely to be a fault of the alignment


class Known(NamedTuple):
    text: str
    is_vetted: bool  # written as a translation, and not just found by the aligner


def _keys(expressions: list[str]) -> list[str]:
    """The expressions may be in several languages."""
    of_language = defaultdict(list)
    for expression in dict.fromkeys(expressions):
        of_language[language_of_text(expression)].append(expression)
    key_of: dict[str, str] = {}
    for language, some in of_language.items():
        key_of.update(zip(some, expression_keys(some, language), strict=True))
    return [key_of[expression] for expression in expressions]


def lender_of(mwe: AlignedMWE, line: AlignedLine) -> AlignedMWE | None:
    """In शुरू कर दिया, the English words of कर दिया are those of शुरू करना, and say nothing about other mentions."""
    if mwe.kind != "vector-verb" or not mwe.target:
        return None
    lenders = (one for one in line.mwes if one.target and one.spans[1:] and one.spans[-1] == mwe.spans[0])
    return next(lenders, None)


class KnownTranslations:
    """Those of the expressions of a test set: from glossaries, and from the test set's own references."""

    def __init__(self, lines: list[AlignedLine], glossaries: Iterable[StrPath]) -> None:
        mwes = [mwe for line in lines for mwe in line.mwes if mwe.target]
        names = [mwe.lemma for mwe in mwes]
        self._key_of = dict(zip(names, _keys(names), strict=True))
        self.of_key: dict[str, dict[Known, None]] = {key: {} for key in self._key_of.values()}
        rows = [row for path in glossaries for row in _read_glossary(path)]
        for key, (_, known) in zip(_keys([expression for expression, _ in rows]), rows, strict=True):
            if key in self.of_key:
                self.of_key[key][known] = None
        seen: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
        for mwe in (mwe for line in lines for mwe in line.mwes if lender_of(mwe, line) is None):
            if mwe.target:
                seen[self._key_of[mwe.lemma]][content_stems(mwe.target.text)].append(mwe.target.text)
        for key, texts in seen.items():
            total = sum(map(len, texts.values()))
            for same in texts.values():
                if len(same) >= _LEAST_SHARE * total:
                    self.of_key[key][Known(same[0], False)] = None

    def of(self, mwe: AlignedMWE) -> list[Known]:
        return [*(Known(sense, True) for sense in credited_senses(mwe.gloss)), *self.of_key[self._key_of[mwe.lemma]]]


def _read_glossary(path: StrPath) -> list[tuple[str, Known]]:
    """One that `align` wrote, reviewed or not, or any list with English glosses."""
    rows, has_english = [], False
    for table in read_lists(path):
        if not table.rows:
            continue
        headings, cells_at = [heading.strip().lower() for heading in table.headings], dict(table.rows)
        for entry in taken_apart(table, roles_of(table), ""):
            has_english |= bool(credited_senses(entry.gloss))
            if entry.accept is not False:
                others = cell_at(cells_at[entry.line], headings.index(_OTHERS)) if _OTHERS in headings else ""
                found = list(_of_row(entry.gloss, others, is_accepted=entry.reviewed and bool(entry.accept)))
                spellings = filter(None, [entry.expression, *entry.variants.split("|")])
                rows += [(spelling, known) for spelling in spellings for known in found]
    if not has_english:
        raise InputError("expected a glossary, with expressions and their English translations", path)
    return rows


def _of_row(gloss: str, others: str, *, is_accepted: bool) -> Iterator[Known]:
    """A reviewer's correction replaces all that the aligner found."""
    listed = [match for part in others.split(" | ") if (match := _LISTED.fullmatch(part))]
    is_as_found = bool(listed) and listed[0][1] == gloss
    firsts = [gloss] if is_as_found else credited_senses(gloss)
    yield from (Known(sense, is_accepted or not is_as_found) for sense in firsts)
    if is_as_found:
        yield from (Known(one[1], False) for one in listed[1:] if int(one[2]) >= 100 * _LEAST_SHARE)
