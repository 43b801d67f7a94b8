"""Rebuilds the bundled models: hi, ur, hi-open and ur-open.

    python scripts/build_models.py [MODEL...] [--shared ../shared] [--work build] [--hold-out]

A transformer, the teacher, learns from the gold and labels varied text. Each CRF then learns from its gold and that
text. The labels are kept in corpus/taught/, so a teacher is trained only if some are missing, which needs
indicmwe[transformer]. An interrupted run goes on from the work folder.
"""

import argparse
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from corpora import CREDITS
from guessed_lemmas import guess_lemmas
from sources import DEFAULT, LANGUAGES, OPEN, OUR_TEXT, Sources, mention
from student_facts import word_facts
from swapping import Swapper
from teacher_labels import read_labels, row_of, write_labels
from teacher_text import Chooser

from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment
from indicmwe.language.language import load_language
from indicmwe.model.bundled import bundled_name, bundled_path
from indicmwe.model.file import Model
from indicmwe.model.licences import permitted_use, strictest_source, terms_of
from indicmwe.morphology.inflection import inflection
from indicmwe.pipeline import Options, Tagger
from indicmwe.training.corpus import Corpus
from indicmwe.training.examples import segments_of
from indicmwe.training.fit import Recipe, fit_model

MODELS = {bundled_name(code, is_open=kind == OPEN): (code, kind) for kind in (DEFAULT, OPEN) for code in LANGUAGES}
# The treebanks take काम for an object, but it is the stock example of a light verb and users expect it.
WORK, TO_DO = {"hi": "काम", "ur": "کام"}, {"hi": "करना", "ur": "کرنا"}
SWAPPED_SENTENCES = 14_000
OPEN_LICENCE, DEFAULT_LICENCE = "CC BY-SA 4.0", "CC BY-NC-SA 4.0"
say = partial(print, flush=True)


def label_file(sources: Sources, kind: str, name: str) -> Path:
    return sources.own.folder / "taught" / kind / f"{name.replace('/', '.')}.tsv.gz"


def label_missing_texts(sources: Sources, language: str, kind: str, work: Path) -> None:
    texts = sources.texts(language, kind)
    if all(label_file(sources, kind, name).exists() for name in texts):
        return
    from teacher import annotate, load_teacher

    encoder, gold = load_teacher(sources, kind, work, say), sources.own_corpora(language)
    student = Tagger(fit_model(gold, Recipe(language, learn_pos=True, held_out=0)), Options("crf"))
    chooser = Chooser(sources.own, student, segments_of(gold), sources.barred_runs)
    for name, most_tokens in texts.items():
        if (path := label_file(sources, kind, name)).exists():
            chooser.pass_over([segment.words for segment in read_labels(path, sources.path(name))])
            continue
        chosen = chooser.choose(sources.sentences(name), most_tokens)
        labels = annotate(encoder, [sentence.tokens for sentence in chosen], language)
        write_labels(path, [row_of(*sentence, *own) for sentence, own in zip(chosen, labels, strict=True)])
        say(f"labelled {len(chosen):,} sentences of {name}")


def taught(sources: Sources, language: str, kind: str) -> list[Corpus]:
    card, by_credit = sources.teacher_card(kind), {}
    for name in sources.texts(language, kind):
        segments = read_labels(label_file(sources, kind, name), sources.path(name))
        by_credit.setdefault(CREDITS.get(name, OUR_TEXT), []).extend(segments)
    return [Corpus(credit, segments, licence, teacher_card=card) for (credit, licence), segments in by_credit.items()]


def with_work_as_a_host(corpus: Corpus, language: str, to_do: set[str]) -> Corpus:
    def completed(segment: Segment) -> Segment:
        words, tags, added = segment.words, segment.tags, []
        for host in (index for index, word in enumerate(words) if word == WORK[language]):
            verb = next((i for i in range(host + 1, len(words)) if tags[i] not in ("NEG", "RP")), host)
            spans = segment.spans([host, verb])
            is_free = all(mwe.spans[-1] != spans[-1] for mwe in segment.mwes)
            if tags[verb] == "VM" and words[verb] in to_do and is_free:
                added.append(MWE("MWE_C_N", spans))
        return replace(segment, mwes=segment.mwes + added) if added else segment

    return replace(corpus, segments=list(map(completed, corpus.segments)))


def build(sources: Sources, code: str, kind: str, work: Path, *, hold_out: bool, jobs: int) -> Model:
    label_missing_texts(sources, code, kind, work)
    language, lists, labelled = load_language(code), sources.word_lists(code), taught(sources, code, kind)
    to_do = set(inflection(language).forms(TO_DO[code], "verb"))
    swapped = list(Swapper(lists, to_do).sentences(segments_of(labelled), SWAPPED_SENTENCES))
    licence = OPEN_LICENCE if kind == OPEN else DEFAULT_LICENCE
    corpora = [
        *sources.treebanks(code, kind, hold_out=hold_out),
        *sources.own_corpora(code),
        *labelled,
        replace(labelled[0], name="the same, with words swapped", segments=swapped, licence=licence),
    ]
    recipe = Recipe(
        code,
        learn_pos=True,
        facts=word_facts(sources, code, kind, work),
        lemmas=guess_lemmas(language, segments_of(labelled), lists),
        held_out=0,
        jobs=jobs,
    )
    model = fit_model([with_work_as_a_host(corpus, code, to_do) for corpus in corpora], recipe, say)
    model.card["corpora"].append(mention("word lists, model-written for indicmwe", "CC0", "word classes and lemmas"))
    model.card["licence"] = licence
    if terms_of(licence) < strictest_source(model.card).terms:
        raise SystemExit(f"a source of this model forbids {licence}. {permitted_use(model.card)}")
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", default=list(MODELS))
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, default=Path("build"))
    parser.add_argument("--hold-out", action="store_true", help="build twins to measure, in the work folder")
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    sources = Sources(arguments.shared)
    for name in arguments.models:
        built = arguments.work / f"{'held-out.' * arguments.hold_out}{name}.model"
        if built.exists():
            say(f"{built} is built already; delete it to build it again")
        else:
            build(sources, *MODELS[name], arguments.work, hold_out=arguments.hold_out, jobs=arguments.jobs).save(built)
        if not arguments.hold_out:
            shutil.copyfile(built, bundled_path(name))


if __name__ == "__main__":
    main()
