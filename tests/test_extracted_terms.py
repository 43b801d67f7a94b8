from dataclasses import replace

import pytest
from conftest import ROOT

import indicmwe
from indicmwe.core.errors import InputError
from indicmwe.crf.word_facts import COUNT, WordFacts
from indicmwe.model.file import load_model


@pytest.fixture
def extract(tmp_path):
    """From POS-tagged phrases, each with the number of times that it occurs; gives the rows by expression."""

    def call(phrases, **options):
        lines = "".join(f"{phrase} ,/SYM\n" * times for phrase, times in phrases.items())
        (tmp_path / "in.txt").write_text(lines, encoding="utf-8")
        return {row["expression"]: row for row in indicmwe.extract(tmp_path / "in.txt", **options)}

    return call


def test_what_is_rare_in_general_language_comes_first(extract):
    model, phrases = load_model("hi"), {"ताँबा/NN तार/NN": 6, "रेशम/NN कीट/NN": 6}
    for common, rare in ("ताँबा तार", "रेशम कीट"), ("रेशम कीट", "ताँबा तार"):
        counts = dict.fromkeys(model.language.fold(common.split()), 5000)
        counted = replace(model, facts=WordFacts.of({COUNT: counts}))
        rows = extract(phrases, model=counted, everything=True)
        assert list(rows) == [rare, common] and rows[rare]["term_score"] > 3 * rows[common]["term_score"]


@pytest.mark.parametrize("has_facts", [True, False])
def test_a_term_comes_before_commoner_verbs_and_vague_phrases(extract, has_facts):
    model = load_model("hi") if has_facts else replace(load_model("hi"), facts=WordFacts())
    phrases = {"कर/VM दिया/VAUX": 20, "काम/NN किया/VM": 20, "विभिन्न/JJ प्रकार/NN": 20, "विद्युत/JJ अपघटन/NN": 6}
    assert next(iter(extract(phrases, model=model))) == "विद्युत अपघटन"
    assert next(iter(extract(phrases, model=model, sort="count"))) != "विद्युत अपघटन"


@pytest.mark.parametrize(
    "phrase",
    [
        "उच्च/JJ विभव/NN प्रवणता/NN",
        "ध्वनि/NN की/PSP अनुनादी/JJ आवृत्ति/NN",
        "عرض/NN و/CC طول/NN",
        "کالج/NNP آف/PSP فزکس/NNP",
        "وزارت/NNP جنگلاتی/JJ",
    ],
)
def test_longer_terms_are_listed_whole_and_only_by_the_ranker(extract, phrase):
    phrases = {phrase: 8, "ریل/NN گھر/NN" if "\u0600" < phrase < "\u0700" else "रेल/NN घर/NN": 1}
    whole = " ".join(token.partition("/")[0] for token in phrase.split())
    found = {row["variants"]: row for row in extract(phrases).values()}
    assert found[whole]["count"] == 8
    assert all(part == whole or part not in whole or row["tagged_share"] >= 0.5 for part, row in found.items())
    assert whole not in [row["variants"] for row in extract(phrases, method="dice").values()]


def test_a_part_stays_if_it_also_occurs_alone_but_never_if_it_ends_in_a_link(extract):
    phrases = {"उच्च/JJ विभव/NN प्रवणता/NN": 8}
    assert "उच्च विभव" not in extract(phrases) and "उच्च विभव" in extract(phrases, everything=True)
    assert "उच्च विभव" in extract(phrases | {"उच्च/JJ विभव/NN": 8})
    colleges = {f"کالج/NNP آف/NNP {subject}/NNP": 3 for subject in ("فزکس", "میوزک", "لا")}
    assert "کالج آف" not in extract(colleges) and "کالج آف" in extract(colleges, everything=True)


def test_the_tagged_share_is_how_often_tag_marks_the_row(hindi):
    path = ROOT / "examples/hindi.txt"
    marked = [mwe.lemma for line in hindi.pipe(indicmwe.read(path)) for mwe in line.mwes]
    rows = [row for row in indicmwe.extract(path, everything=True) if row["pattern"] in ("noun-verb", "name")]
    assert {0, 1} <= {row["tagged_share"] for row in rows}
    assert all(round(row["tagged_share"] * row["count"]) == marked.count(row["expression"]) for row in rows)


def test_tags_and_kinds_choose_rows_before_the_top_is_cut(extract):
    phrases = {"कर/VM दिया/VAUX": 9, "मदद/NN की/VM": 5, "नगर/NN निगम/NN": 7}
    assert list(extract(phrases, tags="MWE_C_V", top=1)) == ["कर देना"]
    assert list(extract(phrases, tags="term")) == ["नगर निगम"]
    assert list(extract(phrases, without="term,vector-verb")) == ["मदद करना"]
    with pytest.raises(InputError, match="MWE_NE"):
        extract(phrases, tags="MWE_N")
