"""Linguists edit rules/, tagsets/ and idioms/, so a slip there must get one message that says where and what."""

import sys
from pathlib import Path

import pytest
from languages import HINDI_CORPUS, Checkout

from indicmwe.cli import run

TAG = ("tag", HINDI_CORPUS, "--engine", "rules")
TRAIN = ("train", HINDI_CORPUS, "--lang", "mr", "--learn-pos", "--held-out", "0", "-o", "mr.model")
TRAIN_HINDI = (*TRAIN, "--lang", "hi")
OWN, KEYS, POS, MWE = "rules/mr/language.toml", "rules/mr/keys.toml", "tagsets/pos.toml", "tagsets/mwe.toml"

# The command, the file, its new content or a replacement in it, and what the message must have beside the file.
CASES = {
    "not TOML": (TAG, "rules/hi/language.toml", ('name = "Hindi"', "name = Hindi"), "line 3"),
    "not TOML, defaults": (TAG, "rules/language.toml", "[words", "expected TOML"),
    "not TOML, tagset": (TAG, MWE, "tags = {", "expected TOML"),
    "not UTF-8": (TRAIN, OWN, 'name = "मराठी"'.encode("utf-16"), "UTF-8"),
    "missing file": (TAG, "rules/language.toml", None, "No such file"),
    "unknown entry": (TRAIN, OWN, 'nmae = "Marathi"', "choose from name, script"),
    "unknown list": (TRAIN, OWN, '[words]\nmonth = "मे"', "months"),
    "unknown word class": (TRAIN, OWN, '[inflection.endings.verbs]\n"णे" = "तो"', "verb, noun, adjective"),
    "unknown entry, finder": (TAG, "rules/hi/reduplication.toml", ("\nvowels", "\nvowls"), "vowels"),
    "misspelt default": (TAG, "rules/language.toml", ("\nmonths =", "\nmonth ="), "months"),
    "missing default": (TRAIN, "rules/language.toml", ("\nshort_word =", "\n# ="), "short_word"),
    "empty defaults": (TRAIN, "rules/keys.toml", "", "drop"),
    "list for text": (TRAIN, OWN, '[words]\nmonths = ["मे"]', "text in quotation marks"),
    "text for table": (TRAIN, OWN, 'words = "मे"', "a table"),
    "number for text": (TRAIN, KEYS, '[lookalikes]\n"ऱ" = 1', "text in quotation marks"),
    "text for truth": (TRAIN, KEYS, '[normaliser]\nremove_nuktas = "yes"', "true or false"),
    "wrong default": (TRAIN, "rules/language.toml", ('\nmonths = ""', "\nmonths = 3"), "text in quotation marks"),
    "wrong default, finder": (TAG, "rules/reduplication.toml", ('\nvowels = ""', "\nvowels = 3"), "vowels"),
    "wrong default mark": (TRAIN, "rules/keys.toml", ('"?" = ["؟"]', '"?" = 1'), "a [list]"),
    "bad pattern": (TRAIN, OWN, 'short_word = "[क"', "regular expression"),
    "bad pattern, finder": (TAG, "rules/hi/reduplication.toml", ('onset = "', 'onset = "('), "regular expression"),
    "bad default pattern": (TRAIN_HINDI, "rules/keys.toml", ('drop = "[', 'drop = "(['), "regular expression"),
    "bad respelling": (TRAIN, KEYS, '[respellings]\n"(क" = "ख"', "regular expression"),
    "bad replacement": (TRAIN, KEYS, "[respellings]\n'क' = '\\1'", "replacement"),
    "bad named replacement": (TRAIN, KEYS, "[respellings]\n'क' = '\\g<x>'", "replacement"),
    "respelling joins words": (TRAIN, KEYS, "[respellings]\n'\\s' = ''", "end of a word"),
    "drop joins words": (TRAIN, KEYS, "drop = '[^क-ह]'", "end of a word"),
    "empty look-alike": (TRAIN, KEYS, '[lookalikes]\n"" = "क"', "look-alike"),
    "bad nasals": (TRAIN, KEYS, '[normaliser]\nnasals_mode = "strict"', "to_anusvaara_strict"),
    "bad normaliser": (TRAIN, KEYS, '[normaliser]\nscript = "Marathi"', "Devanagari"),
    "unknown script": (TRAIN, OWN, 'script = "Devnagari"', "Devanagari"),
    "bad choice": (TRAIN, OWN, 'verb_lemma_column = "root"', "infinitive, stem"),
    "long sign": (TRAIN, OWN, '[inflection]\nalike = { "ाँ" = "ां" }', "one character"),
    "no stem letter": (TRAIN, OWN, '[inflection]\nstem_letter = ""', "one character"),
    "lone twin": (TAG, "rules/hi/language.toml", ("होना:करना", "होना"), "colon"),
    "POS without UPOS": (TRAIN, POS, (', upos = "NOUN"', ""), "upos"),
    "unknown UPOS": (TRAIN, POS, ('"NOUN"', '"NOUNS"'), "PROPN"),
    "unknown POS in class": (TRAIN, POS, ('"VM VAUX"', '"VM VAX"'), "VAUX"),
    "POS in two classes": (TRAIN, POS, ('"VM VAUX"', '"VM VAUX NN"'), "one class"),
    "needed POS": (TRAIN, POS, ("\nSYM =", "\nPUNC ="), "SYM"),
    "map without file": (TRAIN, POS, ('"penn"', '"pen"'), "penn"),
    "bad map row": (TRAIN, "tagsets/pos/ud.tsv", ("NOUN\t", "NOUN "), ":2: expected"),
    "unknown POS in map": (
        TRAIN,
        "tagsets/pos/ud.tsv",
        ("\tNNP", "\tNPP"),
        ":3: unknown POS tag 'NPP'; choose",
    ),
    "map not UTF-8": (TRAIN, "tagsets/pos/ud.tsv", "their\tours".encode("utf-16"), "UTF-8"),
    "unknown method": (TAG, MWE, ('method = "abbreviations"', 'method = "short"'), "reduplication"),
    "unknown finder entry": (TAG, MWE, ('\ntag = "MWE_IP"', '\ntga = "MWE_IP"'), "overlap"),
    "unknown finder tag": (TAG, MWE, ('\ntag = "MWE_IP"', '\ntag = "IP"'), "MWE_C_N"),
    "unknown engine": (TAG, MWE, ('engines = ["rules"]', 'engines = ["rule"]'), "hybrid"),
    "bad rule": (TAG, "rules/compounds.rules", ("= NN NN", "= NN NOUN"), "NNP"),
    "bad pair row": (TAG, "rules/hi/reduplications.tsv", "expression\ttype\nचाय\tpartial\n", ":2: expected two words"),
    "bad lexicon row": (TAG, "rules/hi/samaas.tsv", "expression\ttag\nलोकसभा\tSAMAAS\n", ":2: unknown tag"),
    "bad template": (TRAIN, "rules/features/full.txt", "wrod[0]\n", ":1: unknown attribute"),
    "bad POS template": (TRAIN, "rules/features/pos.txt", "wrod[0]\n", ":1: unknown attribute"),
}


