"""Measures what `train --base hi` forgets, with the reference scorer, and how long it takes.

    python benchmarks/adapting.py [forgetting] [speed] [--shared ../shared]

`forgetting` adapts to 30 sentences that lack names, vector verbs or gaps, and scores that slice of `news-dev`.
`speed` compares the command on 500 sentences with `tag` on one line.
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import argument_parser

import indicmwe

SENTENCES, DRAWS, TIMED_SENTENCES, RUNS = 30, 3, 500, 5


def slices_in(sentence):
    tags = {mwe.tag for mwe in sentence.mwes}
    gaps = [sentence.text[a[1] : b[0]] for mwe in sentence.mwes for a, b in zip(mwe.spans, mwe.spans[1:], strict=False)]
    return tags | ({"gappy"} if any(gap.strip(" -.") for gap in gaps) else set())


def forgetting(shared, folder):
    gold, predicted = shared / "corpora/hi/news-dev.cupt.gz", folder / "predicted.cupt"
    words = [list(sentence.tokens) for sentence in indicmwe.read(gold)]

    def scores(model):
        # The gold never marks these kinds as such.
        indicmwe.write(indicmwe.load(model, without="term,fixed,formula,date").pipe(words), predicted)
        report = subprocess.check_output([sys.executable, shared / "score.py", gold, predicted, "--json"])
        return {name: figures["f1"] for name, figures in json.loads(report)["slices"].items()}

    base = scores("hi")
    for source in ("fiction-train", "news-train"):
        sentences = list(indicmwe.read(shared / f"corpora/hi/{source}.cupt.gz"))
        for lacking in ("MWE_NE", "MWE_C_V", "gappy"):
            pool = [sentence for sentence in sentences if lacking not in slices_in(sentence)]
            draws = [random.Random(seed).sample(pool, SENTENCES) for seed in range(DRAWS)]
            adapted = [scores(indicmwe.train(draw, base="hi", held_out=0, jobs=1)) for draw in draws]
            figures = (f"{n} {base[n]:.1f} to " + " ".join(f"{s[n]:.1f}" for s in adapted) for n in (lacking, "all"))
            print(f"{source}, lacking {lacking}:", "; ".join(figures), flush=True)


def seconds(*arguments):
    """(wall, CPU)"""
    before = os.times()
    subprocess.run([sys.executable, "-m", "indicmwe", *arguments], check=True, capture_output=True)
    after = os.times()
    return after.elapsed - before.elapsed, sum(after[2:4]) - sum(before[2:4])


def speed(shared, folder):
    (folder / "line.txt").write_text("उसने मेरी मदद की।\n", encoding="utf-8")
    for source in ("fiction-train", "news-train"):
        sentences = list(indicmwe.read(shared / f"corpora/hi/{source}.cupt.gz"))
        indicmwe.write(random.Random(0).sample(sentences, TIMED_SENTENCES), folder / "corpus.cupt")
        commands = ("tag", folder / "line.txt"), ("train", folder / "corpus.cupt", "--base", "hi", "-o", folder / "m")
        runs = [[seconds(*command) for command in commands] for _ in range(1 + RUNS)][1:]  # the first fills the caches
        for which, clock in enumerate(("wall", "CPU")):
            tag, train = (median(run[command][which] for run in runs) for command in (0, 1))
            print(f"{source}, {clock}: train {train:.2f} s, tag {tag:.2f} s, {train / tag:.1f} times", flush=True)


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (forgetting, speed)}
    parser = argument_parser(__doc__)
    parser.add_argument("tasks", nargs="*", help="both, if left out")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        for name in arguments.tasks or tasks:
            tasks[name](arguments.shared, Path(folder))
