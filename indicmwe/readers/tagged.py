"""POS-tagged lines: word/TAG, word_TAG or word\\TAG. The paper's word/NN/MWE_C_N is read too."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate

from indicmwe.core.segment import UNTAGGED, Segment
from indicmwe.language.pos import pos_map, pos_map_names
from indicmwe.readers.contexts import Original, place_mwes
from indicmwe.readers.inline import parse_inline
from indicmwe.readers.input_file import InputFile
from indicmwe.readers.labels import labelled_mwes
from indicmwe.readers.text import read_text

SEPARATORS = "/\\_"  # an underscore comes last, since tags hold it too
_TAG = re.compile(r"[A-Z][A-Z_$-]{0,15}")
_UNKNOWN_TAG = re.compile(r"[^\x00-\x7f][/_\\]([A-Za-z][\w.$-]{0,30})(?!\S)", re.ASCII)
_MWE = re.compile(r"/(MWE\w*)$")
_CHUNK = re.compile(r"\S+")
_TAGGED_SHARE = 0.7  # of the words of a tagged file, at least


@cache
def known_tags() -> frozenset[str]:
    return frozenset(tag for tagset in pos_map_names() for tag in pos_map(tagset))


@cache
def _splitter(separator: str) -> Callable[[str], tuple[str, str, str]]:
    @lru_cache(1 << 17)
    def split(chunk: str) -> tuple[str, str, str]:
        """The word, its POS and its BIO label. Both a word and a tag may hold the separator."""
        mwe = _MWE.search(chunk, max(len(chunk) - 30, 1))
        chunk, label = (chunk[: mwe.start()], "I-" + mwe[1]) if mwe else (chunk, "O")
        tags = [chunk[i + 1 :] for i in range(max(len(chunk) - 17, 1), len(chunk)) if chunk[i] == separator]
        tag = next(filter(known_tags().__contains__, tags), None) or next(filter(_TAG.fullmatch, tags), None)
        if not tag and (unknown := _UNKNOWN_TAG.search(chunk[-33:])) and unknown[0][1] == separator:
            tag = unknown[1]
        return (chunk[: -len(tag) - 1], tag, label) if tag else (chunk, UNTAGGED, label)

    return split


def _chunks(head: list[str]) -> list[str]:
    return " ".join(line[:5000] for line in head[:50] if not line.startswith("<")).split()


def _tags(chunks: list[str], separator: str) -> Counter[str]:
    return Counter(_splitter(separator)(chunk)[1] for chunk in chunks)


def find_separator(head: list[str]) -> str:
    return min(SEPARATORS, key=lambda separator: _tags(_chunks(head), separator)[UNTAGGED])


def looks_tagged(head: list[str]) -> bool:
    """Most words have a tag, and the tags are known ones, or look and recur as only tags do."""
    chunks = _chunks(head)
    if sum(map(" ".join(chunks).count, SEPARATORS)) <= _TAGGED_SHARE * len(chunks):
        return False
    tags = _tags(chunks, find_separator(head))
    words = tags.total()
    del tags[UNTAGGED]
    known = sum(tags[tag] for tag in tags.keys() & known_tags())
    in_capitals = len(tags) > 2 and tags.total() > 3 and all(tag[0].isupper() for tag in tags)
    recur = 2 < len(tags) < tags.total() / 2
    return tags.total() > _TAGGED_SHARE * words and (
        2 * known > tags.total() or recur or (in_capitals and _has_sentences(head))
    )


def _has_sentences(head: list[str]) -> bool:
    """Unlike a list of words, each with its English."""
    return any(line.count(" ") > 2 for line in head)


def read_tagged(lines: Iterable[str], file: InputFile) -> Iterator[Segment]:
    separator = find_separator(file.head)
    for plain in read_text(lines, file):
        if file.annotated:
            marked = parse_inline(plain.text, plain.line, file)
            segment = place_mwes(parse_tagged(marked.text, plain.line, separator), marked.mwes or [])
        else:
            segment = parse_tagged(plain.text, plain.line, separator)
        segment.new_document = plain.new_document
        yield segment


def parse_tagged(text: str, line: int, separator: str) -> Segment:
    chunks = text.split()
    words, tags, labels = zip(*map(_splitter(separator), chunks), strict=True) if chunks else ((), (), ())
    segment = Segment.of_words(list(words), line)
    starts = [0, *accumulate([len(chunk) + 1 for chunk in chunks])]
    if starts.pop() != len(text) + 1:  # the spacing is uneven
        starts = [match.start() for match in _CHUNK.finditer(text)]
    segment.tags, segment.file_context = list(tags), Original(text, array("q", starts), separator)
    if "/MWE" in text:
        segment.mwes = labelled_mwes(segment, labels)
    return segment
