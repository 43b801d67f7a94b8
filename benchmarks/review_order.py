"""Compares the review page's order with random order, with the gold as the reviewer.

    python benchmarks/review_order.py BASE [--shared ../shared] [--gold POOL.cupt TEST.cupt]

The text is Hindi fiction, in three folds by document, so BASE should be a model that knows only news:

    indicmwe train ../shared/corpora/hi/news-train.cupt.gz --learn-pos --held-out 0 -o news.model

`--gold` gives another text, with its test sentences. Each score is the F1 of `train --base` on the sentences so far,
by the model alone and from word forms alone.
"""

import random
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import argument_parser

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))
from corpora import FOLDS, Shared

from indicmwe import load
from indicmwe.evaluation.scores import score_batches
from indicmwe.model.choice import ModelChoice
from indicmwe.model.file import load_model
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.source import open_source
from indicmwe.reviewing.sentences import DONE, Annotation, Mark, key_of
from indicmwe.reviewing.session import Change, open_review
from indicmwe.training.corpus import Corpus
from indicmwe.training.fit import Recipe, fit_model

FICTION = "hi/fiction-train.cupt"
SIZES = (25, 50, 100, 200, 400)


def page_order(pool, base):
    """The page sees only the words, until the gold reviews a sentence. Nobody asks it to retrain."""
    by_key, ordered = {key_of(segment.words): segment for segment in pool}, []
    with TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        text.write_text("".join(" ".join(segment.words) + "\n" for segment in pool), encoding="utf-8")
        with open_review(text, Path(folder, "corpus.cupt"), ModelChoice(base), ReadOptions("tokens")) as session:
            while len(ordered) < SIZES[-1]:
                while session.status()["busy"]:
                    time.sleep(0.05)
                offered = [shown.sentence for shown in session.upcoming(5)]
                session.save([Change(one.key, one.place, "", gold_of(by_key[one.key])) for one in offered])
                ordered += [by_key[one.key] for one in offered]
    return ordered


def gold_of(segment):
    marks = (Mark(tuple(segment.starts.index(start) for start, _ in mwe.spans), mwe.tag) for mwe in segment.mwes)
    return Annotation(DONE, tuple(marks))


def adapted(base, segments):
    corpus = Corpus("reviewed", [replace(segment, tags=None, lemmas=None) for segment in segments])
    return fit_model([corpus], Recipe(base.language.code, base=base, held_out=0, jobs=1))


def f1(model, test):
    return score_batches(load(model, engine="crf", pos="model").batches(test)).as_dict()["slices"]["all"]["f1"]


def curve(ordered, base, test, sizes):
    """The F1 and the number of tokens at each size."""
    return [(f1(adapted(base, ordered[:n]), test), sum(len(s.words) for s in ordered[:n])) for n in sizes]


def needed(score, scores, costs):
    """What random order takes to first reach this score, between the measured points."""
    return f"{np.interp(score, np.maximum.accumulate(scores), costs):,.0f}" + " or more" * int(score > max(scores))


def main(arguments):
    base, random_sizes = load_model(arguments.base), (*SIZES, 2 * SIZES[-1])
    if arguments.gold:
        splits = [[[s for s in open_source(path, annotated=True).segments if s.words] for path in arguments.gold]]
    else:
        shared = Shared(arguments.shared)
        splits = [[part.segments for part in shared.split(FICTION, fold)] for fold in range(FOLDS[FICTION])]
    start = np.mean([f1(base, test) for _, test in splits])
    shuffled = np.mean(
        [
            curve(random.Random(seed).sample(pool, len(pool)), base, test, random_sizes)
            for pool, test in splits
            for seed in range(arguments.shuffles)
        ],
        0,
    )
    scores, tokens = np.append(start, shuffled[:, 0]), np.append(0, shuffled[:, 1])
    print(f"base {start:.1f}; random order:", *(f"{n}: {s:.1f}" for n, s in zip(random_sizes, scores[1:], strict=True)))
    ordered = np.mean([curve(page_order(pool, base), base, test, SIZES) for pool, test in splits], 0)
    for size, (score, length) in zip(SIZES, ordered, strict=True):
        print(
            f"the page's first {size} ({length:,.0f} tokens): {score:.1f}; random order needs",
            f"{needed(score, scores, (0, *random_sizes))} ({needed(score, scores, tokens)} tokens)",
        )


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("base", help="the model to adapt")
    parser.add_argument("--gold", nargs=2, type=Path, metavar=("POOL", "TEST"))
    parser.add_argument("--shuffles", type=int, default=4, help="random orders to average")
    main(parser.parse_args())
