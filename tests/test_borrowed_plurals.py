"""Arabic and English plurals in citation forms."""

import pytest

import indicmwe
from indicmwe.core.data import data_path
from indicmwe.language.language import load_language
from indicmwe.morphology.dictionary import read_singulars

URDU = load_language("ur")


@pytest.fixture(scope="module")
def cited():
    """The citation form of a compound that the model marks, so that no list supplies it."""
    tagger = indicmwe.load("ur", engine="crf")
    return lambda words: [mwe.lemma for mwe in tagger.tag(f"ان {words} کی بات ہے۔").mwes if mwe.text == words]


@pytest.mark.parametrize(
    ("words", "lemma"),
    [
        ("ریکارڈنگ آلات", "ریکارڈنگ آلہ"),
        ("پالیسی اہداف", "پالیسی ہدف"),
        ("پبلک اسکولز", "پبلک اسکول"),
        ("پاور پلانٹس", "پاور پلانٹ"),
        ("کمپیوٹر ٹیکنالوجیز", "کمپیوٹر ٹیکنالوجی"),
        ("محکمہ جنگلات", "محکمہ جنگلات"),
        ("پریس ریلیز", "پریس ریلیز"),
        ("میڈیکل کیمپس", "میڈیکل کیمپس"),
        ("پولیس مرکز", "پولیس مرکز"),
    ],
)
def test_only_a_head_loses_its_plural(cited, words, lemma):
    assert cited(words) == [lemma]


@pytest.mark.parametrize(("text", "lemma"), [("دل کے امراض", "دل کا مرض"), ("تعلیمی آزادی", "تعلیمی آزادی")])
def test_a_term_is_cited_in_the_singular_of_its_own_words(text, lemma):
    assert [mwe.lemma for mwe in indicmwe.load("ur", tags="term").tag(f"{text} کی بات ہے۔").mwes] == [lemma]


def test_no_listed_singular_is_a_listed_plural():
    singulars = read_singulars(data_path("rules", "ur", "plurals.tsv"), URDU)
    assert len(singulars) > 200 and singulars.keys().isdisjoint(URDU.fold(list(singulars.values())))


def test_a_plural_without_its_singular(tmp_path):
    (path := tmp_path / "plurals.tsv").write_text("plural\tsingular\nآلات\tآلہ\nاہداف\n", encoding="utf-8")
    with pytest.raises(indicmwe.InputError, match=r"plurals.tsv\D+3.*singular"):
        read_singulars(path, URDU)
