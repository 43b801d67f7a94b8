"""What to do with each file, in a form that is cheap to send to another process."""

import os
from dataclasses import dataclass, field
from functools import lru_cache

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.language.recognition import bundled_codes
from indicmwe.model.bundled import bundled_path
from indicmwe.model.choice import ModelChoice
from indicmwe.model.file import load_model
from indicmwe.pipeline import Options, Tagger
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.lines import is_stream
from indicmwe.writers.writer import WriteOptions, make_writer


@dataclass(frozen=True)
class Job:
    model: str | None = None  # None: the bundled model for each file's language
    language: str | None = None  # None: recognised in each line
    options: Options = Options()
    read: ReadOptions = ReadOptions()
    write: WriteOptions = WriteOptions()
    # A cluster's workers outlive a run, and must not take the lexicon that they loaded last time for this one.
    run_id: bytes = field(default_factory=lambda: os.urandom(8), repr=False)

    @property
    def files(self) -> list[StrPath]:
        """What it reads besides the text."""
        model = [self.model] if self.model and not bundled_path(self.model) else []
        return [*model, *self.options.lexicons, *self.options.rules]

    def check(self) -> None:
        """Refuse what no file could be tagged with."""
        make_writer(self.write)
        for path in self.files:
            if is_stream(path):
                raise InputError("this must be a file, not a folder or a pipe, since each worker reads it", path)
        models_of(self)


@lru_cache(1)
def models_of(job: Job) -> ModelChoice:
    return ModelChoice(job.model, job.language, load_model)


@lru_cache(len(bundled_codes()))
def tagger_of(job: Job, language: str) -> Tagger:
    """Made once in each process."""
    models = models_of(job)
    return Tagger(models.model or models.bundled(language), job.options)
