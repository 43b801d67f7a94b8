"""Cuts a chunk of text, which is a run of characters without white space, into tokens."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise
from typing import Any

import numpy as np

from indicmwe.core.data import data_pattern
from indicmwe.core.word_text import WordText
from indicmwe.tokens.known_words import KnownWords
from indicmwe.tokens.protected import compile_verbose, protected_pattern
from indicmwe.tokens.simple_chunks import SimpleChunks, Spans, is_plain_word

Span = tuple[int, int]

_LETTER = r"(?:(?!\p{Latin})[\p{L}\p{M}])"
_LATIN = r"[\p{Latin}0-9]"
_LONGEST_ABBREVIATION = 3  # characters, of one that is not listed
_LONGEST_LISTED = 10
INNER_ENTITY = re.compile("&(?:zwn?j|shy|#820[45]|#173);")  # an invisible mark within a word


def _any_of(texts: list[str]) -> str:
    return "(?:" + ("|".join(map(re.escape, texts)) or "(?!)") + ")"


class Splitter:
    def __init__(self, known: KnownWords) -> None:
        self._known, self._language = known, known.language
        language = known.language
        self._marks, self._typed = language.key_tables["marks"], language.tables("spelling.toml")
        self._dots = [mark for mark in self._marks["abbreviation"] if mark not in self._marks["only_abbreviation"]]
        self._has_dot = re.compile(_any_of(self._dots)).search
        self._is_short_word = language.pattern("short_word").fullmatch
        self._is_joined_anyway = data_pattern(self._typed["joined_anyway"], language.file("spelling.toml")).search
        self._joining_mark = data_pattern(self._typed["joining_mark"], language.file("spelling.toml"))
        self._sentence_ends = set(language.fold(self._typed["initials"]["sentence_ends"].split()))
        self._peels = {*self._marks["stops"], *self._marks["closers"], *",;:(["}
        self.simple = SimpleChunks(self._marks)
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

    def split(self, chunks: WordText) -> Spans:
        simple, others = self.simple.spans(chunks)
        if not len(others):
            return simple
        spans = self._spans(chunks.cut(chunks.starts[others], chunks.ends[others]))
        starts, ends = np.fromiter(chain.from_iterable(chain.from_iterable(spans)), np.int64).reshape(-1, 2).T
        offsets = chunks.starts[others].repeat(list(map(len, spans)))
        starts, ends = np.append(simple.starts, offsets + starts), np.append(simple.ends, offsets + ends)
        order = starts.argsort(kind="stable")  # which merges two sorted runs in one pass
        return Spans(starts[order], ends[order])

    def _spans(self, chunks: list[str]) -> list[list[Span]]:
        """For chunks of any sort. What they need to know of words is asked for all at once."""
        find = partial(self._token.finditer, concurrent=False)  # else it lets go of the GIL for each token
        spans = [[match.span() for match in find(chunk)] for chunk in chunks]
        several = [i for i, own in enumerate(spans) if len(own) > 1]

        joins = {i: [*self._joins(chunks[i], spans[i])] for i in several if self._joining_mark.search(chunks[i])}
        typed = [chunks[i][start:end] for i, own in joins.items() for start, end in own]
        counts = zip(typed, self._known.counts(typed), strict=True)
        words = {word for word, count in counts if count or self._is_joined_anyway(word)}
        for i, own in joins.items():
            spans[i] = _joined(spans[i], [(start, end) for start, end in own if chunks[i][start:end] in words])

        dotted = {i: [chunks[i][start:end] for start, end in spans[i]] for i in several if self._has_dot(chunks[i])}
        short = [word for own in dotted.values() for word in own if len(word) <= _LONGEST_LISTED and not word.isascii()]
        keys = dict(zip(short, self._language.fold(short) if short else (), strict=True))
        for i, tokens in dotted.items():
            spans[i] = self._attach_dots(spans[i], tokens, [keys.get(token, "") for token in tokens])
        return spans

    def words_and_marks(self, tokens: Mapping[int, str]) -> dict[int, list[Span]]:
        """The spans in those tokens that are one word with punctuation round it, under their numbers."""
        likely = {
            number: token
            for number, token in tokens.items()
            if len(token) > 1 and not token.isascii() and not is_plain_word(token[0] + token[-1])
        }
        spans = zip(likely, self._spans(list(likely.values())), strict=True) if likely else ()
        return {number: own for number, own in spans if len(own) > 1 and self._is_word_and_marks(likely[number], own)}

    def _is_word_and_marks(self, token: str, spans: list[Span]) -> bool:
        """A dot is left on, since it may end an abbreviation, unless the word can be none."""
        words = [token[start:end] for start, end in spans]
        marks = [word for word in words if not is_plain_word(word)]
        if len(words) - len(marks) != 1 or not marks or not self._peels.issuperset(map(self._key, marks)):
            return False
        is_long = len(words[0]) > _LONGEST_ABBREVIATION
        return "." not in marks or is_long or self._key(words[0]) in self._language.words("whole_words")

    def _joins(self, chunk: str, spans: list[Span]) -> Iterator[Span]:
        """The words that there may be, the longer first.

        A colon that is typed for a visarga is part of the word before it, and of any that goes on after it.
        """
        for i, ((first, last), (start, end)) in enumerate(pairwise(spans)):
            if self._joining_mark.match(chunk, start) and is_plain_word(chunk[first:last]):
                yield from ((first, stop) for at, stop in spans[i + 2 : i + 3] if is_plain_word(chunk[at:stop]))
                yield first, end

    def _attach_dots(self, spans: list[Span], words: list[str], keys: list[str]) -> list[Span]:
        """An abbreviation keeps its dot. Among initials the language's own stop serves as one too."""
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


def _joined(spans: list[Span], words: list[Span]) -> list[Span]:
    """With each of these words in place of the spans that it covers. Of two that overlap, the first holds."""
    end_of = dict(reversed(words))
    joined: list[Span] = []
    for start, end in spans:
        if not joined or start >= joined[-1][1]:
            joined.append((start, end_of.get(start, end)))
    return joined
