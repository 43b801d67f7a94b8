"""Our JSONL: one object for each line, with its text and MWEs, and whatever else the input's line held."""

from collections.abc import Iterator
from json.encoder import encode_basestring as quoted

from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment
from indicmwe.finders.citation import mwes_by_segment
from indicmwe.readers.contexts import Frame, Original
from indicmwe.readers.csv_rows import cells_around
from indicmwe.readers.json_fields import members
from indicmwe.readers.jsonl import NEST_KEY, OUR_KEYS, Record
from indicmwe.tokens.batch import Batch
from indicmwe.writers.contexts import with_texts
from indicmwe.writers.writer import WriteOptions


def write_jsonl(batch: Batch, options: WriteOptions) -> str:
    found = mwes_by_segment(batch)
    if (moved := with_texts(batch, lambda original: bool(original.separator))) is not batch:
        found = _with_spans_of(moved, found)
    lines = [
        f'{{"line": {segment.line}, "text": {quoted(segment.text)}, "mwes": [{_objects(mwes)}]}}\n'
        if segment.file_context is None
        else _in_file_context(segment, _objects(mwes))
        for segment, mwes in zip(batch.segments, found, strict=True)
    ]
    # JSON allows these three raw, but many programs take them for line ends.
    return "".join(lines).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def _with_spans_of(batch: Batch, found: Iterator[list[MWE]]) -> Iterator[list[MWE]]:
    tokens = batch.mwes.members
    origin = batch.offsets[batch.segment_of(tokens)]
    spans = zip((batch.starts[tokens] - origin).tolist(), (batch.ends[tokens] - origin).tolist(), strict=True)
    return ([mwe._replace(spans=[next(spans) for _ in mwe.spans]) for mwe in mwes] for mwes in found)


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


def _in_file_context(segment: Segment, mwes: str) -> str:
    file_context, text, more, theirs = segment.file_context, segment.text, "", ""
    if isinstance(file_context, Original) and file_context.separator:
        text, more = file_context.text, f', "pos_separator": {quoted(file_context.separator)}'
    elif isinstance(file_context, Frame) and file_context.format in ("tsv", "csv"):
        cells = cells_around(file_context, text)
        more = f', "columns": [{", ".join(map(quoted, cells))}]'
    elif isinstance(file_context, Frame) and file_context.format == "jsonl":
        theirs = file_context.whole or file_context.around(text)
    elif isinstance(file_context, Record):
        theirs = file_context.line
    ours = f'"line": {segment.line}, "text": {quoted(text)}, "mwes": [{mwes}]{more}'
    kept = members(theirs)
    clash = any(key in kept and kept[key].value != value for key, value in (("line", segment.line), ("text", text)))
    if clash or NEST_KEY in kept or ("mwes" in kept and not isinstance(file_context, Record)):
        ours, replaced = f'"{NEST_KEY}": {{{ours}}}', {NEST_KEY}
    else:
        replaced = OUR_KEYS
    others = [theirs[member.key_start : member.end] for key, member in kept.items() if key not in replaced]
    return f"{{{', '.join([*others, ours])}}}\n"
