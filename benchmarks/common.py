"""What the benchmarks share. Each is run as `python benchmarks/NAME.py [TASK] [--shared ../shared]`."""

import argparse
import csv
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from indicmwe.core.mwe import MWE
from indicmwe.pipeline import Tagger
from indicmwe.readers.lines import read_lines

CONTEXT_WORDS = 8


class Hit(NamedTuple):
    mwe: MWE
    file: str
    line: int
    text: str  # of the line

    @property
    def context(self) -> str:
        start, end = self.mwe.spans[0][0], self.mwe.spans[-1][1]
        before, after = self.text[:start].split()[-CONTEXT_WORDS:], self.text[end:].split()[:CONTEXT_WORDS]
        return " ".join([*before, f"«{self.text[start:end]}»", *after])


def argument_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="the folder that holds corpora/")
    return parser


def read_labels(name: str) -> list[dict[str, str]]:
    """The rows of a model-written file in labels/."""
    lines = read_lines(Path(__file__).parent / "labels" / name)
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def raw_lines(shared: Path, *names: str) -> list[str]:
    return [line for name in names for line in read_lines(shared / "corpora" / "raw" / f"{name}.txt.gz")]


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} = {part / whole:.1%}"


def raw_hits(tagger: Tagger, shared: Path) -> Iterator[Hit]:
    for path in sorted((shared / "corpora/raw").glob(f"*.{tagger.model.language.code}.txt*")):
        for line in tagger.pipe(read_lines(path)):
            yield from (Hit(mwe, path.name, line.line, line.text) for mwe in line.mwes)


def print_sample(rows: list[tuple], seed: int, language: str, size: int = 100) -> None:
    """Every hit has the same chance, so a frequent entry weighs as much as it does in a user's output."""
    for row in sorted(random.Random(seed).sample(rows, min(size, len(rows)))):
        print(seed, language, *row, sep="\t")


def print_precision(name: str, *columns: str) -> None:
    """Of each sample in a file of labels. `columns` tell samples apart, beside their language and seed."""
    drawn, right = Counter(), Counter()
    for row in read_labels(name):
        sample = " ".join(row[column] for column in ("language", *columns)) + f", seed {row['seed']}"
        drawn[sample] += 1
        right[sample] += row["verdict"] == "right"
    for sample in sorted(drawn):
        print(f"{sample}: {share(right[sample], drawn[sample])}")
