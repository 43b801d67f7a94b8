"""Lexicons and review lists as people save them."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import indicmwe
from indicmwe.core.errors import InputWarning
from indicmwe.finders.lexicon.file import read_lexicon
from indicmwe.readers.reviews import holds_decisions

PANEL, COUGH = "सौर पैनल", "सूखी खांसी"


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        if isinstance(content, dict):
            book = Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(gzip.compress(content.encode()) if name.endswith(".gz") else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    ("name", "content", "gloss"),
    [
        ("a.csv", f"{PANEL},सूरज की पट्टी\n{COUGH},खुश्क खाँसी\n", "सूरज की पट्टी"),
        ("a.csv", f"{PANEL}, सूरज की पट्टी\n{COUGH}\n", "सूरज की पट्टी"),
        ("a.txt", f"{PANEL};सूरज, पट्टी\n{COUGH};खुश्क खाँसी\n", "सूरज, पट्टी"),
        ("a.txt", f"1. {PANEL}\n(२) {COUGH}\n", ""),
        ("a.txt", f"```\nsep=;\n{PANEL};;\n{COUGH};;\n```\n", ""),
        ("a.txt", f"1 {PANEL}\n2 {COUGH}\n", ""),
        ("a.txt", f"• {PANEL} - solar panel\n- {COUGH}: dry cough\n", "solar panel"),
        ("a.txt", f"{PANEL} (solar panel)\n{COUGH}\n", "solar panel"),
        ("a.tsv", f"1\t{PANEL}\tsolar panel\n2\t{COUGH}\tterm\n", "solar panel"),
        ("a.tsv", f"solar panel\t{PANEL}\ndry cough\t{COUGH}\n", "solar panel"),
        ("a.csv", f"solar panel,{PANEL},energy\ndry cough,{COUGH},health\n", "solar panel"),
        ("a.csv", f"English,Urdu,Hindi\nsolar panel,شمسی پینل,{PANEL}\ndry cough,خشک کھانسی,{COUGH}\n", "solar panel"),
        ("a.tsv", f"Term\tTranslation\nsolar panel\t{PANEL}\ndry cough\t{COUGH}\n", "solar panel"),
        ("a.tsv", f"Idioms\n{PANEL}\tC_N\tsolar panel\n{COUGH}\n", "solar panel"),
        ("a.tsv", f"{PANEL}\tyes\tsolar panel\nexpression\taccept\tgloss\n{COUGH}\ty\n", "solar panel"),
        ("a.xlsx", {"notes": [["read me"]], "list": [[None, "No.", "MWE"], [None, 1, PANEL], [None, 2, COUGH]]}, ""),
        ("a.xlsx", {"energy": [[PANEL, "solar panel"]], "health": [[COUGH]]}, "solar panel"),
    ],
)
def test_layouts(saved, name, content, gloss):
    entries = read_lexicon(saved(name, content), script="Devanagari")
    assert [(entry.expression, entry.accept) for entry in entries] == [(PANEL, True), (COUGH, True)]
    assert entries[0].gloss == gloss


@given(st.integers(0, 80), st.sampled_from("\t,;"), st.sampled_from(["MWE_C_N", "a gloss"]))
def test_the_first_delimiter_may_come_in_any_row(tmp_path_factory, before, delimiter, cell):
    path = tmp_path_factory.getbasetemp() / "late.txt"
    path.write_text(f"{COUGH}\n" * before + f"{PANEL}{delimiter}{cell}\n", encoding="utf-8")
    assert [entry.expression for entry in read_lexicon(path)] == [COUGH] * before + [PANEL]


@pytest.mark.filterwarnings("ignore:.*a comma is read")
def test_what_only_looks_like_a_number_a_delimiter_or_a_heading_stays(saved):
    expressions = ["15 अगस्त", "2.5 लाख", "5-सितारा होटल", "हिंदी", "जैसी करनी, वैसी भरनी", "विटामिन - D"]
    assert [entry.expression for entry in read_lexicon(saved("a.txt", "\n".join(expressions)))] == expressions


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", f"{COUGH}\tcough\n{PANEL}\tpanel\tyes\nक ख\n", r"a.tsv:2: this row has 'yes' in column 3"),
        ("a.tsv", f"{COUGH}\tC_N\tcough\n{PANEL}\tC_N\tpanel\task\nक ख\n", r"a.tsv:2: this row has 'ask' in column 4"),
        ("a.txt", f"{COUGH}\n{PANEL} MWE_C_N\n", r"a.txt:2: .* found 'MWE_C_N'; a tab"),
        ("a.tsv", f"accept\texample\nyes\t{PANEL} है\n", r"a.tsv: expected a column headed `expression`"),
        ("a.csv", f"mwe,accept\n{COUGH},yes\nक ख,\nसूखी-खाँसी,no\n", r"a.csv:2: .* has yes here, but no at .*a.csv:4"),
        ("a.xlsx", "PK\x03\x04", r"a.xlsx: the workbook is damaged"),
        ("a.xlsx", {"a": [["mwe", "accept"], [], [PANEL, "maybe"]]}, r"a.xlsx:3: expected yes, no"),
    ],
)
def test_a_row_that_cannot_be_used_is_named(saved, name, content, message):
    with pytest.raises(indicmwe.InputError, match=message):
        indicmwe.load("hi", lexicons=saved(name, content))


def test_a_review_list_without_a_header_keeps_its_undecided_rows(saved):
    rows = f"{COUGH}\tC_N\t\tyes\n{PANEL}\tC_N\t\tno\n" + "क ख\tC_N\n" * 3
    assert [entry.accept for entry in read_lexicon(saved("a.tsv", rows))] == [True, False, None, None, None]


@pytest.mark.parametrize("order", [1, -1])
def test_a_reviewers_no_overrides_a_plain_list(saved, order):
    lists = [saved("a.txt", PANEL), saved("b.csv", f"expression,accept\n{PANEL},no\n")][::order]
    assert indicmwe.load("hi", lexicons=lists).tag(f"छत पर {PANEL} है।").mwes == []


@pytest.mark.parametrize(
    ("expression", "tag"),
    [
        ("बुखार", "MWE_C_N"),
        ("रक्त शर्करा", "MWE_C_N"),
        ("पुराना मकान", "MWE_C_ADJ"),
        ("जांच करना", "MWE_C_N"),
        ("धीरे-धीरे", "MWE_RP"),
        ("उत्तर प्रदेश", "MWE_NE"),
        ("आँख का तारा", "MWE_IP"),
        ("गमले में नाम बोना", "MWE_IP"),
    ],
)
def test_without_a_tag_it_follows_from_the_words(saved, expression, tag):
    tagger = indicmwe.load("hi", lexicons=saved("a.tsv", f"my gloss\t{expression}\n"))
    assert [(mwe.tag, mwe.gloss) for mwe in tagger.tag(expression).mwes] == [(tag, "my gloss")]


@pytest.mark.parametrize(("name", "header"), [("a.tsv", "idiom"), ("a.tsv", "expression\tcues"), ("idioms.txt", "")])
def test_a_list_of_idioms_needs_no_tags(saved, name, header):
    entries = read_lexicon(saved(name, f"{header}\nतोता उड़ाना\nबुखार\n"))
    assert [entry.tag for entry in entries] == ["MWE_IP", ""]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.tsv", f"expression\taccept\n{PANEL}\tyes\n", True),
        ("a.csv.gz", f"My list\nMWE;Accepted?\n{PANEL};maybe\n", True),
        ("a.csv", "candidate,accept (y/n)\n" + f"{COUGH},\n" * 500 + f"{PANEL},1\n", True),
        ("a.tsv", f"expression\tcount\tRavi\n{PANEL}\t1\tno\n", True),
        ("a.tsv", f"{PANEL}\tMWE_C_N\t\tyes\n", True),
        ("a.xlsx", {"notes": [["x"]], "list": [["phrase", "accept"], [PANEL, True]]}, True),
        ("a.tsv", f'expression\taccept\n"{PANEL}\tyes\n', True),
        ("a.tsv", f"expression\taccept\tcount\n{PANEL}\t\t1\n", False),
        ("a.txt", f'"{PANEL}\n' + "हाँ, नहीं\n" * 9, False),
        ("a.bio", "1\tहाँ\tO\n\n1\tनहीं\tO\n", False),
        ("a.tsv", f"{PANEL}\tsolar panel\nहाँ\tyes\n{COUGH}\tdry cough\n", False),
        ("a.tsv", f"hindi\ten\n{PANEL}\tsolar panel\nहाँ\tyes\n{COUGH}\tdry cough\n", False),
        ("a.xlsx", "PK\x03\x04\0", False),
        ("a.txt", "", False),
        ("a.tsv", f"expression\taccept\tcount\tnote\n{PANEL}\t\t1\task Ravi\n", True),
        ("a.tsv", f"expression\tcount\tdice\n{PANEL}\t1\t1\task Ravi\n", True),
        ("a.tsv", f"expression\taccept\tcount\tnote\n{PANEL}\t\t1\t\n", False),
        ("a.tsv", f"{COUGH}\tMWE_C_N\n" * 300 + f"{PANEL}\tMWE_C_N\t\tx\n", True),
        ("a.tsv", f"{PANEL}\ty\n{COUGH}\tn\n", True),
        ("a.tsv", f"{PANEL}\tx\n{COUGH}\ty\n", False),
        ("a.tsv", f"⟦{PANEL}|MWE_C_N⟧\tyes\n{COUGH}\tno\n", False),
        ("a.tsv", "वह आया।\tyes\nवह गया।\tno\n", False),
    ],
)
def test_holds_decisions(saved, name, content, expected):
    assert holds_decisions(saved(name, content)) is expected


def test_other_things_hold_no_decisions(tmp_path):
    (tmp_path / "bytes").write_bytes(bytes(range(256)))
    assert not any(map(holds_decisions, [tmp_path, tmp_path / "missing", tmp_path / "bytes"]))


UMBRELLA, SYNONYM = "नीली छतरी", "नीला छाता"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        *(
            (f"{mark} {UMBRELLA}", [(UMBRELLA, "")])
            for mark in ["ii.", "IV.", "(क)", "a)", "b.", "1.2.", "1.2.3", "[4]"]
        ),
        *(
            (f"{first} {UMBRELLA}\n{second} {PANEL}", [(UMBRELLA, ""), (PANEL, "")])
            for first, second in [("1.1", "1.2"), ("1.9", "2.1"), ("क.", "ख."), ("A.", "B."), ("الف۔", "ب۔")]
        ),
        *((f"blue one{sign}{UMBRELLA}", [(UMBRELLA, "blue one")]) for sign in [": ", " = ", " - ", " → "]),
        *((f"{UMBRELLA}{sign}एक छाता", [(UMBRELLA, "एक छाता")]) for sign in [" — ", " – ", ": ", "="]),
        *((f"{UMBRELLA}{sign}{SYNONYM}", [(UMBRELLA, ""), (SYNONYM, "")]) for sign in ["; ", " / ", " | "]),
        (f"{UMBRELLA} (छाता)", [(UMBRELLA, "छाता")]),
        (f"{UMBRELLA}; {SYNONYM}\tbrolly", [(UMBRELLA, "brolly"), (SYNONYM, "brolly")]),
        (f"(1) {UMBRELLA} / {SYNONYM} (brolly)", [(UMBRELLA, "brolly"), (SYNONYM, "brolly")]),
        (f"{UMBRELLA}, छाता\n{COUGH}, रोग", [(UMBRELLA, "छाता"), (COUGH, "रोग")]),
        (f"{COUGH}\n" * 30 + f"{UMBRELLA},छाता", [(COUGH, "")] * 30 + [(UMBRELLA, "छाता")]),
        *(
            (whole, [(one, "") for one in whole.split("\n")])
            for whole in ["टाइप 2 मधुमेह", "बी. जे. पी.", "ए. आर. रहमान", "डॉ. अंबेडकर", "1.5 लाख\n1.6 लाख", "24/7 सेवा"]
            + ["भारत - पाक", "पानी - पानी होना", "पुन: प्रयास", "10:30 बजे", "चाय-पानी", "1,000 रुपये"]
        ),
        ("idiom\n" + "जैसी करनी, वैसी भरनी\n" * 4, [("जैसी करनी, वैसी भरनी", "")] * 4),
    ],
)
def test_a_cell_is_taken_apart(saved, content, expected):
    assert [(entry.expression, entry.gloss) for entry in read_lexicon(saved("a.txt", content))] == expected


@pytest.mark.parametrize(
    "cell",
    ["1.2 नीली छतरी", "प. बंगाल", "नीली छतरी, एक छाता", "नीली छतरी - एक छाता", "नाक कटना/कटाना", "(किसी की) नाक काटना"],
)
def test_a_doubtful_cell_stays_whole_and_is_named(saved, cell):
    with pytest.warns(InputWarning, match=r"a.txt:31: .* part of the expression.*rows 32\)"):
        entries = read_lexicon(saved("a.txt", f"{COUGH}\n" * 30 + f"{cell}\n" * 2))
    assert entries[-1].expression == cell


@pytest.mark.parametrize("blank", ["\tMWE_C_N\t\t", "\tMWE_C_N", ""])
@pytest.mark.parametrize(("answer", "meaning"), [("yes", True), ("0", False)])
def test_one_answer_in_the_usual_columns_makes_a_review_list(saved, blank, answer, meaning):
    path = saved("a.tsv", f"{COUGH}{blank}\n{PANEL}{blank}\n{UMBRELLA}\tMWE_C_N\t\t{answer}\n")
    with pytest.warns(InputWarning, match="a.tsv:3: column 4 is read as `accept`"):
        assert [entry.accept for entry in read_lexicon(path)] == [None, None, meaning]
    assert holds_decisions(path)
