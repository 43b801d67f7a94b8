"""CPU time and memory of extraction.

    python benchmarks/extraction_speed.py {nltk,command} [--copies 1] [--shared ../shared]

`nltk` times counting and scoring against NLTK; `command`, the whole command on copies of 2.4M words.
"""

import resource
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from common import argument_parser, raw_lines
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


def whole_command(shared: Path, copies: int) -> None:
    """Each copy respells the words that occur once, so that the vocabulary grows as a larger corpus's would."""
    lines = raw_lines(shared, "mixed.hi", "literature.hi")
    counts = Counter(word for line in lines for word in line.split())
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        with corpus.open("w", encoding="utf-8") as file:
            for copy in range(copies):
                prefix = chr(ord("क") + copy) if copy else ""
                for line in lines:
                    print(" ".join(prefix + word if counts[word] == 1 else word for word in line.split()), file=file)
        subprocess.run(
            [sys.executable, "-m", "indicmwe", "extract", corpus, "-o", Path(folder, "list.tsv")], check=True
        )
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{copies * counts.total():,} words: {used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss // 1024:,} MB")


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("task", choices=("nltk", "command"))
    parser.add_argument("--copies", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.task == "nltk":
        against_nltk(arguments.shared)
    else:
        whole_command(arguments.shared, arguments.copies)
