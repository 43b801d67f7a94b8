"""Tells which language a text is in."""

from functools import cache

from indicmwe.core.data import PACKAGE, data_path
from indicmwe.core.errors import InputError
from indicmwe.language.language import UNDETERMINED, Language, load_language
from indicmwe.language.neighbours import Profile, other_language, profile_of
from indicmwe.language.scripts import LATIN_SCRIPT, letters_by_script, main_script

ALL_LATIN = (
    "the text is all in Latin letters; romanised text and legacy fonts such as Kruti Dev or InPage "
    "must be converted to Unicode first"
)
_LEAST_PART = 0.1  # of the non-Latin letters of a file that mixes languages


@cache
def bundled_codes() -> tuple[str, ...]:
    """The languages that come with a model."""
    names = sorted({path.stem.partition("-")[0] for path in (PACKAGE / "models").glob("*.model")})
    return tuple(name for name in names if data_path("rules", name).is_dir())


def bundled_languages() -> list[Language]:
    return list(map(load_language, bundled_codes()))


def language_of_script(script: str) -> Language:
    """The bundled language that is written in it or, failing that, an undetermined one."""
    return next((one for one in bundled_languages() if one.script == script), None) or load_language(
        UNDETERMINED, script
    )


def language_of_text(text: str, named: Language | None = None) -> Language:
    """The one that is `named`, with the text's script if it has none. Otherwise that of the text's script, unless
    its words are clearly a neighbour's. A single line goes by its script alone, since it may be a quotation."""
    if named:
        return named if named.script else load_language(named.code, main_script(text))
    usual = language_of_script(main_script(text))
    neighbour = _neighbour(text, usual) if "\n" in text.strip() else None
    return load_language(neighbour.code, usual.script) if neighbour else usual


def _neighbour(text: str, expected: Language) -> Profile | None:
    usual = language_of_script(expected.script)
    return None if usual.code == UNDETERMINED else other_language(text, expected.code.partition("-")[0], usual)


def refuse_neighbour(found: Language, source: object) -> None:
    """A model is trained for a language without a bundled one only if the user has named it."""
    usual = language_of_script(found.script)
    if found.code != usual.code:
        cause = f"the text looks like {profile_of(found.code, usual).name}, for which no model is bundled"
        remedy = f"add --lang {found.code} --learn-pos, or --lang {usual.code} if it is {usual.name}"
        raise InputError(f"{cause}; {remedy}", source)


def check_language(text: str, language: Language, source: object, line: int = 1, *, is_named: bool) -> str:
    """The one check that a text suits the language of a model. If the user has named that language, a text in
    another gets only a warning, which is returned. A file that mixes scripts is judged by its part in the model's."""
    letters = letters_by_script(text)
    own, non_latin = letters[language.script], letters.total() - letters[LATIN_SCRIPT]
    is_in_script = not letters or (own > 0 and (is_named or own >= _LEAST_PART * non_latin))
    if not is_in_script and not non_latin:
        raise InputError(ALL_LATIN, source, line)
    likeliest = language if is_in_script else language_of_script(main_script(text))
    if neighbour := _neighbour(text, likeliest):
        what, verb = neighbour.name, "looks like"
    elif is_in_script:
        return ""
    else:
        what, verb = f"in {likeliest.script} script" if likeliest.code == UNDETERMINED else likeliest.name, "is"
    if is_named:
        return f"{source}: the text looks like {what.removeprefix('in ')}, but --lang is {language.code}"
    cause = f"the text {verb} {what}, but the model is for {language.name}"
    raise InputError(f"{cause}; give another model, or --lang {language.code} to use this one anyway", source)
