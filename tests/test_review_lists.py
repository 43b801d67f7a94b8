"""What `extract` and `redup` list, and that a rerun loses none of a reviewer's work."""

from collections import Counter

import pytest
from conftest import HI, ROOT
from openpyxl import load_workbook

import indicmwe
from indicmwe.finders.lexicon.file import expression_keys, read_lexicon
from indicmwe.readers.reviews import holds_decisions
from indicmwe.readers.tables import read_lists

HINDI, URDU = (ROOT / "examples" / name for name in ("hindi.txt", "urdu.txt"))
REPEATS = "वह धीरे-धीरे चला।\nचाय-वाय लो।\n"


def rows_of(path):
    (table,) = read_lists(path)
    return [dict(zip(table.headings, cells, strict=False)) for _, cells in table.rows]


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def extraction():
    return indicmwe.extract(HINDI, everything=True)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("mwe\taccept\nकमर कसना\tno\n", "accept"),
        ("Candidate,Accepted?\nकमर कसना,N\n", "accept"),
        ("मुहावरा\tस्वीकार\nकमर कसना\tनहीं\n", "accept"),
        ("कमर कसना\tMWE_IP\t\tno\n", "accept"),
        ("expression\tRavi\nकमर कसना\tno\n", "Ravi"),
        ("expression\taccept\ttype\tpattern\ttype\nकमर कसना\t\tx\tnoun-verb\tno\n", "type 5"),
    ],
)
@pytest.mark.parametrize("name", ["r.tsv", "r.csv"])
def test_decisions_are_kept_whatever_the_header(extraction, tmp_path, name, text, column):
    path = written(tmp_path / name, text)
    for _ in range(2):
        extraction.save(path)
        assert [row[column] for row in rows_of(path) if row["expression"] == "कमर कसना"] == ["no"]
    assert path.read_text(encoding="utf-8-sig").startswith("expression" + ("," if name == "r.csv" else "\t"))


def test_a_doubled_row_becomes_one_unless_its_answers_differ(extraction, tmp_path):
    path = written(tmp_path / "r.tsv", "expression\taccept\tnote\nआँख चुराना\t\ta\nआंख चुराना\tyes\tb\n")
    extraction.save(path)
    assert [(row["accept"], row["note"]) for row in rows_of(path) if row["note"]] == [("yes", "a | b")]
    text = "expression\taccept\nआँख चुराना\tno\nआंख चुराना\tyes\n"
    with pytest.raises(indicmwe.InputError, match="r.tsv:3: .* no at .*r.tsv:2"):
        extraction.save(written(path, text))
    assert path.read_text(encoding="utf-8") == text


def test_a_workbook_keeps_text_as_text_and_the_reviewers_columns_and_sheets(tmp_path):
    path, corpus = tmp_path / "r.xlsx", written(tmp_path / "in.txt", "=1+1 रेल मंत्री \x01आए\n")
    indicmwe.extract(corpus, everything=True).save(path)
    book = load_workbook(path)
    sheet, last = book.active, book.active.max_column
    assert (sheet["O2"].value[:4], sheet["O2"].data_type, sheet["E2"].value) == ("=1+1", "s", 1)
    sheet["B2"], sheet.cell(1, last + 1).value, sheet.cell(1, last + 2).value = "yes", "My Note", "Later"
    sheet.cell(2, last + 1).value = "पूछें"
    book.create_sheet("to do")["A1"] = "ask Ravi"
    book.save(path)
    accepted = sheet["A2"].value

    indicmwe.extract(HINDI).save(path)
    kept = [row for row in rows_of(path) if row["accept"]]
    assert [(row["expression"], row["My Note"]) for row in kept] == [(accepted, "पूछें")]
    assert "Later" in read_lists(path)[0].headings and load_workbook(path)["to do"]["A1"].value == "ask Ravi"
    assert [entry.expression for entry in read_lexicon(path) if entry.accept] == [accepted]


def test_a_name_that_promises_no_table_is_refused(extraction, tmp_path):
    with pytest.raises(indicmwe.InputError, match="name it .tsv, .csv or .xlsx"):
        extraction.save(tmp_path / "r.jsonl")


def test_redup_keeps_decisions(cli, tmp_path):
    path = written(tmp_path / "r.tsv", "expression\taccept\tNote\nचाय वाय\tno\todd\nघर-घर\tyes\n")
    for _ in range(2):
        assert cli("redup", "-o", path, stdin=REPEATS).returncode == 0
        assert [(row["expression"], row["count"], row["accept"], row["Note"]) for row in rows_of(path)] == [
            ("चाय वाय", "1", "no", "odd"),
            ("धीरे-धीरे", "1", "", ""),
            ("घर-घर", "0", "yes", ""),
        ]


