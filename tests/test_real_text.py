"""Text as it is really typed and crawled gives the MWEs of its clean form."""

import re

import pytest
from conftest import HI, ROOT, UR
from hypothesis import given
from hypothesis import strategies as st

import indicmwe
from indicmwe.core.segment import Segment
from indicmwe.language.recognition import language_of_text
from indicmwe.tokens.tokeniser import Tokeniser

LINES = [line for name in ("hindi", "urdu") for line in (ROOT / f"examples/{name}.txt").read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def tagger_for(hindi, urdu):
    return lambda text: urdu if language_of_text("".join(text)) == UR else hindi


@pytest.fixture(scope="module")
def found(tagger_for):
    return lambda text: [(mwe.tag, mwe.kind, mwe.lemma) for mwe in tagger_for(text).tag(text).mwes]


@pytest.fixture(scope="module")
def members(tagger_for):
    return lambda text: [[text[a:b] for a, b in mwe.spans] for mwe in tagger_for(text).tag(text).mwes]


@pytest.fixture(scope="module")
def sentences(tagger_for):
    return lambda text: len(tagger_for(text).analyse([Segment(text)]).sentence_bounds) - 1


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("پولیس نے چور کو گرفتار کرلیا۔", "پولیس نے چور کو گرفتار کر لیا۔"),
        ("کام شروع ہوچکاہے۔", "کام شروع ہو چکا ہے۔"),
        ("اسے گرفتار كرلِيا گیا۔", "اسے گرفتار کر لیا گیا۔"),
        ("اس نے مددکی۔", "اس نے مدد کی۔"),
        ("وہ انتظارکرتے رہے۔", "وہ انتظار کرتے رہے۔"),
        ("اس نےاعلان کیا۔", "اس نے اعلان کیا۔"),
        ("काम शुरू होगया।", "काम शुरू हो गया।"),
        ("اس نے فیصلہ\u200cکیا۔", "اس نے فیصلہ کیا۔"),
        ("उसने काम\u200bकिया।", "उसने काम किया।"),
        ("उसने\u200bकाम\u200bकि\u200bया।", "उसने काम किया।"),
        ("शि\u200bक्षा वि\u200cभाग ने कहा।", "शिक्षा विभाग ने कहा।"),
        ("शिक्&zwj;षा विभाग ने कहा।", "शिक्षा विभाग ने कहा।"),
        ("قیمت میں اضافہ ھوا۔", "قیمت میں اضافہ ہوا۔"),
        ("وہ کامیاب رھا اور فیصلھ کیا۔", "وہ کامیاب رہا اور فیصلہ کیا۔"),
        ("وبا کی روک ت\u0647ام ضروری ہے۔", "وبا کی روک تھام ضروری ہے۔"),
        ("اس نے فیصل\u0647 کیا اور قدم اٹ\u0647ایا۔", "اس نے فیصلہ کیا اور قدم اٹھایا۔"),
        ("یہ میرا نقطہء نظر ہے۔", "یہ میرا نقطۂ نظر ہے۔"),
        ("یہ میرا نقطہءنظر ہے۔", "یہ میرا نقطۂ نظر ہے۔"),
        ("وزیرِاعظم نے کہا۔", "وزیرِ اعظم نے کہا۔"),
        ("یہ میرا نقطۂنظر ہے۔", "یہ میرا نقطۂ نظر ہے۔"),
        ("وہ پی۔ ٹی۔ وی۔ میں ملازم ہے۔", "وہ پی۔ٹی۔وی۔ میں ملازم ہے۔"),
        ("प्रो० शर्मा म०प्र० में रहते हैं।", "प्रो॰ शर्मा म॰प्र॰ में रहते हैं।"),
        ("प्रो0 शर्मा म0प्र0 में रहते हैं।", "प्रो॰ शर्मा म॰प्र॰ में रहते हैं।"),
        ("उसे बहुत दु:ख हुआ।", "उसे बहुत दुःख हुआ।"),
        ("कृपया <b>सेव</b> करें।", "कृपया सेव करें।"),
        ('कृपया <a href="x y" id=z>सेव</a> करें।', "कृपया सेव करें।"),
        ("वह उत्तर&nbsp;प्रदेश गया।", "वह उत्तर प्रदेश गया।"),
        ("उसने कहा &quot;काम किया&quot; &#124; फिर सो गया", 'उसने कहा "काम किया" | फिर सो गया'),
        ("मुझे सर @-@ दर्द है।", "मुझे सर-दर्द है।"),
        ("उसने मदद 🙏 की।", "उसने मदद की।"),
    ],
)
def test_same_as_the_clean_spelling(found, typed, clean):
    assert found(typed) == found(clean) != []


