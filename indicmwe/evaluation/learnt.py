"""Tells how much of a gold a model has learnt from, which makes its score too high."""

import unicodedata
from collections.abc import Iterable
from hashlib import blake2b, sha256

import numpy as np
import regex

from indicmwe.core.arrays import Array
from indicmwe.core.segment import Segment
from indicmwe.model.file import Model
from indicmwe.tokens.batch import Batch

_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}]+")
DIGEST_LENGTH = 16


def sentence_hashes(batch: Batch) -> Array:
    """Of each sentence's letters, so that it is known however it is tokenised. Models store them: never change this."""
    bounds = batch.sentence_bounds
    spans = zip(batch.starts[bounds[:-1]].tolist(), batch.ends[bounds[1:] - 1].tolist(), strict=True)
    letters = (_NOT_LETTERS.sub("", unicodedata.normalize("NFKD", batch.text[start:end])) for start, end in spans)
    return np.frombuffer(b"".join(blake2b(text.encode(), digest_size=8).digest() for text in letters), "<u8")


def corpus_digest(segments: Iterable[Segment]) -> str:
    """As a model's card has it."""
    return sha256("\n".join(segment.text for segment in segments).encode()).hexdigest()[:DIGEST_LENGTH]


class LearntSentences:
    """A model from before 0.3 has no hashes of its sentences, but its card has a digest of each whole corpus."""

    def __init__(self, model: Model) -> None:
        self._hashes, self._known, self._sentences = model.sentences, 0, 0
        self._digest, self._separator = sha256(), ""
        self._corpora = {entry["sha256"] for entry in model.card["corpora"] if "bundled POS" not in entry["use"]}

    def add(self, batch: Batch, scored: Array) -> None:
        """`scored` is a mask of the sentences."""
        self._sentences += int(scored.sum())
        if self._hashes is not None:
            self._known += int(np.isin(sentence_hashes(batch)[scored], self._hashes).sum())
        self._digest.update((self._separator + "\n".join(segment.text for segment in batch.segments)).encode())
        self._separator = "\n"

    def count(self) -> int | None:
        """None if that cannot be told."""
        if self._hashes is not None:
            return self._known
        return self._sentences if self._digest.hexdigest()[:DIGEST_LENGTH] in self._corpora else None
