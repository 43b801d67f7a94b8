"""Times whole processes and makes their input, on Linux."""

import gzip
import os
import shlex
import subprocess
import sys
import time
from statistics import median
from typing import NamedTuple

PYTHON = [sys.executable]
INDICMWE = [*PYTHON, "-m", "indicmwe"]


class Timed(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    cpu_seconds: float = 0.0


def run(command, *, cores=1, env=None, output=subprocess.DEVNULL, until=None):
    """`until` is given a server's standard output, and the server is stopped when it returns."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE if until else output,
        stderr=subprocess.DEVNULL,
        env=env,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    if until:
        try:
            until(process.stdout)
        finally:
            process.kill()
    _, status, usage = os.wait4(process.pid, 0)
    if status and not until:
        sys.exit(f"failed: {shlex.join(map(str, command))}")
    return Timed(time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def interleaved(commands, times):
    """The runs of each command, by its name. One with `--jobs 2` gets two cores."""
    runs = {name: [] for name in commands}
    for _ in range(times):
        for name, command in commands.items():
            runs[name].append(run(command, cores=2 if "--jobs 2" in name else 1))
    return runs


def spread(values, digits=2):
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def show(name, runs, remark=""):
    seconds, megabytes, _ = zip(*runs, strict=True)
    print(f"{name:44}{spread(seconds):>24} s{max(megabytes):6.0f} MB  {remark}", flush=True)


def times_as_long(runs, others):
    return spread([run.seconds / other.seconds for run, other in zip(runs, others, strict=True)], 1)


def made(path, make_lines):
    """Made only once. A child's peak memory starts at its parent's, so it is made in a process apart."""
    if not path.exists():
        if not (child := os.fork()):
            with (draft := path.with_name(f"{path.name}.draft")).open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in make_lines())
            draft.replace(path)
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            sys.exit(f"failed to make {path}")
    return path


def lines_of(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="\n") as file:
        yield from (line.rstrip("\n") for line in file)
