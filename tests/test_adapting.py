import json
from dataclasses import replace

import pytest
from conftest import ROOT

import indicmwe
from indicmwe.cli.info import held_out_summary
from indicmwe.readers.input_file import ReadOptions
from indicmwe.training.corpus import Corpus
from indicmwe.training.fit import Recipe, fit_model
from indicmwe.training.inputs import Inputs

CORPUS = ROOT / "examples" / "hindi.cupt"
LINES = ["उसने नई दिल्ली में मेरी मदद की ।", "राम ने किताब पढ़ ली ।", "उन्होंने कोई फ़ैसला नहीं किया ।"]


def found(model, line):
    return {(mwe.tag, mwe.text) for mwe in indicmwe.load(model, engine="crf").tag(line.split()).mwes}


def cupt(path, *sentences):
    """Each sentence is its words and their marks."""
    rows = [
        "".join(f"{n}\t{word}" + "\t_" * 8 + f"\t{mark}\n" for n, (word, mark) in enumerate(pairs, 1)) + "\n"
        for pairs in (zip(words.split(), marks.split(), strict=True) for words, marks in sentences)
    ]
    path.write_text("".join(rows), encoding="utf-8")
    return path


def test_what_the_corpus_lacks_is_kept():
    segments = Inputs(ReadOptions()).annotated([CORPUS])[0].segments
    plain = [s for s in segments if {mwe.tag for mwe in s.mwes} <= {"MWE_C_N"}]
    base = indicmwe.load("hi").model
    adapted = fit_model([Corpus("plain", plain)], Recipe("hi", base=base, held_out=0))
    assert [found(adapted, line) for line in LINES] == [found(base, line) for line in LINES]
    assert {"MWE_NE", "MWE_C_V"} <= {tag for line in LINES for tag, _ in found(adapted, line)}
    assert len(adapted.mwe_crfs) == 1 and adapted.mwe_crfs[0].templates == base.mwe_crfs[0].templates
    assert adapted.card["tags"] == base.card["tags"]


def test_a_correction_is_learnt_and_a_new_tag_joins_the_old(tmp_path):
    corrected = [("राम ने नीली किताब पढ़ ली ।", "* * 1:MWE_IP 1 2:MWE_C_V 2 *")] * 4
    adapted = indicmwe.train(cupt(tmp_path / "a.cupt", *corrected), base="hi", held_out=0)
    assert ("MWE_IP", "नीली किताब") in found(adapted, "सीता ने नीली किताब पढ़ी ।")
    assert found(adapted, LINES[0]) == found("hi", LINES[0])


@pytest.mark.parametrize(
    ("marks", "is_kept"),
    [("* 1:MWE_NE 1 * * _ _ *", True), ("_ 1:MWE_NE 1 _ _ _ _ _", True), ("* 1:MWE_NE 1 * * * * *", False)],
)
def test_what_nobody_decided_is_no_negative(tmp_path, marks, is_kept):
    adapted = indicmwe.train(cupt(tmp_path / "a.cupt", *[(LINES[0], marks)] * 40), base="hi", held_out=0)
    assert (("MWE_C_N", "मदद की") in found(adapted, LINES[0])) == is_kept


@pytest.mark.parametrize(
    ("marks", "is_right"),
    [("* 1:MWE_NE 1 * * _ _ *", True), ("_ 1:MWE_NE 1 _ _ _ _ _", False), ("* 1:MWE_NE 1 * * * * *", False)],
)
def test_nor_is_it_an_error(tmp_path, marks, is_right):
    result = indicmwe.evaluate(cupt(tmp_path / "a.cupt", (LINES[0], marks)), model="hi")
    assert (result.f1 == 100) == (not any(result.as_dict()["errors"].values())) == is_right


