"""A reference beside an output, and which of the output's words stand for which of the reference's."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from heapq import nsmallest
from itertools import accumulate

from indicmwe.parallel import english as en
from indicmwe.parallel.scoring.words import DERIVED, SAME, SYNONYM, Word, likeness, word_of

Span = tuple[int, int]
_NEIGHBOURS = 4  # tokens on each side that are a word's context
_RIVALS = 16  # a word is compared with no more of its like, so that one that is repeated endlessly costs little
_DOUBT = 1  # pairings whose merits differ by less, one word of context, are equally good
_NEAR = 5  # content words


class EnglishLine:
    def __init__(self, text: str) -> None:
        matches = en.token_matches(text)
        self.text, self.tokens = text, list(map(re.Match.group, matches))
        self.words = list(map(word_of, self.tokens))
        self.spans: list[Span] = list(map(re.Match.span, matches))

    def __len__(self) -> int:
        return len(self.words)

    def at(self, spans: Sequence[Span]) -> list[int]:
        return sorted({i for a, b in spans for i, (start, end) in enumerate(self.spans) if a < end and start < b})

    @cached_property
    def _index(self) -> dict[object, list[int]]:
        index = defaultdict(list)
        for i, word in enumerate(self.words):
            for key in word.index_keys:
                index[key].append(i)
        return index

    def like(self, word: Word, least: int = SYNONYM, *, is_name: bool) -> list[tuple[int, int]]:
        """Each position whose word is at least so like this one, with how much."""
        index, keys = self._index, word.spelling_keys if least > DERIVED else word.index_keys
        positions = sorted({i for key in keys if key in index for i in index[key]})
        return [(i, how) for i in positions if (how := likeness(word, self.words[i], least, is_name=is_name))]

    @cached_property
    def stem_counts(self) -> Counter[str]:
        return Counter(word.stem for word in self.words)

    @cached_property
    def content_before(self) -> list[int]:
        return [0, *accumulate(word.is_content for word in self.words)]

    def stems_around(self, i: int) -> tuple[str, str, set[str]]:
        """The one before, the one after, and those of the content words near it."""
        before, after = self.words[max(i - _NEIGHBOURS, 0) : i], self.words[i + 1 : i + 1 + _NEIGHBOURS]
        near = {word.stem for word in before + after if word.is_content}
        return before[-1].stem if before else "", after[0].stem if after else "", near


class WordPairs:
    """Each content word of the output stands for at most one of the reference: the likest, in the likest context."""

    def __init__(self, reference: EnglishLine, output: EnglishLine) -> None:
        self.reference, self.output = reference, output
        self.partners: dict[int, int] = {}  # from the output's positions to the reference's
        paired = set()
        self._merits = {(ours, theirs): merit for merit, ours, theirs in self._links()}
        for ours, theirs in sorted(self._merits, key=self._merits.__getitem__, reverse=True):
            if ours not in paired and theirs not in self.partners:
                paired.add(ours)
                self.partners[theirs] = ours

    def _links(self) -> Iterator[tuple[float, int, int]]:
        reference, output = self.reference, self.output
        for i, (token, word) in enumerate(zip(reference.tokens, reference.words, strict=True)):
            if en.is_function_word(token):
                continue
            alike = output.like(word, is_name=token[0].isupper())
            if not alike:
                continue
            before, after, near = reference.stems_around(i)
            offsets = [(abs(i / len(reference) - j / len(output)), j, how) for j, how in alike]
            for offset, j, how in nsmallest(_RIVALS, offsets):
                their_before, their_after, their_near = output.stems_around(j)
                context = (before == their_before) + (after == their_after) + len(near & their_near)
                yield how + (how == SAME) + context - offset, i, j

    def is_free(self, position: int, target: Collection[int]) -> bool:
        """Whether this word of the output may translate the MWE that has these words in the reference."""
        if position not in self.partners or self.partners[position] in target:
            return True
        least = self._merits[self.partners[position], position] - _DOUBT
        if any(self._merits.get((i, position), -_DOUBT) > least for i in target):
            return True
        stem = self.output.words[position].stem
        has_enough = self.output.stem_counts[stem] >= self.reference.stem_counts[stem]  # then any will do for any
        return has_enough and any(self.reference.words[i].stem == stem for i in target)

    def paired_with(self, found: Collection[int], target: Collection[int]) -> int:
        """How many of the words found stand for the MWE's own."""
        return sum(self.partners.get(position) in target for position in found)

    def is_elsewhere(self, found: Collection[int], target: Collection[int]) -> bool:
        """Whether the MWE's neighbours are in one part of the output, and the words found are among others."""
        if len(found) > 1:  # several words hardly stand together by accident
            return False
        ours, theirs = self.reference.content_before, self.output.content_before
        nearness = {
            (
                min(abs(ours[i] - ours[one]) for one in target) <= _NEAR,
                min(abs(theirs[j] - theirs[one]) for one in found) <= _NEAR,
            )
            for j, i in self.partners.items()
            if i not in target and j not in found
        }
        return (True, True) not in nearness and (True, False) in nearness
