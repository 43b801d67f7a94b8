"""Measures the bundled idioms and samaas.

python benchmarks/idioms.py TASK [--shared ../shared]

recall [--misses]    on labels/idiom-sentences.*.tsv
attested             the share of entries that the corpora hold
sample --seed N      random hits in context, to be labelled
precision            of the labels in labels/idiom-hits.tsv
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from common import Hit, argument_parser, print_precision, print_sample, raw_hits, read_labels, share

import indicmwe
from indicmwe.finders.lexicon.bundled import bundled_entries
from indicmwe.finders.lexicon.file import IDIOM, Entry
from indicmwe.language.language import load_language
from indicmwe.language.recognition import bundled_codes, language_of_text
from indicmwe.readers.lines import read_lines

TAGS = (IDIOM, "MWE_C_S")
HEADWORD_LISTS = {"hi": ["wiktionary-hi_multiword"], "ur": ["wiktionary-ur_multiword", "urduhack-multiword"]}


def unspaced_keys(wordings: list[str]) -> list[str]:
    """Lists differ in where they put spaces and hyphens."""
    texts = ["".join(wording.replace("-", " ").split()) for wording in wordings]
    return language_of_text("".join(texts[:100])).fold(texts)


def wordings(entry: Entry) -> list[str]:
    return unspaced_keys([entry.expression, *filter(None, entry.variants.split("|"))])


def recall(language: str, *, show_misses: bool) -> None:
    idioms = [entry for entry in bundled_entries(load_language(language)) if entry.finder == "idioms"]
    entry_of = {key: entry.expression for entry in idioms for key in wordings(entry)}
    cases, tagger = read_labels(f"idiom-sentences.{language}.tsv"), indicmwe.load(language)
    entries = [entry_of.get(key) for key in unspaced_keys([case["expression"] for case in cases])]
    found = 0
    for entry, line in zip(entries, tagger.pipe(case["sentence"] for case in cases), strict=True):
        tagged = [mwe.lemma for mwe in line.mwes if mwe.tag == IDIOM]
        found += entry in tagged
        if show_misses and entry not in tagged:
            print(entry or "(not listed)", line.text, "|".join(tagged), sep="\t")
    listed = sum(map(bool, entries))
    print(f"{language} recall: {share(found, listed)} of listed idioms, {share(found, len(cases))} of all sentences")


def hits(language: str, shared: Path) -> Iterator[Hit]:
    return raw_hits(indicmwe.load(language, tags="idiom,samaas"), shared)


def headwords(language: str, shared: Path) -> set[str]:
    lists = [read_lines(shared / f"corpora/lexical/{name}.tsv.gz") for name in HEADWORD_LISTS[language]]
    return set(unspaced_keys([line.split("\t")[0] for lines in lists for line in lines]))


def attested(language: str, shared: Path) -> None:
    counts, listed = Counter(hit.mwe.lemma for hit in hits(language, shared)), headwords(language, shared)
    for tag, name in zip(TAGS, ("idioms", "samaas"), strict=True):
        if entries := [entry for entry in bundled_entries(load_language(language)) if entry.finder == name]:
            in_text = {entry for entry in entries if counts[entry.expression]}
            in_lists = {entry for entry in entries if listed.intersection(wordings(entry))}
            print(f"{language} {tag}: {sum(counts[entry.expression] for entry in entries)} hits")
            for source, part in ("running text", in_text), ("headword lists", in_lists), ("either", in_text | in_lists):
                print(f"  {source}: {share(len(part), len(entries))}")


def sample(language: str, shared: Path, seed: int) -> None:
    found = list(hits(language, shared))
    for tag in TAGS:
        rows = [(tag, hit.file, hit.line, hit.mwe.lemma, hit.context) for hit in found if hit.mwe.tag == tag]
        print_sample(rows, seed, language)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("task", choices=("recall", "attested", "sample", "precision"))
    parser.add_argument("--misses", action="store_true", help="print the sentences missed")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.task == "precision":
        print_precision("idiom-hits.tsv", "tag")
        return
    if arguments.task == "sample":
        print("seed", "language", "tag", "file", "line", "expression", "context", sep="\t")
    for language in bundled_codes():
        if arguments.task == "recall":
            recall(language, show_misses=arguments.misses)
        elif arguments.task == "attested":
            attested(language, arguments.shared)
        else:
            sample(language, arguments.shared, arguments.seed)


if __name__ == "__main__":
    main()
