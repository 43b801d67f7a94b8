from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import collocations
from sklearn.metrics import average_precision_score

from indicmwe.extraction.association import association_scores
from indicmwe.extraction.context import ContextSpace, context_bounds, tf_idf
from indicmwe.extraction.methods import list_score
from indicmwe.extraction.thresholds import Sweep, sweep

TOKENS = np.random.default_rng(0).zipf(1.4, 1500) % 40 + 1


def test_the_2013_papers_table_1():
    thresholds = 1.695 * 10.0 ** -np.arange(1, 10)
    fp = np.array([3191, 13345, 33896, 67783, 120459, 151456, 155166, 155337, 155341])
    fn = np.array([699, 622, 551, 462, 129, 14, 0, 0, 0])
    table = Sweep(thresholds, 1153 - fn, fp, fn)
    assert thresholds[[table.mec(), table.mrv()]] == pytest.approx([1.695e-1, 1.695e-7])
    assert [table.precision[0], table.recall[0], table.f1[0]] == pytest.approx([0.1246, 0.3938, 0.1892], abs=1e-4)


@pytest.mark.parametrize(
    ("tp", "fp", "fn", "expected"), [(94, 226, 158, (29.38, 37.30, 32.87)), (198, 543, 72, (26.72, 73.33, 39.17))]
)
def test_the_2013_papers_table_2(tp, fp, fn, expected):
    correct = np.arange(tp + fp) < tp
    assert list_score(np.ones(tp + fp, bool), correct, missed=fn) == pytest.approx(expected, abs=0.01)


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1), st.integers(0, 3))
def test_the_sweep_counts_what_each_threshold_keeps(items, missed):
    scores, correct = map(np.array, zip(*items, strict=True))
    curve = sweep(scores, correct, missed)
    assert curve.thresholds.tolist() == sorted(set(scores), reverse=True)
    for threshold, *counts in zip(curve.thresholds, curve.tp, curve.fp, curve.fn, strict=True):
        kept = scores >= threshold
        assert counts == [sum(kept & correct), sum(kept & ~correct), sum(~kept & correct) + missed]
    if correct.any():
        assert curve.thresholds[curve.mrv()] == scores[correct].min()
        assert sweep(scores, correct).average_precision() == pytest.approx(average_precision_score(correct, scores))


@pytest.mark.parametrize(("size", "name"), [(2, "Bigram"), (3, "Trigram"), (4, "Quadgram")])
def test_association_agrees_with_nltk(size, name):
    tokens = np.append(TOKENS, [41, 42, 43])  # NLTK leaves the last few pairs out of its quadgram counts
    finder = getattr(collocations, f"{name}CollocationFinder").from_words(tokens.tolist())
    measures = getattr(collocations, f"{name}AssocMeasures")
    counts = Counter({ngram: n for ngram, n in finder.ngram_fd.items() if max(ngram) <= 40})
    ours = association_scores(np.pad(list(counts), ((0, 0), (0, 5 - size))), np.array(list(counts.values())), tokens)
    names = {"pmi": "pmi", "log_likelihood": "likelihood_ratio", "t_score": "student_t"}
    for own, theirs in (names | {"dice": "dice"} if size == 2 else names).items():
        expected = [finder.score_ngram(getattr(measures, theirs), *ngram) for ngram in counts]
        assert ours[own] == pytest.approx(expected, abs=1e-6), own


def test_the_n_gram_forms_of_dice_and_pmi():
    scores = association_scores(np.array([[1, 2, 3]]), np.array([2]), np.array([1, 2, 3, 1, 2, 3, 1, 1]))
    assert scores["dice"] == pytest.approx(3 * 2 / (4 + 2 + 2))
    assert scores["pmi"] == pytest.approx(np.log2((2 / 8) / (4 / 8 * 2 / 8 * 2 / 8)))
    assert scores["log_dice"] == pytest.approx(14 + np.log2(0.75))


@pytest.mark.parametrize("share", [0.3, 0.7, 1.0])
def test_context_is_pearsons_r_in_the_reduced_matrix(share):
    bounds = np.arange(0, len(TOKENS) + 1, 50)
    u, values, vt = np.linalg.svd(tf_idf(TOKENS, bounds).toarray(), full_matrices=False)
    rank = np.searchsorted(values.cumsum(), share * values.sum() - 1e-4) + 1
    r = np.corrcoef((u[:, :rank] * values[:rank] @ vt[:rank])[[9, 12, 15]])
    found = ContextSpace(TOKENS, bounds).similarity(np.array([[9, 12, 0], [9, 12, 15]]), share)
    assert found == pytest.approx([r[0, 1], (r[0, 1] + r[1, 2]) / 2], abs=1e-3)


def test_tf_idf():
    matrix = tf_idf(np.array([1, 1, 2, 2, 3]), np.array([0, 3, 5])).toarray()
    assert matrix == pytest.approx(np.log(2) * np.array([[0, 0], [2, 0], [0, 0], [0, 1]]))


def test_a_single_document_is_cut_into_passages():
    assert context_bounds(np.array([0, 2100])).tolist() == [*range(0, 2100, 200), 2100]
    assert context_bounds(np.array([0, 9, 500, 600, 700, 7000])).tolist() == [0, 9, 500, 600, 700, 5700, 7000]
