"""A teacher's labels in stand-off form: line, sentence of that line, checksum, marks, and a letter for each POS."""

import gzip
from pathlib import Path
from string import ascii_lowercase

from own_corpus_labels import Marks
from own_corpus_segments import segment_of
from own_corpus_text import checksum, read_lines, source_sentences, tokenise

from indicmwe.core.errors import InputError
from indicmwe.core.files import atomic_write
from indicmwe.core.segment import Segment

# Stored labels depend on this order.
_POS = [
    "NN",
    "NNP",
    "NST",
    "PRP",
    "DEM",
    "VM",
    "VAUX",
    "JJ",
    "RB",
    "PSP",
    "RP",
    "CC",
    "WQ",
    "QF",
    "QC",
    "QO",
    "INTF",
    "INJ",
    "NEG",
    "SYM",
    "RDP",
    "ECH",
    "UNK",
]
_POS_OF_LETTER = dict(zip(ascii_lowercase, _POS, strict=False))
_LETTER_OF_POS = {tag: letter for letter, tag in _POS_OF_LETTER.items()}


def row_of(line: int, place: int, tokens: list[str], marks: Marks, pos: list[str]) -> str:
    fields = (f"{','.join(map(str, members))}:{code}" for members, code in sorted(marks.items()))
    return f"{line}\t{place}\t{checksum(tokens)}\t{' '.join(fields)}\t{''.join(map(_LETTER_OF_POS.__getitem__, pos))}"


def write_labels(path: Path, rows: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as file:
        file.write(gzip.compress("".join(f"{row}\n" for row in rows).encode(), mtime=0))


def read_labels(path: Path, text: Path) -> list[Segment]:
    sentences, segments = source_sentences(text), []
    for number, row in enumerate(read_lines(path), 1):
        line, place, expected, fields, letters = row.split("\t")
        tokens = tokenise(sentences.get((int(line), int(place)), ""))
        if checksum(tokens) != expected:
            raise InputError(f"line {line} of {text} is not the text that was labelled", path, number)
        marks = {tuple(map(int, members.split(","))): code for members, code in (f.split(":") for f in fields.split())}
        segments.append(segment_of(tokens, marks, [_POS_OF_LETTER[letter] for letter in letters]))
    return segments
