"""Reads and ranks the text a piece at a time, so that a long one can be reviewed from the start."""

from collections.abc import Callable

from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment, in_batches
from indicmwe.pipeline import Tagger
from indicmwe.readers.conll_rows import Rows
from indicmwe.readers.source import Source
from indicmwe.reviewing.order import Order
from indicmwe.reviewing.sentences import Sentence, sentences_of
from indicmwe.reviewing.text import StoredText

MAX_SEGMENTS = 5_000_000
_PIECE_CHARACTERS, _PIECE_SEGMENTS = 40_000, 400  # a request may have to wait for one piece


class TextSurvey:
    def __init__(self, source: Source, tagger: Tagger, is_done: Callable[[str], bool]) -> None:
        self.name, self.text, self.order, self._is_done = source.name, StoredText(), Order(is_done), is_done
        self.is_read = False
        self.tags: dict[str, None] = {}  # of the MWEs that came with the text, in order
        self._pieces = in_batches((one for one in source.segments if one.text.strip()), _PIECE_CHARACTERS)
        self._tagger, self._ranked = tagger, 0

    @property
    def is_finished(self) -> bool:
        return self.is_read and self._ranked == len(self.text)

    def rank_afresh(self, tagger: Tagger | None = None) -> None:
        self._tagger, self.order, self._ranked = tagger or self._tagger, Order(self._is_done), 0

    def step(self) -> None:
        """After an InputError, what was read before it stays, and no more is."""
        if self._ranked < len(self.text):
            places = range(self._ranked, min(self._ranked + _PIECE_SEGMENTS, len(self.text)))
            batch = self._tagger.analyse(self.text.segments(places))
        elif segments := self._next_piece():
            self.text.add(batch := self._tagger.analyse(segments))
        else:
            return
        self.order.add(batch, self._tagger.doubts(batch), self._ranked)
        self._ranked += len(batch.segments)

    def _next_piece(self) -> list[Segment]:
        self.is_read = True
        segments = next(self._pieces, [])
        if segments and len(self.text) >= MAX_SEGMENTS:
            raise InputError(f"the text is over the limit of {MAX_SEGMENTS:,} lines", self.name, segments[0].line)
        self.is_read = not segments
        self.tags = self.tags | {mwe.tag: None for segment in segments for mwe in segment.mwes or ()}
        for segment in segments:
            segment.mwes = segment.mwes if self.tags else None  # plain text reads as text that has no MWEs
            segment.file_context = segment.file_context if isinstance(segment.file_context, Rows) else None
        return segments

    def sentences(self, places: list[int]) -> dict[str, Sentence]:
        """Those of these segments, by their keys."""
        found: dict[str, Sentence] = {}
        done = 0
        for group in in_batches(self.text.segments(places)):
            for sentence in sentences_of(self._tagger.analyse(group), places[done : done + len(group)]):
                found.setdefault(sentence.key, sentence)
            done += len(group)
        return found
