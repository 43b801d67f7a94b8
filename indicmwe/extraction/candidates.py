"""Groups a corpus's matches into distinct expressions, by lemma, and scores them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, islice, pairwise

import numpy as np

from indicmwe.core.arrays import Array, bounds_of, counts_of, distinct, groups_in_order, groups_of, objects, ranges
from indicmwe.core.mwe import Label, MweTable
from indicmwe.core.tagset import DEFAULT_COMPOUND
from indicmwe.core.word_text import WordText
from indicmwe.extraction.association import association_scores, look_up, row_hashes
from indicmwe.extraction.context import ContextSpace
from indicmwe.extraction.english import ENGLISH
from indicmwe.extraction.matched_text import MAX_WORDS, MatchedText
from indicmwe.finders.citation import citation_forms
from indicmwe.finders.lexicon.file import IDIOM, expression_keys
from indicmwe.finders.rules.finder import bare_stems
from indicmwe.finders.selection import Selection
from indicmwe.language.flags import DOTTED, PUNCTUATION
from indicmwe.model.file import Model
from indicmwe.morphology.analyser import set_pos
from indicmwe.tokens.batch import Batch
from indicmwe.tokens.entries import split_texts
from indicmwe.tokens.known_words import CountKeys

_UNINFLECTED_BONUS = 10  # काला धन heads its group even where काले धन is commoner
_VARIANTS_SHOWN = 5
_FOLDED_AT_ONCE = 30_000


class Candidates:
    """The arrays have an element for each distinct expression. A variant is one way in which it was written."""

    def __init__(self, corpus: MatchedText, model: Model | None) -> None:
        self.corpus, self.model, seen = corpus, model, corpus.occurrences
        self._number_words()
        firsts, variant_of = groups_of(row_hashes(seen.words))
        self._variants, self._variant_counts = seen.words[firsts], np.bincount(variant_of)
        uninflected = (self._forms == self._lemmas)[self._variants].all(1)
        merit = self._variant_counts * np.where(uninflected, _UNINFLECTED_BONUS, 1)
        _, groups = groups_of(self._identities(self._variants))
        heads = _best_of_each(groups, merit)
        rules = seen.rules[firsts[heads]]
        labels = self._commonest_labels(groups[variant_of], rules)
        self._known_labels = [*corpus.labels, *(Label(rule.tag, kind=rule.kind) for rule in corpus.rules)]
        tags = objects([label.tag for label in self._known_labels])[labels]
        expressions = self._citation_forms(self._variants[heads], tags)

        # Groups can share a citation form (खरा उतरा, खरे उतरे), and are then one row, led by the largest.
        hashes = self._hashes(expressions.tolist())
        first_groups, merged = groups_in_order(hashes)
        self._cited_hashes, merged = hashes[first_groups], merged.astype(np.int32)
        leaders = _best_of_each(merged, np.bincount(groups[variant_of]))
        self._words, self.rules = self._variants[heads[leaders]], rules[leaders]
        self.tags, self._expressions, self._of_variant = tags[leaders], expressions[leaders], merged[groups]
        self._labels = labels[leaders]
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
        self._frequencies = counts_of(self.corpus.tokens, len(own))

        def commonest(keys: Array) -> Array:
            _, groups = groups_of(keys)
            return _best_of_each(groups, self._frequencies)[groups]

        # A word that is tagged now as a name and now as a noun gets one lemma, that of its commonest reading.
        self._lemmas = own[commonest(2 * self._forms + language.pos.mask("verb")[readings.pos])]
        # Before another word a stem stands for itself, so कर जाना is not grouped with the passive किया जाना.
        self._leading = np.where(bare_stems(readings, language), self._forms, self._lemmas)[commonest(self._forms)]

    def _identities(self, words: Array) -> Array:
        units, last = self._leading[words], (np.arange(len(words)), (words > 0).sum(1) - 1)
        units[last] = self._lemmas[words[last]]
        return row_hashes(units)

    def _commonest_labels(self, groups: Array, rules: Array) -> Array:
        """For each group of occurrences, the label that `tag` most often gives it, or else that of its rule."""
        given, count = self.corpus.occurrences.labels, len(self.corpus.labels)
        pairs, votes = np.unique(groups[given > 0].astype(np.int64) * count + given[given > 0], return_counts=True)
        voted, labels = np.divmod(pairs[votes.argsort(kind="stable")], count)
        winners = count + rules
        winners[voted] = labels  # the last, which has most votes, stands
        return winners

    def label_is(self, test: Callable[[Label], bool]) -> Array:
        return np.array(list(map(test, self._known_labels)))[self._labels]

    def selected(self, selection: Selection) -> Array:
        """Which of them `--tags` and `--without` ask for."""
        return selection.keeps(*self._as_mwes(self._words, objects(self._known_labels)[self._labels]))

    @cached_property
    def tagged(self) -> Array:
        """The share of its occurrences in which `tag` marks just these words."""
        return self.mean(self.corpus.occurrences.labels > 0)

    def words_with_pos(self, name: str) -> Array:
        """(candidates, MAX_WORDS): whether the word has that tag or class."""
        return self.corpus.language.pos.mask(name)[self.corpus.readings.pos][self._words] & (self._words > 0)

    def words_among(self, *lists: str) -> Array:
        """The same for a form or lemma in one of the language's word lists."""
        words = frozenset().union(*map(self.corpus.language.words, lists))
        ids = [self._ids[word] for word in words if word in self._ids]
        return (np.isin(self._forms, ids) | np.isin(self._lemmas, ids))[self._words]

    def lemma_counts(self, count_keys: CountKeys) -> tuple[Array, Array]:
        """For each id in `ngrams`, its count in the corpus, and the sum of `count_keys` over its forms there."""
        size = len(self._ids)
        lemmas, forms = np.divmod(distinct(np.sort(self._lemmas.astype(np.int64) * size + self._forms)), size)
        elsewhere = np.bincount(lemmas, count_keys(list(self._ids))[forms], size)
        return np.bincount(self._lemmas, self._frequencies, size), elsewhere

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
        return look_up(self._cited_hashes, self._hashes(expressions))

    def _hashes(self, expressions: Sequence[str]) -> Array:
        """Of their keys, a few at a time, since all their words as strings would take much memory."""
        blocks = (expressions[start : start + _FOLDED_AT_ONCE] for start in range(0, len(expressions), _FOLDED_AT_ONCE))
        keys = (expression_keys(block, self.corpus.language) for block in blocks)
        return np.concatenate([np.zeros(0, np.uint64), *(WordText.of(block).hashes for block in keys)])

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
        if self.corpus.language.code == ENGLISH:
            lemmas = objects(self.corpus.readings.lemmas)[words].tolist()
            return objects([" ".join(row[:size]) for row, size in zip(lemmas, (words > 0).sum(1), strict=True)])
        # An idiom otherwise has its citation form from its lexicon entry.
        label_of = {tag: Label(DEFAULT_COMPOUND if tag == IDIOM else tag) for tag in set(tags.tolist())}
        return objects(citation_forms(*self._as_mwes(words, objects(list(map(label_of.get, tags.tolist()))))))

    def _as_mwes(self, words: Array, labels: Array) -> tuple[Batch, MweTable]:
        """Each row as a sentence of its own."""
        readings = self.corpus.readings
        ids, bounds = words[words > 0], bounds_of((words > 0).sum(1))
        types, vocabulary = readings.types[ids], readings.vocabulary
        batch = Batch(
            self.corpus.language, [], "", bounds, vocabulary, types, vocabulary.flags[types], ids, ids, bounds, bounds
        )  # no text
        set_pos(batch, readings.pos[ids], readings)
        return batch, MweTable(np.arange(len(ids)), bounds, labels)

    def variants(self, which: Array) -> list[list[str]]:
        """The ways in which each was written, commonest first."""
        readings, order = self.corpus.readings, np.lexsort((-self._variant_counts, self._of_variant))
        bounds = bounds_of(np.bincount(self._of_variant))
        shown = np.diff(bounds)[which].clip(max=_VARIANTS_SHOWN)
        words = objects(readings.vocabulary.words)[readings.types[self._variants[order[ranges(bounds[which], shown)]]]]
        texts = [" ".join(row).rstrip() for row in words.tolist()]
        return [list(dict.fromkeys(texts[start:end])) for start, end in pairwise(bounds_of(shown).tolist())]


def _best_of_each(groups: Array, merit: Array) -> Array:
    """The index of each group's best element; of equals, the first."""
    best, first = np.zeros(groups.max() + 1, merit.dtype), np.full(groups.max() + 1, len(groups))
    np.maximum.at(best, groups, merit)
    winners = (merit == best[groups]).nonzero()[0]
    np.minimum.at(first, groups[winners], winners)
    return first


def _padded(rows: Sequence[Sequence[int]]) -> Array:
    return np.array([[*row, *[0] * (MAX_WORDS - len(row))] for row in rows], np.int64).reshape(-1, MAX_WORDS)
