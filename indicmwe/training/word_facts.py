"""Learns facts about word types from text that is not the training gold. They cost nothing when tagging."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.segment import Segment
from indicmwe.crf.features import AFTER, BEFORE, sentence_margins
from indicmwe.language.language import Language
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.training.privacy import may_be_stored

CLUSTERS = {"cluster": 800, "broad_cluster": 100}
_CONTEXT_WORDS = 3000
_OFFSETS = (-2, -1, 1, 2)
_DIMENSIONS = 64
_LEAST_COUNT = 3


def learn_clusters(segments: list[Segment], language: Language) -> dict[str, dict[str, int]]:
    """Group words that keep the same company: k-means over the SVD of their positive PMI with their neighbours."""
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    batch = Tokeniser(language).batch(segments).visible
    keys, key_of_type = np.unique(np.array(batch.vocabulary.keys, object), return_inverse=True)
    tokens = key_of_type[batch.types]
    counts = np.bincount(tokens, minlength=len(keys))
    words = np.flatnonzero((counts >= _LEAST_COUNT) & np.array(list(map(may_be_stored, keys)), bool))
    if len(words) < 4 * _DIMENSIONS:
        return {}
    company = _positive_pmi(tokens, counts, sentence_margins(batch.sentence_bounds))[words]
    left, strengths, _ = randomized_svd(normalize(company), _DIMENSIONS, n_iter=3, random_state=0)
    vectors = normalize(left * np.sqrt(strengths))
    facts = {}
    for name, most in CLUSTERS.items():
        k_means = KMeans(min(most, len(words) // 12), init="random", n_init=1, max_iter=20, random_state=0)
        groups = k_means.fit_predict(vectors, sample_weight=np.log(counts[words]))
        facts[name] = dict(zip(keys[words].tolist(), (groups + 1).tolist(), strict=True))
    return facts


def _positive_pmi(tokens: Array, counts: Array, margins: Array) -> Array:
    """A sparse (words, offsets × commonest words) matrix."""
    from scipy.sparse import coo_array

    rank = np.minimum((-counts).argsort(kind="stable").argsort(), _CONTEXT_WORDS)  # all rare words share a column
    rows, columns = [], []
    for k, offset in enumerate(_OFFSETS):
        at = np.flatnonzero(margins[AFTER if offset > 0 else BEFORE] >= abs(offset))
        rows.append(tokens[at].astype(np.int32))
        columns.append((rank[tokens[at + offset]] * len(_OFFSETS) + k).astype(np.int32))
    cells = np.concatenate(rows), np.concatenate(columns)
    shape = len(counts), (_CONTEXT_WORDS + 1) * len(_OFFSETS)
    pairs = coo_array((np.ones(len(cells[0]), np.float32), cells), shape).tocsr().tocoo()
    context = pairs.sum(0) ** 0.75  # smoothing keeps rare contexts from dominating
    pairs.data = np.log(pairs.data * context.sum() / (pairs.sum(1)[pairs.row] * context[pairs.col])).clip(0)
    return pairs.tocsr()


def usual_roles(tokens: Iterable[tuple[str, str]], roles: Sequence[str]) -> dict[str, int]:
    """From each token's key and role, "" for none: a number for its word's commonest role and how usual that is."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for (key, role), count in Counter(tokens).items():
        seen[key][role] = count
    facts = {}
    for key, counts in seen.items():
        total = counts.total()
        role = max(roles, key=counts.__getitem__)
        if counts[role]:
            facts[key] = 2 + 4 * roles.index(role) + int(4 * counts[role] / (total + 1))
        elif total >= _LEAST_COUNT:
            facts[key] = 1
    return facts
