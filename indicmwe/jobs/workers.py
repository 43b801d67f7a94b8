"""Worker processes that give their results in order.

The standard library's pools share one pipe among their workers, and wait for ever if one is killed halfway through
writing to it. Here each worker has a pipe of its own, which closes when it dies.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, Self, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_SECONDS_TO_STOP = 3


def usable_cores() -> int:
    """Within a container's quota and the process's affinity; 1 under torch, which spreads over the cores itself."""
    if "torch" in sys.modules or (sys.platform == "linux" and len(os.sched_getaffinity(0)) == 1):
        return 1
    from joblib import cpu_count

    return cpu_count()


class Workers:
    """Up to `count` processes, or one for each usable core. Each starts only when all the others are busy.

    Until the first starts, `map` does its first `first_here` items in this process. A short job thus needs no
    worker, and forked workers inherit whatever those items loaded.
    """

    def __init__(self, count: int | None = None, first_here: int = 1) -> None:
        self._count, self._first_here = count, first_here
        self._processes: dict[Any, Any] = {}  # by our end of the pipe to each

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes.values():
            process.terminate()
        for pipe, process in self._processes.items():
            process.join(_SECONDS_TO_STOP)
            process.kill()
            pipe.close()
        self._processes.clear()

    @property
    def count(self) -> int:
        self._count = self._count or usable_cores()
        return self._count

    def map(
        self,
        function: Callable[[T], R],
        items: Iterable[T],
        *,
        long_tasks: bool = False,
        urgent: Callable[[T], bool] = lambda _: False,
    ) -> Iterator[R]:
        """Reads only a few items ahead of its results, and must be run to its end before the next `map`.

        With `long_tasks` none is done here, and results come as they are ready, so that a slow one holds up no other.
        An item that is `urgent` is done here, and all results up to its own are given before the next item is read.
        """
        items = iter(items)
        if not self._processes and not long_tasks:
            yield from map(function, islice(items, self._first_here))
        busy: dict[Any, int] = {}
        ready: dict[int, R] = {}

        def collect() -> Iterator[R]:
            ready.update(self._finished(busy))
            while ready and (long_tasks or min(ready) < min(busy.values(), default=sys.maxsize)):
                yield ready.pop(min(ready))

        for index, item in enumerate(items):
            if urgent(item) or self.count == 1:
                while busy:
                    yield from collect()
                yield function(item)
                continue
            task = pickle.dumps((function, item))
            while len(busy) == self.count or len(ready) > 2 * self.count:
                yield from collect()
            pipe = next((pipe for pipe in self._processes if pipe not in busy), None) or self._start()
            busy[pipe] = index
            with suppress(ConnectionError):  # its death is reported when we wait for the result
                pipe.send_bytes(task)
        while busy:
            yield from collect()

    def _finished(self, busy: dict[Any, int]) -> Iterator[tuple[int, Any]]:
        from multiprocessing.connection import wait

        pipe: Any
        for pipe in wait(list(busy)):
            try:
                result, error = pipe.recv()
            except (EOFError, OSError):
                process = self._processes[pipe]
                process.join(_SECONDS_TO_STOP)
                raise ChildProcessError(
                    f"a worker process died (exit code {process.exitcode}); if memory ran out, give fewer --jobs"
                ) from None
            if error:
                raise error
            yield busy.pop(pipe), result

    def _start(self) -> Any:
        import multiprocessing

        context: Any = multiprocessing.get_context(_start_method(multiprocessing.get_start_method(allow_none=True)))
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        process.start()
        theirs.close()
        self._processes[ours] = process
        return ours


def _start_method(chosen: str | None) -> str:
    """A fork copies no threads, so a lock that another thread or torch holds would stay locked."""
    if chosen not in (None, "fork"):
        return str(chosen)
    return (
        "fork" if sys.platform == "linux" and threading.active_count() == 1 and "torch" not in sys.modules else "spawn"
    )


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops us
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinding removes a half-written file
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # the parent is gone
        while True:
            task = pipe.recv_bytes()
            try:
                function, item = pickle.loads(task)
                outcome: tuple[Any, Exception | None] = function(item), None
            except Exception as error:
                outcome = None, error
            pipe.send(outcome)


def _die_with_parent() -> None:
    from multiprocessing import parent_process

    parent = parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
