"""Tells apart the languages that share a script, by the evidence that `rules/neighbours.toml` lists."""

import re
import unicodedata
from collections import Counter
from functools import cache
from typing import NamedTuple

from indicmwe.core.data import Tables, data_path, data_pattern, over_defaults, read_toml
from indicmwe.language.language import Language
from indicmwe.language.scripts import is_of_script

_FILE = "neighbours.toml"
_LONGEST_SAMPLE = 50_000  # characters
_LONGEST_WORD = 40


class Profile(NamedTuple):
    code: str
    name: str
    words: frozenset[str]
    shapes: re.Pattern[str]
    quoted: bool

    def signs_in(self, counts: Counter[str]) -> Counter[str]:
        return Counter({word: n for word, n in counts.items() if word in self.words or self.shapes.search(word)})


def other_language(text: str, expected: str, usual: Language) -> Profile | None:
    """The language that the text is clearly in, if that is not the `expected` one.

    `usual` is the bundled language of the script; words in other scripts are no evidence either way.
    """
    tables = read_toml(data_path("rules", _FILE))
    needed, codes = tables["evidence"], tables.get(usual.script, {})
    if not {expected, usual.code} <= codes.keys():  # nothing is known of it, so any word may be its own
        return None
    counts = _word_counts(text, usual)
    own = profile_of(expected, usual).signs_in(counts).total()
    if len(counts) < needed["least_signs"] or own > needed["enough_of_its_own"] * counts.total():
        return None
    # The lists are made to tell each neighbour from the usual language, not from one another.
    rivals = [profile_of(code, usual) for code in (codes if expected == usual.code else [usual.code])]
    strengths = {rival: _strength(rival, counts, own, needed) for rival in rivals}
    return max(filter(strengths.get, rivals), key=strengths.__getitem__, default=None)


def _strength(rival: Profile, counts: Counter[str], own: int, needed: Tables) -> int:
    """How many of the text's words are signs of the rival; 0 if they are too few to prove it."""
    if len(rival.words & counts.keys()) < needed["least_words"]:
        return 0
    if rival.quoted and counts.total() < needed["quoted_least_length"]:
        return 0
    signs, times = rival.signs_in(counts), needed["quoted_times_as_many" if rival.quoted else "times_as_many"]
    least = max(times * own, needed["least_share"] * counts.total())
    return signs.total() if signs.total() >= least and len(signs) >= needed["least_signs"] else 0


@cache
def profile_of(code: str, usual: Language) -> Profile:
    path, clean = data_path("rules", _FILE), usual.keys.clean
    defaults = {"name": code, "words": "", "shapes": "", "quoted": False}
    table = over_defaults(defaults, read_toml(path)[usual.script][code], path)
    shapes = data_pattern(clean(table["shapes"]), path)
    return Profile(code, table["name"], frozenset(clean(table["words"]).split()), shapes, table["quoted"])


def _word_counts(text: str, language: Language) -> Counter[str]:
    text = text[-_LONGEST_SAMPLE:]  # the end, since a file may begin in English
    for character in set(text):
        if unicodedata.category(character)[0] in "PSN":
            text = text.replace(character, " ")
    words = Counter(text.split())
    native = [word for word in words if len(word) <= _LONGEST_WORD and is_of_script(word[0], language.script)]
    counts: Counter[str] = Counter()
    for word, spelling in zip(native, language.keys.clean("\n".join(native)).split("\n"), strict=False):
        counts[spelling] += words[word]
    return counts
