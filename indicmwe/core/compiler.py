"""Compiles a kernel with Numba, or loads it from Numba's cache."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache

import indicmwe.core.lanes_native  # noqa: F401


class _QuickCache(FunctionCache):
    """Numba's own cache first imports its whole compiler and SciPy, which takes a third of a second.

    That serves code which calls Numba's runtime, and ours does not.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            return self._load_overload(signature, context)


def compile_kernel(function: Callable[..., Any]) -> Any:
    # No kernel allocates, so none needs the runtime's reference counts, which cost more than a short loop does.
    options: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = numba.njit(**options)(function)
    with suppress(RuntimeError):  # neither the package's folder nor the user's cache is writable
        compiled._cache = _QuickCache(function)
    return compiled
