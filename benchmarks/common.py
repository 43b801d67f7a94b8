"""What the benchmarks share. Each is run as `python benchmarks/NAME.py [TASK] [--shared ../shared]`."""

import argparse
import csv
from pathlib import Path

from indicmwe.readers.lines import read_lines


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
