"""Writes Parquet files back with their text changed, and all else as it was."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from indicmwe.core.errors import InputError
from indicmwe.core.extras import import_extra
from indicmwe.readers.parquet import is_parquet, open_parquet, row_batches


@contextmanager
def into_parquet(inputs: Sequence[Path], out: BinaryIO) -> Iterator[BinaryIO]:
    """Takes what the readers made of these files, a line of JSON for each row, with whatever was done to its text."""
    if strangers := [path for path in inputs if not is_parquet(path)]:
        raise InputError("a .parquet output is its input written back, and this is no Parquet file", strangers[0])
    with TemporaryFile() as rows:
        yield rows
        schema = _common_schema(inputs)
        rows.seek(0)
        with import_extra("pyarrow.parquet", "parquet").ParquetWriter(out, schema) as writer:
            for batch in chain.from_iterable(map(row_batches, inputs)):
                writer.write_batch(_changed(batch, list(map(json.loads, islice(rows, len(batch))))))


def _common_schema(inputs: Sequence[Path]) -> Any:
    schemas = []
    for path in inputs:
        schemas.append(open_parquet(path).schema_arrow)
        if schemas[-1] != schemas[0]:
            raise InputError(f"its columns are not those of {inputs[0]}; make -o a folder", path)
    return schemas[0]


def _changed(batch: Any, rows: list[dict[str, Any]]) -> Any:
    arrow, columns = import_extra("pyarrow", "parquet"), []
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        if "string" in str(column.type):
            values = [_with_strings_of(row[name], old) for row, old in zip(rows, column.to_pylist(), strict=True)]
            column = arrow.array(values, column.type)
        columns.append(column)
    return arrow.RecordBatch.from_arrays(columns, schema=batch.schema)


def _with_strings_of(new: Any, old: Any) -> Any:
    """The old value, whose dates and bytes JSON could not hold, with the new one's text."""
    if isinstance(old, dict):
        return {key: _with_strings_of(new[key], value) for key, value in old.items()}
    if isinstance(old, list | tuple) and len(old) == len(new):  # joining shortens a list of tokens
        return type(old)(map(_with_strings_of, new, old))
    return new if isinstance(old, str | list) else old
