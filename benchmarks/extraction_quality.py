"""List F1 of every extraction method by pattern, and average precision against NLTK and gensim.

    python benchmarks/extraction_quality.py [--shared ../shared]

Hindi is learnt on `news-train` and tested on `news-dev`, from word forms alone. English is STREUSLE with its own
POS tags and lemmas, and every fourth document is the test.
"""

import sys
from pathlib import Path

import numpy as np
from common import argument_parser
from gensim.models.phrases import Phrases
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

from indicmwe.extraction.extractor import Extractor, rules_for
from indicmwe.extraction.gold import Gold, gold_of_annotation
from indicmwe.extraction.methods import learn, list_score
from indicmwe.extraction.selector import PER_PATTERN, RANKER, TWO_PHASE, untrained_selector
from indicmwe.extraction.thresholds import sweep
from indicmwe.language.language import load_language
from indicmwe.model.file import load_model

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))
from build_rankers import english_split, read


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|")


def compare_methods(train: Gold, test: Gold, methods: tuple[str, ...]) -> None:
    candidates = test.candidates
    language = candidates.corpus.language.code
    selectors = [untrained_selector(m, language) if m == RANKER else learn(m, train).selector for m in methods]
    kept = [selector.rank(candidates).kept for selector in selectors]
    print(f"\n{language}: {len(candidates):,} candidates hold {test.correct.sum():,} MWEs and miss {test.missed:,}")
    print_row("Pattern", "MWEs", *methods)
    for pattern in dict.fromkeys(rule.name for rule in candidates.corpus.rules):
        rows = candidates.patterns == pattern
        if right := test.correct[rows].sum():
            print_row(pattern, right, *(list_score(mask[rows], test.correct[rows]).f1 for mask in kept))
    scores = [list_score(mask, test.correct, test.missed) for mask in kept]
    for name, values in zip(("precision", "recall", "F1"), zip(*scores, strict=True), strict=True):
        print_row(f"All, {name}", test.correct.sum() + test.missed, *values)
    print("context shares:", *(f"{s.method} {s.context_share}" for s in selectors if s.method in PER_PATTERN[1:]))


def compare_rankings(test: Gold) -> None:
    """The libraries get our tokens and lemmas. They are scored on all the pairs they propose, and again with our POS
    patterns as a filter."""
    candidates, corpus = test.candidates, test.candidates.corpus
    lemmas = [corpus.readings.lemma_keys[i] for i in corpus.tokens.tolist()]
    finder = BigramCollocationFinder.from_words(lemmas)
    rankings = {
        f"NLTK {name}": dict(finder.score_ngrams(getattr(BigramAssocMeasures, name)))
        for name in ("raw_freq", "dice", "pmi", "likelihood_ratio", "student_t")
    }
    for scoring, lowest in (("default", 1e-9), ("npmi", -1)):
        for min_count in (1, 2, 5):
            phrases = Phrases([lemmas], min_count, lowest, delimiter="\t", scoring=scoring).export_phrases()
            rankings[f"gensim {scoring}, min_count {min_count}"] = {tuple(k.split("\t")): v for k, v in phrases.items()}
    total = test.correct.sum() + test.missed

    def average_precision(scores: np.ndarray, right: np.ndarray) -> float:
        return 100 * sweep(scores, right, total - right.sum()).average_precision()

    ranks, kept, _ = untrained_selector(RANKER, corpus.language.code).rank(candidates)
    print_row("Ranking", "Average precision", "With our patterns")
    print_row("ranker, --all", "", average_precision(ranks, test.correct))
    print_row("ranker, default list", "", average_precision(ranks[kept], test.correct[kept]))
    for name, ranking in rankings.items():
        found, scores = candidates.find(list(map(" ".join, ranking))), np.array(list(ranking.values()))
        right, fits = (found >= 0) & test.correct[found], found >= 0
        print_row(name, average_precision(scores, right), average_precision(scores[fits], right[fits]))


def main(corpora: Path) -> None:
    model, parts = load_model("hi"), [read(corpora / f"hi/news-{name}.cupt.gz") for name in ("train", "dev")]
    for methods in ((*TWO_PHASE, *PER_PATTERN), (RANKER,)):
        extractor = Extractor(model, rules_for(model.language, methods[0]), use_given_pos=False)
        train, test = (gold_of_annotation(extractor.candidates([part])) for part in parts)
        compare_methods(train, test, methods)
    compare_rankings(test)
    parts = english_split(corpora)
    for methods in (TWO_PHASE, (*PER_PATTERN, RANKER)):
        extractor = Extractor(None, rules_for(load_language("en"), methods[0]))
        test, train = (gold_of_annotation(extractor.candidates([part])) for part in parts)
        compare_methods(train, test, methods)


if __name__ == "__main__":
    main(argument_parser(__doc__).parse_args().shared / "corpora")
