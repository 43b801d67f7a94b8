import pytest
from conftest import HI
from hypothesis import given
from hypothesis import strategies as st

from indicmwe.core.data import data_path
from indicmwe.core.errors import InputError
from indicmwe.core.segment import Segment
from indicmwe.finders.abbreviations import AbbreviationFinder
from indicmwe.finders.reduplication.finder import ReduplicationFinder
from indicmwe.finders.reduplication.listed import read_entries
from indicmwe.finders.results import describe
from indicmwe.language.language import load_language
from indicmwe.language.recognition import language_of_text


@pytest.fixture(scope="module")
def find(hindi, urdu):
    """`word/TAG` fixes the parts of speech, so that no test hangs on the model's."""

    def run(finder, text, *, tokens=False):
        language = language_of_text(text).code
        segment = Segment(text)
        if tokens:
            words, _, tags = zip(*(word.partition("/") for word in text.split()), strict=True)
            segment = Segment.of_words(list(words))
            segment.tags, segment.tagset = [tag or "_" for tag in tags], "il"
        batch = {"hi": hindi, "ur": urdu}[language].analyse([segment])
        return describe(batch, finder(batch.language).find(batch))

    return run


@pytest.fixture(scope="module")
def pairs(find):
    return lambda text, **options: [(m.text, m.tag, m.kind) for m in find(ReduplicationFinder, text, **options)]


@pytest.mark.parametrize("link", ["-", " ", " - ", " – ", "–", "—"])
@pytest.mark.parametrize(
    ("words", "tag", "kind"),
    [
        ("धीरे धीरे", "MWE_RP", "full"),
        ("भिन्न भिन्न", "MWE_RP", "full"),
        ("टिक टिक", "MWE_RP", "onomatopoeic"),
        ("खट पट", "MWE_ECH", "onomatopoeic"),
        ("ठीक ठाक", "MWE_RP", "partial"),
        ("चुप चाप", "MWE_RP", "partial"),
        ("अलग थलग", "MWE_ECH", "partial"),
        ("टेढा मेढा", "MWE_ECH", "partial"),
        ("टेढ़ी मेढ़ी", "MWE_ECH", "partial"),
        ("किताब विताब", "MWE_ECH", "partial"),
        ("आलू वालू", "MWE_ECH", "partial"),
        ("पूजा अर्चना", "MWE_C_N", "semantic"),
        ("दिन रात", "MWE_C_N", "semantic"),
        ("आगे पीछे", "MWE_C_ADV", "semantic"),
        ("آہستہ آہستہ", "MWE_RP", "full"),
        ("رفتہ رفتہ", "MWE_RP", "full"),
        ("ٹک ٹک", "MWE_RP", "onomatopoeic"),
        ("ٹھیک ٹھاک", "MWE_RP", "partial"),
        ("چائے وائے", "MWE_ECH", "partial"),
        ("کتاب وتاب", "MWE_ECH", "partial"),
        ("پھول وول", "MWE_ECH", "partial"),
        ("ماں باپ", "MWE_C_N", "semantic"),
        ("ادھر ادھر", "MWE_C_ADV", "semantic"),
    ],
)
def test_a_pair_is_found_with_any_dash_or_none(pairs, words, tag, kind, link):
    text = words.replace(" ", link)
    assert pairs(text) == [(text, tag, kind)]


@pytest.mark.parametrize(
    ("text", "tag", "kind"),
    [
        ("सोचे-समझे", "MWE_C_V", "semantic"),
        ("साफ-सुथरे", "MWE_C_ADJ", "semantic"),
        ("हाथ-पैरों", "MWE_C_N", "semantic"),
        ("आया-गया", "MWE_C_V", "semantic"),
        ("सोच-समझकर", "MWE_C_V", "semantic"),
        ("ناچنے-گانے", "MWE_C_V", "semantic"),
        ("چھوٹی-موٹی", "MWE_ECH", "partial"),
        ("ज़ोर-जोर", "MWE_RP", "full"),
        ("हा-हा-हा", "MWE_RP", "onomatopoeic"),
        ("भक्क-भक्क", "MWE_RP", "onomatopoeic"),
        ("धीरे-धीरे", "MWE_RP", "full"),
    ],
)
def test_inflections_and_spellings(pairs, text, tag, kind):
    assert pairs(text) == [(text, tag, kind)]


@pytest.mark.parametrize(
    ("tagged", "tag", "kind"),
    [
        ("पेड़/NN पेड़/NN", "MWE_RP", "full"),
        ("टहल/VM टहलकर/VM", "MWE_RP", "partial"),
        ("घेर/VM घार/VM", "MWE_RP", "partial"),
        ("कुर्सी/NN - फुर्सी/NN", "MWE_ECH", "partial"),
        ("आते/VM जाते/VM", "MWE_C_V", "semantic"),
        ("खाने/NN पीने/NN", "MWE_C_V", "semantic"),
        ("छोटे/JJ बड़े/JJ", "MWE_C_ADJ", "semantic"),
        ("योग्य/JJ - अयोग्य/JJ", "MWE_C_ADJ", "semantic"),
        ("नापते/VM - जोखते/VM", "MWE_C_V", "semantic"),
        ("धीरे-धीरे", "MWE_RP", "full"),
        ("चाय–वाय", "MWE_ECH", "partial"),
    ],
)
def test_unlisted_pairs_and_given_tokens(pairs, tagged, tag, kind):
    assert [hit[1:] for hit in pairs(tagged, tokens=True)] == [(tag, kind)]


