"""Output files: complete or not there, compressed if their name says so, and never an input or a reviewer's work."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import filterfalse
from pathlib import Path
from typing import BinaryIO, cast

from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath, atomic_write, compression_of, suffix_of
from indicmwe.readers.reviews import refuse_losing_decisions

_ARCHIVES = (".zip", ".tar", ".tgz", ".7z", ".rar")
_LEVELS = {".gz": 3, ".bz2": 9, ".xz": 1, ".zst": 3}  # the usual 6 of gzip and xz takes longer than tagging does


class Discard(Exception):
    """Raised while writing an output, to leave what was there before."""


@contextmanager
def write_output(path: Path, instead: Callable[[], Path | None] = lambda: None) -> Iterator[BinaryIO]:
    """For a path that has been through `check_outputs`."""
    try:
        with atomic_write(path, instead) as file, _packer(file, compression_of(path)) as out:
            yield out
    except OSError as error:
        if error.errno and not error.filename:  # a full disk
            error.filename = str(path)
        raise


def _packer(file: BinaryIO, suffix: str) -> AbstractContextManager[BinaryIO]:
    if not suffix:
        return nullcontext(file)
    from xopen import xopen

    # Without threads no other program has a say, and the same text always gives the same bytes.
    return xopen(file, "wb", _LEVELS[suffix], threads=0, format=suffix[1:])


def refuse_overwriting(outputs: Iterable[StrPath], inputs: Iterable[StrPath | None]) -> None:
    """Sees through links, and through `-` for a standard stream that the shell has pointed at a file."""
    taken = {_identity(path, sys.stdin) for path in inputs if path} - {None}
    for path in outputs:
        if _identity(path, sys.stdout) in taken:
            raise InputError("the output would overwrite an input", "<stdout>" if str(path) == "-" else path)


def _identity(path: StrPath, stream: object) -> tuple[int, int] | None:
    with suppress(OSError, ValueError, AttributeError):
        status = os.fstat(cast(io.IOBase, stream).fileno()) if str(path) == "-" else Path(path).stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def is_stdout(path: StrPath | None) -> bool:
    return path is None or str(path) == "-"


def check_outputs(
    outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None] = (), *, keeps_decisions: bool = False
) -> None:
    """Refuse, before any work is done, what could not be written at its end. None is standard output.

    With `keeps_decisions` the caller vouches that the first output will hold the decisions that are in it now.
    """
    paths = [Path(path or "-") for path in outputs]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("two outputs would go to one place; give each a file of its own")
    refuse_overwriting(paths, inputs)
    for path in filterfalse(is_stdout, paths):
        if path.is_dir():
            raise InputError("this is a folder; name a file to write", path)
        if suffix_of(path) in _ARCHIVES:
            raise InputError(f"archives are not written; for a compressed file, end it in {', '.join(_LEVELS)}", path)
        if not path.exists() and not os.access(path.resolve().parent, os.W_OK):
            raise InputError("cannot write there: the folder is missing or read-only", path)
        if not (keeps_decisions and path == paths[0]):
            refuse_losing_decisions(path)


@contextmanager
def open_output(
    path: StrPath | None,
    inputs: Iterable[StrPath | None] = (),
    *,
    keeps_decisions: bool = False,
    instead: Callable[[], Path | None] = lambda: None,
) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is complete."""
    check_outputs([path], inputs, keeps_decisions=keeps_decisions)
    if path is None or is_stdout(path):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with write_output(Path(path), instead) as file:
            yield file


def write_text_file(path: StrPath | None, pieces: Iterable[str]) -> None:
    with open_output(path) as out:
        out.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
