"""Writes PARSEME's .cupt, and CoNLL-U with the same marks in its MISC column."""

import numpy as np

from indicmwe.core.arrays import Array, code_points, lengths_of, ranges
from indicmwe.core.bulk import Categories, detailed, file_contexts, line_numbers, new_documents
from indicmwe.core.hashing import distinct_numbers
from indicmwe.finders.citation import lemma_uses, lemmas_of_uses
from indicmwe.readers.conll_rows import COLUMNS, NO_SPACE, Rows
from indicmwe.tokens.batch import Batch
from indicmwe.writers.cells import analysis_cells, word_cells
from indicmwe.writers.collage import Collage
from indicmwe.writers.cupt_marks import marks_of, misc_with_mark, mwe_comments
from indicmwe.writers.flat import Dropped
from indicmwe.writers.given_rows import given_rows
from indicmwe.writers.sentence_ids import SentenceIds
from indicmwe.writers.utf_8 import are_line_breaks_or_controls
from indicmwe.writers.writer import StreamWriter, WriteOptions, Written

HEADER = f"# global.columns = {' '.join(COLUMNS)}\n"
_NO_SYNTAX = "\t_\t_\t_\t_\t"
_LINE_BREAKS = "\t\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"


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
    marks, conllu = marks_of(batch, options), options.format == "conllu"
    are_given = [isinstance(context, Rows) for context in file_contexts(batch.segments)]
    ways = [way for way, is_needed in ((_own_rows, not all(are_given)), (given_rows, any(are_given))) if is_needed]
    collages = [way(batch, marks, conllu) for way in ways]
    if len(collages) == 1:
        return collages[0][0]
    mixed, texts = Collage(len(are_given)), [collage.texts(bounds) for collage, bounds in collages]
    mixed.put(np.arange(len(are_given)), [texts[is_given][i] for i, is_given in enumerate(are_given)])
    return mixed


def _own_rows(batch: Batch, marks: Categories, conllu: bool) -> tuple[Collage, Array]:
    """With the bounds of each segment's places. A row has three: its ID, its cells up to DEPS, and the rest.

    So have the comments before a sentence: up to its text, the text, and what follows.
    """
    firsts, lasts = batch.sentence_bounds[:-1], batch.sentence_bounds[1:] - 1
    bounds = 3 * (batch.segment_bounds + batch.sentence_bounds.searchsorted(batch.segment_bounds))
    out, lengths = Collage(bounds[-1]), lengths_of(batch.sentence_bounds)
    openings, within = 3 * (firsts + np.arange(len(firsts))), ranges(np.zeros_like(firsts), lengths)
    out.put(openings, _before_texts(batch, conllu))
    out.put_spans(openings + 1, _on_one_line(batch.text), batch.starts[firsts], batch.ends[lasts])
    out.put(openings + 2, ("\n" + mwe_comments(batch, marks, conllu)).tolist())

    at = (openings + 3).repeat(lengths) + 3 * within
    out.put(at, [f"{number + 1}\t" for number in range(lengths.max(initial=0))], within)
    out.put(at + 1, *_word_columns(batch))
    ends = 4 * marks.numbers
    ends[:-1] += 2 * (batch.starts[1:] == batch.ends[:-1])
    ends[lasts] += 1
    cells = [_last_cells(mark, misc, conllu) for mark in marks.names for misc in ("_", NO_SPACE)]
    out.put(at + 2, [last + line_ends for last in cells for line_ends in ("\n", "\n\n")], ends)
    return out, bounds


def _last_cells(mark: str, misc: str, conllu: bool) -> str:
    return misc_with_mark(misc, mark) if conllu else f"{misc}\t{mark}"


def _before_texts(batch: Batch, conllu: bool) -> list[str]:
    owners = batch.segment_of(batch.sentence_bounds[:-1])
    parts = np.arange(1, len(owners) + 1) - owners.searchsorted(owners)
    lines, are_new = line_numbers(batch.segments), new_documents(batch.segments)
    opening = "# sent_id = " if conllu else "# source_sent_id = . . "
    openings = opening, "# newdoc\n" + opening
    rows = zip(owners.tolist(), parts.tolist(), strict=True)
    return [f"{openings[are_new[owner] and part == 1]}{lines[owner]}-{part}\n# text = " for owner, part in rows]


def _on_one_line(text: str) -> Array:
    codes = code_points(text)
    places = are_line_breaks_or_controls(codes).nonzero()[0]
    codes[places[(codes[places, None] == code_points(_LINE_BREAKS)).any(1)]] = ord(" ")
    return codes


def _word_columns(batch: Batch) -> tuple[list[str], Array]:
    """The cells from FORM to DEPS, and which of them each token has."""
    readings, pos = batch.readings, batch.language.pos
    if readings is None or any(segment.tags or segment.lemmas for segment in detailed(batch.segments)):
        return (word_cells(batch) + "\t" + analysis_cells(batch) + _NO_SYNTAX).tolist(), np.arange(len(batch))

    def describe(uses: list[int]) -> list[str]:
        words, ids = readings.vocabulary.words, np.array(uses) // 2
        tags = [f"{upos}\t{xpos}{_NO_SYNTAX}" for upos, xpos in zip(pos.upos, pos.tags, strict=True)]
        lemmas = lemmas_of_uses(readings, batch.language, uses)
        rows = zip(readings.types[ids].tolist(), lemmas, readings.pos[ids].tolist(), strict=True)
        return [f"{words[word]}\t{lemma or '_'}\t{tags[tag]}" for word, lemma, tag in rows]

    firsts, which = distinct_numbers(uses := lemma_uses(batch))
    return readings.on_demand(_word_columns, uses[firsts], describe, ways=2).tolist(), which
