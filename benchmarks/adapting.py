"""Measures what `train --base hi` forgets, with the reference scorer.

    python benchmarks/adapting.py [--shared ../shared]

It adapts to 30 sentences that lack names, vector verbs or gaps, and scores that slice of `news-dev`.
"""

import json
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import argument_parser

import indicmwe

SENTENCES, DRAWS = 30, 3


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


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        forgetting(argument_parser(__doc__).parse_args().shared, Path(folder))
