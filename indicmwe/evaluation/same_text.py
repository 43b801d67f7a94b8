"""Lines up several annotations of one text, however each file cuts it into lines, sentences and tokens.

Files hold the same text when they have the same letters: all characters but white space and invisible marks,
in any normal form.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np
import regex

from indicmwe.core.arrays import Array, bounds_of, ranges, row_of_each
from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MweTable
from indicmwe.core.segment import BATCH_CHARACTERS, Segment
from indicmwe.readers.conll_rows import Rows
from indicmwe.readers.contexts import Original
from indicmwe.readers.source import Source
from indicmwe.tokens.batch import Batch

_INVISIBLE = regex.compile(r"\p{Cf}+")
_ATTACHED = regex.compile(r"(?<=[\p{L}\p{M}\p{N}])\p{P}++$")


def _letters(text: str) -> str:
    letters = "".join(text.split())
    return unicodedata.normalize("NFD", letters if letters.isprintable() else _INVISIBLE.sub("", letters))


class _Cursor:
    """A place in a file's letters."""

    def __init__(self, source: Source) -> None:
        self.source, self.taken = source, list[Segment]()
        self.segment: Segment | None = None
        self.letters, self.at = "", 0

    def left(self) -> int:
        return len(self.letters) - self.at

    def fill(self) -> None:
        """Read on, unless there are letters left."""
        while not self.left() and (segment := next(self.source.segments, None)) is not None:
            if letters := _letters(segment.text if segment.words is None else "".join(segment.words)):
                self.segment, self.letters, self.at = segment, letters, 0
                self.taken.append(segment)

    def ahead(self, length: int) -> str:
        return self.letters[self.at : self.at + length]

    def place(self) -> tuple[int, str]:
        """The line, and the words from here on, for a message."""
        if self.segment is None:
            return 1, ""
        words = self.segment.words or self.segment.text.split()
        index = int(bounds_of([len(_letters(word)) for word in words])[1:].searchsorted(self.at, "right"))
        return line_of_word(self.segment, min(index, len(words) - 1)), " ".join(words[index : index + 4])[:60]


def line_of_word(segment: Segment, word: int) -> int:
    file_context = segment.file_context
    if isinstance(file_context, Rows):
        return segment.line + [i for i, row in enumerate(file_context.rows) if row.partition("\t")[0].isdigit()][word]
    return segment.line + (
        file_context.text.count("\n", 0, file_context.starts[word]) if isinstance(file_context, Original) else 0
    )


def same_text_batches(sources: Sequence[Source], characters: int = BATCH_CHARACTERS) -> Iterator[list[list[Segment]]]:
    """The segments of each file, in batches that hold the same stretch of the text."""
    cursors, size = [_Cursor(source) for source in sources], 0
    while True:
        for cursor in cursors:
            cursor.fill()
        finished = not any(cursor.left() for cursor in cursors)
        size += _step(cursors)
        if size and (finished or size >= characters) and not any(cursor.left() for cursor in cursors):
            yield [cursor.taken for cursor in cursors]
            for cursor in cursors:
                cursor.taken, size = [], 0
        if finished:
            return


def _step(cursors: list[_Cursor]) -> int:
    """Move all on to the nearest end of a segment."""
    first, length = cursors[0], min(cursor.left() for cursor in cursors)
    for other in cursors[1:]:
        if first.ahead(length) != other.ahead(length) or bool(first.left()) != bool(other.left()):
            raise _mismatch(first, other, length)
    for cursor in cursors:
        cursor.at += length
    return length


def _mismatch(first: _Cursor, other: _Cursor, length: int) -> InputError:
    agreed = sum(takewhile(bool, map(str.__eq__, first.ahead(length), other.ahead(length))))
    first.at, other.at = first.at + agreed, other.at + agreed
    (first_line, expected), (line, found) = first.place(), other.place()
    there = f"{first.source.name}:{first_line}"
    if not found:
        cause = f"the file ends here, but {there} goes on with {expected!r}"
    elif not expected:
        cause = f"the file goes on with {found!r}, but the text ends at {there}"
    else:
        cause = f"the text differs: {found!r} here, {expected!r} at {there}"
    return InputError(cause, other.source.name, line)


def _letter_bounds(batch: Batch) -> Array:
    def lengths(start: int) -> Array:
        return np.array([len(_letters(word)) for word in batch.vocabulary.words[start:]], np.int64)

    return bounds_of(batch.vocabulary.facts(_letter_bounds, lengths)[batch.types])


def _attached_marks(batch: Batch, tokens: Array) -> Array:
    """The letters of punctuation at the end of each (किया।), which is no part of its word."""
    words, closes = batch.vocabulary.words, np.isin(tokens + 1, batch.sentence_bounds).tolist()
    found = (_ATTACHED.search(_letters(words[i])) for i in batch.types[tokens].tolist())
    marks = [match[0] if match else "" for match in found]
    # Within a sentence, a dot is an abbreviation's own.
    return np.array([len(own if last else own.lstrip(".")) for own, last in zip(marks, closes, strict=True)], np.int64)


def project(table: MweTable, source: Batch, target: Batch) -> MweTable:
    """The MWEs of one batch on the tokens of another with the same text. Each token that is touched is a member."""
    if source is target or source.words() == target.words():
        return table
    ours, theirs = _letter_bounds(source), _letter_bounds(target)
    starts, ends = ours[table.members], ours[table.members + 1] - _attached_marks(source, table.members)
    firsts = theirs[1:].searchsorted(starts, "right")
    sizes = np.where(ends > starts, theirs[:-1].searchsorted(ends) - firsts, 0)
    pairs = np.unique(row_of_each(table.bounds).repeat(sizes) * len(target) + ranges(firsts, sizes))
    owners, members = np.divmod(pairs, len(target))
    moved = MweTable(members, bounds_of(np.bincount(owners, minlength=len(table))), table.labels)
    return moved.take(moved.sizes > 0)


def project_mask(mask: Array, source: Batch, target: Batch) -> Array:
    """For each token of `target`, the value that `mask` has where that token starts."""
    return mask[_letter_bounds(source)[1:-1].searchsorted(_letter_bounds(target)[:-1], "right")]
