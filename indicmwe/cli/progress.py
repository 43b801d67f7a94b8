"""A progress bar for any command."""

import sys
import time
from typing import Any, Self

SECONDS_BEFORE_SHOWING = 0.7
_SECONDS_BETWEEN_DRAWS = 0.1


class ProgressBar:
    """Appears only once work has gone on for a while, only if standard error is a terminal, and leaves no trace.

        with ProgressBar("counting", total) as bar:
            bar.advance(step, "12 files")

    Without a `total`, and until something has been done, it just shows signs of life. Messages print above it.
    """

    def __init__(self, title: str, total: float | None = None, *, show: bool = True) -> None:
        self._title, self.total, self._done = title, total, 0.0
        self._show = show and sys.stderr.isatty()
        self._next_draw = time.monotonic() + SECONDS_BEFORE_SHOWING
        self._display: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._display:
            self._display.stop()

    def advance(self, amount: float = 1, status: str = "") -> None:
        self._done += amount
        if not self._show or time.monotonic() < self._next_draw:
            return
        self._display = self._display or self._start()
        total = self.total if self.total and self._done else None
        self._display.update(0, total=total, completed=self._done, status=status, refresh=True)
        self._next_draw = time.monotonic() + _SECONDS_BETWEEN_DRAWS

    def _start(self) -> Any:
        from rich import progress
        from rich.console import Console

        display = progress.Progress(
            progress.TextColumn(self._title, markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            progress.TextColumn("{task.fields[status]}", markup=False),
            console=Console(stderr=True),
            auto_refresh=False,  # its thread would make forking unsafe
            transient=True,
            redirect_stdout=False,
        )
        display.add_task("", total=None, status="")
        display.start()
        return display
