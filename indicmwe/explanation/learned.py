"""How sure the model is of an MWE, which others it nearly chose, and which of its features decided."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.mwe import Label
from indicmwe.core.tables import KeyTable
from indicmwe.crf.attributes import columns_for, observe_readings
from indicmwe.crf.features import (
    AFTER,
    BEFORE,
    BEYOND,
    SMALL_NUMBERS,
    STRING_ATTRIBUTES,
    Features,
    name_hash,
    string_attributes,
)
from indicmwe.crf.weights import Crf
from indicmwe.explanation.record import Members, rows_of
from indicmwe.finders.learned.finder import LearnedFinder, base_attributes, crf_finder, parse_mwe_templates
from indicmwe.model.file import Model
from indicmwe.tokens.batch import Batch

LEAST_PROBABILITY = 0.05  # of a near miss
FEATURES_SHOWN = 3
_RULED_OUT = np.iinfo(np.int16).min


class Hypothesis(NamedTuple):
    """An MWE on some path through the labels of one layer."""

    members: Members
    label: Label
    probability: float
    is_best: bool  # the path is the one that the model took
    layer: int
    path: Array


class WeighedFeature(NamedTuple):
    word: str
    feature: str
    weight: float


class ModelView:
    def __init__(self, finder: LearnedFinder, model: Model, batch: Batch) -> None:
        self._finder, self._model, self._batch = finder, model, batch
        self._scores = finder.score(batch)
        self._best = finder.decoder.best_labels(self._scores, batch.sentence_bounds)
        self._first_columns = np.cumsum([0, *(len(chain.labels) for chain in finder.decoder.chains)]).tolist()

    def hypotheses(self) -> dict[tuple[Members, Label], Hypothesis]:
        """The MWEs that the model chose, and then those that are fairly probable too."""
        found: dict[tuple[Members, Label], Hypothesis] = {}
        paths = [(layer, path, True) for layer, path in enumerate(self._best)]
        paths += [(layer, path, False) for layer in range(len(self._best)) for path in self._other_paths(layer)]
        for layer, path, is_best in paths:
            reader = self._finder.readers[layer]
            for members, label in rows_of(reader.read(self._batch, path)):
                if (members, label) not in found:
                    stretch = np.array([[members[0], members[-1]]])
                    (odds,) = self._finder.decoder.stretch_probabilities(
                        layer, self._scores, self._batch.sentence_bounds, path, stretch, reader.closing
                    )
                    found[members, label] = Hypothesis(members, label, float(odds.round(3)), is_best, layer, path)
        return {key: one for key, one in found.items() if one.is_best or one.probability >= LEAST_PROBABILITY}

    def _other_paths(self, layer: int) -> Iterator[Array]:
        """For each fairly probable label that a token did not get, the best path that gives it."""
        decoder, bounds, best = self._finder.decoder, self._batch.sentence_bounds, self._best[layer]
        is_open = decoder.label_probabilities(layer, self._scores, bounds) >= LEAST_PROBABILITY
        is_open[np.arange(len(best)), best] = False
        first, stop = self._first_columns[layer : layer + 2]
        for token, label in np.argwhere(is_open).tolist():
            (start,), (end,) = self._batch.sentences_round(np.array([token]))
            scores, path = self._scores[start:end].copy(), best.copy()
            scores[token - start, first:stop] = _RULED_OUT
            scores[token - start, first + label] = -(_RULED_OUT + 1)
            path[start:end] = decoder.best_labels(scores, np.array([0, end - start]))[layer]
            yield path

    def evidence(self, one: Hypothesis) -> list[WeighedFeature]:
        """The features that speak most for a chosen MWE rather than none, or most against one that was not chosen."""
        labels = self._finder.decoder.chains[one.layer].labels
        if self._model.transformer or "O" not in labels:
            return []
        tokens = np.arange(one.members[0], one.members[-1] + 1)
        if one.is_best:
            rival = np.full(len(tokens), labels.index("O"))
        else:  # the chosen one may differ only in going on
            tokens = np.arange(max(tokens[0] - 1, 0), min(tokens[-1] + 2, len(one.path)))
            rival = self._best[one.layer][tokens]
        first, features = self._first_columns[one.layer], self.features
        weights = features.weights(tokens, first + one.path[tokens]) - features.weights(tokens, first + rival)
        strength = weights if one.is_best else -weights
        strength = strength * features.are_telling(tokens)
        order = np.argsort(-strength, axis=None, kind="stable")[:FEATURES_SHOWN]
        return [
            WeighedFeature(
                features.words[tokens[i]], features.name(template, tokens[i]), round(float(weights[template, i]), 2)
            )
            for template, i in zip(*np.unravel_index(order, weights.shape), strict=True)
            if strength[template, i] > 0
        ]

    @cached_property
    def features(self) -> "ActiveFeatures":
        return ActiveFeatures(self._model, self._batch)


@lru_cache(2)
def _weights_of(crf: Crf) -> tuple[KeyTable, Array]:
    return KeyTable(crf.keys), crf.matrix()


class ActiveFeatures:
    """Each template's feature at each token, whose weights the scorer sums."""

    def __init__(self, model: Model, batch: Batch) -> None:
        *bases, crf = model.mwe_crfs
        self._batch, self._scale, self.words = batch, crf.scale, batch.words()
        self.templates = parse_mwe_templates(crf.templates, model.language.pos)
        base = crf_finder(bases, model.facts, model.language.pos)
        seen, names = observe_readings(batch, model.facts, base_attributes(batch, base)), columns_for(self.templates)
        columns, self._margins = seen.columns(names), seen.margins
        table, self._matrix = _weights_of(crf)
        self._rows = table.rows(Features(self.templates, names).keys(columns, seen.margins, seen.pos))
        self._values = dict(zip(names, columns, strict=True))
        self._texts = _texts_of_values(
            batch, [label for one in bases for chain in one.chains for label in chain.labels]
        )

    def weights(self, tokens: Array, columns: Array) -> Array:
        """(templates, tokens): for the label in each token's column."""
        return self._matrix[self._rows[:, tokens], columns] / self._scale

    def are_telling(self, tokens: Array) -> Array:
        """(templates, tokens). The bias says nothing about these words, nor does a feature that most others have."""
        uses = (self._rows[:, tokens, None] == self._rows[:, None, :]).sum(2)
        return (uses <= max(2, len(self.words) / 2)) & np.array([[bool(one.items)] for one in self.templates])

    def name(self, template: int, token: int) -> str:
        """As `lemma[0]=काम next_verb[0]=करना`."""
        return " ".join(f"{name}[{at}]={self._text(name, token, at)}" for name, at in self.templates[template].items)

    def _text(self, name: str, token: int, offset: int) -> str:
        is_within = -self._margins[BEFORE, token] <= offset <= self._margins[AFTER, token]
        text = self._texts.get(int(self._values[name][token + offset] if is_within else BEYOND), "?")
        if name in ("pos", "frame") and text.isdecimal() and is_within:
            return self._batch.language.pos.tags[self._batch.pos[token + offset]]
        return text


def _texts_of_values(batch: Batch, labels: list[str]) -> dict[int, str]:
    """Values are hashes, so all that they can stand for in this text is hashed again."""
    assert batch.readings is not None
    keys, texts = batch.keys(), {int(BEYOND): "none"} | {name_hash(label): label for label in labels}
    for key, values in zip(keys, string_attributes(keys).tolist(), strict=True):
        for name, value in zip(STRING_ATTRIBUTES, values, strict=True):
            size = int(name[-1]) if name[-1].isdigit() else len(key)
            texts[value] = key[-size:] if name.startswith("suffix") else key[:size]
    texts.update(zip(batch.readings.lemma_hashes[batch.reading_ids].tolist(), batch.lemmas(), strict=True))
    return texts | {value: str(number) for number, value in enumerate(SMALL_NUMBERS.tolist())}
