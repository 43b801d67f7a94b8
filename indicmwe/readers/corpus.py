"""Opens what the Python API takes as a corpus: a path, several paths, or results in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from os import PathLike
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.segment import Segment
from indicmwe.core.tagged_line import TaggedLine
from indicmwe.language.language import Language, load_language
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.source import Source, expand_paths, open_source, source_of

AnyCorpus = StrPath | Iterable[StrPath] | Iterable[TaggedLine]
IN_MEMORY = "<sentences>"


def read_options(
    language: Language | str | None = None,
    input_format: str | None = None,
    column: str | int | None = None,
    field: str | None = None,
    pos_tagset: str | None = None,
    joiner: str = "_",
    errors: str | None = None,
) -> ReadOptions:
    """From the options as users give them."""
    language = load_language(language) if isinstance(language, str) else language
    column = None if column is None else str(column)
    return ReadOptions(input_format, column, field, pos_tagset, language, joiner, errors=errors)


def open_corpus(corpus: AnyCorpus, options: ReadOptions, *, annotated: bool = False) -> Iterator[Source]:
    """A source for each file, opened when its turn comes, or one for all the results."""
    items: Iterator[Any] = iter([corpus] if isinstance(corpus, str | PathLike | TaggedLine) else corpus)
    first = list(islice(items, 1))
    if first and isinstance(first[0], str | PathLike):
        return (open_source(path, options, annotated=annotated) for path in expand_paths([*first, *items]))
    return iter([source_of(IN_MEMORY, "results", map(_segment, chain(first, items)), options)])


def open_one(corpus: AnyCorpus, options: ReadOptions, *, annotated: bool = False) -> Source:
    """All of a corpus as one source, under the name of its first file."""
    sources = open_corpus(corpus, options, annotated=annotated)
    first = next(sources)
    return replace(first, segments=chain(first.segments, chain.from_iterable(source.segments for source in sources)))


def _segment(line: object) -> Segment:
    if not isinstance(line, TaggedLine):
        raise InputError(f"expected a path, or results of `read` or `pipe`; found {repr(line)[:60]}")
    return line.as_segment()
