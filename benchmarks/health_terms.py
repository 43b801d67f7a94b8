"""Measures how often a multiword row of lexical/health-terms is marked where it occurs in parallel/health.

python benchmarks/health_terms.py [--shared ../shared]

An occurrence is the row's words as they are written. It is found if one MWE has exactly those words.
Misses are counted by cause. No row is printed, so that the lists can be written without sight of them.
"""

from collections import Counter

import regex
from common import argument_parser, share

import indicmwe
from indicmwe.core.mwe import MWE
from indicmwe.pipeline import Tagger
from indicmwe.readers.lines import read_lines


def span_of(mwe: MWE) -> tuple[int, int]:
    return mwe.spans[0][0], mwe.spans[-1][1]


def is_listed(tagger: Tagger, row: str) -> bool:
    return any(mwe.kind == "term" and span_of(mwe) == (0, len(row)) for mwe in tagger.tag(row).mwes)


def cause_of_miss(span: tuple[int, int], mwes: list[MWE], listed: bool) -> str:
    if not listed:
        return "not listed"
    crossing = [mwe for mwe in mwes if span_of(mwe)[0] < span[1] and span[0] < span_of(mwe)[1]]
    if any(mwe.kind == "term" for mwe in crossing):
        return "listed, but a term has other bounds"
    return "listed, but another kind has its words" if crossing else "listed, but not matched"


def main() -> None:
    corpora = argument_parser(__doc__).parse_args().shared / "corpora"
    for language in ("hi", "ur"):
        rows, lines = (
            [line.split("\t")[1] for line in read_lines(corpora / f"{name}.en-{language}.tsv.gz")]
            for name in ("lexical/health-terms", "parallel/health")
        )
        terms = {row: regex.compile(rf"(?<!\w){regex.escape(row)}(?!\w)") for row in map(str.strip, rows) if " " in row}
        tagger = indicmwe.load(language)
        listed = {term: is_listed(tagger, term) for term in terms}
        occurs, found, misses = Counter(), Counter(), Counter()
        for line in tagger.pipe(lines):
            marked = set(map(span_of, line.mwes))
            for term, pattern in terms.items():
                for match in pattern.finditer(line.text) if term in line.text else ():
                    occurs[term] += 1
                    found[term] += match.span() in marked
                    if match.span() not in marked:
                        misses[cause_of_miss(match.span(), line.mwes, listed[term])] += 1
        print(f"{language} occurrences found: {share(found.total(), occurs.total())}")
        print(f"{language} rows found at least once: {share(len(+found), len(occurs))}")
        for cause, count in misses.most_common():
            print(f"{language} missed, {cause}: {count}")


if __name__ == "__main__":
    main()
