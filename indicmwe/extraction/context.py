"""Context similarity by latent semantic analysis: do an n-gram's words occur in the same kind of document?"""

from itertools import pairwise

import numpy as np
from scipy import linalg, sparse

from indicmwe.core.arrays import Array

MAX_RANK = 100
MIN_DOCUMENTS = 5  # a correlation over fewer says nothing, so the text is cut into passages
MAX_DOCUMENTS = 50_000  # beyond this, neighbours are joined
PASSAGE_TOKENS = 200
LONGEST_DOCUMENT = 5_000  # tokens; a longer one is cut, or it alone would decide every correlation
_ROWS_AT_ONCE = 20_000


def context_bounds(document_bounds: Array) -> Array:
    documents, tokens = len(document_bounds) - 1, document_bounds[-1]
    passage = max(1, min(PASSAGE_TOKENS, tokens // (2 * MIN_DOCUMENTS)))
    longest = passage if documents < MIN_DOCUMENTS else LONGEST_DOCUMENT
    starts = np.concatenate([np.arange(start, end, longest) for start, end in pairwise(document_bounds.tolist())])
    return np.append(starts[:: 1 + len(starts) // MAX_DOCUMENTS], tokens)


def tf_idf(tokens: Array, bounds: Array) -> sparse.csr_array:
    """(words, documents)."""
    bounds = bounds.astype(np.int32) if len(tokens) < 1 << 31 else bounds  # or SciPy would widen the tokens to match
    ones = np.ones(len(tokens), np.min_scalar_type(np.diff(bounds).max()))
    matrix = sparse.csc_array((ones, tokens, bounds)).tocsr()
    matrix.sum_duplicates()
    matrix.data = matrix.data.astype(np.float32)
    holding = np.diff(matrix.indptr)
    matrix.data *= np.log(matrix.shape[1] / holding.clip(1)).repeat(holding)
    return matrix


class ContextSpace:
    def __init__(self, tokens: Array, document_bounds: Array) -> None:
        self._matrix = matrix = tf_idf(tokens, context_bounds(document_bounds))
        # Subspace iteration on the documents' side, which is exact for up to MAX_RANK of them. A library's SVD
        # would also factorise dense matrices with a row for every word, which takes most of the time and memory.
        basis = np.random.default_rng(0).standard_normal((matrix.shape[1], MAX_RANK + 20), np.float32)
        for _ in range(3):
            basis = linalg.qr(matrix.T @ (matrix @ basis), mode="economic")[0]
        squares, rotation = linalg.eigh(basis.T @ (matrix.T @ (matrix @ basis)))
        self._singular_values = np.sqrt(squares[::-1][:MAX_RANK].clip(0))
        self._directions = basis @ rotation[:, ::-1]

    def similarity(self, ngrams: Array, share: float) -> Array:
        """Pearson's r between the rows of adjacent words, averaged, in the tf-idf matrix as rebuilt from the
        largest singular values that make up `share` of their sum."""
        mass = self._singular_values.cumsum()
        directions = self._directions[:, : mass.searchsorted(share * mass[-1]) + 1]
        vectors = self._matrix @ directions
        # The directions are orthonormal, so sums over all documents follow from the short vectors.
        sums = vectors @ directions.sum(0) / np.sqrt(len(directions))
        squares = np.einsum("ij,ij->i", vectors, vectors)
        spreads = np.where(squares - sums**2 > 1e-5 * squares, squares - sums**2, np.inf) ** 0.5
        correlations = np.zeros(len(ngrams))
        for start in range(0, len(ngrams), _ROWS_AT_ONCE):
            block = ngrams[start : start + _ROWS_AT_ONCE]
            rows, places = block[:, 1:].nonzero()
            x, y = block[rows, places], block[rows, places + 1]
            pairs = (np.einsum("ij,ij->i", vectors[x], vectors[y]) - sums[x] * sums[y]) / (spreads[x] * spreads[y])
            correlations[start : start + len(block)] = np.bincount(rows, pairs) / np.bincount(rows)
        return correlations.clip(-1, 1).round(4)  # so that rounding errors do not split ties
