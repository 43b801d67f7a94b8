"""Writes PARSEME's .cupt, and CoNLL-U with the same marks in its MISC column."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from indicmwe.core.arrays import Array, lengths_of, objects, ranges, row_of_each
from indicmwe.core.bulk import detailed
from indicmwe.core.hashing import distinct_numbers
from indicmwe.core.mwe import numbers_within, tags_by_code
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.core.tagset import seldom_annotated_kind
from indicmwe.finders.citation import lemma_uses, lemmas_of_uses
from indicmwe.language.pos import PosTagset, pos_map
from indicmwe.readers.conll_rows import (
    COLUMNS,
    COUNT_COMMENT,
    ID,
    KINDS_COMMENT,
    LEMMA,
    MISC,
    MISC_KEY,
    NO_SPACE,
    UPOS,
    XPOS,
    Rows,
    text_of,
)
from indicmwe.tokens.batch import Batch
from indicmwe.writers.cells import lemma_cells, pos_cells, word_cells
from indicmwe.writers.flat import Dropped
from indicmwe.writers.sentence_ids import SentenceIds
from indicmwe.writers.utf_8 import Collage
from indicmwe.writers.writer import StreamWriter, WriteOptions, Written

HEADER = f"# global.columns = {' '.join(COLUMNS)}\n"
_PIECES = 4
_UNWRITTEN = ("*", "")  # in CoNLL-U: the marks of a word in no MWE, and in a sentence that is not annotated
_NO_SYNTAX = "\t_\t_\t_\t_\t"
_LINE_BREAKS = "\t\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"
_OLD_MARKS = re.compile(rf"\|{MISC_KEY}[^|]*|^{MISC_KEY}[^|]*\|?")
_seldom_annotated_kind = lru_cache(1 << 14)(seldom_annotated_kind)


class CuptWriter(StreamWriter):
    def __init__(self, options: WriteOptions) -> None:
        super().__init__(_written, options, HEADER)


class ConlluWriter(StreamWriter):
    def __init__(self, options: WriteOptions) -> None:
        super().__init__(_written, options)
        self._ids = SentenceIds()

    def take(self, rendered: tuple[bytes, Dropped]) -> bytes:
        return self._ids.made_unique(super().take(rendered))


def write_cupt(batch: Batch, options: WriteOptions) -> str:
    return _collage(batch, options).text()


def _written(batch: Batch, options: WriteOptions) -> Written:
    return _collage(batch, options).written()


def _collage(batch: Batch, options: WriteOptions) -> Collage:
    """When `converting`, a sentence that came without annotation stays so, and so does an undecided word."""
    marks, conllu = _marks(batch), options.format == "conllu"
    if options.converting:
        marks[batch.undecided(may_be_all=True) & (marks == "*")] = "_"
        unannotated = batch.per_token(np.array([segment.mwes is None for segment in batch.segments], bool))
        marks[unannotated] = "" if conllu else "_"
    given = [isinstance(segment.file_context, Rows) for segment in detailed(batch.segments)]
    kinds = _kind_comments(batch)
    # A segment has a piece for its given rows, and each token has _PIECES for a row that we make.
    segment_starts = _PIECES * batch.segment_bounds + np.arange(len(batch.segment_bounds))
    out = Collage(segment_starts[-1])
    if not given or not all(given):
        _put_own_rows(out, batch, marks, kinds, conllu)
    if any(given):
        out.clear(ranges(segment_starts[:-1][given], lengths_of(segment_starts)[given]))
        out.put(segment_starts[:-1][given], list(_given_sentences(batch, marks, kinds, conllu)))
    return out


def _given_sentences(batch: Batch, marks: Array, kinds: dict[int, str], conllu: bool) -> Iterator[str]:
    names, counts = marks.tolist(), lengths_of(batch.mwes.firsts.searchsorted(batch.segment_bounds)).tolist()
    blanks = batch.readings is not None and any(UNTAGGED in (segment.tags or ()) for segment in batch.segments)
    analyses = _analyses(batch).tolist() if blanks else []
    for segment, count, (first, end) in zip(
        batch.segments, counts, pairwise(batch.segment_bounds.tolist()), strict=True
    ):
        if isinstance(segment.file_context, Rows):
            counted = [f"{COUNT_COMMENT}{count}"] if conllu and first < end and names[first] else []
            counted += [kinds[first]] if first < end and first in kinds else []
            rows = _given_rows(segment, analyses[first:end], names[first:end], conllu)
            yield "\n".join([*_given_comments(segment, conllu), *counted, *rows, "\n" * (first < end)])


def _marks(batch: Batch) -> Array:
    marks, table = np.empty(len(batch), object), batch.mwes
    marks.fill("*")
    if not len(table):
        return marks
    numbers = numbers_within(table, batch.sentence_bounds)
    numbers = objects(list(map(str, range(numbers.max() + 1))))[numbers]
    each = numbers[row_of_each(table.bounds)]
    each[table.bounds[:-1]] += objects([":" + tag.replace(";", ",") for tag in tags_by_code()])[table.tag_codes]
    order = table.members.argsort(kind="stable")
    tokens, each = table.members[order], each[order]
    again = np.diff(tokens, prepend=-1) == 0
    each[again] = ";" + each[again]
    marks[tokens[~again]] = np.add.reduceat(each, (~again).nonzero()[0])
    return marks


def _kind_comments(batch: Batch) -> dict[int, str]:
    """By the first token of each sentence that needs one, so that `evaluate` can tell a term from an error."""
    table = batch.mwes
    kinds = objects(list(map(_seldom_annotated_kind, table.labels.tolist())))
    which, pairs = kinds.nonzero()[0], defaultdict(list)
    firsts = batch.sentence_bounds[batch.sentence_of(table.firsts[which])].tolist()
    numbers = numbers_within(table, batch.sentence_bounds)[which].tolist()
    for first, number, kind in zip(firsts, numbers, kinds[which].tolist(), strict=True):
        pairs[first].append(f"{number}:{kind}")
    return {first: KINDS_COMMENT + " ".join(own) for first, own in pairs.items()}


def _put_own_rows(out: Collage, batch: Batch, marks: Array, kinds: dict[int, str], conllu: bool) -> None:
    """A row's pieces are the comments before it, its ID, its cells up to DEPS, and the rest."""
    firsts, lasts = batch.sentence_bounds[:-1], batch.sentence_bounds[1:] - 1
    at = _PIECES * np.arange(len(batch)) + row_of_each(batch.segment_bounds) + 1
    out.put(at[firsts], list(_own_comments(batch, marks, kinds, conllu)))
    lengths = lengths_of(batch.sentence_bounds)
    ids = [f"{number + 1}\t" for number in range(lengths.max(initial=0))]
    out.put(at + 1, ids, ranges(np.zeros_like(firsts), lengths))
    out.put(at + 2, *_word_columns(batch))

    # Few rows end differently, so each end is coded as a number and spelt once.
    numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    ends, marked = np.full(len(batch), 4 * numbers["*"]), (marks != "*").nonzero()[0]
    ends[marked] = 4 * np.fromiter(map(numbers.__getitem__, marks[marked].tolist()), np.int64, len(marked))
    ends[:-1] += 2 * (batch.starts[1:] == batch.ends[:-1])
    ends[lasts] += 1
    spelt = [
        _last_cells(mark, is_touching, conllu) + line_ends
        for mark in numbers
        for is_touching in (False, True)
        for line_ends in ("\n", "\n\n")
    ]
    out.put(at + 3, spelt, ends)


