"""Learns a model from files or from results in memory."""

from collections.abc import Iterable
from pathlib import Path

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath, all_of
from indicmwe.core.progress import Progress, quiet
from indicmwe.crf.word_facts import WordFacts
from indicmwe.language.language import UNDETERMINED, Language, load_language
from indicmwe.language.recognition import (
    bundled_codes,
    bundled_languages,
    check_language,
    language_of_text,
    refuse_neighbour,
)
from indicmwe.model.bundled import bundled_name
from indicmwe.model.choice import AnyModel, ModelChoice, as_model, check_bundled
from indicmwe.model.file import Model, load_model
from indicmwe.model.licences import NOT_STATED, credit, is_non_commercial, settle_licence
from indicmwe.readers.corpus import AnyCorpus, read_options
from indicmwe.training.examples import segments_of
from indicmwe.training.fit import Recipe, fit_model
from indicmwe.training.inputs import Inputs
from indicmwe.training.word_facts import learn_clusters


def train(
    corpus: AnyCorpus,
    *,
    lang: str | None = None,
    learn_pos: bool = False,
    base: AnyModel | None = None,
    features: StrPath = "full",
    verbal_only: AnyCorpus | None = None,
    lexicons: Iterable[StrPath] | StrPath = (),
    teacher: AnyModel | None = None,
    unlabelled: AnyCorpus | None = None,
    held_out: float = 0.1,
    licence: str = NOT_STATED,
    engine: str = "crf",
    encoder: str = "FacebookAI/xlm-roberta-base",
    epochs: int = 3,
    rate: float = 7e-5,
    frozen_layers: int = 0,
    checkpoint: StrPath | None = None,
    jobs: int | None = None,
    input_format: str | None = None,
    pos_tagset: str | None = None,
    errors: str = "strict",
    progress: Progress = quiet,
) -> Model:
    """Learn a model from an annotated corpus, as `indicmwe train` does, and with its options.

    A corpus is a path, a list of paths, or what `read` or `pipe` yields. Keep the result with `.save(path)`, or tag
    with it through `load(model)`. Its `card["held_out"]` has its scores. A transformer's run goes on from
    `checkpoint`, if it was interrupted. `progress` is told what is being done.
    """
    if base and learn_pos:
        raise InputError("--base brings its own POS tagger, so it cannot go with --learn-pos")
    if (unlabelled is None) != (teacher is None) and not (unlabelled is not None and learn_pos):
        raise InputError("--teacher needs --unlabelled text, and --unlabelled needs --teacher or --learn-pos")
    if not 0 <= held_out <= 0.5:
        raise InputError(f"the held-out share must be between 0 and 0.5, not {held_out}")
    tuning = None
    if check_choice("engine", engine, ("crf", "transformer")) == "transformer":
        from indicmwe.training.transformer import FineTuning

        tuning = FineTuning(
            encoder, epochs, rate, frozen_layers=frozen_layers, checkpoint=Path(checkpoint) if checkpoint else None
        )
    base_model = ModelChoice(base, lang).model if base else None
    teacher_model = as_model(teacher) if teacher else None
    named = base_model.language if base_model else load_language(lang) if lang else None
    if named and not (base or learn_pos):
        check_bundled(named.code)

    reading = read_options(named, input_format, pos_tagset=pos_tagset, errors=errors)
    inputs = Inputs(reading, licence, progress, is_adapting=bool(base))
    corpora = inputs.plain(corpus, keep_marks=bool(base)) if lexicons else inputs.annotated(corpus)
    verbal, text = inputs.annotated(verbal_only, verbal_only=True), inputs.plain(unlabelled)
    inputs.tags.check(base_model, progress)
    language = _language(inputs.samples, named, lang, progress)
    helper = base_model
    if not base_model and (lexicons or not learn_pos):
        # Whoever keeps clear of the default models must not get one unasked.
        keeps_clear = learn_pos or any(not is_non_commercial(m.card) for m in [teacher_model, *inputs.taggers] if m)
        if language.code not in bundled_codes():
            raise InputError(f"no model is bundled for {language.code} to match --lexicon with; give one as --base")
        helper = load_model(bundled_name(language.code, is_open=keeps_clear))
    if lexicons and helper:
        corpora = inputs.labelled_by_lexicon(corpora, helper, all_of(lexicons))
    corpora += verbal
    if teacher_model:
        corpora += inputs.labelled_by_teacher(text, teacher_model, corpora)

    facts = WordFacts.of(learn_clusters(segments_of(text), language)) if text and learn_pos else None
    recipe = Recipe(language.code, str(features), base_model, learn_pos, facts, tuning, held_out, jobs or -1, helper)
    model = fit_model(corpora, recipe, progress)
    if learn_pos:
        model.card["corpora"] += [one.description() | {"use": "word clusters"} for one in text]
        if helper:
            credit(model.card, helper.card, "through the bundled POS tagger and MWEs that the list was matched with")
    for tagger in inputs.taggers:
        credit(model.card, tagger.card, "through the model that tagged the corpus")
    settle_licence(model.card)
    return model


def _language(samples: dict[str, str], known: Language | None, lang: str | None, warn: Progress) -> Language:
    """That of the options or else of the first file. All files must suit it."""
    name, sample = next(iter(samples.items()))
    language = language_of_text(sample, known)
    if not known:
        refuse_neighbour(language, name)
    if language.code == UNDETERMINED or not language.script:
        check_language(sample, bundled_languages()[0], name, is_named=True)
        raise InputError("cannot tell its language; name it with --lang, and add --learn-pos", name)
    for name, sample in samples.items():
        if warning := check_language(sample, language, name, is_named=bool(lang)):
            warn(warning)
    return language
