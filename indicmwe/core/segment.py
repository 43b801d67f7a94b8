"""What every reader produces."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from indicmwe.core.mwe import MWE

UNTAGGED = "_"
BATCH_CHARACTERS = 300_000  # enough to hide the cost of a call, and little enough to stay in cache
CHARACTERS_PER_SEGMENT = 10  # are counted beyond its text, so that empty lines fill a batch too


@dataclass(slots=True)
class Segment:
    """A line of running text, or a sentence of a format that has its own tokens."""

    text: str
    line: int = 1  # where it starts in its file
    words: list[str] | None = None  # None: ours to tokenise
    starts: list[int] | None = None  # each word's offset in `text`
    tags: list[str] | None = None  # POS in the file's own tagset; UNTAGGED where it has none
    tagset: str | None = None  # the name of that tagset; None: recognise it
    lemmas: list[str] | None = None
    mwes: list[MWE] | None = None  # None: not annotated, which is not the same as having none
    new_document: bool = False
    file_context: Any = None  # whatever the format's writer needs to give back the rest of the file
    undecided: Sequence[tuple[int, int]] = ()  # spans of words that may be in further MWEs than `mwes`

    @classmethod
    def of_words(cls, words: list[str], line: int = 1, text: str | None = None) -> "Segment":
        """A tokenised sentence. Its `text` is used if the words can be found in it, in order."""
        spaced = " ".join(words)
        if text is not None and text != spaced and (starts := _locate(words, text)):
            return cls(text, line, words, starts)
        return cls(spaced, line, words, [0, *accumulate([len(word) + 1 for word in words])][:-1])

    def spans(self, members: list[int]) -> list[tuple[int, int]]:
        assert self.words is not None and self.starts is not None
        return [(self.starts[i], self.starts[i] + len(self.words[i])) for i in members]


def _locate(words: list[str], text: str) -> list[int] | None:
    starts, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0:
            return None
        starts.append(start)
        end = start + len(word)
    return starts


def in_batches(
    segments: Iterable[Segment], characters: int = BATCH_CHARACTERS, paused: Callable[[], bool] | None = None
) -> Iterator[list[Segment]]:
    """A batch ends early where the input has `paused`."""
    batch, size = [], 0
    for segment in segments:
        batch.append(segment)
        size += len(segment.text) + CHARACTERS_PER_SEGMENT
        if size >= characters or (paused and paused()):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
