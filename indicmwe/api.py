"""Makes a tagger. The other functions of the Python API are in `tasks/`."""

from collections.abc import Iterable

from indicmwe.core import jit
from indicmwe.core.files import StrPath
from indicmwe.core.tagset import mwe_tags
from indicmwe.model.choice import AnyModel, as_model
from indicmwe.pipeline import Tagger, tagging_options


def load(
    model: AnyModel = "hi",
    *,
    engine: str = "hybrid",
    lexicons: Iterable[StrPath] | StrPath = (),
    rules: Iterable[StrPath] | StrPath = (),
    tags: Iterable[str] | str = (),
    without: Iterable[str] | str = (),
    confidence: bool = False,
    min_confidence: float = 0.0,
    pos: str = "given",
) -> Tagger:
    """A tagger, ready to run at full speed, for a bundled model, a model file or a trained model.

    "hi" and "ur" are non-commercial, and "hi-open" and "ur-open" are not. The options are those of `indicmwe tag`.
    """
    tagger = Tagger(
        as_model(model), tagging_options(engine, lexicons, rules, tags, confidence, min_confidence, pos, without)
    )
    jit.compile_from_now_on()
    code = tagger.model.language.code
    tagger.tag(" ".join(["1", *(example for tag in mwe_tags().values() for example in tag.examples.get(code, ()))]))
    return tagger
