"""Compiles a kernel with Numba, or loads its machine code from the cache."""

import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zlib import crc32

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from indicmwe.core import lanes_native
from indicmwe.core.cache import load_arrays, save_arrays

# No kernel allocates, so none needs Numba's runtime and its reference counts.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_TOOLS = sys.implementation.cache_tag, numba.__version__
_LANES = crc32(Path(lanes_native.__file__).read_bytes())
_parts: set[Callable[..., Any]] = set()


def register_part(function: Callable[..., Any]) -> None:
    _parts.add(function)
    numba.extending.register_jitable(forceinline=True, **_options_of(function))(function)


def compile_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Any = numba.njit(**_options_of(function))(function)
    compiled._cache = _KernelCache(function)
    return compiled


def _options_of(function: Callable[..., Any]) -> dict[str, Any]:
    return _OPTIONS | getattr(function, "numba_options", {})


class _KernelCache(NullCache):
    """Numba's own goes by the dates of files, and so cannot be filled before an install. It also overlooks a change
    in a part, and imports the whole compiler and SciPy before it loads anything."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        self._stamp = crc32(repr(_ingredients(function)).encode(), _LANES)

    def _variant(self, signature: Any, codegen: Any) -> str:
        """One for each set of argument types, processor, Python and Numba."""
        return f"{self._name}-{crc32(repr([signature, codegen.magic_tuple(), _TOOLS]).encode()):08x}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        stored = load_arrays(self._variant(signature, context.codegen()), self._stamp)
        if not stored or crc32(stored["code"].data) != stored["checksum"][0]:  # damaged code would crash
            return None
        return CompileResult._rebuild(context, *pickle.loads(stored["code"].data))

    def save_overload(self, signature: Any, result: Any) -> None:
        code = np.frombuffer(serialize.dumps(result._reduce()), np.uint8)
        arrays = {"code": code, "checksum": np.array([crc32(code.data)])}
        save_arrays(self._variant(signature, result.codegen), self._stamp, arrays)


def _ingredients(function: Callable[..., Any]) -> list[object]:
    """All that its machine code depends on: its own code, and the constants and parts that it names."""
    code = function.__code__
    named = [function.__globals__.get(name) for name in code.co_names]
    constants = [value for value in named if isinstance(value, int | float | tuple | np.generic)]
    parts = [_ingredients(value) for value in named if callable(value) and value in _parts]
    return [code.co_code, code.co_consts, code.co_names, _options_of(function), constants, parts]
