"""Keeps arrays that are slow to derive, in a file that is mapped and not read. An install comes with some."""

import mmap
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

import numpy as np
from numpy.lib import format as npy

from indicmwe.core.arrays import Array
from indicmwe.core.data import PACKAGE
from indicmwe.core.errors import InputError
from indicmwe.core.files import atomic_write

SHIPPED = PACKAGE / "_compiled"  # filled by `scripts/build_hook.py`, and never written to again
_ALIGNMENT = 64  # bytes
_MOST_PRIVATE = 4  # files


def cached_arrays(
    name: str, inputs: Iterable[Path], settings: int, build: Callable[[], Mapping[str, Array]], *, private: bool = False
) -> Mapping[str, Array]:
    """Built afresh when `inputs` or `settings` have changed. Each array has one dimension.

    What is `private` comes from a user's files. Only that user can read it, and only the latest few are kept.
    """
    stamp = crc32(repr(sorted((path.name, crc32(path.read_bytes())) for path in inputs)).encode(), settings)
    if (arrays := load_arrays(name, stamp, private=private)) is None:
        save_arrays(name, stamp, arrays := build(), private=private)
    return arrays


def load_arrays(name: str, stamp: int, *, private: bool = False) -> Mapping[str, Array] | None:
    """None unless they were saved with this stamp, and are whole."""
    for folder in _private_folders() if private else chain([SHIPPED], _folders()):
        with suppress(OSError, ValueError, LookupError, SyntaxError), (folder / f"{name}.arrays").open("rb") as file:
            return _read(file, stamp)
    return None


def save_arrays(name: str, stamp: int, arrays: Mapping[str, Array], *, private: bool = False) -> None:
    """In the first folder that takes them, if any does."""
    for folder in _private_folders() if private else _folders():
        with suppress(OSError, InputError):
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(folder / f"{name}.arrays") as draft:
                _write(draft, stamp, arrays)
            if private:
                for old in sorted(folder.glob("*.arrays"), key=lambda path: -path.stat().st_mtime_ns)[_MOST_PRIVATE:]:
                    old.unlink()
            return


def _folders() -> Iterator[Path]:
    """Beside Python's own bytecode; for a read-only install in the user's cache; and for a user without one in /tmp."""
    yield PACKAGE / "__pycache__"
    own_name = f"indicmwe-{crc32(bytes(PACKAGE)):08x}"  # each install has its own
    with suppress(RuntimeError):  # no home
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / own_name
    if hasattr(os, "getuid"):
        import tempfile  # slow, and seldom needed

        with suppress(OSError):
            if _is_ours_alone(folder := Path(tempfile.gettempdir()) / f"{own_name}-{os.getuid()}"):
                yield folder


def _private_folders() -> Iterator[Path]:
    for folder in islice(_folders(), 1, None):
        with suppress(OSError):
            if _is_ours_alone(folder / "lists"):
                yield folder / "lists"


def _is_ours_alone(folder: Path) -> bool:
    """It is made if need be. Kernels trust cached arrays, so nobody else may have written them."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    status = folder.lstat()
    return not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o077)


def _write(file: BinaryIO, stamp: int, arrays: Mapping[str, Array]) -> None:
    """NumPy's files end to end, of which the first has the stamp and the names."""
    for array in (np.array([str(stamp), *arrays]), *arrays.values()):
        npy.write_array(file, array, (1, 0), allow_pickle=False)
        file.write(bytes(-file.tell() % _ALIGNMENT))


def _read(file: BinaryIO, stamp: int) -> dict[str, Array]:
    # Copy-on-write, since Numba would compile each kernel again for read-only arrays.
    memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)

    def next_array() -> Array:
        npy.read_magic(file)
        (length,), _, dtype = npy.read_array_header_1_0(file)
        array = np.frombuffer(memory, dtype, length, file.tell())
        file.seek(array.nbytes + -array.nbytes % _ALIGNMENT, os.SEEK_CUR)
        return array

    stored_stamp, *names = next_array().tolist()
    if stored_stamp != str(stamp):
        raise ValueError("the cache is out of date")
    return {name: next_array() for name in names}
