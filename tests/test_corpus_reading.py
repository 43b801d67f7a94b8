"""Parallel files, annotated files and what is passed over, as corpora really come."""

import csv
import datetime
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tagging import HINDI, read, tag, write  # noqa: F401

import indicmwe
from indicmwe.cli import run
from indicmwe.core.errors import InputError, InputWarning
from indicmwe.readers import lines, source
from indicmwe.readers.input_file import ReadOptions
from indicmwe.readers.source import open_source

# ruff: noqa: F811
PLAIN, MARKED = "धीरे धीरे", "⟦धीरे धीरे|MWE_RP⟧"


def marked(text):
    return text.replace(PLAIN, MARKED)


def segments(text, name="in.txt", **options):
    return list(open_source(write(name, text), ReadOptions(**options), annotated=True).segments)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("in.csv", f'id,en,hi\n1,"Go, ""now""","{PLAIN} चलो, ""अभी"""\n2,a,{PLAIN}\n\n'),
        ("in.csv", f'"a";"{PLAIN} चलो"\n"b, c";"घर"\n'),
        ("in.csv", f'"one\ntwo","चलो।\n\n{PLAIN} चलो।",1\nx,घर,2\n'),
        ("in.csv", f'{PLAIN}\n"{PLAIN}, चलो"\n'),
        ("in.txt", f'en,hi\n"a, b",{PLAIN}\n'),
        ("in.tsv", f'en\thi\na\t"चलो।\n{PLAIN} चलो।"\nb\t{PLAIN}\n'),
        ("in.tsv", f'1\t"a\nb"\t"चलो\n\n""घर""\n{PLAIN}"\t.5\n2\tc\t{PLAIN}\t.1\n'),
        ("in.tsv", f'a\t"{PLAIN} चलो\nb\t{PLAIN} चलो"\n'),
        (
            "in.jsonl",
            f'{{"messages": [{{"role": "user", "content": "{PLAIN}"}},{{"content":"वह {PLAIN}"}}], "n": 1}}\n',
        ),
        ("in.jsonl", f'{{"hi": ["{PLAIN} चलो", null, ["{PLAIN}"]]}}\n'),
        ("in.jsonl", f'{{"text": "{PLAIN}", "tokens": ["धीरे", "धीरे"]}}\n'),
    ],
)
def test_all_of_one_side_is_tagged_in_place_and_can_be_undone(tag, name, text):
    assert tag(write(name, text), "-o", "out/") == (0, "", "")
    assert read(f"out/{name}") == marked(text)
    assert run(["convert", f"out/{name}", "--to", "text", "-o", "back"]) == 0 and read("back") == text
    assert sum(len(line.mwes) for line in indicmwe.read(f"out/{name}")) == text.count(PLAIN)
    records = list(map(json.loads, tag(name, "--format", "jsonl")[1].splitlines()))
    assert sum(len(record["mwes"]) for record in records) == text.count(PLAIN)


def test_a_mark_with_a_comma_keeps_a_csv_whole(tag):
    write("in.csv", "a,खेल शुरू कर दिया\n")
    assert tag("in.csv", "-o", "out.csv")[0] == 0
    ((english, hindi),) = csv.reader(io.StringIO(read("out.csv")))
    assert english == "a" and "," in hindi
    assert run(["convert", "out.csv", "--to", "text", "-o", "back.csv"]) == 0 and read("back.csv") == read("in.csv")


