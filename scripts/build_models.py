"""Rebuilds the bundled models.

    python scripts/build_models.py [hi] [ur] [--shared ../shared] [--work build] [--hold-out]

A transformer is fine-tuned on the gold of both languages and annotates raw text; each CRF then learns from its
language's gold and that text. The teacher, its labels and the word facts are kept in the work folder, since they
take two and a half hours of one core; they need indicmwe[transformer].
"""

import argparse
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from corpora import CREDITS, HELD_OUT, Shared

from indicmwe.core.data import PACKAGE
from indicmwe.core.files import atomic_write
from indicmwe.core.mwe import MWE
from indicmwe.core.segment import Segment, in_batches
from indicmwe.crf.word_facts import COUNT, WordFacts
from indicmwe.finders.lexicon.file import Entry
from indicmwe.finders.lexicon.finder import Lexicon
from indicmwe.finders.lexicon.layout import compile_entries
from indicmwe.language.language import load_language
from indicmwe.model.file import Model, load_model
from indicmwe.pipeline import Options, Tagger
from indicmwe.readers.lines import read_lines
from indicmwe.tokens.counts import count_words
from indicmwe.training.corpus import Corpus
from indicmwe.training.examples import segments_of
from indicmwe.training.fit import Recipe, fit_model
from indicmwe.training.machine_labels import new_sentences, with_added_mwes, with_mwes_of
from indicmwe.training.word_facts import learn_clusters, usual_roles

# Each corpus with the number of times that it is repeated, to give the small ones weight.
GOLD = {"hi": {"hi/news-train.cupt": 1, "hi/fiction-train.cupt": 2}, "ur": {"ur/news.cupt": 3}}
CLE = "ur/cle-verbal.cupt"
# Each text with the number of its tokens that the teacher annotates.
RAW = {"hi": {"raw/mixed.hi.txt": 600_000, "raw/literature.hi.txt": 80_000}, "ur": {"raw/mixed.ur.txt": 300_000}}
# Where words are counted, to tell a fused or mistyped one from a real one. No weight depends on the counts.
COUNTED = {"hi": [], "ur": ["raw/mixed.ur.txt", "raw/topics.ur.txt"]}
NAMES = {"hi": ["ner/hiner.hi.bio", "ner/ilner.hi.bio"], "ur": ["ner/ilner.ur.bio"]}
NAME_KINDS = {"PERSON": "P", "NEP": "P", "LOCATION": "L", "NEL": "L", "ORGANIZATION": "O", "NEO": "O"}
# The treebanks take काम for an object, but it is the stock example of a light verb and users expect it.
MISSING_LIGHT_VERB = {"hi": "काम करना", "ur": "کام کرنا"}
ENCODER = "FacebookAI/xlm-roberta-base"
# A round is one pass over the gold that goes on from the last: its learning rate and its sentences per step.
TEACHER_ROUNDS = [(1e-4, 16), (8e-5, 20)]
say = partial(print, flush=True)


def gold(shared: Shared, language: str, *, hold_out: bool) -> list[Corpus]:
    return [
        replace(shared.split(name)[0] if hold_out and name in HELD_OUT else shared.corpus(name), repeats=repeats)
        for name, repeats in GOLD[language].items()
    ]


def word_facts(shared: Shared, language: str, work: Path) -> WordFacts:
    path = work / f"facts.{language}.json"
    if not path.exists():
        facts = learn_clusters(segments_of([shared.corpus(name) for name in RAW[language]]), load_language(language))
        rows = [line.split("\t") for name in NAMES[language] for line in read_lines(shared.path(name)) if "\t" in line]
        roles = [label[0] + NAME_KINDS[label[2:]] if label[2:] in NAME_KINDS else "" for _, label in rows]
        words = load_language(language).fold([word for word, _ in rows])
        facts["name_use"] = usual_roles(zip(words, roles, strict=True), sorted(set(roles) - {""}))
        if COUNTED[language]:
            text = segments_of([shared.corpus(name) for name in COUNTED[language]])
            facts[COUNT] = count_words(text, load_language(language))
        work.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(facts))
    return WordFacts.of(json.loads(path.read_text()))


def teacher_gold(shared: Shared) -> list[Corpus]:
    return [c for language in GOLD for c in gold(shared, language, hold_out=True)]


def teacher(shared: Shared, work: Path) -> Model:
    from indicmwe.training.transformer import FineTuning

    model = None
    for number, (rate, sentences) in enumerate(TEACHER_ROUNDS, 1):
        path = work / f"teacher-{number}.model"
        if not path.exists():
            tuning = FineTuning(ENCODER, 1, rate, sentences, frozen_layers=4, checkpoint=work / "teacher.checkpoint")
            fit_model(teacher_gold(shared), Recipe("hi", base=model, transformer=tuning, held_out=0), say).save(path)
        model = load_model(path)
    return model


