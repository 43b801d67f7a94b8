"""What the types of their entries cannot tell about language.toml and keys.toml."""

import re
import unicodedata

from indicnlp.normalize import indic_normalize

from indicmwe.core.data import Tables, check_type, data_pattern
from indicmwe.core.errors import InputError, check_choice
from indicmwe.language.scripts import main_script

_NASALS_MODES = ("do_nothing", "to_anusvaara_strict", "to_anusvaara_relaxed", "to_nasal_consonants")
_SOME_OF_EACH_SCRIPT = range(0x40, 0x20000, 8)  # code points; every script has eight letters in a row


def check_grammar(tables: Tables, source: object) -> None:
    for name, words in tables["words"].items():
        check_type(name, words, str, source)
    for name in ("name", "script", "short_word", "odd_spelling"):
        check_type(name, tables[name], str, source)
    for name in ("short_word", "odd_spelling"):
        data_pattern(tables[name], source)
    if tables["script"]:
        _check_script(tables["script"].title(), source)
    check_choice("verb_lemma_column", tables["verb_lemma_column"], ("infinitive", "stem"), source)
    for sign in (*tables["inflection"]["alike"], tables["inflection"]["stem_letter"]):
        if len(sign) != 1:
            raise InputError(f"expected one character for stem_letter and each sign in alike, found {sign!r}", source)
    for pair in tables["matching"]["twins"].split():
        if pair.count(":") != 1:
            raise InputError(f"expected two verbs joined by a colon in 'twins', found {pair!r}", source)


def _check_script(script: str, source: object) -> None:
    likely = (c for c in map(chr, _SOME_OF_EACH_SCRIPT) if unicodedata.name(c, "").startswith(script.upper()))
    if script not in map(main_script, likely):
        from difflib import get_close_matches  # slow to import

        known = {main_script(chr(code)) for code in _SOME_OF_EACH_SCRIPT} - {""}
        nearest = ", ".join(get_close_matches(script, known, 3, 0))
        cause = f"unknown script {script!r}; give its name in Unicode (nearest: {nearest}), or leave it to the corpus"
        raise InputError(cause, source)


def check_keys(tables: Tables, source: object) -> None:
    check_type("drop", tables["drop"], str, source)
    for table, wanted in (("lookalikes", str), ("respellings", str), ("marks", str), ("punctuation", list)):
        for name, value in tables[table].items():
            check_type(name, value, wanted, source)
    if "" in tables["lookalikes"]:
        raise InputError("expected the letters that are typed on the left of each look-alike, found none", source)
    for pattern, replacement in [(tables["drop"], ""), *tables["respellings"].items()]:
        _check_replacement(pattern, replacement, source)
    normaliser = tables["normaliser"]
    check_choice("nasals_mode", normaliser["nasals_mode"], _NASALS_MODES, source)
    if normaliser["script"]:
        scripts = [kind.__name__.removesuffix("Normalizer") for kind in indic_normalize.BaseNormalizer.__subclasses__()]
        # Its Urdu normaliser needs TensorFlow.
        check_choice("normaliser", normaliser["script"], [name for name in scripts if name != "Urdu"], source)


def _check_replacement(pattern: str, replacement: str, source: object) -> None:
    try:
        replaced = data_pattern(pattern, source).sub(replacement, "\n")
    except (re.error, IndexError) as error:
        raise InputError(f"expected a replacement for {pattern!r}, found {replacement!r}: {error}", source) from error
    if replaced.count("\n") != 1 or "\n" in replacement:
        raise InputError(f"{pattern!r} must neither remove nor add \\n, which is the end of a word", source)
