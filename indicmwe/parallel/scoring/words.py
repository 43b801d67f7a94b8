"""English words as the scorer compares them, by `rules/en/scoring.toml`. Case never matters."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from indicmwe.core.data import Tables, data_path, data_pattern, read_toml
from indicmwe.parallel import english as en

RULES_FILE = data_path("rules", "en", "scoring.toml")
SAME, RESPELT, DERIVED, SYNONYM, UNLIKE = 4, 3, 2, 1, 0  # how alike two words are
_LONG_WORD = 7  # letters; such a word with another vowel is more likely misspelt than another word
_SHORTEST_ROOT, _LEAST_CONSONANTS, _LONGEST_WORD = 4, 3, 40


@dataclass
class Word:
    """Most are two words put together on trial, and are never asked for their roots."""

    key: str
    stem: str
    word_class: str
    romanised: str
    consonants: str = ""
    may_be_derived: bool = False

    @property
    def is_content(self) -> bool:
        return self.word_class == en.CONTENT

    @cached_property
    def roots(self) -> frozenset[str]:
        """Its stem, and those that it may be derived from."""
        return _roots(self.stem) if self.may_be_derived else frozenset()

    @cached_property
    def senses(self) -> frozenset[int]:
        """The sets of synonyms that it is in."""
        return frozenset().union(*(_senses().get((root,), ()) for root in self.roots))

    @property
    def spelling_keys(self) -> tuple[object, ...]:
        """Two words that are the same or respelt share one of these."""
        return self.stem, (self.consonants or self.word_class,)

    @cached_property
    def index_keys(self) -> frozenset[object]:
        """Two words that are at all alike share one of these."""
        return frozenset((*self.spelling_keys, *self.roots, *self.senses))


def rules() -> Tables:
    return read_toml(RULES_FILE)


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(rules()[name].split())


def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(map(en.stem, phrase.split("_")))


@cache
def fixed_verbs() -> frozenset[tuple[str, ...]]:
    return frozenset(map(_stems, listed("fixed_verbs")))


@cache
def _synonym_sets() -> list[list[str]]:
    return [words.split() for words in rules()["synonyms"].split(";")]


@cache
def _senses() -> dict[tuple[str, ...], frozenset[int]]:
    senses = defaultdict(set)
    for number, phrases in enumerate(_synonym_sets()):
        for phrase in phrases:
            senses[_stems(phrase)].add(number)
    return {stems: frozenset(numbers) for stems, numbers in senses.items()}


def rephrasings(stems: tuple[str, ...]) -> list[str]:
    """The synonyms that cannot be found word by word: "establish" for "set up", and the reverse."""
    phrases = (phrase for sense in sorted(_senses().get(stems, ())) for phrase in _synonym_sets()[sense])
    return [phrase.replace("_", " ") for phrase in phrases if len(stems) > 1 or "_" in phrase]


@cache
def _derivations() -> list[tuple[str, str]]:
    rows = (row.split(":") for row in sorted(listed("derivations")))
    return [(ending, new.removesuffix("0")) for ending, others in rows for new in others.split(",")]


def _roots(stem: str) -> frozenset[str]:
    roots = (stem.removesuffix(ending) + new for ending, new in _derivations() if stem.endswith(ending))
    return frozenset({stem, *(en.stem(root) for root in roots if len(root) >= _SHORTEST_ROOT)})


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return data_pattern(rules()[name], RULES_FILE)


@cache
def _respellings() -> list[tuple[re.Pattern[str], str]]:
    rows = map(str.split, rules()["romanised"])
    return [(data_pattern(old, RULES_FILE), new.removesuffix("0")) for old, new in rows]


@cache
def _written_otherwise() -> dict[str, str]:
    numbers = enumerate(rules()["numbers"].split(), 1)
    digits = {word: str(number) for number, words in numbers for word in words.split(",")}
    return digits | dict(pair.split(":") for pair in listed("clitics"))


@lru_cache(1 << 16)
def word_of(token: str) -> Word:
    key = romanised = _pattern("ordinal").sub("", en.key(token))
    whole = _written_otherwise().get(key, key)
    stem, word_class = en.stem(whole), en.word_class(whole)
    if not whole.isalpha() or len(key) > _LONGEST_WORD or word_class != en.CONTENT:
        return Word(key, stem.replace(",", "") or stem, word_class, key)
    for pattern, new in _respellings():
        romanised = pattern.sub(new, romanised)
    return Word(key, stem, word_class, romanised, _pattern("vowel").sub("", romanised), may_be_derived=True)


def likeness(one: Word, other: Word, least: int = SYNONYM, *, is_name: bool) -> int:
    """Words that are less alike than `least` are UNLIKE."""
    if one.stem == other.stem or one.word_class == other.word_class == "negation":
        return SAME
    if least <= RESPELT and (is_name or len(one.key) >= _LONG_WORD) and _is_respelt(one, other):
        return RESPELT
    if least <= DERIVED and not one.roots.isdisjoint(other.roots):
        return DERIVED
    return SYNONYM if least <= SYNONYM and not one.senses.isdisjoint(other.senses) else UNLIKE


def _is_respelt(one: Word, other: Word) -> bool:
    """Mughal is Moghul, but Iran is not Iraq, nor Ram Rome."""
    if not one.consonants or one.consonants != other.consonants:
        return False
    is_long = len(one.consonants) >= _LEAST_CONSONANTS and abs(len(one.romanised) - len(other.romanised)) < 2
    return one.romanised == other.romanised or (is_long and one.romanised[0] == other.romanised[0])
