"""Puts together the finders that `tagsets/mwe.toml` lists, and runs them."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from indicmwe.core.arrays import Array
from indicmwe.core.data import data_path
from indicmwe.core.mwe import MweTable
from indicmwe.core.tagset import FinderSettings, finder_settings
from indicmwe.finders import trace as steps
from indicmwe.finders.abbreviations import AbbreviationFinder
from indicmwe.finders.conflicts import claims_of, give_way, settle
from indicmwe.finders.headlines import HeadlineFinder, with_headlines_named
from indicmwe.finders.hosts import with_whole_hosts
from indicmwe.finders.lexicon.bundled import bundled_lexicon
from indicmwe.finders.lexicon.finder import Lexicon
from indicmwe.finders.reduplication.finder import ReduplicationFinder
from indicmwe.finders.selection import Selection
from indicmwe.finders.templates import TemplateFinder
from indicmwe.finders.trace import UNTRACED, Trace
from indicmwe.language.language import Language
from indicmwe.tokens.batch import Batch

if TYPE_CHECKING:  # most runs have no rules and no list of the user's, and start sooner without these
    from indicmwe.finders.lexicon.file import Entry
    from indicmwe.finders.lexicon.user import UserLexicon
    from indicmwe.finders.rules.file import Rule


class Finder(Protocol):
    def find(self, batch: Batch) -> MweTable:
        """Every MWE that it proposes in a batch that has POS and lemmas. They may overlap and be in any order."""


class UserLists(NamedTuple):
    lexicon: "UserLexicon | None"
    rules: list["Rule"]

    @property
    def samples(self) -> list["Entry"]:
        return self.lexicon.samples if self.lexicon else []


class Trained(NamedTuple):
    """What a model brings."""

    finder: Finder | None
    seen: Array  # as in `Model`
    has_our_tags: bool  # if not, only it and the user's lists are asked


class Team:
    """A finder made of finders, whose conflicts it settles."""

    def __init__(self, language: Language, engine: str, model: Trained, user: UserLists, selection: Selection) -> None:
        self._language, self._model, self._user, self._selection = language, model, user, selection
        self.user_lexicon = user.lexicon
        self._settings = {
            name: settings
            for name, settings in finder_settings().items()
            if engine in settings.engines
            and (model.has_our_tags or settings.method in ("model", "user lexicon", "user rules"))
            and not selection.switches_off(settings)
        }
        self._replaced = [tag for s in self._settings.values() if self._own_file(s).is_file() for tag in s.replaces]
        self._widens_hosts = model.has_our_tags and engine != "crf"
        self.finders = {name: finder for name, s in self._settings.items() if (finder := self._make(s))}
        # All bundled lists are one lexicon, which takes one pass.
        self._lexicons: list[Lexicon | UserLexicon] = [self.user_lexicon] if self.user_lexicon else []
        if any(s.method == "lexicon" and self._own_file(s).is_file() for s in self._settings.values()):
            self._lexicons.append(bundled_lexicon(language))

    def _own_file(self, settings: FinderSettings) -> Path:
        return data_path(settings.file.replace("{language}", self._language.code))

    def _make(self, settings: FinderSettings) -> Finder | None:
        path = self._own_file(settings)
        match settings.method:
            case "model":
                return self._model.finder
            case "lexicon" | "user lexicon":
                return None
            case "user rules":
                return _rule_matcher(self._user.rules) if self._user.rules else None
            case "abbreviations":
                return AbbreviationFinder(self._language)
            case "reduplication":
                return ReduplicationFinder(self._language)
            case "templates":
                return TemplateFinder(path, self._language, settings) if path.is_file() else None
            case "headlines":
                return HeadlineFinder(self._language, self._model.seen)
        # A lexicon is a person's verdict on what the broad patterns of the rules engine would propose.
        if "hybrid" not in settings.engines and any(entry.accept is not None for entry in self._user.samples):
            return None
        path = path if path.is_file() else data_path("rules", path.name)
        if not path.is_file():
            return None
        from indicmwe.finders.rules.file import read_rules

        return _rule_matcher(read_rules(path, self._language))

    def find(self, batch: Batch, trace: Trace = UNTRACED) -> MweTable:
        found = self._unlisted(batch, trace)
        trace.kept(steps.REPLACED, found.values())
        found |= self._listed(batch, MweTable.concatenate(self._of_method(found, "model")), trace)
        trace.kept(steps.UNLISTED, found.values())
        give_way(batch, found, self._settings)
        trace.kept(steps.GAVE_WAY, found.values())
        claims = [
            claim
            for name, settings in self._settings.items()
            if name in found and self._selection.reports(settings)
            for claim in claims_of(batch, found[name], settings.overlap)
        ]
        trace.kept(steps.ON_REQUEST, (claim.mwes for claim in claims))
        mwes = settle(batch, claims)
        trace.kept(steps.CONFLICT, [mwes])
        if self.user_lexicon:
            mwes = self.user_lexicon.without_rejected(batch, mwes)
            trace.kept(steps.BLOCKED, [mwes])
        mwes = self._selection.apply(batch, mwes)
        trace.kept(steps.UNWANTED, [mwes])
        return mwes

    def _unlisted(self, batch: Batch, trace: Trace) -> dict[str, MweTable]:
        found = {name: table for name, finder in self.finders.items() if len(table := finder.find(batch))}
        found |= {n: with_headlines_named(batch, t) for n, t in found.items() if self._settings[n].method == "model"}
        trace.proposed(found, self._settings)
        pairs = MweTable.concatenate(self._of_method(found, "reduplication"))
        for name, table in found.items():
            if self._settings[name].method == "model" and self._replaced:
                table = table.take(~table.tagged(*self._replaced))
            widens = self._settings[name].whole_hosts and self._widens_hosts
            found[name] = with_whole_hosts(batch, table, pairs) if widens else table
            trace.widened(table, found[name])
        return found

    def _listed(self, batch: Batch, learned: MweTable, trace: Trace) -> dict[str, MweTable]:
        return {
            name: table if self._settings[name].single_words else table.take(table.sizes > 1)
            for lexicon in self._lexicons
            for name, table in lexicon.find_by_list(batch, learned, trace).items()
            if name in self._settings
        }

    def _of_method(self, found: dict[str, MweTable], method: str) -> list[MweTable]:
        return [table for name, table in found.items() if self._settings[name].method == method]


def _rule_matcher(rules: list["Rule"]) -> Finder:
    from indicmwe.finders.rules.finder import RuleMatcher

    return RuleMatcher(rules)
