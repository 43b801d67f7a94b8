"""Cuts a chunk of text, which is a run of characters without white space, into tokens."""

import re
import unicodedata
from functools import cached_property, lru_cache
from typing import Any

from indicmwe.core.data import data_pattern
from indicmwe.tokens.known_words import KnownWords
from indicmwe.tokens.protected import compile_verbose, protected_pattern

Span = tuple[int, int]

_LETTER = r"(?:(?!\p{Latin})[\p{L}\p{M}])"
_LATIN = r"[\p{Latin}0-9]"
_LONGEST_ABBREVIATION = 3  # characters, of one that is not listed
_LONGEST_LISTED = 10
INNER_ENTITY = re.compile("&(?:zwn?j|shy|#820[45]|#173);")  # an invisible mark within a word

# Short cuts past the token pattern, for nearly all chunks. The range holds the Arabic and the Indic scripts.
_COMMON = {c: unicodedata.category(c)[0] for c in map(chr, range(0x600, 0xE00))}
_COMMON_LETTERS = "".join(c for c, category in _COMMON.items() if category in "LM")
is_plain_word = re.compile(f"[{_COMMON_LETTERS}]+").fullmatch
_words_and_others = re.compile(f"([{_COMMON_LETTERS}]+)|(.)", re.DOTALL).findall
# These marks start no protected span and end no abbreviation.
_PLAIN_MARKS = ',;?!()"“”' + "".join(c for c, category in _COMMON.items() if category == "P")
is_plain_mark = frozenset(_PLAIN_MARKS).__contains__


def _any_of(texts: list[str]) -> str:
    return "(?:" + ("|".join(map(re.escape, texts)) or "(?!)") + ")"


class Splitter:
    def __init__(self, known: KnownWords) -> None:
        self._known, self._language = known, known.language
        language = known.language
        self._marks, self._typed = language.key_tables["marks"], language.tables("spelling.toml")
        self._dots = [mark for mark in self._marks["abbreviation"] if mark not in self._marks["only_abbreviation"]]
        self._is_short_word = language.pattern("short_word").fullmatch
        self._is_joined_anyway = data_pattern(self._typed["joined_anyway"], language.file("spelling.toml")).search
        self._joining_mark = data_pattern(self._typed["joining_mark"], language.file("spelling.toml"))
        self._sentence_ends = set(language.fold(self._typed["initials"]["sentence_ends"].split()))
        self._peels = {*self._marks["stops"], *self._marks["closers"], *",;:(["}
        self._simple_marks = {*_PLAIN_MARKS, *"'‘’-"} - {*self._marks["abbreviation"]}
        self._key = lru_cache(1 << 14)(lambda word: language.fold([word])[0])

    @cached_property
    def _token(self) -> Any:
        punctuation = self._language.key_tables["punctuation"].values()
        double_marks = _any_of([mark for marks in punctuation for mark in marks if len(mark) > 1])
        in_number = _any_of([*self._marks["in_numbers"], *self._typed["in_numbers"]])
        sign, typed_sign = _any_of([*self._marks["only_abbreviation"]]), self._typed["typed_signs"] or "(?!)"
        sign += rf" | (?:{typed_sign})(?![\d\p{{Latin}}])"
        number_ending = _any_of(self._language.grammar["words"]["number_endings"].split())
        invisible = rf"(?:\p{{Cf}}|{INNER_ENTITY.pattern.replace('#', '[#]')})"
        pattern = rf"""
            (?!\p{{Extended_Pictographic}}) {_LETTER} (?:{invisible}*+{_LETTER})*+ (?:{sign})?  # joiners stay inside
          | {protected_pattern()}
          | (?:[A-Za-z]\.){{2,}}                                                    # U.S.A.
          | [0-9]*\p{{Latin}} (?:{_LATIN}|[\u0300-\u036f]|[-.'’]{_LATIN}|&(?![a-z]{{2,8}};){_LATIN})*  # COVID-19
          | \d+ (?:{in_number}\d+)* (?:{number_ending}(?!{_LETTER}))?               # 3.5, 19th
          | \.{{2,}} | -{{2,}} | {double_marks}
          | [^\s\p{{Cf}}]
        """
        return compile_verbose(pattern, f"{self._language.file('spelling.toml')} or protected.toml")

    def spans(self, chunk: str) -> list[Span]:
        return self._simple_spans(chunk) or self._any_spans(chunk)

    def _simple_spans(self, chunk: str) -> list[Span]:
        """For the commonest chunks: a number, or plain words among single marks. None for the others."""
        if chunk.isdecimal():
            return [(0, len(chunk))]
        spans: list[Span] = []
        at, last_mark = 0, ""
        for word, mark in _words_and_others(chunk):
            if mark:
                # A lone word's stop is never its dot; `initials.py` sees to those.
                is_stop = len(spans) == 1 and at + 1 == len(chunk) and mark in self._dots and mark != "."
                if mark == last_mark or not (mark in self._simple_marks or is_stop):
                    return []
            spans.append((at, at := at + len(word or mark)))
            last_mark = mark
        return spans

    def _any_spans(self, chunk: str) -> list[Span]:
        spans = [match.span() for match in self._token.finditer(chunk)]
        if len(spans) > 1 and self._joining_mark.search(chunk):
            spans = self._join_at_marks(chunk, spans)
        if len(spans) > 1 and any(dot in chunk for dot in self._dots):
            spans = self._attach_dots(chunk, spans)
        return spans

    def word_and_marks(self, token: str) -> list[Span]:
        """The spans in a token that is one word with punctuation round it; none for any other token.

        A dot is left on, since it may end an abbreviation, unless the word can be none.
        """
        if len(token) < 2 or is_plain_word(token) or token.isascii():
            return []
        spans = self.spans(token)
        words = [token[start:end] for start, end in spans]
        marks = [word for word in words if not is_plain_word(word)]
        if len(words) - len(marks) != 1 or not marks or not self._peels.issuperset(map(self._key, marks)):
            return []
        return (
            spans
            if "." not in marks
            or len(words[0]) > _LONGEST_ABBREVIATION
            or self._key(words[0]) in self._language.words("whole_words")
            else []
        )

    def _join_at_marks(self, chunk: str, spans: list[Span]) -> list[Span]:
        """A colon that is typed for a visarga is part of the word before it, and of any that goes on after it."""
        joined: list[Span] = []
        for i, (start, end) in enumerate(spans):
            if joined and end <= joined[-1][1]:
                continue
            if i and self._joining_mark.match(chunk, start) and is_plain_word(chunk[slice(*joined[-1])]):
                ends = [stop for first, stop in spans[i + 1 : i + 2] if is_plain_word(chunk[first:stop])] + [end]
                if stop := next((stop for stop in ends if self._is_word(chunk[joined[-1][0] : stop])), None):
                    joined[-1] = (joined[-1][0], stop)
                    continue
            joined.append((start, end))
        return joined

    def _is_word(self, typed: str) -> bool:
        return bool(self._is_joined_anyway(typed) or self._known.counts([typed])[0])

    def _attach_dots(self, chunk: str, spans: list[Span]) -> list[Span]:
        """An abbreviation keeps its dot. Among initials the language's own stop serves as one too."""
        words = [chunk[start:end] for start, end in spans]
        keys = [self._key(word) if len(word) <= _LONGEST_LISTED and not word.isascii() else "" for word in words]
        letters = self._language.words("letter_names")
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
        if key in listed("whole_words") or key in self._sentence_ends:  # the latter are for `initials.py`
            return False
        return key in listed("abbreviations") or key in listed("letter_names") or bool(self._is_short_word(key))
