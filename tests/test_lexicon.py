import csv
import io

import pytest
from conftest import HI
from hypothesis import given
from hypothesis import strategies as st

import indicmwe
from indicmwe.core.data import data_path
from indicmwe.finders.lexicon.bundled import bundled_entries
from indicmwe.finders.lexicon.file import read_lexicon
from indicmwe.language.language import load_language
from indicmwe.language.scripts import main_script
from indicmwe.readers.tables import read_table
from indicmwe.writers.tables import write_table


def idioms(tagger, text):
    return [mwe.text for mwe in tagger.tag(text).mwes if mwe.tag == "MWE_IP"]


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        (path := tmp_path / "list.txt").write_bytes(content.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("उसने सबकी आंखों में धूल झोंक दी।", "आंखों में धूल झोंक"),
        ("वह हमारी आँखों में ऐसी धूल कभी नहीं झोंकेगा।", "आँखों में धूल झोंकेगा"),
        ("यह सुनकर वह पानी-पानी हो गया।", "पानी-पानी हो"),
        ("वह कमर कसकर तैयार है।", "कमर कसकर"),
        ("नेता अपना ही उल्लू सीधा करते हैं।", "अपना उल्लू सीधा करते"),
        ("इससे उसका उल्लू सीधा हुआ।", "उसका उल्लू सीधा हुआ"),
        ("बेटियाँ माँ की आंख का तारा हैं।", "आंख का तारा"),
        ("उसे नौकरी से हाथ धोना पड़ा।", "हाथ धोना"),
        ("वह टस से मस नहीं हुआ।", "टस से मस नहीं हुआ"),
        ("सच है, जैसी करनी, वैसी भरनी।", "जैसी करनी वैसी भरनी"),
    ],
)
def test_hindi_idioms(hindi, text, expected):
    assert [hit.removesuffix(" हैं") for hit in idioms(hindi, text)] == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("خبر سن کر میرا دل باغ باغ ہو گیا۔", "دل باغ باغ ہو"),
        ("خبر سن کر میرا دل باغ باغ ہوگیا۔", "دل باغ باغ ہو"),
        ("چور نودو گیارہ ہو گئے۔", "نودو گیارہ ہو"),
        ("اس نے سب کی آنکھوں میں دھول بھی جھونکی۔", "آنکھوں میں دھول جھونکی"),
    ],
)
def test_urdu_idioms(urdu, text, expected):
    assert idioms(urdu, text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "खाने से पहले पानी से हाथ धोना चाहिए।",
        "उसकी नौकरी लगी, और उसने पानी से हाथ धोए।",
        "दर्द में है कमर, कस लो पट्टी।",
        "उसने कमर देखी और कसी।",
        "यह रही कमर। कस दो।",
    ],
)
def test_literal_uses_and_other_clauses(hindi, text):
    assert idioms(hindi, text) == []


def test_gloss_kind_and_source(hindi):
    samaas, idiom = [mwe for mwe in hindi.tag("रसोईघरों में वह पानी-पानी हुआ।").mwes if mwe.source == "lexicon"][:2]
    assert (samaas.tag, samaas.lemma, samaas.kind, samaas.gloss) == ("MWE_C_S", "रसोईघर", "tatpurush", "रसोई+घर")
    assert idiom.kind == "idiom"
    assert idiom.gloss.isascii() and idiom.gloss


def test_a_users_entries_are_matched_as_flexibly(saved):
    tagger = indicmwe.load(lexicons=saved("तोता उड़ाना\tIP\nगमले में किसी का नाम बोना\nसौर पैनल\tC_N\tsolar panel\n"))
    assert idioms(tagger, "उसके तोते तो उड़ गए।") == ["तोते उड़"]
    assert idioms(tagger, "उसने गमले में अपने भाई का नाम बोया।") == ["गमले में नाम बोया"]
    (mwe,) = tagger.tag("सौर पैनलों पर").mwes
    assert (mwe.tag, mwe.lemma, mwe.gloss, mwe.source) == ("MWE_C_N", "सौर पैनल", "solar panel", "lexicon")


