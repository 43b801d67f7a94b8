"""Measures the models outside the treebanks' domains, for docs/accuracy.md.

    python benchmarks/domains.py TASK [MODEL...] [--shared ../shared] [--work build]

`scores` and `consistency` take the bundled models unless others are named. `teachers` needs those of
scripts/build_models.py in the work folder, and trains them if they are not there.
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))
from common import argument_parser, share
from own_corpus import build
from own_corpus_segments import own_segments, segment_of
from own_corpus_text import source_sentences
from sources import DEFAULT, LANGUAGES, OPEN, Sources

import indicmwe
from indicmwe.core.segment import Segment

UNMARKED_KINDS = "term,fixed,formula,date"  # the gold has none of these as such
LEAST_OCCURRENCES, LEAST_MARKS = 5, 2


def scores():
    build(sources.own, arguments.work)
    for name in arguments.models:
        language = indicmwe.load(name).model.language.code
        golds = [arguments.work / f"{language}-test.cupt"]
        golds += (arguments.shared / "corpora" / "treebanks").glob(f"{language}_pud-half*")
        for gold in golds:
            slices = indicmwe.evaluate(gold, model=name, without=UNMARKED_KINDS).as_dict()["slices"]
            parts = (f"{part} {slices[part]['f1']:.1f}" for part in ("all", "nominal", "verbal", "MWE_NE"))
            print(name, gold.name, f"{slices['all']['gold']} MWEs", *parts, sep="\t")


def teachers():
    from teacher import annotate, load_teacher

    def mwes(segments):
        return {
            (number, *(segment.starts.index(start) for start, _ in mwe.spans))
            for number, segment in enumerate(segments)
            for mwe in segment.mwes
        }

    for kind in DEFAULT, OPEN:
        encoder = load_teacher(sources, kind, arguments.work, print)
        for language in LANGUAGES:
            gold = sum(own_segments(sources.own, language, test=True).values(), [])
            labels = annotate(encoder, [segment.words for segment in gold], language)
            wanted, found = mwes(gold), mwes(segment_of(s.words, *own) for s, own in zip(gold, labels, strict=True))
            print(kind, language, f"F1 {200 * len(wanted & found) / (len(wanted) + len(found)):.1f}", sep="\t")


def consistency():
    """How many recurring nominal MWEs of the health text are somewhere in no MWE that holds all their words."""
    for name in arguments.models:
        for kinds, without in ("all kinds", ""), ("no listed kinds", UNMARKED_KINDS):
            tagger = indicmwe.load(name, without=without)
            text = source_sentences(sources.shared.path(f"parallel/health.en-{tagger.model.language.code}.tsv"))
            batches = list(tagger.batches(map(Segment, text.values())))
            marks, occurrences, unmarked = Counter(), Counter(), set()
            for batch in batches:
                keys, is_verb = batch.keys(), batch.has_pos("verb")
                marks.update(tuple(keys[m[0] : m[-1] + 1]) for m in _runs(batch) if not is_verb[m[-1]])
            for batch in batches:
                keys = batch.keys()
                covered = {(first, last) for m in _runs(batch) for first in m for last in m}
                for length in set(map(len, marks)):
                    for first in range(len(keys)):
                        if marks[words := tuple(keys[first : first + length])] >= LEAST_MARKS:
                            occurrences[words] += 1
                            if (first, first + length - 1) not in covered:
                                unmarked.add(words)
            recurring = {words for words, count in occurrences.items() if count >= LEAST_OCCURRENCES}
            print(name, kinds, share(len(recurring & unmarked), len(recurring)), sep="\t")


def _runs(batch):
    """The MWEs of several words that have no gap."""
    return [members for members in batch.mwes.member_lists() if 1 < len(members) == members[-1] - members[0] + 1]


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (scores, teachers, consistency)}
    parser = argument_parser(__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("models", nargs="*", default=["hi", "ur", "hi-open", "ur-open"])
    parser.add_argument("--work", type=Path, default=Path("build"))
    arguments = parser.parse_args()
    sources = Sources(arguments.shared)
    tasks[arguments.task]()