@given(
    st.lists(st.lists(st.text('क a,;"\n', max_size=6), min_size=3, max_size=3), min_size=1, max_size=5),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_csv_is_read_as_the_csv_module_wrote_it(tmp_path_factory, rows, quoting):
    csv.writer(out := io.StringIO(), quoting=quoting, lineterminator="\n").writerows([["a", "hi", "b"], *rows])
    path = write(tmp_path_factory.getbasetemp() / "rows.csv", out.getvalue())
    found = list(open_source(path, ReadOptions("csv", "hi")).segments)
    assert [segment.text for segment in found[1:]] == [row[1] for row in rows]
    again = "".join(segment.file_context.around(segment.text) for segment in found)
    assert list(csv.reader(io.StringIO(again)))[1:] == rows


def test_a_list_of_tokens_is_one_sentence(tag):
    write("in.jsonl", '{"id": 1, "tokens": ["वह", "धीरे", "धीरे", "चला"]}\n')
    assert json.loads(tag("in.jsonl")[1])["tokens"] == ["वह", "⟦धीरे", "धीरे|MWE_RP⟧", "चला"]
    assert json.loads(tag("in.jsonl", "--format", "joined")[1])["tokens"] == ["वह", "धीरे_धीरे", "चला"]
    record = json.loads(tag("in.jsonl", "--field", "tokens", "--format", "jsonl")[1])
    assert (record["id"], record["tokens"][1], record["mwes"][0]["text"]) == (1, "धीरे", PLAIN)


@pytest.mark.parametrize(("format", "hindi"), [("tokens", "धीरे धीरे चलो ।"), ("joined", "धीरे_धीरे चलो।")])
def test_the_columns_of_a_parallel_txt_survive(tag, format, hindi):
    assert tag(write("in.txt", f"Don't run_it.\t{HINDI}"), "--format", format)[1] == f"Don't run_it.\t{hindi}\n"


@pytest.mark.parametrize(
    ("name", "good", "odd", "cause"),
    [
        ("in.tsv", f"a\t{HINDI}", f"a\tb\t{HINDI}", "a cell too many"),
        ("in.tsv", f"a\t{HINDI}", f"a\tघर\t{HINDI}", "a cell too many"),
        ("in.tsv", f"a\t{HINDI}", HINDI, "without a column 2"),
        ("in.csv", f"a,{HINDI}", f"a,b,{HINDI}", "a cell too many"),
        ("in.jsonl", f'{{"hi": "{PLAIN}"}}\n', '{"en": "a"}\n', "without text in the field 'hi'"),
    ],
)
def test_what_is_passed_over_is_counted_once_in_every_command(tag, capfd, name, good, odd, cause):
    write(name, good * 2 + odd + good + odd)
    for command in ("tag", "convert --to bio", "redup", "extract"):
        assert run([*command.split(), name]) == 0
        err = capfd.readouterr().err
        assert err.count(cause) == err.count(f"indicmwe: {name}:3: 2 lines") == 1
    with pytest.warns(InputWarning, match=cause):
        list(indicmwe.read(name))


def test_invalid_bytes_can_be_replaced_and_are_counted(tag):
    write("in.txt", HINDI.encode() + "\ufffd\n".encode() + b"a\xff\xfe\n\xe0\n")
    assert "in.txt:3: invalid bytes" in (err := tag("in.txt")[2]) and "--errors replace" in err
    status, out, err = tag("in.txt", "--errors", "replace")
    assert (status, out) == (0, marked(HINDI) + "\ufffd\na\ufffd\ufffd\n\ufffd\n") and "in.txt:3: 2 lines" in err
    assert run(["convert", "in.txt", "--errors", "replace"]) == 0
    with pytest.warns(InputWarning, match="invalid bytes"):
        assert len(list(indicmwe.read("in.txt", errors="replace"))) == 4


def test_any_number_of_english_lines_may_come_first(tag, monkeypatch):
    monkeypatch.setattr(source, "FILE_CHARACTERS", 1000)
    english = "This is not Hindi.\n" * 3000
    assert tag(write("in.txt", english + HINDI)) == (0, english + marked(HINDI), "")
    assert "all in Latin" in tag(write("in.txt", english))[2]


@pytest.mark.parametrize("format", ["inline", "jsonl", "cupt"])
def test_our_output_for_a_line_just_under_the_limit_can_be_read(tag, monkeypatch, format):
    for module in (lines, source):
        monkeypatch.setattr(module, "MAX_LINE_CHARACTERS", 1000)
    assert tag(write("in.txt", "धीरे धीरे चलो " * 71 + "\n"), "--format", format, "-o", "out")[0] == 0
    assert sum(len(line.mwes) for line in indicmwe.read("out")) >= 71
    with pytest.raises(InputError, match="over the limit"):
        segments(MARKED + " चलो" * 250)


def test_parquet_is_written_back_with_its_other_columns(tag):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    day = datetime.date(2020, 1, 2)
    rows = [{"day": day, "raw": b"\xff", "pair": {"en": "a", "hi": text, "on": day}} for text in (HINDI, None, "घर")]
    parquet.write_table(table := arrow.Table.from_pylist(rows), "in.parquet")
    for output, written in [("out.parquet", "out.parquet"), ("out/", "out/in.parquet")]:
        status, _, err = tag("in.parquet", "-o", output)
        assert status == 0 and "in.parquet:2: 1 line without" in err
        rows[0]["pair"]["hi"] = marked(HINDI)
        assert parquet.read_table(written).to_pylist() == rows
    assert run(["convert", "out.parquet", "--to", "text", "-o", "back.parquet"]) == 0
    assert parquet.read_table("back.parquet") == table
    first = json.loads(tag("in.parquet", "--column", "pair.hi", "--format", "jsonl")[1].splitlines()[0])
    assert (first["day"], first["mwes"][0]["text"]) == ("2020-01-02", PLAIN)
    assert "damaged" in tag(write("cut.parquet", write("x", b"PAR1\x15\x04").read_bytes()), "-o", "y.parquet")[2]


def rows(text):
    return "".join(row.strip().replace(" ", "\t").replace("~", " ") + "\n" for row in text.split(";"))


@pytest.mark.parametrize(
    ("text", "words", "label"),
    [
        (rows("उसने O; काम B-Light~Verb; किया I-Light~Verb"), "काम किया", "Light Verb"),
        ("उसने O\nकाम B-Light Verb\nकिया I-Light Verb\n", "काम किया", "Light Verb"),
        ("उसने PRP O\nभी RP O\nतो RP O\nकाम NN B-Light Verb\nकिया VM I-Light Verb\n", "काम किया", "Light Verb"),
        ("वह O\nनई दिल्ली B-Big City\nगया O\n", "नई दिल्ली", "Big City"),
        (rows("नई~दिल्ली B-LOC; उत्तर~भारत O; है O"), "नई दिल्ली", "LOC"),
        (rows("#~id~7; नई B-LOC; दिल्ली I-LOC; है O"), "नई दिल्ली", "LOC"),
        ("# id 3a-7\tdomain=hi\nनई _ _ B-LOC\nदिल्ली _ _ I-LOC\nहै _ _ O\n", "नई दिल्ली", "LOC"),
        (rows("वह O; नई LOCATION; दिल्ली LOCATION; गया O"), "नई दिल्ली", "LOCATION"),
        (rows("⟦ SYM O; नई NNP B-X; दिल्ली NNP I-X; ⟧ SYM O"), "नई दिल्ली", "X"),
    ],
)
def test_labelled_columns_as_other_corpora_have_them(tag, text, words, label):
    (segment,) = segments(text)
    assert [(" ".join(segment.text[a:b] for a, b in mwe.spans), mwe.tag) for mwe in segment.mwes] == [(words, label)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("उसने O\nकाम B-Light Verb\nकिया I-Light Verb\nभी RP O\n", ":4: expected 2 columns"),
        (rows("उसने pron; काम subst; किया kriya"), ":1: .*no known tagset"),
        (rows("उसने prp; काम nn; किया vm"), ":1: .*no known tagset"),
        (rows("उसने qa; काम qb; किया qc; ; वह qa; घर qb; गया qc"), ":1: .*no known tagset"),
        (rows("उसने; काम NN B-X; किया VM O"), ":1: expected 3 columns"),
        (rows("उसने PRP x; काम NN; किया VM y"), ":2: expected 3 columns"),
        (rows("1 क _; 2 ख _ _ _ _ _ _ _ _"), ":1: expected 10 tab"),
        (rows("उसने pron; काम noun; किया verb; । punc"), ":1: .*no known tagset"),
        ("उसने/Pron काम/Noun किया/Verb ।/Punc\n", ":1: .*no known tagset"),
        ("क\n⟦काम किया|MWE_C_N है\n", ":2: the mark .* is not whole"),
        ("क\nकाम किया|MWE_C_N⟧ ⟦घर|X⟧\n", ":2: the mark .* is not whole"),
        ("⟦काम किया⟧\n", ":1: the mark .* is not whole"),
        ('en,hi\na,घर\nb,"घर\nc,घर\n', ":3: a cell that starts with a quotation mark"),
    ],
)
def test_what_would_be_misread_is_an_error_with_its_line(tag, text, message):
    with pytest.raises(InputError, match=message):
        segments(text)


