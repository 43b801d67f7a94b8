"""A sentence under review, and what has been decided about it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.mwe import MWE, MweTable
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import seldom_annotated_kind
from indicmwe.tokens.batch import Batch

NEW, STARTED, DONE = "new", "started", "done"
MAX_TOKENS = 250  # of a sentence that is offered; a longer one is a list, or text that has lost its stops


class Mark(NamedTuple):
    members: tuple[int, ...]  # the numbers of its tokens in the sentence, from 0
    tag: str
    kind: str = ""  # only one that .cupt keeps, such as term
    decided: bool = False  # or else it is a suggestion


class Annotation(NamedTuple):
    status: str = NEW
    marks: tuple[Mark, ...] = ()
    cleared: tuple[int, ...] = ()  # in a sentence that is only started: the tokens decided to be in no MWE

    def check(self, length: int, tags: Collection[str]) -> None:
        check_choice("status", self.status, (NEW, STARTED, DONE))
        for mark in self.marks:
            check_choice("tag", mark.tag, tags)
            if not mark.members or not (mark.kind.isidentifier() or not mark.kind):
                raise InputError("expected an MWE with members, and with one word or none as its kind")
        for tokens in (self.cleared, *(mark.members for mark in self.marks)):
            if list(tokens) != sorted(set(tokens).intersection(range(length))):
                raise InputError(f"expected ascending numbers of tokens below {length}, found {list(tokens)}")


class Sentence(NamedTuple):
    key: str
    segment: Segment  # of this sentence alone, with its tokens
    place: int | None = None  # of its segment in the text; None if it is known only from the corpus


def digest(content: bytes) -> str:
    return blake2b(content, digest_size=10).hexdigest()


def key_of(words: Iterable[str]) -> str:
    """It outlasts changes to the rest of the file and to the tokeniser, and is the same for a repeated sentence."""
    return digest("".join("".join(words).split()).encode(errors="backslashreplace"))


def with_marks(segment: Segment, marks: Iterable[Mark]) -> Segment:
    mwes = [MWE(mark.tag, segment.spans(list(mark.members)), kind=mark.kind) for mark in marks]
    return replace(segment, mwes=mwes, undecided=())


def marks_by_sentence(batch: Batch, table: MweTable) -> list[list[Mark]]:
    """In the order of the table. Of an MWE that crosses a sentence's end, the first sentence keeps its part."""
    marks: list[list[Mark]] = [[] for _ in batch.sentence_bounds[1:]]
    bounds, owners = batch.sentence_bounds.tolist(), batch.sentence_of(table.firsts).tolist()
    for owner, members, label in zip(owners, table.member_lists(), table.labels.tolist(), strict=True):
        own = tuple(member - bounds[owner] for member in members if member < bounds[owner + 1])
        marks[owner].append(Mark(own, label.tag, seldom_annotated_kind(label)))
    return marks


def sentences_of(batch: Batch, places: list[int]) -> Iterator[Sentence]:
    """Those that are not too long. `places` has one for each segment."""
    words, starts, ends = batch.words(), batch.starts.tolist(), batch.ends.tolist()
    owners, marks = batch.segment_of(batch.sentence_bounds[:-1]), marks_by_sentence(batch, batch.annotated_mwes())
    for owner, own, (first, end) in zip(owners.tolist(), marks, pairwise(batch.sentence_bounds.tolist()), strict=True):
        if end - first > MAX_TOKENS:
            continue
        segment = whole = batch.segments[owner]
        if whole.words is None:
            offsets = [start - starts[first] for start in starts[first:end]]
            segment = Segment(batch.text[starts[first] : ends[end - 1]], whole.line, words[first:end], offsets)
            segment = segment if whole.mwes is None else with_marks(segment, own)
        yield Sentence(key_of(words[first:end]), segment, places[owner])
