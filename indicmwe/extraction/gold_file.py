"""The file given as `--gold`, which is an annotated corpus or a list of expressions."""

import os
import re
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.segment import Segment
from indicmwe.finders.lexicon.file import Entry, read_lexicon
from indicmwe.language.language import Language
from indicmwe.readers.corpus import AnyCorpus, open_one
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.lines import is_stream, read_lines
from indicmwe.readers.source import Source, open_source

_REVIEW_HEADER = re.compile("(?=.*expression).*accept", re.IGNORECASE)


def open_gold(path: AnyCorpus, language: Language) -> Source | list[Entry]:
    options = ReadOptions(language=language)
    if not isinstance(path, str | os.PathLike):
        return open_one(path, options, annotated=True)
    if is_stream(path):
        raise InputError("the gold must be a file, not a folder or a pipe", path)
    try:
        corpus = None if is_review_list(Path(path)) else _annotated_corpus(path, options)
    except InputError:
        # A list has columns of its own, which the corpus readers cannot make sense of.
        if not Path(path).name.lower().removesuffix(".gz").endswith((".tsv", ".csv")):
            raise
        corpus = None
    return corpus or read_lexicon(path)


def _annotated_corpus(path: StrPath, options: ReadOptions) -> Source | None:
    source, head = open_source(path, options, annotated=True), []
    for segment in source.segments:
        head.append(segment)
        if segment.mwes and not (source.format == "columns" and _is_all_mwes(segment)):
            source.segments = chain(head, source.segments)
            return source
    if source.format == "cupt" or any(segment.tags for segment in head):
        raise InputError("the gold corpus has no annotated MWEs", path)
    return None


def _is_all_mwes(segment: Segment) -> bool:
    """A list of hyphenated words with their tags looks like token columns, but has no word outside an MWE."""
    return sum(len(mwe.spans) for mwe in segment.mwes or ()) == len(segment.words or ())


def decided_entries(entries: Sequence[Entry], source: object = None) -> list[Entry]:
    """The accepted and the rejected ones."""
    decided = [entry for entry in entries if entry.accept is not None]
    if not any(entry.accept for entry in decided):
        raise InputError("the gold has no annotated MWEs, listed expressions or rows with yes under `accept`", source)
    return decided


def is_review_list(path: Path) -> bool:
    return path.is_file() and any(map(_REVIEW_HEADER.match, islice(read_lines(path), 30)))
