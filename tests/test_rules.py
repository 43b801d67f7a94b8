import pickle
import re

import numpy as np
import pytest
from conftest import HI
from hypothesis import given
from hypothesis import strategies as st

from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.finders.rules.file import bundled_rules, parse_rule, read_rules
from indicmwe.finders.rules.finder import RuleMatcher
from indicmwe.language.language import load_language
from indicmwe.morphology.analyser import set_pos
from indicmwe.morphology.lemmatiser import Lemmatiser
from indicmwe.tokens.tokeniser import Tokeniser
from indicmwe.tokens.vocabulary import Readings


def hindi_rule(text):
    return parse_rule(text, HI)


def tagged(*sentences):
    pairs = [[token.rsplit("/", 1) for token in sentence.split()] for sentence in sentences]
    batch = Tokeniser(HI).batch([Segment.of_words([word for word, _ in row]) for row in pairs])
    pos = np.array([HI.pos.ids[tag] for row in pairs for _, tag in row], np.int64)
    set_pos(batch, pos, Readings(batch.vocabulary, Lemmatiser(HI, {}), len(HI.pos)))
    return batch


def found(pattern, *sentences):
    batch = tagged(*sentences)
    table = RuleMatcher([hindi_rule(f"r MWE_C_N = {pattern}")]).find(batch)
    return [" ".join(batch.words()[i] for i in members) for members in table.member_lists()]


@pytest.mark.parametrize(
    ("pattern", "sentence", "expected"),
    [
        ("NN NN", "रेल/NN मंत्री/NN आए/VM", ["रेल मंत्री"]),
        ("noun{2,3}", "क/NN ख/NNP ग/NN", ["क ख", "क ख ग", "ख ग"]),
        ("JJ? NN VM", "बड़ा/JJ काम/NN किया/VM", ["बड़ा काम किया", "काम किया"]),
        ("NN [NEG|RP]{0,2} <करना>", "काम/NN भी/RP नहीं/NEG किया/VM", ["काम किया"]),
        ("NN [any]{0,1} VM", "काम/NN भी/RP नहीं/NEG किया/VM", []),
        ('"ज़ोर" VM', "जोर/NN दिया/VM", ["जोर दिया"]),
        ("NN VM & !@copulas", "घर/NN है/VM काम/NN किया/VM", ["काम किया"]),
        ("stem @vector_verbs", "कर/VM दिया/VAUX किया/VM गया/VAUX कर/NN दिया/VM", ["कर दिया"]),
        ("[PSP] NN NN", "क/NN ख/NN में/PSP ग/NN घ/NN", ["ग घ"]),
        ("NN NN", "माता/NN -/SYM पिता/NN", ["माता - पिता"]),
        ("NN [any] VM", "क/NN -/SYM ख/JJ किया/VM", ["क किया"]),
        ("NN NN", "क/NN -/SYM -/SYM ख/NN", []),
        ("NN [any]{0,2} NN", "क/NN ,/SYM ख/NN", []),
        ("any any", "क/NN www.abc.in/NN ख/NN a@b.in/NN ग/NN", []),
    ],
)
def test_patterns(pattern, sentence, expected):
    assert found(pattern, sentence) == expected


def test_no_match_crosses_a_sentence():
    assert found("NN NN", "क/NN -/SYM", "ख/NN", "", "ग/NN") == found("NN NN") == []


def test_the_first_rule_labels_a_match():
    rules = [hindi_rule("a MWE_NE place = NNP NNP"), hindi_rule("b MWE_C_N = noun noun")]
    table = RuleMatcher(pickle.loads(pickle.dumps(rules))).find(tagged("क/NNP ख/NNP ग/NN"))
    assert [label[:3] for label in table.labels] == [("MWE_NE", "rule", "place"), ("MWE_C_N", "rule", "")]


LETTERS = {"NN": "n", "JJ": "j", "VM": "v", "any": "[njv]"}


@given(
    st.lists(st.tuples(st.sampled_from(list(LETTERS)), st.sampled_from(["", "?", "{1,2}"])), max_size=3),
    st.lists(st.sampled_from(["NN", "JJ", "VM", "SYM"]), max_size=12),
)
def test_matches_agree_with_regular_expressions(items, tags):
    items = [*items, ("NN", "")]
    rule = hindi_rule("r MWE_C_N = " + " ".join(test + times for test, times in items))
    table = RuleMatcher([rule]).find(tagged(" ".join(",/SYM" if tag == "SYM" else f"क/{tag}" for tag in tags)))
    pattern = re.compile("".join(LETTERS[test] + times for test, times in items))
    text = "".join(LETTERS.get(tag, ",") for tag in tags)
    spans = [(i, j) for i in range(len(text)) for j in range(i + 1, len(text) + 1) if pattern.fullmatch(text, i, j)]
    assert table.member_lists() == [list(range(*span)) for span in spans]


@given(st.text('NVM[]{}?|&!<>"@,0129 क', max_size=14))
def test_any_pattern_is_read_or_refused(pattern):
    try:
        assert hindi_rule(f"r MWE_C_N = {pattern}").shapes()
    except InputError as error:
        assert error.cause.startswith(("expected", "unknown"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("NN NN", "NAME TAG = ITEMS"),
        ("r MWE_X = NN NN", "choose from MWE_C_N"),
        ("r MWE_C_N = NN NOUN", "POS tag.*found 'NOUN'"),
        ("r MWE_C_N = NN [any", "an item such as"),
        ("r MWE_C_N = NN{3,1}", "LEAST"),
        ("r MWE_C_N = NN? [VM]", "neither optional"),
        ("r MWE_C_N = NN [any]{0,99} VM", "at most 20 words"),
        ('r MWE_C_N = NN "-" NN', "one word"),
        ("r MWE_C_N = NN @verbs", "vector_verbs"),
        ("r MWE_C_N = NN" + " JJ?" * 15, "word sequences"),
    ],
)
def test_a_malformed_rule_gives_file_line_and_cause(tmp_path, line, cause):
    path = tmp_path / "my.rules"
    path.write_text(f"# mine\n\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"my.rules:3: .*{cause}"):
        read_rules(path, HI)


def test_a_file_as_an_editor_saves_it(tmp_path):
    path = tmp_path / "my.rules"
    path.write_bytes("# mine\rr\tMWE_C_N=“काम” VM | VAUX  # note\r\n".encode("utf-16"))
    assert read_rules(path, HI) == [hindi_rule('r MWE_C_N = "काम" VM|VAUX')._replace(source=str(path), line=2)]


@pytest.mark.parametrize("language", ["hi", "ur"])
def test_the_papers_patterns_tag_by_the_first_word(language):
    table = RuleMatcher(bundled_rules(load_language(language))).find(tagged("अ/RB ब/NN ,/SYM क/JJ ख/NN ग/VM घ/VAUX"))
    assert [label.tag for label in table.labels] == ["MWE_C_ADV", "MWE_C_ADJ", "MWE_C_N", "MWE_C_V"]
