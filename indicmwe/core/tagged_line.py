"""What the Python API gives and takes: a line or sentence with its MWEs."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any, NamedTuple

from indicmwe.core.errors import InputError
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment


class _Fields(NamedTuple):
    line: int
    text: str
    mwes: list[MWE]


class TaggedLine(_Fields):
    """A named tuple of `line` (counted from 1), `text` and `mwes`, which also has the text's `tokens`."""

    # None of these is a field, so that the tuple unpacks into three.
    tokens: Sequence[str] = ()
    segment: Segment | None = None  # with the POS tags and columns that its file had
    model: Any = None  # that tagged it, which `write` takes POS and lemmas from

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
