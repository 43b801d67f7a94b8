"""Turns a file, or standard input, into lines of text."""

import codecs
import io
import re
import select
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TypeVar, cast

import webencodings

from indicmwe.core.arrays import count_lines
from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.readers.chunks import read_chunks
from indicmwe.readers.tally import Tally

T = TypeVar("T")

MAX_LINE_CHARACTERS = 6_000_000
MAX_MARKED_CHARACTERS = 150_000_000  # of a line that our own output has lengthened, or of Label Studio's export
_SIGNS_OF_OUR_OUTPUT = ("⟦", '"line": ', "|O ", "&#", "# text = ", '"annotations"')
_CARRIAGE_RETURNS = re.compile(r"(?<!\r)\r++\n")
_CHARACTERS_TO_SEE_A_LINE_END = 1 << 16
# Devanagari or Arabic letters in UTF-8, as Windows or a Mac shows them when it takes them for its own code page.
_MOJIBAKE = re.compile(r"à[¤¥].|‡[§•].|[ØÙÚÛ][\x80-\xbf\u0152-\u02dc\u2013-\u2122]")
_OUR_SCRIPTS = re.compile(r"[\u0600-\u0dff]")
# A writer in full flow gets time to fill the pipe again; one that sent a few lines is waiting for the answer.
_BURST_BYTES, _SECONDS_AFTER_BURST, _SECONDS_AFTER_TRICKLE = 4000, 0.1, 0.002
_INVALID = "\udfff"  # stands for invalid bytes until they are counted; no valid bytes decode to it
codecs.register_error("indicmwe", lambda error: (_INVALID, cast(UnicodeDecodeError, error).end))


def display_name(path: StrPath) -> str:
    return "<stdin>" if str(path) == "-" else str(path)


def is_stream(path: StrPath) -> bool:
    """Standard input, or anything else that exists and is no plain file, and so cannot be read twice."""
    return str(path) == "-" or (Path(path).exists() and not Path(path).is_file())


def read_lines(path: StrPath) -> Iterator[str]:
    """Lines without their ends. Compression and UTF-16 are known by their first bytes.

    Only LF and CRLF end a line, or CR in a file that has next to none of those, as Excel for the Mac saves it.
    """
    return iter(Lines(path))


def over_the_limit(name: str, line: int) -> InputError:
    return InputError(f"the line is over the limit of {MAX_LINE_CHARACTERS:,} characters", name, line)


def one_by_one(groups: Iterable[Iterable[T]], waiting: deque[T]) -> Iterator[T]:
    """What has come but has not been taken is `waiting`, where others can look at it and add to it."""
    for group in groups:
        waiting.extend(group)
        while waiting:
            yield waiting.popleft()


