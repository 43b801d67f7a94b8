"""Reads our own JSONL."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment
from indicmwe.readers.contexts import place_mwes
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.json_fields import as_object, parse_object
from indicmwe.readers.tagged import SEPARATORS, parse_tagged

NEST_KEY = "indicmwe"  # our keys go under this one where the user's object has a `line` or `text` of its own
OUR_KEYS = {"line", "text", "mwes", "pos_separator"}


class Record(NamedTuple):
    """The file_context of an object of ours that has further keys."""

    line: str


def is_ours(head: list[str]) -> bool:
    lines = [line for line in head if line.strip()][:20]
    records = [(record := as_object(line) or {}).get(NEST_KEY, record) for line in lines if '"mwes"' in line]
    return 2 * sum(isinstance(record, dict) and record.keys() >= {"text", "mwes"} for record in records) > len(lines)


def read_jsonl(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        whole = parse_object(line, number, file)
        try:
            segment = _segment(whole.get(NEST_KEY, whole), number)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            cause = 'expected "text", and "mwes" that each have a "tag" and integer [start, end] "spans" in the text'
            raise file.error(cause, number) from error
        if segment.file_context is None and not whole.keys() <= OUR_KEYS:
            segment.file_context = Record(line)
        yield segment


def _segment(record: dict[str, Any], number: int) -> Segment:
    text, line = _string(record["text"]), record.get("line")
    line = line if type(line) is int else number
    mwes = [mwe_of(entry, len(text)) for entry in record["mwes"]]
    if (separator := record.get("pos_separator")) in tuple(SEPARATORS):
        segment = parse_tagged(text, line, separator)
        segment.mwes = []
        return place_mwes(segment, mwes)
    return Segment(text, line, mwes=mwes)


def mwe_of(entry: dict[str, Any], length: int) -> MWE:
    spans = [(start, end) for start, end in entry["spans"]]
    if not entry["tag"] or not all(type(a) is type(b) is int and 0 <= a < b <= length for a, b in spans):
        raise ValueError(entry)
    details = {key: _string(entry.get(key) or "") for key in ("text", "lemma", "kind", "source", "gloss")}
    confidence = entry.get("confidence")
    return MWE(_string(entry["tag"]), spans, **details, confidence=None if confidence is None else float(confidence))


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value
