"""Our MWE tags and finders, as `tagsets/mwe.toml` describes them."""

from functools import cache
from typing import Any, NamedTuple

from indicmwe.core.data import Tables, check_type, data_path, over_defaults, read_toml
from indicmwe.core.errors import check_choice

DEFAULT_COMPOUND = "MWE_C_N"
_CHOICES = {
    "matching": ("compound", "verbs", "idiom", "exact"),
    "method": ("lexicon", "rules", "abbreviations", "reduplication", "model", "user lexicon", "user rules"),
    "overlap": ("never", "always", "across layers"),
}


class MweTag(NamedTuple):
    definition: str = ""
    examples: dict[str, list[str]] = {}  # by language
    kind: str = ""
    first: str = ""
    matching: str = "compound"
    seldom_annotated: bool = False
    hides_single_words: bool = False


class FinderSettings(NamedTuple):
    method: str = "lexicon"
    file: str = ""
    tag: str = ""
    kind: str = ""
    matching: str = ""
    overlap: str = "never"
    engines: list[str] = ["hybrid", "rules"]
    replaces: list[str] = []
    seldom_annotated: bool = False


def _section(name: str, defaults: Tables) -> dict[str, Tables]:
    path = data_path("tagsets", "mwe.toml")
    section: Any = read_toml(path).get(name)
    check_type(name, section, dict, path)
    for title, given in section.items():
        check_type(title, given, dict, path)
        over_defaults(defaults, {key: value for key, value in given.items() if key != "examples"}, path)
        choices = _CHOICES | {"tag": tuple(read_toml(path)["tags"])}
        for key in given.keys() & choices.keys():
            check_choice(key, given[key], choices[key], path)
        for engine in given.get("engines", ()):
            check_choice("engine", engine, ("hybrid", "crf", "rules"), path)
    return section


@cache
def mwe_tags() -> dict[str, MweTag]:
    return {name: MweTag(**given) for name, given in _section("tags", MweTag()._asdict()).items()}


@cache
def finder_settings() -> dict[str, FinderSettings]:
    """Most trusted first."""
    return {name: FinderSettings(**given) for name, given in _section("finders", FinderSettings()._asdict()).items()}


@cache
def compound_tag(first_pos: str) -> str:
    """Of a compound whose first word has this POS tag."""
    return next((name for name, tag in mwe_tags().items() if first_pos in tag.first.split()), DEFAULT_COMPOUND)
