"""Which finders each engine uses, and in what order of trust."""

from typing import NamedTuple

from indicmwe.core.batch import Batch
from indicmwe.core.mwe import MweTable
from indicmwe.mwe.abbreviations import AbbreviationFinder
from indicmwe.mwe.conflicts import Claim, in_layers, settle
from indicmwe.mwe.lexicon import bundled_lexicon
from indicmwe.mwe.lexicon_file import Entry
from indicmwe.mwe.reduplication import ReduplicationFinder
from indicmwe.mwe.rules import RuleMatcher
from indicmwe.mwe.rules_file import Rule, bundled_rules
from indicmwe.mwe.user_lexicon import UserLexicon


class UserLists(NamedTuple):
    entries: list[Entry]
    rules: list[Rule]


class Finders:
    """Everything but the model, whose MWEs are handed to `settle`."""

    def __init__(self, language: str, user: UserLists, *, bundled: bool, patterns: bool) -> None:
        """`bundled` is our idioms, samaas, abbreviations and reduplication; `patterns`, the broad compound patterns."""
        self._user_lexicon = UserLexicon(user.entries, language) if user.entries else None
        self._user_rules = RuleMatcher(user.rules) if user.rules else None
        self._lexicon = bundled_lexicon(language) if bundled else None
        self._detectors = (AbbreviationFinder(language), ReduplicationFinder(language)) if bundled else ()
        # A lexicon is a person's verdict on what the patterns would propose.
        self._patterns = (
            RuleMatcher(bundled_rules(language)) if patterns and all(e.accept is None for e in user.entries) else None
        )

    def settle(self, batch: Batch, learned: MweTable) -> MweTable:
        claims, samaas = [], []
        if self._user_lexicon:
            claims += self._user_lexicon.claims(batch)
        if self._user_rules:
            claims += in_layers(batch, self._user_rules.find(batch))
        if self._lexicon:
            if len(listed := self._lexicon.find(batch)):
                is_samaas = listed.tagged("MWE_C_S")
                claims.append(Claim(listed.take(~is_samaas)))
                samaas.append(Claim(listed.take(is_samaas)))
            claims += [Claim(detector.find(batch)) for detector in self._detectors]
            if (repeats := learned.tagged("MWE_RP", "MWE_ECH")).any():  # these are for the detector to decide
                learned = learned.take(~repeats)
        claims.append(Claim(learned, may_overlap=True))
        if self._patterns:
            claims.append(Claim(self._patterns.find(batch), may_overlap=True))
        mwes = settle(batch, claims + samaas)
        return self._user_lexicon.without_rejected(batch, mwes) if self._user_lexicon else mwes
