import os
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


def test_a_damaged_or_full_cache_only_means_compiling(tmp_path):
    script = """
import resource, signal, sys
from indicmwe.core import jit
from indicmwe.crf.features import np, sentence_margins
if sys.argv[1:]:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
jit.compile_from_now_on()
print(sentence_margins(np.array([0, 3])).tolist())
"""

    def run(*arguments):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        output = subprocess.check_output([sys.executable, "-Bc", script, *arguments], env=environment, text=True)
        assert output == "[[0, 1, 2], [2, 1, 0]]\n"

    run("with a full disk")
    for suffix in ("nbi", "nbc"):
        run()
        (stored,) = tmp_path.rglob(f"*.{suffix}")
        stored.write_bytes(b"")
        run()
    run()
    assert all(file.stat().st_size for file in tmp_path.rglob("*.nb[ic]"))
