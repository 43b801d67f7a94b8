"""One field of the user's JSONL. The rest of each line is kept as it was typed."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import Any, NamedTuple

from indicmwe.core.segment import Segment
from indicmwe.readers.contexts import Frame, framed_segment
from indicmwe.readers.input_file import InputFile, likely_sides, pick_side

_KEY = re.compile(r'\s*[{,]\s*("(?:[^"\\]|\\.)*+")\s*:\s*')
_ITEM = re.compile(r"\s*[\[,]\s*")
_ESCAPED_MARK = re.compile(r"\\\\|\\u(27e[67])")
_RAW_LETTER = re.compile(r"[^\x00-\x7f⟦⟧]")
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
        value, end = _decode_at(line) if line[:1] == "{" else (None, -1)
        if end != len(line):  # only then is it worth looking for white space
            value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def parse_object(line: str, number: int, file: InputFile) -> dict[str, Any]:
    if (value := as_object(line)) is None:
        found = "a JSON array; `jq -c '.[]'` makes JSONL of it" if line.lstrip().startswith("[") else repr(line[:40])
        raise file.error(f"expected one JSON object on each line, found {found}", number)
    return value


def text_fields(head: list[str], *, lists: bool = True) -> dict[str, str]:
    """The text of each string field in these lines, by its dotted name. The items of a list have the list's name."""
    texts = defaultdict(list)
    pending: list[tuple[str, Any]] = [("", as_object(line)) for line in reversed(head[:200])]
    while pending:
        name, value = pending.pop()
        if isinstance(value, str):
            texts[name[1:]].append(value)
        elif isinstance(value, dict):
            pending += [(f"{name}.{key}", inner) for key, inner in reversed(value.items())]
        elif isinstance(value, list) and lists:
            pending += [(name, item) for item in reversed(value)]
    return {name: " ".join(values) for name, values in texts.items()}


def _field_name(file: InputFile) -> str:
    fields, name = text_fields(file.head), file.options.field
    if not fields or name in fields:
        return name or "text"
    if not name:  # a text is preferred to the list of its tokens
        plain = text_fields(file.head, lists=False)
        return pick_side(plain if likely_sides(plain, file) else fields, file, "field", "--field")
    if inner := {key: text for key, text in fields.items() if key.startswith(name + ".")}:
        return pick_side(inner, file, "field", "--field")
    raise file.error(f"no text field is named {name!r}; choose from {', '.join(list(fields)[:10])}", 1)


def read_field(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    """A list of single words is the tokens of one sentence; in any other list each text is a segment.

    Blank lines, and objects that have no text in the field, pass through whole.
    """
    name = _field_name(file)
    key = f'"{name}"'
    for number, line in enumerate(lines, 1):
        record = as_object(line) or (parse_object(line, number, file) if line.strip() else {})
        if isinstance(text := record.get(name), str) and (span := _usual_span(line, key, text)):
            yield _segment(line, number, text, *span)
        elif not (found := _find(line, name, 0) if record else []):
            if line.strip():
                file.tally.add(f"without text in the field {name!r}, passed over", number)
            yield Segment("", number, file_context=Frame("jsonl", line, "\n"))
        elif len(found) == 1:
            yield _segment(line, number, found[0].value, found[0].start, found[0].end)
        else:
            yield from _list_segments(line, number, found)


def _usual_span(line: str, key: str, text: str) -> tuple[int, int] | None:
    """The usual line needs no second parsing: its key stands just once, and only its text has escapes."""
    before, found, rest = line.partition(key)
    if not found or key in rest or (gap := rest.find('"')) < 0:
        return None
    start = len(before) + len(key) + gap
    if "\\" not in line:
        return start, start + len(text) + 2
    if "\\" in before or rest[:gap].strip() != ":":
        return None
    end = _decode_at(line, start)[1]
    return None if "\\" in line[end:] else (start, end)


def _segment(line: str, number: int, text: str, start: int, end: int) -> Segment:
    has_escapes = end - start - 2 > len(text)
    escape = _escape if not has_escapes and "\x80" <= text < "⟦" else _escape_like(line, start, end)
    frame = "jsonl", line[: start + 1], line[end - 1 :] + "\n", escape, "\t", "", escape is _escape and not has_escapes
    return framed_segment(text, number, frame)


def _list_segments(line: str, number: int, found: list[Member]) -> Iterator[Segment]:
    gaps = [line[one.end - 1 : following.start + 1] for one, following in pairwise(found)]
    before, after = line[: found[0].start + 1], line[found[-1].end - 1 :] + "\n"
    words = [text.value for text in found]
    if len(set(gaps)) == 1 and gaps[0][1:-1].strip() == "," and " ".join(words).split() == words:
        escape = _escape_like(line, found[0].start, found[-1].end)
        segment = Segment.of_words(words, number)
        segment.file_context = Frame("jsonl", before, after, partial(_escape_tokens, escape, gaps[0]))
        yield segment
        return
    for index, (text, opening) in enumerate(zip(found, [before, *gaps], strict=True)):
        closing = after if index == len(gaps) else ""
        frame = Frame(
            "jsonl", opening, closing, _escape_like(line, text.start, text.end), whole="{}" if index else line
        )
        yield Segment(text.value, number, file_context=frame)


def _find(line: str, name: str, at: int) -> list[Member]:
    """The strings of this name in the object that starts here."""
    found = members(line, at)
    outer, inner = (name, "") if name in found else name.partition(".")[::2]
    if outer not in found:
        return []
    if isinstance(found[outer].value, str):
        return [] if inner else [found[outer]]
    strings, pending = [], [found[outer]]
    while pending:
        member = pending.pop()
        if isinstance(member.value, list):
            pending += reversed(_items(line, member))
        elif isinstance(member.value, dict) and inner:
            strings += _find(line, inner, member.start)
        elif isinstance(member.value, str) and not inner:
            strings.append(member)
    return strings


def _items(line: str, array: Member) -> list[Member]:
    items, at = [], array.start
    while array.value and (match := _ITEM.match(line, at)):
        value, at = _decode_at(line, match.end())
        items.append(Member(value, match.end(), match.end(), at))
    return items


def _escape_like(line: str, start: int, end: int) -> Callable[[str], str]:
    return _escape if _RAW_LETTER.search(line, start, end) else _escape_to_ascii


def _escape_tokens(escape: Callable[[str], str], gap: str, text: str) -> str:
    return gap.join(map(escape, text.split(" ")))


def _escape(text: str) -> str:
    return encode_basestring(text)[1:-1]


def _escape_to_ascii(text: str) -> str:
    """Inline marks stay as they are, so that they can be taken out without parsing the line."""
    escaped = encode_basestring_ascii(text)[1:-1]
    if "\\" in text:  # which may stand before the letters of an escape
        return _ESCAPED_MARK.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[0], escaped)
    return escaped.replace("\\u27e6", "⟦").replace("\\u27e7", "⟧")
