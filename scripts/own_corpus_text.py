"""The batches of our own corpus and their sentences, which are ours or are pointed to in the shared corpora."""

import gzip
import tomllib
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path

import regex

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import atomic_write

WRITTEN = "written"
# Stored labels count these tokens, so the two patterns must never change. A dot that does not end the sentence stays
# with its abbreviation, as in the treebanks.
_TOKEN = regex.compile(r"\d+(?:[.,:/]\d+)+|[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}\p{Cf}]*(?:\.(?!\.)(?=.*\w))?|[^\s\p{Cf}]")
_BETWEEN_SENTENCES = regex.compile(r"""(?<=[^.\P{Sentence_Terminal}]["'\p{Pf}]?)\s+""")


def tokenise(text: str) -> list[str]:
    return _TOKEN.findall(text)


def is_punctuation(token: str) -> bool:
    return bool(regex.fullmatch(r"[\p{P}\p{S}]+", token))


def checksum(tokens: list[str]) -> str:
    return sha256(" ".join(tokens).encode()).hexdigest()[:8]


def read_lines(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="\n") as file:
        return file.read().removesuffix("\n").split("\n")


def write_lines(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as file:
        file.write("".join(f"{line}\n" for line in lines).encode())


@cache
def source_sentences(path: Path) -> dict[tuple[int, int], str]:
    """By line and place in the line, both from 1. A sentence of a BIO file has the line of its first word."""
    lines = list(enumerate(read_lines(path), 1))
    if ".bio" in path.suffixes:
        blocks = [list(rows) for filled, rows in groupby(lines, lambda row: bool(row[1].strip())) if filled]
        texts = [(rows[0][0], " ".join(row.split("\t")[0] for _, row in rows).replace("_", " ")) for rows in blocks]
    elif ".cupt" in path.suffixes:
        texts = [(number, line.removeprefix("# text =")) for number, line in lines if line.startswith("# text =")]
    else:
        texts = [(number, line.split("\t")[-1]) for number, line in lines]
    return {
        (number, place): " ".join(sentence.split())
        for number, text in texts
        for place, sentence in enumerate(_BETWEEN_SENTENCES.split(text.strip()), 1)
    }


@dataclass(frozen=True)
class Batch:
    name: str
    language: str
    domain: str
    about: str
    source: str = WRITTEN
    words: str = ""
    without: str = ""
    test: bool = False
    twice: bool = False
    pos: bool = False


class OwnCorpus:
    def __init__(self, folder: Path, shared: Path) -> None:
        self.folder, self.shared = folder, shared
        self.manifest = tomllib.loads((folder / "manifest.toml").read_text(encoding="utf-8"))
        self.batches: dict[str, Batch] = {}
        for language in self.manifest["scripts"]:
            for domain, settings in self.manifest[language].items():
                settings = {"about": self.manifest["domains"][domain], **settings}
                for number in range(1, settings.pop("batches", 1) + 1):
                    name = f"{language}-{domain}-{number}"
                    extra_work = {} if number == 1 else {"twice": False, "pos": False}
                    self.batches[name] = Batch(name, language, domain, **settings | extra_work)

    def batch(self, name: str) -> Batch:
        return self.batches[check_choice("batch", name, self.batches)]

    def sentence_file(self, batch: Batch) -> Path:
        return self.folder / (f"written/{batch.name}.txt" if batch.source == WRITTEN else f"pointers/{batch.name}.tsv")

    def label_file(self, batch: Batch, kind: str) -> Path:
        return self.folder / "labels" / f"{batch.name}.{kind}.tsv"

    def in_script(self, text: str, language: str) -> bool:
        """Whether most of its letters are in the language's script."""
        own = regex.findall(rf"[^\P{{L}}\P{{{self.manifest['scripts'][language]}}}]", text)
        return 2 * len(own) > len(regex.findall(r"\p{L}", text))

    def texts(self, batch: Batch) -> list[str]:
        path = self.sentence_file(batch)
        if not path.exists():
            raise InputError(f"{batch.name} has no sentences yet. They are to be: {batch.about}")
        if batch.source == WRITTEN:
            return read_lines(path)
        texts = []
        for number, row in enumerate(read_lines(path), 1):
            source, line, place, expected = row.split("\t")
            texts.append(source_sentences(self.shared / "corpora" / source).get((int(line), int(place)), ""))
            if checksum(tokenise(texts[-1])) != expected:
                raise InputError(f"line {line} of {source} is not the text that was picked", path, number)
        return texts

    def sentences(self, batch: Batch, kind: str) -> list[list[str]]:
        """The tokens that one kind of labelling covers."""
        return [tokenise(text) for text in self.texts(batch)[: self.manifest["pos_size"] if kind == "pos" else None]]
