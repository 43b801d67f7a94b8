"""The tagger: segments go in, pass through the stages a batch at a time, and come out with their MWEs."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.batch import Batch
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath
from indicmwe.core.mwe import MWE, MweTable
from indicmwe.core.segment import Segment, in_batches
from indicmwe.core.tagset import MWE_TAGS
from indicmwe.model import Model
from indicmwe.morphology.analyser import Analyser
from indicmwe.mwe.conflicts import Claim, settle
from indicmwe.mwe.learned import LearnedFinder, crf_finder
from indicmwe.text.citation import mwes_by_segment
from indicmwe.text.language import SCRIPT_FLAG

ENGINES = ("hybrid", "crf", "rules", "transformer")


@dataclass(frozen=True)
class Options:
    engine: str = "hybrid"
    tags: tuple[str, ...] = ()  # only these; all if empty
    confidence: bool = False
    min_confidence: float = 0.0
    use_given_pos: bool = True
    lexicons: tuple[StrPath, ...] = ()
    rules: tuple[StrPath, ...] = ()


class TaggedLine(NamedTuple):
    line: int
    text: str
    mwes: list[MWE]


class Tagger:
    def __init__(self, model: Model, options: Options | None = None) -> None:
        self.model, self.options = model, options or Options()
        check_choice("engine", self.options.engine, ENGINES)
        for tag in self.options.tags:
            check_choice("tag", tag, MWE_TAGS if model.has_our_tags else model.card["tags"])
        self._lock = threading.Lock()  # the stages share a growing vocabulary
        self._analyser = Analyser(model.language, model.pos, model.lemmas, model.facts)
        self._learned = self._learned_finder()

    def _learned_finder(self) -> LearnedFinder | None:
        if self.options.engine == "rules":
            return None
        if self.options.engine == "transformer" or self.model.transformer:
            from indicmwe.mwe.transformer import transformer_finder

            if not self.model.transformer:
                raise InputError("this model has no transformer; make one with `indicmwe train --engine transformer`")
            return transformer_finder(self.model.transformer)
        return crf_finder(self.model.mwe_crfs, self.model.facts)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self.model, self.options)

    def tag(self, text: str) -> TaggedLine:
        return TaggedLine(1, text, mwes_by_segment(self.annotate([Segment(text)]))[0])

    def pipe(self, lines: Iterable[str]) -> Iterator[TaggedLine]:
        """Tag lines as they come, many at a time. Line ends are dropped."""
        segments = (Segment(line.rstrip("\r\n"), number) for number, line in enumerate(lines, 1))
        for batch in self.batches(segments):
            for segment, mwes in zip(batch.segments, mwes_by_segment(batch), strict=True):
                yield TaggedLine(segment.line, segment.text, mwes)

    def batches(self, segments: Iterable[Segment]) -> Iterator[Batch]:
        return map(self.annotate, in_batches(segments))

    def analyse(self, segments: list[Segment]) -> Batch:
        """Tokens, POS and lemmas, but no MWEs."""
        with self._lock:
            return self._analyser.analyse(segments, use_given_pos=self.options.use_given_pos)

    def annotate(self, segments: list[Segment]) -> Batch:
        batch = self.analyse(segments)
        with self._lock:
            batch.mwes = self._selected(settle(batch, self._claims(batch)))
        return batch

    def _claims(self, batch: Batch) -> list[Claim]:
        """In order of trust."""
        return [Claim(self._learned_mwes(batch), may_overlap=True)]

    def _learned_mwes(self, batch: Batch) -> MweTable:
        if not self._learned or not len(batch):
            return MweTable.of()
        options = self.options
        found = self._learned.find(batch, confidence=options.confidence or options.min_confidence > 0)
        if options.min_confidence:
            found = found.take(np.array([label.confidence >= options.min_confidence for label in found.labels], bool))
        # To a model, a sentence in another script looks like one long name.
        native = np.bitwise_or.reduceat(batch.flags, batch.sentence_bounds[:-1]) & SCRIPT_FLAG[batch.language] > 0
        return found if native.all() else found.take(native[batch.sentence_of(found.firsts)])

    def _selected(self, mwes: MweTable) -> MweTable:
        tags = self.options.tags
        return mwes.take(np.array([label.tag in tags for label in mwes.labels.tolist()], bool)) if tags else mwes
