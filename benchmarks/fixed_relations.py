"""Measures how many `fixed` relations of UD Hindi-PUD lie inside one MWE, with `--tags all`.

python benchmarks/fixed_relations.py [--misses] [--shared ../shared]
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby
from pathlib import Path

from common import argument_parser, share

import indicmwe
from indicmwe.readers.lines import read_lines


def sentences(path: Path) -> Iterator[list[list[str]]]:
    for has_text, lines in groupby(read_lines(path), bool):
        if has_text:
            yield [cells for line in lines if (cells := line.split("\t"))[0].isdigit()]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--misses", action="store_true", help="print the pairs missed")
    arguments = parser.parse_args()
    gold = list(sentences(arguments.shared / "corpora/treebanks/hi_pud-half.conllu.gz"))
    tagged = indicmwe.load("hi", tags="all").pipe([row[1] for row in rows] for rows in gold)
    total, missed = 0, Counter()
    for rows, line in zip(gold, tagged, strict=True):
        starts = [0, *accumulate(len(row[1]) + 1 for row in rows)]
        mwes = [{start for start, _ in mwe.spans} for mwe in line.mwes]
        for word, head in ((i, int(row[6]) - 1) for i, row in enumerate(rows) if row[7] == "fixed"):
            total += 1
            if not any({starts[word], starts[head]} <= members for members in mwes):
                missed[" ".join(row[1] for row in rows[min(word, head) : max(word, head) + 1])] += 1
    for words, count in missed.most_common() if arguments.misses else ():
        print(count, words, sep="\t")
    print(f"fixed relations inside one MWE: {share(total - missed.total(), total)}")


if __name__ == "__main__":
    main()
