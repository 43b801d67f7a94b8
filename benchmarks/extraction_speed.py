"""The CPU time of counting and scoring n-grams, against NLTK's.

python benchmarks/extraction_speed.py [--shared ../shared]
"""

import time
from pathlib import Path

from common import argument_parser
from nltk import collocations

from indicmwe.core.mwe import NO_MWES
from indicmwe.extraction.candidates import Candidates
from indicmwe.extraction.matched_text import collect, in_document_batches
from indicmwe.finders.rules.file import parse_rule
from indicmwe.model.file import load_model
from indicmwe.morphology.lemmatiser import Lemmatiser
from indicmwe.pipeline import Tagger
from indicmwe.readers.source import open_source


def against_nltk(shared: Path) -> None:
    """Every bigram, then every trigram, of tokens that are already tagged. Our time includes matching and lemmas."""
    tagger = Tagger(load_model("hi"))
    batches = list(
        map(tagger.analyse, in_document_batches([open_source(shared / "corpora/raw/mixed.hi.txt.gz").segments]))
    )
    lemmas = [batch.readings.lemma_keys[i] for batch in batches for i in batch.reading_ids.tolist()]
    for size, finder_type, measures in (
        (2, collocations.BigramCollocationFinder, collocations.BigramAssocMeasures),
        (3, collocations.TrigramCollocationFinder, collocations.TrigramAssocMeasures),
    ):
        rules, lemmatiser = (
            [parse_rule(f"ngram MWE_C_N = any{{{size}}}", tagger.model.language)],
            Lemmatiser(tagger.model.language, tagger.model.lemmas),
        )
        pairs, start = [(batch, NO_MWES) for batch in batches], time.process_time()
        ours = len(Candidates(collect(pairs, tagger.model.language, rules, lemmatiser), None).association["pmi"])
        middle = time.process_time()
        finder = finder_type.from_words(lemmas)
        finder.apply_word_filter(lambda word: not word[:1].isalpha())
        for name in ("pmi", "likelihood_ratio", "student_t", "dice")[: 6 - size]:  # NLTK's Dice is for bigrams
            theirs = len(finder.score_ngrams(getattr(measures, name)))
        print(f"{size}-grams in {len(lemmas):,} tokens: {ours:,} in {middle - start:.2f} s;", end=" ")
        print(f"NLTK {theirs:,} in {time.process_time() - middle:.2f} s")


if __name__ == "__main__":
    against_nltk(argument_parser(__doc__).parse_args().shared)
