"""Walks the XML of a TMX translation memory, for whichever reader makes something of its text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar
from xml.parsers import expat

from indicmwe.language.recognition import bundled_languages
from indicmwe.readers.input_file import InputFile

T = TypeVar("T")

MAX_DEPTH = 100
_BLOCK_BYTES = 1 << 18
_DECLARED_ENCODING = re.compile(r"""(^<\?xml[^>]*encoding\s*=\s*["'])(?!(?i:utf-8))[^"']*""")
_TEXT_ELEMENTS = ("seg", "hi")  # the others in a segment hold formatting codes


@lru_cache(256)
def language_code(name: str) -> str:
    """The code for hi, HI-in, ur_PK or urd; romanised text is another language."""
    if "latn" in name.lower():
        return ""
    code = re.split("[-_]", name.lower())[0]
    return next((one.code for one in bundled_languages() if code in one.grammar["other_codes"].split()), code)


class TmxScanner(Generic[T]):
    """Expat checks the XML. A reader is told of each element and of the segments' text, and fills `found`."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.found: list[T] = []
        self.side = ""  # the language of the latest <tuv>
        self._open: list[str] = []
        parser = self.parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._enter, self._leave
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._characters, self._refuse_entity

    def entered(self, name: str) -> None:
        raise NotImplementedError

    def left(self, name: str) -> None:
        raise NotImplementedError

    def text(self, text: str) -> None:
        raise NotImplementedError

    def scan(self, lines: Iterable[str]) -> Iterator[T]:
        block = bytearray()
        for number, line in enumerate(lines, 1):
            block += (_DECLARED_ENCODING.sub(r"\1UTF-8", line) if number == 1 else line).encode() + b"\n"
            if len(block) > _BLOCK_BYTES:
                yield from self.feed(block)
                block.clear()
        yield from self.feed(block, final=True)

    def feed(self, block: bytearray, *, final: bool = False) -> list[T]:
        """What was found in it."""
        try:
            self.parser.Parse(bytes(block), final)
        except expat.ExpatError as error:
            raise self.file.error(f"the XML is not valid: {expat.ErrorString(error.code)}", error.lineno) from error
        found, self.found = self.found, []
        return found

    def _refuse_entity(self, *_: object) -> None:
        raise self.file.error("entity declarations are not allowed in a TMX", self.parser.CurrentLineNumber)

    def _enter(self, name: str, attributes: dict[str, str]) -> None:
        self._open.append(name)
        if len(self._open) > MAX_DEPTH:
            raise self.file.error(f"elements nest over the limit of {MAX_DEPTH}", self.parser.CurrentLineNumber)
        if name == "tuv":
            self.side = language_code(attributes.get("xml:lang") or attributes.get("lang", ""))
        self.entered(name)

    def _leave(self, name: str) -> None:
        self._open.pop()
        self.left(name)

    def _characters(self, text: str) -> None:
        if self._open[-1] in _TEXT_ELEMENTS:
            self.text(text)
