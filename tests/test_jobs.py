import gzip
import json
import multiprocessing
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from tagging import EXAMPLES, HINDI, URDU, numbered_lines, read, tag, wait_for, write  # noqa: F401

from indicmwe.core.segment import in_batches
from indicmwe.core.text_lines import in_text_batches
from indicmwe.jobs import blocks, cluster, job, stream, workers
from indicmwe.jobs.job import Job
from indicmwe.jobs.shards import plan_shards
from indicmwe.jobs.workers import Workers
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.source import open_source

# ruff: noqa: F811
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")


@pytest.fixture
def started(monkeypatch):
    """The start method of each worker. Blocks are small, so that a short text is many of them."""
    methods, choose = [], workers._start_method
    monkeypatch.setattr(workers, "_start_method", lambda chosen: methods.append(choose(chosen)) or methods[-1])
    monkeypatch.setattr(blocks, "in_batches", partial(in_batches, characters=600))
    monkeypatch.setattr("indicmwe.readers.source.in_text_batches", partial(in_text_batches, characters=600))
    return methods


def outputs(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and ".indicmwe" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def nap(seconds):
    time.sleep(seconds)
    return seconds


def test_results_keep_their_order_and_few_items_wait_behind_a_slow_one():
    naps, taken = [0, 0.5, *(i / 1e5 for i in range(50))], []
    with Workers(2) as pool:
        results = pool.map(nap, (taken.append(seconds) or seconds for seconds in naps))
        assert [next(results), next(results)] == naps[:2]
        assert len(taken) < 10
        assert list(results) == naps[2:]
    assert not multiprocessing.active_children()


def test_a_workers_exception_is_raised_here():
    with Workers(2, first_here=0) as pool, pytest.raises(ValueError, match="'x'"):
        list(pool.map(int, ["1", "x"]))


def die_while_answering(_):
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    return bytes(5_000_000)


@linux
def test_a_worker_that_dies_halfway_through_its_answer_is_an_error():
    def items():
        yield 1
        wait_for(lambda: not multiprocessing.active_children())

    with Workers(2, first_here=0) as pool, pytest.raises(ChildProcessError, match="died"):
        list(pool.map(die_while_answering, items()))


@linux
def test_a_worker_that_died_while_idle_is_an_error():
    with Workers(2, first_here=0) as pool:
        (pid,) = pool.map(eval, ["__import__('os').getpid()"])
        os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not multiprocessing.active_children())
        with pytest.raises(ChildProcessError, match="-9"):
            list(pool.map(abs, [1]))


@linux
def test_busy_workers_die_with_their_parent():
    task = "import os, time; os.write(1, b'.'); time.sleep(600)"
    script = f"from indicmwe.jobs.workers import Workers; list(Workers(2, 0).map(exec, [{task!r}] * 2))"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        assert parent.stdout.read(2) == b".."
        parent.kill()
        assert parent.communicate(timeout=60) == (b"", b"")  # the pipes close only once the workers are gone too


def test_a_block_survives_pickling():
    segments = list(open_source(EXAMPLES / "hindi.cupt").segments)
    block = blocks.Block(3, "name", "hi", segments=segments)
    assert pickle.loads(pickle.dumps(block)) == block


@linux
@pytest.mark.parametrize("format", ["cupt", "glossary", "html"])
def test_workers_give_the_same_output(tag, started, format):
    write("a.txt", numbered_lines(40))
    write("b.txt", numbered_lines(40, "urdu.txt"))
    arguments = ["a.txt", "absent.txt", "b.txt", EXAMPLES / "hindi.cupt", "--format", format]
    alone = tag(*arguments, "--jobs", 1)
    assert len(alone[1]) > 1000 and not started
    assert tag(*arguments, "--jobs", 2) == alone
    assert len(started) == 2


def test_spawned_workers_give_the_same_output(tag, started, monkeypatch):
    write("in.txt", numbered_lines(30) + "वह नीला कछुआ है।\n")
    arguments = ["in.txt", "--lexicon", write("my.tsv", "नीला कछुआ\tMWE_IP\n")]
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none=False: "spawn")
    shared = tag(*arguments, "--jobs", 2)
    assert shared == tag(*arguments, "--jobs", 1)
    assert started == ["spawn"] * 2 and "नीला कछुआ|MWE_IP" in shared[1]


def test_only_a_large_input_starts_workers_by_default(tag, started, monkeypatch):
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    write("in.txt", numbered_lines(30))
    tag("in.txt")
    tag("hi.txt", "--jobs", 8)
    assert not started
    monkeypatch.setattr(stream, "LARGE_BYTES", 1000)
    tag("in.txt")
    assert len(started) == 2


