"""The reduplication and abbreviation figures of docs/accuracy.md.

    python benchmarks/redup_quality.py [--shared ../shared]

Hits that labels/redup-hits.tsv does not judge yet are printed with their context, ready to be labelled.
"""

import random
from collections import Counter
from functools import cache

from common import argument_parser, read_labels
from redup_sample import STRATA, held_out_lines
from sklearn.metrics import classification_report

from indicmwe.core.segment import Segment, in_batches
from indicmwe.evaluation.scores import score_batches
from indicmwe.extraction.reduplication.listing import detect
from indicmwe.finders.abbreviations import AbbreviationFinder
from indicmwe.finders.reduplication.finder import ReduplicationFinder
from indicmwe.finders.reduplication.listed import TYPES
from indicmwe.finders.results import describe
from indicmwe.language.language import load_language
from indicmwe.model.file import load_model
from indicmwe.pipeline import Options, Tagger
from indicmwe.readers.source import open_source

TAGS, SAMPLE = ("MWE_RP", "MWE_ECH", "MWE_A"), 100


@cache
def tagger_for(language):
    return Tagger(load_model(language), Options("crf", use_given_pos=False))


def treebank(shared, *names):
    """MWE_RP, from word forms alone."""
    finder = ReduplicationFinder(load_language("hi"))

    def tagged(segments):
        batch = tagger_for("hi").analyse(segments)
        batch.mwes = finder.find(batch)
        return batch

    sources = (open_source(shared / f"corpora/hi/{name}.cupt.gz", annotated=True) for name in names)
    scores = score_batches(tagged(segments) for source in sources for segments in in_batches(source.segments))
    print(
        *names,
        "{gold} gold, {predicted} found, {right} right, F1 {f1:.1f}".format(**scores.as_dict()["slices"]["MWE_RP"]),
    )


def types(shared):
    """Each labelled pair is looked for in the line it was drawn from."""
    lines = {corpus: held_out_lines(shared, corpus) for corpus in STRATA}
    rows, found = read_labels("redup-types.tsv"), []
    for row in rows:
        batch = tagger_for(row["corpus"][-2:]).analyse([Segment(lines[row["corpus"]][int(row["line"])])])
        words, hits = batch.words(), detect(batch)
        kinds = {(words[m[0]], words[m[-1]]): hit.kind for m, hit in zip(hits.member_lists(), hits.labels, strict=True)}
        found.append(kinds.get((row["first"], row["second"]), "none"))
    print(classification_report([row["type"] for row in rows], found, labels=TYPES, digits=3))
    for row, kind in zip(rows, found, strict=True):
        if row["type"] != kind:
            print(f"{row['first']} {row['second']}: {row['type']}, not {kind}")


def hits(shared, corpus):
    language, lines = corpus[-2:], held_out_lines(shared, corpus)
    finders = ReduplicationFinder(load_language(language)), AbbreviationFinder(load_language(language))
    for batch in map(tagger_for(language).analyse, in_batches(map(Segment, lines.values(), lines))):
        for table in (finder.find(batch) for finder in finders):
            for mwe, index in zip(describe(batch, table), batch.segment_of(table.firsts), strict=True):
                segment, (start, _), (_, end) = batch.segments[index], mwe.spans[0], mwe.spans[-1]
                yield (mwe.tag, corpus, str(segment.line), mwe.text), segment.text[max(0, start - 20) : end + 20]


def precision(shared):
    verdicts = {tuple(row.values())[:4]: row["right"] for row in read_labels("redup-hits.tsv")}
    for language in ("hi", "ur"):
        found = dict(hit for corpus in STRATA if corpus.endswith(language) for hit in hits(shared, corpus))
        for tag in TAGS:
            # Each hit draws its own lot, so a change of model changes few of the sample.
            of_tag = sorted((hit for hit in found if hit[0] == tag), key=lambda hit: random.Random(str(hit)).random())
            for hit in of_tag[:SAMPLE]:
                if hit not in verdicts:
                    print(*hit, "?", found[hit], sep="\t")
            judged = Counter(verdicts.get(hit, "unlabelled") for hit in of_tag[:SAMPLE])
            print(language, tag, f"{len(of_tag)} hits", dict(judged))


if __name__ == "__main__":
    shared = argument_parser(__doc__).parse_args().shared
    treebank(shared, "news-train", "fiction-train")
    treebank(shared, "news-dev")
    types(shared)
    precision(shared)
