"""Guesses what a word is, such as a foreign name or a loanword, by a linear model of the n-grams of its letters."""

import numpy as np

from indicmwe.core import jit
from indicmwe.core.arrays import Array
from indicmwe.core.hashing import EMPTY_HASH, hash_step
from indicmwe.core.lanes import load, store
from indicmwe.core.word_text import LINE_END, WordText

_BUCKET_BITS = 14
BUCKETS, CLASSES = 1 << _BUCKET_BITS, 8
SCALE = 64  # the stored value of a weight of 1; a word's sum then fits into 16 bits
_LONGEST_NGRAM, _MOST_LETTERS = 4, 20
_SURE = SCALE  # the lead over the next class from which a guess counts as sure
_SHIFT = np.uint64(64 - _BUCKET_BITS)


def guess_looks(words: WordText, weights: Array) -> Array:
    """For each word, a number for its likeliest class and whether that is sure. `weights` is (BUCKETS, CLASSES)."""
    guesses = np.empty(len(words), np.int64)
    _guess(words.codes, words.bounds, weights.ravel(), _room(), np.empty(CLASSES, np.int16), guesses)
    return guesses


def ngram_buckets(word: str) -> Array:
    """The features of a word, for training."""
    buckets, codes = _room(), WordText.of([word]).codes
    with np.errstate(over="ignore"):
        return buckets[: _hash_ngrams(codes, 0, len(word), buckets)]


def _room() -> Array:
    return np.empty(_LONGEST_NGRAM * (_MOST_LETTERS + 2), np.int64)


@jit.part
def _hash_ngrams(codes: Array, start: int, end: int, buckets: Array) -> int:
    """Returns how many there are. A line end marks both edges of the word."""
    count, stop = 0, min(end, start + _MOST_LETTERS) + 1
    for first in range(start - 1, stop):
        so_far = EMPTY_HASH
        for i in range(first, min(first + _LONGEST_NGRAM, stop)):
            so_far = hash_step(so_far, codes[i] if i >= start else np.uint32(LINE_END))
            buckets[count] = so_far >> _SHIFT
            count += 1
    return count


@jit.kernel
def _guess(codes: Array, bounds: Array, weights: Array, buckets: Array, sums: Array, guesses: Array) -> None:
    for word in range(len(guesses)):
        total = load(weights, 0, CLASSES) & 0  # zeros
        for k in range(_hash_ngrams(codes, bounds[word], bounds[word + 1] - 1, buckets)):
            total = total + load(weights, buckets[k] * CLASSES, CLASSES)
        store(sums, 0, total)
        best, lead = 0, _SURE
        for other in range(1, CLASSES):
            best = other if sums[other] > sums[best] else best
        for other in range(CLASSES):
            lead = lead if other == best else min(lead, int(sums[best]) - int(sums[other]))
        guesses[word] = 1 + 2 * best + (lead >= _SURE)
