"""Chooses the sentences that a teacher labels."""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from own_corpus_pick import runs
from own_corpus_text import OwnCorpus, tokenise

from indicmwe.core.segment import Segment, in_batches
from indicmwe.pipeline import Tagger

_LENGTHS = range(4, 61)


class Sentence(NamedTuple):
    line: int
    place: int  # in that line
    tokens: list[str]


class Chooser:
    """Takes the sentences with the most new words, and on which a student that knows only the gold is least sure."""

    def __init__(self, own: OwnCorpus, student: Tagger, gold: list[Segment], barred_runs: set[str]) -> None:
        self._own, self._student, self._barred = own, student, barred_runs
        self._language = student.model.language.code
        self._counts, self._taken = Counter[str](), set[tuple[str, ...]]()
        self.pass_over([segment.words for segment in gold])

    def pass_over(self, sentences: list[list[str]]) -> None:
        """These are labelled already."""
        self._taken.update(map(tuple, sentences))
        self._counts.update(word for tokens in sentences for word in tokens)

    def choose(self, texts: dict[tuple[int, int], str], most_tokens: int) -> list[Sentence]:
        sentences = list(self._candidates(texts))
        doubts = self._doubts(sentences)

        def worth(index: int) -> float:
            tokens = sentences[index].tokens
            new = sum(
                1 / (1 + self._counts[word]) ** 2 for word in set(tokens) if word[0].isalpha() and not word.isascii()
            )
            # A list of names is all new words, but teaches little about sentences.
            return (min(new, len(tokens) / 4) + doubts[index] / 2) / (len(tokens) + 5)

        waiting, chosen = sorted((-worth(index), index) for index in range(len(sentences))), []
        while waiting and most_tokens > 0:
            _, index = heapq.heappop(waiting)
            tokens, now = sentences[index].tokens, worth(index)
            if waiting and now < -0.95 * waiting[0][0]:  # others have brought its words meanwhile
                heapq.heappush(waiting, (-now, index))
            elif tuple(tokens) not in self._taken and self._barred.isdisjoint(runs(" ".join(tokens))):
                chosen.append(sentences[index])
                self.pass_over([tokens])
                most_tokens -= len(tokens)
        return sorted(chosen)

    def _candidates(self, texts: dict[tuple[int, int], str]) -> Iterator[Sentence]:
        for (line, place), text in texts.items():
            if len(tokens := tokenise(text)) in _LENGTHS and self._own.in_script(text, self._language):
                yield Sentence(line, place, tokens)

    def _doubts(self, sentences: list[Sentence]) -> list[float]:
        doubts = []
        for batch in map(self._student.analyse, in_batches(Segment.of_words(s.tokens) for s in sentences)):
            doubts += np.add.reduceat(self._student.doubts(batch), batch.segment_bounds[:-1]).tolist()
        return doubts
