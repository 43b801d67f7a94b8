"""Runs hot loops as plain Python for tiny jobs, and compiled by Numba for all others.

Starting Numba takes longer than interpreting a few lines, so a process begins by interpreting and switches for
good once it has seen enough text. A kernel works on arrays its caller allocated and calls no other kernel: both
rules keep the first, uncached compilation short.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

_characters_left_to_interpret = 2500


def expect(characters: int) -> None:
    """Announce that this much text is about to be processed."""
    global _characters_left_to_interpret
    _characters_left_to_interpret -= characters


def compile_from_now_on() -> None:
    global _characters_left_to_interpret
    _characters_left_to_interpret = 0


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    @cache
    def compiled() -> Callable[P, R]:
        from indicmwe.core.compiler import compile_kernel

        return compile_kernel(function)

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        if _characters_left_to_interpret <= 0:
            return compiled()(*args, **kwargs)
        with np.errstate(over="ignore"):  # hashes wrap around on purpose
            return function(*args, **kwargs)

    return run
