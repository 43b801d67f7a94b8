"""Which model a text gets."""

import os
from collections.abc import Callable
from typing import Protocol

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.progress import Progress, quiet
from indicmwe.language.language import UNDETERMINED, Language, load_language
from indicmwe.language.recognition import bundled_codes, check_language, language_of_script
from indicmwe.language.scripts import LATIN_SCRIPT, main_script
from indicmwe.model.file import Model, load_model


class HasModel(Protocol):
    model: Model


AnyModel = Model | HasModel | StrPath  # a model, a tagger, a model's file, or the name of a bundled one


class ModelChoice:
    """What `--model` and `--lang` say. With neither, each text gets the bundled model for its language."""

    def __init__(
        self, model: AnyModel | None = None, lang: str | None = None, load: Callable[[StrPath], Model] = load_model
    ) -> None:
        self._load, self._is_named = load, bool(lang)
        self._loaded: dict[str, Model] = {}
        if lang and not model:
            check_bundled(load_language(lang).code)
        name = model or lang
        self.model = as_model(name, load) if name else None
        if self.model and lang and load_language(lang).code != self.model.language.code:
            source = model if isinstance(model, str | os.PathLike) else None
            raise InputError(f"the model is for {self.model.language.code}, but --lang is {lang}", source)

    @property
    def language(self) -> Language | None:
        """None if that depends on the text."""
        return self.model.language if self.model else None

    def model_for(self, text: str, source: object, warn: Progress = quiet) -> Model:
        """`text` is a sample of the file `source`."""
        model = self.model or self.bundled(_bundled_code(text, source))
        if warning := check_language(text, model.language, source, is_named=self._is_named):
            warn(warning)
        return model

    def bundled(self, code: str) -> Model:
        if code not in self._loaded:
            self._loaded[code] = self._load(code)
        return self._loaded[code]


def _bundled_code(text: str, source: object) -> str:
    language = language_of_script(main_script(text))
    if language.code != UNDETERMINED:
        return language.code
    if language.script in ("", LATIN_SCRIPT):  # any model will do, for a text without letters or for the message
        return bundled_codes()[0]
    raise InputError(f"the text is in {language.script} script, for which no model is bundled; {_remedy()}", source)


def check_bundled(code: str) -> None:
    if code not in bundled_codes():
        raise InputError(f"no model is bundled for the language {code!r}; {_remedy()}")


def _remedy() -> str:
    return f"choose from {', '.join(bundled_codes())}, or make one with `indicmwe train CORPUS --lang CODE --learn-pos`"


def as_model(model: AnyModel, load: Callable[[StrPath], Model] = load_model) -> Model:
    if isinstance(model, str | os.PathLike):
        return load(model)
    if not isinstance(found := getattr(model, "model", model), Model):
        raise InputError(f"expected a model, its file or its name, found {repr(model)[:60]}")
    return found
