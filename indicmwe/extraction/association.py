"""How strongly the words of an n-gram attract each other. The formulas are those of NLTK, on arrays."""

from collections import defaultdict

import numpy as np

from indicmwe.core.arrays import HASH_MULTIPLIER, Array, counts_of

MEASURES = ("frequency", "dice", "pmi", "log_likelihood", "t_score", "log_dice")
_TOKENS_AT_ONCE = 1 << 16  # which stay in the cache


def row_hashes(rows: Array) -> Array:
    """Stands for each row of integers when rows are grouped or looked up."""
    hashes = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        hashes += column.astype(np.uint64) + np.uint64(1)
        hashes *= HASH_MULTIPLIER
        hashes ^= hashes >> np.uint64(32)
    return hashes


def look_up(keys: Array, wanted: Array) -> Array:
    """The first index of each wanted value among the keys, or -1."""
    if not len(keys) or not len(wanted):
        return np.full(len(wanted), -1)
    order = keys.argsort(kind="stable")
    found = order.take(keys[order].searchsorted(wanted), mode="clip")
    return np.where(keys[found] == wanted, found, -1)


def association_scores(ngrams: Array, counts: Array, tokens: Array) -> dict[str, Array]:
    """Each of `MEASURES`. `ngrams` has a row of word ids for each, filled up with 0; `tokens` is the corpus."""
    total, present = len(tokens), ngrams > 0
    frequencies = counts_of(tokens, tokens.max() + 1)
    sizes, of_words = present.sum(1), present * np.maximum(frequencies[ngrams], counts[:, None])
    expected = total * np.where(present, of_words / total, 1).prod(1)
    dice = sizes * counts / of_words.sum(1)
    log_likelihood = np.zeros(len(counts))
    for size in np.bincount(sizes).nonzero()[0].tolist():
        rows = sizes == size
        log_likelihood[rows] = _log_likelihood(_marginals(ngrams[rows, :size], counts[rows], tokens, frequencies))
    return {
        "frequency": counts,
        "dice": dice,
        "pmi": np.log2(counts / expected),
        "log_likelihood": log_likelihood,
        "t_score": (counts - expected) / np.sqrt(counts),
        "log_dice": 14 + np.log2(dice),
    }


def _marginals(ngrams: Array, counts: Array, tokens: Array, frequencies: Array) -> Array:
    """(2 ** size, n-grams): how often the words whose bits are set stand in their places, whatever is between."""
    size = ngrams.shape[1]
    marginals = np.empty((1 << size, len(ngrams)))
    marginals[0], marginals[-1] = len(tokens), counts
    by_spacing = defaultdict(list)  # subsets that are spaced alike are counted in one pass over the corpus
    for subset in range(1, len(marginals) - 1):
        places = np.array([place for place in range(size) if subset >> place & 1])
        if len(places) == 1:
            marginals[subset] = frequencies[ngrams[:, places[0]]]
        else:
            by_spacing[tuple(places - places[0])].append((subset, ngrams[:, places]))
    for spacing, group in by_spacing.items():
        subsets, words = zip(*group, strict=True)
        found = _count_spaced(np.concatenate(words), spacing, tokens, len(frequencies))
        # A match with a hyphen or gap is not found in these places.
        marginals[list(subsets)] = np.maximum(found.reshape(len(subsets), -1), counts)
    return marginals


def _count_spaced(words: Array, spacing: tuple[int, ...], tokens: Array, vocabulary_size: int) -> Array:
    in_place = [np.bincount(column, minlength=vocabulary_size) > 0 for column in words.T]
    hashes = [np.zeros(0, np.uint64)]
    for first in range(0, len(tokens) - spacing[-1], _TOKENS_AT_ONCE):
        block = tokens[first : first + _TOKENS_AT_ONCE + spacing[-1]].astype(np.intp)
        columns = [block[offset : len(block) - spacing[-1] + offset] for offset in spacing]
        starts = np.logical_and.reduce(list(map(np.take, in_place, columns))).nonzero()[0]
        hashes.append(row_hashes(np.array([column.take(starts) for column in columns]).T))
    seen = np.concatenate(hashes)
    seen.sort()
    wanted, which = np.unique(row_hashes(words), return_inverse=True)
    return (seen.searchsorted(wanted, "right") - seen.searchsorted(wanted))[which]


def _log_likelihood(marginals: Array) -> Array:
    """Dunning's G² over the table of each word being in its place or not."""
    size, total = len(marginals).bit_length() - 1, marginals[0]
    shares = [marginals[1 << place] / total for place in range(size)]
    observed, expected = marginals.copy(), np.broadcast_to(total, marginals.shape).copy()
    for place, share in enumerate(shares):
        by_word = (-1, 2, 1 << place, marginals.shape[1])
        cells, chances = observed.reshape(by_word), expected.reshape(by_word)
        cells[:, 0] -= cells[:, 1]
        chances[:, 0] *= 1 - share
        chances[:, 1] *= share
    filled = (observed > 0) & (expected > 0)
    return 2 * (observed * np.log(np.divide(observed, expected, out=np.ones_like(observed), where=filled))).sum(0)
