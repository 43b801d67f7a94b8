"""Scores `train --lang CODE --learn-pos` against baseline.py on languages that have no folder in rules/.

The gold is what `convert --to cupt` makes of each UD treebank's compound, flat and fixed relations. The last fifth
of its sentences is held out, or each fifth in turn with --all-fifths. Needs python-crfsuite, for the baseline.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from common import argument_parser

LANGUAGES = {"mr": "Marathi", "sd": "Sindhi", "pa": "Punjabi"}
UPOS, XPOS = 3, 4  # columns
INDICMWE = ("-m", "indicmwe")


def python(*arguments: object) -> str:
    result = subprocess.run([sys.executable, "-X", "utf8", *map(str, arguments)], capture_output=True, encoding="utf-8")
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout


def written(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def with_upos_for_missing_xpos(corpus: str) -> str:
    """The baseline reads only XPOS."""
    rows = [line.split("\t") for line in corpus.split("\n")]
    for row in rows:
        if len(row) > XPOS and row[XPOS] == "_":
            row[XPOS] = row[UPOS]
    return "\n".join(map("\t".join, rows))


def split(corpus: str, fifth: int) -> tuple[str, str]:
    """The sentences to learn from, and the held-out ones."""
    header, _, body = corpus.partition("\n")
    sentences = [f"{sentence}\n\n" for sentence in body.split("\n\n") if sentence.strip()]
    start, end = (len(sentences) * bound // 5 for bound in (fifth, fifth + 1))
    return "".join([header, "\n", *sentences[:start], *sentences[end:]]), "".join([header, "\n", *sentences[start:end]])


def scores(code: str, training: str, held_out: str, shared: Path, folder: Path) -> tuple[float, float]:
    """The baseline's F1 and ours. Both see only the held-out sentences' words."""
    scorer, baseline, model = shared / "score.py", shared / "baseline.py", folder / "our.model"
    gold = written(folder / "gold.cupt", held_out)
    blind = written(folder / "blind.cupt", python(scorer, "--blind", gold))

    def f1(predictions: str) -> float:
        predicted = written(folder / "predicted.cupt", predictions)
        return json.loads(python(scorer, gold, predicted, "--json"))["slices"]["all"]["f1"]

    python(baseline, "train", folder, written(folder / "theirs.cupt", with_upos_for_missing_xpos(training)))
    corpus = written(folder / "ours.cupt", training)
    python(*INDICMWE, "train", corpus, "--lang", code, "--learn-pos", "--held-out", 0, "-o", model)
    ours = python(*INDICMWE, "tag", blind, "--model", model, "--format", "cupt")
    return f1(python(baseline, "tag", folder, blind)), f1(ours)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--lang", choices=LANGUAGES, help="only this one")
    parser.add_argument("--all-fifths", action="store_true", help="give the mean of five runs")
    options = parser.parse_args()
    print("| Language | Baseline F1 | Our F1 | Gain |\n|---|---|---|---|")
    for code in [options.lang] if options.lang else LANGUAGES:
        treebanks = sorted((options.shared / "corpora" / "other-languages").glob(f"{code}_*"))
        corpus = python(*INDICMWE, "convert", *treebanks, "--lang", code, "--to", "cupt")
        with tempfile.TemporaryDirectory() as folder:
            fifths = range(5) if options.all_fifths else [4]
            runs = [scores(code, *split(corpus, fifth), options.shared, Path(folder)) for fifth in fifths]
        theirs, ours = map(mean, zip(*runs, strict=True))
        print(f"| {LANGUAGES[code]} | {theirs:.1f} | {ours:.1f} | {ours - theirs:+.1f} |", flush=True)


if __name__ == "__main__":
    main()