@pytest.mark.parametrize(("row", "is_kept"), [("", True), ("मदद करना\tMWE_C_N\tno\n", False)])
def test_a_list_teaches_only_what_it_says(tmp_path, row, is_kept):
    (tmp_path / "text.txt").write_text(f"{LINES[0]}\n" * 40, encoding="utf-8")
    (tmp_path / "list.tsv").write_text(f"expression\ttag\taccept\nनई दिल्ली\tMWE_NE\tyes\n{row}", encoding="utf-8")
    adapted = indicmwe.train(tmp_path / "text.txt", base="hi", lexicons=tmp_path / "list.tsv")
    assert (("MWE_C_N", "मदद की") in found(adapted, LINES[0])) == is_kept


@pytest.mark.parametrize("is_worse", [True, False])
def test_the_base_is_scored_too(cli, tmp_path, is_worse):
    right, wrong = (LINES[0], "* 1:MWE_NE 1 * * 2:MWE_C_N 2 *"), (LINES[0], "* 1:MWE_NE 1 * * * * *")
    corpus = cupt(tmp_path / "a.cupt", *([wrong if is_worse else right] * 9 + [right]) * 4)
    result = cli("train", corpus, "--base", "hi", "-o", "model")
    assert "the base: P 100.0, R 100.0, F1 100.0" in result.stderr
    assert ("worse than its base" in result.stderr) == is_worse


@pytest.mark.parametrize(
    "fixture", sorted((ROOT / "tests" / "fixtures").glob("format-?.model")), ids=lambda path: path.name
)
def test_a_stored_model_can_be_adapted(fixture):
    base = indicmwe.load(fixture).model
    corpus = Inputs(ReadOptions()).annotated(
        [ROOT / "examples" / {"hi": "hindi.cupt", "ur": "urdu.cupt"}[base.language.code]]
    )[0]
    adapted = fit_model([replace(corpus, segments=corpus.segments[:40])], Recipe(base.language.code, base=base))
    assert len(adapted.mwe_crfs) == len(base.mwe_crfs)
    assert adapted.card["held_out"]["f1"] >= adapted.card["held_out"]["base"]["f1"] - 10


IDIOM = ("वह सबकी आँख का तारा है ।", "* * 1:MWE_IP 1 1 * *")
PARTLY = (LINES[0], "* 1:MWE_NE 1 * * _ _ *")


def hybrid(model, line, **options):
    return {(mwe.tag, mwe.text) for mwe in indicmwe.load(model, **options).tag(line.split()).mwes}


def test_a_corpus_of_idioms_alone_is_no_inventory_of_its_own(tmp_path):
    corpus = cupt(tmp_path / "a.cupt", ("राम ने नीली किताब देखी ।", "* * 1:MWE_IP 1 * *"))
    assert found(indicmwe.train(corpus, base="hi"), LINES[0]) == found("hi", LINES[0])


def test_what_the_lists_find_is_neither_learnt_nor_scored(tmp_path):
    corpus = cupt(tmp_path / "a.cupt", *[IDIOM] * 11, *[PARTLY] * 9)
    adapted = indicmwe.train(corpus, base="hi")
    assert "MWE_IP" not in adapted.card["tags"]
    assert adapted.card["held_out"]["base"]["f1"] == 100
    assert ("MWE_IP", "आँख का तारा") in hybrid(adapted, IDIOM[0])


def test_a_tag_that_is_added_to_ours_leaves_the_lists_on(tmp_path):
    own = ("राम ने नीली गोली खा ली ।", "* * 1:DRUG 1 2:MWE_C_V 2 *")
    indicmwe.train(cupt(tmp_path / "a.cupt", *[own] * 4), base="hi", held_out=0).save(tmp_path / "a.model")
    again = indicmwe.train(cupt(tmp_path / "b.cupt", PARTLY), base=tmp_path / "a.model")
    for model in tmp_path / "a.model", again:
        assert hybrid(model, own[0], tags="DRUG") == {("DRUG", "नीली गोली")}
        assert ("MWE_IP", "आँख का तारा") in hybrid(model, IDIOM[0])


