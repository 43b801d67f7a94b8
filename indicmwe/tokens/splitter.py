"""Cuts a chunk of text, which is a run of characters without white space, into tokens."""

import re
import unicodedata
from functools import cache, cached_property, lru_cache

import regex

from indicmwe.language.language import Language

Span = tuple[int, int]

_LETTER = r"[[\p{L}\p{M}]--[\p{Latin}]]"
_LATIN = r"[\p{Latin}0-9]"

# Short cuts past the token pattern, for nearly all chunks. The range holds the Arabic and the Indic scripts.
_COMMON_LETTERS = "".join(c for c in map(chr, range(0x600, 0xE00)) if unicodedata.category(c)[0] in "LM")
is_plain_word = re.compile(f"[{_COMMON_LETTERS}]+").fullmatch


def _any_of(texts: list[str]) -> str:
    return "(?:" + ("|".join(map(regex.escape, texts)) or "(?!)") + ")"


class Splitter:
    def __init__(self, language: Language) -> None:
        self._language, self._marks = language, language.key_tables["marks"]
        self._dots = [mark for mark in self._marks["abbreviation"] if mark not in self._marks["only_abbreviation"]]
        self._is_short_word = language.pattern("short_word").fullmatch
        self._key = lru_cache(1 << 14)(lambda word: language.fold([word])[0])
        # These are a token by themselves after any word.
        self._plain_marks = {*self._marks["stops"], ",", ")", *language.key_tables["punctuation"].get(",", ())}
        self._plain_marks -= set(self._marks["abbreviation"])

    @cached_property
    def _token(self) -> "regex.Pattern[str]":
        punctuation = self._language.key_tables["punctuation"].values()
        double_marks = _any_of([mark for marks in punctuation for mark in marks if len(mark) > 1])
        in_number, sign = (_any_of(list(self._marks[name])) for name in ("in_numbers", "only_abbreviation"))
        number_ending = _any_of(self._language.grammar["words"]["number_endings"].split())
        pattern = rf"""
            (?i:https?://|www\.) [!-~]* [A-Za-z0-9/]                                # URL
          | [A-Za-z0-9][A-Za-z0-9._+-]{{0,63}} @ [A-Za-z0-9-]+ (?:\.[A-Za-z0-9-]+)+  # e-mail address
          | (?:[A-Za-z]\.){{2,}}                                                    # U.S.A.
          | [0-9]*\p{{Latin}} (?:{_LATIN}|[\u0300-\u036f]|[-.'’&]{_LATIN})*          # COVID-19
          | \d+ (?:{in_number}\d+)* (?:{number_ending}(?!{_LETTER}))?               # 3.5, 19th
          | {_LETTER} (?:\p{{Cf}}*{_LETTER})* {sign}?                               # joiners stay inside a word
          | \.{{2,}} | -{{2,}} | {double_marks}
          | [^\s\p{{Cf}}]
        """
        return regex.compile(pattern, regex.VERBOSE | regex.V1)

    def spans(self, chunk: str) -> list[Span]:
        if is_plain_word(chunk):
            return [(0, len(chunk))]
        if chunk[-1] in self._plain_marks and is_plain_word(chunk[:-1]):
            return [(0, len(chunk) - 1), (len(chunk) - 1, len(chunk))]
        spans = [match.span() for match in self._token.finditer(chunk)]
        return self._attach_dots(chunk, spans) if len(spans) > 1 and any(dot in chunk for dot in self._dots) else spans

    def _attach_dots(self, chunk: str, spans: list[Span]) -> list[Span]:
        """An abbreviation keeps its dot. Among initials the language's own stop serves as one too."""
        words = [chunk[start:end] for start, end in spans]
        keys, letters = list(map(self._key, words)), self._language.words("letter_names")
        has_initials = sum(key in letters for key in keys) > 1
        joined = spans[:1]
        for before, word, span in zip(keys, words[1:], spans[1:], strict=False):
            if has_initials and before in letters:
                attach = word in self._dots
            else:
                attach = word == "." and self._is_abbreviation(before)
            joined.append((joined.pop()[0], span[1]) if attach else span)
        return joined

    def _is_abbreviation(self, key: str) -> bool:
        listed = self._language.words
        if key in listed("whole_words"):
            return False
        return key in listed("abbreviations") or key in listed("letter_names") or bool(self._is_short_word(key))


splitter_for = cache(Splitter)


def split_words(text: str, language: Language) -> list[str]:
    """The tokens of a short text, such as a lexicon entry."""
    spans = splitter_for(language).spans
    return [chunk[start:end] for chunk in text.split() for start, end in spans(chunk)]
