"""Reads a Parquet file as JSONL, with an object for each row."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from indicmwe.core.errors import InputError
from indicmwe.core.extras import import_extra
from indicmwe.core.files import StrPath
from indicmwe.readers.lines import is_stream

_BATCH_ROWS = 4096
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def is_parquet(path: StrPath) -> bool:
    with suppress(OSError):
        if not is_stream(path):
            with Path(path).open("rb") as file:
                start = file.read(5)
                return start[:4] == b"PAR1" and start[4:] < b" "
    return False


def open_parquet(path: StrPath) -> Any:
    arrow = import_extra("pyarrow", "parquet")
    try:
        return import_extra("pyarrow.parquet", "parquet").ParquetFile(Path(path))
    except (arrow.ArrowException, OSError) as error:
        raise InputError(f"the Parquet file is damaged or cut short: {error}", path) from error


def row_batches(path: StrPath) -> Iterator[Any]:
    file = open_parquet(path)
    try:
        with file:
            yield from file.iter_batches(_BATCH_ROWS, use_threads=False)
    except (import_extra("pyarrow", "parquet").ArrowException, OSError) as error:
        raise InputError(f"the Parquet file is damaged: {error}", path) from error


def parquet_lines(path: StrPath) -> Iterator[str]:
    """What JSON has no type for, such as a date, is given as text."""
    for batch in row_batches(path):
        yield from map(_encode, batch.to_pylist())
