"""One side of a TMX translation memory. Each stretch of text in a `<seg>`, between its inline codes, is a segment."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import partial

from indicmwe.core.segment import Segment
from indicmwe.language.recognition import bundled_codes
from indicmwe.readers.contexts import Frame
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.tmx_scanner import TmxScanner, language_code

MAX_MARKUP_BYTES = 30_000_000
_ROOT = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+(?:<!DOCTYPE\s+tmx|<tmx)\b", re.DOTALL)
_LANGUAGE = re.compile(r"""<tuv\b[^>]{0,500}?lang\s*=\s*["']([^"']*)""")
_ENTITY = re.compile(r"&#?\w+;")


def looks_like_tmx(head: list[str]) -> bool:
    return bool(_ROOT.match("\n".join(head)[:20_000]))


def read_tmx(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    present = {language_code(code) for code in _LANGUAGE.findall("\n".join(file.head))} & set(bundled_codes())
    if len(present) > 1 and not file.options.language:
        raise file.error(f"the TMX has sides in {' and '.join(sorted(present))}; choose one with --lang")
    yield from _SideScanner(file).scan(lines)


def _escape(table: dict[int, str], text: str) -> str:
    return text.translate(table) if any(chr(code) in text for code in table) else text


class _SideScanner(TmxScanner[Segment]):
    """The bytes around the text are kept as they came."""

    def __init__(self, file: InputFile) -> None:
        super().__init__(file)
        self._language = file.options.language.code if file.options.language else None
        self._pending, self._done = bytearray(), 0  # the bytes that are in no segment yet, and where they start
        self._in_cdata = False
        self._pieces: list[str] = []  # of the text being read
        self._start = self._line = 0
        parser = self.parser
        parser.CommentHandler = parser.ProcessingInstructionHandler = parser.SkippedEntityHandler = self._end_text
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_cdata

    def feed(self, block: bytearray, *, final: bool = False) -> list[Segment]:
        self._pending += block
        segments = super().feed(block, final=final)
        if len(self._pending) > MAX_MARKUP_BYTES:
            cause = f"over the limit of {MAX_MARKUP_BYTES:,} bytes without the end of a segment to tag"
            raise self.file.error(cause, self.parser.CurrentLineNumber)
        if not final:  # the last segment waits, to carry the end of the file
            self.found = segments[-1:]
            return segments[:-1]
        if not segments:
            wanted = self._language or " or ".join(bundled_codes())
            raise self.file.error(f"no <tuv> with xml:lang {wanted} holds any text")
        last = segments[-1]
        last.file_context = last.file_context._replace(after=self._pending.decode())
        return segments

    def entered(self, name: str) -> None:
        self._end_text()
        if not self._language and self.side in bundled_codes():
            self._language = self.side

    def left(self, name: str) -> None:
        self._end_text()

    def text(self, text: str) -> None:
        if self.side == self._language:
            if not self._pieces:
                self._start, self._line = self.parser.CurrentByteIndex, self.parser.CurrentLineNumber
            self._pieces.append(text)

    def _toggle_cdata(self) -> None:
        self._end_text()
        self._in_cdata = not self._in_cdata

    def _end_text(self, *_: object) -> None:
        if not self._pieces:
            return
        start, end = self._start - self._done, self.parser.CurrentByteIndex - self._done
        table = {}
        if not self._in_cdata:  # a character that the file writes as an entity is written so again
            entities = _ENTITY.findall(self._pending[start:end].decode())
            table = {
                ord(c): entity for entity in entities if len(c := html.unescape(entity)) == 1 and c not in "⟦⟧|#,_"
            }
            table = {ord("&"): "&amp;", ord("<"): "&lt;", **table}
        frame = Frame("tmx", self._pending[:start].decode(), "", partial(_escape, table))
        self.found.append(Segment("".join(self._pieces), self._line, file_context=frame))
        del self._pending[:end]
        self._done += end
        self._pieces = []
