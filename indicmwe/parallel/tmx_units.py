"""Both sides of each unit of a TMX translation memory, without their inline codes."""

from collections.abc import Iterable, Iterator
from xml.parsers import expat

from indicmwe.language.recognition import bundled_codes
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.tmx import MAX_DEPTH, language_code

_ENGLISH = ("en", "eng")
_TEXT_ELEMENTS = ("seg", "hi")

Unit = tuple[int, str, str]  # its line, its text and its English


def read_units(lines: Iterable[str], file: InputFile) -> Iterator[Unit]:
    scanner = _UnitScanner(file)
    for line in lines:
        yield from scanner.feed(line + "\n")
    yield from scanner.feed("", final=True)
    if not scanner.has_a_pair:
        raise file.error(f"no <tu> has text in both en and {' or '.join(scanner.wanted)}")


class _UnitScanner:
    def __init__(self, file: InputFile) -> None:
        self._file, self.has_a_pair = file, False
        self.wanted = (file.options.language.code,) if file.options.language else bundled_codes()
        self._open: list[str] = []
        self._units: list[Unit] = []
        self._sides: dict[str, list[str]] = {}  # the pieces of this unit's text in each language
        self._pieces: list[str] = []
        self._line, self._after_code = 0, False
        parser = self._parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._enter, self._leave
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._text, self._refuse_entity

    def feed(self, text: str, *, final: bool = False) -> list[Unit]:
        try:
            self._parser.Parse(text.encode(), final)
        except expat.ExpatError as error:
            raise self._file.error(f"the XML is not valid: {expat.ErrorString(error.code)}", error.lineno) from error
        done, self._units = self._units, []
        return done

    def _refuse_entity(self, *_: object) -> None:
        raise self._file.error("entity declarations are not allowed in a TMX", self._parser.CurrentLineNumber)

    def _enter(self, name: str, attributes: dict[str, str]) -> None:
        self._open.append(name)
        if len(self._open) > MAX_DEPTH:
            raise self._file.error(f"elements nest over the limit of {MAX_DEPTH}", self._parser.CurrentLineNumber)
        if name == "tu":
            self._sides, self._line = {}, self._parser.CurrentLineNumber
        elif name == "tuv":
            self._pieces = []
            self._sides.setdefault(
                language_code(attributes.get("xml:lang") or attributes.get("lang", "")), self._pieces
            )
        self._after_code |= name in ("ph", "ut")  # which may stand for a line break, where bpt and ept only format

    def _text(self, text: str) -> None:
        if self._open[-1] in _TEXT_ELEMENTS:
            is_glued = self._after_code and self._pieces and not (self._pieces[-1][-1].isspace() or text[0].isspace())
            self._pieces.append(" " + text if is_glued else text)
            self._after_code = False

    def _leave(self, name: str) -> None:
        self._open.pop()
        if name != "tu":
            return
        if len(ours := [code for code in self.wanted if code in self._sides]) > 1:
            raise self._file.error(f"the unit has sides in {' and '.join(ours)}; choose one with --lang", self._line)
        text, english = (
            next(("".join(self._sides[code]) for code in codes if code in self._sides), "")
            for codes in (ours, _ENGLISH)
        )
        self.has_a_pair |= bool(text and english)
        self._units.append((self._line, text, english))
