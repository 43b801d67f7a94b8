"""Factors, a line for each segment.

    काम|काम|NN|B-MWE_C_N     for Moses: word, lemma, POS and BIO label
    काम|pNN|mB-MWE-C-N       for Marian, with the joiner `-`

Marian tells factors apart by their prefixes, and cannot number as many combinations as a lemma would bring.
"""

import re
from functools import cache

import numpy as np

from indicmwe.core.arrays import Array, objects
from indicmwe.core.segment import UNTAGGED
from indicmwe.language.flags import PROTECTED
from indicmwe.readers.factors import CONTINUED, MARIAN_JOINER, NAMED_ESCAPES, NO_POS
from indicmwe.tokens.batch import Batch
from indicmwe.writers.cells import interleave, lemma_cells, pos_cells, word_cells
from indicmwe.writers.contexts import in_frames
from indicmwe.writers.flat import Dropped, token_labels
from indicmwe.writers.joined import reference
from indicmwe.writers.rows import spaced_lines
from indicmwe.writers.writer import WriteOptions

_INNER_SPACE = re.compile(r"(?<=\S) (?=\S)")


def write_factors(batch: Batch, options: WriteOptions) -> tuple[str, Dropped]:
    labels, dropped = token_labels(batch, "O", "B-", "I-")
    words, lemmas, tags = word_cells(batch), lemma_cells(batch), pos_cells(batch)
    missing = lemmas == UNTAGGED
    lemmas[missing], tags[tags == UNTAGGED] = words[missing], NO_POS
    cells = _cells(words, lemmas, tags, labels, options.joiner)
    width = len(cells) // max(len(batch), 1)
    # Neither program can unescape a space, so markup that holds one is written part by part.
    for token in np.flatnonzero(batch.flags & PROTECTED).tolist():
        if len(parts := objects(_INNER_SPACE.split(words[token]))) > 1:
            label, more = labels[token], len(parts) - 1
            part_tags = objects([tags[token], *[CONTINUED] * more])
            part_labels = objects([label, *[label.replace("B-", "I-", 1)] * more])
            written = "".join(_cells(parts, parts, part_tags, part_labels, options.joiner))
            cells[width * token : width * (token + 1)] = [written, *[""] * (width - 1)]
    lines = spaced_lines(batch, lambda first, end: "".join(cells[width * first : width * end])[:-1])
    return in_frames(batch, lines), dropped


def _cells(words: Array, lemmas: Array, tags: Array, labels: Array, joiner: str) -> list[str]:
    """The same number of strings for each token, with a space last."""
    words, tags, labels = _escaped(words, joiner), _joined(tags, joiner), _joined(labels, joiner)
    if joiner == MARIAN_JOINER:
        return interleave(words, "|p", tags, "|m", labels, " ")
    return interleave(words, "|", _escaped(lemmas, joiner), "|", tags, "|", labels, " ")


@cache
def _reserved(joiner: str) -> re.Pattern[str]:
    """Moses reserves the pipe, brackets and markup, and Marian's vocabulary files some more. A team that changes the
    joiner cannot have `_` either."""
    more = r"_#:\\" if joiner == MARIAN_JOINER else "_" * (joiner != "_")
    return re.compile(rf"[|&<>\[\]\s{more}]")


def _escape(character: re.Match[str]) -> str:
    return NAMED_ESCAPES.get(character[0]) or reference(character)


def _escaped(column: Array, joiner: str) -> Array:
    cells, reserved = column.tolist(), _reserved(joiner)
    changed = {cell: reserved.sub(_escape, cell) for cell in filter(reserved.search, set(cells))}
    return objects(list(map(changed.get, cells, cells))) if changed else column


def _joined(column: Array, joiner: str) -> Array:
    cells = column.tolist()
    names = {cell: _reserved("_").sub(_escape, cell.replace("_", joiner)) for cell in set(cells)}
    return objects(list(map(names.__getitem__, cells)))
