"""Measures the figures of docs/accuracy.md, from word forms alone, with the reference scorer.

    python benchmarks/accuracy.py TASK... [--shared ../shared] [--work build]

Each task prints one line for each system. Predictions are kept in the work folder, so that a task can be run
again, or in pieces, without training again; delete them after a change.
"""

import json
import subprocess
import sys
from collections import Counter
from copy import copy
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.tables import read_table
from indicmwe.training.inputs import Inputs
from indicmwe.writers.tables import write_table

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))
from common import argument_parser
from corpora import FOLDS, Shared

from indicmwe.core.progress import quiet
from indicmwe.core.segment import Segment
from indicmwe.finders.citation import citation_forms, column_lemmas
from indicmwe.language.flags import PUNCTUATION
from indicmwe.model.file import load_model
from indicmwe.morphology.pos import given_pos
from indicmwe.pipeline import Options, Tagger
from indicmwe.training.fit import Recipe, analysed, fit_model
from indicmwe.training.mwe_crf import FEATURE_SETS, learn_mwe_crf, read_templates
from indicmwe.writers.writer import WriteOptions, make_writer

NEWS, DEV, FICTION, PARSEME = (f"hi/{n}.cupt" for n in ("news-train", "news-dev", "fiction-train", "parseme-train"))
URDU, CLE = "ur/news.cupt", "ur/cle-verbal.cupt"


def as_cupt(corpus):
    return "".join("\n".join(s.file_context.rows) + "\n\n" for s in corpus.segments)


def predict(model, test, engine="hybrid", lexicons=()):
    writer = make_writer(WriteOptions("cupt"))
    without = ("term", "fixed", "formula", "date")  # which the gold never marks as such
    batches = Tagger(model, Options(engine, lexicons=lexicons, without=without)).batches(
        Segment.of_words(s.words) for s in test.segments
    )
    return b"".join(writer.take(writer.render(batch)) for batch in batches).decode()


def baseline(corpora, test):
    with TemporaryDirectory() as folder:
        Path(folder, "train.cupt").write_text("".join(map(as_cupt, corpora)), encoding="utf-8")
        Path(folder, "test.cupt").write_text(as_cupt(test), encoding="utf-8")
        script = [sys.executable, shared.folder / "baseline.py"]
        subprocess.run([*script, "train", folder, f"{folder}/train.cupt"], check=True)
        return subprocess.check_output([*script, "tag", folder, f"{folder}/test.cupt"], encoding="utf-8")


def report(task, system, splits, *flags):
    """`splits` has, for each fold, a name, the test corpus and a function that predicts it."""
    if arguments.only and arguments.only not in system:
        return
    predicted = ""
    for name, test, run in splits:
        path = arguments.work / "predictions" / f"{name}.{system}.cupt".replace("/", "-").replace(" ", "-")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(run(test), encoding="utf-8")
        predicted += path.read_text(encoding="utf-8")
    with TemporaryDirectory() as folder:
        gold_path, predicted_path = Path(folder, "gold"), Path(folder, "predicted")
        gold_path.write_text("".join(as_cupt(test) for _, test, _ in splits), encoding="utf-8")
        predicted_path.write_text(predicted, encoding="utf-8")
        command = [sys.executable, shared.folder / "score.py", gold_path, predicted_path, "--json", *flags]
        slices = json.loads(subprocess.check_output(command))["slices"]
    others = "  ".join(f"{n} {slices[n]['f1']:.1f}" for n in ("nominal", "verbal", "gappy", "labelled") if n in slices)
    print(f"{task:12} {system:24}", "P {p:.1f}  R {r:.1f}  F1 {f1:.1f} ".format(**slices["all"]), others, flush=True)


def cross_validate(task, name, systems, *flags, folds=None):
    for system, run in systems.items():
        pairs = [(k, *shared.split(name, k)) for k in folds or range(FOLDS[name])]
        report(task, system, [(f"{name}.{k}", test, partial(run, kept)) for k, kept, test in pairs], *flags)


@cache
def facts(language):
    return load_model(language).facts


def from_gold(language, corpora):
    return fit_model(corpora, Recipe(language, learn_pos=True, facts=facts(language), held_out=0, jobs=arguments.jobs))


def fiction_in_turn():
    news = shared.corpus(NEWS)
    systems = {
        "baseline": lambda kept, test: baseline([news, kept], test),
        "gold only": lambda kept, test: predict(from_gold("hi", [news, replace(kept, repeats=2)]), test),
    }
    cross_validate("fiction", FICTION, systems)


def urdu_in_turn():
    systems = {
        "baseline": lambda kept, test: baseline([kept], test),
        "gold only": lambda kept, test: predict(from_gold("ur", [kept, shared.corpus(CLE)]), test),
    }
    cross_validate("urdu", URDU, systems)


def parseme():
    def ours(base, kept, test):
        return predict(fit_model([kept], Recipe("hi", base=base and load_model(base), held_out=0)), test)

    systems = {"baseline": lambda kept, test: baseline([kept], test), "train": partial(ours, None)}
    cross_validate("parseme", PARSEME, systems | {"train --base hi": partial(ours, "hi")}, "--punctuation")


