"""A language needs no folder and no Python. The corpora are the examples, put into other scripts."""

import json
import re
from pathlib import Path

import pytest
from conftest import HI, UR
from languages import HINDI_CORPUS, URDU_CORPUS, Checkout, in_script, without_lemmas_or_xpos

import indicmwe
from indicmwe import InputError
from indicmwe.cli import run
from indicmwe.language.language import load_language, restore_language

HINDI = HINDI_CORPUS.read_text(encoding="utf-8")
SCRIPTS = {"bn": "Bengali", "ta": "Tamil", "pa": "Gurmukhi", "sat": "Ol Chiki", "dv": "Thaana"}
RIGHT_TO_LEFT, WITHOUT_LEMMAS = "dv", "pa"
SENTENCES = "उसने आज काम नहीं किया। वह धीरे धीरे लाल किला गया।"


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def found(tagger, text):
    return [(mwe.tag, mwe.text) for mwe in tagger.tag(text).mwes]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return Checkout(tmp_path_factory.mktemp("checkout"))


@pytest.fixture(scope="module")
def marathi(tmp_path_factory):
    """The file of a model with Hindi's words but another code, so that whatever leaks from Hindi's lists shows."""
    path = tmp_path_factory.mktemp("marathi") / "mr.model"
    indicmwe.train(HINDI_CORPUS, lang="mr", learn_pos=True, held_out=0).save(path)
    return path


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    """Runs a command line in this process and in `tmp_path`, and gives its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("indicmwe.cli.tag.prepare_process", lambda: None)

    def output_of(line):
        status, (output, messages) = run(line.split()), capfd.readouterr()
        assert status == 0, messages
        return output

    return output_of


@pytest.mark.parametrize("code", SCRIPTS)
def test_every_command_works_for_a_language_without_a_folder(command, code):
    def own(text):
        return in_script(text, SCRIPTS[code])

    def tagged(options=""):
        line = json.loads(command(f"tag text.txt --model my.model --format jsonl {options}"))
        return [(mwe["tag"], mwe["text"]) for mwe in line["mwes"]]

    write("gold.cupt", own(without_lemmas_or_xpos(HINDI) if code == WITHOUT_LEMMAS else HINDI))
    write("text.txt", own(SENTENCES) + "\n")
    command(f"train gold.cupt --lang {code} --learn-pos --held-out 0 -o my.model")
    assert indicmwe.load("my.model").model.language.script == SCRIPTS[code]
    assert {("MWE_C_N", own("काम किया")), ("MWE_RP", own("धीरे धीरे"))} <= set(tagged())

    write("terms.tsv", own("लाल किला\tMWE_NE\n"))
    write("my.rules", "mine MWE_IP = " + own('"आज" "काम"') + "\n")
    assert ("MWE_NE", own("लाल किला")) in tagged("--lexicon terms.tsv")
    assert ("MWE_IP", own("आज काम")) in tagged("--rules my.rules")

    scores = json.loads(command("evaluate gold.cupt --model my.model --json --html scores.html"))
    assert scores["slices"]["all"]["f1"] > 90
    assert own("काम") in command("extract gold.cupt --model my.model")
    assert own("धीरे धीरे") in command("redup text.txt --model my.model")
    command("convert gold.cupt --to inline -o gold.txt")
    assert indicmwe.evaluate("gold.cupt", "gold.txt").f1 == 100

    page = command("tag text.txt --model my.model --format html")
    assert own("धीरे") in page and f'lang="{code}"' in page
    for html in (page, Path("scores.html").read_text(encoding="utf-8")):
        assert not re.search(' lang="(hi|ur)"', html)
    assert bool(re.search(r'<[^<>]* dir="rtl"', page)) == (code == RIGHT_TO_LEFT)

    with pytest.raises(InputError, match=f"{SCRIPTS[code]} script"):
        indicmwe.evaluate("gold.cupt", model="hi")
    with pytest.raises(InputError, match="the text is Hindi"):
        indicmwe.evaluate(HINDI_CORPUS, model="my.model")


def test_endings_are_learnt_from_the_lemmas(tmp_path):
    """Invented Bengali: nouns take -গুলো, and verbs change -া to -ছে."""
    rows = []
    for noun, verb in zip(["বই", "কলম", "ঘর", "গাছ", "ফুল", "পথ"], ["কর", "ধর", "পড়", "বল", "চল", "দেখ"], strict=True):
        for form in (noun, f"{noun}গুলো"):
            rows += [
                f"1\t{form}\t{noun}\tNOUN{'	_' * 6}\t1:MWE_C_N",
                f"2\t{verb}ছে\t{verb}া\tVERB{'	_' * 6}\t1",
                "",
            ]
    corpus = write(tmp_path / "bn.cupt", "\n".join([HINDI.partition("\n")[0], *rows * 3]))
    indicmwe.train(corpus, lang="bn", learn_pos=True, held_out=0).save(tmp_path / "bn.model")
    assert [mwe.lemma for mwe in indicmwe.load(tmp_path / "bn.model").tag("বই লিখছে").mwes] == ["বই লিখা"]
    tagger = indicmwe.load(tmp_path / "bn.model", lexicons=write(tmp_path / "terms.tsv", "লাল পাথর\tMWE_C_ADJ\n"))
    assert ("MWE_C_ADJ", "লাল পাথরগুলো") in found(tagger, "লাল পাথরগুলো")


def test_hindis_lists_stay_with_hindi(hindi, marathi):
    text = "चोर नौ दो ग्यारह हो गए। बी जे पी के नेता रसोईघर में चाय-वाय पी रहे थे।"
    listed = {("MWE_IP", "नौ दो ग्यारह हो गए"), ("MWE_A", "बी जे पी"), ("MWE_C_S", "रसोईघर")}
    assert {tag for tag, _ in listed} <= {tag for tag, _ in found(hindi, text)}
    tagger = indicmwe.load(marathi)
    assert not [mwe for mwe in tagger.tag(text).mwes if mwe.source == "lexicon" or mwe.tag == "MWE_A"]
    assert hindi.tag("डॉ. राम").tokens == ["डॉ.", "राम"] != tagger.tag("डॉ. राम").tokens
    assert HI.fold(["गयी"]) == ["गई"] != tagger.model.language.fold(["गयी"])


@pytest.mark.parametrize(
    ("language", "foreign"),
    [(HI, "[\u0620-\u064a]"), (UR, "[\u0904-\u0939]"), (load_language("sd", "Arabic"), "[\u0620-\u064a\u0904-\u0939]")],
    ids=["hi", "ur", "sd"],
)
def test_a_language_holds_no_letter_of_another(language, foreign):
    tables = [language.tables(name) for name in ("language.toml", "abbreviations.toml", "reduplication.toml")]
    tables += [language.key_tables[name] for name in ("lookalikes", "respellings")]
    assert re.findall(foreign, json.dumps(tables, ensure_ascii=False)) == []


def test_a_language_in_urdus_script_keeps_the_letters_that_urdu_folds():
    language = indicmwe.train(URDU_CORPUS, lang="sd", learn_pos=True, held_out=0).language
    assert (language.script, language.fold(["ك", "ي"]), UR.fold(["ك", "ي"])) == ("Arabic", ["ك", "ي"], ["ک", "ی"])


def test_a_linguists_folder_takes_effect_and_its_lists_travel_with_the_model(checkout, marathi, tmp_path):
    folder = {
        "rules/mr/language.toml": 'name = "Marathi"\n[words]\nabbreviations = "सौ"\nletter_names = "एस टी"',
        "rules/mr/keys.toml": '[respellings]\n"ळ" = "ल"',
        "rules/mr/reduplications.tsv": "expression\ttype\tclass\nभाजी पाला\tsemantic\tnoun\n",
        "idioms/mr.tsv": "expression\tgloss\nकळ काढणे\tto provoke\n",
    }
    program = """
