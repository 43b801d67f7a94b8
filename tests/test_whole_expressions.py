"""Expressions in clean text that are easily cut short, invented or wrongly cited."""

import pytest

import indicmwe


@pytest.fixture
def lemmas(hindi, urdu):
    def of(text, kind=""):
        tagger = urdu if any("\u0600" <= letter < "\u0700" for letter in text) else hindi
        return [mwe.lemma for mwe in tagger.tag(text).mwes if kind in (mwe.kind, "")]

    return of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("وائرس کو غیر فعال کرنا ہے۔", ["غیر فعال کرنا"]),
        ("مریض صحت یاب ہوئے۔", ["صحت یاب ہونا"]),
        ("انہوں نے غور و فکر کیا۔", ["غور و فکر کرنا"]),
        ("वह अलग-थलग हो गया।", ["अलग थलग होना"]),
        ("उन्होंने बात-चीत की।", ["बात चीत करना"]),
        ("उन्होंने बात चीत की।", ["बात चीत करना"]),
        ("उसने कहा - काम करो।", ["काम करना"]),
        ("सरकार ने किया ऐलान", ["ऐलान करना"]),
        ("पुलिस ने की कार्रवाई", ["कार्रवाई करना"]),
        ("जनता ने किया फैसले का स्वागत, मंत्री ने दिया इस्तीफा", ["स्वागत करना", "इस्तीफा देना"]),
        ("حکومت نے کیا اعلان", ["اعلان کرنا"]),
        ("काम करने की घोषणा", ["काम करना"]),
        ("सरकार की घोषणा", []),
        ("محکمہ صحت نے جواب دیا۔", ["جواب دینا"]),
    ],
)
def test_light_verbs(lemmas, text, expected):
    assert lemmas(text, "light-verb") == expected


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("वह घर चली गई।", "चला जाना"),
        ("वे चले भी जाएँगे।", "चला जाना"),
        ("लड़कियाँ चलीं आईं।", "चला आना"),
        ("وہ گھر چلے گئے۔", "چلا جانا"),
        ("بچہ دوڑا آیا۔", "دوڑا آنا"),
    ],
)
def test_a_participle_with_its_vector(lemmas, text, lemma):
    assert lemmas(text, "vector-verb") == [lemma]


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("स्वास्थ्य स्थितियों की सूची", "स्वास्थ्य स्थिति"),
        ("نئے ہدایت ناموں پر", "ہدایت نامہ"),
        ("وزارت اطلاعات نے بیان دیا۔", "وزارت اطلاعات"),
        ("محکمہ تعمیرات نے کہا۔", "محکمہ تعمیرات"),
    ],
)
def test_citation_forms(lemmas, text, lemma):
    assert lemma in lemmas(text)


def test_lists_match_no_copula_no_half_word_and_no_buried_cue(tmp_path):
    rows = "expression\ttag\tliteral\tcues\nबंद होना\tC_ADJ\nकानूनी मानना\tC_ADJ\nपतंग काटना\tIP\tyes\tचुनाव\n"
    (path := tmp_path / "mine.tsv").write_text(rows, encoding="utf-8")
    tagger = indicmwe.load(lexicons=path, without="term,name,samaas")
    expected = {
        "स्कूल बंद हैं।": False,
        "स्कूल बंद हुए।": True,
        "इसे गैर कानूनी माना।": False,
        "इसे कानूनी माना।": True,
        "चुनाव अधिकारी ने पतंग काटी।": False,
        "पंचायत चुनाव में पतंग काटी।": True,
    }
    assert {line.text: any(m.source == "lexicon" for m in line.mwes) for line in tagger.pipe(expected)} == expected
