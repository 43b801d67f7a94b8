"""Groups a corpus's matches into distinct expressions, by lemma, and scores them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice, pairwise

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, objects, ranges
from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.tagset import DEFAULT_COMPOUND
from indicmwe.extraction.association import association_scores, look_up, row_hashes
from indicmwe.extraction.context import ContextSpace
from indicmwe.extraction.english import ENGLISH
from indicmwe.extraction.matched_text import MAX_WORDS, MatchedText
from indicmwe.finders.citation import citation_forms
from indicmwe.finders.lexicon.file import IDIOM, expression_keys
from indicmwe.finders.rules.finder import bare_stems
from indicmwe.language.flags import DOTTED, PUNCTUATION
from indicmwe.model.file import Model
from indicmwe.morphology.analyser import set_pos
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.entries import split_texts

_UNINFLECTED_BONUS = 10  # काला धन heads its group even where काले धन is commoner
_VARIANTS_SHOWN = 5


class Candidates:
    """The arrays have an element for each distinct expression. A variant is one way in which it was written."""

    def __init__(self, corpus: MatchedText, model: Model | None) -> None:
        self.corpus, self.model, seen = corpus, model, corpus.occurrences
        self._number_words()
        firsts, variant_of = _groups(row_hashes(seen.words))
        self._variants, self._variant_counts = seen.words[firsts], np.bincount(variant_of)
        uninflected = (self._forms == self._lemmas)[self._variants].all(1)
        merit = self._variant_counts * np.where(uninflected, _UNINFLECTED_BONUS, 1)
        _, groups = _groups(self._identities(self._variants))
        heads = _best_of_each(groups, merit)
        rules = seen.rules[firsts[heads]]
        tags = self._commonest_tags(groups[variant_of], rules)
        expressions = self._citation_forms(self._variants[heads], tags)

        # Groups can share a citation form (खरा उतरा, खरे उतरे), and are then one row, led by the largest.
        self._index: dict[str, int] = {}
        keys = expression_keys(expressions.tolist(), corpus.language)
        merged = np.array([self._index.setdefault(key, len(self._index)) for key in keys], np.int32)
        leaders = _best_of_each(merged, np.bincount(groups[variant_of]))
        self._words, self.rules = self._variants[heads[leaders]], rules[leaders]
        self.tags, self._expressions, self._of_variant = tags[leaders], expressions[leaders], merged[groups]
        self._of_occurrence = self._of_variant[variant_of]
        self.counts = np.bincount(self._of_occurrence)
        self.ngrams = self._lemmas[self._words]
        self.sizes = (self.ngrams > 0).sum(1)
        self.patterns = objects([rule.name for rule in corpus.rules])[self.rules]
        self._contexts: dict[float, Array] = {}

    def __len__(self) -> int:
        return len(self.counts)

    def _number_words(self) -> None:
        """Give each reading the id of its form and of its lemma; 0 stays the filler."""
        readings, language = self.corpus.readings, self.corpus.language
        forms, lemmas = [readings.vocabulary.keys[i] for i in readings.types.tolist()], readings.lemma_keys
        if language.grammar["to_be"]:
            to_be = dict.fromkeys(language.words("copulas"), language.fold([language.grammar["to_be"]])[0])
            lemmas = list(map(to_be.get, lemmas, lemmas))
        self._ids = {key: i for i, key in enumerate(dict.fromkeys(chain(forms, lemmas)))}
        self._forms, own = (np.array([self._ids[key] for key in keys], np.int32) for keys in (forms, lemmas))
        frequencies = np.bincount(self.corpus.tokens, minlength=len(own))

        def commonest(keys: Array) -> Array:
            _, groups = _groups(keys)
            return _best_of_each(groups, frequencies)[groups]

        # A word that is tagged now as a name and now as a noun gets one lemma, that of its commonest reading.
        self._lemmas = own[commonest(2 * self._forms + language.pos.mask("verb")[readings.pos])]
        # Before another word a stem stands for itself, so कर जाना is not grouped with the passive किया जाना.
        self._leading = np.where(bare_stems(readings, language), self._forms, self._lemmas)[commonest(self._forms)]

    def _identities(self, words: Array) -> Array:
        units, last = self._leading[words], (np.arange(len(words)), (words > 0).sum(1) - 1)
        units[last] = self._lemmas[words[last]]
        return row_hashes(units)

    def _commonest_tags(self, groups: Array, rules: Array) -> Array:
        """For each group of occurrences, the tag that `tag` most often gives it, or else that of its rule."""
        given, names = self.corpus.occurrences.tags, objects(self.corpus.tags)
        votes = np.zeros((len(rules), len(names)), np.int32)
        np.add.at(votes, (groups[given > 0], given[given > 0]), 1)
        winners = votes.argmax(1)
        return np.where(winners > 0, names[winners], objects([rule.tag for rule in self.corpus.rules])[rules])

    @cached_property
    def association(self) -> dict[str, Array]:
        return association_scores(self.ngrams, self.counts, self._lemmas[self.corpus.tokens])

    @cached_property
    def _space(self) -> ContextSpace:
        return ContextSpace(self._lemmas[self.corpus.tokens], self.corpus.document_bounds)

    def scores(self, context_share: float) -> dict[str, Array]:
        if context_share not in self._contexts:
            self._contexts[context_share] = self._space.similarity(self.ngrams, context_share)
        return self.association | {"context": self._contexts[context_share]}

    def mean(self, of_each_occurrence: Array) -> Array:
        return np.bincount(self._of_occurrence, of_each_occurrence) / self.counts

    @cached_property
    def surest(self) -> Array:
        """The occurrence that the CRF is surest of, or else the first."""
        return _best_of_each(self._of_occurrence, self.corpus.occurrences.confidence)

    def has_abbreviation(self) -> Array:
        readings = self.corpus.readings
        return (readings.vocabulary.flags[readings.types] & DOTTED)[self._words].sum(1) > 0

    def annotated(self) -> tuple[Array, int]:
        """Which of them the corpus itself marks at least once, and how many of its distinct MWEs are none of them."""
        fitting = [words for words in self.corpus.gold if len(words) <= MAX_WORDS]
        too_long = {tuple(self._lemmas[list(words)]) for words in self.corpus.gold if len(words) > MAX_WORDS}
        gold = np.unique(self._identities(_padded(fitting)))
        ours = self._identities(self._variants)
        marked = np.bincount(self._of_variant, np.isin(ours, gold)) > 0
        return marked, int((~np.isin(gold, ours)).sum()) + len(too_long)

    def find_cited(self, expressions: Sequence[str]) -> Array:
        """The index of each expression that is a citation form; -1 for the others."""
        return np.array([self._index.get(key, -1) for key in expression_keys(expressions, self.corpus.language)], int)

    def find(self, expressions: Sequence[str]) -> Array:
        """The index of each expression, given in its citation form or any form that was seen; -1 if it is none."""
        found = self._find([expression.split() for expression in expressions])
        others = (found < 0).nonzero()[0]  # these may have hyphens or other marks in them
        found[others] = self._find(split_texts([expressions[i] for i in others.tolist()], self.corpus.language))
        cited = self.find_cited(expressions)
        return np.where(cited >= 0, cited, found)

    def _find(self, expressions: list[list[str]]) -> Array:
        _, keys, flags = self.corpus.language.keys.analyse(list(chain.from_iterable(expressions)))
        ids = (0 if flag & PUNCTUATION else self._ids.get(key, -1) for key, flag in zip(keys, flags, strict=True))
        rows = (list(filter(None, islice(ids, len(words)))) for words in expressions)
        wanted = row_hashes(_padded([row if len(row) <= MAX_WORDS else [] for row in rows]))
        forms, lemmas = self._forms[self._variants], self._lemmas[self._variants]
        from_end = (forms > 0).sum(1)[:, None] - np.arange(MAX_WORDS)
        found = np.full(len(wanted), -1)
        for lemmatised in (MAX_WORDS, 2, 1, 0):  # so many of the last words; a closer fit overrides
            variant = look_up(row_hashes(np.where(from_end <= lemmatised, lemmas, forms)), wanted)
            found[variant >= 0] = self._of_variant[variant[variant >= 0]]
        return found

    def expressions(self, which: Array) -> list[str]:
        """Citation forms."""
        return self._expressions[which].tolist()

    def _citation_forms(self, words: Array, tags: Array) -> Array:
        readings = self.corpus.readings
        ids, bounds = words[words > 0], bounds_of((words > 0).sum(1))
        if self.corpus.language.code == ENGLISH:
            lemmas = objects(readings.lemmas)[ids].tolist()
            return objects([" ".join(lemmas[start:end]) for start, end in pairwise(bounds.tolist())])
        types, vocabulary = readings.types[ids], readings.vocabulary
        batch = Batch(
            self.corpus.language, [], "", bounds, vocabulary, types, vocabulary.flags[types], ids, ids, bounds, bounds
        )  # no text
        set_pos(batch, readings.pos[ids], readings)
        # An idiom otherwise has its citation form from its lexicon entry.
        label_of = {tag: Label(DEFAULT_COMPOUND if tag == IDIOM else tag) for tag in set(tags.tolist())}
        labels = objects(list(map(label_of.get, tags.tolist())))
        return objects(citation_forms(batch, MweTable(np.arange(len(ids)), bounds, labels)))

    def variants(self, which: Array) -> list[list[str]]:
        """The ways in which each was written, commonest first."""
        readings, order = self.corpus.readings, np.lexsort((-self._variant_counts, self._of_variant))
        bounds = bounds_of(np.bincount(self._of_variant))
        shown = np.diff(bounds)[which].clip(max=_VARIANTS_SHOWN)
        words = objects(readings.vocabulary.words)[readings.types[self._variants[order[ranges(bounds[which], shown)]]]]
        texts = [" ".join(row).rstrip() for row in words.tolist()]
        return [list(dict.fromkeys(texts[start:end])) for start, end in pairwise(bounds_of(shown).tolist())]


def _groups(keys: Array) -> tuple[Array, Array]:
    """The first element of each group of equal keys, and each element's group."""
    order = keys.argsort()
    ordered = keys[order]
    opens = np.append(True, ordered[1:] != ordered[:-1])
    groups = np.empty(len(keys), np.int32)
    groups[order] = opens.cumsum(dtype=np.int32) - 1
    return np.minimum.reduceat(order, opens.nonzero()[0]), groups


def _best_of_each(groups: Array, merit: Array) -> Array:
    """The index of each group's best element; of equals, the first."""
    best, first = np.zeros(groups.max() + 1, merit.dtype), np.full(groups.max() + 1, len(groups))
    np.maximum.at(best, groups, merit)
    winners = (merit == best[groups]).nonzero()[0]
    np.minimum.at(first, groups[winners], winners)
    return first


def _padded(rows: Sequence[Sequence[int]]) -> Array:
    return np.array([[*row, *[0] * (MAX_WORDS - len(row))] for row in rows], np.int64).reshape(-1, MAX_WORDS)
