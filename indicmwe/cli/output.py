"""Where results and messages go."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.jobs.output import refuse_overwriting, write_output


def is_stdout(path: StrPath | None) -> bool:
    return path is None or str(path) == "-"


@contextmanager
def open_output(path: Path | None, inputs: Iterable[StrPath | None] = ()) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is complete, gzipped if its name ends in .gz."""
    refuse_overwriting([path or "-"], inputs)
    if path is None or is_stdout(path):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.is_dir():
        raise InputError("this is a folder; name a file to write", path)
    with write_output(path) as file:
        yield file


def refuse_sharing(options: str, output: Path | None, *others: Path | None) -> None:
    """No two outputs may go to one place. None is standard output for `output`, and "not wanted" for the others."""
    targets = [path.resolve() for path in (output or Path("-"), *others) if path]
    if len(set(targets)) < len(targets):
        raise InputError(f"{options} need a file each")


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def complain(problem: object) -> None:
    note(f"indicmwe: {problem}")
