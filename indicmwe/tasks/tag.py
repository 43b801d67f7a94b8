"""Tags files into one output or into a folder of outputs."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath, all_of
from indicmwe.formats import is_named_as_a_file
from indicmwe.jobs.blocks import size_of
from indicmwe.jobs.job import Job
from indicmwe.jobs.receipts import Incomplete
from indicmwe.jobs.report import Report, Watcher, unwatched
from indicmwe.jobs.stream import tag_to_stream, workers_for
from indicmwe.pipeline import tagging_options
from indicmwe.readers.corpus import read_options
from indicmwe.readers.lines import is_stream
from indicmwe.readers.source import expand_paths
from indicmwe.writers.containers import packed_as, reading_for, write_options
from indicmwe.writers.output import Discard, is_stdout, open_output, refuse_overwriting


def tag_files(
    inputs: StrPath | Iterable[StrPath],
    output: StrPath | None,
    *,
    format: str | None = None,
    model: StrPath | None = None,
    lang: str | None = None,
    engine: str = "hybrid",
    lexicons: Iterable[StrPath] | StrPath = (),
    rules: Iterable[StrPath] | StrPath = (),
    tags: Iterable[str] | str = (),
    without: Iterable[str] | str = (),
    confidence: bool = False,
    min_confidence: float = 0.0,
    pos: str = "given",
    input_format: str | None = None,
    column: str | int | None = None,
    field: str | None = None,
    pos_tagset: str | None = None,
    joiner: str = "_",
    errors: str = "strict",
    min_count: int = 1,
    coloured: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    watch: Watcher = unwatched,
) -> Report:
    """Tag files or folders into `output`, as `indicmwe tag` does, and with its options.

    Without a `format`, the name of `output` decides it. A large input goes to all cores, unless `jobs` says how
    many. A bad file does not stop the others: it is in the report's `errors`.
    `watch` is given a report of each step.
    """
    paths, target = list(map(Path, all_of(inputs))), os.fspath(output or "-")
    into_folder = scheduler or _is_folder(target, paths)
    file = None if into_folder else target
    writing = replace(write_options(file, format, joiner, min_count), coloured=coloured)
    if model and not isinstance(model, str | os.PathLike):
        raise InputError("each worker opens the model itself, so save it and give its path")
    job = Job(
        os.fspath(model) if model else None,
        lang,
        tagging_options(engine, lexicons, rules, tags, confidence, min_confidence, pos, without),
        reading_for(writing, file, read_options(None, input_format, column, field, pos_tagset, joiner, errors)),
        writing,
    )
    job.check()
    if into_folder:
        report = _into_folder(job, paths, target, jobs, scheduler, watch)
    else:
        report = _into_one_output(job, paths, Path(target), jobs, watch)
    if message := report.dropped.message(job.write.format):
        _warn(message, report, watch)
    return report


def _warn(message: str, report: Report, watch: Watcher) -> None:
    report.warnings.append(message)
    watch(Report(warnings=[message]))


def _is_folder(output: str, inputs: list[Path]) -> bool:
    """A new name is a folder if it ends in a slash, or if a folder goes in and it is not named like an output file."""
    if is_stdout(output):
        return False
    path = Path(output)
    if path.exists() or output.endswith(("/", os.sep)):
        return path.is_dir() or not path.exists()
    return any(map(Path.is_dir, inputs)) and not is_named_as_a_file(path)


def _into_one_output(job: Job, inputs: list[Path], output: Path, jobs: int | None, watch: Watcher) -> Report:
    paths = expand_paths(inputs)
    watch(Report(total_size=sum(map(size_of, paths))))
    report, incomplete, kept_at = Report(), Incomplete(output), None
    with (
        suppress(Discard),
        open_output(output, [*paths, *job.files], instead=lambda: kept_at) as file,
        packed_as(job.write.container, paths, file) as out,
        workers_for(paths, jobs) as workers,
    ):
        report = tag_to_stream(job, paths, out, workers, watch)
        if not report.files or (report.errors and job.write.container == "parquet"):  # whose rows must all be there
            raise Discard
        if report.errors and not is_stream(output):  # the good files' output is kept, but must not pass for the whole
            kept_at = incomplete.free_name()
    if kept_at:
        incomplete.record(kept_at)
        _warn(f"{output} was not written; the other files' output is in {kept_at}", report, watch)
    elif not report.errors and not is_stream(output):
        incomplete.remove()
    return report


def _into_folder(
    job: Job, inputs: list[Path], output: str, jobs: int | None, scheduler: str | None, watch: Watcher
) -> Report:
    from indicmwe.jobs.cluster import tag_on_cluster
    from indicmwe.jobs.shards import plan_shards, tag_shards

    if is_stdout(output) or Path(output).is_file():
        raise InputError("--scheduler writes one output for each input, so give it a folder with -o")
    shards = plan_shards(inputs, Path(output), job.write.format)
    paths = [shard.input for shard in shards]
    refuse_overwriting([shard.output for shard in shards], [*paths, *job.files])
    watch(Report(total_size=sum(map(size_of, paths))))
    if scheduler:
        with _no_logging():
            return tag_on_cluster(job, shards, scheduler, watch)
    with workers_for(paths, jobs) as workers:
        return tag_shards(job, shards, workers, watch)


@contextmanager
def _no_logging() -> Iterator[None]:
    """Dask logs pages of tracebacks for a lost connection, which we report in a line."""
    import logging

    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