def _last_cells(mark: str, is_touching: bool, conllu: bool) -> str:
    misc = NO_SPACE if is_touching else "_"
    if not conllu:
        return f"{misc}\t{mark}"
    return misc if mark in _UNWRITTEN else f"{misc}|{MISC_KEY}{mark}".removeprefix("_|")


def _own_comments(batch: Batch, marks: Array, kinds: dict[int, str], conllu: bool) -> Iterator[str]:
    text, firsts, lasts = batch.text, batch.sentence_bounds[:-1], batch.sentence_bounds[1:] - 1
    for character in _LINE_BREAKS:
        text = text.replace(character, " ")
    owners = batch.segment_of(firsts)
    parts = np.arange(1, len(owners) + 1) - owners.searchsorted(owners)
    counts = lengths_of(batch.mwes.firsts.searchsorted(batch.sentence_bounds))
    opening = "# sent_id = " if conllu else "# source_sent_id = . . "
    columns = (owners, parts, batch.starts[firsts], batch.ends[lasts], counts, marks[firsts], firsts)
    segments = list(batch.segments)
    for owner, part, start, end, count, mark, first in zip(*(column.tolist() for column in columns), strict=True):
        segment = segments[owner]
        document = "# newdoc\n" if segment.new_document and part == 1 else ""
        counted = f"{COUNT_COMMENT}{count}\n" if conllu and mark else ""
        counted += f"{kinds[first]}\n" if first in kinds else ""
        yield f"{document}{opening}{segment.line}-{part}\n# text = {text[start:end]}\n{counted}"


