"""Opens an input: recognises its format and POS tagset from its first lines, and streams its segments."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise
from operator import length_hint
from pathlib import Path

from indicmwe.core.bulk import Bulk, in_table_batches
from indicmwe.core.errors import InputError, InputWarning, check_choice
from indicmwe.core.files import StrPath
from indicmwe.core.progress import Progress, quiet
from indicmwe.core.segment import Segment
from indicmwe.core.text_lines import in_text_batches
from indicmwe.formats import CONTAINER, FORMATS, INPUT_FORMATS, REGIONS, TOKEN_ROWS
from indicmwe.language.pos import pos_map_names, recognise_pos_tagset
from indicmwe.language.scripts import has_non_latin_letters
from indicmwe.readers.inline import parse_inline, unmark, unmark_frame
from indicmwe.readers.input_file import InputFile, ReadOptions, never
from indicmwe.readers.joined import check_joiner
from indicmwe.readers.jsonl import is_ours, read_jsonl
from indicmwe.readers.lines import MAX_LINE_CHARACTERS, Lines, is_stream, one_by_one, over_the_limit
from indicmwe.readers.parquet import is_parquet, parquet_lines
from indicmwe.readers.recognise import keeps_its_lines_inline, recognise_container, recognise_format
from indicmwe.readers.sample import FILE_CHARACTERS, STREAM_CHARACTERS, Sample, first_lines, first_segments
from indicmwe.readers.tally import Tally
from indicmwe.readers.text import read_text

Parser = Callable[[str, int, InputFile], Segment]
TYPED = "<text>"


@dataclass
class Source:
    name: str
    format: str
    segments: Iterator[Segment]
    sample: str  # the text of the first segments, by which its language is known
    as_lines: bool = False  # `only_unmark` took effect
    paused: Callable[[], bool] | None = None  # with `promptly`, of a pipe: the next segment is not there yet
    is_sample_enough: bool = True
    tagset: str | None = None
    in_bulk: InputFile | None = None  # what `bulk_batches` needs, if it can read the file


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


def open_source(
    path: StrPath,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    *,
    annotated: bool = False,
    warn: Progress = _warn,
) -> Source:
    """With `annotated`, the file is read for the MWEs that it holds.

    When the last segment has been taken, `warn` hears what was passed over. By default that is an InputWarning,
    which every command prints.
    """
    _check(options)
    source = _unsampled(path, options, annotated, warn)
    sample = first_segments(source.segments, STREAM_CHARACTERS if is_stream(path) else FILE_CHARACTERS, source.paused)
    source = _sampled(source, sample, options)
    if not sample.is_enough and not is_stream(path):
        again = _unsampled(path, options, annotated, quiet).segments
        native = first_segments((one for one in again if has_non_latin_letters(one.text)), FILE_CHARACTERS)
        source = replace(source, sample=native.text or source.sample, is_sample_enough=True)
    return source


def _unsampled(path: StrPath, options: ReadOptions, annotated: bool, warn: Progress) -> Source:
    feed = Lines(path, options.errors, marked=annotated)
    can_pause, from_parquet = options.promptly and is_stream(path), is_parquet(path)
    lines, paused = parquet_lines(path) if from_parquet else iter(feed), feed.paused if can_pause else never
    if from_parquet:  # its columns are the fields of its rows
        options = replace(options, format=options.format or "jsonl", column=None, field=options.field or options.column)
    head = first_lines(lines, paused)
    file = InputFile(feed.name, list(map(unmark, head)) if annotated else head, options, annotated, feed.tally, paused)
    format = _reading_format(options.format) if options.format else recognise_format(file)
    if FORMATS[format].holds == REGIONS and not options.format and head != file.head and head[0].startswith("{"):
        format = "jsonl"  # `tag` has put its marks into the text, so the offsets beside it are of no use
    as_lines = options.only_unmark and (format == "inline" if options.format else _may_be_inline(format, file, head))
    replay = iter(head)
    in_passages = FORMATS[format].in_passages
    ready: deque[Segment] = deque()  # of a reader that gives many at a time
    if can_pause:
        file.paused = paused = partial(_is_paused, feed, head, replay, _holds_a_sentence if in_passages else any)
    if as_lines:
        segments = read_text(map(unmark, chain(replay, lines)), file)
        format = "inline" if head != file.head else format
    elif in_passages:
        texts = (line + "\n" for line in lines) if from_parquet else feed.rest()
        segments = one_by_one(FORMATS[format].load_reader()(chain(["\n".join([*replay, ""])], texts), file), ready)
    else:
        if annotated and format == "text" and not options.format:
            format = "inline"
        segments = _read(format, chain(replay, lines), file)
        segments = _within_limit(segments, file) if annotated else segments
    is_bare = format == "text" and not (options.column or options.field)
    is_bulk = (is_bare or in_passages) and not (as_lines or annotated or from_parquet or is_stream(path))
    segments = chain(segments, _reported(feed.tally, warn))
    source = Source(feed.name, format, segments, "", as_lines, in_bulk=file if is_bulk else None)
    return replace(source, paused=lambda: not ready and paused()) if can_pause else source


def bulk_batches(source: Source, path: StrPath, warn: Progress) -> Iterator[Bulk]:
    """A far quicker way through a source that can be read `in_bulk`. It reads the file afresh."""
    assert source.in_bulk
    feed = Lines(path, source.in_bulk.options.errors)
    if source.format == "text":
        yield from in_text_batches(feed.blocks())
    else:
        tables = FORMATS[source.format].load_reader()(feed.rest(), replace(source.in_bulk, tally=feed.tally))
        yield from in_table_batches(filter(None, tables), source.tagset)
    for message in feed.tally.messages():
        warn(message)


def _is_paused(feed: Lines, head: list[str], replay: Iterator[str], is_enough: Callable[[Iterable[str]], bool]) -> bool:
    """`replay` has what is left of the head."""
    left = head[len(head) - length_hint(replay) :]
    return feed.paused(lambda waiting: is_enough(chain(left, waiting)))


def _holds_a_sentence(lines: Iterable[str]) -> bool:
    return any(line.strip() and not following.strip() for line, following in pairwise(lines))


def _within_limit(segments: Iterator[Segment], file: InputFile) -> Iterator[Segment]:
    """Our own marks do not count."""
    for segment in segments:
        if len(segment.text) > MAX_LINE_CHARACTERS and segment.words is None:
            raise over_the_limit(file.name, segment.line)
        yield segment


def _reported(tally: Tally, warn: Progress) -> Iterator[Segment]:
    """No segments: it only waits for its turn."""
    for message in tally.messages():
        warn(message)
    yield from ()


def open_text(text: str, options: ReadOptions) -> Source:
    """A typed or pasted text, as it would be read from a file. Our marks in it are dropped."""
    lines = [unmark(line.rstrip("\r")) for line in text.removeprefix("\ufeff").rstrip("\r\n").split("\n")]
    file = InputFile(TYPED, lines, options, False, Tally(TYPED))
    format = recognise_format(file)
    return source_of(TYPED, format, _read(format, lines, file), options)


def source_of(name: str, format: str, segments: Iterator[Segment], options: ReadOptions) -> Source:
    return _sampled(Source(name, format, segments, ""), first_segments(segments, STREAM_CHARACTERS), options)


def _sampled(source: Source, sample: Sample, options: ReadOptions) -> Source:
    first, paused = sample.segments, source.paused
    try:
        tagset = options.pos_tagset or recognise_pos_tagset(tag for segment in first for tag in segment.tags or ())
    except InputError as error:
        cause = f"{error.cause}; name the nearest with --pos-tagset, or read the file as text with --from text"
        raise InputError(cause, source.name, first[0].line) from error
    replay = iter(first)
    segments = chain(replay, source.segments)
    return replace(
        source,
        segments=_with_tagset(segments, tagset) if tagset else segments,
        sample=sample.text,
        tagset=tagset,
        paused=(lambda: not length_hint(replay) and paused()) if paused else None,
        is_sample_enough=sample.is_enough,
    )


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
    if options.errors is not None:
        check_choice("way with invalid bytes", options.errors, ("strict", "replace"))
    if options.column and options.field:
        raise InputError("--column is for TSV and CSV, and --field is for JSONL; give only one")


def _may_be_inline(format: str, file: InputFile, head: list[str]) -> bool:
    """A text that only looked like .cupt or BIO has marks in it, where the real thing has each bracket as a token."""
    if format == "csv":  # a mark with a comma in it has had its cell quoted
        return False
    marked = head != file.head and not is_ours(file.head)
    bracket_token = any(line.startswith("⟦\t") or "\t⟦\t" in line for line in head)
    return keeps_its_lines_inline(format, file) or (
        marked and not bracket_token and format not in ("factors", "doccano", "label-studio")
    )


def _read(format: str, lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    options = file.options
    if FORMATS[format].in_passages:
        return chain.from_iterable(FORMATS[format].load_reader()(["\n".join([*lines, ""])], file))
    if FORMATS[format].holds in (TOKEN_ROWS, REGIONS):
        return FORMATS[format].load_reader()(lines, file)
    if format == "jsonl" and not options.field and is_ours(file.head):
        return read_jsonl(lines, file)
    parse: Parser | None
    if FORMATS[format].holds == CONTAINER:
        by_option = options.field or (options.column and format not in ("tsv", "csv"))
        container = recognise_container(file) if by_option else format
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
        if frame := plain.file_context:
            frame = frame._replace(is_literal=False)  # that was known of the text before it was parsed
            segment.file_context = unmark_frame(frame) if parse is parse_inline else frame
        yield segment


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
