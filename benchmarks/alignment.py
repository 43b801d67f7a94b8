"""How well and how fast `align` links MWEs to their English words.

links      F1 against the model-labelled links; with --pairs, when that is about all that the aligner sees
fit        fit the weights of the evidence on the tuning half, and store them
glossary   agreement with freedict-half, and the time taken
sample     print 200 random glossary rows in each language, and 50 of those left out, to be labelled
usable     the share of the labelled rows that are usable

With --peer PYTHON (one that has eflomal), links and glossary also run ../shared/baseline_align.py.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from common import argument_parser, read_labels, share
from timing import INDICMWE, run

import indicmwe
from indicmwe.core.mwe import MWE
from indicmwe.parallel import LEAST_CONFIDENCE, aligner, targets
from indicmwe.readers.lines import read_lines

CORPORA = {"hi": ["bible", "wikipedia", "biographies", "health"], "ur": ["wikipedia", "health"]}
WORD = re.compile(r"[^\Wʼ]+")  # the unit of the labels


def pairs_of(shared, language, name):
    """(English, text)."""
    if name == "ntrex":
        return list(
            zip(*(read_lines(shared / f"corpora/raw/ntrex.{code}.txt") for code in ("en", language)), strict=True)
        )
    return [tuple(line.split("\t")) for line in read_lines(shared / f"corpora/parallel/{name}.en-{language}.tsv.gz")]


def all_pairs(shared, language):
    return [pair for name in CORPORA[language] for pair in pairs_of(shared, language, name)]


def spans_of(cell):
    return [tuple(map(int, span.split("-"))) for span in cell.split()]


def labelled_corpus(shared, language, size):
    """The pairs, and for those that are labelled, by their place, the labels of their MWEs."""
    pairs, labels = {}, defaultdict(list)
    for name in [*CORPORA[language], "ntrex"]:
        pairs |= {(name, line): pair for line, pair in enumerate(pairs_of(shared, language, name), 1)}
    for row in read_labels("links.tsv"):
        if row["language"] == language:
            labels[row["corpus"], int(row["line"])].append(row)
    others = [key for key in pairs if key not in labels]
    kept = {*labels, *(random.Random(1).sample(others, size - len(labels)) if size else others)}
    keys = [key for key in pairs if key in kept]
    return [pairs[key] for key in keys], {i: labels[key] for i, key in enumerate(keys) if key in labels}


def tagged(pairs, labels, language):
    """A labelled line has the MWEs that were labelled, whatever today's model finds."""
    lines = list(indicmwe.load(language).pipe(text for _, text in pairs))
    for i, rows in labels.items():
        found = {tuple(mwe.spans): mwe for mwe in lines[i].mwes}
        spans = [spans_of(row["mwe"]) for row in rows]
        lines[i] = lines[i]._replace(mwes=[found.get(tuple(one), MWE("MWE_C_N", one)) for one in spans])
    return lines


def aligned(pairs, labels, language):
    return list(indicmwe.align(pair=(tagged(pairs, labels, language), [english for english, _ in pairs])))


def words_at(english, spans):
    return {
        word.span() for word in WORD.finditer(english) if any(a < word.end() and word.start() < b for a, b in spans)
    }


def print_scores(name, pairs, labels, found):
    """`found` has, for each pair, the English spans of each MWE by its own spans."""
    counts = defaultdict(Counter)
    for i, rows in labels.items():
        for row in rows:
            gold, given = set(spans_of(row["english"])), words_at(pairs[i][0], found[i][tuple(spans_of(row["mwe"]))])
            counts[row["half"]].update(right=len(gold & given), given=len(given), gold=len(gold), mwes=1)
    for half, c in sorted(counts.items()):
        figures = c["right"] / c["given"], c["right"] / c["gold"], 2 * c["right"] / (c["given"] + c["gold"])
        print(f"{name}, {half} half, {c['mwes']} MWEs:", "P {:.1%} R {:.1%} F1 {:.1%}".format(*figures))


def write_pairs(path, pairs):
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{english}\t{text}\n" for english, text in pairs)
    return path


def timed(name, *command, output=os.devnull):
    with Path(output).open("wb") as out:
        took = run(command, cores=os.cpu_count(), output=out)
    print(f"{name}: {took.seconds:.1f} s, {took.cpu_seconds:.1f} s of CPU, {took.megabytes:.0f} MB")


def run_peer(arguments, folder):
    """On pairs.tsv and tagged.jsonl, into peer.jsonl and peer.tsv."""
    files = (folder / name for name in ("pairs.tsv", "tagged.jsonl", "peer.tsv"))
    timed("peer", arguments.peer, arguments.shared / "baseline_align.py", *files, output=folder / "peer.jsonl")