def test_shards_keep_their_names_and_a_bad_one_stops_no_other(tag, started):
    for number in range(8):
        write(f"in/{number}.txt", numbered_lines(3 + 30 * (number == 0)))
    write("in/deep/corpus.ur.gz", gzip.compress(URDU.encode()))
    write("in/bad.txt", b"\xff")
    status, out, err = tag("in", "-o", "out", "--format", "jsonl", "--jobs", 2)
    assert (status, out, err.count("\n"), len(started)) == (2, "", 1, 2) and "bad.txt" in err
    written = outputs("out")
    assert json.loads(gzip.decompress(written.pop("deep/corpus.ur.jsonl.gz")))["text"] == URDU.strip()
    assert sorted(written) == [f"{number}.jsonl" for number in range(8)]
    for name in ("0", "7"):
        assert written[f"{name}.jsonl"].decode() == tag(f"in/{name}.txt", "--format", "jsonl")[1]


def test_a_rerun_skips_only_what_is_unchanged(tag, monkeypatch):
    def skipped(*more):
        status, _, err = tag("in", "-o", "out", "--lexicon", "my.tsv", "--rules", "my.rules", *more)
        assert status == 0
        return int(err.split()[1]) if err else 0

    write("in/a.txt", HINDI)
    write("in/b.txt", "वह नीला कछुआ है।\n")
    write("my.tsv", "पीली मेज़\n")
    write("my.rules", "mine MWE_C_N = NN NN\n")
    assert skipped() == 0
    draft = write("out/.a.txt.0123abcd.part", "left by a kill")
    inode = Path("out/a.txt").stat().st_ino
    assert skipped("--jobs", 2) == 2
    assert Path("out/a.txt").stat().st_ino == inode and not draft.exists()

    before = Path("in/a.txt").stat()
    write("in/a.txt", HINDI.replace("चलो", "चला"))
    os.utime("in/a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert skipped() == 1 and "चला" in read("out/a.txt")
    Path("out/a.txt").unlink()
    write("out/.indicmwe/b.txt.json", "{")
    assert skipped() == 0 and "चला" in read("out/a.txt")
    write("my.tsv", "नीला कछुआ\tMWE_IP\n")
    assert skipped() == 0 and "MWE_IP" in read("out/b.txt")
    write("my.rules", "mine MWE_C_N = NN JJ\n")
    assert skipped() == 0
    load = job.load_model
    monkeypatch.setattr(job, "load_model", lambda name: replace(load(name), checksum="another"))
    assert skipped() == 0
    assert skipped("--tags", "MWE_RP") == 0


def test_outputs_never_land_on_inputs_or_each_other(tag):
    write("in/a.txt", HINDI)
    write("other/a.txt", URDU)
    assert "overwrite" in tag("in", "-o", "in")[2]
    assert "overwrite" in tag("in/a.txt", "-o", "in")[2]
    assert "both" in tag("in/a.txt", "other/a.txt", "-o", "out/")[2]
    assert "standard input" in tag("-o", "out/")[2]
    assert tag("in", "other", "-o", "out")[0] == 0
    assert sorted(outputs("out")) == ["in/a.txt", "other/a.txt"]
    for _ in range(2):
        assert tag("in", "-o", "in/tagged")[0] == 0
    assert sorted(outputs("in")) == ["a.txt", "tagged/a.txt"] and read("in/a.txt") == HINDI


def test_a_missing_extra_gives_the_command_that_installs_it(tag, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = tag("hi.txt", "-o", "out", "--scheduler", "tcp://127.0.0.1:0")
    assert status == 2 and "pip install" in err and "[dask]" in err


def test_an_unreachable_scheduler_is_one_message(tag, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        status, _, err = tag("hi.txt", "-o", "out", "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert (status, err.count("\n")) == (2, 1) and "cannot reach" in err


def test_a_dask_cluster_finishes_although_a_worker_is_killed(tag, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    for number in range(12):
        write(f"in/{number}.txt", f"{number} वह नीला कछुआ है। {HINDI}")
    elsewhere, found = write("elsewhere/.keep", "").parent, tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *arguments, *loopback, "--scheduler-file", found]
            process = stack.enter_context(subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        doomed, survivor = (start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2))
        with distributed.Client(scheduler_file=found, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        shards, left_at_kill = plan_shards([Path("in")], Path("out")), []

        def kill_one(_):
            doomed.kill()
            left_at_kill.append(sum(not shard.output.exists() for shard in shards))

        assert cluster.tag_on_cluster(Job(read=ReadOptions(errors="strict")), shards, address, kill_one).errors == []
        assert left_at_kill[0] > 0
        tag("in", "-o", "here")
        assert outputs("out") == outputs("here")
        assert "skipped 12" in tag("in", "-o", "out")[2]

        for entry in ("पीली मेज़", "नीला कछुआ"):  # the worker must not go on with the first
            assert tag("in", "-o", "out", "--lexicon", write("my.tsv", entry + "\tMWE_IP"), "--scheduler", address) == (
                0,
                "",
                "",
            )
        assert "नीला कछुआ|MWE_IP" in read("out/11.txt")

        survivor.kill()
        monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0)
        status, _, err = tag("in", "-o", "out", "--scheduler", address)
        assert status == 1 and "no workers" in err
