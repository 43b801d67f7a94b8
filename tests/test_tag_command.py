import errno
import gzip
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from tagging import EXAMPLES, HINDI, URDU, numbered_lines, read, tag, wait_for, write  # noqa: F401

import indicmwe
from indicmwe.cli import run

# ruff: noqa: F811
COMMAND = [sys.executable, "-m", "indicmwe", "tag"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


def mwes(out):
    return [mwe for line in out.splitlines() for mwe in json.loads(line)["mwes"]]


def test_version(capsys):
    assert run(["--version"]) == 0
    assert capsys.readouterr().out == f"indicmwe {indicmwe.__version__}\n"


def test_each_file_has_its_own_language_and_a_pipe_gets_only_results(tag):
    assert tag("hi.txt", "ur.txt") == (0, "⟦धीरे धीरे|MWE_RP⟧ चलो।\n⟦آہستہ آہستہ|MWE_RP⟧ چلو۔\n", "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--nonsense", "--nonsense"),
        ("--jobs 0", "--jobs"),
        ("--format xls", "'xls'"),
        ("--from xls", "'xls'"),
        ("--lang ta", "'ta'"),
        ("--pos spacy", "'spacy'"),
        ("--tags MWE_X", "'MWE_X'"),
        ("--model hi.txt", "not an indicmwe model"),
        ("--model ur --lang hi", "the model is for ur"),
        ("--lexicon absent.tsv", "absent.tsv"),
        ("--lexicon .", "must be a file"),
        ("--scheduler tcp://127.0.0.1:0", "folder"),
        ("-o hi.txt", "overwrite"),
        ("--lexicon ur.txt -o ur.txt", "overwrite"),
        ("-o no/such/out.txt", "cannot write"),
    ],
)
def test_bad_usage_is_one_message_however_many_files(tag, arguments, cause):
    status, out, err = tag("hi.txt", "hi.txt", *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert (read("hi.txt"), read("ur.txt")) == (HINDI, URDU)


def test_a_model_of_the_other_language_is_refused_unless_the_language_is_named(tag):
    status, out, err = tag("ur.txt", "--model", "hi")
    assert (status, out) == (2, "")
    assert "ur.txt: the text is Urdu, but the model is for Hindi" in err
    status, out, err = tag("ur.txt", "--model", "hi", "--lang", "hi")
    assert (status, out) == (0, URDU)
    assert "looks like Urdu" in err


def test_options_reach_the_tagger(tag):
    write("in.txt", "उसने काम किया। वह नीला कछुआ है और धीरे धीरे पीली मेज़ लाया।\n")
    write("a.tsv", "नीला कछुआ\tMWE_IP\n")
    write("b.tsv", "पीली मेज़\tMWE_IP\n")
    lists = ["--lexicon", "a.tsv", "--lexicon", "b.tsv"]
    found = mwes(tag("in.txt", "--format", "jsonl", *lists, "--tags", "MWE_IP,MWE_RP")[1])
    assert [mwe["text"] for mwe in found] == ["नीला कछुआ", "धीरे धीरे", "पीली मेज़"]
    learnt = [EXAMPLES / "hindi.txt", "--format", "jsonl", "--engine", "crf"]
    odds = sorted(mwe["confidence"] for mwe in mwes(tag(*learnt, "--confidence")[1]))
    kept = mwes(tag(*learnt, "--min-confidence", odds[-2])[1])
    assert 2 <= len(kept) < len(odds)


def test_given_pos_can_be_ignored(tag):
    rows = [f"{i}\t{word}\t_\t_\tPSP\t_\t_\t_\t_\t_\n" for i, word in enumerate(["उसने", "काम", "किया"], 1)]
    write("in.conllu", "".join(rows) + "\n")
    arguments = ["in.conllu", "--format", "jsonl", "--engine", "rules"]
    assert not mwes(tag(*arguments)[1])
    assert [mwe["text"] for mwe in mwes(tag(*arguments, "--pos", "model")[1])] == ["काम किया"]


def test_what_a_format_drops_is_reported(tag):
    write("in.txt", "उसने काम नहीं किया।\n")
    write("my.tsv", "काम करना\n")
    status, _, err = tag("in.txt", "--format", "joined", "--lexicon", "my.tsv")
    assert status == 0
    assert "dropped 1 with a gap" in err


def test_bad_files_are_named_and_the_others_finish(tag):
    write("bytes.txt", HINDI.encode() + b"\xff\n")
    write("roman.txt", "usne kaam kiya\n")
    status, out, err = tag("absent.txt", "hi.txt", "bytes.txt", "roman.txt", "ur.txt")
    assert (status, out) == (2, tag("hi.txt", "ur.txt")[1])
    assert [line.split(": ")[1] for line in err.splitlines()] == ["absent.txt", "bytes.txt:2", "roman.txt:1"]


def test_a_file_that_goes_bad_late_is_said_to_be_cut_short(tag):
    write("late.txt", numbered_lines(20_000).encode() + b"\xff\n")
    status, out, err = tag("late.txt", "ur.txt")
    assert status == 2
    assert out.endswith(tag("ur.txt")[1])
    assert "late.txt:20001" in err and "only the first part" in err
    assert tag("late.txt", "-o", "out.txt")[0] == 2
    assert not Path("out.txt").exists()


def test_bad_input_never_replaces_an_earlier_output(tag):
    write("out.txt", "old")
    assert tag("absent.txt", "-o", "out.txt")[0] == 2
    status, _, err = tag("absent.txt", "hi.txt", "-o", "out.txt")
    assert (status, read("out.txt"), read("out.incomplete.txt")) == (2, "old", tag("hi.txt")[1])
    assert "out.incomplete.txt" in err
    assert tag("ur.txt", "hi.txt", "-o", "out.txt")[0] == 0
    assert read("out.txt") == tag("ur.txt", "hi.txt")[1]
    assert not Path("out.incomplete.txt").exists()


def test_a_header_is_written_once_and_only_with_results(tag):
    assert tag("hi.txt", "ur.txt", "--format", "cupt")[1].count("global.columns") == 1
    assert tag("absent.txt", "--format", "cupt")[1] == ""


def test_an_empty_input_gives_an_empty_output(tag):
    assert tag(write("empty.txt", ""), "-o", "out.txt") == (0, "", "")
    assert read("out.txt") == ""


def test_gzipped_output(tag):
    tag("hi.txt", "-o", "out.txt.gz")
    assert gzip.decompress(Path("out.txt.gz").read_bytes()).decode() == tag("hi.txt")[1]


def test_a_link_or_a_redirection_does_not_hide_an_input(tag, monkeypatch):
    Path("link.txt").hardlink_to("hi.txt")
    assert "overwrite" in tag("hi.txt", "-o", "link.txt")[2]
    with Path("hi.txt").open("a+") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", file)
        assert "overwrite" in tag("-o", "hi.txt")[2]
        patch.setattr(sys, "stdout", file)
        assert "overwrite" in tag("hi.txt")[2]
    assert read("hi.txt") == HINDI


def test_a_full_disk_leaves_the_old_output(tag, monkeypatch, tmp_path):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write("out.txt", "old")
    monkeypatch.setattr(os, "fsync", full)
    assert tag("hi.txt", "-o", "out.txt") == (2, "", f"indicmwe: out.txt: {os.strerror(errno.ENOSPC)}\n")
    assert read("out.txt") == "old"
    assert not list(tmp_path.glob(".*"))


@posix
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(COMMAND, input=HINDI.encode(), stdout=writer, stderr=subprocess.PIPE, timeout=120)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_quietly_and_leaves_no_file(tmp_path, stop):
    with subprocess.Popen(
        [*COMMAND, "-o", tmp_path / "out.txt"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),  # a background job ignores it
    ) as process:
        process.stdin.write(b"\n" * 100_000)  # more than a pipe holds, so it has begun to read
        process.stdin.flush()
        wait_for(lambda: list(tmp_path.iterdir()))
        process.send_signal(stop)
        assert (process.wait(60), process.stderr.read()) == (128 + stop, b"")
    assert not list(tmp_path.iterdir())


@posix
def test_a_terminal_gets_colour_a_bar_and_a_summary(tag, monkeypatch):
    screen, terminal = os.openpty()
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr("indicmwe.cli.progress.SECONDS_BEFORE_SHOWING", 0)

    def shown(*arguments):
        with open(terminal, "w", encoding="utf-8", closefd=False) as file, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", file)
            patch.setattr(sys, "stderr", file)
            assert run(["tag", *arguments]) == 0
        seen = b""
        while not seen.endswith(b" s\r\n"):
            seen += os.read(screen, 1 << 16)
        return seen.decode()

    direct, to_file = shown("hi.txt"), shown("hi.txt", "-o", "out.txt")
    assert "\x1b[1mधीरे धीरे" in direct and "1 MWE in 4 tokens of 1 file" in direct and "tagging" not in direct
    assert "tagging" in to_file and "100%" in to_file
    assert read("out.txt") == "⟦धीरे धीरे|MWE_RP⟧ चलो।\n"
    os.close(screen)
    os.close(terminal)
