"""Makes corpora of what a training run is given."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.progress import Progress, quiet
from indicmwe.core.tagged_line import TaggedLine
from indicmwe.model.file import Model
from indicmwe.pipeline import Options, Tagger
from indicmwe.readers.corpus import AnyCorpus, open_corpus
from indicmwe.readers.input_file import ReadOptions
from indicmwe.training.corpus import Corpus
from indicmwe.training.examples import segments_of
from indicmwe.training.inventory import TagCounts
from indicmwe.training.machine_labels import new_sentences, with_mwes_of


class Inputs:
    def __init__(self, options: ReadOptions, licence: str = "not stated", progress: Progress = quiet) -> None:
        self._options, self._licence, self._progress = options, licence, progress
        self.samples: dict[str, str] = {}  # of the text of each file so far
        self.tags = TagCounts()
        self.taggers: list[Model] = []  # whose results were given as a corpus

    def _read(self, given: AnyCorpus | None, *, annotated: bool) -> list[Corpus]:
        corpora = []
        if given is not None and not isinstance(given, str | PathLike):
            given = self._noting_taggers([given] if isinstance(given, TaggedLine) else given)
        for source in open_corpus(given, self._options, annotated=annotated) if given is not None else ():
            self.samples[source.name] = source.sample
            read = self.tags.noting(source.segments, source.name) if annotated else source.segments
            segments = [replace(segment, file_context=None) for segment in read if segment.text.strip()]
            if not segments:
                raise InputError("the corpus is empty", source.name)
            corpora.append(Corpus(Path(source.name).name, segments, self._licence))
            self._progress(f"read {source.name}: {len(segments):,} sentences")
        return corpora

    def _noting_taggers(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            if (model := getattr(item, "model", None)) and model not in self.taggers:
                self.taggers.append(model)
            yield item

    def plain(self, given: AnyCorpus | None) -> list[Corpus]:
        return self._read(given, annotated=False)

    def annotated(self, given: AnyCorpus | None, *, verbal_only: bool = False) -> list[Corpus]:
        corpora = self._read(given, annotated=True)
        for corpus in corpora:
            if any(segment.mwes for segment in corpus.segments):
                continue
            # It can teach POS, but must not teach that its sentences hold no MWEs.
            corpus.segments = [replace(segment, mwes=None) for segment in corpus.segments]
            if not any(segment.tags for segment in corpus.segments):
                raise InputError(
                    "the corpus has no annotated MWEs; to learn from plain text, add --lexicon", corpus.name
                )
        return [replace(corpus, verbal_only=verbal_only, auxiliary=verbal_only) for corpus in corpora]

    def labelled_by_lexicon(self, text: Sequence[Corpus], model: Model, lexicons: Sequence[StrPath]) -> list[Corpus]:
        """An expression that the model finds and the list neither accepts nor rejects is left undecided."""
        listed, doubter = (Tagger(model, Options(engine, lexicons=tuple(lexicons))) for engine in ("rules", "crf"))
        return [
            replace(corpus, segments=with_mwes_of(listed, corpus.segments, self._progress, doubter), from_lists=True)
            for corpus in text
        ]

    def labelled_by_teacher(self, text: Sequence[Corpus], teacher: Model, gold: Sequence[Corpus]) -> list[Corpus]:
        tagger, corpora = Tagger(teacher, Options("crf")), []
        for corpus in text:
            sentences = new_sentences(corpus.segments, segments_of(gold), teacher.language)
            if segments := with_mwes_of(tagger, sentences, self._progress):
                corpora.append(replace(corpus, segments=segments, teacher_card=teacher.card))
        return corpora