def test_a_corpus_whose_every_mwe_was_deleted_teaches_that(tmp_path):
    corpus = cupt(tmp_path / "a.cupt", *[("उसने मेरी मदद की ।", "* * * * *")] * 40)
    adapted = indicmwe.train(corpus, base="hi")
    assert not found(adapted, "उसने मेरी मदद की ।")
    assert found(adapted, LINES[1]) == found("hi", LINES[1])
    for plain, options in (corpus, {}), (ROOT / "examples" / "hindi.txt", {"base": "hi"}):
        with pytest.raises(indicmwe.InputError, match="no annotated MWEs"):
            indicmwe.train(plain, **options)


def test_scores_are_taken_on_what_the_base_has_not_learnt_or_else_say_so(tmp_path):
    sentences = list(indicmwe.read(CORPUS))
    first = indicmwe.train(sentences[:40], base="hi", held_out=0)
    scores = indicmwe.train(sentences, base=first).card["held_out"]
    assert (scores["sentences"], scores["base"]["learnt"]) == (2, 0)
    assert "the base had learnt 4 of those" in held_out_summary(
        indicmwe.train(sentences[:40], base=first).card["held_out"]
    )


def test_the_same_features_are_added_once(tmp_path):
    corpus = cupt(tmp_path / "a.cupt", PARTLY)
    first = indicmwe.train(corpus, base="hi", features="type1")
    second = indicmwe.train(corpus, base=first, features="type1")
    assert second.mwe_crfs[-1].templates == first.mwe_crfs[-1].templates
    assert indicmwe.train(corpus, base=first).card["features"].endswith(" + type1")


def test_a_list_does_not_wipe_out_the_corrections(tmp_path):
    corpus = cupt(tmp_path / "a.cupt", *[(LINES[0], "* 1:MWE_NE 1 * * * * *")] * 40)
    (tmp_path / "list.txt").write_text("नई दिल्ली\n", encoding="utf-8")
    adapted = indicmwe.train(corpus, base="hi", lexicons=tmp_path / "list.txt", held_out=0)
    assert found(adapted, LINES[0]) == {("MWE_NE", "नई दिल्ली")}


def test_each_file_decides_for_itself_what_an_underscore_is(tmp_path):
    files = [cupt(tmp_path / "a.cupt", (LINES[0], "_ 1:MWE_NE 1 _ _ _ _ _")), cupt(tmp_path / "b.cupt", PARTLY)]
    assert [bool(corpus.segments[0].undecided) for corpus in Inputs(ReadOptions()).annotated(files)] == [False, True]


def marks_in(path):
    return " ".join(row.rpartition("\t")[2] for row in path.read_text(encoding="utf-8").split("\n") if "\t" in row)


@pytest.mark.parametrize("name", ["b.cupt", "b.conllu"])
def test_undecided_words_survive_a_conversion(tmp_path, name):
    sentences = PARTLY, (LINES[0], "_ 1:MWE_NE 1 _ _ _ _ _"), (LINES[1], "_ _ _ _ _ _"), IDIOM
    indicmwe.write(indicmwe.read(cupt(tmp_path / "a.cupt", *sentences)), tmp_path / name)
    indicmwe.write(indicmwe.read(tmp_path / name), tmp_path / "c.cupt")
    assert marks_in(tmp_path / "c.cupt") == marks_in(tmp_path / "a.cupt")


def test_or_else_their_loss_is_told(cli, tmp_path, hindi):
    corpus = cupt(tmp_path / "a.cupt", IDIOM, PARTLY, (LINES[1], "_ _ _ _ _ _"))
    assert "a.cupt:9: 2 lines with undecided words" in cli("convert", corpus, "--to", "jsonl").stderr
    tasks = json.loads(cli("convert", corpus, "--to", "label-studio").stdout)
    assert [bool(task.get("annotations")) for task in tasks] == [True, False, False]
    indicmwe.write(hindi.pipe(indicmwe.read(corpus)), tmp_path / "tagged.cupt")
    assert "_" not in marks_in(tmp_path / "tagged.cupt").split()
