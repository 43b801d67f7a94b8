"""Learns a POS tagger and lemmas from the corpus itself."""

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.data import data_path, read_data
from indicmwe.core.errors import InputError
from indicmwe.core.progress import Progress
from indicmwe.core.segment import UNTAGGED
from indicmwe.crf.attributes import FOR_POS, observe_words
from indicmwe.crf.features import Features
from indicmwe.crf.templates import parse_templates
from indicmwe.crf.trainer import Problem, narrowed, number_features, pack
from indicmwe.crf.weights import Crf
from indicmwe.crf.word_facts import WordFacts
from indicmwe.model.file import LemmaTable
from indicmwe.morphology.pos import PosTagger
from indicmwe.training.examples import Examples
from indicmwe.training.lemmas import learn_lemmas
from indicmwe.training.processes import fit_all

FOLDS = 4
_SMALLEST_WEIGHT = 0.03


def learn_pos(examples: Examples, facts: WordFacts, jobs: int, progress: Progress) -> tuple[Crf, Array]:
    """The tagger, and each token's POS by a tagger that has not seen it, so that it errs as it will on new text."""
    batch, tagged = examples.batch, examples.sentences_with_pos()
    if not tagged.any():
        raise InputError("the corpus has no POS tags to learn from", examples.corpora[0].name)
    language = batch.language
    text = read_data(path := data_path("rules", "features", "pos.txt"))
    templates = parse_templates(text, FOR_POS, language.pos, source=path)
    seen = observe_words(batch, facts)
    keys = Features(templates, FOR_POS).keys(seen.columns(FOR_POS), seen.margins)
    problem = Problem(
        "POS",
        list(language.pos.tags),
        number_features(templates, keys, examples.gold_pos > 0),
        examples.gold_pos,
        batch.sentence_bounds,
        np.flatnonzero(tagged),
        auxiliary=examples.per_token(examples.sentences_where("auxiliary")),
        hiding=examples.hiding(),
    )
    problem, fold = narrowed(problem), examples.folds(FOLDS)
    folds = [k for k in range(FOLDS) if (tagged & (fold == k)).any() and (tagged & (fold != k)).any()]
    passes = problem.passes // 2
    problems = [
        problem,
        *(problem._replace(sentences=np.flatnonzero(tagged & (fold != k)), passes=passes) for k in folds),
    ]
    whole, *partial = (pack(text, [fitted.pruned(_SMALLEST_WEIGHT)]) for fitted in fit_all(problems, jobs, progress))
    pos = PosTagger(language, whole, facts).tag(batch, use_given=False)
    for k, crf in zip(folds, partial, strict=True):
        tokens = examples.per_token(fold == k)
        pos[tokens] = PosTagger(language, crf, facts).tag(batch, use_given=False)[tokens]
    return whole, pos


def learn_lemma_table(examples: Examples, others: LemmaTable) -> LemmaTable:
    batch, tokens = examples.batch, []
    pos = examples.gold_pos.tolist()
    for segment, first in zip(batch.segments, batch.segment_bounds.tolist(), strict=False):
        if segment.words and segment.lemmas:
            words, lemmas = (
                batch.language.keys.clean("\n".join(column)).split("\n") for column in (segment.words, segment.lemmas)
            )
            rows = zip(words, pos[first : first + len(words)], lemmas, strict=False)
            tokens += [row for row in rows if row[1] >= 0 and row[2] not in UNTAGGED]
    learnt = learn_lemmas(batch.language, tokens)
    return {name: others.get(name, {}) | learnt.get(name, {}) for name in learnt | others}
