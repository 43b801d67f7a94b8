"""Opens an input: recognises its format, language and POS tagset from its first lines, and streams its segments."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import POS_TAGSETS, recognise_pos_tagset
from indicmwe.formats.columns import read_columns
from indicmwe.formats.conll import read_conll
from indicmwe.formats.factors import parse_factors
from indicmwe.formats.inline import parse_inline, unmark, unmark_frame
from indicmwe.formats.joined import check_joiner, parse_joined
from indicmwe.formats.json_fields import read_field
from indicmwe.formats.jsonl import is_ours, read_jsonl
from indicmwe.formats.lines import display_name, read_lines
from indicmwe.formats.reading import Reading, ReadOptions, has_our_script, read_text
from indicmwe.formats.recognise import keeps_its_lines_inline, recognise_container, recognise_format
from indicmwe.formats.ssf import read_ssf
from indicmwe.formats.tagged import read_tagged
from indicmwe.formats.tmx import read_tmx
from indicmwe.formats.tokens import parse_tokens
from indicmwe.formats.tsv import read_tsv
from indicmwe.text.language import recognise_language

__all__ = ["INPUT_FORMATS", "ReadOptions", "Source", "expand_paths", "open_source"]

Reader = Callable[[Iterable[str], Reading], Iterator[Segment]]
Parser = Callable[[str, int, Reading], Segment]

# Running text, in any of the notations, may stand in any of the containers.
_CONTAINERS: dict[str, Reader] = {"text": read_text, "tsv": read_tsv, "jsonl": read_field, "tmx": read_tmx}
_NOTATIONS: dict[str, Parser] = {
    "tokens": parse_tokens,
    "inline": parse_inline,
    "joined": parse_joined,
    "factors": parse_factors,
}
_TAGGED: dict[str, Reader] = {"tagged": read_tagged, "columns": read_columns, "ssf": read_ssf, "cupt": read_conll}
INPUT_FORMATS = (*_CONTAINERS, *_NOTATIONS, *_TAGGED)
_OTHER_NAMES = {"conllu": "cupt", "conll": "cupt", **dict.fromkeys(("bio", "type1", "type2", "type3"), "columns")}
_HEAD_LINES, _HEAD_CHARACTERS = 300, 200_000


@dataclass
class Source:
    name: str
    format: str
    segments: Iterator[Segment]
    sample: str  # the text of the first segments
    as_lines: bool = False  # `only_unmark` took effect

    def language(self) -> str | None:
        """None if there are no letters to tell by; an error if they are all of other scripts."""
        return recognise_language(self.sample, self.name, 1)

    def language_if_ours(self) -> str | None:
        """For the jobs that can be done in any language, with no help from a model."""
        return self.language() if has_our_script(self.sample) else None


def open_source(path: StrPath, options: ReadOptions = ReadOptions(), *, annotated: bool = False) -> Source:  # noqa: B008
    """With `annotated`, the file is read for the MWEs that it holds."""
    _check(options)
    name, lines = display_name(path), read_lines(path)
    head = _first_lines(lines)
    reading = Reading(name, list(map(unmark, head)) if annotated else head, options, annotated)
    format = _OTHER_NAMES.get(options.format or "", options.format) or recognise_format(reading)
    as_lines = options.only_unmark and (format == "inline" if options.format else _may_be_inline(format, reading, head))
    if as_lines:
        segments = read_text(map(unmark, chain(head, lines)), reading)
        format = "inline" if head != reading.head else format
    else:
        if annotated and format == "text" and not options.format:
            format = "inline"
        segments = _read(format, chain(head, lines), reading)
    first = _first_segments(segments)
    try:
        tagset = options.pos_tagset or recognise_pos_tagset(tag for segment in first for tag in segment.tags or ())
    except InputError as error:
        cause = f"{error.cause}; name the nearest with --pos-tagset, or read the file as text with --from text"
        raise InputError(cause, name, first[0].line) from error
    segments = chain(first, segments)
    sample = "\n".join(segment.text[:20_000] for segment in first)
    return Source(name, format, _with_tagset(segments, tagset) if tagset else segments, sample, as_lines)


def _check(options: ReadOptions) -> None:
    check_joiner(options.joiner)
    check_choice("input format", _OTHER_NAMES.get(options.format or "", options.format or "text"), INPUT_FORMATS)
    check_choice("POS tagset", options.pos_tagset or POS_TAGSETS[0], POS_TAGSETS)
    if options.column and options.field:
        raise InputError("--column is for TSV and --field is for JSONL; give only one")


def _may_be_inline(format: str, reading: Reading, head: list[str]) -> bool:
    """A text that only looked like .cupt or BIO has marks in it, where the real thing has each bracket as a token."""
    marked = head != reading.head and not is_ours(reading.head)
    bracket_token = any(line.startswith("⟦\t") or "\t⟦\t" in line for line in head)
    return keeps_its_lines_inline(format, reading) or (marked and not bracket_token and format != "factors")


def _read(format: str, lines: Iterable[str], reading: Reading) -> Iterator[Segment]:
    options = reading.options
    if format in _TAGGED:
        return _TAGGED[format](lines, reading)
    if format == "jsonl" and not options.field and is_ours(reading.head):
        return read_jsonl(lines, reading)
    parse: Parser | None
    if format in _CONTAINERS:
        container = "tsv" if options.column else "jsonl" if options.field else format
        parse = parse_inline if reading.annotated and format != "text" else None
    else:
        plain = format == "inline" and not (options.column or options.field)
        container, parse = "text" if plain else recognise_container(reading), _NOTATIONS[format]
    segments = _CONTAINERS[container](lines, reading)
    return _parsed(segments, parse, reading) if parse else segments


def _parsed(segments: Iterator[Segment], parse: Parser, reading: Reading) -> Iterator[Segment]:
    for plain in segments:
        segment = parse(plain.text, plain.line, reading)
        segment.new_document = plain.new_document
        segment.carrier = unmark_frame(plain.carrier) if plain.carrier and parse is parse_inline else plain.carrier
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
        native += len(segment.text) * has_our_script(segment.text)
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
