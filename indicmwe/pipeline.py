"""The tagger. Segments are tokenised, analysed and searched a batch at a time, and come out with their MWEs."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath, all_of
from indicmwe.core.mwe import NO_MWES, MweTable
from indicmwe.core.segment import Segment, in_batches
from indicmwe.core.tagged_line import TaggedLine, Text, line_batches, segment_of
from indicmwe.finders.kinds import known_kinds
from indicmwe.finders.learned.finder import LearnedFinder, ModelFinder, crf_finder
from indicmwe.finders.placeholders import without_chance_neighbours
from indicmwe.finders.selection import Selection, names_in
from indicmwe.finders.team import Team, Trained, UserLists
from indicmwe.finders.trace import UNTRACED, Trace
from indicmwe.language.recognition import check_language
from indicmwe.model.file import Model
from indicmwe.morphology.analyser import Analyser
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.view import for_finders, in_whole_batch
from indicmwe.tokens.vocabulary import GROWTH

if TYPE_CHECKING:
    from indicmwe.finders.lexicon.file import Entry
    from indicmwe.finders.rules.file import Rule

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
    without: tuple[str, ...] = ()


def tagging_options(
    engine: str,
    lexicons: Iterable[StrPath] | StrPath,
    rules: Iterable[StrPath] | StrPath,
    tags: Iterable[str] | str,
    confidence: bool,
    min_confidence: float,
    pos: str,
    without: Iterable[str] | str = (),
) -> Options:
    """From the options as users give them."""
    check_choice("source of POS", pos, ("given", "model", "stanza"))
    names, unwanted = names_in(tags), names_in(without)
    return Options(
        engine,
        names,
        confidence,
        min_confidence,
        pos == "given",
        all_of(lexicons),
        all_of(rules),
        pos == "stanza",
        unwanted,
    )


class Tagger:
    """Finds MWEs with one model. `indicmwe.load` makes one. It can be shared between threads, and pickled."""

    def __init__(self, model: Model, options: Options | None = None, lists: UserLists | None = None) -> None:
        """`lists` stands in for the files that the options name, so that a pickled tagger needs none of them."""
        self.model, self.options = model, options or Options()
        engine = check_choice("engine", self.options.engine, ENGINES)
        if engine == "rules" and not model.has_our_tags:
            raise InputError("the rules engine gives our tags, but this model has a tag inventory of its own")
        if not 0 <= self.options.min_confidence <= 1:
            raise InputError(f"the minimum confidence must be between 0 and 1, not {self.options.min_confidence}")
        self._lists = lists or self._read_lists()
        valid_tags = model.tags
        self._check_tags(valid_tags)
        rows: list[Entry | Rule] = [*self._lists.samples, *self._lists.rules]
        kinds = [*known_kinds(model.language), *(row.kind for row in rows if row.kind)]
        self._selection = Selection(self.options.tags, self.options.without, valid_tags, kinds)
        self._analyser = self._analyser_class()(model)
        self._learned = self._model_finder()
        self.team = self._team_with(self._lists)

    def _team_with(self, lists: UserLists) -> Team:
        engine = "hybrid" if self.options.engine == "transformer" else self.options.engine
        trained = Trained(self._learned, self.model.seen, self.model.has_our_tags)
        return Team(self.model.language, engine, trained, lists, self._selection)

    def afresh(self) -> "Tagger":
        """A cheap copy that has seen no words, and remembers its own apart."""
        return self._copy(_analyser=self._analyser.afresh())

    def with_entries(self, entries: list["Entry"]) -> "Tagger":
        """A cheap copy with these in place of the user's lexicons."""
        from indicmwe.finders.lexicon.user import UserLexicon

        lists = self._lists._replace(lexicon=UserLexicon.of(entries, self.model.language))
        return self._copy(_lists=lists, team=self._team_with(lists))

    def _copy(self, **changes: Any) -> "Tagger":
        copy = object.__new__(Tagger)  # `copy.copy` would go through `__reduce__`, and build all anew
        vars(copy).update(vars(self), **changes)
        return copy

    def _read_lists(self) -> UserLists:
        if not self.options.lexicons and not self.options.rules:  # which spares the start these imports
            return UserLists(None, [])
        from indicmwe.finders.lexicon.kept import kept_if_large
        from indicmwe.finders.lexicon.user import UserLexicon
        from indicmwe.finders.rules.file import read_rules

        paths, language = self.options.lexicons, self.model.language
        lexicon = UserLexicon(kept_if_large(paths, self.model, self._compile_lexicons), language) if paths else None
        return UserLists(lexicon, [rule for path in self.options.rules for rule in read_rules(path, language)])

    def _compile_lexicons(self) -> dict[str, Array]:
        from indicmwe.finders.lexicon.file import read_lexicon, without_contradictions
        from indicmwe.finders.lexicon.tags import with_tags
        from indicmwe.finders.lexicon.user import compile_user_entries

        entries = []
        for path in self.options.lexicons:
            entries += (listed := read_lexicon(path, script=self.model.language.script, tags=self.model.card["tags"]))
            # A list in a legacy font would otherwise just never match.
            sample = " ".join(entry.expression for entry in listed[:5000])
            check_language(sample, self.model.language, path, listed[0].line, is_named=True)
        entries = without_contradictions(entries, self.model.language)
        if self.model.has_our_tags and not all(entry.tag for entry in entries):
            entries = with_tags(entries, Tagger(self.model).annotate)
        return compile_user_entries(entries, self.model.language)

    def _check_tags(self, valid: Collection[str]) -> None:
        for rule in self._lists.rules:
            check_choice("tag", rule.tag, valid)
        for entry in self._lists.samples:
            if entry.accept and not entry.tag:
                raise InputError(f"expected one of the model's own tags: {', '.join(valid)}", entry.source, entry.line)
            if entry.accept:
                check_choice("tag", entry.tag, valid, entry.source, entry.line)

    def _analyser_class(self) -> type[Analyser]:
        if not self.options.stanza:
            return Analyser
        from indicmwe.morphology.stanza import StanzaAnalyser

        return StanzaAnalyser

    def _model_finder(self) -> ModelFinder | None:
        model, options = self.model, self.options
        if options.engine == "rules":
            return None
        learned: LearnedFinder | None
        if options.engine == "transformer" or model.transformer:
            from indicmwe.finders.learned.transformer import transformer_finder

            if not model.transformer:
                raise InputError("this model has no transformer; make one with `indicmwe train --engine transformer`")
            learned = transformer_finder(model.transformer)
        else:
            learned = crf_finder(model.mwe_crfs, model.facts, model.language.pos)
        if learned is None:
            return None
        return ModelFinder(learned, confidence=options.confidence, min_confidence=options.min_confidence)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self.model, self.options, self._lists)

    def tag(self, text: Text) -> TaggedLine:
        """Find the MWEs in one text. A list is taken as the tokens of one sentence, joined by spaces."""
        return next(self._lines(self.annotate([segment_of(text, 1)])))

    def pipe(self, lines: Iterable[Text]) -> Iterator[TaggedLine]:
        """Tag lines as they come, many at a time, which is far faster than `tag` in a loop.

        Each is a text, whose line end is dropped, a list of tokens, or a result of `indicmwe.read`.
        """
        if isinstance(lines, str | bytes | PathLike) or hasattr(lines, "columns"):  # a table yields its headings
            raise InputError("pipe takes many lines; for one text use tag(text), and for a file pipe(read(path))")
        return chain.from_iterable(map(self._lines, map(self.annotate, line_batches(lines))))

    def _lines(self, batch: Batch) -> Iterator[TaggedLine]:
        from indicmwe.finders.results import tagged_lines  # inline output does without

        return tagged_lines(batch, self.model)

    def batches(self, segments: Iterable[Segment]) -> Iterator[Batch]:
        """`annotate` for any number of segments."""
        return map(self.annotate, in_batches(segments))

    def analyse(self, segments: Sequence[Segment]) -> Batch:
        """Tokens, POS and lemmas, but no MWEs."""
        with GROWTH:
            return self._analyser.analyse(segments, use_given_pos=self.options.use_given_pos)

    def annotate(self, segments: Sequence[Segment]) -> Batch:
        """The segments as arrays, with their MWEs. This is for the commands; `tag` and `pipe` are simpler."""
        batch = self.analyse(segments)
        batch.mwes = self.find(batch)
        return batch

    def find(self, batch: Batch, trace: Trace = UNTRACED) -> MweTable:
        """The MWEs in a batch that any tagger with this model has analysed."""
        with GROWTH:
            found = self.team.find(for_finders(batch), trace) if len(batch.visible) else NO_MWES
            return without_chance_neighbours(batch, in_whole_batch(batch, found))

    def doubts(self, batch: Batch) -> Array:
        """For each token of an analysed batch, how many of its labels the model expects to get wrong."""
        doubts = np.zeros(len(batch))
        if self._learned and len(batch.visible):
            places = batch.view.places if batch.view else np.arange(len(batch))
            with GROWTH:
                np.add.at(doubts, places, self._learned.doubts(for_finders(batch)))
        return doubts
