"""Puts together the finders that `tagsets/mwe.toml` lists, and runs them."""

from pathlib import Path
from typing import NamedTuple, Protocol

from indicmwe.core.data import data_path
from indicmwe.core.mwe import MweTable
from indicmwe.core.tagset import FinderSettings, finder_settings
from indicmwe.finders.abbreviations import AbbreviationFinder
from indicmwe.finders.conflicts import claims_of, settle
from indicmwe.finders.lexicon.bundled import bundled_lexicon
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.user import UserLexicon
from indicmwe.finders.reduplication.finder import ReduplicationFinder
from indicmwe.finders.rules.file import Rule, read_rules
from indicmwe.finders.rules.finder import RuleMatcher
from indicmwe.finders.selection import Selection
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch


class Finder(Protocol):
    def find(self, batch: Batch) -> MweTable:
        """Every MWE that it proposes in a batch that has POS and lemmas. They may overlap and be in any order."""


class UserLists(NamedTuple):
    entries: list[Entry]
    rules: list[Rule]


class Team:
    """A finder made of finders, whose conflicts it settles."""

    def __init__(
        self,
        language: Language,
        engine: str,
        model: Finder | None,
        user: UserLists,
        selection: Selection,
        *,
        bundled: bool,
    ) -> None:
        """Without `bundled`, which a model with tags of its own needs, only it and the user's lists are asked."""
        self._language, self._model, self._user, self._selection = language, model, user, selection
        self._user_lexicon = UserLexicon(user.entries, language) if user.entries else None
        self._settings = {
            name: settings
            for name, settings in finder_settings().items()
            if engine in settings.engines and (bundled or settings.method in ("model", "user lexicon", "user rules"))
        }
        self._replaced = [tag for s in self._settings.values() if self._own_file(s).is_file() for tag in s.replaces]
        # Each finder with the names that it answers to. All lexicons are one finder, which takes one pass.
        self._finders: dict[Finder, list[str]] = {}
        for name, settings in self._settings.items():
            if finder := self._make(settings):
                self._finders.setdefault(finder, []).append(name)

    def _own_file(self, settings: FinderSettings) -> Path:
        return data_path(settings.file.replace("{language}", self._language.code))

    def _make(self, settings: FinderSettings) -> Finder | None:
        match settings.method:
            case "model":
                return self._model
            case "user lexicon":
                return self._user_lexicon
            case "user rules":
                return RuleMatcher(self._user.rules) if self._user.rules else None
            case "lexicon":
                return bundled_lexicon(self._language) if self._own_file(settings).is_file() else None
            case "abbreviations":
                return AbbreviationFinder(self._language)
            case "reduplication":
                return ReduplicationFinder(self._language)
        # A lexicon is a person's verdict on what the broad patterns of the rules engine would propose.
        if "hybrid" not in settings.engines and any(entry.accept is not None for entry in self._user.entries):
            return None
        path = self._own_file(settings)
        path = path if path.is_file() else data_path("rules", path.name)
        return RuleMatcher(read_rules(path, self._language)) if path.is_file() else None

    def find(self, batch: Batch) -> MweTable:
        found: dict[str, MweTable] = {}
        for finder, names in self._finders.items():
            table = finder.find(batch)
            if finder is self._model and self._replaced:
                table = table.take(~table.tagged(*self._replaced))
            found |= table.by_finder() if self._settings[names[0]].method.endswith("lexicon") else {names[0]: table}
        claims = [
            claim
            for name, settings in self._settings.items()
            if name in found
            for claim in claims_of(batch, found[name], settings.overlap)
        ]
        mwes = settle(batch, claims)
        if self._user_lexicon:
            mwes = self._user_lexicon.without_rejected(batch, mwes)
        return self._selection.apply(batch, mwes)
