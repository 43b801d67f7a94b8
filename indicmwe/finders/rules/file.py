"""Reads and validates a file of patterns. `docs/rule-format.md` describes the format."""

import re
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

from indicmwe.core.data import data_path
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath
from indicmwe.core.tagset import mwe_tags
from indicmwe.language.flags import PUNCTUATION
from indicmwe.language.language import Language
from indicmwe.readers.lines import display_name, read_lines
from indicmwe.tokens.entries import is_one_token

MAX_WORDS = 20  # that one match may cover
MAX_SHAPES = 10_000  # in one file, counting each way to repeat or leave out items

_ITEM = re.compile(r"(?:\[(?P<gap>[^][{}?]+)\]|(?P<member>[^][{}?]+))(?P<times>\?|\{\d{1,4}(?:,\d{1,4})?\})?")
_QUOTED = re.compile("[\"“”'‘’](.+)[\"“”'‘’]")


class Choice(NamedTuple):
    """Holds for a word that has one of these tags, forms or lemmas, or with `stems` for a bare verb stem."""

    pos: frozenset[str]
    forms: frozenset[str]
    lemmas: frozenset[str]
    stems: bool
    negated: bool

    def holds(self, pos: str, form: str, lemma: str, is_stem: bool) -> bool:
        return (pos in self.pos or form in self.forms or lemma in self.lemmas or is_stem and self.stems) != self.negated


class Item(NamedTuple):
    choices: tuple[Choice, ...]  # all must hold
    is_member: bool
    times: range


class Rule(NamedTuple):
    name: str
    tag: str
    kind: str  # empty: it follows from the words
    items: tuple[Item, ...]
    source: str = ""
    line: int = 0

    def shapes(self) -> list[tuple[Item, ...]]:
        """Each sequence of items, one for a word, that the rule can stand for."""
        return [
            tuple(item for item, count in zip(self.items, counts, strict=True) for _ in range(count))
            for counts in product(*(item.times for item in self.items))
        ]


def read_rules(path: StrPath, language: Language) -> list[Rule]:
    rules, shapes, source = [], 0, display_name(path)
    lines = (part for line in read_lines(path) for part in line.split("\r"))  # or a comment would hide what follows
    for number, line in enumerate(lines, 1):
        if not (text := line.partition("#")[0].strip()):
            continue
        try:
            rules.append(parse_rule(text, language)._replace(source=source, line=number))
        except InputError as error:
            raise InputError(error.cause, source, number) from None
        shapes += prod(len(item.times) for item in rules[-1].items)
        if shapes > MAX_SHAPES:
            cause = f"expected at most {MAX_SHAPES:,} word sequences in a file; use fewer optional items, or a lexicon"
            raise InputError(cause, source, number)
    if not rules:
        raise InputError("expected at least one rule, such as `noun-noun MWE_C_N = NN NN`", source)
    return rules


@cache
def bundled_rules(language: Language, name: str = "compounds") -> list[Rule]:
    """By default the compound patterns of Gupta and Joshi (2022), which are too broad to do more than propose."""
    folders = data_path("rules"), data_path("rules", language.code)
    files = {path.stem: path for folder in folders for path in sorted(folder.glob("*.rules"))}
    return read_rules(files[check_choice(f"rule set for {language.code}", name, files)], language)


def parse_rule(text: str, language: Language) -> Rule:
    head, _, pattern = text.partition("=")
    fields = head.split()
    if len(fields) not in (2, 3) or not pattern.strip():
        raise InputError(f"expected `NAME TAG = ITEMS` or `NAME TAG KIND = ITEMS`, found {text[:60]!r}")
    name, tag, kind = (*fields, "")[:3]
    check_choice("tag", tag, mwe_tags())
    items = tuple(_item(item, language) for item in re.sub(r" ?([|&,]) ?", r"\1", " ".join(pattern.split())).split())
    if not any(item.is_member and item.times.start for item in items):
        raise InputError("expected at least one item that is neither optional nor in [brackets]")
    if sum(item.times[-1] for item in items) > MAX_WORDS:
        raise InputError(f"expected a pattern of at most {MAX_WORDS} words")
    return Rule(name, tag, kind, items)


def _item(text: str, language: Language) -> Item:
    if not (match := _ITEM.fullmatch(text)):
        raise InputError(f"expected an item such as NN, NN?, NN{{1,3}} or [any]{{0,2}}, found {text[:60]!r}")
    counts = [0, 1] if match["times"] == "?" else [int(n) for n in re.findall(r"\d+", match["times"] or "1")]
    if counts[-1] < max(counts[0], 1):
        raise InputError(f"expected {{LEAST,MOST}} with MOST at least 1 and not below LEAST, found {text[:60]!r}")
    choices = tuple(_choice(choice, language) for choice in (match["gap"] or match["member"]).split("&"))
    return Item(choices, not match["gap"], range(counts[0], counts[-1] + 1))


def _choice(text: str, language: Language) -> Choice:
    tags, classes = language.pos.tags, language.pos.classes
    pos: set[str] = set()
    forms: set[str] = set()
    lemmas: set[str] = set()
    tests = text.removeprefix("!").split("|")
    for test in tests:
        if quoted := _QUOTED.fullmatch(test):
            forms.add(_key(quoted[1], language))
        elif test.startswith("<") and test.endswith(">"):
            lemmas.add(_key(test[1:-1], language))
        elif test.startswith("@"):
            words = language.words(check_choice("word list", test[1:], language.grammar["words"]))
            forms |= words
            lemmas |= words
        elif test == "any":
            pos.update(tags)
        elif test in tags or test in classes:
            pos.update(classes.get(test, [test]))
        elif test != "stem":
            raise InputError(
                f'expected "form", <lemma>, @list, stem, any, a class ({", ".join(classes)}) '
                f"or a POS tag ({', '.join(tags)}), found {test[:60]!r}"
            )
    return Choice(frozenset(pos), frozenset(forms), frozenset(lemmas), "stem" in tests, text.startswith("!"))


def _key(word: str, language: Language) -> str:
    _, (key,), (flags,) = language.keys.analyse([word])
    if flags & PUNCTUATION or not is_one_token(word, language):
        raise InputError(f"expected one word without punctuation (hyphens need no item), found {word[:60]!r}")
    return key