class Lines:
    """The same for a corpus, which may come through a pipe, hold our marks, or have invalid bytes to be replaced.

    `errors` is None for a command that has no `--errors`. With `marked`, the caller checks the length of the text.
    """

    def __init__(self, path: StrPath, errors: str | None = None, *, marked: bool = False) -> None:
        self._path, self._errors, self._marked = path, errors, marked
        self.name = display_name(path)
        self.tally = Tally(self.name)
        self._done = 0  # the number of lines that have been cut
        self._blocks = (text for text, _ in self.blocks())
        self._waiting: deque[str] = deque()
        self._pipe: io.BufferedReader | None = None  # while there may be more to come through it
        self._last_size = 0

    def __iter__(self) -> Iterator[str]:
        return one_by_one((text.split("\n")[:-1] for text in self._blocks), self._waiting)

    def rest(self) -> Iterator[str]:
        """The lines that have not been taken one by one, as texts of many, each with its line end."""
        while self._waiting or (text := next(self._blocks, None)) is not None:
            if self._waiting:
                text = "\n".join([*self._waiting, ""])
                self._waiting.clear()
            yield text or ""

    def paused(self, is_enough: Callable[[Iterable[str]], bool] = any) -> bool:
        """Whether to go on would be to wait for whoever writes into the pipe.

        `is_enough` says whether the lines that have come are enough for a reader's next segment.
        """
        while self._pipe and not is_enough(self._waiting):
            if self._is_dry(self._pipe):
                return True
            if len(self._waiting) > _CHARACTERS_TO_SEE_A_LINE_END:  # a flood of blank lines is no pause
                break
            self._waiting.extend(next(self._blocks, "").split("\n")[:-1])
        return False

    def _is_dry(self, pipe: io.BufferedReader) -> bool:
        in_flow = self._last_size >= _BURST_BYTES
        try:
            if select.select([pipe], [], [], _SECONDS_AFTER_BURST if in_flow else _SECONDS_AFTER_TRICKLE)[0]:
                return False
        except OSError:  # Windows cannot ask a pipe
            return not in_flow
        self._last_size = 0
        return True

    def blocks(self) -> Iterator[tuple[str, int]]:
        """For each read, the whole lines that it has brought, each with its line end, and their count."""
        rest: list[str] = []  # the pieces of a line whose end is yet to come
        size, limit = 0, MAX_LINE_CHARACTERS
        for text in _with_plain_line_ends(self._texts()):
            end = text.rfind("\n") + 1
            first = text[: text.index("\n")] if end else text
            size += len(first)
            if size > limit:
                if not (self._marked and any(map("".join([*rest, first]).__contains__, _SIGNS_OF_OUR_OUTPUT))):
                    raise over_the_limit(self.name, self._done + 1)
                if size > (limit := MAX_MARKED_CHARACTERS):
                    raise over_the_limit(self.name, self._done + 1)
            if end:
                yield self._counted("".join([*rest, text[:end]]))
                rest, size, limit = [text[end:]], len(text) - end, MAX_LINE_CHARACTERS
            else:
                rest.append(text)
                yield "", 0
        if size:
            yield self._counted("".join([*rest, "\n"]))

    def _counted(self, text: str) -> tuple[str, int]:
        if self._errors == "replace" and _INVALID in text:
            for number, line in enumerate(text.split("\n"), self._done + 1):
                if _INVALID in line:
                    self.tally.add("with invalid bytes, which were replaced by U+FFFD", number)
            text = text.replace(_INVALID, "\ufffd")
        self._done += (count := count_lines(text))
        return text, count

    def _texts(self) -> Iterator[str]:
        decode = webencodings.IncrementalDecoder("utf-8", "indicmwe" if self._errors == "replace" else "strict").decode
        try:
            with _opened(self._path) as file:
                chunks, packed = read_chunks(file, self.name)
                self._pipe = file if is_stream(self._path) and not packed else None
                for index, chunk in enumerate(chunks):
                    self._last_size = len(chunk)
                    text = decode(chunk, final=not index and chunk.isascii())  # else it waits to see a whole BOM
                    if not index:
                        _check_not_garbled(text, self.name)
                    yield text
                self._pipe = None
                yield decode(b"", final=True)
        except UnicodeDecodeError as error:
            line = self._done + 1 + error.object[: error.start].decode(error.encoding, "ignore").count("\n")
            cause = f"invalid bytes for {error.encoding.upper()} (0x{error.object[error.start]:02x})"
            remedy = ", or go on with --errors replace" if self._errors else ""
            raise InputError(f"{cause}; save the file as UTF-8{remedy}", self.name, line) from error
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", self.name) from error


def _opened(path: StrPath) -> AbstractContextManager[io.BufferedReader]:
    return nullcontext(cast(io.BufferedReader, sys.stdin.buffer)) if str(path) == "-" else Path(path).open("rb")


def _with_plain_line_ends(texts: Iterator[str]) -> Iterator[str]:
    """A lone CR among lines that end in LF is part of its line, or two files of a pair would fall out of step."""
    held, ends_in_cr = "", None
    for text in texts:
        text, held = held + text, ""
        if ends_in_cr is None and "\n" not in text and len(text) < _CHARACTERS_TO_SEE_A_LINE_END:
            text, held = "", text
        elif "\r" in text:
            end = max(len(text.rstrip("\r")), len(text) - 10)  # an LF may follow
            text, held = _CARRIAGE_RETURNS.sub("\n", text[:end]), text[end:]
        if ends_in_cr is None and text:
            ends_in_cr = text.count("\r") > 10 * text.count("\n")
        yield text.replace("\r", "\n") if ends_in_cr else text
    yield held.replace("\r", "\n") if ends_in_cr is not False else ""


def _check_not_garbled(text: str, name: str) -> None:
    if not _OUR_SCRIPTS.search(text) and len(found := _MOJIBAKE.findall(text)) > max(len(text) / 50, 2):
        cause = f"the text is mojibake ({''.join(found[:3])!r}): UTF-8 that some program read in another encoding"
        line = text.count("\n", 0, text.index(found[0])) + 1
        raise InputError(f"{cause} and saved again; go back to the original, or repair it with ftfy", name, line)
