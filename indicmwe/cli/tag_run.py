"""Runs the job that `indicmwe tag` has put together, and tells the user how it goes."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from indicmwe.cli.options import dropped_message, output_suffix
from indicmwe.cli.output import complain, is_stdout, note, open_output
from indicmwe.cli.progress import ProgressBar
from indicmwe.core.errors import InputError
from indicmwe.formats.source import expand_paths
from indicmwe.formats.writers import StreamWriter, WriteOptions, Writer
from indicmwe.jobs.blocks import size_of
from indicmwe.jobs.job import Job
from indicmwe.jobs.output import Discard, refuse_overwriting
from indicmwe.jobs.report import Report, Watcher
from indicmwe.jobs.stream import tag_files, workers_for


def coloured_writer(_: WriteOptions) -> Writer:
    from indicmwe.report.terminal import write_coloured

    return StreamWriter(write_coloured)


def is_folder(output: str | None, inputs: list[Path], format: str) -> bool:
    """A new name is a folder if it ends in a slash, or if a folder goes in and it is not named like an output file."""
    if output is None or is_stdout(output):
        return False
    path = Path(output)
    if path.exists() or output.endswith(("/", os.sep)):
        return path.is_dir() or not path.exists()
    return any(map(Path.is_dir, inputs)) and path.suffix not in (".txt", ".gz", output_suffix(format))


def tag_to_stream(job: Job, inputs: list[Path], output: Path, jobs: int | None) -> Report:
    paths, started = expand_paths(inputs), time.monotonic()
    used = [*paths, *job.files]
    refuse_overwriting([output], used)
    # The good files' output is kept even if one is bad, but must not then replace an earlier, complete one.
    real = output.resolve()
    replaces = len(paths) > 1 and not is_stdout(output) and output.is_file()
    target = real.with_name(f"{real.stem}.incomplete{output.suffix}") if replaces else output
    with (
        suppress(Discard),
        open_output(target, used) as out,
        workers_for(paths, jobs) as workers,
        _watching(paths, show_bar=not out.isatty()) as watch,
    ):
        report = tag_files(job, paths, out, workers, watch)
        if not report.files:
            raise Discard
    if replaces and report.files:
        shutil.copymode(real, target)
        if report.errors:
            complain(f"{output} is left as it was; the other files' output is in {target}")
        else:
            target.replace(real)
    _close(job, report, started)
    return report


def tag_to_folder(job: Job, inputs: list[Path], output: str | None, jobs: int | None, scheduler: str | None) -> Report:
    from indicmwe.jobs.cluster import tag_on_cluster
    from indicmwe.jobs.shards import plan_shards, tag_shards

    if output is None or is_stdout(output) or Path(output).is_file():
        raise InputError("--scheduler writes one output for each input, so give it a folder with -o")
    format, started = job.write.format, time.monotonic()
    shards = plan_shards(inputs, Path(output), None if format == "inline" else output_suffix(format))
    paths = [shard.input for shard in shards]
    refuse_overwriting([shard.output for shard in shards], [*paths, *job.files])
    with _watching(paths) as watch:
        if scheduler:
            with _no_logging():
                report = tag_on_cluster(job, shards, scheduler, watch)
        else:
            with workers_for(paths, jobs) as workers:
                report = tag_shards(job, shards, workers, watch)
    if report.skipped:
        note(f"skipped {_count(report.skipped, 'file')} that an earlier run finished")
    _close(job, report, started)
    return report


@contextmanager
def _watching(paths: list[Path], show_bar: bool = True) -> Iterator[Watcher]:
    """Reports each bad file when it is met, and moves the bar."""
    so_far = Report()
    with ProgressBar("tagging", sum(map(size_of, paths)), show=show_bar) as bar:

        def watch(step: Report) -> None:
            for problem in (*step.errors, *step.warnings):
                complain(problem)
            so_far.add(step)
            bar.advance(step.size, f"{so_far.tokens:,} tokens")

        yield watch


@contextmanager
def _no_logging() -> Iterator[None]:
    """Dask logs pages of tracebacks for a lost connection, which we report in a line."""
    import logging

    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def _close(job: Job, report: Report, started: float) -> None:
    if message := dropped_message(job.write.format, report.dropped):
        complain(message)
    if report.files and sys.stderr.isatty():
        found = f"{_count(report.mwes, 'MWE')} in {_count(report.tokens, 'token')} of {_count(report.files, 'file')}"
        failed = f"; {_count(len(report.errors), 'file')} failed" if report.errors else ""
        note(f"{found}, {time.monotonic() - started:.1f} s{failed}")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
