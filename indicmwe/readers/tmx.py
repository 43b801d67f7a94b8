"""One side of a TMX translation memory. Each stretch of text in a `<seg>`, between its inline codes, is a segment."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from xml.parsers import expat

from indicmwe.core.segment import Segment
from indicmwe.language.recognition import bundled_codes, bundled_languages
from indicmwe.readers.contexts import Frame
from indicmwe.readers.input_file import InputFile

MAX_DEPTH = 100
MAX_MARKUP_BYTES = 30_000_000
_BLOCK_BYTES = 1 << 18
_ROOT = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+(?:<!DOCTYPE\s+tmx|<tmx)\b", re.DOTALL)
_LANGUAGE = re.compile(r"""<tuv\b[^>]{0,500}?lang\s*=\s*["']([^"']*)""")
_DECLARED_ENCODING = re.compile(r"""(^<\?xml[^>]*encoding\s*=\s*["'])(?!(?i:utf-8))[^"']*""")
_ENTITY = re.compile(r"&#?\w+;")
_TEXT_ELEMENTS = ("seg", "hi")  # the others in a segment hold formatting codes


def looks_like_tmx(head: list[str]) -> bool:
    return bool(_ROOT.match("\n".join(head)[:20_000]))


@lru_cache(256)
def language_code(name: str) -> str:
    """The code for hi, HI-in, ur_PK or urd; romanised text is another language."""
    if "latn" in name.lower():
        return ""
    code = re.split("[-_]", name.lower())[0]
    return next((one.code for one in bundled_languages() if code in one.grammar["other_codes"].split()), code)


def read_tmx(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    present = {language_code(code) for code in _LANGUAGE.findall("\n".join(file.head))} & set(bundled_codes())
    if len(present) > 1 and not file.options.language:
        raise file.error(f"the TMX has sides in {' and '.join(sorted(present))}; choose one with --lang")
    scanner = _Scanner(file)
    block = bytearray()
    for number, line in enumerate(lines, 1):
        block += (_DECLARED_ENCODING.sub(r"\1UTF-8", line) if number == 1 else line).encode() + b"\n"
        if len(block) > _BLOCK_BYTES:
            yield from scanner.feed(block)
            block.clear()
    yield from scanner.feed(block, final=True)


def _escape(table: dict[int, str], text: str) -> str:
    return text.translate(table) if any(chr(code) in text for code in table) else text


class _Scanner:
    """Expat checks the XML and says where the text is; the bytes around it are kept as they came."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._language = file.options.language.code if file.options.language else None
        self._pending, self._done = bytearray(), 0  # the bytes that are in no segment yet, and where they start
        self._open: list[str] = []
        self._wanted = self._in_cdata = False
        self._pieces: list[str] = []  # of the text being read
        self._start = self._line = 0
        self._segments: list[Segment] = []
        parser = self._parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._enter, self._leave
        parser.CharacterDataHandler = self._text
        parser.CommentHandler = parser.ProcessingInstructionHandler = parser.SkippedEntityHandler = self._end_text
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_cdata
        parser.EntityDeclHandler = self._refuse_entity

    def feed(self, block: bytearray, *, final: bool = False) -> list[Segment]:
        self._pending += block
        try:
            self._parser.Parse(bytes(block), final)
        except expat.ExpatError as error:
            raise self._file.error(f"the XML is not valid: {expat.ErrorString(error.code)}", error.lineno) from error
        if len(self._pending) > MAX_MARKUP_BYTES:
            cause = f"over the limit of {MAX_MARKUP_BYTES:,} bytes without the end of a segment to tag"
            raise self._file.error(cause, self._parser.CurrentLineNumber)
        if not final:  # the last segment waits, to carry the end of the file
            ready, self._segments = self._segments[:-1], self._segments[-1:]
            return ready
        if not self._segments:
            raise self._file.error(
                f"no <tuv> with xml:lang {self._language or ' or '.join(bundled_codes())} holds any text"
            )
        last = self._segments[-1]
        last.file_context = last.file_context._replace(after=self._pending.decode())
        return self._segments

    def _refuse_entity(self, *_: object) -> None:
        raise self._file.error("entity declarations are not allowed in a TMX", self._parser.CurrentLineNumber)

    def _enter(self, name: str, attributes: dict[str, str]) -> None:
        self._end_text()
        self._open.append(name)
        if len(self._open) > MAX_DEPTH:
            raise self._file.error(f"elements nest over the limit of {MAX_DEPTH}", self._parser.CurrentLineNumber)
        if name == "tuv":
            language = language_code(attributes.get("xml:lang") or attributes.get("lang", ""))
            self._language = self._language or (language if language in bundled_codes() else None)
            self._wanted = language == self._language

    def _leave(self, name: str) -> None:
        self._end_text()
        self._open.pop()

    def _toggle_cdata(self) -> None:
        self._end_text()
        self._in_cdata = not self._in_cdata

    def _text(self, text: str) -> None:
        if self._wanted and self._open[-1] in _TEXT_ELEMENTS:
            if not self._pieces:
                self._start, self._line = self._parser.CurrentByteIndex, self._parser.CurrentLineNumber
            self._pieces.append(text)

    def _end_text(self, *_: object) -> None:
        if not self._pieces:
            return
        start, end = self._start - self._done, self._parser.CurrentByteIndex - self._done
        table = {}
        if not self._in_cdata:  # a character that the file writes as an entity is written so again
            entities = _ENTITY.findall(self._pending[start:end].decode())
            table = {
                ord(c): entity for entity in entities if len(c := html.unescape(entity)) == 1 and c not in "⟦⟧|#,_"
            }
            table = {ord("&"): "&amp;", ord("<"): "&lt;", **table}
        frame = Frame("tmx", self._pending[:start].decode(), "", partial(_escape, table))
        self._segments.append(Segment("".join(self._pieces), self._line, file_context=frame))
        del self._pending[:end]
        self._done += end
        self._pieces = []
