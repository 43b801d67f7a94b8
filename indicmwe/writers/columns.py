"""Writes token columns: BIO, the paper's `NN/MWE_C_N`, and its Type I, II and III training files for CRF++."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from indicmwe.core.arrays import Array, objects
from indicmwe.readers.columns import SPACED_LABEL
from indicmwe.readers.contexts import Original
from indicmwe.tokens.batch import Batch
from indicmwe.writers.cells import interleave, lemma_cells, pos_cells, word_cells
from indicmwe.writers.flat import Dropped, token_labels
from indicmwe.writers.writer import WriteOptions

_PREFIXES, _SUFFIXES = range(1, 5), range(1, 8)
_AFFIXES = [*(f"prefix{n}" for n in _PREFIXES), *(f"suffix{n}" for n in _SUFFIXES)]
TRAINING_COLUMNS = {
    "type1": ["word", "length"],
    "type2": ["word", *_AFFIXES, "length"],
    "type3": ["word", *_AFFIXES, "length", "root"],
}


def write_bio(batch: Batch, options: WriteOptions) -> tuple[str, Dropped]:
    labels, dropped = token_labels(batch, "O", "B-", "I-")
    return _write(batch, labels, lambda: [word_cells(batch), "\t", pos_cells(batch), "\t"], bio=True), dropped


def write_columns(batch: Batch, options: WriteOptions) -> tuple[str, Dropped]:
    suffixes, dropped = token_labels(batch, "", "/", "/")
    return _write(batch, pos_cells(batch) + suffixes, lambda: [word_cells(batch), "\t"], bio=False), dropped


def _write(batch: Batch, labels: Array, others: Callable[[], list[Array | str]], *, bio: bool) -> str:
    """A file that came as columns keeps them all."""
    given = [
        isinstance(segment.file_context, Original) and bool(segment.file_context.columns) for segment in batch.segments
    ]
    columns = [] if all(given) else [*others(), labels, _line_ends(batch)]
    cells, names = interleave(*columns) if columns else [], labels.tolist()
    if not any(given):
        return "".join(cells)
    return "".join(
        _relabel(segment.file_context, names[first:end], bio)
        if kept
        else "".join(cells[first * len(columns) : end * len(columns)])
        for segment, kept, (first, end) in zip(
            batch.segments, given, pairwise(batch.segment_bounds.tolist()), strict=True
        )
    )


def _line_ends(batch: Batch) -> Array:
    ends = np.full(len(batch), "\n", object)
    ends[batch.sentence_bounds[1:] - 1] = "\n\n"
    return ends


def _relabel(original: Original, labels: list[str], bio: bool) -> str:
    layout, text, at = original.columns, original.text + "\n", 0
    out: list[str] = []
    assert layout is not None
    delimiter, pos_last = layout.delimiter or " ", layout.pos == layout.width - 1
    for start, label in zip(original.starts, labels, strict=True):
        end = text.index("\n", start)
        kept = text[at:end].rstrip()
        if layout.labelled or pos_last:
            spaced = SPACED_LABEL.search(text[start:end].rstrip()) if layout.bio and not layout.delimiter else None
            last = spaced[0] if spaced else kept.rsplit(layout.delimiter, 1)[-1]
            kept = kept[: -len(last)] + (last.partition("/")[0] + delimiter if pos_last and bio else "")
        else:
            kept += delimiter
        out += (kept, label)
        at = end
    return "".join(out) + text[at:]


def write_training(batch: Batch, options: WriteOptions) -> tuple[str, Dropped]:
    """CRF++ splits at any space, so one inside a word is written `_`, as is an affix longer than the word."""
    words, names = batch.vocabulary.words, TRAINING_COLUMNS[options.format]

    def cells(word: str) -> str:
        word = "_".join(word.split()) or "_"
        affixes = [word[:n] if n <= len(word) else "_" for n in _PREFIXES] if "prefix1" in names else []
        affixes += [word[-n:] if n <= len(word) else "_" for n in _SUFFIXES] if affixes else []
        return "\t".join([word, *affixes, str(len(word)), ""])

    facts = batch.vocabulary.facts(
        (write_training, options.format), lambda start: objects(list(map(cells, words[start:])))
    )
    roots: list[Array | str] = []
    if "root" in names:
        roots = [objects([root.replace(" ", "_") for root in lemma_cells(batch).tolist()]), "\t"]
    suffixes, dropped = token_labels(batch, "", "/", "/")
    return "".join(interleave(facts[batch.types], *roots, pos_cells(batch), suffixes, _line_ends(batch))), dropped


def crfpp_template(format: str) -> str:
    lines = [f"# {name}\nU{index:02}:%x[0,{index}]\n" for index, name in enumerate(TRAINING_COLUMNS[format])]
    return "".join(lines) + "# the label before\nB\n"
