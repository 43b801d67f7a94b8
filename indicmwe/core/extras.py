"""Imports what only an optional extra installs."""

from importlib import import_module
from typing import Any

from indicmwe.core.errors import InputError


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        command = f'pip install ".[{extra}]"'
        raise InputError(
            f"this needs the extra indicmwe[{extra}]; in your clone of indicmwe, run: {command}"
        ) from error