@pytest.mark.parametrize(
    "span",
    [
        *["<b>", "</b>", "<br/>", "<br />", '<a href="x y">', "<unk>", "&lt; unk &gt;", "<!-- a b -->", "[b]", "<1>"],
        *["%s", "%1$s", "%(name)d", "%.2f", "%1", "{action}", "{0}", "${n}", "{{ user.name }}", "$NAME", "__ph1__"],
        *["&nbsp;", "&quot;", "&#124;", "&#x27;", "&amp;quot;", "& nbsp ;", "@-@", "@,@"],
        *["https://example.org/wiki/मध्य-प्रदेश", "example.gov.in/forms/list", "www.abc.in", "a@b.in", "a.in/x_(y)"],
        *["👩\u200d🍳", "👍🏽", "🇮🇳", "❤️", "#साफ़_पानी", "@abc_k", "21-03-2019", "2-1", "+91-98765-43210", "2004–05"],
    ],
)
def test_a_protected_span_is_one_token_and_never_a_member(hindi, members, span):
    for text in (f"कृपया {span} करें।", f"राम {span} सिंह ने कहा", f"वह ({span}), गया", f"{span} {span}"):
        assert span in hindi.tag(text).tokens
        assert set(sum(members(text), [])) <= {"कृपया", "करें", "राम", "सिंह"}


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("50%s 5% से", "50 % s 5 % से"),
        ("a < b और c > d", "a < b और c > d"),
        ("{यह वाक्य है}", "{ यह वाक्य है }"),
        ("AT&T, $5, C#", "AT&T , $ 5 , C #"),
        ("नाम: राम नाम:राम", "नाम : राम नाम : राम"),
        ("अत: नि:शुल्क मुख्यत:", "अत: नि:शुल्क मुख्यत:"),
        ("कल05 लोग", "कल 05 लोग"),
        ("قیمت 7۔5 تھی", "قیمت 7۔5 تھی"),
    ],
)
def test_what_only_looks_like_one(tagger_for, text, tokens):
    assert tagger_for(text).tag(text).tokens == tokens.split()


@pytest.mark.parametrize(
    "word",
    ["کردار", "آبادی", "امریکی", "مردوں", "پردوں", "کھولیں", "ہولی", "سمجھانے", "چارپائی", "پروانے", "بےمثال", "ہوگا"],
)
def test_a_real_word_is_not_cut(urdu, word):
    assert urdu.tag(word).tokens == [word]


def test_letters_that_differ_still_do(urdu):
    assert urdu.analyse([Segment("کہا کھا پہل پھل بہرا")]).keys() == ["کہا", "کھا", "پہل", "پھل", "بہرا"]


def test_spans_point_into_a_typed_word(members):
    assert members("اسے گرفتار کرلِیا۔") == [["گرفتار", "کر"], ["کر", "لِیا"]]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("وہ پی۔ ٹی۔ وی۔ میں ملازم ہے۔", 1),
        ("یہ ٹی وی۔ وہ ریڈیو۔", 2),
        ("وہ گھر آئی۔ بی بی نے دیکھا۔", 2),
        ("मैंने कॉफ़ी पी. मोहन सो गया.", 2),
        ("नमस्ते वर्मा जी. मोहन सो गया.", 2),
        ("वित्त मंत्री पी. चिदंबरम आए.", 1),
        ("उसने पी. सिंह और खिलाड़ी पी. वी. सिंधु को देखा.", 1),
        ("वह गया।</b> हम आए।😀", 2),
    ],
)
def test_sentences(sentences, text, count):
    assert sentences(text) == count


def test_a_verb_before_a_stop_is_in_no_name(members):
    assert not any("मोहन" in words for words in members("मैंने कॉफ़ी पी. मोहन सो गया."))


@pytest.mark.parametrize("text", ["उसने प ् रयास किया ।", "उसने जवाब द िया।", "उसने ज ़ ोर दिया।"])
def test_no_fragment_is_a_member(hindi, members, text):
    assert set(sum(members(text), [])) <= {"उसने", "जवाब", "किया", "दिया"}
    assert hindi.analyse([Segment("ठीक है", 1), Segment(text, 2)]).broken_lines() == [2]


def test_given_tokens_are_seen_without_their_markup_and_with_their_marks_apart(hindi, found):
    clean = found(["उसने", "कहा", ",", "काम", "किया", "।"])
    assert (
        found(["उसने", "कहा,", "काम", "किया।"]) == found(["उसने", "कहा", ",", "<b>", "काम", "</b>", "किया", "।"]) == clean
    )
    assert clean == [("MWE_C_N", "light-verb", "काम करना")]
    tagged = Segment.of_words(["<b>", "उसने", "काम", "किया।"])
    tagged.tags = ["SYM", "PRP", "NNP", "VM"]
    batch = hindi.analyse([tagged])
    assert [batch.language.pos.tags[pos] for pos in batch.pos] == tagged.tags


