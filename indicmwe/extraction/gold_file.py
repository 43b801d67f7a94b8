"""The file given as `--gold`, which is an annotated corpus or a list of expressions."""

import os
from collections.abc import Sequence
from itertools import chain

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath, suffix_of
from indicmwe.core.segment import Segment
from indicmwe.finders.lexicon.file import Entry, read_lexicon
from indicmwe.language.language import Language
from indicmwe.readers.corpus import AnyCorpus, open_one
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.lines import is_stream
from indicmwe.readers.reviews import is_review_list
from indicmwe.readers.sheets import is_workbook
from indicmwe.readers.source import Source, open_source


def open_gold(path: AnyCorpus, language: Language, errors: str) -> Source | list[Entry]:
    options = ReadOptions(language=language, errors=errors)
    if not isinstance(path, str | os.PathLike):
        return open_one(path, options, annotated=True)
    if is_stream(path):
        raise InputError("the gold must be a file, not a folder or a pipe", path)
    try:
        corpus = None if is_workbook(path) or is_review_list(path) else _annotated_corpus(path, options)
    except InputError:
        # A list has columns of its own, which the corpus readers cannot make sense of.
        if suffix_of(path) not in (".tsv", ".csv"):
            raise
        corpus = None
    return corpus or read_lexicon(path, script=language.script)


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
