"""`indicmwe tag`."""

import os
import signal
import sys
import time
from typing import Annotated

from typer import Exit, Option

from indicmwe.cli import options as shared
from indicmwe.cli.output import complain, note
from indicmwe.cli.progress import ProgressBar
from indicmwe.core.garbage import collect_rarely


def tag(
    files: shared.Files = None,
    output: Annotated[
        str | None, Option("--output", "-o", help="A file, whose name decides format and compression, or a folder.")
    ] = None,
    lang: shared.Lang = None,
    format: shared.Format = None,
    model: shared.Model = None,
    lexicon: shared.Lexicons = None,
    rules: shared.Rules = None,
    engine: shared.Engine = "hybrid",
    tags: shared.Tags = None,
    without: shared.Without = None,
    confidence: Annotated[bool, Option("--confidence", help="Give each of the model's MWEs a probability.")] = False,
    min_confidence: shared.MinConfidence = 0.0,
    pos: shared.Pos = "given",
    input_format: shared.InputFormat = None,
    column: shared.Column = None,
    field: shared.Field = None,
    pos_tagset: shared.TagsetName = None,
    joiner: shared.Joiner = "_",
    errors: shared.Errors = "strict",
    min_count: shared.MinCount = 1,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, help="Processes to use; if left out, all cores for a large input.")
    ] = None,
    scheduler: Annotated[str | None, Option(help="Tag a folder on the Dask cluster at this address.")] = None,
) -> None:
    """Mark the MWEs in Hindi or Urdu text.

    Example: indicmwe tag corpus.txt -o corpus.jsonl
    """
    prepare_process()
    from indicmwe.jobs.report import Report
    from indicmwe.tasks.tag import tag_files

    to_terminal = output in (None, "-") and sys.stdout.isatty()
    so_far, started = Report(), time.monotonic()

    def watch(step: Report) -> None:
        for problem in (*step.errors, *step.warnings):
            complain(problem)
        so_far.add(step)
        if step.total_size:
            bar.total = step.total_size
        else:
            bar.advance(step.size, f"{so_far.tokens:,} tokens")

    with ProgressBar("tagging", show=not to_terminal) as bar:
        report = tag_files(
            files or [],
            output,
            format=format,
            model=model,
            lang=lang,
            engine=engine,
            lexicons=lexicon or (),
            rules=rules or (),
            tags=tags or (),
            without=without or (),
            confidence=confidence,
            min_confidence=min_confidence,
            pos=pos,
            input_format=input_format,
            column=column,
            field=field,
            pos_tagset=pos_tagset,
            joiner=joiner,
            errors=errors,
            min_count=min_count,
            coloured=to_terminal and _colour_is_welcome(),
            jobs=jobs,
            scheduler=scheduler,
            watch=watch,
        )
    if report.skipped:
        note(f"skipped {_count(report.skipped, 'file')} that an earlier run finished")
    if report.files and sys.stderr.isatty():
        found = f"{_count(report.mwes, 'MWE')} in {_count(report.tokens, 'token')} of {_count(report.files, 'file')}"
        failed = f"; {_count(len(report.errors), 'file')} failed" if report.errors else ""
        note(f"{found}, {time.monotonic() - started:.1f} s{failed}")
    if report.errors:
        raise Exit(2)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def prepare_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tagging calls no BLAS, whose threads would only slow the start
    # Tagging makes millions of small objects that need no collecting, and Numba's start-up leaves some 250,000.
    collect_rarely()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinding removes a half-written file


def _colour_is_welcome() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
