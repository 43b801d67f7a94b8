from itertools import pairwise

import numpy as np
import pycrfsuite
import pytest
from conftest import HI

from indicmwe.core.segment import Segment
from indicmwe.crf.attributes import FOR_POS, OF_WORD, observe_words
from indicmwe.crf.decoder import Decoder
from indicmwe.crf.descent import UNDECIDED
from indicmwe.crf.features import Features
from indicmwe.crf.scorer import Scorer
from indicmwe.crf.templates import parse_templates
from indicmwe.crf.trainer import Fitted, Problem, Start, fit, number_features, pack
from indicmwe.crf.weights import IMPOSSIBLE
from indicmwe.crf.word_facts import WordFacts
from indicmwe.tokens.tokeniser import Tokeniser

TEXT = "word[-2..2]\nsuffix1[-1..1]\nprefix1[0] length[0]\nprefix1[-1] suffix1[1]\nrepeat[0]"


@pytest.fixture(scope="module")
def batch():
    random = np.random.default_rng(0)
    words = [first + second for first in "कखगघचछ" for second in ("", "ा", "ीन", "ोंर")]
    return Tokeniser(HI).batch([Segment(" ".join(random.choice(words, random.integers(1, 9)))) for _ in range(150)])


@pytest.fixture(scope="module")
def problem(batch):
    noise = np.random.default_rng(1).random(len(batch)) < 0.2
    gold = (batch.types + np.roll(batch.types, 1) % 2 + noise) % 4
    templates, seen = parse_templates(TEXT, FOR_POS, HI.pos), observe_words(batch, WordFacts())
    features = number_features(
        templates, Features(templates, FOR_POS).keys(seen.columns(FOR_POS), seen.margins), gold > 0
    )
    return Problem("test", list("abcd"), features, gold, batch.sentence_bounds, np.arange(150), penalty=1.0)


def scores_of(fitted, problem):
    return np.vstack([np.zeros(4), fitted.weights])[problem.features.numbers].sum(1)


def test_weights_and_labels_are_those_of_crfsuite(problem, batch, tmp_path):
    rows, sentences = problem.features.numbers.astype(str).tolist(), list(pairwise(batch.sentence_bounds))
    reference, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    for start, end in sentences:
        reference.append(rows[start:end], problem.gold[start:end].astype(str).tolist())
    reference.set_params({"c2": problem.penalty / 2, "feature.possible_states": 1, "feature.possible_transitions": 1})
    reference.train(str(tmp_path / "crf"))
    tagger.open(str(tmp_path / "crf"))
    fitted = fit(problem._replace(passes=100, rate=0.3))
    theirs = tagger.info().state_features
    centred = fitted.weights - fitted.weights.mean(1, keepdims=True)
    differences = [centred[int(n) - 1, int(label)] - weight for (n, label), weight in theirs.items()]
    assert np.std(differences) < np.std(list(theirs.values())) / 10

    crf = pack(TEXT, [fitted])
    scores = Scorer(crf, problem.features.templates, OF_WORD).scores(observe_words(batch, WordFacts()))
    ours = Decoder(crf.chains, crf.scale).best_labels(scores, batch.sentence_bounds)[0]
    assert np.mean(ours == [int(label) for start, end in sentences for label in tagger.tag(rows[start:end])]) > 0.98


def test_an_undecided_token_is_no_negative(problem, batch):
    gold, halves = batch.types % 4, np.arange(len(batch)) % 3 > 0
    found = {
        label: scores_of(fit(problem._replace(gold=np.where(halves, label, gold))), problem).argmax(1)
        for label in (UNDECIDED, 0)
    }
    assert np.mean(found[UNDECIDED] == gold) > 0.85 > 0.6 > np.mean(found[0] == gold)


def test_a_start_that_is_right_already_is_left_as_it_is(problem):
    start = Start(20.0 * np.eye(4)[problem.gold], np.arange(16.0).reshape(4, 4) / 16)
    fitted = fit(problem._replace(start=start))
    assert not fitted.weights.any() and np.array_equal(fitted.transitions, start.transitions)


def test_a_hidden_word_gets_no_weight_at_any_offset(problem, batch):
    hidden = batch.types == batch.types[1]
    fitted = fit(problem._replace(hiding=hidden * 1.0))
    inside = np.flatnonzero(hidden & ~np.isin(np.arange(len(batch)), batch.sentence_bounds))
    names = [template.name for template in problem.features.templates]
    for name, tokens, is_learnt in ("word[0]", inside, 0), ("word[1]", inside - 1, 0), ("suffix1[0]", inside, 1):
        assert fitted.weights[problem.features.numbers[tokens, names.index(name)] - 1].any() == is_learnt


def test_a_forbidden_step_stays_impossible(problem):
    fitted = fit(problem._replace(may_follow=~np.eye(4, k=1, dtype=bool)))
    assert np.array_equal(fitted.transitions == IMPOSSIBLE, np.eye(4, k=1)) and np.isfinite(fitted.weights).all()


def test_pruning_keeps_the_bias():
    pruned = Fitted("", ["O"], np.zeros((1, 1)), np.array([9, 2, 5]), np.array([[0.0], [4], [0.5]]), 9).pruned(1)
    assert (pruned.keys.tolist(), pruned.weights.ravel().tolist()) == ([9, 2], [0, 4])
