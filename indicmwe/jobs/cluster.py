"""Tags shards on a Dask cluster whose machines see the same files at the same paths."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.core.extras import import_extra
from indicmwe.jobs.job import Job
from indicmwe.jobs.report import Report, Watcher, unwatched
from indicmwe.jobs.shards import Shard, remove_drafts, tag_shard
from indicmwe.model.bundled import bundled_path

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 120  # time for a cluster to start one again


def tag_on_cluster(job: Job, shards: Sequence[Shard], address: str, watch: Watcher = unwatched) -> Report:
    """Dask gives the shards of a worker that dies to another."""
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler there: {error}", address) from error
    total = Report()
    with client:
        task = partial(tag_shard, _with_absolute_paths(job))
        futures = client.map(task, [Shard(*map(Path.absolute, shard)) for shard in shards], pure=False)
        shard_of = dict(zip(futures, shards, strict=True))
        for future in _as_completed(client, futures):
            try:
                report = future.result()
            except (distributed.KilledWorker, distributed.CancelledError) as error:
                cause = "its workers kept dying" if future.status == "error" else "the scheduler is gone"
                raise ChildProcessError(f"{shard_of[future].input} was not tagged: {cause}") from error
            total.add(report)
            watch(report)
    remove_drafts(shards)
    return total


def _as_completed(client: Any, futures: list[Any]) -> Iterator[Any]:
    """Dask's own would wait for ever on a cluster without workers."""
    finished: SimpleQueue[Any] = SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    left, last_alive = len(futures), time.monotonic()
    while left:
        try:
            future = finished.get(timeout=1)
        except Empty:
            if client.status == "running" and client.nthreads():
                last_alive = time.monotonic()
            elif time.monotonic() - last_alive > SECONDS_WITHOUT_WORKERS:
                raise ChildProcessError(f"the cluster has had no workers for {SECONDS_WITHOUT_WORKERS} s") from None
        else:
            left, last_alive = left - 1, time.monotonic()
            yield future


def _with_absolute_paths(job: Job) -> Job:
    lexicons, rules = (tuple(Path(p).absolute() for p in paths) for paths in (job.options.lexicons, job.options.rules))
    model = job.model if job.model is None or bundled_path(job.model) else str(Path(job.model).absolute())
    return replace(job, model=model, options=replace(job.options, lexicons=lexicons, rules=rules))
