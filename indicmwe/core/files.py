"""What a file's name says, and writing a file so that it is either complete or not there."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from indicmwe.core.errors import InputError

StrPath = str | os.PathLike[str]
DRAFT_NAME_LENGTH = 60  # characters kept of the final name, so that the draft's is not too long
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")


def compression_of(path: StrPath) -> str:
    """The last suffix of a name that stands for a compressed file; empty for any other."""
    suffix = Path(path).suffix.lower()
    return suffix if suffix in COMPRESSIONS else ""


def suffix_of(path: StrPath) -> str:
    """The suffix that says what a file holds, in lower case: `.tsv` for `a.TSV.gz`."""
    return Path(Path(path).name.lower().removesuffix(compression_of(path))).suffix


@contextmanager
def atomic_write(path: StrPath, instead: Callable[[], Path | None] = lambda: None) -> Iterator[BinaryIO]:
    """Whatever was at `path` stays as it was unless the block ends without an error.

    `instead` is asked at that point, and may give the file another name in the same folder.
    """
    target = Path(path)
    if target.exists() and not target.is_file():  # a device or a named pipe cannot be swapped
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    draft = target.with_name(f".{target.name[:DRAFT_NAME_LENGTH]}.{os.urandom(4).hex()}.part")
    try:
        file = draft.open("xb")
    except OSError as error:
        raise InputError(f"cannot write there: {error.strerror}", path) from error
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(instead() or target)
    finally:
        draft.unlink(missing_ok=True)


def all_of(one_or_many: Any) -> tuple[Any, ...]:
    """Lets an option take one name or path in place of a list of them."""
    return (one_or_many,) if isinstance(one_or_many, str | os.PathLike) else tuple(one_or_many or ())
