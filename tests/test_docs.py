"""Runs the `sh` and `python` blocks of each page, in order, beside a copy of examples/."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```\n(?:\n```output\n(.*?)^```)?", re.MULTILINE | re.DOTALL)

# What shows that an example needs a module which only an extra installs.
SIGNS_OF_EXTRAS = {
    "datasets": r"(import|from) datasets",
    "spacy": r"(import|from) spacy",
    "pyarrow": r"pyarrow|parquet",
    "distributed": r"--scheduler|(import|from) (dask|distributed)",
    "stanza": r"(--pos |pos=.|import )stanza",
    "transformers": r"(--engine |engine=.|import |from )transformer",
    "sentencepiece": r"(import|from) sentencepiece",
}


def run_examples(page, folder):
    """Leaves out only the examples whose extra is not installed, and returns the modules that they lack."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    lacking = set()
    for language, code, shown in BLOCK.findall(page):
        if absent := {name for name, sign in SIGNS_OF_EXTRAS.items() if re.search(sign, code) and not find_spec(name)}:
            lacking |= absent
            continue
        (folder / "block").write_text(code, encoding="utf-8")
        command = ["bash", "-e", "block"] if language == "sh" else [sys.executable, "-X", "utf8", "block"]
        result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, f"{code}\n{result.stderr}"
        assert not shown or result.stdout == shown, code
    return lacking


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text(encoding="utf-8"))], ids=lambda p: p.name
)
def test_examples_run_and_print_what_is_shown(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    if lacking := run_examples(page.read_text(encoding="utf-8"), tmp_path):
        pytest.skip(f"all examples passed, but for those that need {', '.join(sorted(lacking))}")


def test_a_missing_extra_does_not_hide_the_later_examples(tmp_path, monkeypatch):
    monkeypatch.setitem(SIGNS_OF_EXTRAS, "not_installed", "import not_installed")
    page = "```python\nimport not_installed\n```\n\n```sh\necho one\n```\n\n```output\none\n```\n"
    assert run_examples(page, tmp_path) == {"not_installed"}
    with pytest.raises(AssertionError, match="echo two"):
        run_examples(page.replace("echo one", "echo two"), tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
