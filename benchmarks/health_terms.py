"""Measures how often a multiword row of lexical/health-terms is marked where it occurs in parallel/health.

python benchmarks/health_terms.py [--shared ../shared]

An occurrence is the row's words as they are written. It is found if one MWE has exactly those words.
"""

from collections import Counter

import regex
from common import argument_parser, share

import indicmwe
from indicmwe.readers.lines import read_lines


def main() -> None:
    corpora = argument_parser(__doc__).parse_args().shared / "corpora"
    for language in ("hi", "ur"):
        rows, lines = (
            [line.split("\t")[1] for line in read_lines(corpora / f"{name}.en-{language}.tsv.gz")]
            for name in ("lexical/health-terms", "parallel/health")
        )
        terms = {row: regex.compile(rf"(?<!\w){regex.escape(row)}(?!\w)") for row in map(str.strip, rows) if " " in row}
        occurs, found = Counter(), Counter()
        for line in indicmwe.load(language).pipe(lines):
            marked = {(mwe.spans[0][0], mwe.spans[-1][1]) for mwe in line.mwes}
            for term, pattern in terms.items():
                for match in pattern.finditer(line.text) if term in line.text else ():
                    occurs[term] += 1
                    found[term] += match.span() in marked
        print(f"{language} occurrences found: {share(found.total(), occurs.total())}")
        print(f"{language} rows found at least once: {share(len(+found), len(occurs))}")


if __name__ == "__main__":
    main()
