"""One field of the user's JSONL. The rest of each line is kept as it was typed."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import Any, NamedTuple

from indicmwe.core.segment import Segment
from indicmwe.readers.contexts import Frame
from indicmwe.readers.input_file import InputFile, pick_side

_KEY = re.compile(r'\s*[{,]\s*("(?:[^"\\]|\\.)*+")\s*:\s*')
_NOT_MARKS = re.compile("[^⟦⟧]+")
_decode_at = json.JSONDecoder().raw_decode


class Member(NamedTuple):
    value: Any
    key_start: int
    start: int  # of the value
    end: int


def members(line: str, at: int = 0) -> dict[str, Member]:
    """Those of the valid JSON object that starts here."""
    found = {}
    while match := _KEY.match(line, at):
        value, at = _decode_at(line, match.end())
        found[json.loads(match[1]) if "\\" in match[1] else match[1][1:-1]] = Member(
            value, match.start(1), match.end(), at
        )
    return found


def as_object(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def parse_object(line: str, number: int, file: InputFile) -> dict[str, Any]:
    if (value := as_object(line)) is None:
        raise file.error(f"expected one JSON object on each line, found {line[:40]!r}", number)
    return value


def text_fields(head: list[str]) -> dict[str, str]:
    """The text of each string field in these lines, by its dotted name."""
    texts = defaultdict(list)
    pending = [("", as_object(line) or {}) for line in reversed(head[:200])]
    while pending:
        prefix, record = pending.pop()
        for key, value in record.items():
            if isinstance(value, str):
                texts[prefix + key].append(value)
            elif isinstance(value, dict):
                pending.append((f"{prefix}{key}.", value))
    return {name: " ".join(values) for name, values in texts.items()}


def read_field(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    """Blank lines, and objects in which the field is missing or no string, pass through whole."""
    fields = text_fields(file.head)
    name = file.options.field or (pick_side(fields, file, "field", "--field") if fields else "text")
    if fields and name not in fields:
        raise file.error(f"no text field is named {name!r}; choose from {', '.join(list(fields)[:10])}", 1)
    for number, line in enumerate(lines, 1):
        member = _find(line, name, 0) if line.strip() and parse_object(line, number, file) else None
        if member is None or not isinstance(member.value, str):
            yield Segment("", number, file_context=Frame("jsonl", line, "\n"))
            continue
        escape = (
            _escape_to_ascii if line[member.start : member.end].replace("⟦", "").replace("⟧", "").isascii() else _escape
        )
        frame = Frame("jsonl", line[: member.start + 1], line[member.end - 1 :] + "\n", escape)
        yield Segment(member.value, number, file_context=frame)


def _find(line: str, name: str, at: int) -> Member | None:
    found = members(line, at)
    if name in found:
        return found[name]
    outer, _, inner = name.partition(".")
    return _find(line, inner, found[outer].start) if outer in found and isinstance(found[outer].value, dict) else None


def _escape(text: str) -> str:
    return encode_basestring(text)[1:-1]


def _escape_to_ascii(text: str) -> str:
    """Inline marks stay as they are, so that they can be taken out without parsing the line."""
    return _NOT_MARKS.sub(lambda match: encode_basestring_ascii(match[0])[1:-1], text)
