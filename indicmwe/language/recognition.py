"""Tells which language a text is in."""

from functools import cache

from indicmwe.core.data import PACKAGE, data_path
from indicmwe.core.errors import InputError
from indicmwe.language.language import UNDETERMINED, Language, load_language
from indicmwe.language.scripts import LATIN_SCRIPT, letters_by_script, main_script

ALL_LATIN = (
    "the text is all in Latin letters; romanised text and legacy fonts such as Kruti Dev or InPage "
    "must be converted to Unicode first"
)


@cache
def bundled_codes() -> tuple[str, ...]:
    """The languages that come with a model."""
    names = sorted(path.stem for path in (PACKAGE / "models").glob("*.model"))
    return tuple(name for name in names if data_path("rules", name).is_dir())


def bundled_languages() -> list[Language]:
    return list(map(load_language, bundled_codes()))


def language_of_text(text: str, named: Language | None = None) -> Language:
    """The one that is `named`, with the text's script if it has none. Otherwise the bundled language that is
    written in the text's script or, failing that, an undetermined one."""
    if named:
        return named if named.script else load_language(named.code, main_script(text))
    script = main_script(text)
    return next((one for one in bundled_languages() if one.script == script), load_language(UNDETERMINED, script))


def check_language(text: str, language: Language, source: object, line: int = 1, *, is_named: bool) -> str:
    """The one check that a text suits the language of a model. If the user has named that language, a text in
    another gets only a warning, which is returned."""
    found = language_of_text(text)
    if found.script in ("", language.script) or (is_named and letters_by_script(text)[language.script]):
        return ""
    if found.script == LATIN_SCRIPT:
        raise InputError(ALL_LATIN, source, line)
    what = f"in {found.script} script" if found.code == UNDETERMINED else found.name
    if is_named:
        return f"{source}: the text looks like {what.removeprefix('in ')}, but --lang is {language.code}"
    cause = f"the text is {what}, but the model is for {language.name}"
    raise InputError(f"{cause}; give another model, or --lang {language.code} to use this one anyway", source)
