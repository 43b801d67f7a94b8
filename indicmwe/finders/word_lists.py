"""Looks tokens up in a short list of words, once for each word type."""

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.tokens.batch import Batch


def are_listed(batch: Batch, positions: Array, keys: frozenset[str]) -> Array:
    vocabulary = batch.vocabulary

    def describe(start: int) -> Array:
        return np.fromiter(map(keys.__contains__, vocabulary.keys[start:]), bool, len(vocabulary) - start)

    return vocabulary.facts(keys, describe)[batch.types[positions]]
