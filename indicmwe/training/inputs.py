"""Makes corpora of the files that a training run is given."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath
from indicmwe.crf.word_facts import WordFacts
from indicmwe.formats.source import ReadOptions, expand_paths, open_source
from indicmwe.model import Model, load_model
from indicmwe.pipeline import Options, Tagger
from indicmwe.text.language import LANGUAGES
from indicmwe.training.corpus import Corpus
from indicmwe.training.examples import segments_of
from indicmwe.training.jobs import Progress, quiet
from indicmwe.training.machine_labels import new_sentences, with_mwes_of
from indicmwe.training.word_facts import learn_clusters


class Inputs:
    def __init__(
        self, options: ReadOptions | None = None, licence: str = "not stated", progress: Progress = quiet
    ) -> None:
        self._options, self._licence, self._progress = options or ReadOptions(), licence, progress
        self._languages: dict[str, str] = {}  # to the first file in each

    @property
    def language(self) -> str:
        """The one named in the options or else the one that all files so far are in."""
        if self._options.language:
            return check_choice("language", self._options.language, LANGUAGES)
        if len(self._languages) > 1:
            files = " and ".join(f"{name} is {language}" for language, name in self._languages.items())
            raise InputError(f"{files}; to learn from both, name the model's language with --lang")
        return next(iter(self._languages), LANGUAGES[0])

    def _read(self, paths: Sequence[StrPath], *, annotated: bool) -> list[Corpus]:
        corpora = []
        for path in expand_paths(paths) if paths else ():
            source = open_source(path, self._options, annotated=annotated)
            if language := source.language():
                self._languages.setdefault(language, source.name)
            segments = [replace(segment, carrier=None) for segment in source.segments if segment.text.strip()]
            if not segments:
                raise InputError("the corpus is empty", source.name)
            corpora.append(Corpus(Path(source.name).name, segments, self._licence))
            self._progress(f"read {source.name}: {len(segments):,} sentences")
        return corpora

    def plain(self, paths: Sequence[StrPath]) -> list[Corpus]:
        return self._read(paths, annotated=False)

    def annotated(self, paths: Sequence[StrPath], *, verbal_only: bool = False) -> list[Corpus]:
        corpora = self._read(paths, annotated=True)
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

    def labelled_by_lexicon(self, paths: Sequence[StrPath], lexicons: Sequence[StrPath]) -> list[Corpus]:
        corpora = self.plain(paths)
        tagger = Tagger(load_model(self.language), Options("rules", lexicons=tuple(lexicons)))
        return [replace(c, segments=with_mwes_of(tagger, c.segments, self._progress)) for c in corpora]

    def labelled_by_teacher(self, text: Sequence[Corpus], teacher: Model, gold: Sequence[Corpus]) -> list[Corpus]:
        tagger, corpora = Tagger(teacher, Options("crf")), []
        for corpus in text:
            segments = with_mwes_of(tagger, new_sentences(corpus.segments, segments_of(gold)), self._progress)
            if segments:
                corpora.append(replace(corpus, segments=segments, teacher_card=teacher.card))
        return corpora

    def word_clusters(self, text: Sequence[Corpus]) -> WordFacts:
        return WordFacts.of(learn_clusters(segments_of(text))) if text else WordFacts()
