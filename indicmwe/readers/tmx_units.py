"""Both sides of each unit of a TMX translation memory, without their inline codes."""

from collections.abc import Iterable, Iterator

from indicmwe.language.recognition import bundled_codes
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.tmx_scanner import TmxScanner

_ENGLISH = ("en", "eng")

Unit = tuple[int, str, str]  # its line, its text and its English


def read_units(lines: Iterable[str], file: InputFile) -> Iterator[Unit]:
    scanner = _UnitScanner(file)
    yield from scanner.scan(lines)
    if not scanner.has_a_pair:
        raise file.error(f"no <tu> has text in both en and {' or '.join(scanner.wanted)}")


class _UnitScanner(TmxScanner[Unit]):
    def __init__(self, file: InputFile) -> None:
        super().__init__(file)
        self.has_a_pair = False
        self.wanted = (file.options.language.code,) if file.options.language else bundled_codes()
        self._sides: dict[str, list[str]] = {}  # the pieces of this unit's text in each language
        self._pieces: list[str] = []
        self._line, self._after_code = 0, False

    def entered(self, name: str) -> None:
        if name == "tu":
            self._sides, self._line = {}, self.parser.CurrentLineNumber
        elif name == "tuv":
            self._pieces = []
            self._sides.setdefault(self.side, self._pieces)
        self._after_code |= name in ("ph", "ut")  # which may stand for a line break, where bpt and ept only format

    def text(self, text: str) -> None:
        is_glued = self._after_code and self._pieces and not (self._pieces[-1][-1].isspace() or text[0].isspace())
        self._pieces.append(" " + text if is_glued else text)
        self._after_code = False

    def left(self, name: str) -> None:
        if name != "tu":
            return
        if len(ours := [code for code in self.wanted if code in self._sides]) > 1:
            raise self.file.error(f"the unit has sides in {' and '.join(ours)}; choose one with --lang", self._line)
        text, english = (
            next(("".join(self._sides[code]) for code in codes if code in self._sides), "")
            for codes in (ours, _ENGLISH)
        )
        self.has_a_pair |= bool(text and english)
        self.found.append((self._line, text, english))
