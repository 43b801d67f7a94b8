"""Our JSONL: one object for each line, with its text and MWEs, and whatever else the input's line held."""

from collections import defaultdict
from functools import lru_cache
from itertools import count
from json.encoder import encode_basestring as quoted

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, code_points, distinct, ranges
from indicmwe.core.bulk import file_contexts, line_numbers
from indicmwe.core.hashing import distinct_numbers
from indicmwe.core.mwe import Label, distinct_labels
from indicmwe.core.segment import Segment
from indicmwe.core.word_text import WordText
from indicmwe.finders.kinds import kind_table
from indicmwe.finders.results import details_of, token_edges
from indicmwe.readers.contexts import Frame, Original
from indicmwe.readers.csv_rows import cells_around
from indicmwe.readers.json_fields import members
from indicmwe.readers.jsonl import NEST_KEY, OUR_KEYS, Record
from indicmwe.tokens.batch import Batch
from indicmwe.writers.collage import Collage
from indicmwe.writers.contexts import with_texts
from indicmwe.writers.utf_8 import are_line_breaks_or_controls
from indicmwe.writers.writer import WriteOptions, Written


def write_jsonl(batch: Batch, options: WriteOptions) -> Written:
    out, bounds = _with_mwes(batch)
    if any(context is not None for context in file_contexts(batch.segments)):
        return without_line_separators("".join(map(_in_file_context, batch.segments, out.texts(bounds))))
    out.put(bounds[:-1], [f'{{"line": {number}, "text": "' for number in line_numbers(batch.segments)])
    _put_escaped(out, bounds[:-1] + 1, WordText(code_points(batch.text), batch.offsets))
    out.put(bounds[:-1] + 2, ['", "mwes": ['])
    out.put(bounds[1:] - 1, ["]}\n"])
    return out.written()


def without_line_separators(json: str) -> str:
    """JSON allows these three raw, but many programs take them for line ends."""
    return json.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def _escaped(text: str) -> str:
    return without_line_separators(quoted(text)[1:-1])


def _put_escaped(out: Collage, places: Array, texts: WordText) -> None:
    """Few hold anything to escape."""
    out.put(places, texts)
    mask = are_line_breaks_or_controls(texts.codes) | (texts.codes == ord('"')) | (texts.codes == ord("\\"))
    mask[texts.ends] = False
    odd = distinct(texts.word_at(mask.nonzero()[0]))
    out.put(places[odd], list(map(_escaped, texts.take(odd))))


def _with_mwes(batch: Batch) -> tuple[Collage, Array]:
    """With the bounds of each segment's places: three free ones, those of its MWEs, and a last free one."""
    table = batch.mwes
    owners, per_segment = batch.segment_of(table.firsts), table.firsts.searchsorted(batch.segment_bounds)
    # An MWE has five places before its members, two for each member, and one after them.
    mwe_bounds = bounds_of(6 + 2 * table.sizes)
    bounds = mwe_bounds[per_segment] + 4 * np.arange(len(per_segment))
    out = Collage(bounds[-1])
    if not len(table):
        return out, bounds

    at, (texts, lemmas, kinds) = mwe_bounds[:-1] + 4 * owners + 3, details_of(batch, table)
    (labels, label_numbers), kind_names = distinct_labels(table), kind_table(batch.language).names
    # What stands before an MWE's text depends on its tag, its kinds, and whether it is the first of its segment.
    sort_of: defaultdict[tuple[str, str], int] = defaultdict(count().__next__)
    sorts = np.array([sort_of[label.tag, label.kind] for label in labels])[label_numbers]
    follows = np.append(False, owners[1:] == owners[:-1])
    firsts, which = distinct_numbers(2 * (sorts * len(kind_names) + kinds) + follows)
    heads = table.labels[firsts].tolist(), kind_names[kinds[firsts]].tolist(), follows[firsts].tolist()
    out.put(at, list(map(_head, *heads)), which)
    _put_escaped(out, at + 1, texts)
    out.put(at + 2, ['", "lemma": "'])
    _put_escaped(out, at + 3, WordText.of_lines(lemmas))
    given_lemmas, tails = zip(*map(_lemma_and_tail, labels), strict=True)
    has_lemma = np.array(list(map(bool, given_lemmas)))[label_numbers]
    out.put(at[has_lemma] + 3, given_lemmas, label_numbers[has_lemma])
    out.put(at + 4, ['", "spans": ['])
    out.put(at + 5 + 2 * table.sizes, tails, label_numbers)
    _put_spans(out, at + 5, batch)
    return out, bounds


def _put_spans(out: Collage, at: Array, batch: Batch) -> None:
    table, edges = batch.mwes, token_edges(with_texts(batch, lambda original: bool(original.separator)))
    starts, ends = edges.take(table.members, 0).T.astype(np.int64)
    places, has_next = 2 * ranges(np.zeros_like(at), table.sizes) + at.repeat(table.sizes), np.ones_like(ends)
    has_next[table.bounds[1:] - 1] = 0
    firsts, which = distinct_numbers(starts)
    out.put(places, [f"[{start}, " for start in starts[firsts].tolist()], which)
    firsts, which = distinct_numbers(ends := 2 * ends + has_next)
    out.put(places + 1, [f"{end // 2}]{', ' * (end % 2)}" for end in ends[firsts].tolist()], which)


def _head(label: Label, kind: str, follows: bool) -> str:
    return f'{", " * follows}{{"tag": "{_escaped(label.tag)}", "kind": "{_escaped(label.kind or kind)}", "text": "'


@lru_cache(1 << 14)
def _lemma_and_tail(label: Label) -> tuple[str, str]:
    """Its own lemma, if any, and what stands after an MWE's spans."""
    more = f', "gloss": "{_escaped(label.gloss)}"' if label.gloss else ""
    if label.confidence is not None:
        more += f', "confidence": {label.confidence}'
    return _escaped(label.lemma), f'], "source": "{_escaped(label.source)}"{more}}}'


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
