"""Terms, fixed phrases, formulas, dates and postpositions; how they are chosen; and what wins."""

from collections import Counter
from functools import cache

import pytest
from conftest import HI
from hypothesis import given
from hypothesis import strategies as st

import indicmwe
from indicmwe.core.segment import Segment
from indicmwe.core.tagset import FinderSettings
from indicmwe.finders.lexicon.bundled import bundled_entries
from indicmwe.finders.templates import TemplateFinder
from indicmwe.training.machine_labels import with_mwes_of

NEW_KINDS = "term,fixed,formula,date"
MIXED = "नमस्ते जी, राम के बावजूद 15 अगस्त 1947 को कम से कम दिल का दौरा ठीक हो गया। जन्मदिन मुबारक!"
load = cache(indicmwe.load)


def found(text, kind, **options):
    language = "ur" if any("\u0600" <= letter < "\u0700" for letter in text) else "hi"
    return [mwe for mwe in load(language, **{"tags": "all"} | options).tag(text).mwes if kind in (mwe.kind, "")]


def texts(text, kind, **options):
    return [mwe.text for mwe in found(text, kind, **options)]


@pytest.mark.parametrize(
    ("text", "kind", "tag", "words", "lemma", "gloss"),
    [
        ("उसे दिल के दौरे से बचाया।", "term", "MWE_C_N", "दिल के दौरे", "दिल का दौरा", "heart attack"),
        ("ماحولیاتی آلودگی بڑھی۔", "term", "MWE_C_ADJ", "ماحولیاتی آلودگی", "ماحولیاتی آلودگی", "pollution"),
        ("कम से कम दो लोग आए।", "fixed", "MWE_C_ADV", "कम से कम", "कम से कम", "at least"),
        ("उसने लंबे से लंबा रास्ता चुना।", "fixed", "MWE_C_ADJ", "लंबे से लंबा", "लंबे से लंबा", "most"),
        ("اچھا، خدا حافظ!", "formula", "MWE_IP", "خدا حافظ", "خدا حافظ", "goodbye"),
        ("वह १५ अगस्त, 1947 को आया।", "date", "MWE_NE", "१५ अगस्त 1947", "१५ अगस्त 1947", "15 August 1947"),
        ("وہ یکم مئی 1990ء کو آیا۔", "date", "MWE_NE", "یکم مئی 1990ء", "یکم مئی 1990ء", "1 May 1990"),
        ("यह मेरे लिए है।", "postposition", "MWE_PSP", "मेरे लिए", "के लिए", "for"),
        ("उसके बारे में सोचो।", "postposition", "MWE_PSP", "उसके बारे में", "के बारे में", "about"),
        ("وہ اس کی وجہ سے آیا۔", "postposition", "MWE_PSP", "کی وجہ سے", "کی وجہ سے", "because of"),
    ],
)
def test_each_kind(text, kind, tag, words, lemma, gloss):
    (mwe,) = found(text, kind)
    assert (mwe.tag, mwe.text, mwe.lemma) == (tag, words, lemma)
    assert gloss in mwe.gloss


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("वह बिक्री कर रहा है।", "term"),
        ("उसे चीनी मिल गई।", "term"),
        ("یہ غیر ماحولیاتی آلودگی ہے۔", "term"),
        ("वह घर से घर गया।", "fixed"),
        ("वह राम के साथ ही आया।", "fixed"),
        ("जून महीने में 45 लोग और सन् 1857", "date"),
        ("दो जून की रोटी मिली।", "date"),
        ("साल था 15। अगस्त आया।", "date"),
        ("मेरी लिए", "postposition"),
        ("वह अपने समय के कवि थे।", "postposition"),
        ("डरने की कोई बात नहीं।", "formula"),
    ],
)
def test_look_alikes(text, kind):
    assert texts(text, kind) == []


def test_a_veto_that_is_tied_to_a_place_counts_only_there():
    assert texts("राम की हार हुई तो कोई बात नहीं।", "formula") == ["कोई बात नहीं"]


def test_a_synonym_is_cited_in_its_own_words():
    assert [mwe.lemma for mwe in found("निर्दलीय प्रत्याशियों ने कहा।", "term")] == ["निर्दलीय प्रत्याशी"]


def test_only_a_users_own_terms_are_learnt_from(tmp_path):
    (path := tmp_path / "mine.tsv").write_text("expression\tkind\nनीली चाय\tterm\n", encoding="utf-8")
    tagger = indicmwe.load(engine="rules", lexicons=path)
    (segment,) = with_mwes_of(tagger, [Segment("नीली चाय से कम से कम दिल का दौरा")], lambda _: None)
    assert [mwe.spans for mwe in segment.mwes] == [[(0, 4), (5, 8)]]


def test_a_noun_that_is_spelt_as_a_verb():
    assert texts("बिक्री कर की दर बढ़ी।", "term") == ["बिक्री कर"]


