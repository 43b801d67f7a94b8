"""Makes corpora of what a training run is given."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.progress import Progress, quiet
from indicmwe.core.segment import Segment
from indicmwe.core.tagged_line import TaggedLine
from indicmwe.model.file import Model
from indicmwe.pipeline import Options, Tagger
from indicmwe.readers.conll_rows import Rows
from indicmwe.readers.corpus import AnyCorpus, open_corpus
from indicmwe.readers.input_file import ReadOptions
from indicmwe.training.corpus import Corpus
from indicmwe.training.examples import segments_of
from indicmwe.training.inventory import TagCounts
from indicmwe.training.machine_labels import new_sentences, with_mwes_of

_REVIEWED_FORMATS = ("doccano", "label-studio")


def _has_marks(segment: Segment) -> bool:
    """In the last column of .cupt, where `*` is one too."""
    rows = segment.file_context
    return isinstance(rows, Rows) and rows.marked and any(not row.endswith("\t_") for row in rows.rows)


def _has_cleared_word(segment: Segment) -> bool:
    return segment.mwes is not None and (not segment.words or len(segment.undecided) < len(segment.words))


class Inputs:
    def __init__(
        self,
        options: ReadOptions,
        licence: str = "not stated",
        progress: Progress = quiet,
        *,
        is_adapting: bool = False,
    ) -> None:
        self._is_adapting = is_adapting
        self._options, self._licence, self._progress = options, licence, progress
        self.samples: dict[str, str] = {}  # of the text of each file so far
        self.tags = TagCounts()
        self.taggers: list[Model] = []  # whose results were given as a corpus
        self._marked: list[Corpus] = []

    def _read(self, given: AnyCorpus | None, *, annotated: bool, keep_marks: bool = False) -> list[Corpus]:
        corpora = []
        if given is not None and not isinstance(given, str | PathLike):
            given = self._noting_taggers([given] if isinstance(given, TaggedLine) else given)
        for source in open_corpus(given, self._options, annotated=annotated) if given is not None else ():
            self.samples[source.name] = source.sample
            read = self.tags.noting(source.segments, source.name) if annotated else source.segments
            if not (segments := [segment for segment in read if segment.text.strip()]):
                raise InputError("the corpus is empty", source.name)
            has_marks = any(map(_has_marks, segments))
            if keep_marks and has_marks and Path(source.name).is_file():
                self._progress(f"{source.name} has marks of its own, which are learnt in place of the list's")
                corpora += self.annotated(source.name)
                self._marked.append(corpora[-1])
                continue
            if annotated and not any(segment.mwes for segment in segments):
                segments = self._without_mwes(segments, has_marks or source.format in _REVIEWED_FORMATS, source.name)
            segments = [replace(segment, file_context=None) for segment in segments]
            corpora.append(Corpus(Path(source.name).name, segments, self._licence))
            self._progress(f"read {source.name}: {len(segments):,} sentences")
        return corpora

    def _noting_taggers(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            if (model := getattr(item, "model", None)) and model not in self.taggers:
                self.taggers.append(model)
            yield item

    def _without_mwes(self, segments: list[Segment], is_reviewed: bool, source: str) -> list[Segment]:
        """Such a corpus can teach POS. Only if someone has reviewed it can it teach a base that there are none."""
        if is_reviewed and self._is_adapting:
            return segments
        if not any(segment.tags for segment in segments):
            cause = "the corpus has no annotated MWEs; to learn from plain text, add --lexicon"
            raise InputError(cause, Path(source).name)
        return [replace(segment, mwes=None) for segment in segments]

    def plain(self, given: AnyCorpus | None, *, keep_marks: bool = False) -> list[Corpus]:
        """With `keep_marks`, a .cupt file that someone has marked is read as annotated, and no lexicon relabels it."""
        return self._read(given, annotated=False, keep_marks=keep_marks)

    def annotated(self, given: AnyCorpus | None, *, verbal_only: bool = False) -> list[Corpus]:
        corpora = self._read(given, annotated=True)
        for corpus in corpora:
            # Some files write "none" as others write "undecided", and must not be judged by the files beside them.
            if not self._is_adapting and not any(map(_has_cleared_word, corpus.segments)):
                corpus.segments = [replace(segment, undecided=()) for segment in corpus.segments]
        return [replace(corpus, verbal_only=verbal_only, auxiliary=verbal_only) for corpus in corpora]

    def labelled_by_lexicon(self, text: Sequence[Corpus], model: Model, lexicons: Sequence[StrPath]) -> list[Corpus]:
        """An expression that the model finds and the list neither accepts nor rejects is left undecided."""
        listed, doubter = (Tagger(model, Options(engine, lexicons=tuple(lexicons))) for engine in ("rules", "crf"))
        return [
            corpus
            if corpus in self._marked
            else replace(
                corpus, segments=with_mwes_of(listed, corpus.segments, self._progress, doubter), from_lists=True
            )
            for corpus in text
        ]

    def labelled_by_teacher(self, text: Sequence[Corpus], teacher: Model, gold: Sequence[Corpus]) -> list[Corpus]:
        tagger, corpora = Tagger(teacher, Options("crf")), []
        for corpus in text:
            sentences = new_sentences(corpus.segments, segments_of(gold), teacher.language)
            if segments := with_mwes_of(tagger, sentences, self._progress):
                corpora.append(replace(corpus, segments=segments, teacher_card=teacher.card))
        return corpora
