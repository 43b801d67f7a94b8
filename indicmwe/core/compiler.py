"""Compiles a kernel with Numba, or loads it from Numba's cache."""

from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any

import numba
from numba.core.caching import FunctionCache

import indicmwe.core.lanes_native  # noqa: F401
from indicmwe import __version__

# No kernel allocates, so none needs Numba's runtime and its reference counts.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
# A full disk, or a file that was cut short. No kernel raises these.
_CACHE_FAULTS = (OSError, EOFError, UnpicklingError)


class _QuickCache(FunctionCache):
    """Numba's own first imports its whole compiler and SciPy, which only code that calls its runtime needs."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """An upgrade leaves the old cache in place, and what that has for the runtime would crash without it."""
        return *super()._index_key(signature, codegen), __version__, repr(_OPTIONS)


def _options_of(function: Callable[..., Any]) -> dict[str, Any]:
    return _OPTIONS | getattr(function, "numba_options", {})


def register_part(function: Callable[..., Any]) -> None:
    numba.extending.register_jitable(forceinline=True, **_options_of(function))(function)


class CompiledKernel:
    """The cache only saves time, so any trouble with it just means compiling."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._compiled: Any = numba.njit(**_options_of(function))(function)
        with suppress(RuntimeError):  # neither the package's folder nor the user's cache is writable
            self._compiled._cache = _QuickCache(function)

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self._compiled(*arguments)
        except _CACHE_FAULTS:
            with suppress(*_CACHE_FAULTS):
                self._compiled.recompile()  # empties this kernel's cache, so that the next run can fill it
            self._compiled = numba.njit(**_options_of(self._function))(self._function)
            return self._compiled(*arguments)
