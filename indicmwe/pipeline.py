"""The tagger: segments go in, pass through the stages a batch at a time, and come out with their MWEs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from indicmwe.core.batch import Batch
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath
from indicmwe.core.mwe import MWE, NO_MWES, MweTable
from indicmwe.core.segment import Segment, in_batches
from indicmwe.core.tagset import MWE_TAGS
from indicmwe.core.vocabulary import GROWTH
from indicmwe.model import Model
from indicmwe.morphology.analyser import Analyser
from indicmwe.mwe.finders import Finders, UserLists
from indicmwe.mwe.learned import LearnedFinder, crf_finder
from indicmwe.mwe.lexicon_file import read_lexicon
from indicmwe.mwe.rules_file import read_rules
from indicmwe.text.citation import mwes_by_segment
from indicmwe.text.language import SCRIPT_FLAG, recognise_language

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
    stanza: bool = False  # takes POS and lemmas from Stanza


class TaggedLine(NamedTuple):
    line: int
    text: str
    mwes: list[MWE]


class Tagger:
    def __init__(self, model: Model, options: Options | None = None, lists: UserLists | None = None) -> None:
        """`lists` stands in for the files that the options name, so that a pickled tagger needs none of them."""
        self.model, self.options = model, options or Options()
        engine = check_choice("engine", self.options.engine, ENGINES)
        if engine == "rules" and not model.has_our_tags:
            raise InputError("the rules engine gives our ten tags, but this model has a tag inventory of its own")
        if not 0 <= self.options.min_confidence <= 1:
            raise InputError(f"the minimum confidence must be between 0 and 1, not {self.options.min_confidence}")
        self._lists = lists or self._read_lists()
        self._check_tags()
        self._analyser = self._analyser_class()(model.language, model.pos, model.lemmas, model.facts)
        self._learned = self._learned_finder()
        bundled = model.has_our_tags and engine != "crf"
        self._finders = Finders(model.language, self._lists, bundled=bundled, patterns=engine == "rules")

    def _read_lists(self) -> UserLists:
        entries = []
        for path in self.options.lexicons:
            entries += (listed := read_lexicon(path))
            # A list in a legacy font would otherwise just never match.
            recognise_language(" ".join(entry.expression for entry in listed[:5000]), path, listed[0].line)
        return UserLists(entries, [rule for path in self.options.rules for rule in read_rules(path)])

    def _check_tags(self) -> None:
        valid = MWE_TAGS if self.model.has_our_tags else self.model.card["tags"]
        for tag in (*self.options.tags, *(rule.tag for rule in self._lists.rules)):
            check_choice("tag", tag, valid)
        for entry in self._lists.entries:
            if entry.accept:
                check_choice("tag", entry.tag, valid, entry.source, entry.line)

    def _analyser_class(self) -> type[Analyser]:
        if not self.options.stanza:
            return Analyser
        from indicmwe.morphology.stanza import StanzaAnalyser

        return StanzaAnalyser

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
        return Tagger, (self.model, self.options, self._lists)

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
        with GROWTH:
            return self._analyser.analyse(segments, use_given_pos=self.options.use_given_pos)

    def annotate(self, segments: list[Segment]) -> Batch:
        batch = self.analyse(segments)
        with GROWTH:
            mwes = self._finders.settle(batch, self._learned_mwes(batch)) if len(batch) else NO_MWES
        batch.mwes = mwes.take(mwes.tagged(*self.options.tags)) if self.options.tags else mwes
        return batch

    def _learned_mwes(self, batch: Batch) -> MweTable:
        if not self._learned:
            return NO_MWES
        options = self.options
        found = self._learned.find(batch, confidence=options.confidence or options.min_confidence > 0)
        if options.min_confidence:
            found = found.take(np.array([label.confidence >= options.min_confidence for label in found.labels], bool))
        # To a model, a sentence in another script looks like one long name.
        native = np.bitwise_or.reduceat(batch.flags, batch.sentence_bounds[:-1]) & SCRIPT_FLAG[batch.language] > 0
        return found if native.all() else found.take(native[batch.sentence_of(found.firsts)])
