"""What `-o` may replace, and what its name decides."""

from pathlib import Path

import pytest
from tagging import HINDI, URDU, read, tag, write  # noqa: F401

from indicmwe.cli import run

# ruff: noqa: F811


@pytest.mark.parametrize("command", ["tag", "redup", "convert --to text", "train"])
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
