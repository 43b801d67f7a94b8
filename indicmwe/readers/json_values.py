"""Streams the items of a JSON array, or values that follow one another, however they are spread over lines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from indicmwe.readers.input_file import InputFile
from indicmwe.readers.lines import MAX_MARKED_CHARACTERS

_BETWEEN = re.compile(r"[\s,\[\]]*")
_CHARACTERS_AT_ONCE = 1 << 18
_decode_at = json.JSONDecoder().raw_decode


def json_values(lines: Iterable[str], file: InputFile) -> Iterator[tuple[int, Any]]:
    """Each with the line that it starts in."""
    lines, text, line, depth = iter(lines), "", 1, 0
    # Twice as much is read whenever a value is still unfinished, which keeps the time linear.
    while more := _at_least(lines, max(len(text), _CHARACTERS_AT_ONCE)):
        text, at = text + more, 0
        while True:
            between = _BETWEEN.match(text, at)[0]  # type: ignore[index]
            at, line = at + len(between), line + between.count("\n")
            depth += between.count("[") - between.count("]")
            if not (decoded := _decoded(text, at, line, file)):
                break
            yield line, decoded[0]
            line, at = line + text.count("\n", at, decoded[1]), decoded[1]
        if len(text := text[at:]) > MAX_MARKED_CHARACTERS:
            raise file.error(f"the item is over the limit of {MAX_MARKED_CHARACTERS:,} characters", line)
    if text or depth:
        raise file.error("the JSON is cut short; export it again", line - (not text))


def _decoded(text: str, at: int, line: int, file: InputFile) -> tuple[Any, int] | None:
    """None if the value goes on beyond the text."""
    try:
        return _decode_at(text, at)
    except json.JSONDecodeError as error:
        if error.pos == len(text):
            return None
        cause = "the JSON is cut short; export it again" if error.pos == len(text) - 1 else f"invalid JSON: {error.msg}"
        raise file.error(cause, line + text.count("\n", at, error.pos)) from error
    except (RecursionError, ValueError) as error:
        raise file.error("the JSON is nested too deeply, or has too long a number", line) from error


def _at_least(lines: Iterator[str], size: int) -> str:
    """Whole lines, so that no string or number is cut."""
    taken = []
    for line in lines:
        taken += [line, "\n"]
        if (size := size - len(line) - 1) <= 0:
            break
    return "".join(taken)
