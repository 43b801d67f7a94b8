"""What the tests of the `tag` command share."""

import time
from functools import cache
from pathlib import Path

import pytest

from indicmwe.cli import run
from indicmwe.model.file import load_model

EXAMPLES = Path(__file__).parent.parent / "examples"
HINDI = "धीरे धीरे चलो।\n"
URDU = "آہستہ آہستہ چلو۔\n"

_load_once = cache(load_model)


@pytest.fixture
def tag(tmp_path, monkeypatch, capfd):
    """Runs `indicmwe tag` in this process and in `tmp_path`. Gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("indicmwe.cli.tag.prepare_process", lambda: None)
    monkeypatch.setattr("indicmwe.jobs.job.load_model", _load_once)
    write("hi.txt", HINDI)
    write("ur.txt", URDU)
    return lambda *arguments: (run(["tag", *map(str, arguments)]), *capfd.readouterr())


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(name):
    return Path(name).read_text(encoding="utf-8")


def numbered_lines(count, example="hindi.txt"):
    """No two are alike, so a lost, doubled or misplaced line shows."""
    lines = read(EXAMPLES / example).splitlines()
    return "".join(f"{number} {lines[number % len(lines)]}\n" for number in range(count))


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value
