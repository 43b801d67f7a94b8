"""Reads parallel text as pairs: one for each row, object or translation unit, or for each line of two files."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from os import PathLike
from pathlib import Path
from typing import Any

from indicmwe.core.errors import InputError, InputWarning, check_choice
from indicmwe.core.files import StrPath
from indicmwe.core.segment import Segment
from indicmwe.core.tagged_line import TaggedLine
from indicmwe.formats import FORMATS
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.parallel.english import is_function_word, words_of
from indicmwe.readers.contexts import Frame
from indicmwe.readers.corpus import IN_MEMORY
from indicmwe.readers.csv_rows import cells_around, quote
from indicmwe.readers.input_file import InputFile, ReadOptions, never
from indicmwe.readers.json_fields import as_object, text_fields
from indicmwe.readers.jsonl import NEST_KEY, Record, is_ours, read_jsonl
from indicmwe.readers.lines import Lines, display_name, is_stream
from indicmwe.readers.parquet import is_parquet, parquet_lines
from indicmwe.readers.recognise import recognise_container
from indicmwe.readers.sample import first_lines
from indicmwe.readers.source import expand_paths
from indicmwe.readers.tally import Tally
from indicmwe.readers.tmx_units import read_units

ENGLISH_KEY = "english"  # of the English side in our JSONL
_CONTAINERS = ("tsv", "csv", "jsonl", "tmx")
_ENGLISH_NAMES = (ENGLISH_KEY, "en", "eng")
_HEAD_ROWS = 300
_ENDED = object()  # in place of a line of the shorter side
_NOT_PARALLEL = "expected Hindi or Urdu beside English, as TSV, CSV, JSONL or TMX; for two files, use --pair"

Lined = StrPath | Iterable[str] | Iterable[TaggedLine]  # a file or its lines
ParallelCorpus = StrPath | Iterable[StrPath] | Iterable[tuple[str, str]] | Iterable[TaggedLine]


@dataclass(slots=True)
class Pair(Segment):
    """A segment with its translation. If it has `mwes`, it need not be tagged."""

    english: str = ""
    is_header: bool = False


Named = tuple[str, Iterator[Pair]]  # with the name of their file


def paths_or_items(corpus: ParallelCorpus) -> tuple[list[Path], Iterator[Any]]:
    """The files of a corpus, or else what it has in memory."""
    items: Iterator[Any] = iter([corpus] if isinstance(corpus, str | PathLike) else corpus)
    first = list(islice(items, 1))
    if first and isinstance(first[0], str | PathLike):
        return expand_paths([*first, *items]), iter(())
    return [], chain(first, items)


def open_parallel(corpus: ParallelCorpus, options: ReadOptions, english: str = "") -> Iterator[Named]:
    """`english` names the column or field of that side."""
    paths, items = paths_or_items(corpus)
    first = list(islice(items, 1))
    if paths:
        yield from ((display_name(path), _read_file(path, options, english)) for path in paths)
    elif first and isinstance(first[0], TaggedLine):
        yield IN_MEMORY, _with_english(map(_as_segment, chain(first, items)), english, IN_MEMORY)
    else:
        yield IN_MEMORY, (_of_two(sides, number) for number, sides in enumerate(chain(first, items), 1))


def open_two(one: Lined, other: Lined, options: ReadOptions) -> Named:
    """In either order. Files are counted first, so that nothing is written for a pair that is out of step."""
    paths = [side for side in (one, other) if isinstance(side, str | PathLike)]
    names = [display_name(side) if isinstance(side, str | PathLike) else IN_MEMORY for side in (one, other)]
    if names == [display_name("-")] * 2:
        raise InputError("only one of the two files can be standard input")

    def check(counts: list[int]) -> None:
        if counts[0] != counts[1]:
            found = " and ".join(f"{name} has {count:,}" for name, count in zip(names, counts, strict=True))
            raise InputError(f"the two sides must have the same number of lines, but {found}")

    def pairs() -> Iterator[Pair]:
        counts = [0, 0]
        for sides in zip_longest(*lines, fillvalue=_ENDED):
            counts = [count + (side is not _ENDED) for count, side in zip(counts, sides, strict=True)]
            if counts[0] == counts[1]:
                yield _of_two(sides, counts[0])
        check(counts)

    if len(paths) == 2 and not any(map(is_stream, paths)):
        check([sum(1 for _ in Lines(path, options.errors)) for path in paths])
    lines = [_lines_of(side, options) if isinstance(side, str | PathLike) else iter(side) for side in (one, other)]
    return " and ".join(dict.fromkeys(names)), pairs()


def _lines_of(path: StrPath, options: ReadOptions) -> Iterator[str]:
    feed = Lines(path, options.errors)
    yield from feed
    _report(feed)


def _report(feed: Lines) -> None:
    for message in feed.tally.messages():
        warnings.warn(message, InputWarning, stacklevel=2)


def _is_swapped(text: str, english: str) -> bool:
    """A quoted word does not make a side."""
    if english.isascii() or len(english.encode("ascii", "ignore")) > 0.8 * len(english):
        return False
    return _non_latin_words(english) > _non_latin_words(text) and 2 * _non_latin_words(english) > len(english.split())


def _non_latin_words(text: str) -> int:
    return sum(map(has_non_latin_letters, text.split()))


def _as_segment(line: object) -> Segment:
    """A line that was only read, and has no MWEs, is still to be tagged."""
    if not isinstance(line, TaggedLine):
        raise InputError(f"expected results of `read` or `pipe` throughout, found {repr(line)[:60]}")
    return replace(line.as_segment(), mwes=list(line.mwes) if line.mwes or line.model else None)


def _of_two(sides: Any, number: int) -> Pair:
    is_two = isinstance(sides, tuple | list) and len(sides) == 2
    if not is_two or not all(isinstance(side, str | TaggedLine) for side in sides):
        raise InputError(f"expected a text and its English in item {number}, found {repr(sides)[:60]}")
    texts = [side.rstrip("\r\n") if isinstance(side, str) else side.text for side in sides]
    ours = int(_is_swapped(*texts) or (not texts[1].strip() and texts[0].isascii()))
    mwes = _as_segment(sides[ours]).mwes if isinstance(sides[ours], TaggedLine) else None
    return Pair(texts[ours], number, mwes=mwes, english=texts[1 - ours])


def _read_file(path: StrPath, options: ReadOptions, english: str) -> Iterator[Pair]:
    feed = Lines(path, options.errors)
    if is_parquet(path):
        options = replace(options, format="jsonl", column=None, field=options.field or options.column)
    rest = parquet_lines(path) if is_parquet(path) else iter(feed)
    head = first_lines(rest, never)
    file, lines = InputFile(feed.name, head, options, False, feed.tally), chain(head, rest)
    if not any(map(str.strip, head)) and len(head) < _HEAD_ROWS:
        yield from (Pair(line, number) for number, line in enumerate(lines, 1))
    elif (container := _container(file)) == "tmx":
        yield from (Pair(text, line, english=other) for line, text, other in read_units(lines, file))
    else:
        yield from _with_english(_segments(container, lines, file), english, feed.name)
    _report(feed)


def _container(file: InputFile) -> str:
    """A parallel file need not say by its name that it is a table."""
    if file.options.format:
        return check_choice("parallel format", file.options.format, _CONTAINERS)
    if (container := recognise_container(file)) in _CONTAINERS:
        return container
    filled = [line for line in file.head if line.strip()]
    if 2 * sum("\t" in line for line in filled) >= len(filled):
        return "tsv"
    raise file.error(_NOT_PARALLEL, 1)


def _segments(container: str, lines: Iterator[str], file: InputFile) -> Iterator[Segment]:
    if container == "jsonl" and not file.options.field and is_ours(file.head):
        return read_jsonl(lines, file)
    read = FORMATS[container].load_reader()
    if container != "jsonl" and not file.options.column and _has_two_mixed_columns(read, file):
        file = replace(file, options=replace(file.options, column="1"))
    return read(lines, file)


def _has_two_mixed_columns(read: Any, file: InputFile) -> bool:
    """As when two corpora, with their sides in different orders, have been put end to end."""
    probe = replace(file, options=replace(file.options, column="1"), tally=Tally(file.name))
    try:
        rows = [list(_other_texts(row).values()) for row in read(file.head, probe)]
    except InputError:  # the head may end within a cell
        return False
    orders = [tuple(map(has_non_latin_letters, cells)) for cells in rows if len(cells) == 2]
    return 10 * min(orders.count((True, False)), orders.count((False, True))) > len(rows)


def _other_texts(segment: Segment) -> dict[str, str]:
    """The cells of its row by their numbers, or the text fields of its object by their names."""
    context = segment.file_context
    if isinstance(context, Frame) and context.format in ("tsv", "csv"):
        return {str(number): cell for number, cell in enumerate(cells_around(context, segment.text), 1)}
    if isinstance(context, Frame) and context.format == "jsonl":
        return text_fields([context.whole or context.around(segment.text)])
    if not isinstance(context, Record):
        return {}
    record = as_object(context.line) or {}
    if isinstance(known := record.get(NEST_KEY, record).get(ENGLISH_KEY), str):
        return {ENGLISH_KEY: known}
    if isinstance(cells := record.get("columns"), list):
        return {str(number): str(cell) for number, cell in enumerate(cells, 1)}
    return {name: text for name, text in text_fields([context.line]).items() if "mwes." not in name}


def _with_english(segments: Iterator[Segment], named: str, source: str) -> Iterator[Pair]:
    head = list(islice(segments, _HEAD_ROWS))
    name = _english_name(head, named, source)
    for segment in chain(head, segments):
        texts, frame = _other_texts(segment), segment.file_context
        text, english = segment.text, texts.get(name, "")
        if isinstance(frame, Frame) and frame.format != "jsonl" and _is_swapped(text, english):
            text, english, frame = english, text, _reframed(frame, list(texts.values()), int(name) - 1)
        is_header = bool(texts) and segment.line == 1 and not text and all(texts.values())  # that named the column
        yield Pair(text, segment.line, mwes=segment.mwes, file_context=frame, english=english, is_header=is_header)


def _reframed(frame: Frame, cells: list[str], at: int) -> Frame:
    """Round another cell of the same row."""
    delimiter = frame.delimiter
    written = [quote(cell, delimiter) for cell in cells] if frame.format == "csv" else cells
    before, after = delimiter.join([*written[:at], ""]), delimiter.join(["", *written[at + 1 :]])
    return frame._replace(before=before, after=after + "\n")


def _english_name(head: list[Segment], named: str, source: str) -> str:
    """That which is named, by the user or by the file; or else the one with by far the most English."""
    rows = [_other_texts(segment) for segment in head]
    others = [[name for name in row if row[name] != one.text] for one, row in zip(head, rows, strict=True) if one.text]
    names = list(dict.fromkeys(chain.from_iterable(others)))
    for wanted in [named] if named else _ENGLISH_NAMES:
        for name in names:
            headings = [row.get(name, "") for row in rows[:10]] if name.isdecimal() else []
            if wanted.lower() in (label.strip('" ').lower() for label in [name, name.rpartition(".")[2], *headings]):
                return name
    if named:
        raise InputError(f"no column or field is named {named!r}; choose from {', '.join(names[:10])}", source, 1)
    weights = dict.fromkeys(names, 0)
    for segment, row in zip(head, rows, strict=True):
        for name, text in row.items():
            if text != segment.text and name in weights:
                words = filter(str.isascii, filter(str.isalpha, words_of(text[:1000])))
                weights[name] += sum(1 + 10 * is_function_word(word) for word in words)
    most = max(weights.values(), default=0)
    if not most:
        raise InputError(_NOT_PARALLEL, source, 1)
    if len(likely := [name for name in names if 2 * weights[name] > most]) > 1:
        raise InputError(f"cannot tell which is the English side; name it with --english ({', '.join(likely)})", source)
    return likely[0]
