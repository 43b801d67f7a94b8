"""Reads text with our marks in it; `writers/inline.py` describes them."""

import re
from urllib.parse import unquote

from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment
from indicmwe.readers.contexts import Frame
from indicmwe.readers.input_file import InputFile

_RUN = re.compile(r"⟦([()])⟧|⟦((?:⟦[()]⟧|[^⟦⟧])+)\|([^|⟦⟧\s]+)⟧")
_ESCAPED = re.compile("⟦([()])⟧")
_BRACKET = {"(": "⟦", ")": "⟧"}


def _words(run: re.Match[str]) -> str:
    words = run[2] or run[0]
    return _ESCAPED.sub(lambda escape: _BRACKET[escape[1]], words) if "⟦" in words else words


def unmark(line: str) -> str:
    return _RUN.sub(_words, line) if "⟦" in line else line


def unmark_frame(frame: Frame) -> Frame:
    marked = "⟦" in frame.before or "⟦" in frame.after or "⟦" in frame.whole
    return (
        frame._replace(before=unmark(frame.before), after=unmark(frame.after), whole=unmark(frame.whole))
        if marked
        else frame
    )


def _check_brackets(text: str, number: int, file: InputFile) -> None:
    """A mark that has lost a part would turn into words, and its MWE be lost."""
    rest = _RUN.sub("", text)
    if "⟦" in rest or "⟧" in rest:
        blanked = _RUN.sub(lambda run: " " * len(run[0]), text)
        at = min(blanked.index(bracket) for bracket in "⟦⟧" if bracket in blanked)
        near = text[at : at + 30] if text[at] == "⟦" else text[max(at - 30, 0) : at + 1]
        cause = f"the mark at {near!r} is not whole: expected ⟦words|TAG⟧, or ⟦(⟧ and ⟦)⟧ for a bracket of the text"
        raise file.error(f"{cause}; if the file has no marks, add --from text", number + text.count("\n", 0, at))


def parse_inline(line: str, number: int, file: InputFile) -> Segment:
    if "⟦" not in line and "⟧" not in line:
        return Segment(line, number, mwes=[])
    _check_brackets(line, number, file)
    pieces, length, end = [], 0, 0
    mwes: list[MWE] = []
    numbered: dict[str, list[tuple[int, int]]] = {}
    for match in _RUN.finditer(line):
        words = _words(match)
        pieces += [line[end : match.start()], words]
        start = length + match.start() - end
        length, end = start + len(words), match.end()
        for mark in match[3].split(",") if match[3] else ():
            tag, _, key = mark.partition("#")
            if tag:
                numbered[key] = []
                mwes.append(MWE(unquote(tag), numbered[key]))
            elif key not in numbered:
                raise file.error(f"{mark!r} goes on with an MWE that has not begun", number)
            numbered[key].append((start, length))
    return Segment("".join(pieces) + line[end:], number, mwes=mwes)
