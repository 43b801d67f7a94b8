"""English tokens, function words, stems and dictionary forms, by the rules in `rules/en/words.toml`."""

import re
import unicodedata
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from itertools import filterfalse, groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.data import Tables, data_path, data_pattern, read_toml

CONTENT, MARK = "content", "mark"  # the classes beside those of the function words
_FILE = data_path("rules", "en", "words.toml")
_REMEMBERED_WORDS = 1 << 16
_LONGEST_INFLECTED, _LONGEST_ABBREVIATION = 40, 5  # letters

Ending = tuple[re.Pattern[str], list[str]]  # with what may stand in its place


class EnglishTokens(NamedTuple):
    """The words and marks of many texts, end to end."""

    words: list[str]
    starts: Array  # offsets in each token's own text
    ends: Array
    bounds: Array  # (texts + 1,) token positions


def _rules(table: str) -> Tables:
    return read_toml(_FILE)[table]


@cache
def _token_pattern() -> re.Pattern[str]:
    tokens = _rules("tokens")
    return data_pattern(f"(?=\\S)(?:{tokens['ignored']}|({tokens['word']}|[{re.escape(tokens['marks'])}]))", _FILE)


def token_matches(text: str) -> list[re.Match[str]]:
    return list(filter(attrgetter("lastindex"), _token_pattern().finditer(text)))


def tokenise(texts: Sequence[str]) -> EnglishTokens:
    offsets = bounds_of([len(text) + 1 for text in texts])
    matches = token_matches("\n".join(texts))
    words = list(map(re.Match.group, matches))
    starts = np.fromiter(map(re.Match.start, matches), np.int64, len(words))
    bounds = starts.searchsorted(offsets)
    starts -= offsets[:-1].repeat(np.diff(bounds))
    return EnglishTokens(words, starts, starts + np.fromiter(map(len, words), np.int64, len(words)), bounds)


def words_of(text: str) -> list[str]:
    """Without marks."""
    return list(filterfalse(_marks().__contains__, filter(None, _token_pattern().findall(text))))


@lru_cache(_REMEMBERED_WORDS)
def key(word: str) -> str:
    """In lower case, without accents, and with the plain apostrophe."""
    if word.isascii():
        return word.lower()
    plain, *others = _rules("tokens")["apostrophes"]
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(plain if letter in others else letter for letter in letters if not unicodedata.combining(letter))


@cache
def word_classes() -> list[str]:
    return [CONTENT, MARK, *_rules("function_words")]


@cache
def _class_of_key() -> dict[str, str]:
    return {word: name for name, words in _rules("function_words").items() for word in words.split()}


def is_mark(token: str) -> bool:
    return token in _marks()


@cache
def _marks() -> frozenset[str]:
    return frozenset(_rules("tokens")["marks"])


def as_spoken(word: str) -> str:
    """The key; that of an initial or an abbreviation is the names of its letters."""
    if len(word) > _LONGEST_ABBREVIATION or not (word.isupper() and word.isascii() and word.isalpha()):
        return key(word)
    names = _rules("tokens")["letter_names"].split()
    return "".join(names[ord(letter) - ord("A")] for letter in word)


@lru_cache(_REMEMBERED_WORDS)
def word_class(word: str) -> str:
    """One of `word_classes()`. A word in capitals, such as US or WHO, is an abbreviation."""
    if is_mark(word):
        return MARK
    return CONTENT if len(word) > 1 and word.isupper() and word.isalpha() else _class_of_key().get(key(word), CONTENT)


@lru_cache(_REMEMBERED_WORDS)
def is_function_word(word: str) -> bool:
    return word_class(word) != CONTENT


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(_rules("inflection")[name].split())


def light_verbs() -> frozenset[str]:
    return _listed("light_verbs")


@lru_cache(_REMEMBERED_WORDS)
def is_light_verb(word: str) -> bool:
    return lemma(word) in light_verbs()


@cache
def _irregular(name: str) -> dict[str, str]:
    entries = (entry.split(":") for entry in _rules("inflection")[name].split())
    return {form: base for base, forms in entries for form in forms.split(",")}