def labelled(shared: Shared, language: str, name: str, choose: Callable[[], list[Segment]], work: Path) -> Corpus:
    """The corpus cut down to the sentences that `choose` gives, with the teacher's MWEs."""
    path = work / f"{Path(name).stem}.taught.json"
    if not path.exists():
        tagger = Tagger(replace(teacher(shared, work), language=load_language(language)), Options("crf"))
        rows = [(s.words, [mwe[:2] for mwe in s.mwes or ()]) for s in with_mwes_of(tagger, choose(), say)]
        with atomic_write(path) as file:
            file.write(json.dumps(rows).encode())
    rows = json.loads(path.read_text())
    segments = [replace(Segment.of_words(words), mwes=[MWE(*mwe) for mwe in mwes]) for words, mwes in rows]
    encoder = {"name": ENCODER, "licence": "MIT", "sha256": ENCODER}
    card = {"licence": "CC BY-NC-SA 4.0", "corpora": [*(c.description() for c in teacher_gold(shared)), encoder]}
    credit, licence = CREDITS[name]
    return Corpus(credit, segments, licence, teacher_card=card)


def taught(shared: Shared, language: str, name: str, work: Path) -> Corpus:
    """An evenly spread sample of the sentences that are in no annotated corpus."""

    def sample() -> list[Segment]:
        known = [shared.corpus(n) for n in CREDITS if n.endswith(".cupt") and n.startswith(language)]
        sentences = list(new_sentences(shared.corpus(name).segments, segments_of(known), load_language(language)))
        share = min(1, RAW[language][name] / sum(len(sentence.words or ()) for sentence in sentences))
        return [sentence for i, sentence in enumerate(sentences) if int((i + 1) * share) > int(i * share)]

    return labelled(shared, language, name, sample, work)


def completed_cle(shared: Shared, work: Path, *, hold_out: bool) -> list[Corpus]:
    """The CLE treebank twice: for its POS, and with its own verbal MWEs and the teacher's others."""
    whole = shared.corpus(CLE)
    used = shared.split(CLE)[0] if hold_out else whole
    by_teacher = labelled(shared, "ur", CLE, lambda: [Segment.of_words(s.words) for s in whole.segments], work)
    theirs, segments = {segment.text: segment.mwes for segment in by_teacher.segments}, []
    for batch in map(Tagger(load_model("ur")).analyse, in_batches(used.segments)):
        is_verb = batch.has_pos("verb").tolist()
        for segment, first in zip(batch.segments, batch.segment_bounds.tolist(), strict=False):
            verbs = {start for i, start in enumerate(segment.starts) if is_verb[first + i]}
            others = [mwe for mwe in theirs[segment.text] if mwe.spans[-1][0] not in verbs]
            segments.append(replace(Segment.of_words(segment.words), mwes=segment.mwes + others))
    for_pos = replace(used, segments=[replace(segment, mwes=None) for segment in used.segments])
    return [for_pos, replace(by_teacher, segments=segments)]


def with_missing_light_verb(corpus: Corpus, language: str) -> Corpus:
    tagger = Tagger(load_model(language), Options("crf"))
    entries, segments = [Entry(MISSING_LIGHT_VERB[language], "MWE_C_N")], []
    lexicon = Lexicon(compile_entries(entries, tagger.model.language), tagger.model.language)
    for batch in map(tagger.analyse, in_batches(corpus.segments)):
        batch.mwes = lexicon.find(batch)
        segments += with_added_mwes(batch)
    return replace(corpus, segments=segments)


def build(shared: Shared, language: str, work: Path, *, hold_out: bool, jobs: int) -> Model:
    corpora = gold(shared, language, hold_out=hold_out) + [taught(shared, language, n, work) for n in RAW[language]]
    corpora += completed_cle(shared, work, hold_out=hold_out) if language == "ur" else []
    corpora = [corpus if corpus.auxiliary else with_missing_light_verb(corpus, language) for corpus in corpora]
    facts = word_facts(shared, language, work)
    model = fit_model(corpora, Recipe(language, learn_pos=True, facts=facts, held_out=0, jobs=jobs, runs=3), say)
    uses = dict.fromkeys(NAMES[language], "words in names") | dict.fromkeys(COUNTED[language][1:], "word counts")
    for name, use in uses.items():
        credit, licence = CREDITS[name]
        model.card["corpora"].append({"name": credit, "licence": licence, "sha256": name, "use": use})
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("languages", nargs="*", default=list(GOLD))
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, default=Path("build"))
    parser.add_argument("--hold-out", action="store_true", help="build twins to measure, in the work folder")
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for language in arguments.languages:
        model = build(
            Shared(arguments.shared), language, arguments.work, hold_out=arguments.hold_out, jobs=arguments.jobs
        )
        twin = arguments.work / f"held-out.{language}.model"
        model.save(twin if arguments.hold_out else PACKAGE / "models" / f"{language}.model")


if __name__ == "__main__":
    main()
