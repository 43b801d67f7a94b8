"""The model-written word lists in corpus/words/."""

from pathlib import Path

from own_corpus_text import read_lines


class WordLists:
    def __init__(self, folder: Path) -> None:
        self.words = {path.stem: read_lines(path) for path in sorted(folder.glob("*.txt"))}
        rows = (line.split("\t") for line in read_lines(folder / "lemmas.tsv"))
        self.lemmas = [(word_class, lemma, forms.split()) for word_class, lemma, forms in rows]
