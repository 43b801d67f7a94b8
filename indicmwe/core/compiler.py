"""Compiles a kernel with Numba, or loads it from Numba's cache."""

from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any

import numba

import indicmwe.core.lanes_native  # noqa: F401

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_CACHE_FAULTS = (
    OSError,
    EOFError,
    UnpicklingError,
)  # a full disk, or a file that was cut short; no kernel raises these


def register_part(function: Callable[..., Any]) -> None:
    numba.extending.register_jitable(forceinline=True, **_OPTIONS)(function)


class CompiledKernel:
    """The cache only saves time, so any trouble with it just means compiling."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        try:
            self._compiled = numba.njit(cache=True, **_OPTIONS)(function)
        except RuntimeError:  # neither the package's folder nor the user's cache is writable
            self._compiled = numba.njit(**_OPTIONS)(function)

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self._compiled(*arguments)
        except _CACHE_FAULTS:
            with suppress(*_CACHE_FAULTS):
                self._compiled.recompile()  # empties this kernel's cache, so that the next run can fill it
            self._compiled = numba.njit(**_OPTIONS)(self._function)
            return self._compiled(*arguments)
