"""Our JSONL: one object for each line, with its text and MWEs, and whatever else the input's line held."""

from collections import defaultdict
from functools import lru_cache
from itertools import count, starmap
from json.encoder import encode_basestring as quoted

import numpy as np

from indicmwe.core.arrays import bounds_of, ranges
from indicmwe.core.bulk import file_contexts, line_numbers, line_texts
from indicmwe.core.hashing import distinct_numbers
from indicmwe.core.mwe import Label
from indicmwe.core.segment import Segment
from indicmwe.finders.citation import details_of, member_spans
from indicmwe.readers.contexts import Frame, Original
from indicmwe.readers.csv_rows import cells_around
from indicmwe.readers.json_fields import members
from indicmwe.readers.jsonl import NEST_KEY, OUR_KEYS, Record
from indicmwe.tokens.batch import Batch
from indicmwe.writers.contexts import with_texts
from indicmwe.writers.utf_8 import Collage
from indicmwe.writers.writer import WriteOptions, Written


def write_jsonl(batch: Batch, options: WriteOptions) -> Written:
    if any(context is not None for context in file_contexts(batch.segments)):
        found = _with_mwes(batch, [""], "\n").text().split("\n")
        return without_line_separators("".join(map(_in_file_context, batch.segments, found)))
    rows = zip(line_numbers(batch.segments), map(quoted, line_texts(batch.segments)), strict=True)
    lines = _with_mwes(batch, [f'{{"line": {number}, "text": {text}, "mwes": [' for number, text in rows], "]}\n")
    has_separators = ((codes := lines.codes()) == 0x85).any() or (codes >> 1 == 0x2028 >> 1).any()
    return without_line_separators(lines.text()) if has_separators else lines.written()


def without_line_separators(json: str) -> str:
    """JSON allows these three raw, but many programs take them for line ends."""
    return json.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def _with_mwes(batch: Batch, openings: list[str], closing: str) -> Collage:
    """For each segment its opening, the objects of its MWEs, and the closing."""
    table = batch.mwes
    owners, per_segment = batch.segment_of(table.firsts), table.firsts.searchsorted(batch.segment_bounds)
    # An MWE has six pieces before its members, two for each member, and one after them.
    piece_bounds = bounds_of(7 + 2 * table.sizes)
    segment_starts = piece_bounds[per_segment] + 2 * np.arange(len(per_segment))
    out = Collage(segment_starts[-1])
    out.put(segment_starts[:-1], openings)
    out.put(segment_starts[1:] - 1, [closing])
    if not len(table):
        return out

    at, (texts, lemmas, kinds) = piece_bounds[:-1] + 2 * owners + 1, details_of(batch, table)
    numbers: defaultdict[tuple[Label, str], int] = defaultdict(count().__next__)
    sorts = np.fromiter(map(numbers.__getitem__, zip(table.labels.tolist(), kinds, strict=True)), np.int64, len(table))
    heads, tails = zip(*starmap(_ends, numbers), strict=True)
    out.put(at[1:][owners[1:] == owners[:-1]], [", "])
    out.put(at + 1, heads, sorts)
    out.put(at + 2, list(map(quoted, texts)))
    out.put(at + 3, [', "lemma": '])
    out.put(at + 4, list(map(quoted, lemmas)))
    out.put(at + 5, [', "spans": ['])
    out.put(at + 6 + 2 * table.sizes, tails, sorts)

    starts, ends = member_spans(with_texts(batch, lambda original: bool(original.separator)), table)
    places, has_next = 2 * ranges(np.zeros_like(at), table.sizes) + (at + 6).repeat(table.sizes), np.ones_like(ends)
    has_next[table.bounds[1:] - 1] = 0
    firsts, which = distinct_numbers(starts)
    out.put(places, [f"[{start}, " for start in starts[firsts].tolist()], which)
    firsts, which = distinct_numbers(ends := 2 * ends + has_next)
    out.put(places + 1, [f"{end // 2}]{', ' * (end % 2)}" for end in ends[firsts].tolist()], which)
    return out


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
