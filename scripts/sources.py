"""What each bundled model and its teacher learn from."""

from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import regex
from corpora import CREDITS, HELD_OUT, Shared
from own_corpus import ROOT
from own_corpus_pick import forbidden_runs, runs
from own_corpus_segments import own_segments
from own_corpus_text import WRITTEN, OwnCorpus, read_lines, source_sentences
from word_lists import WordLists

from indicmwe.model.licences import AS_ITS_CORPORA
from indicmwe.training.corpus import Corpus

LANGUAGES = ("hi", "ur")
OPEN, DEFAULT = "open", "default"
ENCODER = "FacebookAI/xlm-roberta-base"
ALL = 10**7
CLE = "ur/cle-verbal.cupt"


class Diet(NamedTuple):
    treebanks: dict[str, int]  # with the number of times that each is repeated
    texts: dict[str, int]  # with the most tokens that the teacher labels; word facts come from all of them


_OPEN_HINDI = {
    "ner/ilner.hi.bio": ALL,
    "ner/hiner.hi.bio": 150_000,
    "parallel/wikipedia.en-hi.tsv": ALL,
    "parallel/biographies.en-hi.tsv": ALL,
    "raw/topics.hi.txt": ALL,
    "raw/children.hi.txt": 60_000,
    "parallel/bible.en-hi.tsv": 25_000,
}
_OPEN_URDU = {"ner/ilner.ur.bio": ALL, "parallel/wikipedia.en-ur.tsv": ALL}
DIETS = {
    ("hi", OPEN): Diet({}, _OPEN_HINDI),
    ("ur", OPEN): Diet({}, _OPEN_URDU),
    ("hi", DEFAULT): Diet(
        {"hi/news-train.cupt": 1, "hi/fiction-train.cupt": 2}, _OPEN_HINDI | {"raw/literature.hi.txt": 100_000}
    ),
    ("ur", DEFAULT): Diet({"ur/news.cupt": 3}, _OPEN_URDU | {CLE: ALL, "raw/topics.ur.txt": 350_000}),
}
NAMES = {"hi": ["ner/hiner.hi.bio", "ner/ilner.hi.bio"], "ur": ["ner/ilner.ur.bio"]}
_NAME_KINDS = {"PERSON": "P", "NEP": "P", "LOCATION": "L", "NEL": "L", "ORGANIZATION": "O", "NEO": "O"}
OUR_TEXT = ("model-written for indicmwe", "CC0")


def mention(name: str, licence: str, use: str) -> dict[str, str]:
    """A card's entry for a source whose sentences are not learnt as a corpus."""
    return {"name": name, "licence": licence, "sha256": f"{name}: {use}", "use": use}


class Sources:
    """Nothing that comes from here is of a test domain or of the health text."""

    def __init__(self, shared: Path) -> None:
        self.shared, self.own = Shared(shared), OwnCorpus(ROOT / "corpus", shared)

    def own_corpora(self, language: str) -> list[Corpus]:
        corpora = []
        for source, segments in own_segments(self.own, language, test=False).items():
            credit, licence = OUR_TEXT if source == WRITTEN else CREDITS[source.removesuffix(".gz")]
            corpora.append(Corpus(f"indicmwe corpus, {language}, model-labelled: {credit}", segments, licence))
        return corpora

    def treebanks(self, language: str, kind: str, *, hold_out: bool) -> list[Corpus]:
        return [
            replace(
                self.shared.split(name)[0] if hold_out and name in HELD_OUT else self.shared.corpus(name), repeats=n
            )
            for name, n in DIETS[language, kind].treebanks.items()
        ]

    def teacher_card(self, kind: str) -> dict[str, Any]:
        corpora = [c for code in LANGUAGES for c in self.own_corpora(code) + self.treebanks(code, kind, hold_out=True)]
        names = [mention(*CREDITS[name], "names") for code in LANGUAGES for name in NAMES[code]]
        entries = [*(corpus.description() for corpus in corpora), *names, mention(ENCODER, "MIT", "encoder")]
        return {"licence": AS_ITS_CORPORA, "corpora": entries}

    def word_lists(self, language: str) -> WordLists:
        return WordLists(self.own.folder / "words" / language)

    def texts(self, language: str, kind: str) -> dict[str, int]:
        """Ours, then those of the diet."""
        ours = sorted((self.own.folder / "text").glob(f"{language}-*.txt"))
        return {f"text/{path.name}": ALL for path in ours} | DIETS[language, kind].texts

    def path(self, name: str) -> Path:
        return self.shared.path(name) if name in CREDITS else self.own.folder / name

    def sentences(self, name: str) -> dict[tuple[int, int], str]:
        """By line and place in the line."""
        held_out = self._test_words(name)
        return {
            at: text for at, text in source_sentences(self.path(name)).items() if text and not held_out.search(text)
        }

    def name_roles(self, name: str) -> list[list[tuple[str, str]]]:
        """The sentences of a name corpus: each word with its role, such as BP, or "" outside names."""
        blocks = groupby(read_lines(self.path(name)), lambda line: "\t" in line)
        sentences = ([line.split("\t")[:2] for line in lines] for is_sentence, lines in blocks if is_sentence)
        held_out = self._test_words(name)
        return [
            [(word, label[0] + _NAME_KINDS[label[2:]] if label[2:] in _NAME_KINDS else "") for word, label in rows]
            for rows in sentences
            if not held_out.search(" ".join(word for word, _ in rows))
        ]

    @cached_property
    def barred_runs(self) -> set[str]:
        """A sentence with one of these is, or may be, one that is scored on."""
        texts = [text for batch in self.own.batches.values() if batch.test for text in self.own.texts(batch)]
        texts += [segment.text for segment in self.shared.split(CLE)[1].segments]
        return forbidden_runs(self.shared.folder / "corpora", self.path(CLE)).union(*map(runs, texts))

    def _test_words(self, name: str) -> regex.Pattern:
        """What marks the sentences of a source that belong to a test domain."""
        batches = [batch for batch in self.own.batches.values() if batch.test and batch.source == f"{name}.gz"]
        return regex.compile("|".join(batch.words for batch in batches if batch.words) or "(?!)")
