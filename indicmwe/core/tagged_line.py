"""What the Python API gives and takes: a line or sentence with its MWEs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment


class _Fields(NamedTuple):
    line: int
    text: str
    mwes: list[MWE]


class TaggedLine(_Fields):
    """A named tuple of `line` (counted from 1), `text` and `mwes`, which also has the text's `tokens`."""

    # Neither is a field, so that the tuple unpacks into three.
    tokens: Sequence[str] = ()
    segment: Segment | None = None  # with the POS tags and columns that its file had

    @classmethod
    def of(cls, segment: Segment, tokens: list[str], mwes: list[MWE]) -> "TaggedLine":
        line = tuple.__new__(cls, (segment.line, segment.text, mwes))
        line.tokens, line.segment = tokens, segment
        return line

    def _replace(self, **fields: Any) -> "TaggedLine":
        changed = TaggedLine(**self._asdict() | fields)
        if changed.text == self.text:
            changed.tokens, changed.segment = self.tokens, self.segment
        return changed

    def as_segment(self) -> Segment:
        """A sentence that came without annotation stays so, unless it has been given MWEs."""
        if self.segment is None:
            return Segment(self.text, self.line, mwes=list(self.mwes))
        is_annotated = self.mwes or self.segment.mwes is not None
        return replace(self.segment, line=self.line, mwes=list(self.mwes) if is_annotated else None)


Text = str | Sequence[str] | TaggedLine  # running text, its tokens, or an earlier result


def segment_of(text: Text, line: int) -> Segment:
    """To be tagged, so that it counts as annotated from now on."""
    if isinstance(text, str):
        return Segment(text, line, mwes=[])
    if isinstance(text, TaggedLine):
        return replace(text.as_segment(), mwes=[])
    is_list = isinstance(text, Iterable) and not isinstance(text, bytes | Mapping)
    tokens = list(text) if is_list else [text]
    if not (is_list and all(isinstance(token, str) and token.strip() for token in tokens)):
        found = repr(text)[:60]
        raise InputError(f"expected a text or a list of tokens, none of them blank, in item {line}; found {found}")
    return replace(Segment.of_words(cast(list[str], tokens), line), mwes=[])
