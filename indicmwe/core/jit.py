"""Runs hot loops as plain Python for tiny jobs, and compiled by Numba for all others.

Starting Numba takes longer than interpreting a few lines, so a process begins by interpreting and switches for
good once it has seen enough text. A kernel works on arrays that its caller allocated, which keeps the first,
uncached compilation short. It calls no other kernel, only functions marked as a `part`.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

_characters_left_to_interpret = 2500
_new_parts: list[Callable[..., Any]] = []  # those that Numba has not been told of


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
    @cache
    def compiled() -> Callable[..., R]:
        from indicmwe.core.compiler import CompiledKernel, register_part

        while _new_parts:
            register_part(_new_parts.pop())
        return CompiledKernel(function)

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        if _characters_left_to_interpret <= 0:
            return compiled()(*args, **kwargs)
        with np.errstate(over="ignore"):  # hashes wrap around on purpose
            return function(*args, **kwargs)

    return run
