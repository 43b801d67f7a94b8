"""What kind of token a word is, as bits. They are plain integers so that kernels can use them."""

import numpy as np

from indicmwe.core.arrays import Array

PUNCTUATION = 1
HYPHEN = 2
STOP = 4  # ends a sentence
CLOSER = 8  # a quote or bracket that may follow a stop
NUMBER = 16
LATIN = 32
NATIVE = 64  # in the language's own script
FOREIGN = 128  # in any other
DOTTED = 256  # a word with its abbreviation mark
PROTECTED = 512  # never a member of an MWE: a span of `rules/protected.toml`, or a fragment of a broken word
HIDDEN = 1024  # a protected span that the model and the matchers do not see
FRAGMENT = 2048  # starts with a vowel sign or other mark, as no word does

# Those that a model sees.
FLAGS = {
    "punctuation": PUNCTUATION,
    "hyphen": HYPHEN,
    "stop": STOP,
    "closer": CLOSER,
    "number": NUMBER,
    "latin": LATIN,
    "native": NATIVE,
    "foreign": FOREIGN,
    "dotted": DOTTED,
}


def shape_table(stored_values: dict[str, int]) -> Array:
    """For each combination of today's flags, the number that a model knows it by: its `shape` feature."""
    flags = np.arange(2 * FRAGMENT)
    return np.bitwise_or.reduce([np.where(flags & FLAGS[name], value, 0) for name, value in stored_values.items()])
