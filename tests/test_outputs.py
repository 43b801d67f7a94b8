"""What `-o` may replace, and what its name decides."""

from pathlib import Path

import pytest
from tagging import HINDI, URDU, read, tag, write  # noqa: F401

from indicmwe.cli import run
from indicmwe.readers.lines import read_lines

# ruff: noqa: F811


@pytest.mark.parametrize("command", ["tag", "convert --to text", "train"])
def test_no_command_replaces_a_reviewers_decisions(tag, capfd, command):
    reviewed = write("r.tsv", text := "mwe\tcount\taccept\nकाम करना\t3\tyes\n")
    assert run([*command.split(), "hi.txt", "-o", "r.tsv"]) == 2
    assert "decisions" in capfd.readouterr().err and read(reviewed) == text


def test_a_list_that_nobody_has_reviewed_is_replaced(tag):
    write("r.tsv", "mwe\tcount\taccept\nकाम करना\t3\t\n")
    assert tag("hi.txt", "-o", "r.tsv")[0] == 0 and read("r.tsv") == tag("hi.txt")[1]


def test_a_partial_result_never_has_the_final_name_or_that_of_a_users_file(tag):
    write("out.incomplete.txt", "mine")
    for _ in range(2):
        status, _, err = tag("absent.txt", "hi.txt", "-o", "out.txt")
        assert status == 2 and "out.incomplete-2.txt" in err
    assert not Path("out.txt").exists() and read("out.incomplete-2.txt") == tag("hi.txt")[1]
    for _ in range(2):
        assert tag("ur.txt", "hi.txt", "-o", "out.txt")[0] == 0
    assert sorted(path.name for path in Path().glob("*out*")) == ["out.incomplete.txt", "out.txt"]
    assert read("out.incomplete.txt") == "mine"


def test_a_partial_result_that_was_edited_is_the_users(tag):
    tag("absent.txt", "hi.txt", "-o", "out.txt")
    write("out.incomplete.txt", "corrected")
    assert tag("ur.txt", "hi.txt", "-o", "out.txt")[0] == 0 and read("out.incomplete.txt") == "corrected"


def test_a_shard_edited_by_hand_is_kept_and_reported_until_it_is_deleted(tag):
    write("in/a.txt", HINDI)
    tag("in", "-o", "out")
    write("out/a.txt", "corrected")
    for text, expected in [(HINDI, 0), (HINDI, 0), (URDU, 2), (b"\xff", 2), (URDU, 2)]:
        write("in/a.txt", text)
        status, _, err = tag("in", "-o", "out")
        assert (status, read("out/a.txt")) == (expected, "corrected") and "a.txt: " in err and "edited" in err
    Path("out/a.txt").unlink()
    assert tag("in", "-o", "out") == (0, "", "") and read("out/a.txt") == tag("ur.txt")[1]


def test_the_output_of_a_shard_gone_bad_is_moved_out_of_the_results(tag):
    write("in/a.txt", HINDI)
    tag("in", "-o", "out")
    assert tag("in", "-o", "out", "--column", "9")[0] == 2 and Path("out/a.txt").exists()
    write("in/a.txt", b"\xff")
    status, _, err = tag("in", "-o", "out")
    assert status == 2 and "stale" in err and not Path("out/a.txt").exists()
    assert read("out/.indicmwe/a.txt.stale") == tag("hi.txt")[1]


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.jsonl", "jsonl"), ("a.HTML", "html"), ("a.cupt.xz", "cupt"), ("a.tbx", "tbx"), ("a.hi", "inline")],
)
def test_the_name_decides_the_format_unless_an_option_does(tag, name, format):
    assert tag("hi.txt", "-o", name)[0] == 0
    assert list(read_lines(name)) == tag("hi.txt", "--format", format)[1].lstrip("\ufeff").splitlines()
    assert tag("hi.txt", "-o", name, "--format", "tokens")[0] == 0 and list(read_lines(name)) == ["धीरे धीरे चलो ।"]


def test_convert_needs_no_format(tag):
    assert run(["convert", str(write("in.txt", "⟦काम किया|X⟧\n")), "-o", "out.bio"]) == 0
    assert read("out.bio") == "काम\t_\tB-X\nकिया\t_\tI-X\n\n"


def test_a_folder_goes_into_one_file_if_the_name_is_a_files(tag):
    write("in/a.txt", HINDI)
    assert tag("in", "-o", "all.jsonl.zst")[0] == 0 and Path("all.jsonl.zst").is_file()


@pytest.mark.parametrize("name", ["out.tmx", "out.parquet", "out.xlsx", "out.zip", "out.tar.gz"])
def test_a_name_that_cannot_be_lived_up_to_is_refused(tag, name):
    status, _, err = tag("hi.txt", "-o", name)
    assert (status, err.count("\n")) == (2, 1) and not Path(name).exists()


def test_rows_go_from_tsv_to_csv_and_back(tag):
    write("in.tsv", 'Go, "slowly"\tधीरे धीरे, चलो\t1\n')
    for source, target in [("in.tsv", "same.tsv"), ("in.tsv", "out.csv")]:
        assert tag(source, "-o", target) == (0, "", "")
    assert read("same.tsv") == 'Go, "slowly"\t⟦धीरे धीरे|MWE_RP⟧, चलो\t1\n'
    assert read("out.csv") == '"Go, ""slowly""","⟦धीरे धीरे|MWE_RP⟧, चलो",1\n'
    assert run(["convert", "out.csv", "--to", "text", "-o", "back.tsv"]) == 0 and read("back.tsv") == read("in.tsv")


def test_a_glossary_can_be_a_csv_and_leave_out_rare_mwes(tag):
    write("in.txt", HINDI * 2 + "वह अलग अलग है।\n")
    assert tag("in.txt", "--format", "glossary", "--min-count", 2, "-o", "g.csv")[0] == 0
    assert [row.split(",")[0] for row in read_lines("g.csv")] == ["expression", "धीरे धीरे"]
    assert "--min-count goes with" in tag("in.txt", "--min-count", 2)[2]


def test_typer_fetches_the_arguments_itself_or_windows_gets_no_wildcards(monkeypatch):
    calls = []
    monkeypatch.setattr("sys.argv", ["indicmwe", "tag", "*.txt"])
    monkeypatch.setattr("typer.Typer.__call__", lambda _, arguments, **options: calls.append(arguments))
    assert run() == 0 and calls == [None]