def _word_columns(batch: Batch) -> tuple[list[str], Array]:
    """The cells from FORM to DEPS, and which of them each token has."""
    readings, pos = batch.readings, batch.language.pos
    if readings is None or any(segment.tags or segment.lemmas for segment in detailed(batch.segments)):
        return (word_cells(batch) + "\t" + _analyses(batch) + _NO_SYNTAX).tolist(), np.arange(len(batch))

    def describe(uses: Array) -> list[str]:
        words, ids = readings.vocabulary.words, uses // 2
        tags = [f"{upos}\t{xpos}{_NO_SYNTAX}" for upos, xpos in zip(pos.upos, pos.tags, strict=True)]
        lemmas = lemmas_of_uses(readings, batch.language, uses)
        rows = zip(readings.types[ids].tolist(), lemmas, readings.pos[ids].tolist(), strict=True)
        return [f"{words[word]}\t{lemma or '_'}\t{tags[tag]}" for word, lemma, tag in rows]

    firsts, which = distinct_numbers(uses := lemma_uses(batch))
    return readings.on_demand(_word_columns, uses[firsts], describe, ways=2).tolist(), which


@lru_cache(1 << 12)
def _pos_columns(pos: PosTagset, tagset: str | None, tag: str, ours: int) -> str:
    """A given tag is kept. UPOS follows from our tag or, if that is -1, from the given one."""
    if tagset == "ud" and tag in pos_map("ud"):
        return f"\t{tag}\t_"
    if ours < 0 and tagset and tag in pos_map(tagset):
        ours = pos.ids.get(pos_map(tagset)[tag][0], -1)
    return f"\t{pos.upos[ours] if ours >= 0 else '_'}\t{tag}"


def _analyses(batch: Batch) -> Array:
    """Each token's LEMMA, UPOS and XPOS cells."""
    tagsets = batch.per_token(objects([segment.tagset for segment in batch.segments])).tolist()
    ours = [-1] * len(batch) if batch.readings is None else batch.pos.tolist()
    return lemma_cells(batch) + objects(
        list(map(partial(_pos_columns, batch.language.pos), tagsets, pos_cells(batch).tolist(), ours))
    )


def _given_comments(segment: Segment, conllu: bool) -> list[str]:
    """Those of a file in another format are made up to the two that UD, or PARSEME, requires."""
    file_context: Rows = segment.file_context
    comments = [comment for comment in file_context.comments if not comment.startswith((COUNT_COMMENT, KINDS_COMMENT))]
    if not file_context.rows or (file_context.marked and not conllu):
        return comments
    values = {key.strip("# "): value.split() for key, _, value in (comment.partition("=") for comment in comments)}
    name = "_".join(values.get("sent_id") or values.get("source_sent_id", [])[-1:]) or str(segment.line)
    key, value = ("sent_id", name.replace("/", "-")) if conllu else ("source_sent_id", f". . {name}")
    if key not in values:
        comments.append(f"# {key} = {value}")
    if "text" not in values:
        comments.append(f"# text = {text_of(file_context.rows)}")
    return comments


def _given_rows(segment: Segment, analyses: list[str], marks: list[str], conllu: bool) -> list[str]:
    file_context: Rows = segment.file_context
    rows = [row.rpartition("\t")[0] for row in file_context.rows] if file_context.marked else file_context.rows
    had_marks = any(comment.startswith(COUNT_COMMENT) for comment in file_context.comments)
    blanks = bool(analyses) and UNTAGGED in (segment.tags or ())
    if len(rows) == len(marks) and not (conllu or had_marks or blanks):
        return list(map("\t".join, zip(rows, marks, strict=True)))
    out, index, unmarked = [], 0, "_" if set(marks) == {"_"} else "*"
    for row in rows:
        cells, mark = row.split("\t"), unmarked
        if cells[ID].isdigit():
            mark = marks[index]
            if blanks and cells[UPOS] == cells[XPOS] == UNTAGGED:
                cells[LEMMA : XPOS + 1] = analyses[index].split("\t")
            index += 1
        if had_marks:
            cells[MISC] = _OLD_MARKS.sub("", cells[MISC]) or "_"
        if not conllu:
            cells.append(mark)
        elif cells[ID].isdigit() and mark not in _UNWRITTEN:
            cells[MISC] = f"{cells[MISC]}|{MISC_KEY}{mark}".removeprefix("_|")
        out.append("\t".join(cells))
    return out
