import ast
import subprocess
import sys

import pytest
from conftest import ROOT

# From the top down. A module imports only from its own part, or from a later one.
PARTS = """__main__ cli __init__ api jobs report training extraction pipeline model
    mwe morphology evaluation formats crf text core"""
MODULES = sorted((ROOT / "indicmwe").rglob("*.py"))


def part_of(path):
    return path.relative_to(ROOT / "indicmwe").parts[0].removesuffix(".py")


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize("part", PARTS.split())
def test_imports_point_down(part):
    order = PARTS.split()
    assert {part_of(path) for path in MODULES} == set(order)
    for path in (path for path in MODULES if part_of(path) == part):
        for node in nodes(path):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("indicmwe."):
                assert order.index(node.module.split(".")[1]) >= order.index(part), f"{path} imports {node.module}"


def test_only_the_command_line_prints_or_exits():
    for path in (path for path in MODULES if part_of(path) != "cli" and path.name != "workers.py"):  # its own processes
        calls = {ast.unparse(node.func) for node in nodes(path) if isinstance(node, ast.Call)}
        assert not calls & {"print", "sys.exit"}, path


def test_tagging_one_line_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "indicmwe", "tag"]
    result = subprocess.run(command, input="उसने काम किया।", capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"numba", "pandas", "scipy", "sklearn", "torch", "rich"}
