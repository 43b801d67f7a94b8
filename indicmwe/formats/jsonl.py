"""Our JSONL: one object for each line, with its text and MWEs, and whatever else the input's line held."""

from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring as quoted
from typing import Any, NamedTuple

from indicmwe.core.batch import Batch
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment
from indicmwe.formats.carriers import Frame, Original, place_mwes, with_texts
from indicmwe.formats.json_fields import as_object, members, parse_object
from indicmwe.formats.reading import Reading
from indicmwe.formats.tagged import SEPARATORS, parse_tagged
from indicmwe.text.citation import mwes_by_segment

_NEST = "indicmwe"  # our keys go under this one where the user's object has a `line` or `text` of its own
_KEYS = {"line", "text", "mwes", "pos_separator"}


class Record(NamedTuple):
    """The carrier of an object of ours that has further keys."""

    line: str


def write_jsonl(batch: Batch) -> str:
    found = mwes_by_segment(batch)
    if (moved := with_texts(batch, lambda original: bool(original.separator))) is not batch:
        found = _with_spans_of(moved, found)
    lines = [
        f'{{"line": {segment.line}, "text": {quoted(segment.text)}, "mwes": [{_objects(mwes)}]}}\n'
        if segment.carrier is None
        else _with_carrier(segment, _objects(mwes))
        for segment, mwes in zip(batch.segments, found, strict=True)
    ]
    # JSON allows these three raw, but many programs take them for line ends.
    return "".join(lines).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def _with_spans_of(batch: Batch, found: list[list[MWE]]) -> list[list[MWE]]:
    tokens = batch.mwes.members
    origin = batch.offsets[batch.segment_of(tokens)]
    spans = zip((batch.starts[tokens] - origin).tolist(), (batch.ends[tokens] - origin).tolist(), strict=True)
    return [[mwe._replace(spans=[next(spans) for _ in mwe.spans]) for mwe in mwes] for mwes in found]


def _objects(mwes: list[MWE]) -> str:
    return ", ".join(map(_object, mwes))


def _object(mwe: MWE) -> str:
    """Written out by hand, which is several times as fast as `json.dumps`."""
    tag, spans, text, lemma, kind, source, gloss, confidence = mwe
    more = f', "gloss": {quoted(gloss)}' if gloss else ""
    if confidence is not None:
        more += f', "confidence": {confidence}'
    return (
        f'{{"tag": {quoted(tag)}, "kind": {quoted(kind)}, "text": {quoted(text)}, "lemma": {quoted(lemma)}, '
        f'"spans": [{", ".join([f"[{start}, {end}]" for start, end in spans])}], "source": {quoted(source)}{more}}}'
    )


def _with_carrier(segment: Segment, mwes: str) -> str:
    carrier, text, more, theirs = segment.carrier, segment.text, "", ""
    if isinstance(carrier, Original) and carrier.separator:
        text, more = carrier.text, f', "pos_separator": {quoted(carrier.separator)}'
    elif isinstance(carrier, Frame) and carrier.format == "tsv":
        cells = carrier.around(text)[:-1].split("\t")
        more = f', "columns": [{", ".join(map(quoted, cells))}]'
    elif isinstance(carrier, Frame) and carrier.format == "jsonl":
        theirs = carrier.around(text)
    elif isinstance(carrier, Record):
        theirs = carrier.line
    ours = f'"line": {segment.line}, "text": {quoted(text)}, "mwes": [{mwes}]{more}'
    kept = members(theirs)
    clash = any(key in kept and kept[key].value != value for key, value in (("line", segment.line), ("text", text)))
    if clash or _NEST in kept or ("mwes" in kept and not isinstance(carrier, Record)):
        ours, replaced = f'"{_NEST}": {{{ours}}}', {_NEST}
    else:
        replaced = _KEYS
    others = [theirs[member.key_start : member.end] for key, member in kept.items() if key not in replaced]
    return f"{{{', '.join([*others, ours])}}}\n"


def is_ours(head: list[str]) -> bool:
    lines = [line for line in head if line.strip()][:20]
    records = [(record := as_object(line) or {}).get(_NEST, record) for line in lines if '"mwes"' in line]
    return 2 * sum(isinstance(record, dict) and record.keys() >= {"text", "mwes"} for record in records) > len(lines)


def read_jsonl(lines: Iterable[str], reading: Reading) -> Iterator[Segment]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        whole = parse_object(line, number, reading)
        try:
            segment = _segment(whole.get(_NEST, whole), number)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            cause = 'expected "text", and "mwes" that each have a "tag" and [start, end] "spans" within the text'
            raise reading.error(cause, number) from error
        if segment.carrier is None and not whole.keys() <= _KEYS:
            segment.carrier = Record(line)
        yield segment


def _segment(record: dict[str, Any], number: int) -> Segment:
    text, line = _string(record["text"]), record.get("line")
    line = line if type(line) is int else number
    mwes = [_mwe(entry, len(text)) for entry in record["mwes"]]
    if (separator := record.get("pos_separator")) in tuple(SEPARATORS):
        segment = parse_tagged(text, line, separator)
        segment.mwes = []
        return place_mwes(segment, mwes)
    return Segment(text, line, mwes=mwes)


def _mwe(entry: dict[str, Any], length: int) -> MWE:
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
