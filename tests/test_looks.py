import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import indicmwe
from indicmwe.core.word_text import WordText
from indicmwe.crf.looks import BUCKETS, CLASSES, SCALE, guess_looks, ngram_buckets

WEIGHTS = np.random.default_rng(0).integers(-40, 40, (BUCKETS, CLASSES), np.int16)


@given(st.lists(st.text("कखाa", max_size=30), max_size=5))
def test_tagging_sums_the_features_that_training_saw(words):
    sums = [WEIGHTS[ngram_buckets(word)].sum(0) for word in words]
    wanted = [1 + 2 * row.argmax() + (row.max() - np.sort(row)[-2] >= SCALE) for row in sums]
    assert guess_looks(WordText.of(words), WEIGHTS).tolist() == wanted


@pytest.mark.parametrize(
    ("name", "foreign", "native"),
    [("hi", "ज़्लोतोव्स्की ब्रेज़िंस्की", "अनुशीलनीय परिवर्धनीय"), ("ur-open", "ڈیجیٹائزیشن اسٹیبلائزیشن", "مستغیثین متعلقات")],
)
def test_unknown_words_of_one_origin_look_alike(name, foreign, native):
    model = indicmwe.load(name).model
    words = WordText.of(model.language.fold([*foreign.split(), *native.split()]))
    first, second, *others = (guess_looks(words, model.facts.looks) - 1) // 2
    assert first == second and first not in others
