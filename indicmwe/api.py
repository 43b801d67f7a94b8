"""The entry point of the Python API."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from indicmwe.core import jit
from indicmwe.core.files import StrPath
from indicmwe.core.tagset import MWE_TAGS
from indicmwe.model import load_model
from indicmwe.pipeline import Options, Tagger


def load(
    model: StrPath = "hi",
    *,
    engine: str = "hybrid",
    lexicons: Iterable[StrPath] | StrPath = (),
    rules: Iterable[StrPath] | StrPath = (),
    tags: Iterable[str] | str = (),
    confidence: bool = False,
    min_confidence: float = 0.0,
) -> Tagger:
    """A tagger for a language ("hi" or "ur") or a model file, ready to run at full speed."""
    options = Options(engine, _all(tags), confidence, min_confidence, lexicons=_all(lexicons), rules=_all(rules))
    tagger = Tagger(load_model(model), options)
    jit.compile_from_now_on()
    tagger.tag(" ".join(example for tag in MWE_TAGS.values() for example in tag[tagger.model.language]))
    return tagger


def _all(one_or_many: Any) -> tuple[Any, ...]:
    return (one_or_many,) if isinstance(one_or_many, str | PathLike) else tuple(one_or_many)
