import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import indicmwe
from indicmwe.language.language import load_language

ROOT = Path(__file__).parent.parent
HI, UR = load_language("hi"), load_language("ur")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def hindi():
    return indicmwe.load("hi")


@pytest.fixture(scope="session")
def urdu():
    return indicmwe.load("ur")


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's corpora and reference scripts, which a bare clone lacks."""
    folder = ROOT.parent / "shared"
    if not (folder / "corpora").is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in `tmp_path`."""

    def run(*arguments, stdin=""):
        command = [sys.executable, "-m", "indicmwe", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=300)

    return run
