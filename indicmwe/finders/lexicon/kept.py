"""Keeps a user's large lists compiled between runs, since that takes seconds."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from zlib import crc32

from indicmwe.core.arrays import Array, packed_json, unpacked_json
from indicmwe.core.cache import cached_arrays
from indicmwe.core.data import PACKAGE, data_path
from indicmwe.core.errors import InputWarning
from indicmwe.core.files import StrPath
from indicmwe.core.garbage import rare_collections
from indicmwe.model.file import Model

LARGE_LIST_BYTES = 100_000

Compile = Callable[[], dict[str, Array]]


@rare_collections()
def kept_if_large(paths: Sequence[StrPath], model: Model, compile_lists: Compile) -> Mapping[str, Array]:
    """What `compile_lists` gives for these files. Its warnings about them are given on every run."""
    files = list(map(Path, paths))
    if not model.checksum or not all(map(Path.is_file, files)) or _size(files) < LARGE_LIST_BYTES:
        return compile_lists()
    # A row without a tag gets one from the tagger, so any of our code and data may have a say.
    data = (path for folder in ("rules", "idioms", "tagsets") for path in data_path(folder).rglob("*.*"))
    name = f"list-{crc32(repr([model.checksum, paths, [file.resolve() for file in files]]).encode()):08x}"
    try:
        content = crc32(repr([crc32(file.read_bytes()) for file in files]).encode())
    except OSError:  # for which the reader has a message
        return compile_lists()
    inputs = [*PACKAGE.rglob("*.py"), *data]
    arrays = cached_arrays(name, inputs, content, lambda: _with_warnings(compile_lists), private=True)
    for message in unpacked_json(arrays["warnings"]):
        warnings.warn(message, InputWarning, stacklevel=2)
    return arrays


def _size(files: list[Path]) -> int:
    return sum(file.stat().st_size for file in files)


def _with_warnings(compile_lists: Compile) -> dict[str, Array]:
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as heard:
        arrays = compile_lists()
    return arrays | {"warnings": packed_json([str(one.message) for one in heard if one.category is InputWarning])}