def links(arguments, folder):
    for language in CORPORA:
        pairs, labels = labelled_corpus(arguments.shared, language, arguments.pairs)
        lines = aligned(pairs, labels, language)
        found = [{tuple(mwe.spans): mwe.target.spans if mwe.target else [] for mwe in line.mwes} for line in lines]
        print_scores(f"{language}, {len(pairs):,} pairs", pairs, labels, found)
        if arguments.peer:
            write_pairs(folder / "pairs.tsv", pairs)
            indicmwe.write(tagged(pairs, labels, language), folder / "tagged.jsonl")
            run_peer(arguments, folder)
            records = map(json.loads, read_lines(folder / "peer.jsonl"))
            found = [{tuple(map(tuple, m["spans"])): m["target"]["spans"] for m in one["mwes"]} for one in records]
            print_scores(f"{language}, peer", pairs, labels, found)


def tuning_cells(shared, language, size):
    """The features, class and label of each English token for each MWE of the tuning half."""
    pairs, labels = labelled_corpus(shared, language, size)
    seen, hand_out = [], aligner._hand_out

    def record(pieces, evidence, choices):
        spans, row = np.concatenate([piece.english_spans for piece in pieces]), 0
        cells, is_right = [], []
        for piece in pieces:
            for mwe, pair, size in zip(piece.mwes, piece.mwe_pairs, np.diff(piece.member_bounds), strict=True):
                for label in labels.get(piece.pairs[pair].line - 1, ()) if size else ():
                    if label["half"] == "tune" and spans_of(label["mwe"]) == list(mwe.spans):
                        own, gold = range(*evidence.bounds[row : row + 2]), spans_of(label["english"])
                        cells += own
                        is_right += [any(a <= start < b for a, b in gold) for start, _ in spans[evidence.tokens[own]]]
                row += bool(size)
        features = {name: np.broadcast_to(x, len(evidence.tokens))[cells] for name, x in evidence.features()}
        seen.append((features, evidence.classes[cells], np.array(is_right)))
        hand_out(pieces, evidence, choices)

    aligner._hand_out = record
    aligned(pairs, labels, language)
    aligner._hand_out = hand_out
    return seen


def fit(arguments, folder):
    """On a large corpus and on a small one, so that the weights serve both."""
    from sklearn.linear_model import LogisticRegression

    seen = [one for code in CORPORA for size in (0, 1000) for one in tuning_cells(arguments.shared, code, size)]
    names = list(seen[0][0])
    features = np.concatenate([np.column_stack(list(one[0].values())) for one in seen])
    classes, is_right = (np.concatenate([one[i] for one in seen]) for i in (1, 2))
    scale = np.where(np.array(names) == "always", 10, 1)  # which all but frees that weight from the penalty
    weights = [
        LogisticRegression(C=1, fit_intercept=False, max_iter=1000)
        .fit(features[which] * scale, is_right[which])
        .coef_[0]
        * scale
        for which in (classes > 1, classes == 0)
    ]
    rows = (f'  "{name}": [{one:.2f}, {other:.2f}]' for name, one, other in zip(names, *weights, strict=True))
    targets.WEIGHTS_FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


def glossary(arguments, folder):
    source = write_pairs(folder / "pairs.tsv", all_pairs(arguments.shared, "hi"))
    timed("align", *INDICMWE, "align", source, "-o", folder / "ours.tsv")
    if arguments.peer:
        timed("the peer's tagging", *INDICMWE, "tag", source, "-o", folder / "tagged.jsonl")
        run_peer(arguments, folder)
    for name in ["ours.tsv", "peer.tsv"][: 1 + bool(arguments.peer)]:
        print(name, end=": ", flush=True)
        dictionary = arguments.shared / "corpora/lexical/freedict-half.en-hi.tsv.gz"
        subprocess.run([sys.executable, arguments.shared / "score_glossary.py", folder / name, dictionary], check=True)


def sample(arguments, folder):
    for language in CORPORA:
        rows = indicmwe.align(all_pairs(arguments.shared, language)).glossary(min_count=3, min_confidence=0)
        kept = [row for row in rows if row.confidence >= LEAST_CONFIDENCE]
        left_out = [row for row in rows if row.confidence < LEAST_CONFIDENCE]
        print(f"{language}: {len(kept):,} rows, and {len(left_out):,} left out", file=sys.stderr)
        chance = random.Random(arguments.seed)
        for row in chance.sample(kept, 200) + chance.sample(left_out, 50):
            print(arguments.seed, language, row.expression, row.translation, f"{row.confidence:.2f}", sep="\t")


def usable(arguments, folder):
    rows = read_labels("glossary-rows.tsv")
    for language in CORPORA:
        for name, least, limit in (
            ("kept", LEAST_CONFIDENCE, 2),
            ("from 0.6", 0.6, 2),
            ("left out", 0, LEAST_CONFIDENCE),
        ):
            some = [row for row in rows if row["language"] == language and least <= float(row["confidence"]) < limit]
            print(f"{language}, {name}:", share(sum(row["verdict"] == "right" for row in some), len(some)))


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (links, fit, glossary, sample, usable)}
    parser = argument_parser(__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--pairs", type=int, default=0)
    parser.add_argument("--seed", type=int, default=1, help="for sample")
    parser.add_argument("--peer")
    given = parser.parse_args()
    warnings.simplefilter("ignore", indicmwe.InputWarning)
    with tempfile.TemporaryDirectory() as scratch:
        tasks[given.task](given, Path(scratch))
