import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from indicmwe.core import jit
from indicmwe.core.lanes import load, prefetch, store, widen


@jit.kernel
def every_operation(short, long, at, wide, narrow):
    prefetch(long, at)
    values = np.maximum((widen(load(short, at, 16)) << 8) + load(long, 1, 16), load(long, at, 16) - long[0])
    store(wide, at, (values & ~255) + 3)
    store(narrow, 2, values)


@given(st.integers(0, 2**32), st.integers(0, 24))
def test_compiled_lanes_do_what_interpreted_ones_do(seed, at):
    random = np.random.default_rng(seed)
    inputs = random.integers(-(2**15), 2**15, 40, np.int16), random.integers(-(2**24), 2**24, 40, np.int32)
    jit.compile_from_now_on()
    results = []
    for run in (every_operation, every_operation.__wrapped__):
        wide, narrow = np.zeros(40, np.int32), np.zeros(40, np.uint8)
        run(*inputs, at, wide, narrow)
        results.append((wide.tolist(), narrow.tolist()))
    assert results[0] == results[1]
    assert np.count_nonzero(results[0][0]) == 16


def test_cached_kernels_load_without_numbas_compiler_and_leave_it_working():
    script = """
import sys, indicmwe
assert indicmwe.load("hi").tag("उसने काम किया।").mwes
print("numba.np.arraymath" in sys.modules)
import numba, numpy
print(numba.njit(lambda n: numpy.arange(n).sum())(4))
"""
    for _ in range(2):  # the first may have to compile
        output = subprocess.check_output([sys.executable, "-"], input=script, encoding="utf-8")
    assert output.split() == ["False", "6"]
