"""Finds multiword expressions in Hindi and Urdu. `docs/python-api.md` is the manual."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from indicmwe.api import load as load
    from indicmwe.core.errors import InputError as InputError
    from indicmwe.core.mwe import MWE as MWE
    from indicmwe.pipeline import TaggedLine as TaggedLine
    from indicmwe.pipeline import Tagger as Tagger

__version__ = "0.2.0"

# Imported on first use, so that each command loads only what it needs.
_HOMES = {"load": "api", "InputError": "core.errors", "MWE": "core.mwe", "TaggedLine": "pipeline", "Tagger": "pipeline"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'indicmwe' has no attribute {name!r}")
    return getattr(import_module(f"indicmwe.{_HOMES[name]}"), name)
