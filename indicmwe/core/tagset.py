"""Our MWE tags and finders, as `tagsets/mwe.toml` describes them."""

from functools import cache
from typing import Any, NamedTuple

from indicmwe.core.data import Tables, check_type, data_path, over_defaults, read_toml
from indicmwe.core.errors import check_choice
from indicmwe.core.mwe import Label

DEFAULT_COMPOUND = "MWE_C_N"
_CHOICES = {
    "matching": ("compound", "verbs", "idiom", "term", "postposition", "exact"),
    "method": (
        *("lexicon", "rules", "templates", "abbreviations", "reduplication", "headlines", "model"),
        *("user lexicon", "user rules"),
    ),
    "overlap": ("never", "always", "across layers"),
}


class MweTag(NamedTuple):
    definition: str = ""
    examples: dict[str, list[str]] = {}  # by language
    guidelines: list[str] = []  # headings in docs/guidelines.md
    kind: str = ""
    other_kinds: list[str] = []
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
    yields_to: list[str] = []
    single_words: bool = False
    whole_hosts: bool = False
    on_request: bool = False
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
        for rival in given.get("yields_to", ()):
            check_choice("finder or tag", rival, [*section, *choices["tag"]], path)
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


@cache
def list_of_kind(kind: str) -> FinderSettings | None:
    """The finder of a kind that only a list can give, since corpora seldom annotate it."""
    return next((s for s in finder_settings().values() if s.seldom_annotated and s.kind == kind), None)


@cache
def seldom_annotated_kinds() -> frozenset[str]:
    return frozenset(finder.kind for finder in finder_settings().values() if finder.seldom_annotated and finder.kind)


def seldom_annotated_kind(label: Label) -> str:
    """A list's kind also stands for those of its rows that have a finer one."""
    of_list = finder_settings().get(label.finder, FinderSettings()).kind
    kinds = (label.kind, of_list, mwe_tags().get(label.tag, MweTag()).kind)
    return next((kind for kind in kinds if kind in seldom_annotated_kinds()), "")
