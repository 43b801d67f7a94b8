"""Finds the MWEs that a model has learnt: scores each token, decodes each layer, and reads the labels."""

from collections.abc import Callable, Sequence

import numpy as np

from indicmwe.core.arrays import Array, objects
from indicmwe.core.mwe import MweTable
from indicmwe.crf.attributes import FOR_MWES, OF_READING, observe_readings
from indicmwe.crf.decoder import Decoder
from indicmwe.crf.features import name_hash
from indicmwe.crf.scorer import Scorer
from indicmwe.crf.templates import Template, parse_templates
from indicmwe.crf.weights import Chain, Crf
from indicmwe.crf.word_facts import WordFacts
from indicmwe.finders.learned.layers import LAYERS, LayerReader
from indicmwe.language.flags import FOREIGN, LATIN, NATIVE
from indicmwe.language.pos import PosTagset
from indicmwe.tokens.batch import Batch

BASE_ATTRIBUTES = tuple(f"base_{layer}" for layer in LAYERS)
_SCRIPTS = NATIVE, LATIN | FOREIGN
_MOST_OTHER_WORDS = 3  # for each one in the language's script


def parse_mwe_templates(text: str, pos: PosTagset, source: object = None) -> list[Template]:
    return parse_templates(text, FOR_MWES + BASE_ATTRIBUTES, pos, LAYERS, source)


class LearnedFinder:
    """`score` gives (tokens, labels of all chains) for a batch, from a CRF's features or from a transformer."""

    def __init__(self, score: Callable[[Batch], Array], chains: Sequence[Chain], scale: float, source: str) -> None:
        self.score, self.decoder = score, Decoder(chains, scale)
        self.readers = [LayerReader(chain.labels, source) for chain in chains]

    def find(self, batch: Batch, *, confidence: bool = False) -> MweTable:
        scores = self.score(batch)
        tables = []
        for index, path in enumerate(self.decoder.best_labels(scores, batch.sentence_bounds)):
            reader = self.readers[index]
            table = reader.read(batch, path)
            if confidence and len(table):
                stretches = np.stack([table.firsts, table.lasts], 1)
                odds = self.decoder.stretch_probabilities(
                    index, scores, batch.sentence_bounds, path, stretches, reader.closing
                )
                pairs = zip(table.labels.tolist(), odds.round(3).tolist(), strict=True)
                labels = objects([label._replace(confidence=value) for label, value in pairs])
                table = MweTable(table.members, table.bounds, labels, table.tag_codes)
            tables.append(table)
        return MweTable.concatenate(tables)

    def doubts(self, batch: Batch) -> Array:
        """For each token, the chance that its likeliest label is wrong, summed over the layers."""
        scores, doubts = self.score(batch), np.zeros(len(batch))
        for index, reader in enumerate(self.readers):
            # A word in a gap is as much outside as any other, or one doubtful MWE would cast doubt on all of them.
            odds = self.decoder.label_probabilities(index, scores, batch.sentence_bounds)[:, reader.is_member]
            doubts += 1 - np.maximum(odds.max(1, initial=0), 1 - odds.sum(1))
        return doubts

    def labels_as_attributes(self, batch: Batch) -> dict[str, Array]:
        """What this finder says of each token, for a model that is built on it."""
        paths = self.decoder.best_labels(self.score(batch), batch.sentence_bounds)
        return {
            f"base_{chain.name}": np.array([name_hash(label) for label in chain.labels], np.uint64)[path]
            for chain, path in zip(self.decoder.chains, paths, strict=True)
        }


def base_attributes(batch: Batch, base: LearnedFinder | None) -> dict[str, Array]:
    blank = dict.fromkeys(BASE_ATTRIBUTES, np.zeros(1, np.uint64))
    return blank | base.labels_as_attributes(batch) if base else blank


def crf_finder(crfs: Sequence[Crf], facts: WordFacts, pos: PosTagset) -> LearnedFinder | None:
    """The last CRF decides; it sees the labels of the one before it, and so on."""
    if not crfs:
        return None
    base, crf = crf_finder(crfs[:-1], facts, pos), crfs[-1]
    scorer = Scorer(crf, parse_mwe_templates(crf.templates, pos), OF_READING)

    def score(batch: Batch) -> Array:
        return scorer.scores(observe_readings(batch, facts, base_attributes(batch, base)))

    return LearnedFinder(score, crf.chains, crf.scale, "crf")


class ModelFinder:
    """What a model finds, less what it is unsure of or cannot judge."""

    def __init__(self, learned: LearnedFinder, *, confidence: bool, min_confidence: float) -> None:
        self.learned, self.min_confidence = learned, min_confidence
        self._confidence = confidence or min_confidence > 0

    def doubts(self, batch: Batch) -> Array:
        return self.learned.doubts(batch)

    def find(self, batch: Batch) -> MweTable:
        found = self.learned.find(batch, confidence=self._confidence)
        if self.min_confidence:
            found = found.take(np.array([label.confidence >= self.min_confidence for label in found.labels], bool))
        # To a model, a sentence in another script looks like one long name, even if it quotes a word of ours.
        if not len(found):
            return found
        stands = np.bitwise_or.reduceat(batch.flags[found.members], found.bounds[:-1]) & NATIVE > 0
        if stands.all():
            return found
        doubtful, sentences = (~stands).nonzero()[0], batch.sentence_bounds[:-1]
        ours, others = (np.add.reduceat(batch.flags & bits > 0, sentences, dtype=np.int32) for bits in _SCRIPTS)
        stands[doubtful] = ((ours > 0) & (others <= _MOST_OTHER_WORDS * ours))[
            batch.sentence_of(found.firsts[doubtful])
        ]
        return found.take(stands)
