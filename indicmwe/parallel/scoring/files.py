"""Reads an aligned test set, and the outputs of systems for it."""

import html
import re
import warnings
from collections.abc import Iterable, Iterator
from os import PathLike
from typing import Any

from indicmwe.core.errors import InputError, InputWarning
from indicmwe.core.files import StrPath
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.parallel.english import content_stems
from indicmwe.parallel.lines import AlignedLine, AlignedMWE
from indicmwe.parallel.pairs import ENGLISH_KEY
from indicmwe.parallel.pieces import Target
from indicmwe.readers.corpus import IN_MEMORY
from indicmwe.readers.json_fields import as_object
from indicmwe.readers.jsonl import NEST_KEY, mwe_of
from indicmwe.readers.lines import display_name, read_lines

MAX_CHARACTERS = 20_000  # of a reference or an output that is scored
_NOT_ALIGNED = "expected the JSONL that `indicmwe align` writes"
_ENTITY = re.compile(r"&#?\w{1,8};")
_BPE_JOINT, _PIECE_START = "@@ ", "▁"


def name_of(source: object) -> str:
    return display_name(source) if isinstance(source, str | PathLike) else IN_MEMORY


def read_aligned(source: StrPath | Iterable[AlignedLine]) -> list[AlignedLine]:
    """Each line is numbered by its place, which is that of its translation in an output."""
    name = name_of(source)
    lines = list(_parsed(source, name) if isinstance(source, str | PathLike) else source)
    if not lines or not all(isinstance(line, AlignedLine) for line in lines):
        raise InputError(f"{_NOT_ALIGNED}, or what `align` returns" if lines else "the test set is empty", name)
    for number, line in enumerate(lines, 1):
        if any(mwe.target for mwe in line.mwes):
            _check_length(line.english, name, number)
    return [line._replace(line=number) for number, line in enumerate(lines, 1)]


def _check_length(text: str, name: str, number: int) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the English is over the limit of {MAX_CHARACTERS:,} characters for a line", name, number)


def _parsed(path: StrPath, name: str) -> Iterator[AlignedLine]:
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        if (whole := as_object(line)) is None:
            raise InputError(f"{_NOT_ALIGNED} as the first file, found {line[:40]!r}", name, number)
        try:
            yield _line(whole.get(NEST_KEY, whole), number)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            cause = (
                'with "text", and "mwes" that each have a "target": null, or words of the "english" with their spans'
            )
            raise InputError(f"{_NOT_ALIGNED}, {cause}", name, number) from error


def _line(record: dict[str, Any], number: int) -> AlignedLine:
    text, english = record["text"] + "", record.get(ENGLISH_KEY)
    targets = [entry["target"] and _target(entry["target"]) for entry in record["mwes"]]
    if english is None:
        english, targets = _put_together(targets)
    for target in filter(None, targets):  # an edited reference would leave the spans on other words
        words = " ".join(english[start:end] for start, end in target.spans)
        if words != target.text and content_stems(words) != content_stems(target.text):
            raise ValueError(target)
    mwes = []
    for entry, target in zip(record["mwes"], targets, strict=True):
        mwe = mwe_of(entry, len(text))
        words = mwe.text or " ".join(text[start:end] for start, end in mwe.spans)
        mwes.append(AlignedMWE(*mwe._replace(text=words, lemma=mwe.lemma or words, kind=mwe.kind or mwe.tag), target))
    return AlignedLine(number, text, english + "", mwes)


def _target(entry: dict[str, Any]) -> Target:
    spans = [(start, end) for start, end in entry["spans"]]
    if not all(type(start) is type(end) is int and 0 <= start < end for start, end in spans):
        raise ValueError(spans)
    return Target(entry["text"] + "", spans, float(entry.get("confidence", 1)))


def _put_together(targets: list[Target | None]) -> tuple[str, list[Target | None]]:
    """For a line that lacks its reference: the targets stand in for it."""
    english, moved = "", {}
    for target in filter(None, targets):
        if (name := (target.text, *target.spans)) not in moved:
            moved[name] = target._replace(spans=[(len(english), len(english) + len(target.text))])
            english += f"{target.text}; "
    return english.removesuffix("; "), [target and moved[target.text, *target.spans] for target in targets]


def read_output(source: StrPath | Iterable[str], name: str, aligned: list[AlignedLine], aligned_name: str) -> list[str]:
    lines = list(read_lines(source) if isinstance(source, str | PathLike) else source)
    if not all(isinstance(line, str) for line in lines):
        raise InputError("expected a file, or a string for each line", name)
    while len(lines) > len(aligned) and not lines[-1].strip():  # an editor may have added them
        lines.pop()
    if len(lines) != len(aligned):
        cause = f"expected one line for each of the {len(aligned):,} in {aligned_name}, found {len(lines):,}"
        lacks_header = len(lines) == len(aligned) - 1 and not aligned[0].text.strip()
        raise InputError(cause + "; its first, a header or blank line, needs one too" * lacks_header, name)
    for number, line in enumerate(lines, 1):
        _check_length(line, name, number)
    if blank := [one.line for one, line in zip(aligned, lines, strict=True) if one.mwes and not line.strip()]:
        message = f"{name}:{blank[0]}: blank where the test set has MWEs, which count as missed"
        warnings.warn(message + f" ({len(blank):,} such lines)" * (len(blank) > 1), InputWarning, stacklevel=2)
    if 2 * sum(map(has_non_latin_letters, lines)) > len(lines):
        message = f"{name}: most lines are not all English; an output should hold a system's translations alone"
        warnings.warn(message, InputWarning, stacklevel=2)
    return list(map(_as_text, lines))


def _as_text(line: str) -> str:
    """Without the escapes of Moses, or the cuts of BPE and SentencePiece."""
    if _PIECE_START in line:
        line = line.replace(" ", "").replace(_PIECE_START, " ")
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), line.replace(_BPE_JOINT, "")).strip()
