"""Shows, stores, compares and builds the batches of our own corpus, which corpus/README.md describes."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from own_corpus_labels import UNUSABLE, VERBAL, cupt_rows, parse_marks, parse_pos, read_answer
from own_corpus_text import WRITTEN, Batch, OwnCorpus, checksum, read_lines, tokenise, write_lines

from indicmwe.core.errors import InputError

ROOT = Path(__file__).resolve().parent.parent
HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
CALIBRATION = {"hi": "hi/news-train.cupt.gz", "ur": "ur/news.cupt.gz"}
CALIBRATION_SIZE = 100
MOST_TOKENS = 60


def kinds_of(batch: Batch) -> list[str]:
    return ["mwe"] + ["second"] * batch.twice + ["pos"] * batch.pos


def print_numbered(sentences: list[list[str]]) -> None:
    for number, tokens in enumerate(sentences, 1):
        print(f"#{number}", *(f"{place}:{token}" for place, token in enumerate(tokens, 1)))


def stored(corpus: OwnCorpus, batch: Batch, kind: str) -> dict[int, list[str]]:
    """The fields of each usable sentence, by its index; nothing if the batch has no such labels yet."""
    path = corpus.label_file(batch, kind)
    if not path.exists():
        return {}
    rows = [line.split("\t") for line in read_lines(path)]
    if [row[1] for row in rows] != [checksum(tokens) for tokens in corpus.sentences(batch, kind)]:
        raise InputError("the sentences have changed since they were labelled", path)
    return {index: row[2].split() for index, row in enumerate(rows) if row[2].split() != UNUSABLE}


def show(corpus: OwnCorpus, batch: str, kind: str) -> None:
    """Print a batch as numbered tokens."""
    print_numbered(corpus.sentences(corpus.batch(batch), kind))


def write(corpus: OwnCorpus, batch: str, file: Path) -> None:
    """Store the sentences written for a batch, one a line, and print them as numbered tokens."""
    chosen = corpus.batch(batch)
    if chosen.source != WRITTEN:
        raise InputError(f"{batch} takes its sentences from {chosen.source}")
    if any(corpus.label_file(chosen, kind).exists() for kind in kinds_of(chosen)):
        raise InputError(f"{batch} is labelled, so its sentences must stay as they are")
    texts: list[str] = []
    for number, line in enumerate(read_lines(file), 1):
        if not (text := " ".join(line.split())):
            continue
        if text in texts:
            raise InputError("this sentence came before", file, number)
        if not corpus.in_script(text, chosen.language):
            raise InputError(f"most letters are not in the script of {chosen.language}", file, number)
        if len(tokenise(text)) > MOST_TOKENS:
            raise InputError(f"more than {MOST_TOKENS} tokens", file, number)
        texts.append(text)
    if (lacking := corpus.manifest["size"] - len(texts)) > 0:
        raise InputError(f"{len(texts)} sentences; add {lacking} or more", file)
    write_lines(corpus.sentence_file(chosen), texts)
    show(corpus, batch, "mwe")


def label(corpus: OwnCorpus, batch: str, kind: str, file: Path) -> None:
    """Check and store an answer, and print the words that it marks."""
    chosen = corpus.batch(batch)
    if kind not in kinds_of(chosen):
        raise InputError(f"{batch} takes only these labels: {', '.join(kinds_of(chosen))}")
    sentences = corpus.sentences(chosen, kind)
    answers = read_answer(file, sentences, parse_pos if kind == "pos" else parse_marks)
    rows = list(enumerate(zip(sentences, answers, strict=True), 1))
    lines = [f"{number}\t{checksum(tokens)}\t{' '.join(fields)}" for number, (tokens, fields) in rows]
    write_lines(corpus.label_file(chosen, kind), lines)
    for number, (tokens, fields) in rows:
        if kind != "pos" and fields not in ([], UNUSABLE):
            marks = parse_marks(fields, tokens).items()
            print(number, *(f"{'+'.join(tokens[n - 1] for n in members)}:{code}" for members, code in marks))
    print(f"Stored {len(rows)} sentences.")


def status(corpus: OwnCorpus) -> None:
    """List the batches, with the labels that each still lacks."""
    for batch in corpus.batches.values():
        lacking = [kind for kind in kinds_of(batch) if not corpus.label_file(batch, kind).exists()]
        print(batch.name, "test" if batch.test else "train", batch.source, ",".join(lacking) or "done", sep="\t")


def build(corpus: OwnCorpus, folder: Path) -> None:
    """Write LANGUAGE-train.cupt and LANGUAGE-test.cupt, and their sources and licences in sources.json."""
    files: dict[str, list[str]] = defaultdict(lambda: [HEADER])
    sources: dict[str, dict[str, dict]] = defaultdict(dict)
    for batch in corpus.batches.values():
        if not (answers := stored(corpus, batch, "mwe")):
            continue
        name = f"{batch.language}-{'test' if batch.test else 'train'}.cupt"
        credit = corpus.manifest["sources"][batch.source]
        texts, pos = corpus.texts(batch), stored(corpus, batch, "pos")
        files[name] += [f"# newdoc id = {batch.name}", f"# licence = {credit['licence']}"]
        for index, fields in answers.items():
            tokens = tokenise(texts[index])
            files[name] += [f"# source_sent_id = . {batch.source} {batch.name}-{index + 1}", f"# text = {texts[index]}"]
            files[name] += [*cupt_rows(tokens, parse_marks(fields, tokens), pos.get(index)), ""]
        sources[name].setdefault(batch.source, credit | {"sentences": 0})["sentences"] += len(answers)
    for name, lines in files.items():
        write_lines(folder / name, lines)
        print(f"{folder / name}: {lines.count('')} sentences")
    write_lines(folder / "sources.json", [json.dumps(sources, indent=2)])


def agreement(corpus: OwnCorpus) -> None:
    """Print the F1 between the two labellings of the batches that have two."""
    marked: Counter[tuple[str, str]] = Counter()
    agreed: Counter[tuple[str, str]] = Counter()
    for batch in corpus.batches.values():
        if not (second := stored(corpus, batch, "second")):
            continue
        first, sentences = stored(corpus, batch, "mwe"), corpus.sentences(batch, "mwe")
        for index in first.keys() & second.keys():
            one, other = (parse_marks(answers[index], sentences[index]) for answers in (first, second))
            for own, theirs in (one, other), (other, one):
                for members, code in own.items():
                    for group in "all", "verbal" if code in VERBAL else "nominal", f"batch {batch.name}":
                        marked[batch.language, group] += 1
                        agreed[batch.language, group] += members in theirs
                    marked[batch.language, "all, with codes"] += 1
                    agreed[batch.language, "all, with codes"] += theirs.get(members) == code
    for key, count in sorted(marked.items()):
        print(*key, f"F1 {100 * agreed[key] / count:.1f}", f"of {count} marks", sep="\t")


def calibrate(corpus: OwnCorpus, language: str, round: int, file: Path | None) -> None:
    """Print a round of treebank sentences without their gold, or score an answer to it. Rounds share no sentence."""
    blocks = "\n".join(read_lines(corpus.shared / "corpora" / CALIBRATION[language])).strip().split("\n\n")
    random.Random(0).shuffle(blocks)
    if not 1 <= round <= len(blocks) // CALIBRATION_SIZE:
        raise InputError(f"rounds go from 1 to {len(blocks) // CALIBRATION_SIZE}")
    blocks = blocks[(round - 1) * CALIBRATION_SIZE : round * CALIBRATION_SIZE]
    sentences = [[row.split("\t")[1] for row in block.split("\n") if row[0] != "#"] for block in blocks]
    if file is None:
        print_numbered(sentences)
        return
    rows = []
    for tokens, fields in zip(sentences, read_answer(file, sentences, parse_marks), strict=True):
        rows += [*cupt_rows(tokens, {} if fields == UNUSABLE else parse_marks(fields, tokens)), ""]
    with tempfile.TemporaryDirectory() as folder:
        gold, predicted = Path(folder, "gold.cupt"), Path(folder, "predicted.cupt")
        write_lines(gold, [f"{block}\n" for block in blocks])
        write_lines(predicted, rows)
        for options in [], ["--lenient"]:
            print("score.py", *options, flush=True)
            subprocess.run([sys.executable, corpus.shared / "score.py", gold, predicted, *options], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=ROOT / "corpus")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    commands = parser.add_subparsers(required=True)
    batch, file = {"batch": {}}, {"file": {"type": Path}}
    kind = {"kind": {"choices": ["mwe", "second", "pos"]}}
    blind = {"language": {"choices": CALIBRATION}, "round": {"type": int}, "file": {"type": Path, "nargs": "?"}}
    for function, arguments in {
        status: {},
        show: batch | kind,
        write: batch | file,
        label: batch | kind | file,
        build: {"folder": {"type": Path}},
        agreement: {},
        calibrate: blind,
    }.items():
        command = commands.add_parser(function.__name__, help=function.__doc__)
        command.set_defaults(function=function)
        for name, settings in arguments.items():
            command.add_argument(name, **settings)
    given = vars(parser.parse_args())
    try:
        given.pop("function")(OwnCorpus(given.pop("corpus"), given.pop("shared")), **given)
    except (InputError, OSError, UnicodeDecodeError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
