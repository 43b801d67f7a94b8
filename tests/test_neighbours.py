"""A file in another language of our scripts gets a message; Hindi and Urdu of any sort never do."""

import random

import pytest
from conftest import HI, ROOT, UR

import indicmwe
from indicmwe.core.errors import InputError
from indicmwe.language.language import load_language
from indicmwe.language.recognition import check_language, language_of_text
from indicmwe.readers.lines import read_lines

# Model-written.
TEXTS = {
    "Marathi": "मी आज बाजारात गेलो आणि भाजी आणली.\nआमच्या गावात एक शाळा आहे.\nत्यांनी खूप काम केले, पण पैसे मिळाले नाहीत.",
    "Nepali": "म आज बजार गएँ र तरकारी किनें।\nहाम्रो गाउँमा एउटा विद्यालय छ।\nउनीहरूले धेरै काम गरे, तर पैसा पनि छैन।",
    "Sanskrit": "बालकः प्रतिदिनं विद्यालयं गच्छति।\nतत्र सः मित्रैः सह पठति क्रीडति च।\n"
    "तस्य पिता कृषकः अस्ति।\nसः अपि प्रातः क्षेत्रं गत्वा कार्यं करोति।",
    "Maithili": "हम आइ बजार गेल छलहुँ।\nहमर गाममे एकटा विद्यालय अछि।\nओ सभ बहुत काज करैत छथि, मुदा किछु नहि भेल।",
    "Bhojpuri": "हम आज बजार गइल रहनी।\nहमार गाँव में एगो इस्कूल बा।\nऊ बहुत काम कइले, बाकिर पइसा नइखे मिलल।",
    "Konkani": "हांव आयज बाजारांत गेलों आनी भाजी हाडली.\nआमच्या गांवांत एक शाळा आसा.\nताणें खूब काम केलें, पूण ताका पयशे मेळूंक नात.",
    "Arabic": "ذهبت إلى السوق في الصباح واشتريت بعض الخضار.\nهذه المدرسة التي في قريتنا قديمة جدا.\n"
    "لقد عملوا كثيرا ولم يحصلوا على شيء من المال.",
    "Persian": "امروز به بازار رفتم و برای شام سبزی خریدم.\nاین مدرسه در روستای ما بسیار قدیمی است.\n"
    "آنها کار را تمام کردند اما پولی از او نگرفتند.",
    "Pashto": "زه نن بازار ته لاړم.\nزموږ په کلي کې یو ښوونځی دی.\nهغوی ډېر کار وکړ چې پیسې وګټي.",
    "Sindhi": "مان اڄ بازار ويس.\nاسان جي ڳوٺ ۾ هڪ اسڪول آهي.\nانهن گهڻو ڪم ڪيو ۽ ٿڪجي پيا.",
    "Punjabi": "میں اج بزار گیا سی۔\nساڈے پنڈ وچ اک سکول اے۔\nاوہناں نے بوہت کم کیتا تے پیسے وی نئیں ملے۔",
}
HINDI = "उसने आज बहुत काम किया।\nवह घर नहीं गया और यह बात सच है।\nसरकार ने लोगों की मदद की थी।"
URDU = "اس نے آج بہت کام کیا۔\nوہ گھر نہیں گیا اور یہ بات سچ ہے۔\nحکومت نے لوگوں کی مدد کی تھی۔"
VERSE = "यदा यदा हि धर्मस्य ग्लानिर्भवति भारत।\nअभ्युत्थानमधर्मस्य तदात्मानं सृजाम्यहम्॥\nत्वमेव माता च पिता त्वमेव"


def usual(text):
    return language_of_text(text.replace("\n", " "))


@pytest.mark.parametrize("name", TEXTS)
def test_a_neighbour_is_named_and_lang_overrides(name):
    text = TEXTS[name]
    assert usual(text) in (HI, UR)  # one line goes by its script
    with pytest.raises(InputError, match=f"looks like {name}.*--lang {usual(text).code}"):
        check_language(text, usual(text), "file", is_named=False)
    assert f"looks like {name}" in check_language(text, usual(text), "file", is_named=True)
    assert check_language(text, language_of_text(text), "file", is_named=False) == ""


