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


CALL_A_KERNEL = """
import resource, signal, sys
from pathlib import Path
from indicmwe.core import cache, jit
import numpy as np
cache.PACKAGE = cache.SHIPPED = Path(sys.argv[1])
STEP = int(sys.argv[2])
if sys.argv[3:]:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

@jit.part
def stepped(value):
    return value + STEP

@jit.kernel
def step_first(values):
    return stepped(values[0])

jit.compile_from_now_on()
print(step_first(np.array([10])))
"""


def kernel_result(folder, step, *arguments):
    return int(subprocess.check_output([sys.executable, "-Bc", CALL_A_KERNEL, folder, str(step), *arguments]))


def test_a_damaged_or_full_cache_only_means_compiling(tmp_path):
    assert kernel_result(tmp_path, 1, "with a full disk") == kernel_result(tmp_path, 1) == 11
    (stored,) = tmp_path.rglob("*.arrays")
    whole = stored.read_bytes()
    for damaged in b"", whole[:2000], whole[:1000] + bytes(2000) + whole[3000:]:
        stored.write_bytes(damaged)
        assert kernel_result(tmp_path, 1) == 11
        assert stored.read_bytes() != damaged


def test_a_kernel_is_compiled_again_only_when_something_that_it_uses_has_changed(tmp_path):
    assert kernel_result(tmp_path, 1) == 11
    (stored,) = tmp_path.rglob("*.arrays")
    saved = stored.stat().st_mtime_ns
    assert (kernel_result(tmp_path, 1), stored.stat().st_mtime_ns) == (11, saved)
    assert kernel_result(tmp_path, 2) == 12