def test_forms_with_one_citation_form_have_one_row(tmp_path):
    corpus = written(tmp_path / "in", "वह/PRP खरा/JJ उतरा/VM\nवे/PRP खरे/JJ उतरे/VM\nवह/PRP खरी/JJ उतरी/VM\n")
    assert [(row["expression"], row["count"]) for row in indicmwe.extract(corpus, everything=True)] == [
        ("खरा उतरना", 3)
    ]


def test_no_expression_of_a_real_corpus_is_listed_twice(shared):
    rows = list(indicmwe.extract(shared / "corpora/raw/children.hi.txt.gz", everything=True))
    assert Counter(expression_keys([row["expression"] for row in rows], HI)).most_common(1)[0][1] == 1


def test_the_tag_is_the_one_that_tag_gives(hindi, tmp_path):
    text = "बी जे पी ने कमर कसी और वे धीरे धीरे चले।"
    listed = {row["variants"]: row for row in indicmwe.extract(written(tmp_path / "in", text), everything=True)}
    tags = {mwe.text: mwe.tag for mwe in hindi.tag(text).mwes if mwe.text in listed}
    assert {"MWE_A", "MWE_IP"} <= set(tags.values())
    assert {text: listed[text]["tag"] for text in tags} == tags
    assert listed["कमर कसी"]["expression"] == "कमर कसना"


@pytest.mark.parametrize("command", [indicmwe.extract, indicmwe.redup])
def test_markup_is_never_listed_and_hides_nothing(tmp_path, command):
    texts = "रेल मंत्री धीरे धीरे काम करते हैं।", "रेल <b>मंत्री</b> धीरे <i>धीरे</i> %s काम करते हैं।"
    clean, marked = (
        [
            (row["expression"], row["tag"]) if isinstance(row, dict) else row[:3]
            for row in command(written(tmp_path / "in", text))
        ]
        for text in texts
    )
    assert clean and marked == clean


@pytest.mark.parametrize("command", [indicmwe.extract, indicmwe.redup])
def test_each_language_of_a_mixed_file_is_listed_as_it_would_be_alone(tmp_path, command):
    hindi, urdu = (path.read_text(encoding="utf-8").splitlines() for path in (HINDI, URDU))
    mixed = written(tmp_path / "in.txt", "".join(f"{a}\n{b}\n" for a, b in zip(hindi, urdu, strict=True)))
    alone = [list(command(path)) for path in (HINDI, URDU)]
    assert all(alone) and sorted(map(str, command(mixed))) == sorted(map(str, alone[0] + alone[1]))


@pytest.mark.parametrize("name", ["r.tsv", "r.csv"])
def test_a_corrected_tag_needs_no_answer_to_be_kept(extraction, hindi, tmp_path, name):
    path = tmp_path / name
    extraction.save(path)
    untouched = path.read_bytes()
    extraction.save(path)
    assert path.read_bytes() == untouched and not holds_decisions(path)
    first = rows_of(path)[0]
    path.write_bytes(untouched.replace(first["tag"].encode(), b"MWE_ECH", 1))
    with pytest.raises(indicmwe.InputError, match="would be lost"):
        hindi.model.save(path)
    for rerun in (extraction, indicmwe.extract(written(tmp_path / "in", "रेल मंत्री आए")), extraction):
        rerun.save(path)
        assert [(row["expression"], row["tag"]) for row in rerun.decisions] == [(first["expression"], "MWE_ECH")]
    assert rows_of(path)[0] == first | {"tag": "MWE_ECH"}


def test_in_an_older_list_a_tag_is_corrected_if_it_is_not_its_patterns(extraction, tmp_path):
    rows = "expression\taccept\ttag\tpattern\nकमर कसना\t\tMWE_C_N\tnoun-verb\nलाल घर\t\tMWE_NE\tadjective-noun\n"
    extraction.save(path := written(tmp_path / "r.tsv", rows))
    tags = {row["expression"]: row["tag"] for row in rows_of(path)}
    assert (tags["कमर कसना"], tags["लाल घर"]) == ("MWE_IP", "MWE_NE")


@pytest.mark.parametrize("command", ["extract", "redup", "evaluate", "train"])
def test_invalid_bytes_can_be_replaced(cli, tmp_path, command):
    path = tmp_path / "in.txt"
    path.write_bytes("उसने ⟦काम किया|MWE_C_N⟧\n".encode() * 3 + "वह घर".encode() + b" \xff\n")
    arguments = command, path, "-o", tmp_path / "out"
    refused, replaced = cli(*arguments), cli(*arguments, "--errors", "replace")
    assert refused.returncode == 2 and "--errors replace" in refused.stderr
    assert replaced.returncode == 0 and replaced.stderr.count("in.txt:4: 1 line with invalid bytes") == 1
