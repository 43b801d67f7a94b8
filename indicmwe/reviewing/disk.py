"""Puts decisions on disk for good, or says that it could not."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from indicmwe.core.errors import InputError
from indicmwe.writers.output import write_output


class NotSaved(Exception):
    """Nothing was changed, and the same request may succeed later: a disk was full, or a file was damaged."""


@contextmanager
def saving() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise NotSaved(str(error)) from error
    except OSError as error:
        raise NotSaved(f"{error.filename or 'a temporary file'}: {error.strerror or error}") from error


def replace_file(path: Path, content: bytes) -> None:
    with saving(), write_output(path) as file:
        file.write(content)
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path.resolve().parent, os.O_RDONLY)
        try:
            os.fsync(folder)  # or a power cut could undo the renaming
        finally:
            os.close(folder)
