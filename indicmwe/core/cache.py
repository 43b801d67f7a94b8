"""Keeps arrays that are slow to derive from the bundled data, in a file that is mapped and not read."""

import mmap
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

import numpy as np
from numpy.lib import format as npy

from indicmwe.core.arrays import Array
from indicmwe.core.data import PACKAGE
from indicmwe.core.errors import InputError
from indicmwe.core.files import atomic_write

_ALIGNMENT = 64  # bytes


def cached_arrays(
    name: str, inputs: Iterable[Path], settings: int, build: Callable[[], Mapping[str, Array]]
) -> Mapping[str, Array]:
    """Built afresh when `inputs` or `settings` have changed. Each array has one dimension."""
    files = [(path.name, (status := path.stat()).st_size, status.st_mtime_ns) for path in sorted(inputs)]
    stamp = crc32(repr(files).encode(), settings)
    for folder in _folders():
        with suppress(OSError, ValueError, LookupError, SyntaxError), (folder / f"{name}.arrays").open("rb") as file:
            return _read(file, stamp)
    arrays = build()
    for folder in _folders():
        with suppress(OSError, InputError):
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(folder / f"{name}.arrays") as draft:
                _write(draft, stamp, arrays)
            break
    return arrays


def _folders() -> Iterator[Path]:
    """Beside Python's own bytecode; for a read-only install in the user's cache; and for a user without one in /tmp."""
    yield PACKAGE / "__pycache__"
    own_name = f"indicmwe-{crc32(bytes(PACKAGE)):08x}"  # each install has its own
    with suppress(RuntimeError):  # no home
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / own_name
    if hasattr(os, "getuid"):
        import tempfile  # slow, and seldom needed

        with suppress(OSError):
            private = Path(tempfile.gettempdir()) / f"{own_name}-{os.getuid()}"
            private.mkdir(0o700, exist_ok=True)
            # Kernels trust these arrays, so nobody else may have written them.
            if (status := private.lstat()).st_uid == os.getuid() and not status.st_mode & 0o077:
                yield private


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
