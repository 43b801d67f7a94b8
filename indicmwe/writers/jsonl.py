"""Our JSONL: one object for each line, with its text and MWEs, and whatever else the input's line held."""

from functools import lru_cache
from json.encoder import encode_basestring as quoted

from indicmwe.core.arrays import joined_rows
from indicmwe.core.mwe import Label
from indicmwe.core.segment import Segment
from indicmwe.core.text_lines import detailed, line_numbers, line_texts
from indicmwe.finders.citation import details_of, member_spans
from indicmwe.readers.contexts import Frame, Original
from indicmwe.readers.csv_rows import cells_around
from indicmwe.readers.json_fields import members
from indicmwe.readers.jsonl import NEST_KEY, OUR_KEYS, Record
from indicmwe.tokens.batch import Batch
from indicmwe.writers.contexts import with_texts
from indicmwe.writers.writer import WriteOptions


def write_jsonl(batch: Batch, options: WriteOptions) -> str:
    found = joined_rows(_objects(batch), batch.mwes.firsts.searchsorted(batch.segment_bounds), ", ")
    if any(segment.file_context is not None for segment in detailed(batch.segments)):
        lines = list(map(_in_file_context, batch.segments, found))
    else:
        rows = zip(line_texts(batch.segments), line_numbers(batch.segments), found, strict=True)
        lines = [f'{{"line": {line}, "text": {quoted(text)}, "mwes": [{mwes}]}}\n' for text, line, mwes in rows]
    return without_line_separators("".join(lines))


def without_line_separators(json: str) -> str:
    """JSON allows these three raw, but many programs take them for line ends."""
    return json.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def _objects(batch: Batch) -> list[str]:
    """One for each MWE. They are written out by hand, which is several times as fast as `json.dumps`."""
    if not len(table := batch.mwes):
        return []
    texts, lemmas, kinds = details_of(batch, table)
    moved = with_texts(batch, lambda original: bool(original.separator))
    spans = joined_rows(list(map(_span, member_spans(moved, table))), table.bounds, ", ")
    rows = zip(map(_ends, table.labels.tolist(), kinds), map(quoted, texts), map(quoted, lemmas), spans, strict=True)
    return [f'{head}{text}, "lemma": {lemma}, "spans": [{own}{tail}' for (head, tail), text, lemma, own in rows]


@lru_cache(1 << 14)
def _span(span: tuple[int, int]) -> str:
    return f"[{span[0]}, {span[1]}]"


@lru_cache(1 << 14)
def _ends(label: Label, kind: str) -> tuple[str, str]:
    """What stands before an MWE's text, and after its spans."""
    more = f', "gloss": {quoted(label.gloss)}' if label.gloss else ""
    if label.confidence is not None:
        more += f', "confidence": {label.confidence}'
    head = f'{{"tag": {quoted(label.tag)}, "kind": {quoted(kind)}, "text": '
    return head, f'], "source": {quoted(label.source)}{more}}}'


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
    if not theirs:
        return f"{{{ours}}}\n"
    kept = members(theirs)
    clash = any(key in kept and kept[key].value != value for key, value in (("line", segment.line), ("text", text)))
    if clash or NEST_KEY in kept or ("mwes" in kept and not isinstance(file_context, Record)):
        ours, replaced = f'"{NEST_KEY}": {{{ours}}}', {NEST_KEY}
    else:
        replaced = OUR_KEYS
    others = [theirs[member.key_start : member.end] for key, member in kept.items() if key not in replaced]
    return f"{{{', '.join([*others, ours])}}}\n"