@given(st.integers(0, 40), st.integers(900, 2300))
def test_only_days_and_years_join_a_month(day, year):
    words = [str(day)] * (1 <= day <= 31) + ["मई"] + [str(year)] * (1000 <= year <= 2199)
    assert texts(f"वह {day} मई {year} को आया।", "date") == [" ".join(words)] * (len(words) > 1)


def test_a_listed_expression_has_one_tag_wherever_it_is():
    lines = ["कोरोना वायरस फैल रहा है।", "यह कोरोना वायरस का लक्षण है।"]
    assert [[(mwe.tag, mwe.kind) for mwe in found(line, "")] for line in lines] == [[("MWE_C_N", "term")]] * 2


def test_a_listed_name_gives_way_to_a_longer_one():
    assert texts("वह उत्तर प्रदेश कांग्रेस समिति का सदस्य है।", "name") == ["उत्तर प्रदेश कांग्रेस समिति"]


def test_postpositions_come_only_on_request_and_change_nothing_else():
    everything = found(MIXED, "")
    assert [mwe for mwe in everything if mwe.tag != "MWE_PSP"] == found(MIXED, "", tags=()) != everything
    assert texts(MIXED, "", tags="MWE_PSP") == texts(MIXED, "", tags="postposition") == ["के बावजूद"]


def test_tags_and_without_take_kinds():
    assert texts(MIXED, "", tags="vector-verb,date") == ["15 अगस्त 1947", "हो गया"]
    assert {mwe.kind for mwe in found(MIXED, "", without="light-verb,MWE_IP")}.isdisjoint(("light-verb", "formula"))
    assert texts("रसोईघर में", "", tags="samaas") == ["रसोईघर"]
    with pytest.raises(indicmwe.InputError, match="terms.*term"):
        indicmwe.load(without="terms")


def test_a_kind_that_is_switched_off_leaves_its_words_to_the_model():
    assert [mwe.source for mwe in found(MIXED, "name", tags=(), without=NEW_KINDS) if "अगस्त" in mwe.text] == ["crf"]
    assert {mwe.kind for mwe in found(MIXED, "", tags=(), without=NEW_KINDS)}.isdisjoint(NEW_KINDS.split(","))


def test_a_users_rows_override_ours_and_may_use_our_kinds(tmp_path):
    rows = (
        "expression\tgloss\tkind\taccept\nदिल का दौरा\tMI\tterm\tyes\nकम से कम\t\t\tno\nके खाते में\tto\tpostposition\tyes\n"
    )
    (path := tmp_path / "mine.tsv").write_text(rows, encoding="utf-8")
    mwes = found("कम से कम दिल के दौरे मेरे खाते में", "", lexicons=path)
    assert [(mwe.tag, mwe.kind, mwe.gloss) for mwe in mwes] == [
        ("MWE_C_N", "term", "MI"),
        ("MWE_PSP", "postposition", "to"),
    ]


@pytest.mark.parametrize(
    ("language", "frame"), [("hi", "उसने कहा कि {} ठीक नहीं।"), ("ur", "اس نے کہا کہ {} ٹھیک نہیں۔")]
)
def test_each_entry_that_needs_no_cue_matches_itself(language, frame):
    tagger = load(language, tags="all")
    entries = [entry for entry in bundled_entries(tagger.model.language) if not entry.literal]
    lines = tagger.pipe(frame.format(entry.expression) for entry in entries)
    matched = Counter(
        e.finder for e, line in zip(entries, lines, strict=True) if e.expression in {m.lemma for m in line.mwes}
    )
    sizes = Counter(entry.finder for entry in entries)
    assert [name for name, size in sizes.items() if matched[name] < 0.99 * size] == []
    assert sizes["terms"] >= 4000 and sizes["fixed"] >= 500 and sizes["formulas"] >= 200
    assert all(entry.gloss for entry in entries)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[templates]\n"X *a" = ""', "unknown class 'X'"),
        ('[templates]\n"a b" = ""', "one item marked"),
        ('[numbers]\nDAY = "many"', "expected numbers"),
        ('[pos]\nX = "NOUN"', "NOUN"),
    ],
)
def test_a_damaged_file_of_templates(tmp_path, content, cause):
    (path := tmp_path / "bad.toml").write_text(content)
    with pytest.raises(indicmwe.InputError, match=f"bad.toml.*{cause}"):
        TemplateFinder(path, HI, FinderSettings())


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("قانون پر عمل درآمد کیا گیا۔", "عمل درآمد کرنا"),
        ("اس نے خود کشی کی۔", "خود کشی کرنا"),
        ("وہ سبک دوش ہوئے۔", "سبک دوش ہونا"),
        ("اس نے مجھے نظر انداز کیا۔", "نظر انداز کرنا"),
        ("گندم درآمد کی گئی۔", "درآمد کرنا"),
        ("घर तहस नहस हो गया।", "तहस नहस होना"),
    ],
)
def test_a_word_written_in_two_parts_is_one_host(hindi, urdu, text, whole):
    mwes = (hindi if text.endswith("।") else urdu).tag(text).mwes
    assert [mwe.lemma for mwe in mwes if mwe.kind == "light-verb"] == [whole]