@cache
def _endings(name: str) -> list[Ending]:
    rows = (row.split() for row in _rules("inflection")[name])
    return [
        (data_pattern(ending.removesuffix("$") + "$", _FILE), [new.removesuffix("0") for new in replacements])
        for ending, *replacements in rows
    ]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return data_pattern(_rules("inflection")[name], _FILE)


def _candidates(word: str, endings: str) -> list[str]:
    """The dictionary forms that a key may have, the likeliest first; none if it has no such ending."""
    if word in _listed("uninflected") or len(word) > _LONGEST_INFLECTED:
        return []
    for ending, replacements in _endings(endings):
        if match := ending.search(word):
            rest = word[: match.start()]
            forms = [rest + (match.expand(new) if "\\" in new else new) for new in replacements]
            if len(rest) < 2 or set(forms[0]).isdisjoint(_rules("inflection")["vowels"]):
                return []
            if endings == "verb" and ending is _endings(endings)[-1][0]:  # the plain one, which may have taken an e
                if _pattern("short_stem").search(rest):
                    return forms[1:]
                return forms[::-1] if _pattern("before_silent_e").search(rest) else forms
            return forms
    return []


def _first_known(forms: list[str], known: Container[str]) -> str:
    return forms[0] if len(forms) == 1 else next(filter(known.__contains__, forms), forms[0])


@lru_cache(_REMEMBERED_WORDS)
def _singulars(word: str) -> list[str]:
    irregular = _irregular("irregular_nouns").get(word := key(word))
    return [irregular] if irregular else _candidates(word, "plural") or [word]


@lru_cache(_REMEMBERED_WORDS)
def _lemmas(word: str) -> list[str]:
    irregular = _irregular("irregular_verbs").get(word := key(word))
    return [irregular] if irregular else _candidates(word, "verb") or _singulars(word)


def singular(word: str, known: Container[str] = ()) -> str:
    """The key of a noun's dictionary form. `known` has the keys of real words, which settle a doubt."""
    return _first_known(_singulars(word), known)


def lemma(word: str, known: Container[str] = ()) -> str:
    """The same for a word that may be a verb too."""
    return _first_known(_lemmas(word), known)


@lru_cache(_REMEMBERED_WORDS)
def stem(word: str) -> str:
    """What all inflections and spellings of a word share. It depends on the word alone, and need not be a word."""
    base = lemma(word if key(word) in _irregular("irregular_verbs") else singular(word))
    if len(base) > 3 and base.endswith("e") and not _pattern("short_stem").search(base[:-1]):
        base = base[:-1]
    for ending, (new,) in _endings("spellings"):
        if match := ending.search(base):
            return base[: match.start()] + match.expand(new)
    return base


def as_passive(word: str) -> list[str]:
    """The words of "be born" for "born"; none for a verb that is cited in the active."""
    is_passive = key(word) in _listed("passives")
    return [_rules("function_words")["be"].split()[0], key(word)] if is_passive else []


def consonants(text: str) -> str:
    """What most spellings of a foreign name share."""
    vowels = _rules("inflection")["vowels"]
    return "".join(letter for letter, _ in groupby(key(text)) if letter.isalnum() and letter not in vowels)


def is_verb(base: str, known: Container[str]) -> bool:
    """Whether this dictionary form is that of an irregular verb, or has a verb's ending in one of the `known` words."""
    forms = filter(known.__contains__, _with_verb_endings(base))
    return base in _irregular_bases() or any(lemma(form, (base,)) == base for form in forms)


@lru_cache(_REMEMBERED_WORDS)
def _with_verb_endings(base: str) -> list[str]:
    return [rest + ending for rest in (base, base[:-1], base + base[-1:]) for ending in _listed("verb_endings")]


@cache
def _irregular_bases() -> frozenset[str]:
    return frozenset(_irregular("irregular_verbs").values())


@lru_cache(_REMEMBERED_WORDS // 4)
def content_stems(text: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words_of(text) if not is_function_word(word))
