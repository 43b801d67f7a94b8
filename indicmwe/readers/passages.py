"""Cuts a file of token rows into passages: whole sentences, a read's worth at a time, as code points."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array, bounds_of, code_points, lengths_of, line_bounds
from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE
from indicmwe.core.text_lines import blank_lines
from indicmwe.readers.cells import CellSpans
from indicmwe.readers.contexts import ColumnLayout, Original
from indicmwe.readers.inline import parse_inline
from indicmwe.readers.input_file import MAX_SENTENCE_CHARACTERS, InputFile

T = TypeVar("T")

MAX_SENTENCE_ROWS = 100_000
_MOST_SENTENCES = 10_000  # in a passage, though each be only a blank line
_LONG_SENTENCE = 1_000_000  # characters
_CUT_PER_TAGGED = 100  # characters that take as long to cut as one takes to tag


class Passage:
    """Each line of `text` has its line end. A line is known by its index, and `first_number` is that of line 0."""

    def __init__(self, text: str, first_number: int, sentences: Array | None = None) -> None:
        self.text, self.first_number = text, first_number
        self.codes = code_points(text)
        self.bounds = line_bounds(self.codes)
        self.lines = CellSpans(self.codes, self.bounds[:-1], self.bounds[1:] - 1)
        # (sentences + 1,) lines. Those that follow the last sentence belong to the next passage.
        self.sentences = np.array([0, len(self.lines)]) if sentences is None else sentences

    @classmethod
    def of_sentences(cls, texts: list[str]) -> "Passage":
        passage = cls("".join(texts), 1)
        passage.sentences = passage.bounds.searchsorted(bounds_of(list(map(len, texts))))
        return passage

    def __len__(self) -> int:
        return len(self.sentences) - 1

    def line(self, index: int) -> str:
        return self.text[self.bounds[index] : self.bounds[index + 1] - 1]

    def line_texts(self, lines: Array) -> list[str]:
        return self.lines.take(lines).strings()

    def sentence_texts(self) -> list[str]:
        """Without their last line ends."""
        text = self.text
        return [text[start : stop - 1] for start, stop in pairwise(self.bounds[self.sentences].tolist())]

    def originals(self, word_starts: Array, counts: Array, layout: ColumnLayout | None = None) -> list[Original]:
        """For sentences of so many words each, which start at these offsets in the passage."""
        starts = array("q", (word_starts - self.bounds[self.sentences[:-1]].repeat(counts)).tobytes())
        sentences = zip(self.sentence_texts(), pairwise(bounds_of(counts).tolist()), strict=True)
        return [Original(text, starts[first:stop], "", layout) for text, (first, stop) in sentences]

    def sentence_of(self, lines: Array) -> Array:
        return self.sentences.searchsorted(lines, "right") - 1

    def counts(self, lines: Array) -> Array:
        """How many of these lines, which ascend, each sentence has."""
        return lengths_of(lines.searchsorted(self.sentences))

    def where(self, mask: Array) -> Array:
        """The lines of its sentences that are under a mask of all its lines."""
        return mask[: self.sentences[-1]].nonzero()[0]

    def are_blank(self) -> Array:
        return blank_lines(self.codes, self.bounds)

    def hold(self, *words: str) -> Array:
        """A mask of the lines that hold any of these words."""
        places, find = [], self.text.find
        for word in words:
            end = 0
            while (at := find(word, end)) >= 0:
                places.append(at)
                end = find("\n", at)
        return self.lines_at(np.array(places, np.int64))

    def lines_at(self, offsets: Array) -> Array:
        """A mask of the lines that these offsets lie in."""
        mask = np.zeros(len(self.lines), bool)
        mask[self.lines.ends.searchsorted(offsets)] = True
        return mask

    def part(self, first: int, stop: int) -> "Passage":
        """Of these sentences."""
        if stop - first == len(self):
            return self
        sentences = self.sentences[first : stop + 1]
        start, end = self.bounds[sentences[[0, -1]]]
        return Passage(self.text[start:end], self.first_number + int(sentences[0]), sentences - sentences[0])

    def rewritten(self, lines: Mapping[int, str]) -> "Passage":
        texts = self.text.split("\n")
        for index, line in lines.items():
            texts[index] = line
        return Passage("\n".join(texts), self.first_number, self.sentences)

    def unmarked(
        self, file: InputFile, has_marks: Callable[[str], bool] = lambda _: True
    ) -> tuple["Passage", list[list[MWE]]]:
        """Without inline marks, and the MWEs that they stood for in each sentence."""
        texts, mwes = self.sentence_texts(), []
        for index, line in enumerate((self.sentences[:-1] + self.first_number).tolist()):
            marked = parse_inline(texts[index], line, file) if has_marks(texts[index]) else None
            mwes.append((marked and marked.mwes) or [])
            texts[index] = marked.text if marked else texts[index]
        return Passage("\n".join([*texts, ""]), self.first_number, self.sentences), mwes


def passages(
    texts: Iterable[str], file: InputFile, *closers: str, grouped: Callable[[Passage], Array] | None = None
) -> Iterator[Passage]:
    """`texts` are of whole lines. A sentence ends with a blank line, or with one that holds a closer.

    A format whose sentences may be several such runs of lines has them `grouped` anew, all but the file's last.
    """
    held, more, number = "", "", 1
    for text in chain(filter(None, texts), [""]):
        more += text
        # A long sentence is looked at again only once it has grown by a quarter, which keeps the time linear.
        if text and len(held) > _LONG_SENTENCE and 4 * len(more) < len(held) and not file.paused():
            continue
        jit.expect(len(more) // _CUT_PER_TAGGED)
        held, more = held + more, ""
        passage = Passage(held, number)
        is_last = passage.are_blank() | passage.hold(*closers)
        passage.sentences = np.append(0, is_last.nonzero()[0] + 1)
        error = _cut_before_overlong(passage, file)
        if grouped:
            passage.sentences = grouped(passage)
        if not text and not error and passage.sentences[-1] < len(is_last):
            passage.sentences = np.append(passage.sentences, len(is_last))
        for first in range(0, len(passage), _MOST_SENTENCES):
            yield passage.part(first, min(first + _MOST_SENTENCES, len(passage)))
        if error:
            raise error
        done = int(passage.sentences[-1])
        held, number = held[passage.bounds[done] :], number + done
        del passage  # so that a long sentence's code points are not there twice


def _cut_before_overlong(passage: Passage, file: InputFile) -> InputError | None:
    """The line that ends a sentence does not count, nor do line ends."""
    firsts, stops = passage.sentences, np.append(passage.sentences[1:] - 1, len(passage.lines))
    rows = stops - firsts
    sizes = passage.bounds[stops] - passage.bounds[firsts] - rows
    if not len(overlong := ((rows > MAX_SENTENCE_ROWS) | (sizes > MAX_SENTENCE_CHARACTERS)).nonzero()[0]):
        return None
    passage.sentences = firsts[: overlong[0] + 1]
    limit = f"{MAX_SENTENCE_ROWS:,} rows or {MAX_SENTENCE_CHARACTERS:,} characters"
    cause = f"the sentence is over the limit of {limit}; a blank line ends a sentence"
    return file.error(cause, passage.first_number + int(passage.sentences[-1]))


def up_to_fault(read: Callable[[Passage], T], passage: Passage) -> Iterator[T]:
    """A faulty passage is read again in halves, so that what is reported is its first fault, after all before it."""
    try:
        whole = read(passage)
    except InputError:
        if len(passage) == 1:
            raise
    else:
        yield whole
        return
    for first, stop in pairwise([0, len(passage) // 2, len(passage)]):
        yield from up_to_fault(read, passage.part(first, stop))
