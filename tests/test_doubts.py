from itertools import pairwise, product

import numpy as np

from indicmwe.core.segment import Segment
from indicmwe.crf.decoder import Decoder
from indicmwe.crf.weights import Chain, padded_width


def test_label_probabilities_are_sums_over_all_paths():
    random, scale = np.random.default_rng(0), 10
    steps = random.integers(-20, 20, (3, 3)).astype(np.int32)
    scores = random.integers(-30, 30, (5, padded_width(3))).astype(np.int16)
    expected = np.zeros((5, 3))
    for tokens in ([0, 1, 2], [3, 4]):
        for path in product(range(3), repeat=len(tokens)):
            total = scores[tokens, path].sum() + sum(steps[step] for step in pairwise(path))
            expected[tokens, path] += np.exp(total / scale)
    decoder = Decoder([Chain("layer", ["O", "B", "I"], steps)], scale)
    found = decoder.label_probabilities(0, scores, np.array([0, 3, 5]))
    assert np.allclose(found, expected / expected.sum(1, keepdims=True))


def test_markup_changes_no_doubt(hindi):
    texts = "उसने जल सखी योजना देखी।", "उसने <b> जल सखी </b> योजना देखी।"
    plain, marked = (hindi.doubts(hindi.analyse([Segment(text)])) for text in texts)
    assert plain.max() > 0 and np.allclose(np.insert(plain, [1, 3], 0), marked)
