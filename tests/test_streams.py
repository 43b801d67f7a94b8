"""Pipes that stay open, and files that mix languages."""

import json
import os
import random
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest
from tagging import EXAMPLES, HINDI, URDU, numbered_lines, read, tag, write  # noqa: F401

from indicmwe.cli import run
from indicmwe.jobs import languages

# ruff: noqa: F811
posix = pytest.mark.skipif(os.name != "posix", reason="needs select on pipes")


@contextmanager
def service(*arguments, status=0):
    """Gives a function that sends text, and waits for so many lines of answer."""
    command = [sys.executable, "-m", "indicmwe", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(text, lines=1):
            answer, left = b"", text.encode()
            while left or answer.count(b"\n") < lines:
                readable, writable, _ = select.select([process.stdout], [process.stdin] * bool(left), [], 90)
                assert readable or writable, "no answer"
                if writable:
                    left = left[os.write(process.stdin.fileno(), left[:4096]) :]
                if readable:
                    assert (more := os.read(process.stdout.fileno(), 1 << 16))
                    answer += more
            return answer.decode()

        yield ask
        process.stdin.close()
        assert process.wait(60) == status


@posix
def test_a_pipe_answers_whenever_it_pauses(tag):
    many = numbered_lines(12_000)
    with service("tag", "--jobs", "2") as ask:
        assert ask("\n") == "\n"
        assert ask("Hello\n") == "Hello\n"
        assert ask(HINDI + URDU[:5]) == tag("hi.txt")[1]
        assert ask(URDU[5:]) == tag("ur.txt")[1]
        assert ask(many, 12_000) == tag(write("many.txt", many))[1]
        assert ask(HINDI) == tag("hi.txt")[1]


@posix
def test_a_pipe_of_token_rows_answers_each_whole_sentence():
    sentence = "धीरे\tRB\nधीरे\tRB\n\n"
    with service("tag", "--format", "tokens") as ask:
        assert ask(sentence + sentence[:8]) == ask(sentence[8:]) == "धीरे धीरे\n"


@posix
def test_convert_answers_too_and_a_pipe_that_stays_latin_is_refused_at_its_end():
    with service("convert", "--to", "text") as ask:
        assert ask("⟦काम किया|X⟧\n") == "काम किया\n"
    with service("tag", status=2) as ask:
        assert ask("usne kaam kiya\n") == "usne kaam kiya\n"


@pytest.fixture
def mixed(tag):
    """`mixed.txt`, and for each language a file that has only its lines, in the same places."""
    lines = [(code, line) for code in ("hindi", "urdu") for line in read(EXAMPLES / f"{code}.txt").splitlines()]
    lines += [("hindi", "धीरे धीरे चलो کام"), ("urdu", "آہستہ آہستہ چلو काम Ж"), ("hindi", ""), ("hindi", "OK")]
    random.Random(1).shuffle(lines)
    write("mixed.txt", "".join(line + "\n" for _, line in lines))
    return lines


@pytest.mark.parametrize("format", ["inline", "tokens", "joined", "factors", "bio", "type3"])
def test_each_line_comes_out_as_it_would_alone(tag, mixed, format):
    alone = [tag(write("one.txt", line + "\n"), "--format", format, "--lang", code[:2])[1] for code, line in mixed[:12]]
    alone = [text for text, (_, line) in zip(alone, mixed, strict=False) if line != "OK"]
    write("some.txt", "".join(line + "\n" for _, line in mixed[:12] if line != "OK"))
    assert tag("some.txt", "--format", format)[1] == "".join(alone)


@pytest.mark.parametrize("format", ["inline", "jsonl", "cupt", "conllu", "html", "columns"])
def test_dealing_out_lines_gives_what_writing_each_run_does(tag, mixed, monkeypatch, format):
    dealt, results = languages._dealt, []
    monkeypatch.setattr(languages, "_dealt", lambda *given: results.append(dealt(*given)) or results[-1])
    fast = tag("mixed.txt", "--format", format)
    assert fast[0] == 0 and results and all(results)
    monkeypatch.setattr(languages, "_dealt", lambda *_: None)
    assert tag("mixed.txt", "--format", format) == fast


def test_lists_have_both_languages_and_a_named_language_holds_for_all_lines(tag):
    write("both.txt", HINDI + URDU + HINDI)
    glossary = tag("both.txt", "--format", "glossary")[1]
    assert [row.split("\t")[0] for row in glossary.splitlines()[1:]] == ["धीरे धीरे", "آہستہ آہستہ"]
    assert tag("both.txt", "--lang", "hi")[1].splitlines()[1] == URDU.strip()


def test_convert_takes_each_lines_lemmas_from_its_own_model(tag):
    write("both.txt", "उसने ⟦काम किया|MWE_C_N⟧\nاس نے ⟦کام کیا|MWE_C_N⟧\n")
    assert run(["convert", "both.txt", "-o", "out.jsonl"]) == 0
    assert [json.loads(line)["mwes"][0]["lemma"] for line in read("out.jsonl").splitlines()] == ["काम करना", "کام کرنا"]
