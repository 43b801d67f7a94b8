"""One side of a TMX translation memory. Each stretch of text in a `<seg>`, between its inline codes, is a segment."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import partial
from xml.parsers import expat

from indicmwe.core.segment import Segment
from indicmwe.formats.carriers import Frame
from indicmwe.formats.reading import Reading
from indicmwe.text.language import LANGUAGES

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


def _language_of(code: str) -> str:
    """Of hi, HI-in, ur_PK or urd; romanised text is another language."""
    code = code.lower()
    return "" if "latn" in code else {"hin": "hi", "urd": "ur"}.get(base := re.split("[-_]", code)[0], base)


def read_tmx(lines: Iterable[str], reading: Reading) -> Iterator[Segment]:
    present = {_language_of(code) for code in _LANGUAGE.findall("\n".join(reading.head))} & set(LANGUAGES)
    if len(present) > 1 and not reading.options.language:
        raise reading.error("the TMX has both a Hindi and an Urdu side; choose one with --lang")
    scanner = _Scanner(reading)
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

    def __init__(self, reading: Reading) -> None:
        self._reading, self._language = reading, reading.options.language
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
            raise self._reading.error(f"the XML is not valid: {expat.ErrorString(error.code)}", error.lineno) from error
        if len(self._pending) > MAX_MARKUP_BYTES:
            cause = f"over the limit of {MAX_MARKUP_BYTES:,} bytes without the end of a Hindi or Urdu segment"
            raise self._reading.error(cause, self._parser.CurrentLineNumber)
        if not final:  # the last segment waits, to carry the end of the file
            ready, self._segments = self._segments[:-1], self._segments[-1:]
            return ready
        if not self._segments:
            raise self._reading.error(f"no <tuv> with xml:lang {self._language or 'hi or ur'} holds any text")
        last = self._segments[-1]
        last.carrier = last.carrier._replace(after=self._pending.decode())
        return self._segments

    def _refuse_entity(self, *_: object) -> None:
        raise self._reading.error("entity declarations are not allowed in a TMX", self._parser.CurrentLineNumber)

    def _enter(self, name: str, attributes: dict[str, str]) -> None:
        self._end_text()
        self._open.append(name)
        if len(self._open) > MAX_DEPTH:
            raise self._reading.error(f"elements nest over the limit of {MAX_DEPTH}", self._parser.CurrentLineNumber)
        if name == "tuv":
            language = _language_of(attributes.get("xml:lang") or attributes.get("lang", ""))
            self._language = self._language or (language if language in LANGUAGES else None)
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
        self._segments.append(Segment("".join(self._pieces), self._line, carrier=frame))
        del self._pending[:end]
        self._done += end
        self._pieces = []
