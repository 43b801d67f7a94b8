"""The models that come with the package: for each language a default one, and an open one that companies may use."""

from pathlib import Path

from indicmwe.core.data import PACKAGE
from indicmwe.language.recognition import bundled_codes

FOLDER = PACKAGE / "models"


def bundled_name(code: str, *, is_open: bool) -> str:
    return f"{code}-open" if is_open else code


def bundled_path(name: object) -> Path | None:
    """None unless it is the name of a bundled model. A `Path` never is."""
    return FOLDER / f"{name}.model" if name in _possible_names() else None


def bundled_names() -> list[str]:
    """Of those that are installed."""
    return [name for name in _possible_names() if (FOLDER / f"{name}.model").is_file()]


def _possible_names() -> list[str]:
    return [bundled_name(code, is_open=is_open) for is_open in (False, True) for code in bundled_codes()]