def feature_sets():
    """The paper's Tables 10 and 11: one POS tagger a language, and gold only."""
    urdu, urdu_test = shared.split(URDU)
    hindi = [shared.corpus(NEWS), shared.split(FICTION)[0]]
    for language, corpora, test in ("hi", hindi, shared.corpus(DEV)), ("ur", [urdu, shared.corpus(CLE)], urdu_test):
        recipe = Recipe(language, learn_pos=True, facts=facts(language), jobs=arguments.jobs)
        prepared = cache(partial(analysed, corpora, recipe, quiet))

        def run(features, test, prepared=prepared):
            model, examples = prepared()
            templates, model = read_templates(features, model.language.pos), copy(model)
            model.mwe_crfs = [learn_mwe_crf(examples, templates, model.facts, arguments.jobs, quiet)]
            model.card = {"tags": []}
            return predict(model, test, "crf")

        for features in FEATURE_SETS:
            report(f"features {language}", features, [(f"features.{language}", test, partial(run, features))])


def held_out():
    """Needs `scripts/build_models.py hi ur --hold-out`."""
    for name in DEV, FICTION, URDU, CLE:
        language, test = name[:2], shared.corpus(DEV) if name == DEV else shared.split(name)[1]
        twin = language if name in (DEV, CLE) else arguments.work / f"held-out.{language}.model"
        systems = {"default": load_model(twin), "open": load_model(f"{language}-open")}
        for system, model in systems.items():
            report(
                name.removesuffix(".cupt"), system, [(f"{name}.{model.checksum[:8]}", test, partial(predict, model))]
            )
        if arguments.baseline:
            gold = {DEV: [NEWS, FICTION], FICTION: [NEWS]}.get(name, [])
            corpora = [*map(shared.corpus, gold), *([] if name == DEV else shared.split(name)[:1])]
            report(name.removesuffix(".cupt"), "baseline", [(name, test, partial(baseline, corpora))])


def bundled():
    test, model = shared.corpus(DEV), load_model("hi")
    for engine in ("hybrid", "crf", "rules"):
        report("news-dev", f"bundled {engine}", [(model.checksum[:8], test, partial(predict, model, engine=engine))])
    report("lenient", "bundled hybrid", [(model.checksum[:8], test, partial(predict, model))], "--lenient")
    batch = Tagger(model, Options(use_given_pos=False)).analyse(test.segments)
    gold, ours = [lemma for s in test.segments for lemma in s.lemmas], column_lemmas(batch)
    exact, words = np.array(gold) == np.array(ours), batch.flags & PUNCTUATION == 0
    print(
        f"POS {100 * np.mean(batch.pos == given_pos(batch).likeliest):.2f}; lemmas {100 * exact.mean():.2f}", end=", "
    )
    print(f"without punctuation {100 * exact[words].mean():.2f}", end=", ")
    print(f"by key {100 * np.mean(np.array(batch.language.fold(gold)) == np.array(batch.language.fold(ours))):.2f}")


def reviewed_list():
    """The gold stands in for the reviewer: it accepts a candidate that it marks at least half of the time."""
    news, test, model = shared.corpus(NEWS), shared.corpus(DEV), load_model("hi")
    text, candidates = arguments.work / "news.txt", arguments.work / "candidates.tsv"
    text.write_text("".join(segment.text + "\n" for segment in news.segments), encoding="utf-8")
    command = [sys.executable, "-m", "indicmwe", "extract", text, "--all", "--sort", "count", "--top", "5000"]
    candidates.write_bytes(subprocess.check_output(command))
    batch = Tagger(model, Options(use_given_pos=False)).analyse(news.segments)
    marked = Counter(batch.language.fold(citation_forms(batch, batch.annotated_mwes())))
    header, rows = read_table(candidates, ["expression"])
    rows = [[cells[header.index(name)] for name in ("expression", "tag", "count")] for _, cells in rows]
    keys = batch.language.fold([row[0] for row in rows])
    verdicts = [
        (e, tag, "yes" if 2 * marked[key] >= int(n) else "no") for (e, tag, n), key in zip(rows, keys, strict=True)
    ]
    for size in (500, 2000, 5000):
        review = arguments.work / f"review-{size}.tsv"
        review.write_text(write_table(["expression", "tag", "accept"], verdicts[:size]), encoding="utf-8")

        def learnt(test, review=review):
            corpora = (inputs := Inputs(ReadOptions())).labelled_by_lexicon(
                inputs.plain(text), load_model("hi"), [review]
            )
            return predict(fit_model(corpora, Recipe("hi", held_out=0, jobs=arguments.jobs)), test)

        listed = partial(predict, model, engine="rules", lexicons=(review,))
        for system, run in ("list alone", listed), ("train --lexicon", learnt):
            report("review", f"{size} {system}", [("review", test, run)])


def learning_curve():
    """Hindi fiction as a team's own corpus, on a base that knows only news."""
    kept, test = shared.split(FICTION)
    base = cache(lambda: from_gold("hi", [shared.corpus(NEWS)]))
    report("curve", "base alone", [("curve", test, lambda test: predict(base(), test))])
    for size in (50, 100, 250, 500):
        few = [replace(kept, segments=[kept.segments[i * len(kept.segments) // size] for i in range(size)])]
        alone, adapted = (
            partial(from_gold, "hi", few),
            lambda few=few: fit_model(few, Recipe("hi", base=base(), held_out=0)),
        )
        for system, model in ("alone", alone), ("with --base", adapted):
            report("curve", f"{size} {system}", [("curve", test, lambda test, m=model: predict(m(), test))])


TASKS = {
    task.__name__: task
    for task in (bundled, held_out, fiction_in_turn, urdu_in_turn, parseme, feature_sets, reviewed_list, learning_curve)
}

if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("tasks", nargs="+", choices=TASKS)
    parser.add_argument("--work", type=Path, default=Path("build"))
    parser.add_argument("--only", help="run only the systems with this in their name")
    parser.add_argument("--baseline", action="store_true", help="with `held_out`, train and score that too")
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    shared = Shared(arguments.shared)
    for task in arguments.tasks:
        TASKS[task]()
