"""Moses factors, a line for each segment: word|lemma|POS|BIO label."""

import re
from functools import cache
from itertools import pairwise

from indicmwe.core.arrays import Array, objects
from indicmwe.core.batch import Batch
from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.formats.carriers import in_frames
from indicmwe.formats.cells import interleave, lemma_cells, pos_cells, word_cells
from indicmwe.formats.flat import Dropped, labelled_mwes, token_labels
from indicmwe.formats.joined import dereference, reference
from indicmwe.formats.reading import Reading

TOKEN = re.compile(r"[^|]+\|[^|]+\|[^|]+\|(?:O|[BI]-[^|]+)")
_UNKNOWN = "UNK"  # for a POS, where no model was at hand


@cache
def _reserved(joiner: str) -> re.Pattern[str]:
    """Moses reserves the pipe, brackets and markup; a team that changes the joiner cannot have `_` either."""
    return re.compile(r"[|&<>\[\]\s" + "_" * (joiner != "_") + "]")


def write_factors(batch: Batch, joiner: str) -> tuple[str, Dropped]:
    labels, dropped = token_labels(batch, "O", "B-", "I-")
    words, lemmas, tags = word_cells(batch), lemma_cells(batch), pos_cells(batch)
    missing = lemmas == UNTAGGED
    lemmas[missing], tags[tags == UNTAGGED] = words[missing], _UNKNOWN
    columns = [_escaped(column, joiner) for column in (words, lemmas)]
    columns += [_joined(column, joiner) for column in (tags, labels)]
    cells = interleave(columns[0], "|", columns[1], "|", columns[2], "|", columns[3], " ")
    lines = ["".join(cells[first:end])[:-1] for first, end in pairwise((8 * batch.segment_bounds).tolist())]
    return in_frames(batch, lines), dropped


def _escaped(column: Array, joiner: str) -> Array:
    cells, reserved = column.tolist(), _reserved(joiner)
    changed = {cell: reserved.sub(reference, cell) for cell in filter(reserved.search, set(cells))}
    return objects(list(map(changed.get, cells, cells))) if changed else column


def _joined(column: Array, joiner: str) -> Array:
    cells = column.tolist()
    names = {cell: _reserved("_").sub(reference, cell.replace("_", joiner)) for cell in set(cells)}
    return objects(list(map(names.__getitem__, cells)))


def parse_factors(text: str, line: int, reading: Reading) -> Segment:
    tokens = text.split()
    cells = "|".join(tokens).split("|") if tokens else []
    if len(cells) != 4 * len(tokens) or "" in cells or any(label[0] not in "BIO" for label in set(cells[3::4])):
        wrong = next(token for token in tokens if not TOKEN.fullmatch(token))
        raise reading.error(f"expected word|lemma|POS|BIO label, found {wrong[:80]!r}", line)
    if "&#" in text:
        cells = list(map(dereference, cells))
    tags, labels, joiner = cells[2::4], cells[3::4], reading.options.joiner
    if joiner != "_":
        tags = [tag.replace(joiner, "_") for tag in tags]
        labels = [label[:2] + label[2:].replace(joiner, "_") for label in labels]
    segment = Segment.of_words(cells[::4], line)
    segment.lemmas, segment.tags = cells[1::4], None if set(tags) <= {_UNKNOWN} else tags
    segment.mwes = labelled_mwes(segment, labels)
    return segment
