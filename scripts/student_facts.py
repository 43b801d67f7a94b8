"""What a bundled model knows of words, beyond its weights: clusters, counts, use in names, and our lists' classes."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from sources import NAMES, Sources
from word_lists import WordLists

from indicmwe.core.arrays import Array, bounds_of
from indicmwe.core.segment import Segment
from indicmwe.crf import looks
from indicmwe.crf.word_facts import COUNT, WordFacts
from indicmwe.language.language import Language, load_language
from indicmwe.morphology.inflection import inflection
from indicmwe.tokens.counts import count_words
from indicmwe.training.word_facts import learn_clusters, usual_roles

# Each list of single words: what its words are, what they look like, and how they inflect.
_LISTS = {
    "foreign-given": ("foreign name", "foreign name", None),
    "foreign-surname": ("foreign name", "foreign name", None),
    "foreign-place": ("place", "foreign name", None),
    "brand": ("brand", "foreign name", None),
    "given": ("name", "name", None),
    "surname": ("name", "name", None),
    "place": ("place", "place", None),
    "loan-noun": ("loan noun", "loanword", "noun"),
    "loan-adjective": ("loan adjective", "loanword", None),
    "loan-host": ("loan host", "loanword", None),
    "noun": ("noun", "noun", "noun"),
    "host-noun": ("host noun", "noun", "noun"),
    "adjective": ("adjective", "adjective", "adjective"),
    "host-adjective": ("host adjective", "adjective", None),
    "adverb": ("adverb", "adjective", None),
    "verb": ("verb", "verb", "verb"),
}
_FORMS_A_WORD = 7  # one in so many of a word's forms is learnt from, or verbs would outnumber all else
_UNSEEN_COUNT = 2
_BIBLE_SHARE = 4  # one verse in so many, or its words would pass for everyday ones


def word_facts(sources: Sources, code: str, kind: str, work: Path) -> WordFacts:
    language, path = load_language(code), work / f"facts.{code}.{kind}.json"
    if not path.exists():
        path.write_text(json.dumps(_facts_from_text(sources, language, kind)))
    lists, facts = sources.word_lists(code), json.loads(path.read_text())
    # A listed word is a real one, and must not be taken for a fused or mistyped one.
    facts[COUNT] = {key: _UNSEEN_COUNT for name in _LISTS for key in language.fold(lists.words[name])} | facts[COUNT]
    return WordFacts.of(facts | {"listed": _classes(lists, language)}, _looks(lists, language))


def _facts_from_text(sources: Sources, language: Language, kind: str) -> dict[str, dict[str, int]]:
    code, texts = language.code, []
    for name in sources.texts(code, kind):
        texts += list(sources.sentences(name).values())[:: _BIBLE_SHARE if "bible" in name else 1]
    gold = sources.own_corpora(code) + sources.treebanks(code, kind, hold_out=True)
    texts += [segment.text for corpus in gold for segment in corpus.segments]
    segments = list(map(Segment, dict.fromkeys(texts)))
    words, roles = zip(*(row for name in NAMES[code] for rows in sources.name_roles(name) for row in rows), strict=True)
    name_use = usual_roles(zip(language.fold(list(words)), roles, strict=True), sorted(set(roles) - {""}))
    return learn_clusters(segments, language) | {"name_use": name_use, COUNT: count_words(segments, language)}


def _forms(lists: WordLists, name: str, language: Language) -> list[list[str]]:
    """Of each word of a list, its key and then those of its inflections."""
    word_class = _LISTS[name][2]
    keys = language.fold(lists.words[name])
    return [[key, *(inflection(language).forms(key, word_class) if word_class else ())] for key in keys]


def _classes(lists: WordLists, language: Language) -> dict[str, int]:
    """A number for each combination of classes."""
    classes = defaultdict(set)
    for name, (word_class, _, _) in _LISTS.items():
        for forms in _forms(lists, name, language):
            for form in forms:
                classes[form].add(word_class)
    combinations = Counter(map(frozenset, classes.values())).most_common()
    numbers = {combination: number for number, (combination, _) in enumerate(combinations, 1)}
    return {key: numbers[frozenset(own)] for key, own in classes.items()}


def _looks(lists: WordLists, language: Language) -> Array:
    from scipy.sparse import csr_array
    from sklearn.linear_model import LogisticRegression

    examples = {
        (form, look)
        for name, (_, look, _) in _LISTS.items()
        for number, (key, *forms) in enumerate(_forms(lists, name, language))
        for form in [key, *forms[number % _FORMS_A_WORD :: _FORMS_A_WORD]]
    }
    words, wanted = zip(*sorted(examples), strict=True)
    buckets = list(map(looks.ngram_buckets, words))
    cells = np.concatenate(buckets)
    features = csr_array((np.ones(len(cells)), cells, bounds_of(list(map(len, buckets)))), (len(words), looks.BUCKETS))
    learnt = LogisticRegression(C=0.1, fit_intercept=False, max_iter=300, tol=1e-3).fit(features, wanted).coef_.T
    weights = np.full((looks.BUCKETS, looks.CLASSES), -1, np.int16)  # a class that is not used can never win
    weights[:, : learnt.shape[1]] = np.rint(learnt * looks.SCALE)
    return weights
