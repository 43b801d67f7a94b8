"""How well Urdu words that were typed as one are cut apart.

python benchmarks/fused_words.py verbs    light verbs found with a fused helping verb, against with the space
python benchmarks/fused_words.py cuts     the cuts in lists of real words, and those in running text, to be read
"""

import re
from collections import Counter

from common import argument_parser

import indicmwe
from indicmwe.readers.lines import read_lines
from indicmwe.tokens.simple_chunks import is_plain_word

TEXTS = [
    "parallel/health.en-ur.tsv.gz",
    "parallel/wikipedia.en-ur.tsv.gz",
    "raw/ntrex.ur.txt",
    "raw/mixed.ur.txt.gz",
    "raw/topics.ur.txt.gz",
]
REAL_WORDS = ["lexical/wiktionary-ur_forms.tsv.gz", "lexical/wiktionary-hi_ur_pairs.tsv.gz"]
# Written apart from the tokeniser's own lists, so that what those lack shows.
FUSED = re.compile(
    r"(?<![\w\u064b-\u065f])(کر|ہو)((?:دی|دے|لی[اتن]|لے$|گی[ا]|گئ|گۓ|جا[تنئۓ]|سک|چک|رہ|پا[تنئی]|ڈال|رکھ)\w*)"
)


def verbs(corpora, tagger):
    lines = [line.rpartition("\t")[2] for name in TEXTS for line in read_lines(corpora / name)]
    lines = [line for line in lines if FUSED.search(line)]
    found = Counter()
    for fused, spaced in zip(tagger.pipe(lines), tagger.pipe(FUSED.sub(r"\1 \2", line) for line in lines), strict=True):
        for moved, match in enumerate(FUSED.finditer(fused.text)):
            found["forms"] += 1
            for name, line, start in (("fused", fused, match.start()), ("spaced", spaced, match.start() + moved)):
                found[name] += any(m.kind == "light-verb" and m.spans[-1][0] == start for m in line.mwes)
    print(dict(found), f"{100 * found['fused'] / found['spaced']:.1f}%")


def cuts(corpora, tagger):
    for name in REAL_WORDS + TEXTS:
        words = Counter(filter(is_plain_word, re.split(r"[\s،۔؟,.()\"'|]+", "\n".join(read_lines(corpora / name)))))
        cut = Counter({"|".join(line.tokens): words[line.text] for line in tagger.pipe(words) if len(line.tokens) > 1})
        print(f"{name}: {cut.total():,} cuts of {len(cut):,} types, among {words.total():,} words of {len(words):,}")
        print(*(f"{word} {count}" for word, count in cut.most_common()), sep="; ")


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("task", choices=["verbs", "cuts"])
    arguments = parser.parse_args()
    {"verbs": verbs, "cuts": cuts}[arguments.task](arguments.shared / "corpora", indicmwe.load("ur"))
