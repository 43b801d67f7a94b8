"""Says why a text has the MWEs that it has."""

from collections.abc import Iterable, Iterator
from functools import cache

from indicmwe.core import jit
from indicmwe.core.errors import InputError
from indicmwe.core.files import StrPath
from indicmwe.core.progress import Progress, quiet
from indicmwe.core.segment import Segment
from indicmwe.core.tagged_line import Text, segment_of
from indicmwe.explanation.explainer import Data, Explainer
from indicmwe.jobs.languages import by_language
from indicmwe.model.choice import AnyModel, ModelChoice
from indicmwe.pipeline import Options, Tagger, tagging_options
from indicmwe.readers.corpus import read_options
from indicmwe.readers.source import TYPED, open_text

MAX_CHARACTERS = 5000  # of a line; each of its MWEs is tried out on all of it
_EFFORT = 10  # explaining a text is about as much work as tagging so many


def explain(
    text: Text,
    model: AnyModel | None = None,
    *,
    lang: str | None = None,
    engine: str = "hybrid",
    lexicons: Iterable[StrPath] | StrPath = (),
    rules: Iterable[StrPath] | StrPath = (),
    tags: Iterable[str] | str = (),
    without: Iterable[str] | str = (),
    min_confidence: float = 0.0,
    pos: str = "given",
) -> Data:
    """The words, MWEs and near misses of one text, with the reason for each, as dicts and lists.

    `model` and the options are those of `load`. A tagger brings its own options, and spares the time to load one.
    """
    segment = segment_of(text, 1)
    options = tagging_options(engine, lexicons, rules, tags, False, min_confidence, pos, without)
    if isinstance(model, Tagger) and options == Options():
        return _explained(model, segment)
    if isinstance(model, Tagger):
        raise InputError("a tagger has its own options; give these to `load`, or give the tagger's `.model`")
    return _explained(Tagger(ModelChoice(model, lang).model_for(segment.text, TYPED), options), segment)


def explain_lines(
    text: str, model: AnyModel | None, options: Options, *, lang: str | None = None, warn: Progress = quiet
) -> Iterator[Data]:
    """`explain` for each line that is not blank, of a text that is read as `indicmwe tag` reads a file."""
    models = ModelChoice(model, lang)
    source = open_text(text, read_options(models.language))
    if not (segments := [segment for segment in source.segments if segment.text.strip()]):
        raise InputError("the text is empty")

    @cache
    def tagger(code: str) -> Tagger:
        return Tagger(models.model or models.bundled(code), options)

    usual = tagger(models.model_for(source.sample, source.name, warn).language.code)
    for segment in map(_within_limit, segments):
        ((_, batch),) = by_language(
            usual.analyse([segment]), lambda code: (usual if models.model else tagger(code)).analyse
        )
        yield _explained(tagger(batch.language.code), segment)


def _within_limit(segment: Segment) -> Segment:
    if len(segment.text) > MAX_CHARACTERS:
        cause = f"the line is over the limit of {MAX_CHARACTERS:,} characters; give only the sentence in question"
        raise InputError(cause, TYPED, segment.line)
    return segment


def _explained(tagger: Tagger, segment: Segment) -> Data:
    jit.expect(_EFFORT * len(_within_limit(segment).text))
    return Explainer(tagger, segment).explanation()
