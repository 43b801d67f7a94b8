"""The Shakti Standard Format of the Indian treebanks, with or without chunk brackets."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.readers.conll_rows import EMPTY_NODE, JOIN
from indicmwe.readers.contexts import Original, place_mwes
from indicmwe.readers.inline import parse_inline
from indicmwe.readers.input_file import InputFile, sentence_lines

_SENTENCE = re.compile(r"\s*<Sentence\b", re.IGNORECASE)
_ROW = re.compile(
    r"""(?m)^ *+[0-9][0-9.]*+[\t ]++(\S++)(?:[\t ]++([^\s<]++))?"""
    r"""(?:[\t ]++<fs\b[^>\n]{0,500}?\saf=['"]?+([^,\n]++))?.*+"""
)
_NO_WORDS = ("((", "))", EMPTY_NODE)


def looks_like_ssf(head: list[str]) -> bool:
    return any(_SENTENCE.match(line) and _ROW.match(row) for line, row in zip(head, head[1:], strict=False))


def read_ssf(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    """Lines that are of no sentence are carried by the next, or by an empty segment at the end."""
    held: list[str] = []
    start = 1
    for _, block in sentence_lines(lines, file, "</Sentence>"):
        held += block
        if len(held) > 1000 or any(map(_ROW.match, block)):
            yield _sentence("\n".join(held), start, file)
            start, held = start + len(held), []
    if held:
        yield _sentence("\n".join(held), start, file)


def _sentence(text: str, line: int, file: InputFile) -> Segment:
    marked = parse_inline(text, line, file) if file.annotated else Segment(text)
    rows = list(_ROW.finditer(marked.text))
    if any(word in text for word in _NO_WORDS):
        rows = [row for row in rows if row[1] not in _NO_WORDS]
    cells = list(chain.from_iterable(map(re.Match.groups, rows, repeat(UNTAGGED))))
    words = ["-" if word == JOIN else word for word in cells[::3]] if JOIN in text else cells[::3]
    segment = Segment.of_words(words, line + len(text) - len(text.lstrip("\n")))
    segment.tags, segment.lemmas = cells[1::3], cells[2::3]
    segment.new_document = "<document" in text
    segment.file_context = Original(marked.text, list(map(re.Match.start, rows, repeat(1))))
    return segment if marked.mwes is None else place_mwes(segment, marked.mwes)
