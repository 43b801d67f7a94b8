"""The reduplication and abbreviation figures of docs/reduplication.md.

    python benchmarks/redup_quality.py [SHARED]

Hits that labels/redup_hits.tsv does not judge yet are printed with their context, ready to be labelled.
"""

import csv
import random
from collections import Counter
from functools import cache
from pathlib import Path

from redup_sample import STRATA, raw_lines, shared_folder
from sklearn.metrics import classification_report

import indicmwe
from indicmwe.core.segment import Segment, in_batches
from indicmwe.extraction.redup_list import detect
from indicmwe.formats.source import open_source
from indicmwe.mwe.abbreviations import AbbreviationFinder
from indicmwe.mwe.conflicts import Claim, settle
from indicmwe.mwe.reduplication import ReduplicationFinder
from indicmwe.mwe.reduplication_lexicon import TYPES
from indicmwe.text.citation import describe

TAGS, SAMPLE = ("MWE_RP", "MWE_ECH", "MWE_A"), 100


@cache
def tools(language):
    return indicmwe.load(language, engine="crf"), ReduplicationFinder(language), AbbreviationFinder(language)


def labels(name):
    with (Path(__file__).parent / "labels" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def word_sets(batch, table):
    words = batch.words()
    return {tuple(i for i in members if words[i] not in "-.") for members in table.member_lists()}


def treebank(*names):
    """MWE_RP, and all MWEs with and without the finder, from word forms alone."""
    (tagger, finder, _), counts = tools("hi"), {name: Counter() for name in ("MWE_RP", "CRF", "CRF and finder")}
    for name in names:
        for segments in in_batches(
            open_source(shared_folder() / f"corpora/hi/{name}.cupt.gz", annotated=True).segments
        ):
            for segment in segments:
                segment.tags = segment.lemmas = None
            batch = tagger.annotate(segments)
            gold, crf, found = batch.annotated_mwes(), batch.mwes, finder.find(batch)
            both = settle(batch, [Claim(found), Claim(crf.take(~crf.tagged("MWE_RP", "MWE_ECH")), may_overlap=True)])
            repeats = [table.take(table.tagged("MWE_RP")) for table in (found, gold)]
            for count, tables in zip(counts.values(), [repeats, (crf, gold), (both, gold)], strict=True):
                ours, theirs = (word_sets(batch, table) for table in tables)
                count.update(right=len(ours & theirs), found=len(ours), gold=len(theirs))
    for system, count in counts.items():
        print(*names, system, dict(count), f"F1 {200 * count['right'] / (count['found'] + count['gold']):.2f}")


def types():
    """Each labelled pair is looked for in the line it was drawn from."""
    lines, rows, found = (
        {corpus: dict(raw_lines(corpus, held_out=True)) for corpus in STRATA},
        labels("redup_types.tsv"),
        [],
    )
    for row in rows:
        batch = tools(row["corpus"][-2:])[0].analyse([Segment(lines[row["corpus"]][int(row["line"])])])
        words, hits = batch.words(), detect(batch)
        kinds = {(words[m[0]], words[m[-1]]): hit.kind for m, hit in zip(hits.member_lists(), hits.labels, strict=True)}
        found.append(kinds.get((row["first"], row["second"]), "none"))
    print(classification_report([row["type"] for row in rows], found, labels=TYPES, digits=3))
    print(
        *(
            f"{r['first']} {r['second']}: {r['type']}, not {f}"
            for r, f in zip(rows, found, strict=True)
            if r["type"] != f
        ),
        sep="\n",
    )  # noqa: B905


def hits(corpus):
    (tagger, *finders), lines = tools(corpus[-2:]), raw_lines(corpus, held_out=True)
    for batch in map(tagger.analyse, in_batches(Segment(text, number) for number, text in lines)):
        for table in (finder.find(batch) for finder in finders):
            for mwe, index in zip(describe(batch, table), batch.segment_of(table.firsts), strict=True):
                segment, (start, _), (_, end) = batch.segments[index], mwe.spans[0], mwe.spans[-1]
                yield (mwe.tag, corpus, str(segment.line), mwe.text), segment.text[max(0, start - 20) : end + 20]


def precision():
    verdicts = {tuple(row.values())[:4]: row["right"] for row in labels("redup_hits.tsv")}
    for language in ("hi", "ur"):
        found = dict(hit for corpus in STRATA if corpus.endswith(language) for hit in hits(corpus))
        for tag in TAGS:
            # Each hit draws its own lot, so a change of model changes few of the sample.
            of_tag = sorted((hit for hit in found if hit[0] == tag), key=lambda hit: random.Random(str(hit)).random())
            for hit in of_tag[:SAMPLE]:
                if hit not in verdicts:
                    print(*hit, "?", found[hit], sep="\t")
            judged = Counter(verdicts.get(hit, "unlabelled") for hit in of_tag[:SAMPLE])
            print(language, tag, f"{len(of_tag)} hits", dict(judged))


if __name__ == "__main__":
    treebank("news-train", "fiction-train")
    treebank("news-dev")
    types()
    precision()
