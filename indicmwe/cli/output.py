"""Where results and messages go."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath, atomic_write


@contextmanager
def open_output(path: Path | None, inputs: Iterable[StrPath | None] = ()) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is complete."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.is_file() and any(other and Path(other).exists() and path.samefile(other) for other in inputs):
        raise InputError("the output would overwrite an input", path)
    with atomic_write(path) as file:
        yield file


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
