"""Tokens, parts of speech and lemmas: everything that comes before looking for MWEs."""

from collections.abc import Sequence
from copy import copy

from indicmwe.core.arrays import Array, reuse_freed_memory
from indicmwe.core.segment import Segment
from indicmwe.model.file import Model
from indicmwe.morphology.lemmatiser import Lemmatiser
from indicmwe.morphology.pos import PosTagger
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.tokens.view import share_analysis
from indicmwe.tokens.vocabulary import Readings

MAX_REMEMBERED_WORDS = 100_000  # then all is forgotten, which keeps memory flat on a corpus of any size


class Analyser:
    def __init__(self, model: Model) -> None:
        self._language, self._count_keys = model.language, model.count_keys
        self._pos = PosTagger(model.language, model.pos, model.facts)
        self._lemmatiser = Lemmatiser(model.language, model.lemmas, model.facts)
        self._forget()
        reuse_freed_memory()

    def _forget(self) -> None:
        self._tokeniser = Tokeniser(self._language, self._count_keys)
        self._readings = Readings(self._tokeniser.vocabulary, self._lemmatiser, len(self._language.pos))

    def afresh(self) -> "Analyser":
        """A copy that has seen no words."""
        fresh = copy(self)
        fresh._forget()
        return fresh

    def analyse(self, segments: Sequence[Segment], *, use_given_pos: bool = True) -> Batch:
        if len(self._tokeniser.vocabulary) > MAX_REMEMBERED_WORDS:
            self._forget()
        try:
            batch = self._tokeniser.batch(segments)
            set_pos(batch.visible, self._pos.tag(batch.visible, use_given=use_given_pos), self._readings)
            if batch.view:
                share_analysis(batch)
        except BaseException:  # after Ctrl-C in a notebook, words may have been numbered but not stored
            self._forget()
            raise
        return batch


def set_pos(batch: Batch, pos: Array, readings: Readings) -> None:
    batch.pos, batch.readings = pos, readings
    batch.reading_ids = readings.intern(batch.types, pos)
