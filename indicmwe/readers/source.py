"""Opens an input: recognises its format and POS tagset from its first lines, and streams its segments."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath
from indicmwe.core.segment import Segment
from indicmwe.formats import CONTAINER, FORMATS, INPUT_FORMATS, TOKEN_ROWS
from indicmwe.language.pos import pos_map_names, recognise_pos_tagset
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.inline import parse_inline, unmark, unmark_frame
from indicmwe.readers.input_file import InputFile, ReadOptions
from indicmwe.readers.joined import check_joiner
from indicmwe.readers.jsonl import is_ours, read_jsonl
from indicmwe.readers.lines import display_name, read_lines
from indicmwe.readers.recognise import keeps_its_lines_inline, recognise_container, recognise_format
from indicmwe.readers.text import read_text

Parser = Callable[[str, int, InputFile], Segment]

_HEAD_LINES, _HEAD_CHARACTERS = 300, 200_000


@dataclass
class Source:
    name: str
    format: str
    segments: Iterator[Segment]
    sample: str  # the text of the first segments, by which its language is known
    as_lines: bool = False  # `only_unmark` took effect


def open_source(path: StrPath, options: ReadOptions = ReadOptions(), *, annotated: bool = False) -> Source:  # noqa: B008
    """With `annotated`, the file is read for the MWEs that it holds."""
    _check(options)
    name, lines = display_name(path), read_lines(path)
    head = _first_lines(lines)
    file = InputFile(name, list(map(unmark, head)) if annotated else head, options, annotated)
    format = _reading_format(options.format) if options.format else recognise_format(file)
    as_lines = options.only_unmark and (format == "inline" if options.format else _may_be_inline(format, file, head))
    if as_lines:
        segments = read_text(map(unmark, chain(head, lines)), file)
        format = "inline" if head != file.head else format
    else:
        if annotated and format == "text" and not options.format:
            format = "inline"
        segments = _read(format, chain(head, lines), file)
    return source_of(name, format, segments, options, as_lines=as_lines)


def source_of(
    name: str, format: str, segments: Iterator[Segment], options: ReadOptions, *, as_lines: bool = False
) -> Source:
    first = _first_segments(segments)
    try:
        tagset = options.pos_tagset or recognise_pos_tagset(tag for segment in first for tag in segment.tags or ())
    except InputError as error:
        cause = f"{error.cause}; name the nearest with --pos-tagset, or read the file as text with --from text"
        raise InputError(cause, name, first[0].line) from error
    segments = chain(first, segments)
    sample = "\n".join(segment.text[:20_000] for segment in first)
    return Source(name, format, _with_tagset(segments, tagset) if tagset else segments, sample, as_lines)


def _reading_format(name: str) -> str:
    return (
        FORMATS[name].read_as
        if name in FORMATS and FORMATS[name].read_as
        else check_choice("input format", name, INPUT_FORMATS)
    )


def _check(options: ReadOptions) -> None:
    check_joiner(options.joiner)
    if options.format:
        _reading_format(options.format)
    if options.pos_tagset:
        check_choice("POS tagset", options.pos_tagset, pos_map_names())
    if options.column and options.field:
        raise InputError("--column is for TSV and --field is for JSONL; give only one")


def _may_be_inline(format: str, file: InputFile, head: list[str]) -> bool:
    """A text that only looked like .cupt or BIO has marks in it, where the real thing has each bracket as a token."""
    marked = head != file.head and not is_ours(file.head)
    bracket_token = any(line.startswith("⟦\t") or "\t⟦\t" in line for line in head)
    return keeps_its_lines_inline(format, file) or (marked and not bracket_token and format != "factors")


def _read(format: str, lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    options = file.options
    if FORMATS[format].holds == TOKEN_ROWS:
        return FORMATS[format].load_reader()(lines, file)
    if format == "jsonl" and not options.field and is_ours(file.head):
        return read_jsonl(lines, file)
    parse: Parser | None
    if FORMATS[format].holds == CONTAINER:
        container = "tsv" if options.column else "jsonl" if options.field else format
        parse = parse_inline if file.annotated and format != "text" else None
    else:
        plain = format == "inline" and not (options.column or options.field)
        container, parse = "text" if plain else recognise_container(file), FORMATS[format].load_reader()
    segments = FORMATS[container].load_reader()(lines, file)
    return _parsed(segments, parse, file) if parse else segments


def _parsed(segments: Iterator[Segment], parse: Parser, file: InputFile) -> Iterator[Segment]:
    for plain in segments:
        segment = parse(plain.text, plain.line, file)
        segment.new_document = plain.new_document
        segment.file_context = (
            unmark_frame(plain.file_context) if plain.file_context and parse is parse_inline else plain.file_context
        )
        yield segment


def _first_lines(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if len(head) >= _HEAD_LINES or size > _HEAD_CHARACTERS:
            break
    return head


def _first_segments(segments: Iterator[Segment]) -> list[Segment]:
    """Enough to tell the language, even if the file starts in English."""
    first, size, native = [], 0, 0
    for segment in segments:
        first.append(segment)
        size += len(segment.text) + 10
        native += len(segment.text) * has_non_latin_letters(segment.text)
        if native > 20_000 or size > 2_000_000:
            break
    return first


def _with_tagset(segments: Iterator[Segment], tagset: str) -> Iterator[Segment]:
    for segment in segments:
        segment.tagset = tagset
        yield segment


def expand_paths(paths: Iterable[StrPath] | None) -> list[Path]:
    """Each folder gives way to the files under it, in order of name, less hidden ones. No paths is standard input."""
    files: list[Path] = []
    for path in map(Path, paths or ["-"]):
        if str(path) == "-" or not path.is_dir():
            files.append(path)
            continue
        visible = (file for file in path.rglob("*") if not any(p.startswith(".") for p in file.relative_to(path).parts))
        if not (found := sorted(filter(Path.is_file, visible))):
            raise InputError("the folder holds no files", path)
        files += found
    return files
