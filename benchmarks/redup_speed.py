"""What the reduplication and abbreviation finders add to `tag`, in CPU time.

    python benchmarks/redup_speed.py [--shared ../shared]

The batches are analysed beforehand, so only the finders are timed.
"""

import time

from common import argument_parser
from redup_sample import STRATA, held_out_lines

import indicmwe
from indicmwe.core.segment import Segment, in_batches
from indicmwe.finders.abbreviations import AbbreviationFinder
from indicmwe.finders.reduplication.finder import ReduplicationFinder
from indicmwe.finders.reduplication.pairs import pair_judge
from indicmwe.language.language import load_language


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def make_finders(language):
    pair_judge.cache_clear()
    return ReduplicationFinder(load_language(language)), AbbreviationFinder(load_language(language))


def run(finders, batches):
    for batch in batches:
        for finder in finders:
            finder.find(batch)


if __name__ == "__main__":
    shared = argument_parser(__doc__).parse_args().shared
    for corpus in STRATA:
        tagger = indicmwe.load(corpus[-2:], engine="crf")
        segments = in_batches(map(Segment, held_out_lines(shared, corpus).values()))
        batches = list(map(tagger.analyse, segments))
        tokens, types = sum(map(len, batches)), len(batches[-1].vocabulary)
        finders, start_up = timed(make_finders, corpus[-2:])
        first, again = (timed(run, finders, batches)[1] for _ in range(2))
        print(
            f"{corpus}: start-up {start_up * 1e3:.1f} ms; {again / tokens * 1e9:.0f} ns a token once seen, "
            f"{first / tokens * 1e9:.0f} ns on first sight, or {(first - again) / types * 1e6:.2f} µs more a word type"
        )