@pytest.mark.parametrize(
    "text",
    [
        "सौर पैनल\nऊर्जा विभाग\nदिनांक\nक्रमांक\nसूचकांक\nप्रायः\nअतः\nपुनः\nमुख्यतः",
        "फ़ाइल खोलें\nसेव करें\nरद्द करें\nनया फ़ोल्डर\nसेटिंग्स\nसहायता",
        "क ख ग घ च छ ज झ\nय र ल व श ष स ह",
        VERSE,
        f"गीता में कहा गया है:\n{VERSE}\n{VERSE}",
        "اس نے كام كيا هے\nوه گهر ميں هيں اور يه بات سچ هے",
        "عبد الرحمن بن علی\nابو الکلام آزاد\nنور الدین\nبیت المال\nدار الحکومت\nبین الاقوامی",
        "بسم الله الرحمن الرحيم\nالحمد لله رب العالمين\nقل أعوذ برب الفلق من شر ما خلق",
        f"{TEXTS['Arabic']}\nاس کا مطلب یہ ہے کہ محنت ضائع نہیں ہوتی۔",
    ],
)
def test_short_technical_or_quoting_text_is_ours(text):
    assert language_of_text(text) == usual(text)
    assert check_language(text, usual(text), "file", is_named=False) == ""


@pytest.mark.parametrize("language", [HI, UR])
def test_a_file_of_hindi_and_urdu_suits_both(language):
    for text in ("\n".join([HINDI] * 3 + [URDU]), "\n".join([URDU] * 3 + [HINDI])):
        assert check_language(text, language, "file", is_named=False) == ""


def test_a_model_of_another_language_refuses_hindi_only_if_it_can_tell():
    with pytest.raises(InputError, match="looks like Hindi"):
        check_language(HINDI, load_language("mr", "Devanagari"), "file", is_named=False)
    for code, text in [("awa", HINDI), ("awa", TEXTS["Bhojpuri"]), ("kok", TEXTS["Marathi"])]:
        assert check_language(text, load_language(code, "Devanagari"), "file", is_named=False) == ""


@pytest.mark.parametrize("command", [["tag"], ["extract"], ["redup"], ["evaluate"], ["train", "-o", "new.model"]])
def test_each_command_gives_one_message(cli, tmp_path, command):
    (tmp_path / "in.txt").write_text(TEXTS["Marathi"].replace("काम केले", "⟦काम केले|MWE_C_N⟧"), encoding="utf-8")
    result = cli(*command, "in.txt")
    assert (result.returncode, result.stdout, result.stderr.count("Marathi")) == (2, "", 1)


def test_lang_tags_it_all_the_same(cli):
    result = cli("tag", "--lang", "hi", stdin=TEXTS["Marathi"])
    assert result.returncode == 0 and result.stdout.count("\n") == 3


def test_a_marathi_treebank_is_read_without_hindis_word_lists(tmp_path):
    rows = [[word, word, "X", "UNK", "_", "0", "dep"] for word in TEXTS["Marathi"].split()]
    rows += [["खा", "खा", "VERB", "VM", "_", "0", "root"], ["जा", "जा", "AUX", "VAUX", "_", str(len(rows) + 1), "aux"]]
    path = tmp_path / "mr.conllu"
    path.write_text("".join("\t".join([str(n), *row, "_", "_\n"]) for n, row in enumerate(rows, 1)), encoding="utf-8")
    assert [len(next(indicmwe.read(path, lang=lang)).mwes) for lang in ("hi", None)] == [1, 0]


def test_no_window_of_real_hindi_or_urdu_is_refused(shared):
    generator = random.Random(1)
    names = ["raw/children.hi.txt.gz", "raw/mixed.ur.txt.gz", "lexical/wiktionary-hi_multiword.tsv.gz"]
    for path in [*(shared / "corpora" / name for name in names), ROOT / "idioms" / "ur.tsv"]:
        lines = [line for line in read_lines(path) if not line.isascii()]
        for size in [2, 3, 5, 20] * 50:
            start = generator.randrange(len(lines))
            assert language_of_text("\n".join(lines[start : start + size])).code in ("hi", "ur", "und")


@pytest.mark.parametrize(("name", "code"), [("mr_cmupan", "mr"), ("sd_isra", "sd")])
def test_real_treebanks_are_known_by_their_first_rows(shared, name, code):
    lines = list(read_lines(shared / "corpora" / "other-languages" / f"{name}-ud-test.conllu.gz"))
    assert language_of_text("\n".join(lines[:300])).code == code