@pytest.mark.parametrize("engine", ["hybrid", "rules"])
def test_review_list(saved, engine):
    rows = "expression,tag,accept\nपुराना मकान,MWE_C_ADJ,yes\nनया घर,MWE_C_ADJ,\nकाम करना,MWE_C_N,no\nकमर कसना,,no\n"
    tagger = indicmwe.load(engine=engine, lexicons=saved(rows))
    text = "पुराने मकानों और नए घर में उसने काम नहीं किया। सबने कमर कसी।"
    assert [mwe.lemma for mwe in tagger.tag(text).mwes] == ["पुराना मकान"]


def test_accepted_entries_may_overlap(saved):
    tagger = indicmwe.load(engine="rules", lexicons=saved("शुरू करना\tMWE_C_N\nकर देना\tMWE_C_V\n"))
    assert [mwe.text for mwe in tagger.tag("उसने खेल शुरू कर दिया।").mwes] == ["शुरू कर", "कर दिया"]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("Expression\tTag\tGloss\r\nजैसी करनी, वैसी भरनी\tMWE_IP\treap\r\n", "utf-16"),
        ("My list;;\n;;\nexpression;tag;gloss\n;;\nजैसी करनी, वैसी भरनी;MWE_IP;reap\n", "utf-8-sig"),
        ('"जैसी करनी, वैसी भरनी",ip,reap,,\r', "utf-8"),
        ("sep=;\ngloss;id;idiom\n reap ;7; जैसी करनी, वैसी भरनी \n", "utf-8"),
        ("# mine\nजैसी करनी, वैसी भरनी\tIP\treap", "utf-8"),
    ],
)
def test_lists_as_spreadsheets_save_them(saved, content, encoding):
    assert [entry[:4] for entry in read_lexicon(saved(content, encoding))] == [
        ("जैसी करनी, वैसी भरनी", "MWE_IP", "reap", True)
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("क ख\nग घ\tIDIOM\n", r"list.txt:2: unknown tag 'IDIOM'; choose from MWE_C_N"),
        ("expression\taccept\nक ख\tmaybe\n", r"list.txt:2: expected yes, no or nothing"),
        ("expression\ttag\nक ख\tMWE_IP\textra\n", r"list.txt:2: expected at most 2 columns"),
        ("expression\ttag\n\tMWE_IP\n", r"list.txt:2: expected an expression"),
        ('क ख\n"ग घ\nच छ\n', r"list.txt:2: a cell that starts with a quotation mark"),
        ("क ख\n???\n", r"list.txt:2: expected an expression of 1 to 40 words"),
        ("dej dluk\n", r"list.txt:1: .*Kruti Dev"),
        ("", r"list.txt: the list has no expressions"),
    ],
)
def test_malformed_rows(saved, content, cause):
    with pytest.raises(indicmwe.InputError, match=cause):
        indicmwe.load(lexicons=saved(content))


@given(st.lists(st.text("क=+-@\"';,\t\n #a", min_size=1).filter(str.strip), min_size=1, max_size=5))
def test_tables_round_trip_and_no_cell_is_a_formula(tmp_path_factory, cells):
    text = write_table(["expression", "gloss"], [("क", cell) for cell in cells])
    assert not any(row[1].startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(text), delimiter="\t"))
    (path := tmp_path_factory.getbasetemp() / "table.tsv").write_text(text, encoding="utf-8")
    read = [row[1].lstrip("'") for _, row in read_table(path, ["expression"]).rows]
    assert read == [" ".join(cell.split()).lstrip("'") for cell in cells]


@pytest.mark.parametrize(("language", "least"), [("hi", 3400), ("ur", 2850)])
def test_bundled_idioms_are_well_formed(language, least):
    entries = read_lexicon(data_path("idioms", f"{language}.tsv"))
    assert len(set(load_language(language).fold([entry.expression for entry in entries]))) == len(entries) >= least
    for entry in entries:
        assert " " in entry.expression and main_script(entry.expression) == load_language(language).script, entry
        assert entry.gloss, entry
        assert not entry.literal or any(not cue.startswith("!") for cue in entry.cues.split("|") if cue), entry


def test_enough_samaas():
    assert len({entry.expression for entry in bundled_entries(HI) if entry.tag == "MWE_C_S"}) >= 600
