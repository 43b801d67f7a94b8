"""What to do with each file, in a form that is cheap to send to another process."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath
from indicmwe.formats import writers
from indicmwe.formats.lines import is_stream
from indicmwe.formats.source import ReadOptions
from indicmwe.formats.writers import WriteOptions, Writer
from indicmwe.model import Model, load_model
from indicmwe.pipeline import Options, Tagger
from indicmwe.text.language import LANGUAGES


@dataclass(frozen=True)
class Job:
    model: str | None = None  # None: the bundled model for each file's language
    language: str | None = None  # None: recognised in each file
    options: Options = Options()
    read: ReadOptions = ReadOptions()
    write: WriteOptions = WriteOptions()
    make_writer: Callable[[WriteOptions], Writer] = writers.make_writer
    # A cluster's workers outlive a run, and must not take the lexicon that they loaded last time for this one.
    run_id: bytes = field(default_factory=lambda: os.urandom(8), repr=False)

    @property
    def files(self) -> list[StrPath]:
        """What it reads besides the text."""
        model = [self.model] if self.model and self.model not in LANGUAGES else []
        return [*model, *self.options.lexicons, *self.options.rules]

    def check(self) -> None:
        """Refuse what no file could be tagged with."""
        self.make_writer(self.write)
        for path in self.files:
            if is_stream(path):
                raise InputError("this must be a file, not a folder or a pipe, since each worker reads it", path)
        if self.language:
            check_choice("language", self.language, LANGUAGES)
        if self.model:
            language = model_of(self, self.model).language
            if self.language not in (None, language):
                raise InputError(f"the model is for {language}, but --lang is {self.language}", self.model)


@lru_cache(len(LANGUAGES))
def model_of(job: Job, name: str) -> Model:
    return load_model(name)


@lru_cache(len(LANGUAGES))
def tagger_of(job: Job, language: str) -> Tagger:
    """Made once in each process."""
    return Tagger(model_of(job, job.model or language), job.options)
