"""The entry or rule behind a proposal, with its file and line."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from indicmwe.core.data import data_path, read_data
from indicmwe.core.tagset import finder_settings
from indicmwe.explanation.record import Proposal, rows_of
from indicmwe.finders.lexicon.bundled import bundled_entries
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.rules.finder import RuleMatcher
from indicmwe.finders.team import Team
from indicmwe.finders.templates import TemplateFinder
from indicmwe.language.language import Language
from indicmwe.readers.tables import read_table
from indicmwe.tokens.batch import Batch

_bundled_entries = cache(bundled_entries)
_REPEATS = {
    "full": "a word and its repetition",
    "partial": "a word and its echo",
    "onomatopoeic": "a repeated sound word",
    "semantic": "two like or opposite words with a hyphen",
    "": "two content words with a hyphen and no space",
}


class Origin(NamedTuple):
    what: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{self.what} ({place})" if place else self.what


def is_users(proposal: Proposal) -> bool:
    return finder_settings()[proposal.finder].method == "user lexicon"


def entry_of(proposal: Proposal, team: Team, language: Language) -> Entry:
    assert proposal.entry is not None
    entries = team.user_lexicon.entries if team.user_lexicon and is_users(proposal) else _bundled_entries(language)
    return entries[proposal.entry]


def origin_of_entry(entry: Entry) -> Origin:
    return Origin(f"the entry {entry.expression}", _short(entry.source), entry.line)


def origin_of(proposal: Proposal, team: Team, batch: Batch) -> Origin:
    """`batch` is the finders' view."""
    found, language = proposal.as_found, batch.language
    if found.entry is not None:
        return origin_of_entry(entry_of(found, team, language))
    finder, settings, label = team.finders[found.finder], finder_settings()[found.finder], found.label
    if isinstance(finder, RuleMatcher):
        rule = next(rule for rule, own in zip(finder.rules, finder.labels, strict=True) if own is label)
        return Origin(f"the rule {rule.name}", _short(rule.source), rule.line)
    if isinstance(finder, TemplateFinder):
        by_template = finder.find_by_template(batch)
        text = next(text for text, table in by_template.items() if (found.members, label) in rows_of(table))
        path = data_path(settings.file.replace("{language}", language.code))
        lines = [
            number for number, line in enumerate(read_data(path).split("\n"), 1) if line[1:].startswith(text + line[:1])
        ]
        return Origin(f"the template {text}", _short(path), lines[0] if lines else None)
    match settings.method:
        case "reduplication" if label.source == "lexicon":
            path = language.file("reduplications.tsv")
            return Origin(f"the entry {label.lemma}", _short(path), _lines_of_pairs(path).get(label.lemma))
        case "reduplication":
            return Origin(f"the rule for {_REPEATS[label.kind]}", _table(language, "reduplication.toml"))
        case "abbreviations":
            return Origin("the rule for dotted or spelt-out letters", _table(language, "abbreviations.toml"))
        case "headlines":
            return Origin(f"the rule for a verb before its host, as in a headline; the model knows {label.lemma}")
    return Origin("the model")


@cache
def _lines_of_pairs(path: Path) -> dict[str, int]:
    header, rows = read_table(path, ["expression"])
    column = (header or []).index("expression")
    return {" ".join(cells[column].split()): line for line, cells in rows}


def _table(language: Language, name: str) -> str:
    """The language's own file, or else that of all languages."""
    return _short(own if (own := language.file(name)).is_file() else data_path("rules", name))


def _short(file: Path | str) -> str:
    """A bundled file is named as in the repository."""
    path = Path(file)
    is_bundled = any(path.is_relative_to(data_path(folder)) for folder in ("rules", "idioms"))
    return path.relative_to(data_path()).as_posix() if is_bundled else str(file)
