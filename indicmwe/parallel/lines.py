"""Aligned pairs as objects, and as the JSONL of `tag` with the English side and each MWE's words in it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from json.encoder import encode_basestring
from typing import NamedTuple

import numpy as np

from indicmwe.parallel.pairs import ENGLISH_KEY, Pair
from indicmwe.parallel.pieces import PairBlock, Piece, Target
from indicmwe.readers.json_fields import as_object
from indicmwe.writers.jsonl import without_line_separators
from indicmwe.writers.writer import WriteOptions, make_writer

_MWES, _SOURCE = '"mwes": [', '"source": '  # inside a string, these quotation marks would be escaped


class AlignedMWE(NamedTuple):
    """An `MWE` with its English words, if it has any."""

    tag: str
    spans: Sequence[tuple[int, int]]
    text: str
    lemma: str
    kind: str
    source: str
    gloss: str
    confidence: float | None
    target: Target | None


class AlignedLine(NamedTuple):
    line: int
    text: str
    english: str
    mwes: list[AlignedMWE]


def aligned_lines(block: PairBlock) -> list[AlignedLine]:
    return block.in_order([list(_lines(piece)) for piece in block.pieces])


def _mwe_counts(piece: Piece) -> list[int]:
    return np.bincount(piece.mwe_pairs, minlength=len(piece.pairs)).tolist()


def _lines(piece: Piece) -> Iterator[AlignedLine]:
    mwes = (AlignedMWE(*mwe, target) for mwe, target in zip(piece.mwes, piece.targets, strict=True))
    for pair, count in zip(piece.pairs, _mwe_counts(piece), strict=True):
        yield AlignedLine(pair.line, pair.text, pair.english, list(islice(mwes, count)))


def as_jsonl(block: PairBlock) -> bytes:
    return "".join(block.in_order([list(_objects(piece)) for piece in block.pieces])).encode(errors="backslashreplace")


def _objects(piece: Piece) -> Iterator[str]:
    """Our keys are put into the lines that `tag` would write. Parsing those would take longer than writing them."""
    writer, targets = make_writer(WriteOptions("jsonl")), map(_target, piece.targets)
    lines = writer.take(writer.render(piece.batch)).decode().split("\n")[:-1]
    for pair, count, line in zip(piece.pairs, _mwe_counts(piece), lines, strict=True):
        before, _, mwes = line.rpartition(_MWES)  # the user's own keys come first
        first, *others = mwes.split(_SOURCE, count)
        english = "" if _has_english(before, pair) else f'"{ENGLISH_KEY}": {_quoted(pair.english)}, '
        yield "".join([before, english, _MWES, first, *(next(targets) + _SOURCE + other for other in others), "\n"])


def _has_english(start: str, pair: Pair) -> bool:
    """Whether the object that starts so, and is still open, has that key already."""
    if f'"{ENGLISH_KEY}"' not in start:
        return False
    return (as_object(start + '"": 0}') or {}).get(ENGLISH_KEY) == pair.english


def _quoted(text: str) -> str:
    return without_line_separators(encode_basestring(text))


def _target(target: Target | None) -> str:
    if target is None:
        return '"target": null, '
    spans = ", ".join([f"[{start}, {end}]" for start, end in target.spans])
    return f'"target": {{"text": {_quoted(target.text)}, "spans": [{spans}], "confidence": {target.confidence}}}, '
