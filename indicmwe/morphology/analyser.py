"""Tokens, parts of speech and lemmas: everything that comes before looking for MWEs."""

from indicmwe.core.arrays import Array, reuse_freed_memory
from indicmwe.core.batch import Batch
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import POS
from indicmwe.core.vocabulary import Readings
from indicmwe.crf.weights import Crf
from indicmwe.crf.word_facts import WordFacts
from indicmwe.morphology.lemmatiser import LemmaTable, Lemmatiser
from indicmwe.morphology.pos import PosTagger
from indicmwe.text.tokeniser import Tokeniser

MAX_REMEMBERED_WORDS = 100_000  # then all is forgotten, which keeps memory flat on a corpus of any size


class Analyser:
    def __init__(self, language: str, pos: Crf, lemmas: LemmaTable, facts: WordFacts) -> None:
        self._language, self._pos, self._lemmatiser = language, PosTagger(pos, facts), Lemmatiser(language, lemmas)
        self._forget()
        reuse_freed_memory()

    def _forget(self) -> None:
        self._tokeniser = Tokeniser()
        self._readings = Readings(self._tokeniser.vocabulary, self._lemmatiser, len(POS))

    def analyse(self, segments: list[Segment], *, use_given_pos: bool = True) -> Batch:
        if len(self._tokeniser.vocabulary) > MAX_REMEMBERED_WORDS:
            self._forget()
        batch = self._tokeniser.batch(segments)
        set_pos(batch, self._language, self._pos.tag(batch, use_given=use_given_pos), self._readings)
        return batch


def set_pos(batch: Batch, language: str, pos: Array, readings: Readings) -> None:
    batch.language, batch.pos, batch.readings = language, pos, readings
    batch.reading_ids = readings.intern(batch.types, pos)
