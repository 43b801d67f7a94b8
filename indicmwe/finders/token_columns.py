"""A batch as the finders' kernels take it."""

from typing import Any, NamedTuple

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.tokens.batch import Batch


class TokenColumns(NamedTuple):
    types: Array
    flags: Array
    pos: Array
    starts: Array
    ends: Array
    sentence_bounds: Array
    key_hashes: Array  # of each type


def token_columns(batch: Batch) -> TokenColumns:
    hashes = batch.vocabulary.key_hashes
    return TokenColumns(batch.types, batch.flags, batch.pos, batch.starts, batch.ends, batch.sentence_bounds, hashes)


@jit.part
def key_hash(tokens: TokenColumns, at: int) -> Any:
    return tokens.key_hashes[np.uint64(tokens.types[np.uint64(at)])]
