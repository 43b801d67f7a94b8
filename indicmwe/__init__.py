"""Finds multiword expressions in Hindi, Urdu and other Indic languages. `docs/python-api.md` is the manual."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from indicmwe.api import load as load
    from indicmwe.core.errors import InputError as InputError
    from indicmwe.core.errors import InputWarning as InputWarning
    from indicmwe.core.mwe import MWE as MWE
    from indicmwe.core.tagged_line import TaggedLine as TaggedLine
    from indicmwe.model.file import Model as Model
    from indicmwe.pipeline import Tagger as Tagger
    from indicmwe.tasks.align import align as align
    from indicmwe.tasks.convert import read as read
    from indicmwe.tasks.convert import write as write
    from indicmwe.tasks.evaluate import evaluate as evaluate
    from indicmwe.tasks.explain import explain as explain
    from indicmwe.tasks.extract import extract as extract
    from indicmwe.tasks.redup import redup as redup
    from indicmwe.tasks.score_mt import score_mt as score_mt
    from indicmwe.tasks.tag import tag_files as tag_files
    from indicmwe.tasks.train import train as train
    from indicmwe.web.server import review as review

__version__ = "0.3.0"

# Imported on first use, so that each command loads only what it needs.
_HOMES = {
    "load": "api",
    "read": "tasks.convert",
    "write": "tasks.convert",
    "train": "tasks.train",
    "evaluate": "tasks.evaluate",
    "explain": "tasks.explain",
    "extract": "tasks.extract",
    "align": "tasks.align",
    "score_mt": "tasks.score_mt",
    "redup": "tasks.redup",
    "review": "web.server",
    "tag_files": "tasks.tag",
    "InputError": "core.errors",
    "InputWarning": "core.errors",
    "MWE": "core.mwe",
    "Model": "model.file",
    "TaggedLine": "core.tagged_line",
    "Tagger": "pipeline",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'indicmwe' has no attribute {name!r}")
    return getattr(import_module(f"indicmwe.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