def test_a_lexicon_entry_is_read_as_text_is(tmp_path):
    (lexicon := tmp_path / "mine.tsv").write_text("نیلا کردینا\tMWE_IP\nھرا پتھر\tMWE_C_N\n", encoding="utf-8")
    line = indicmwe.load("ur", engine="crf", lexicons=lexicon).tag("اس نے ہرا پتھر نیلا کردیا۔")
    assert [mwe.text for mwe in line.mwes if mwe.source == "lexicon"] == ["ہرا پتھر", "نیلا کردیا"]


WRAPS = [("<b>", "</b>"), ('<a href="a b">', "</a>"), ("**", "**"), ("[i]", "[/i]"), ("<x/> ", ""), ("", "😀")]


@given(st.sampled_from(LINES), st.data())
def test_wrapping_words_in_markup_changes_no_mwe(found, line, data):
    def wrap(word):
        before, after = data.draw(st.sampled_from([("", ""), *WRAPS]))
        return before + word[0] + after

    assert found(re.sub(r"(?<![^\s-])[^\s।،۔؟?,.-]+(?![^\s।،؟?,-])", wrap, line)) == found(line)


SWAPS = [
    (" ", "&nbsp;"),
    (" ", " \u200f"),
    ("।", "&#124;"),
    ("-", " @-@ "),
    ("ँ", "ं"),
    ("़", ""),
    ("ک", "ك"),
    ("ی", "ي"),
    ("[ہھ]", "ه"),
    (r"\bہ", "ھ"),
    (r"(?<=\bکر) (?=دیا|لیا|رہی|رہا)", ""),
    (r"(?<=\bہو) (?=گیا|گئے|گئی)", ""),
]


@given(st.sampled_from(LINES), st.lists(st.sampled_from(SWAPS), max_size=3))
def test_swapping_spellings_changes_no_mwe(found, line, swaps):
    def as_keys(mwes):
        return [(tag, kind, language_of_text(line).fold([lemma])) for tag, kind, lemma in mwes]

    typed = line
    for clean, other in dict(swaps[::-1]).items():
        typed = re.sub(clean + "(?!@)" if clean != " " else "(?<!@) (?!@)", other, typed)
    assert as_keys(found(typed)) == as_keys(found(line))


PIECES = [
    "<b",
    ">",
    " ",
    '"',
    "&",
    "nbsp;",
    "@-@",
    "{",
    "}",
    "%s",
    "کر",
    "لیا",
    "پی۔",
    "\u200c",
    "काम",
    "ि",
    ":",
    "0",
    "पी.",
    "\n",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=4), st.booleans())
def test_tokens_are_the_users_characters_whatever_comes(hindi, urdu, lines, is_urdu):
    batch = (urdu if is_urdu else hindi).annotate([Segment(line) for line in lines])
    assert [batch.text[start:end] for start, end in zip(batch.starts, batch.ends, strict=True)] == batch.words()
    assert re.sub(r"[\s\u200c]", "", "".join(batch.words())) == re.sub(r"[\s\u200c]", "", "".join(lines))


@pytest.mark.parametrize("unit", ["<a ", "{", "&", "a.", "1-", "@", "کر", "کے\u200c", "ه", "क:", "پی۔ ", "http://a/("])
def test_a_long_run_of_anything_is_tagged(tagger_for, unit):
    line = tagger_for(unit).tag(unit * 5000)
    assert "".join(line.tokens).replace("\u200c", "") == unit.replace("\u200c", "").strip() * 5000


def test_without_a_model_only_the_lists_decide():
    assert Tokeniser(UR).batch([Segment("مددکی کرلیا")]).words() == ["مددکی", "کر", "لیا"]
    assert Tokeniser(HI).batch([Segment("काम\u200bकिया")]).words() == ["काम\u200bकिया"]


@pytest.mark.parametrize(
    "text",
    [
        *["कृपया %s करें।", "आज {action} करें।", "राम {name} मोहन आए।", "वह धीरे %d धीरे चला।"],
        *["<p>वह आया धीरे</p><p>धीरे चलो</p>", '<li>उत्तर</li><li class="a">प्रदेश</li>', "<td>काम</td><td>किया</td>"],
    ],
)
def test_words_that_a_placeholder_or_a_block_parts_are_no_neighbours(found, text):
    assert found(text) == []


def test_a_light_verb_may_have_a_placeholder_in_its_gap(found):
    assert found("उसने काम {n} किया।") == found("उसने {0}काम{1} किया।") == found("<p>उसने काम किया।</p>") != []