@pytest.mark.parametrize(
    "tagged",
    [
        "किताब दे दे",
        "वह आ/VM जाता/VAUX है",
        "वह आ/VM गया/VAUX",
        "यह वह नहीं है",
        "उसका काम शाम को है",
        "कम काम करो",
        "मैच जीता जाता है",
        "पत्र लिखा दिखा",
        "बी बी सी",
        "भारत/NNP - पाक/NNP",
        "सीता/NNP - गीता/NNP",
        "बीस/QC - तीस/QC लोग",
        "मोहन/NNP मोहन/NNP",
        "मैच 2 - 2 से बराबर रहा",
        "10 - 10 - 2020 को",
        "धीरे , धीरे",
        "वह बोला — बोला क्या",
        "یہ وہ نہیں ہے",
        "اس کا نام شام کو آیا",
        "بی بی آئیں",
    ],
)
def test_chance_neighbours_are_left_alone(pairs, tagged):
    assert pairs(tagged, tokens=True) == []


def test_no_pair_crosses_a_line_or_sentence(pairs):
    assert pairs("वह चला धीरे\nधीरे वह बोला धीरे। धीरे-") == []


def test_numbers_that_share_out(pairs):
    assert pairs("सबको 10 - 10 रुपये मिले") == [("10 - 10", "MWE_RP", "full")]
    assert pairs("सबको 10-10 रुपये मिले") == []  # one token, as a score or a date is


def test_a_listed_pair_is_cited_as_listed(find):
    [mwe] = find(ReduplicationFinder, "सोचे-समझे")
    assert (mwe.lemma, mwe.source, len(mwe.spans)) == ("सोचना समझना", "lexicon", 3)


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("सर-दर्द", "NN SYM NN", [("MWE_C_N", "noun-noun")]),
        ("पौष्टिक-आहार", "JJ SYM NN", [("MWE_C_ADJ", "adjective-noun")]),
        ("सर - दर्द", "NN SYM NN", []),
        ("भारत-पाक", "NNP SYM NNP", []),
    ],
)
def test_a_tight_hyphen_marks_a_compound(hindi, text, tags, expected):
    segment = Segment.of_words(text.replace("-", " - ").split(), text=text)
    segment.tags, segment.tagset = tags.split(), "il"
    batch = hindi.analyse([segment])
    assert [(m.tag, m.kind) for m in describe(batch, ReduplicationFinder(HI).find(batch))] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("गाँव पाँच कि.मी. दूर है", ["कि.मी."]),
        ("यह 300 ई॰पू॰ की बात है", ["ई॰पू॰"]),
        ("ई. पू. में टी.बी. और टी.वी नहीं थे", ["ई. पू.", "टी.बी.", "टी.वी"]),
        ("डॉ. ए.पी.जे. कलाम और डॉ. वर्मा", ["ए.पी.जे."]),
        ("वह बी.टेक करके U.S.A. गया", ["बी.टेक", "U.S.A."]),
        ("एम.जी.रोड पर", ["एम.जी."]),
        ("शहर के बी जे पी के नेता", ["बी जे पी"]),
        ("डी एम के ने कहा", ["डी एम के"]),
        ("घर में टी.वी. आई", ["टी.वी."]),
        ("आवाज़ सी आई और गांधी जी के पास गई", []),
        ("साइट www.abc.in पर 3.5 अंक", []),
        ("وہ ٹی وی کے پاس بیٹھا", ["ٹی وی"]),
        ("اس نے ایم۔اے۔ کیا", ["ایم۔اے۔"]),
        ("بی بی سی نے کہا", ["بی بی سی"]),
        ("بی بی جی چائے پی کے گئیں", []),
    ],
)
def test_abbreviations(find, text, expected):
    assert [mwe.text for mwe in find(AbbreviationFinder, text)] == expected


def test_an_abbreviation_given_as_one_token(find):
    assert [mwe.text for mwe in find(AbbreviationFinder, "बी.जे.पी. और डॉ. वर्मा", tokens=True)] == ["बी.जे.पी."]


PIECES = ["धीरे", "कर", "चाय", "वाय", "के", "बी", "कि", "۔", "و", "2", "\u200d", "़", "😀", *"-—.॰।  "]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), max_size=3), st.booleans())
def test_hits_are_ordered_apart_and_within_sentences(hindi, lines, tokens):
    batch = hindi.analyse([Segment.of_words(line.split()) if tokens else Segment(line) for line in lines])
    for finder in (ReduplicationFinder(HI), AbbreviationFinder(HI)):
        found = finder.find(batch)
        assert (found.firsts[1:] > found.lasts[:-1]).all()
        assert (batch.sentence_of(found.firsts) == batch.sentence_of(found.lasts)).all()


@pytest.mark.parametrize("language", ["hi", "ur"])
def test_the_lists_are_large_and_every_pair_in_them_is_found(pairs, language):
    entries = read_entries(data_path("rules", language, "reduplications.tsv"), load_language(language))
    types = [entry.type for entry in entries]
    assert types.count("semantic") >= 500 and types.count("onomatopoeic") >= 250
    assert len({entry[:2] for entry in entries}) == len(entries)
    found = pairs("\n".join(entry.expression.replace(" ", "-") for entry in entries))
    assert [kind for _, _, kind in found] == types


def test_a_bad_row_names_its_line(tmp_path):
    (path := tmp_path / "pairs.tsv").write_text("expression\ttype\tclass\nदिन रात\tsemantic\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"pairs\.tsv:2: expected two words"):
        read_entries(path, HI)
