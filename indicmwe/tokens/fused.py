"""Cuts apart words that were typed as one: کرلیا, مددکی, or two with a zero-width character for a space.

A real word must never be cut. So either both sides of a cut are listed in `rules/CODE/spelling.toml`, or the model
has seen the words apart more often than together.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from indicmwe.core.data import NOTHING, data_pattern
from indicmwe.core.hashing import span_hashes
from indicmwe.core.tables import WordTable
from indicmwe.core.word_text import WordText
from indicmwe.language.scripts import VIRAMA_CLASS
from indicmwe.tokens.known_words import KnownWords
from indicmwe.tokens.splitter import Span

_ZERO_WIDTH = re.compile("[\u200b-\u200f\u2060\ufeff]+")
_LONGEST = 40  # letters; more is no two or three words
_SURE_WORD = 4  # letters; a shorter word is often the end of another by chance
_TIMES_COMMONER = 3  # than the whole, must the evidence for a cut be
_LEAST_COUNT = 10  # of a known word before a long function word
_MOST_FUSED = 10  # a whole that is seen more often is a word

Cuts = list[int]  # offsets within a word


class _Proposal(NamedTuple):
    cuts: Cuts
    evidence: str  # the word, or two words, that must be known; empty if the lists are proof enough


class Cutter:
    def __init__(self, known: KnownWords) -> None:
        language = known.language
        self._known, self._clean = known, language.keys.clean
        tables = language.tables("spelling.toml")["fused"]
        listed = {name: set(words.split()) for name, words in tables.items()}
        self._always_after = data_pattern(tables["always_after"], language.file("spelling.toml"))
        self._stems, self._safe_stems, self._real_words = listed["stems"], listed["safe_stems"], listed["real_words"]
        self._stem_lengths = {  # by first letter
            first: sorted(set(map(len, stems))) for first, stems in groupby(sorted(self._stems), itemgetter(0))
        }
        self._openers, self._final_letters = listed["opening_words"], tables["final_letters"]
        self._non_joining = language.grammar["matching"]["non_joining_letters"]
        self._prefixes = set(language.grammar["words"]["separable_prefixes"].split())  # these make one word
        inner_ends = [f"[{letter}](?=..)" for letter in self._final_letters]
        inner_ends += [f"{word}(?<![^\\n]{word})(?=...)" for word in self._openers]
        self._inner_end = re.compile("|".join(inner_ends) or NOTHING)
        self._light_verbs = listed["light_verbs"]
        self._doubtful = listed["doubtful_forms"]
        self._helpers = listed["helping_verbs"] | self._doubtful
        self._closers = listed["closing_words"] | self._light_verbs | self._helpers

    @cached_property
    def _telltale_ends(self) -> tuple[WordTable, WordTable]:
        """The first four letters of each verb chain, and the last three of a word with a function word after it."""
        helpers = {form[:3] for form in self._helpers}
        starts = {(stem + form)[:4]: 1 for stem in self._stems for form in helpers}
        ends = {(letter + word)[-3:]: 1 for word in self._closers for letter in self._non_joining}
        return WordTable.of(starts), WordTable.of(ends)

    def _candidates(self, spellings: WordText) -> set[int]:
        """A quick test, which few words pass."""
        codes, starts, ends, (openings, closings) = (
            spellings.codes,
            spellings.starts,
            spellings.ends,
            self._telltale_ends,
        )
        found = openings.get(span_hashes(codes, starts, np.minimum(starts + 4, ends)))
        if self._non_joining:
            found |= closings.get(span_hashes(codes, np.maximum(starts, ends - 3), ends))
        return {*found.nonzero()[0].tolist(), *spellings.holding(self._inner_end)}

    def pieces(self, words: WordText, spellings: WordText) -> dict[int, list[Span]]:
        """The spans of the words in each typed word that holds several, by its index."""
        candidates = {i: spellings.word(i) for i in self._candidates(spellings)}
        cuts = zip(candidates, self._cuts(list(candidates.values())), strict=True)
        typed_cuts = {i: self._as_typed(words.word(i), candidates[i], own) for i, own in cuts if own}
        for i in words.holding(self._always_after):
            mark = self._always_after.search(word := words.word(i))
            if mark and len(rest := word[mark.end() :]) > 1 and rest[0].isalpha():
                typed_cuts[i] = [mark.end()]
        spans = {i: list(pairwise([0, *own, len(words.word(i))])) for i, own in typed_cuts.items() if own}
        marked = {i: words.word(i) for i in words.holding(_ZERO_WIDTH)}
        marked = {i: word for i, word in marked.items() if _parting_marks(word)}
        for (i, word), count in zip(marked.items(), self._known.counts(list(marked.values())), strict=True):
            if not count and len(parts := self._at_zero_width(word)) > 1:
                spans[i] = [span for start, end in parts for span in self._within(word, start, end)]
        return spans

    def _within(self, word: str, start: int, end: int) -> list[Span]:
        """The spans in a part that may be fused in its turn."""
        typed = word[start:end]
        spelling = self._clean(typed)
        cuts = self._as_typed(typed, spelling, next(self._cuts([spelling])))
        return list(pairwise([start, *(start + cut for cut in cuts), end]))

    def may_be_fused(self, first: str, second: str) -> bool:
        """Whether it would help to know how often these two words are neighbours."""
        is_listed = second in self._closers or first in self._openers
        return first[-1] in self._final_letters or (is_listed and first[-1] in self._non_joining)

    def _cuts(self, words: list[str]) -> Iterator[Cuts]:
        proposals = [list(self._proposals(word)) if len(word) <= _LONGEST else [] for word in words]
        asked = list(
            {text for word, own in zip(words, proposals, strict=True) for p in own for text in (word, p.evidence)}
        )
        count = dict(zip(asked, self._known.counts(asked), strict=True))

        def holds(evidence: str, whole: int) -> bool:
            least = 1 if " " in evidence else _LEAST_COUNT
            return not evidence or (whole < _MOST_FUSED and count[evidence] >= max(least, _TIMES_COMMONER * whole))

        for word, own in zip(words, proposals, strict=True):
            yield next((proposal.cuts for proposal in own if holds(proposal.evidence, count[word])), [])

    def _proposals(self, word: str) -> Iterator[_Proposal]:
        """The surest first."""
        if word in self._real_words or word in self._closers:
            return
        if cuts := self._verb_chain(word):
            yield _Proposal(cuts, "")
            return
        for cut in range(len(word) - 2, 1, -1):
            if word[cut - 1] not in self._non_joining or word[:cut] in self._prefixes:
                continue
            first, rest, is_final = word[:cut], word[cut:], word[cut - 1] in self._final_letters
            if len(first) == 2 and not (is_final and (first in self._closers or first in self._openers)):
                continue
            more = self._tail(rest)
            cuts, second = [cut, *(cut + at for at in more or ())], rest[: more[0]] if more else rest
            if second in self._light_verbs and min(len(first), len(second)) >= _SURE_WORD:
                yield _Proposal(cuts, first)
            elif is_final or second in self._light_verbs or max(len(first), len(second)) > _SURE_WORD:
                yield _Proposal(cuts, f"{first} {second}")  # two short words may be any name, but for a host's verb

    def _verb_chain(self, word: str) -> Cuts:
        """The cuts in a stem, a helping verb and any further function words; none if it is something else."""
        for cut in self._stem_lengths.get(word[:1], ()):
            if word[:cut] in self._stems:
                rest = word[cut:]
                for end in range(len(rest), 1, -1):
                    if rest[:end] in self._helpers and (
                        rest[:end] not in self._doubtful or word[:cut] in self._safe_stems
                    ):
                        if end == len(rest):
                            return [cut]
                        if rest[end - 1] in self._non_joining and (tail := self._tail(rest[end:])) is not None:
                            return [cut, *(cut + end + more for more in (0, *tail))]
        return []

    def _tail(self, text: str) -> Cuts | None:
        """The cuts in a run of function words and verbs; None if it is something else."""
        if text in self._closers:
            return []
        if cuts := self._verb_chain(text):
            return cuts
        for cut in range(2, len(text) - 1):
            if text[:cut] in self._closers and text[cut - 1] in self._non_joining:
                tail = self._tail(text[cut:])
                return None if tail is None else [cut, *(cut + more for more in tail)]
        return None

    def _as_typed(self, typed: str, spelling: str, cuts: Cuts) -> Cuts:
        """Vowel marks and the like stay with the letter before them."""
        if typed == spelling or not cuts:
            return cuts
        ends = {len(self._clean(typed[:end])): end for end in range(1, min(len(typed), 4 * _LONGEST))}
        return [ends[cut] for cut in cuts] if all(cut in ends for cut in cuts) else []

    def _at_zero_width(self, typed: str) -> list[Span]:
        """Cuts between two known words, and beside a long one. A short word may be known by chance."""
        words: list[Span] = []
        before = 0
        for start, end, known_length in self._longest_known(typed):
            is_cut = min(before, known_length) > 1 or max(before, known_length) >= _SURE_WORD
            words.append((start if is_cut or not words else words.pop()[0], end))
            before = known_length
        return words

    def _longest_known(self, typed: str) -> list[tuple[int, int, int]]:
        """The parts between zero-width characters, grouped into known words that are as long as can be.

        Gives each group's start and end, and its length if it is known.
        """
        marks = _parting_marks(typed)
        starts, ends = [0, *(end for _, end in marks)], [*(start for start, _ in marks), len(typed)]
        groups = [
            (first, last)
            for last in range(len(ends))
            for first in range(min(bisect_left(starts, ends[last] - _LONGEST), last), last + 1)
        ]
        counts = self._known.counts([typed[starts[first] : ends[last]] for first, last in groups])

        # For the parts before each: the best sum of squared lengths, and the last group's first part and length.
        best = {0: (0, 0, 0)}
        for (first, last), count in zip(groups, counts, strict=True):
            if count or first == last:
                length = ends[last] - starts[first] if count else 0
                best[last + 1] = max(best.get(last + 1, (-1, 0, 0)), (best[first][0] + length**2, first, length))
        found, end = [], len(ends)
        while end:
            _, first, length = best[end]
            found.append((starts[first], ends[end - 1], length))
            end = first
        return found[::-1]


def _parting_marks(typed: str) -> list[Span]:
    return [match.span() for match in _ZERO_WIDTH.finditer(typed) if _may_part_words(typed, match)]


def _may_part_words(typed: str, mark: re.Match[str]) -> bool:
    """Not at either end, nor where it shapes a letter: after a virama, or before a vowel sign."""
    before, after = typed[mark.start() - 1 : mark.start()], typed[mark.end() : mark.end() + 1]
    return bool(before and after.isalpha()) and unicodedata.combining(before) != VIRAMA_CLASS
