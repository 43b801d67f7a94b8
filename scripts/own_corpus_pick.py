"""Picks the shared sentences of each batch in corpus/manifest.toml that has none yet.

python scripts/own_corpus_pick.py [../shared]
"""

import random
import sys
from pathlib import Path

import regex
from own_corpus import ROOT
from own_corpus_text import WRITTEN, Batch, OwnCorpus, checksum, read_lines, source_sentences, tokenise, write_lines

LENGTHS = range(7, 31)
RUN = 6  # sentences that share so many words in a row count as copies


def runs(text: str) -> set[str]:
    words = regex.findall(r"[\p{L}\p{N}]+", regex.sub(r"\p{M}", "", text))
    return {" ".join(words[start : start + RUN]) for start in range(max(len(words) - RUN, 0) + 1)}


def forbidden_runs(corpora: Path, but: Path | None = None) -> set[str]:
    """Of the treebanks and the health text, which must stay out even where another source has their sentences."""
    treebanks = [*corpora.glob("hi/*.cupt.gz"), *corpora.glob("ur/*.cupt.gz"), *corpora.glob("treebanks/*.conllu.gz")]
    texts = [line[8:] for path in set(treebanks) - {but} for line in read_lines(path) if line.startswith("# text =")]
    texts += [text for path in corpora.glob("parallel/health*") for text in source_sentences(path).values()]
    return {run for text in texts for run in runs(text)}


def pick(corpus: OwnCorpus, batch: Batch, seen: set[str]) -> list[str]:
    tests = [other for other in corpus.batches.values() if other.test and other.language == batch.language]
    unwanted = [batch.without, *(test.words for test in tests if not batch.test)]
    wanted, refused = regex.compile(batch.words), [regex.compile(words) for words in unwanted if words]
    candidates = list(source_sentences(corpus.shared / "corpora" / batch.source).items())
    random.Random(batch.name).shuffle(candidates)
    picked = []
    for place, text in candidates:
        if not wanted.search(text) or any(words.search(text) for words in refused):
            continue
        if len(tokens := tokenise(text)) in LENGTHS and corpus.in_script(text, batch.language):
            if seen.isdisjoint(own := runs(text)):
                seen |= own
                picked.append((*place, checksum(tokens)))
            if len(picked) == corpus.manifest["size"]:
                break
    return [f"{batch.source}\t{line}\t{place}\t{digest}" for line, place, digest in picked]


def main() -> None:
    corpus = OwnCorpus(ROOT / "corpus", Path(sys.argv[1]) if sys.argv[1:] else ROOT.parent / "shared")
    done = [batch for batch in corpus.batches.values() if corpus.sentence_file(batch).exists()]
    seen = forbidden_runs(corpus.shared / "corpora")
    seen |= {run for batch in done for text in corpus.texts(batch) for run in runs(text)}
    for batch in corpus.batches.values():
        if batch.source != WRITTEN and batch not in done:
            rows = pick(corpus, batch, seen)
            write_lines(corpus.sentence_file(batch), rows)
            print(batch.name, len(rows))


if __name__ == "__main__":
    main()
