"""Runs hot loops as plain Python for tiny jobs, and compiled by Numba for all others.

Starting Numba takes longer than interpreting a few lines, so a process begins by interpreting and switches for
good once it has seen enough text. A kernel works on arrays that its caller allocated, which keeps the first,
uncached compilation short. It calls no other kernel, only functions marked as a `part`.
"""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

_characters_left_to_interpret = 1200  # which takes about as long as starting Numba
_new_parts: list[Callable[..., Any]] = []  # those that Numba has not been told of
_registering = Lock()


def expect(characters: int) -> None:
    """Announce that this much text is about to be processed."""
    global _characters_left_to_interpret
    _characters_left_to_interpret -= characters


def compile_from_now_on() -> None:
    global _characters_left_to_interpret
    _characters_left_to_interpret = 0


def is_compiling() -> bool:
    return _characters_left_to_interpret <= 0


def part(function: Callable[P, R]) -> Callable[P, R]:
    """A plain function that is compiled into the kernels that call it."""
    _new_parts.append(function)
    return function


def numeric(function: Callable[P, R]) -> Callable[P, R]:
    """Under `kernel` or `part`: sums of floats may be taken in any order, and other threads run meanwhile."""
    function.numba_options = {"fastmath": True, "nogil": True}  # type: ignore[attr-defined]
    return function


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    compiled: Callable[..., R] | None = None

    @wraps(function)
    def run(*arguments: Any) -> R:
        nonlocal compiled
        if _characters_left_to_interpret > 0:
            with np.errstate(over="ignore"):  # hashes wrap around on purpose
                return cast(Callable[..., R], function)(*arguments)
        compiled = compiled or _compile(function)
        return compiled(*arguments)

    return cast(Callable[P, R], run)


def _compile(function: Callable[..., R]) -> Callable[..., R]:
    from indicmwe.core.compiler import compile_kernel, register_part

    with _registering:
        while _new_parts:
            register_part(_new_parts.pop())
    return compile_kernel(function)
