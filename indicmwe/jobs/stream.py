"""Tags files into one output, in order, with the blocks shared among workers."""

import threading
from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO

from indicmwe.core import jit
from indicmwe.core.errors import InputError
from indicmwe.core.files import compression_of
from indicmwe.jobs.blocks import Block, read_blocks, size_of
from indicmwe.jobs.job import Job, tagger_of
from indicmwe.jobs.languages import by_language, render_in_order, whole
from indicmwe.jobs.report import Report, Watcher, unwatched
from indicmwe.jobs.workers import Workers
from indicmwe.readers.lines import display_name, is_stream
from indicmwe.readers.tally import Tally
from indicmwe.writers.writer import make_writer

LARGE_BYTES = 4_000_000  # less than this is done before workers have paid for their start
_BLOCKS_IN_LARGE = 5
_PACKING_RATIO = 5
_BROKEN = "with words broken by stray spaces, as Moses' tokeniser and PDF readers leave them; MWEs there may be missed"

_lock = threading.Lock()  # Dask runs tasks in threads, and writers add to the tagger's vocabulary


def workers_for(paths: Sequence[Path], count: int | None = None) -> Workers:
    """Without a `count`: none for a small input, and one for each core for a large one."""
    size = sum(size_of(path) * (_PACKING_RATIO if compression_of(path) else 1) for path in paths)
    if size >= LARGE_BYTES:
        jit.compile_from_now_on()  # even if the first block is tiny, so that workers inherit the compiled kernels
    if count or size >= LARGE_BYTES:
        return Workers(count)
    return Workers(None, _BLOCKS_IN_LARGE) if any(map(is_stream, paths)) else Workers(1)


def tag_to_stream(
    job: Job, paths: Sequence[Path], out: BinaryIO, workers: Workers, watch: Watcher = unwatched
) -> Report:
    """A bad file goes into the report, and the others are still tagged. A bad model or lexicon raises InputError."""
    writer, total = make_writer(job.write), Report()
    begun: set[int] = set()
    failed: set[int] = set()
    tallies: dict[int, Tally] = {}

    def blocks() -> Iterator[Block]:
        for file, path in enumerate(paths):
            for block in read_blocks(job, file, path):
                if file in failed:
                    break
                yield block

    for file, step, rendered, broken in workers.map(partial(_tag_block, job), blocks(), urgent=attrgetter("awaited")):
        if file in failed:
            continue
        if step.errors:
            failed.add(file)
            if file in begun and len(paths) > 1:
                step.warnings.append(f"{paths[file]}: only the first part of this file is in the output")
        else:
            if not begun:
                out.write(writer.begin())
            begun.add(file)
            out.writelines(map(writer.take, rendered))
            out.flush()
        tally = tallies.setdefault(file, Tally(display_name(paths[file])))
        for line in broken:
            tally.add(_BROKEN, line)
        if step.files:
            step.warnings += tallies.pop(file).messages()
        total.add(step)
        watch(step)
    if begun:
        out.write(writer.end())
    total.dropped = writer.dropped
    return total


def _tag_block(job: Job, block: Block) -> tuple[int, Report, list[Any], list[int]]:
    """The file, the report, what the writer is to take, and the lines with broken words."""
    report, rendered, broken = block.report, [], []
    if block.segments:
        with _lock:
            tagger = tagger_of(job, block.language)
            try:
                batch = tagger.annotate(block.segments)
                is_fixed = job.model or job.language
                parts = whole(batch) if is_fixed else by_language(batch, lambda code: tagger_of(job, code).annotate)
                rendered = render_in_order(parts, job.write)
                broken = sorted(line for _, part in parts for line in part.broken_lines())
                report.tokens = sum(len(part) for _, part in parts)
                report.mwes = sum(len(part.mwes) for _, part in parts)
            except InputError as error:
                named = error if error.source else InputError(error.cause, block.name, error.line)
                report.files, report.errors = 0, [named]
    return block.file, report, rendered, broken
