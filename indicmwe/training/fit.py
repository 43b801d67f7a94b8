"""From corpora to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from indicmwe import __version__
from indicmwe.core.errors import InputError
from indicmwe.core.progress import Progress, quiet
from indicmwe.core.segment import Segment
from indicmwe.crf.word_facts import WordFacts
from indicmwe.evaluation.learnt import sentence_hashes
from indicmwe.evaluation.scores import annotated_tokens, identities, score_batches
from indicmwe.language.language import load_language
from indicmwe.language.pos import current_pos
from indicmwe.language.recognition import language_of_text
from indicmwe.model.file import KEEPS_OUR_TAGS, LemmaTable, Model, load_model
from indicmwe.model.licences import AS_ITS_CORPORA, NOT_STATED, credit, settle_licence
from indicmwe.morphology.analyser import Analyser, set_pos
from indicmwe.morphology.lemmatiser import Lemmatiser
from indicmwe.pipeline import Options, Tagger
from indicmwe.tokens.seen import as_seen
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.tokens.vocabulary import Readings
from indicmwe.training.adapt import adapt_mwe_crf
from indicmwe.training.base_knowledge import are_other_tags, learnt_texts, without_listed
from indicmwe.training.corpus import Corpus, hold_out
from indicmwe.training.examples import Examples, segments_of
from indicmwe.training.lemmas import with_learnt_endings
from indicmwe.training.morphology import learn_lemma_table, learn_pos
from indicmwe.training.mwe_crf import learn_mwe_crf, read_templates
from indicmwe.training.privacy import without_long_numbers

if TYPE_CHECKING:
    from indicmwe.training.transformer import FineTuning

DEFAULT_FEATURES = "full"
_LARGE_CORPUS = 8000  # sentences
_MOST_HELD_OUT = 250
_ENCODER_LICENCES = {"FacebookAI/xlm-roberta-base": "MIT", "FacebookAI/xlm-roberta-large": "MIT"}


@dataclass(frozen=True)
class Recipe:
    language: str  # its code
    features: str = DEFAULT_FEATURES  # a name, or the path of a template file
    base: Model | None = None  # gives POS, lemmas and word facts, and the weights to go on from
    learn_pos: bool = False  # and lemmas, from the corpora, so that nothing comes from another model
    facts: WordFacts | None = None  # with `learn_pos`
    transformer: "FineTuning | None" = None  # in place of the MWE CRF
    held_out: float = 0.1  # the share of sentences that scores are taken on
    jobs: int = -1
    pos_model: Model | None = None  # gives POS, lemmas and word facts if there is no base; by default the bundled one
    lemmas: LemmaTable | None = None  # with `learn_pos`, for words that the corpora give none


def fit_model(corpora: Sequence[Corpus], recipe: Recipe, progress: Progress = quiet) -> Model:
    """The card's scores are taken on held-out sentences.

    A large corpus can spare a few hundred. A small one cannot, so it is scored by a twin and then learnt whole.
    """
    if not _can_teach(corpora, recipe):
        raise InputError("the corpus has no annotated MWEs", ", ".join(corpus.name for corpus in corpora))
    corpora = without_listed(corpora, recipe.base) if recipe.base else corpora
    sentences = sum(len(corpus.segments) for corpus in corpora if corpus.is_gold)
    share = min(recipe.held_out, _MOST_HELD_OUT / max(sentences, 1))
    learnt = learnt_texts(corpora, recipe.base) if recipe.base and share else set()
    kept, held = hold_out(corpora, share, learnt)
    if learnt and not any(segment.mwes for segment in held):
        kept, held = hold_out(corpora, share)
    if not (any(segment.mwes for segment in held) and _can_teach(kept, recipe)):
        return _fit(corpora, recipe, progress)
    progress(f"holding out {len(held):,} sentences")
    model = _fit(kept, recipe, progress)
    scores = {"sentences": len(held), **_scores(model, held)}
    if recipe.base:
        scores["base"] = _scores(recipe.base, held) | {"learnt": sum(segment.text in learnt for segment in held)}
    if sentences < _LARGE_CORPUS and not recipe.transformer:
        progress("learning again from all sentences")
        model = _fit(corpora, recipe, progress)
    model.card["held_out"] = scores
    return model


def _can_teach(corpora: Sequence[Corpus], recipe: Recipe) -> bool:
    """A CRF that has a base can also learn from sentences with no MWE."""
    is_adapting = recipe.base and not recipe.transformer
    return any(segment.mwes or (is_adapting and segment.mwes is not None) for segment in segments_of(corpora))


def _scores(model: Model, held: list[Segment]) -> dict[str, Any]:
    tagger = Tagger(model, Options("crf", use_given_pos=False))
    return score_batches(tagger.batches(s for s in held if s.mwes is not None)).as_dict()["slices"]["all"]


def _fit(corpora: Sequence[Corpus], recipe: Recipe, progress: Progress) -> Model:
    pos = recipe.base.language.pos if recipe.base else current_pos()
    templates = read_templates(recipe.features, pos)
    model, examples = analysed(corpora, recipe, progress)
    batch = examples.batch
    mwes = batch.annotated_mwes()
    progress(f"learning {len(mwes):,} MWEs in {len(batch):,} tokens")
    features, tags = recipe.features, set(mwes.tags())
    if recipe.transformer:
        from indicmwe.training.transformer import fine_tune

        if not model.transformer:
            model.card["corpora"].append(_encoder_description(recipe.transformer.encoder))
        model.mwe_crfs, model.transformer = [], fine_tune(examples, recipe.transformer, model.transformer, progress)
        features = (
            recipe.base.card["features"] if recipe.base and recipe.base.transformer else recipe.transformer.encoder
        )
    elif recipe.base:
        more_templates = "" if features == DEFAULT_FEATURES else templates
        keeps_tags = not are_other_tags(tags, recipe.base)
        model.mwe_crfs[-1] = adapt_mwe_crf(examples, recipe.base, more_templates, keeps_tags, recipe.jobs, progress)
        features = recipe.base.card["features"] + (f" + {features}" if more_templates else "")
        tags |= set(recipe.base.card["tags"] if keeps_tags else ())
        if keeps_tags and recipe.base.has_our_tags:
            model.card[KEEPS_OUR_TAGS] = True
    else:
        model.mwe_crfs = [learn_mwe_crf(examples, templates, model.facts, recipe.jobs, progress)]
    untaught = ~examples.sentences_where("teacher_card")
    gold = mwes.take(examples.per_token(untaught)[mwes.firsts])
    if model.sentences is not None:
        annotated = untaught & annotated_tokens(batch)[batch.sentence_bounds[:-1]]
        model.sentences = np.union1d(model.sentences, sentence_hashes(batch)[annotated])
    model.seen = np.union1d(model.seen, identities(batch, gold))
    model.card |= {
        "made_by": f"indicmwe {__version__}",
        "features": features,
        "tags": sorted(tags),
        "corpora": [corpus.description() for corpus in corpora] + model.card["corpora"],
    }
    for corpus in corpora:
        if corpus.teacher_card:
            credit(model.card, corpus.teacher_card, "through the teacher model")
    settle_licence(model.card)
    return model


def _encoder_description(name: str) -> dict[str, Any]:
    return {"name": name, "licence": _ENCODER_LICENCES.get(name, NOT_STATED), "sha256": name, "use": "encoder"}


def analysed(corpora: Sequence[Corpus], recipe: Recipe, progress: Progress) -> tuple[Model, Examples]:
    """A model with all that comes before its own MWEs, and the corpora with predicted POS and lemmas."""
    nothing_seen = np.zeros(0, np.uint64)
    card: dict[str, Any] = {"licence": AS_ITS_CORPORA, "corpora": []}
    segments = list(map(without_long_numbers, segments_of(corpora)))
    if recipe.learn_pos:
        progress("learning POS and lemmas")
        language = language_of_text(corpora[0].sample(), load_language(recipe.language))
        facts, batch = recipe.facts or WordFacts(), as_seen(Tokeniser(language).batch(segments))
        examples = Examples(corpora, batch)
        crf, pos = learn_pos(examples, facts, recipe.jobs, progress)
        lemmas = learn_lemma_table(examples, recipe.lemmas or {})
        batch.language = language = with_learnt_endings(language, lemmas)
        set_pos(batch, pos, Readings(batch.vocabulary, Lemmatiser(language, lemmas), len(language.pos)))
        return Model(language, crf, lemmas, facts, [], card, nothing_seen, sentences=nothing_seen), examples
    donor = recipe.base or recipe.pos_model or load_model(recipe.language)
    if donor.transformer and not recipe.transformer:
        raise InputError("a transformer cannot be a CRF's base; use it as --teacher, or add --engine transformer")
    credit(card, donor.card, "through the base model" if recipe.base else "through the bundled POS tagger and lemmas")
    model = replace(donor, card=card, mwe_crfs=list(donor.mwe_crfs), checksum="")
    if not recipe.base:
        model.mwe_crfs, model.seen, model.sentences = [], nothing_seen, nothing_seen
    analyser = Analyser(model)
    return model, Examples(corpora, as_seen(analyser.analyse(segments, use_given_pos=False)))