def forget_the_data():
    for module in [module for name, module in sys.modules.items() if name.startswith("indicmwe.")]:
        for value in vars(module).values():
            if hasattr(type(value), "cache_clear"):
                value.cache_clear()


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return Checkout(tmp_path_factory.mktemp("checkout"))


@pytest.fixture
def run_on_the_copy(checkout, monkeypatch, tmp_path, capfd):
    """In this process, since a new one for each case would take too long."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("indicmwe.cli.tag.prepare_process", lambda: None)
    for module in ("data", "cache"):
        monkeypatch.setattr(f"indicmwe.core.{module}.PACKAGE", checkout.folder / "indicmwe")
    forget_the_data()
    yield lambda command: (run(list(map(str, command))), *capfd.readouterr())
    forget_the_data()


@pytest.mark.parametrize("command", [TAG, TRAIN], ids=["tag", "train"])
def test_the_undamaged_copy_works(run_on_the_copy, command):
    assert run_on_the_copy(command)[0] == 0


@pytest.mark.parametrize(("command", "file", "damage", "wanted"), CASES.values(), ids=CASES)
def test_damage_gets_one_message(checkout, run_on_the_copy, command, file, damage, wanted):
    with checkout.edited({file: damage}):
        status, output, messages = run_on_the_copy(command)
    (message,) = [line for line in messages.splitlines() if str(checkout.folder) in line]
    assert (status, output) == (2, "")
    assert str(Path(file)) in message and wanted in message
    assert not Path("mr.model").exists()


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        (("tag", HINDI_CORPUS, "--lang", "mr"), "choose from hi, ur"),
        (("train", HINDI_CORPUS, "--lang", "mr", "-o", "mr.model"), "--learn-pos"),
        ((*TRAIN, "--lang", "Marathi"), "such as hi, ur or mr"),
        ((*TRAIN, "--lang", "../hi"), "such as hi, ur or mr"),
        (("extract", HINDI_CORPUS, "--lang", "xx"), "choose from hi, ur"),
        (("redup", HINDI_CORPUS, "--lang", "xx"), "choose from hi, ur"),
        (("evaluate", HINDI_CORPUS, "--lang", "xx"), "choose from hi, ur"),
    ],
)
def test_an_unknown_language_gets_one_message(run_on_the_copy, command, wanted):
    status, output, messages = run_on_the_copy(command)
    assert (status, output, messages.count("\n")) == (2, "", 1)
    assert wanted in messages
