"""Reads the JSONL of doccano's sequence labelling projects, with or without relations."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from indicmwe.core.segment import Segment
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.json_fields import as_object, parse_object
from indicmwe.readers.regions import Region, Relation, mwes_of

_SPAN_KEYS = ("entities", "label", "labels")
_EXPECTED = 'expected "text", and "entities" that each have a "start_offset", an "end_offset" and a "label"'


def looks_like_doccano(head: list[str]) -> bool:
    lines = [line for line in head if line.strip()]
    if not lines or not lines[0].lstrip().startswith("{"):
        return False
    records = [record for line in lines if (record := as_object(line)) and isinstance(_spans(record), list)]
    if 2 * sum("text" in record for record in records) <= len(lines):
        return False
    if first := next(filter(None, map(_spans, records)), None):
        return "start_offset" in first[0] if isinstance(first[0], dict) else _is_triple(first[0])
    return not {"relations", "Comments"}.isdisjoint(records[0])


def _spans(record: dict[str, Any]) -> Any:
    return next((record[key] for key in _SPAN_KEYS if key in record), None)


def _is_triple(span: object) -> bool:
    return isinstance(span, list) and list(map(type, span)) == [int, int, str]


def read_doccano(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        record = parse_object(line, number, file)
        try:
            text, own_line = record["text"], record.get("line")
            if not isinstance(text, str) or not isinstance(spans := _spans(record), list):
                raise TypeError(record)
            links = [Relation(one["from_id"], one["to_id"], [one["type"]]) for one in record.get("relations") or ()]
            mwes = mwes_of(text, list(map(_region, spans)), links, partial(file.tally.add, line=number), utf_16=True)
        except (KeyError, TypeError) as error:
            raise file.error(_EXPECTED, number) from error
        except ValueError as error:
            raise file.error(str(error), number) from error
        yield Segment(text, own_line if type(own_line) is int else number, mwes=mwes)


def _region(span: Any) -> Region:
    if _is_triple(span):
        return Region(None, *span)
    if not isinstance(span, dict):
        raise TypeError(span)
    return Region(span.get("id"), span["start_offset"], span["end_offset"], span["label"])
