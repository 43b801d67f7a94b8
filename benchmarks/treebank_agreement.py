"""How well the treebank reader reproduces the reference .cupt files.

    python benchmarks/treebank_agreement.py [--show N] [--shared ../shared]

The reference files were derived from the same treebanks.
"""

from common import argument_parser

from indicmwe.readers.source import open_source

PAIRS = {
    "hdtb-news-dev.conll.gz": "hi/news-dev.cupt.gz",
    "hdtb-fiction-train.conll.gz": "hi/fiction-train.cupt.gz",
    "ur_udtb-ud-dev.conllu.gz": "ur/news.cupt.gz",
    "hdtb-news-train.conll.gz": "hi/news-train.cupt.gz",
}


def mwes(segment):
    return {(tuple(map(segment.starts.index, (start for start, _ in mwe.spans))), mwe.tag) for mwe in segment.mwes}


def compare(treebank, reference, show):
    sentences = same_tokens = same_tags = ours = theirs = both = 0
    sources = (open_source(path, annotated=True).segments for path in (treebank, reference))
    for derived, gold in zip(*sources, strict=True):
        found, wanted = mwes(derived), mwes(gold)
        sentences += 1
        same_tokens += derived.words == gold.words
        same_tags += derived.tags == gold.tags
        ours, theirs, both = ours + len(found), theirs + len(wanted), both + len(found & wanted)
        if found != wanted and (show := show - 1) >= 0:
            for sign, segment, only in (("+", derived, found - wanted), ("-", gold, wanted - found)):
                for members, tag in only:
                    print(sign, derived.line, tag, *(f"{i}:{segment.words[i]}/{segment.tags[i]}" for i in members))
    print(
        f"{treebank.name}: {sentences:,} sentences, {same_tokens:,} with the same tokens, {same_tags:,} with the same "
        f"POS; {both:,} MWEs agree, tag and all, of {ours:,} derived and {theirs:,} in the reference"
    )


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--show", type=int, default=0, help="print the differences in this many sentences of each file")
    arguments = parser.parse_args()
    for treebank, reference in PAIRS.items():
        corpora = arguments.shared / "corpora"
        compare(corpora / "treebanks" / treebank, corpora / reference, arguments.show)
