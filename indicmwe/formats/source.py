"""Opens an input: recognises its format, language and POS tagset from its first lines, and streams its segments."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import recognise_pos_tagset
from indicmwe.formats.cupt import read_cupt
from indicmwe.formats.inline import read_inline
from indicmwe.formats.lines import display_name, read_lines
from indicmwe.text.language import SCRIPT, recognise_language


def read_text(lines: Iterable[str], source: str) -> Iterator[Segment]:
    return (Segment(line, number) for number, line in enumerate(lines, 1))


READERS: dict[str, Callable[[Iterable[str], str], Iterator[Segment]]] = {
    "text": read_text,
    "inline": read_inline,
    "cupt": read_cupt,
}


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None is recognised from the file."""

    format: str | None = None
    column: str | None = None  # of a TSV: its number, from 1, or its name in the first row
    field: str | None = None  # of JSONL; a dot leads into a nested object
    pos_tagset: str | None = None
    language: str | None = None  # picks the side of a TMX, and the word lists for a treebank
    joiner: str = "_"  # of `joined` and `factors`


@dataclass
class Source:
    name: str
    format: str
    segments: Iterator[Segment]
    sample: str  # the text of the first segments

    def language(self) -> str | None:
        """None if there are no letters to tell by; an error if they are all of other scripts."""
        return recognise_language(self.sample, self.name, 1)


def open_source(path: StrPath, options: ReadOptions = ReadOptions(), *, annotated: bool = False) -> Source:  # noqa: B008
    """With `annotated`, the file is read for the MWEs that it holds."""
    name, lines, format = display_name(path), read_lines(path), options.format
    head = [line for _, line in zip(range(50), lines, strict=False)]
    if format is None:
        is_cupt = any(re.match(r"# global\.columns|\d+(\t[^\t]*){9}", line) for line in head)
        format = "cupt" if is_cupt else "inline" if annotated else "text"
    segments = READERS[check_choice("input format", format, READERS)](chain(head, lines), name)
    first = _first_segments(segments)
    try:
        tagset = recognise_pos_tagset(tag for segment in first for tag in segment.tags or ())
    except InputError as error:
        raise InputError(error.cause, name, first[0].line) from error
    segments = chain(first, segments)
    sample = "\n".join(segment.text[:20_000] for segment in first)
    return Source(name, format, _with_tagset(segments, tagset) if tagset else segments, sample)


def _first_segments(segments: Iterator[Segment]) -> list[Segment]:
    """Enough to tell the language, even if the file starts in English."""
    first, size, native = [], 0, 0
    for segment in segments:
        first.append(segment)
        size += len(segment.text) + 10
        native += len(segment.text) * any(script.search(segment.text) for script in SCRIPT.values())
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
