"""How likely an expression is to be a term of its corpus's domain, against the general language of the model."""

from typing import NamedTuple

import numpy as np

from indicmwe.core.arrays import Array
from indicmwe.core.tagset import mwe_tags
from indicmwe.crf.word_facts import COUNT, UNCOUNTED
from indicmwe.extraction.association import look_up, row_hashes
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.matched_text import MAX_WORDS, MIN_WORDS

_FULL_KEYNESS = 6  # bits: a word that is 64 times as common as in general is all the domain's own
_LEAST_KEYNESS = 0.05  # so that everyday expressions still have an order
_UNSEEN_COUNT = 2  # is added to each general count, since models count no word that they saw once
_UNCOUNTED_TOTAL = 10_000 * UNCOUNTED  # a model without counts tells only which words it knows
_FULL_DICE = 0.3
_MOST_EVIDENCE = 0.8  # that either the tagger or the counts can give alone
_LEAST_COUNT, _LEAST_SCORE = 3, 0.7
_NESTED_SHARE = 0.75  # of its occurrences
_LINKS = ("pair_links", "izafat", "name_links")  # word lists of language.toml
_EVERYDAY_TAGS = ("MWE_C_ADV", "MWE_RP", "MWE_ECH", "MWE_IP")


class Termhood(NamedTuple):
    """An element for each candidate."""

    scores: Array
    stands_out: Array  # it is listed whatever the ranker says
    is_fragment: Array  # it ends in a linking word (کالج آف), or is part of a longer one and seldom tagged


def termhood(candidates: Candidates, probabilities: Array) -> Termhood:
    """A score is the product of how common it is, how rare its words are elsewhere, and how much it looks a term."""
    links = candidates.words_among(*_LINKS)
    is_cut = links[:, 0] | _of_last_word(candidates, links)
    is_verbal = candidates.words_with_pos("verb").max(1)
    is_nested = _nested(candidates, ~is_cut & ~is_verbal)
    scores = np.log2(1 + candidates.counts) * _keyness(candidates) * _unity(candidates, probabilities)
    scores *= _shape(candidates, is_verbal, is_nested)
    stands_out = (candidates.counts >= _LEAST_COUNT) & (scores >= _LEAST_SCORE)
    is_fragment = is_cut | is_nested & (candidates.tagged < 0.5)
    # Without a model there is neither a general language nor a tagger to go by.
    return Termhood(scores, *(mask & (candidates.model is not None) for mask in (stands_out, is_fragment)))


def _of_last_word(candidates: Candidates, of_words: Array) -> Array:
    return of_words[np.arange(len(candidates)), candidates.sizes - 1]


def _nested(candidates: Candidates, among: Array) -> Array:
    """Those that recur, but seldom outside one longer candidate. Both must be `among` these."""
    ngrams, counts = candidates.ngrams, candidates.counts
    recurring = (among & (counts > 1)).nonzero()[0]
    hashes, in_longer = row_hashes(ngrams[recurring]), np.zeros_like(counts)
    for size in range(MIN_WORDS, MAX_WORDS):
        for start in range(MAX_WORDS - size + 1):
            longer = recurring[candidates.sizes[recurring] >= size + max(start, 1)]
            parts = np.pad(ngrams[longer, start : start + size], [(0, 0), (0, MAX_WORDS - size)])
            found = look_up(hashes, row_hashes(parts))
            np.maximum.at(in_longer, recurring[found[found >= 0]], counts[longer[found >= 0]])
    return in_longer >= _NESTED_SHARE * counts


def _keyness(candidates: Candidates) -> Array:
    """From 0 to 1. Its most particular word counts for half, and all its words for the rest."""
    of_words = (np.log2(_frequency_ratios(candidates)) / _FULL_KEYNESS).clip(_LEAST_KEYNESS, 1)[candidates.ngrams]
    is_content = (candidates.ngrams > 0) & ~candidates.words_among("genitives", *_LINKS)
    of_words *= is_content
    return (of_words.max(1) + of_words.sum(1) / is_content.sum(1).clip(1)) / 2


def _frequency_ratios(candidates: Candidates) -> Array:
    """For each lemma, how many times commoner it is in the corpus than in the model's text."""
    model = candidates.model
    own, general = candidates.lemma_counts(model.count_keys if model else lambda keys: np.zeros(len(keys)))
    total = model.facts.columns[COUNT].sum() if model and COUNT in model.facts.columns else _UNCOUNTED_TOTAL
    return (own.clip(1) / own.sum()) / ((general + _UNSEEN_COUNT) / total)


def _unity(candidates: Candidates, probabilities: Array) -> Array:
    """Either the tagger or the counts may show that the words belong together."""
    by_tagger = np.maximum(probabilities, candidates.tagged)
    by_counts = np.sqrt(candidates.association["dice"] / _FULL_DICE).clip(max=1) * (1 - 1 / candidates.counts)
    return 1 - (1 - _MOST_EVIDENCE * by_tagger) * (1 - _MOST_EVIDENCE * by_counts)


def _shape(candidates: Candidates, is_verbal: Array, is_nested: Array) -> Array:
    """What is left of the score of an expression whose form is seldom a term's. One on our list of terms keeps all."""
    among = candidates.words_among
    is_one_word = (among("bound_prefixes")[:, 0] | among("bound_suffixes")[:, 1]) & (candidates.sizes == 2)
    is_adjective = _of_last_word(candidates, candidates.words_with_pos("adjective")) & ~among("izafat_heads")[:, 0]
    names = [name for name, tag in mwe_tags().items() if tag.kind == "name"]
    doubts = [
        (0.15, is_verbal),
        (0.2, among("vague_words").any(1) | candidates.label_is(lambda label: label.tag in _EVERYDAY_TAGS)),
        (0.4, is_one_word | is_adjective),
        (0.4, candidates.label_is(lambda label: label.tag in names)),
        (0.4, is_nested),
        (0.7, among("genitives").any(1)),
    ]
    left = np.prod([np.where(holds, factor, 1) for factor, holds in doubts], 0)
    return np.where(candidates.label_is(lambda label: label.kind == "term"), 1, left)