@pytest.mark.parametrize(
    "text",
    [
        "घर house; भाग part; डाक post; संज्ञा noun; पानी water",
        "आम fruit; गाय animal; लाल colour; केला fruit; बैल animal; नीला colour",
        "आम fruit; केला fruit; ; गाय animal; बैल animal; ; लाल colour; नीला colour",
        "वह he; घर home; गया went; ; वह he; आम mango; लाया brought",
        "वह~घर~गया he~went~home; हाँ yes; काम~करो work",
    ],
)
def test_word_lists_and_parallel_text_are_no_token_columns(tag, text):
    assert not any(segment.tags for segment in segments(rows(text)))


@pytest.mark.parametrize("separator", "\\/_")
def test_bis_variants(tag, separator):
    tags = ["N__NN", "V__VM__VF", "V_VAUX_VF", "V_VN", "RP_CL"]
    (segment,) = segments(" ".join(f"काम{separator}{pos}" for pos in tags))
    assert (segment.words, segment.tags, segment.tagset) == (["काम"] * 5, tags, "bis")


def test_ssf_gives_the_lemma_wherever_it_stands(tag):
    assert segments("<Sentence>\n1\tकिया\tVM\t<fs name='किया' af='कर,v,m'>\n</Sentence>\n")[0].lemmas == ["कर"]


def test_tokens_keep_the_spaces_at_a_tmxs_inline_codes(tag):
    frame = '<tmx><tu><tuv xml:lang="hi"><seg>{}</seg></tuv></tu></tmx>\n'
    write("in.tmx", frame.format("वह, <ph/> <ph/>घर<ph/> गया।"))
    assert tag("in.tmx", "--format", "tokens")[1] == frame.format("वह , <ph/> <ph/>घर<ph/> गया ।")


def test_lines_with_broken_words_are_counted_in_one_warning(tag):
    status, _, err = tag(write("in.txt", HINDI + "उसने प ् रयास किया ।\nउसने जवाब द िया।\n"))
    assert (status, err.count("\n")) == (0, 1) and "in.txt:2: 2 lines with words broken" in err


def test_a_header_alone_and_a_json_array_get_their_true_cause(tag):
    assert "a header, but no rows" in tag(write("in.csv", "id,en,hi\n"))[2]
    assert "a JSON array" in tag(write("in.json", '[\n{"hi": "घर"}\n]\n'))[2]
