"""The form in which a glossary gives a translation: "pay attention" for "paid attention"."""

from collections.abc import Container
from itertools import pairwise

from indicmwe.core.mwe import MWE
from indicmwe.finders.kinds import kind_of_tag
from indicmwe.parallel import english as en
from indicmwe.parallel.pieces import Target

_NAMES = ("name", "date", "abbreviation")
_BEFORE_A_VERB = ("article", "infinitive", "auxiliary", "pronoun", "possessive", "conjunction", "negation", "relative")
_JOINING = ("", "-", "–", ".", "/")
_GAP = " "


def cited(mwe: MWE, is_verbal: bool, target: Target, sentence: str, known: Container[str]) -> str:
    """`known` has the words of the corpus, as they were typed."""
    words = [sentence[start:end] for start, end in target.spans]
    between = [sentence[end:start] for (_, end), (start, _) in pairwise(target.spans)]
    gaps = [gap if gap in _JOINING else _GAP for gap in between]
    if mwe.kind not in _NAMES:
        if target.spans[0][0] < 2 or is_verbal:  # a capital may only open the sentence
            words[0] = _in_lower_case(words[0], known, always=is_verbal)
        if is_verbal:
            return " ".join(_as_infinitive(words, known))
        if mwe.tag not in kind_of_tag() and _is_inflected(mwe):
            head = _head(words)
            words[head] = _in_case_of(words[head], en.singular(words[head], known))
    return words[0] + "".join(map(str.__add__, gaps, words[1:]))


def _in_lower_case(word: str, known: Container[str], *, always: bool) -> str:
    return word.lower() if word.istitle() and (always or word.lower() in known) else word


def _in_case_of(typed: str, key: str) -> str:
    return typed if en.key(typed) == key or not typed[1:].islower() else typed[0] + key[1:]


def _is_inflected(mwe: MWE) -> bool:
    """Only then is the English plural taken for one too: माता-पिता stays "parents"."""
    return mwe.text[-1:] != mwe.lemma[-1:]


def _head(words: list[str]) -> int:
    """The last word, or that before a preposition: "centres for disease control"."""
    links = (i for i, word in enumerate(words) if i and en.word_class(word) in ("genitive", "preposition"))
    return next((i - 1 for i in links if words[i].isalpha()), len(words) - 1)


def _as_infinitive(words: list[str], known: Container[str]) -> list[str]:
    while len(words) > 1 and en.word_class(words[0]) in _BEFORE_A_VERB and not _is_main_verb(words):
        words = words[1:]
    if (
        len(words) > 1
        and en.is_light_verb(words[-1])
        and not en.is_function_word(words[0])
        and not en.is_light_verb(words[0])
    ):
        words = [words[-1], *words[:-1]]  # progress was made
    return [_in_case_of(words[0], base) if (base := en.lemma(words[0], known))[0] == words[0][0] else base, *words[1:]]


def _is_main_verb(words: list[str]) -> bool:
    """As in "have mercy", but not in "have helped"."""
    return en.is_light_verb(words[0]) and en.lemma(words[1]) == en.singular(words[1])
