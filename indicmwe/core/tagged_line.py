"""What the Python API gives and takes: a line or sentence with its MWEs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import Any, Final, NamedTuple

from indicmwe.core.bulk import BULK_CHARACTERS, SegmentTable
from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import CHARACTERS_PER_SEGMENT, Segment

EDGE_TYPE: Final = "i"  # for NumPy and for memoryview


class _Fields(NamedTuple):
    line: int
    text: str
    mwes: list[MWE]


class TaggedLine(_Fields):
    """A named tuple of `line` (counted from 1), `text` and `mwes`, which also has the text's `tokens`."""

    # None of these is a field, so that the tuple unpacks into three.
    segment: Segment | None = None  # with the POS tags and columns that its file had
    model: Any = None  # that tagged it, which `write` takes POS and lemmas from
    _edges = b""  # the start and end of each token, packed

    @cached_property
    def tokens(self) -> Sequence[str]:
        """Most callers never ask for them, so they are cut only now."""
        edges, text = memoryview(self._edges).cast(EDGE_TYPE).tolist(), self.text
        return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

    @classmethod
    def of_edges(cls, fields: tuple[Any, ...], edges: bytes, segment: Segment | None, model: Any) -> "TaggedLine":
        """The result of tagging. A bare text needs no segment."""
        line = tuple.__new__(cls, fields)
        line.__dict__ = {"_edges": edges, "segment": segment, "model": model}
        return line

    @classmethod
    def of(cls, segment: Segment, tokens: list[str], mwes: list[MWE], model: Any = None) -> "TaggedLine":
        """The result for a segment of a file."""
        line = tuple.__new__(cls, (segment.line, segment.text, mwes))
        line.tokens, line.segment, line.model = tokens, segment, model
        return line

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"model": None}  # a pickled result stays small

    def _replace(self, **fields: Any) -> "TaggedLine":
        changed = TaggedLine(**self._asdict() | fields)
        if changed.text == self.text:
            vars(changed).update(vars(self))
        return changed

    def as_segment(self) -> Segment:
        """A sentence that came without annotation stays so, unless it has been given MWEs."""
        if self.segment is None:
            return Segment(self.text, self.line, mwes=list(self.mwes))
        is_annotated = self.mwes or self.segment.mwes is not None
        return replace(self.segment, line=self.line, mwes=list(self.mwes) if is_annotated else None)


Text = str | Sequence[str] | TaggedLine  # running text, its tokens, or an earlier result


def line_batches(lines: Iterable[Text]) -> Iterator[Sequence[Segment]]:
    """Numbered from 1, and without line ends. A batch of nothing but texts needs no object for each."""
    numbered = enumerate(lines, 1)
    while True:
        texts: list[str] = []
        others: dict[int, Segment] = {}
        room = BULK_CHARACTERS
        for number, line in numbered:
            if isinstance(line, str):
                texts.append(text := line.rstrip("\r\n"))
            else:
                others[number] = segment_of(line, number)
                texts.append(text := others[number].text)
            if (room := room - len(text) - CHARACTERS_PER_SEGMENT) <= 0:
                break
        if not texts:
            return
        numbers = list(range(number + 1 - len(texts), number + 1))
        if others:
            yield [others.get(n) or segment_of(text, n) for n, text in zip(numbers, texts, strict=True)]
        else:
            yield SegmentTable(texts, numbers, [None] * len(texts), [False] * len(texts))


def segment_of(text: Text, line: int) -> Segment:
    """To be tagged, so that it counts as annotated from now on."""
    if isinstance(text, str):
        return Segment(str(text), line, mwes=[])  # NumPy has a str of its own
    if isinstance(text, TaggedLine):
        return replace(text.as_segment(), mwes=[], undecided=())
    is_list = isinstance(text, Iterable) and not isinstance(text, bytes | Mapping | Set)
    if not is_list or getattr(text, "ndim", 1) != 1:
        hint = '; give "" for a missing value, as with fillna("")' if _is_missing(text) else ""
        raise InputError(f"expected a text or a list of tokens in item {line}, found {repr(text)[:60]}{hint}")
    tokens = list(text)
    for token in tokens:
        # A tab or line break would break the rows of any file that has one for each token.
        if not isinstance(token, str) or not token.strip() or "\t" in token or "\n" in token or "\r" in token:
            cause = f"expected tokens that are not blank and have no tab or line break in item {line}"
            raise InputError(f"{cause}, found {repr(token)[:60]}")
    return replace(Segment.of_words(list(map(str, tokens)), line), mwes=[])


def _is_missing(value: object) -> bool:
    return str(value) in ("None", "nan", "<NA>")
