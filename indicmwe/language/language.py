"""A language: the files in `rules/CODE/` over the defaults in `rules/`. It needs no folder at all."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from zlib import crc32

from indicmwe.core.arrays import Array
from indicmwe.core.data import Tables, data_path, data_pattern, over_defaults, read_toml
from indicmwe.core.errors import InputError
from indicmwe.language.checks import check_grammar, check_keys
from indicmwe.language.flags import FLAGS, shape_table
from indicmwe.language.keys import Keys
from indicmwe.language.pos import PosTagset, current_pos

UNDETERMINED = "und"  # the code of a text whose language nobody has named or recognised
_CODE = re.compile("[a-z]{2,3}(-[A-Za-z0-9]{2,8})*")
_CHECKS = {"language.toml": check_grammar, "keys.toml": check_keys}


@dataclass(frozen=True, eq=False, repr=False)
class Language:
    """The fields before `grammar` are what a model's weights depend on, so a model stores them."""

    code: str
    script: str  # empty until a text has shown it
    key_tables: Tables
    pos: PosTagset
    flag_values: dict[str, int]
    lemma_rules: Tables  # the `inflection` table of language.toml
    grammar: Tables  # all of language.toml, as it is today
    _word_lists: dict[str, frozenset[str]] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        return self.grammar["name"] or self.code

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.key_tables, self.script, self.file("keys.toml"))

    @cached_property
    def shapes(self) -> Array:
        return shape_table(self.flag_values)

    def fold(self, words: list[str]) -> list[str]:
        """The keys that these words are looked up by."""
        return self.keys.fold(words)

    def words(self, name: str) -> frozenset[str]:
        """The keys of one of the lists under `[words]`."""
        if name not in self._word_lists:
            self._word_lists[name] = frozenset(self.fold(self.grammar["words"][name].split()))
        return self._word_lists[name]

    def pattern(self, name: str) -> re.Pattern[str]:
        """One of the regular expressions in language.toml."""
        return data_pattern(self.grammar[name], self.file("language.toml"))

    def usual_spelling(self, spelling: str, key: str) -> str:
        return key if self._odd_spelling.search(spelling) else spelling

    @cached_property
    def _odd_spelling(self) -> re.Pattern[str]:
        return self.pattern("odd_spelling")

    def file(self, name: str) -> Path:
        """The language's own file of this name, or else the default one, which need not exist."""
        own = data_path("rules", self.code, name)
        return own if own.exists() else data_path("rules", name)

    def tables(self, name: str) -> Tables:
        """A TOML file of the language over its defaults."""
        return _tables(self.code, name)

    def with_inflection(self, tables: Tables) -> "Language":
        return replace(self, lemma_rules=tables, grammar=self.grammar | {"inflection": tables})

    def stored(self) -> Tables:
        """The word lists go along too, for a machine that lacks the language's folder."""
        return {
            "code": self.code,
            "script": self.script,
            "keys": self.key_tables,
            "pos": self.pos.tables,
            "flags": self.flag_values,
            "lemma_rules": self.lemma_rules,
            "grammar": self.grammar,
        }

    @cached_property
    def fingerprint(self) -> int:
        """Equal languages share whatever is compiled from them."""
        return crc32(json.dumps(self.stored()).encode())

    def __hash__(self) -> int:
        return self.fingerprint

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Language) and (self.code, self.fingerprint) == (other.code, other.fingerprint)

    def __repr__(self) -> str:
        return f"Language({self.code!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_language, (self.stored(),)


@cache
def _tables(code: str, name: str) -> Tables:
    """The defaults are checked alone first, so that a message names the file that has the slip."""
    check = _CHECKS.get(name, lambda tables, source: None)
    default, own = data_path("rules", name), data_path("rules", code, name)
    tables = read_toml(default)
    check(tables, default)
    if own.exists():
        tables = over_defaults(tables, read_toml(own), own, ("punctuation",))
        check(tables, own)
    return tables


def _still_known(stored: Tables, defaults: Tables) -> Tables:
    """A model must open even after an entry that it stored has been renamed or has changed its type."""
    known: Tables = {}
    for name, value in stored.items():
        default = defaults.get(name)
        if isinstance(default, dict) and isinstance(value, dict):
            known[name] = _still_known(value, default) if default else value
        elif type(value) is type(default):
            known[name] = value
    return known


def _checked_code(code: str) -> str:
    if not _CODE.fullmatch(code):
        raise InputError(f"unknown language {code!r}; expected a code of two or three letters, such as hi, ur or mr")
    return code


@cache
def load_language(code: str, script: str = "") -> Language:
    """The language as its data describes it today. `script` serves if that names none."""
    grammar = _tables(_checked_code(code), "language.toml")
    script = grammar["script"].title() or script
    return Language(code, script, _tables(code, "keys.toml"), current_pos(), FLAGS, grammar["inflection"], grammar)


def restore_language(stored: Tables) -> Language:
    """The language of a model. Its word lists are today's, if it has a folder, since no weight depends on them."""
    code, lemma_rules = _checked_code(stored["code"]), stored["lemma_rules"]
    grammar = _tables(code, "language.toml")
    if not data_path("rules", code, "language.toml").exists():
        grammar = over_defaults(grammar, _still_known(stored["grammar"], grammar), "the model's language")
    if not any(grammar["inflection"]["endings"].values()):
        grammar = grammar | {"inflection": lemma_rules}
    return Language(
        code, stored["script"], stored["keys"], PosTagset(stored["pos"]), stored["flags"], lemma_rules, grammar
    )
