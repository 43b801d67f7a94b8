"""Keeps arrays that are slow to derive from the bundled data beside Python's own bytecode."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile
from zlib import crc32

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.data import PACKAGE
from indicmwe.core.errors import InputError
from indicmwe.core.files import atomic_write


def cached_arrays(
    name: str, inputs: Iterable[Path], settings: int, build: Callable[[], Mapping[str, Array]]
) -> Mapping[str, Array]:
    """Built afresh when `inputs` or `settings` have changed, and every time if the package's folder is read-only."""
    stamp = crc32(b"".join(path.read_bytes() for path in sorted(inputs)), settings)
    path = PACKAGE / "__pycache__" / f"{name}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as stored:
        if stored["stamp"] == stamp:
            return {key: stored[key] for key in stored if key != "stamp"}
    arrays = build()
    with suppress(OSError, InputError):
        path.parent.mkdir(exist_ok=True)
        with atomic_write(path) as file:
            np.savez(file, allow_pickle=False, stamp=stamp, **arrays)
    return arrays