import json, sys, indicmwe
old, corpus, new, text = sys.argv[1:]
indicmwe.train(corpus, lang="mr", learn_pos=True, held_out=0).save(new)
print(json.dumps([[m.text for m in indicmwe.load(path).tag(text).mwes if m.source != "crf"] for path in (old, new)]))
"""
    text = "भाजी पाला, एस टी, कळ काढणे, कल काढणे"
    assert [mwe for mwe in indicmwe.load(marathi).tag(text).mwes if mwe.source != "crf"] == []
    with checkout.edited(folder):
        old, new = json.loads(checkout.python("-c", program, marathi, HINDI_CORPUS, tmp_path / "new.model", text))
    assert old == ["भाजी पाला", "एस टी", "कळ काढणे"]  # lists hold at once, and keys only for a new model
    assert new == [*old, "कल काढणे"]
    elsewhere = indicmwe.load(tmp_path / "new.model")
    assert (elsewhere.model.language.name, elsewhere.tag("सौ. राधा").tokens) == ("Marathi", ["सौ.", "राधा"])


def test_a_model_opens_although_an_entry_that_it_stored_is_no_longer_known():
    stored = json.loads(json.dumps(load_language("mr", "Devanagari").stored()))
    stored["grammar"] |= {"retired": "", "other_codes": ["mar"], "words": {"months": "मे", "retired": ""}}
    assert restore_language(stored).words("months") == {"मे"}


def test_a_new_kind_needs_only_a_table_and_a_list_and_follows_edits_at_once(checkout):
    """Each run finds the compiled lexicon of the run before, and must see that it is out of date."""

    def tagged():
        line = checkout.python("-m", "indicmwe", "tag", "--format", "jsonl", stdin="नीला हाथी और हरा घोड़ा")
        return [(mwe["text"], mwe["tag"]) for mwe in json.loads(line)["mwes"] if mwe["kind"] == "beast"]

    finder = (
        '[finders.beasts]\nmethod = "lexicon"\nfile = "rules/{language}/beasts.tsv"\ntag = "MWE_IP"\nkind = "beast"'
    )
    with checkout.edited({"tagsets/mwe.toml": ("[finders.idioms]", f"{finder}\n\n[finders.idioms]")}):
        with checkout.edited({"rules/hi/beasts.tsv": "expression\nनीला हाथी\n"}):
            assert tagged() == [("नीला हाथी", "MWE_IP")]
        with checkout.edited({"rules/hi/beasts.tsv": "expression\nहरा अश्व\n"}):
            assert tagged() == []
            with checkout.edited({"rules/hi/language.toml": ("equivalents = [", 'equivalents = ["अश्व घोड़ा", ')}):
                assert tagged() == [("हरा घोड़ा", "MWE_IP")]


def test_even_a_model_that_sees_names_everywhere_finds_none_in_another_script():
    name = indicmwe.MWE("MWE_NE", [(0, 3), (4, 7)])
    corpus = [indicmwe.TaggedLine(1, text, [name]) for text in ("राम लाल", "मदन पाल", "रतन राय") * 5]
    tagger = indicmwe.load(indicmwe.train(corpus, held_out=0), engine="crf")
    assert [len(found(tagger, text)) for text in ("अमर नाथ", "অমর নাথ", "Amar Nath")] == [1, 0, 0]
