"""Draws the 400 word pairs of labels/redup-types.tsv, without using the detector.

    python benchmarks/redup_sample.py [--shared ../shared] > pairs.tsv

Reduplications are too rare for a plain random sample, so the pairs are drawn from strata in which they are common.
Each distinct pair has the same chance within its stratum, however frequent it is.
"""

import random
from collections import Counter
from pathlib import Path

import regex
from common import argument_parser, raw_lines

_PAIR = regex.compile(r"(?<![\p{L}\p{M}])(?=([[\p{L}\p{M}]--\p{Latin}]{2,})( ?- ?| )([\p{L}\p{M}]{2,}))", regex.V1)
STRATA = {
    "mixed.hi": {"hyphenated": 120},
    "literature.hi": {"repeated": 45, "short repeated": 45, "alike": 50, "collocated": 40},
    "mixed.ur": {"repeated": 35, "alike": 35, "collocated": 30},
}


def held_out_lines(shared: Path, corpus: str) -> dict[int, str]:
    """By number, every other block of 200 lines of a raw corpus. The rules were tuned on the other half."""
    return {n: line for n, line in enumerate(raw_lines(shared, corpus), 1) if n // 200 % 2}


def stratum(first: str, link: str, second: str, count: int, words: Counter[str]) -> str:
    if "-" in link:
        return "hyphenated"
    if first == second:
        return "short repeated" if regex.fullmatch("[क-ह][िु़]?[क-ह]़?", first) else "repeated"
    if count < 2:
        return ""
    dice = 2 * count / (words[first] + words[second])
    if dice > 0.05 and min(len(first), len(second)) > 2 and first[-2:] == second[-2:]:
        return "alike"
    return "collocated" if dice > 0.25 and count > 3 else ""


def main(shared: Path) -> None:
    print("corpus\tline\tfirst\tsecond\tstratum")
    for corpus, sizes in STRATA.items():
        found = [(n, pair) for n, line in held_out_lines(shared, corpus).items() for pair in _PAIR.findall(line)]
        counts, words = Counter(pair for _, pair in found), Counter(pair[0] for _, pair in found)
        first_line = {pair: n for n, pair in reversed(found)}
        strata = {pair: stratum(*pair, count, words) for pair, count in counts.items()}
        for name, size in sizes.items():
            for pair in random.Random(1).sample([pair for pair in strata if strata[pair] == name], size):
                print(corpus, first_line[pair], pair[0], pair[2], name, sep="\t")


if __name__ == "__main__":
    main(argument_parser(__doc__).parse_args().shared)
