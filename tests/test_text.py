import unicodedata

import pytest
from conftest import HI, UR
from hypothesis import given
from hypothesis import strategies as st

from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.language.recognition import check_language, language_of_text
from indicmwe.tokens.tokeniser import Tokeniser

TRICKY = "काम ने़्ाि ।॥|.,-–\"'?!:३3aZ@/ کامےںِ۔؟ـ\u200d\u200f\u2028\x85\x0c\t\x00॰😀"


def sentences(text):
    batch = Tokeniser(language_of_text(text)).batch([Segment(text)])
    words, bounds = batch.words(), batch.sentence_bounds.tolist()
    return [" ".join(words[start:end]) for start, end in zip(bounds, bounds[1:], strict=False)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("आज हम डॉ. वर्मा और श्री. शर्मा से मिले.", ["आज हम डॉ. वर्मा और श्री. शर्मा से मिले ."]),
        ("हम डॉ॰ वर्मा से मिले।", ["हम डॉ॰ वर्मा से मिले ।"]),
        ("वह घर में है. हम गए.", ["वह घर में है .", "हम गए ."]),
        ("दो कि.मी. और ए.के.सिंह", ["दो कि. मी. और ए. के. सिंह"]),
        ("ایم۔اے۔ کا طالب علم", ["ایم۔ اے۔ کا طالب علم"]),
        ('उसने कहा, "चलो।" हम गए।', ['उसने कहा , " चलो । "', "हम गए ।"]),
        ('वह रुका। "चलो" उसने कहा।', ["वह रुका ।", '" चलो " उसने कहा ।']),
        ("साल था 2020। फिर हम गए।", ["साल था 2020 ।", "फिर हम गए ।"]),
        ("3.5 ३.५ 1, 2, 3 1,000", ["3.5 ३.५ 1 , 2 , 3 1,000"]),
        ("वह आया| हम गए|", ["वह आया |", "हम गए |"]),
        ("नाम: राम", ["नाम : राम"]),
        ("وہ آیا۔ہم گئے۔", ["وہ آیا ۔", "ہم گئے ۔"]),
        ("کیا تم نے کام کیا؟", ["کیا تم نے کام کیا ؟"]),
        ("کل5لوگ", ["کل 5 لوگ"]),
        ("शिक्\u200dषा विभाग", ["शिक्\u200dषा विभाग"]),
        (
            "www.abc.in, a@b.in (COVID-19) https://a.in/x?y=1.",
            ["www.abc.in , a@b.in ( COVID-19 ) https://a.in/x?y=1 ."],
        ),
        ("\u200fکام \u200f", ["کام"]),
        ("क्या?! हाँ", ["क्या ? !", "हाँ"]),
        ("एक\nदो", ["एक", "दो"]),
        ("", []),
    ],
)
def test_tokens_and_sentences(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        ["کام", "\u0643ام", "کـــام", "\u200fکام", "\ufedb\ufe8e\ufee1"],
        ["کیا", "\u0643\u064aا", "کِیا"],
        ["میں", "مےں"],
        ["دینا", "دےنا"],
        ["لیے", "لئے", "لیئے"],
        ["\u095bोर", "ज\u093cोर", "जोर"],
        ["आँख", "आंख", "अ\u093eंख"],
        ["हिन्दी", "हिंदी"],
        ["गयी", "गई"],
        ["शिक्षा", "शिक्\u200dषा"],
        ["डॉ.", "डॉ॰", "डॉ"],
        ["।", "|", "۔"],
        ["-", "–", "‐"],
        ["25", "२५", "۲۵"],
    ],
)
def test_spellings_share_a_key(spellings):
    assert len(set(language_of_text("".join(spellings)).fold(spellings))) == 1


@pytest.mark.parametrize("pair", [("کہا", "کھا"), ("کے", "کی"), ("کیے", "کئی"), ("है", "हैं"), ("नाम:", "नाम")])
def test_different_words_do_not(pair):
    assert len(set(language_of_text(pair[0]).fold(pair))) == 2


@given(st.lists(st.text(TRICKY, max_size=40) | st.text(max_size=20), max_size=5))
def test_offsets_point_at_tokens_and_no_visible_character_is_lost(lines):
    batch = Tokeniser(HI).batch([Segment(line) for line in lines])
    assert [batch.text[start:end] for start, end in zip(batch.starts, batch.ends, strict=True)] == batch.words()

    def visible(text):
        return [c for c in text if not c.isspace() and unicodedata.category(c) not in ("Cf", "Cn")]

    assert visible("".join(batch.words())) == visible("".join(lines))
    assert set(batch.segment_bounds) <= set(batch.sentence_bounds)


@given(st.lists(st.text(TRICKY + "\n", max_size=8), min_size=1, max_size=6))
def test_a_key_does_not_depend_on_its_neighbours(words):
    for fold in (HI.fold, UR.fold):
        assert fold(words) == [fold([word])[0] for word in words]


def test_language_is_that_of_most_letters():
    assert language_of_text("This is हिंदी भाषा and اردو") == HI
    assert language_of_text("یہ اردو ہے") == UR
    assert language_of_text("12 ...").script == ""
    with pytest.raises(InputError, match="Kruti Dev"):
        check_language("Hkkjr ,d ns'k gS", HI, "file", is_named=True)
