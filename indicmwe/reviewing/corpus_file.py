"""The reviewed corpus. Its file is the only record, and is replaced whole at each decision."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.readers.conll import read_conll
from indicmwe.readers.conll_rows import ID, Rows
from indicmwe.readers.input_file import InputFile, ReadOptions
from indicmwe.readers.lines import read_lines
from indicmwe.readers.tally import Tally
from indicmwe.reviewing.disk import replace_file
from indicmwe.reviewing.sentences import DONE, STARTED, Annotation, Mark, Sentence, digest, key_of, with_marks
from indicmwe.tokens.batch import Batch
from indicmwe.writers.cupt import HEADER, write_cupt
from indicmwe.writers.writer import WriteOptions

# Of a started sentence: those that still await a decision, each as `3,5:MWE_C_N`, `3,4:MWE_C_N:term` and the like.
SUGGESTIONS = "# suggested_mwes ="
_SUGGESTION = re.compile(r"(\d{1,6}(?:,\d{1,6})*):([^\s:]+)(?::(\S+))?")
_UNDECIDED, _NO_MWE = "_", "*"


class Reviewed(NamedTuple):
    segment: Segment
    annotation: Annotation
    block: bytes  # its lines in the file
    has_suggestions: bool  # False for a sentence that another program left undecided

    @property
    def version(self) -> str:
        return digest(self.block)


class CorpusFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.sentences: dict[str, Reviewed] = {}  # by their keys, in the order of the file
        self._tail = b""  # comments after the last sentence
        self._stamp: tuple[int, ...] | None = None
        self.refresh()

    def refresh(self) -> None:
        """Take in what another program has changed. If the file has gone, the next decision writes all of it again."""
        if not self.path.exists() or (stamp := self._current_stamp()) == self._stamp:
            return
        sentences, tail, repeats = {}, b"", Counter[str]()
        for reviewed in self._parse(list(read_lines(self.path))):
            if not reviewed.segment.words:
                tail = reviewed.block
                continue
            key = key_of(reviewed.segment.words)
            sentences[f"{key}+{repeats[key]}" if repeats[key] else key] = reviewed
            repeats[key] += 1
        self.sentences, self._tail, self._stamp = sentences, tail, stamp

    def _current_stamp(self) -> tuple[int, ...]:
        status = self.path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _parse(self, lines: list[str]) -> list[Reviewed]:
        name = str(self.path)
        for number, line in enumerate(lines, 1):
            if line.startswith("# global.columns") and line.split() != HEADER.split():
                raise InputError("it has columns of its own, which would be lost; name another output", name, number)
        file = InputFile(name, lines[:1000], ReadOptions(), True, Tally(name))
        return [_reviewed(segment, name) for part in read_conll(["\n".join([*lines, ""])], file) for segment in part]

    def draft(self, segment: Segment, annotation: Annotation, analyse: Callable[[list[Segment]], Batch]) -> Reviewed:
        """The sentence as it would be read back."""
        (reviewed,) = self._parse([HEADER.strip(), *_lines(segment, annotation, analyse)])
        return reviewed

    def change(self, changes: Mapping[str, Reviewed | None]) -> None:
        """All of them or none. None takes a sentence out."""
        sentences = {key: one for key, one in {**self.sentences, **changes}.items() if one}
        replace_file(self.path, b"".join([HEADER.encode(), *(one.block for one in sentences.values()), self._tail]))
        self.sentences, self._stamp = sentences, self._current_stamp()

    def as_sentences(self, keys: Iterable[str] | None = None) -> list[Sentence]:
        return [Sentence(key, self.sentences[key].segment) for key in (self.sentences if keys is None else keys)]


def _is_token(row: str) -> bool:
    return row.split("\t", 1)[ID].isdigit()


def _lines(segment: Segment, annotation: Annotation, analyse: Callable[[list[Segment]], Batch]) -> list[str]:
    is_done = annotation.status == DONE
    decided = [mark for mark in annotation.marks if mark.decided or is_done]
    batch = analyse([replace(with_marks(segment, decided), new_document=False)])
    batch.mwes = batch.annotated_mwes()
    lines = write_cupt(batch, WriteOptions("cupt")).strip("\n").split("\n")
    comments = [line for line in lines if line.startswith("#") and not line.startswith(SUGGESTIONS)]
    rows = [line for line in lines if not line.startswith("#")]
    if is_done:
        return comments + rows
    suggested = [mark for mark in annotation.marks if not mark.decided]
    cleared = set(annotation.cleared).difference(*(mark.members for mark in suggested))
    for token, index in enumerate([i for i, row in enumerate(rows) if _is_token(row)]):
        if token not in cleared and rows[index].endswith(f"\t{_NO_MWE}"):
            rows[index] = rows[index].removesuffix(_NO_MWE) + _UNDECIDED
    return [*comments, " ".join([SUGGESTIONS, *map(_as_suggestion, suggested)]), *rows]


def _as_suggestion(mark: Mark) -> str:
    return ":".join(filter(None, (",".join(str(member + 1) for member in mark.members), quote(mark.tag), mark.kind)))


def _reviewed(segment: Segment, source: str) -> Reviewed:
    lines: Rows = segment.file_context
    if not lines.marked:
        raise InputError("expected a reviewed corpus, with a column of MWEs; name another output", source, segment.line)
    cells, starts = [row.rpartition("\t")[2].strip() for row in lines.rows if _is_token(row)], segment.starts or []
    marks = [
        Mark(tuple(bisect_left(starts, start) for start, _ in mwe.spans), mwe.tag, mwe.kind, decided=True)
        for mwe in segment.mwes or ()
    ]
    comment = next((comment for comment in lines.comments if comment.startswith(SUGGESTIONS)), None)
    for numbers, tag, kind in _SUGGESTION.findall(comment or ""):
        members = tuple(sorted({int(number) - 1 for number in numbers.split(",")}))
        if members[0] >= 0 and members[-1] < len(cells):  # unless rows were deleted by hand
            marks.append(Mark(members, unquote(tag), kind))
    annotation = Annotation(DONE, tuple(sorted(marks)))
    if comment or _UNDECIDED in cells:
        cleared = tuple(token for token, cell in enumerate(cells) if cell == _NO_MWE)
        annotation = annotation._replace(status=STARTED, cleared=cleared)
    block = "\n".join([*lines.comments, *lines.rows, "\n"]).encode(errors="backslashreplace")
    return Reviewed(segment, annotation, block, bool(comment))
