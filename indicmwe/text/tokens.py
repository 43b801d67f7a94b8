"""What counts as a token, for both scripts."""

import re
from functools import cache

import regex

from indicmwe.text.keys import clean
from indicmwe.text.language import LANGUAGES, word_list

_LETTER = r"[[\p{L}\p{M}]--[\p{Latin}]]"
_LATIN = r"[\p{Latin}0-9]"
_TOKEN = rf"""
    (?i:https?://|www\.) [!-~]* [A-Za-z0-9/]                        # URL
  | [A-Za-z0-9][A-Za-z0-9._+-]{{0,63}} @ [A-Za-z0-9-]+ (?:\.[A-Za-z0-9-]+)+  # e-mail address
  | (?:[A-Za-z]\.){{2,}}                                            # U.S.A.
  | [0-9]*\p{{Latin}} (?:{_LATIN}|[\u0300-\u036f]|[-.'’&]{_LATIN})*  # COVID-19
  | \d+ (?:[.,:/٫٬]\d+)* (?:(?:वां|वाँ|वीं|वें|واں|ویں|ء)(?!{_LETTER}))?  # 3.5, 19वीं
  | {_LETTER} (?:\p{{Cf}}*{_LETTER})* ॰?                            # joiners stay inside a word
  | \.{{2,}} | -{{2,}} | \|\| | ।। | '' | ’’ | ‘‘
  | [^\s\p{{Cf}}]
"""
# Short cuts past the pattern, for nearly all chunks.
_PLAIN_WORD = "[\u0900-\u0963\u0621-\u065f\u0670-\u06d3]+"
is_plain_word = re.compile(_PLAIN_WORD).fullmatch
_is_word_and_mark = re.compile(_PLAIN_WORD + "[,।?!)،؟]").fullmatch
_ONE_SYLLABLE = re.compile("(?:[क-ह]्)*[अ-ह][ा-ौ]?[ँं]?")


@cache
def _token_pattern() -> "regex.Pattern[str]":
    return regex.compile(_TOKEN, regex.VERBOSE | regex.V1)


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset().union(*(word_list(language, name) for language in LANGUAGES))


def token_spans(chunk: str) -> list[tuple[int, int]]:
    """Where the tokens are in a run of characters without white space."""
    if is_plain_word(chunk):
        return [(0, len(chunk))]
    if _is_word_and_mark(chunk):
        return [(0, len(chunk) - 1), (len(chunk) - 1, len(chunk))]
    spans = [match.span() for match in _token_pattern().finditer(chunk)]
    return _attach_dots(chunk, spans) if "." in chunk or "۔" in chunk else spans


def split_words(text: str) -> list[str]:
    """The tokens of a short text, such as a lexicon entry."""
    return [chunk[start:end] for chunk in text.split() for start, end in token_spans(chunk)]


def _attach_dots(chunk: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    words = [clean(chunk[start:end]).replace("़", "").replace("ँ", "ं") for start, end in spans]
    initials = sum(word in _listed("letter_names") for word in words)
    joined = spans[:1]
    for before, word, span in zip(words, words[1:], spans[1:], strict=False):
        if initials > 1 and before in _listed("letter_names"):
            attach = word in (".", "۔")
        else:
            attach = word == "." and _is_abbreviation(before)
        joined.append((joined.pop()[0], span[1]) if attach else span)
    return joined


def _is_abbreviation(word: str) -> bool:
    if word in _listed("whole_words"):
        return False
    return word in _listed("abbreviations") or word in _listed("letter_names") or bool(_ONE_SYLLABLE.fullmatch(word))
