"""The shared corpora behind the bundled models, with their credits, and the parts that are held out."""

from dataclasses import replace
from functools import cache
from itertools import accumulate
from pathlib import Path

from indicmwe.readers.source import open_source
from indicmwe.training.corpus import Corpus

_HDTB = "Hindi Dependency Treebank 0.05 (LTRC, IIIT Hyderabad)"
CREDITS = {
    "hi/news-train.cupt": (f"{_HDTB}, news", "CC BY-NC-SA 4.0"),
    "hi/news-dev.cupt": (f"{_HDTB}, news, development", "CC BY-NC-SA 4.0"),
    "hi/fiction-train.cupt": (f"{_HDTB}, fiction", "CC BY-NC-SA 4.0"),
    "hi/parseme-train.cupt": ("PARSEME 1.1 Hindi (Archna Bhatia)", "CC BY-NC-SA 4.0"),
    "ur/news.cupt": ("UD Urdu-UDTB (IIIT Hyderabad)", "CC BY-NC-SA 4.0"),
    "ur/cle-verbal.cupt": ("CLE Urdu Treebank (Ehsan and Hussain)", "CC0, but non-commercial at CLE"),
    "ner/hiner.hi.bio": ("HiNER (CFILT, IIT Bombay)", "CC BY-SA 4.0"),
    "ner/ilner.hi.bio": ("IL-NER Hindi (IIIT Hyderabad and partners)", "CC BY 4.0"),
    "ner/ilner.ur.bio": ("IL-NER Urdu (IIIT Hyderabad and partners)", "CC BY 4.0"),
    "parallel/bible.en-hi.tsv": ("Hindi Bible (Free Bibles India)", "CC BY-SA 4.0"),
    "parallel/biographies.en-hi.tsv": ("MT-GenEval (Amazon)", "CC BY-SA 3.0"),
    "parallel/wikipedia.en-hi.tsv": ("Hindi Wikipedia (Post, Callison-Burch and Osborne)", "CC BY-SA 3.0"),
    "parallel/wikipedia.en-ur.tsv": ("Urdu Wikipedia (Post, Callison-Burch and Osborne)", "CC BY-SA 3.0"),
    "raw/children.hi.txt": ("stories (Pratham Books)", "CC BY 4.0"),
    "raw/topics.hi.txt": ("XQuAD (DeepMind)", "CC BY-SA 4.0"),
    "raw/topics.ur.txt": ("UQA (Arif, Farid, Athar and Raza), from SQuAD", "not stated"),
    "raw/literature.hi.txt": ("Hindi literature (gayatrivenugopal/hindi-corpus-stoplemmas)", "GPL 3"),
}
FOLDS = {"hi/fiction-train.cupt": 3, "ur/news.cupt": 5, "hi/parseme-train.cupt": 5, "ur/cle-verbal.cupt": 10}
# The teacher never sees these folds, so its students can be scored on them.
HELD_OUT = {"hi/fiction-train.cupt": 1, "ur/news.cupt": 4, "ur/cle-verbal.cupt": 9}


class Shared:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.corpus = cache(self._read)

    def path(self, name: str) -> Path:
        return self.folder / "corpora" / f"{name}.gz"

    def _read(self, name: str) -> Corpus:
        credit, licence = CREDITS[name]
        segments = [
            segment for segment in open_source(self.path(name), annotated=".cupt" in name).segments if segment.text
        ]
        verbal = "cle-verbal" in name
        return Corpus(credit, segments, licence, verbal_only=verbal, auxiliary=verbal)

    def split(self, name: str, fold: int | None = None) -> tuple[Corpus, Corpus]:
        """All but a fold, and the fold: every so many documents or, where none are marked, a run of sentences."""
        corpus, folds = self.corpus(name), FOLDS[name]
        fold, count = HELD_OUT[name] if fold is None else fold, len(corpus.segments)
        documents = list(accumulate(segment.new_document for segment in corpus.segments))
        of_each = [(n - 1) % folds for n in documents] if documents[-1] else [i * folds // count for i in range(count)]
        pairs = list(zip(corpus.segments, of_each, strict=True))
        kept, held = ([segment for segment, k in pairs if (k == fold) is is_held] for is_held in (False, True))
        return replace(corpus, segments=kept), replace(corpus, segments=held)
