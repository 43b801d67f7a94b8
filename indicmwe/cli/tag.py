"""`indicmwe tag`."""

import gc
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from indicmwe.cli import options as shared
from indicmwe.cli.output import is_stdout
from indicmwe.core.errors import check_choice

_POS_SOURCES = ("given", "model", "stanza")


def tag(
    files: shared.Files = None,
    output: Annotated[
        str | None, Option("--output", "-o", help="A file, gzipped if it ends in .gz, or a folder for one file each.")
    ] = None,
    lang: shared.Lang = None,
    format: shared.Format = "inline",
    model: Annotated[str | None, Option(help="A model made by `indicmwe train`.")] = None,
    lexicon: Annotated[list[Path] | None, Option(help="Also find the expressions in this list. Repeatable.")] = None,
    rules: Annotated[list[Path] | None, Option(help="Also apply the rules in this file. Repeatable.")] = None,
    engine: Annotated[str, Option(help="hybrid, crf, rules or transformer.")] = "hybrid",
    tags: Annotated[list[str] | None, Option(help="Only these tags, such as MWE_IP,MWE_RP.")] = None,
    confidence: Annotated[bool, Option("--confidence", help="Give each of the model's MWEs a probability.")] = False,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Drop the model's MWEs below this probability.")] = 0.0,
    pos: Annotated[
        str, Option(help="Where POS comes from: given (the input's, if it has any), model (ignore those) or stanza.")
    ] = "given",
    input_format: shared.InputFormat = None,
    column: shared.Column = None,
    field: shared.Field = None,
    pos_tagset: shared.PosTagset = None,
    joiner: shared.Joiner = "_",
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, help="Processes to use; if left out, all cores for a large input.")
    ] = None,
    scheduler: Annotated[str | None, Option(help="Tag a folder on the Dask cluster at this address.")] = None,
) -> None:
    """Mark the MWEs in Hindi or Urdu text.

    Example: indicmwe tag corpus.txt --format jsonl -o corpus.jsonl
    """
    _prepare_process()
    from indicmwe.cli.tag_run import coloured_writer, is_folder, tag_to_folder, tag_to_stream
    from indicmwe.formats.source import ReadOptions
    from indicmwe.formats.writers import WriteOptions
    from indicmwe.jobs.job import Job
    from indicmwe.pipeline import Options

    in_colour = format == "inline" and is_stdout(output) and sys.stdout.isatty() and _colour_is_welcome()
    job = Job(
        model,
        lang,
        Options(
            engine=engine,
            tags=tuple(" ".join(tags or ()).replace(",", " ").split()),
            confidence=confidence,
            min_confidence=min_confidence,
            use_given_pos=check_choice("source of POS", pos, _POS_SOURCES) == "given",
            lexicons=tuple(lexicon or ()),
            rules=tuple(rules or ()),
            stanza=pos == "stanza",
        ),
        ReadOptions(format=input_format, column=column, field=field, pos_tagset=pos_tagset, joiner=joiner),
        WriteOptions(format=format, joiner=joiner),
        make_writer=coloured_writer if in_colour else shared.make_writer,
    )
    job.check()
    if scheduler or is_folder(output, files or [], format):
        report = tag_to_folder(job, files or [], output, jobs, scheduler)
    else:
        report = tag_to_stream(job, files or [], Path(output or "-"), jobs)
    if report.errors:
        raise Exit(2)


def _prepare_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tagging calls no BLAS, whose threads would only slow the start
    gc.set_threshold(200_000)  # tagging makes millions of small objects that need no collecting
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinding removes a half-written file


def _colour_is_welcome() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
