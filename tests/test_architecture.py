import ast
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

# From the top down. A module imports only from its own part, or from a later one.
PARTS = """__main__ cli web reviewing spacy_component api tasks parallel jobs explanation training extraction evaluation
    writers pipeline finders morphology model crf tokens readers formats language core __init__"""
MODULES = sorted((ROOT / "indicmwe").rglob("*.py"))


def name_of(path):
    return ".".join(path.relative_to(ROOT / "indicmwe").with_suffix("").parts)


def part_of(path):
    return name_of(path).partition(".")[0]


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def imports(path):
    """Our modules that this one imports, in whichever way, at its top or in a function."""
    for node in nodes(path):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            for name in (prefix + alias.name for alias in node.names):
                if name.startswith("indicmwe.") and name != "indicmwe.__version__":
                    yield name.removeprefix("indicmwe.")
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            yield from re.findall(r"indicmwe\.(\w[\w.]*)", ast.unparse(node))


@pytest.mark.parametrize("part", PARTS.split()[:-1])  # the package's own names are all imported on first use
def test_imports_point_down(part):
    order = PARTS.split()
    assert {part_of(path) for path in MODULES} == set(order)
    for path in (path for path in MODULES if part_of(path) == part):
        for name in imports(path):
            assert name.partition(".")[0] in order[order.index(part) :], f"{path} imports {name}"


def test_no_modules_import_each_other():
    names = set(map(name_of, MODULES))
    graph = {
        name_of(path): names & {n for name in imports(path) for n in (name, name.rpartition(".")[0])}
        for path in MODULES
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(names)


def test_no_two_classes_share_a_name():
    names = Counter(node.name for path in MODULES for node in nodes(path) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_letter_of_a_language_is_in_the_code():
    """Comments and docstrings may give examples."""
    for path in MODULES:
        tree = list(nodes(path))
        docstrings = {node.value for node in tree if isinstance(node, ast.Expr)}
        for node in tree:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                assert not any("\u0600" <= character < "\u0e00" for character in node.value), (path, node.lineno)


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
    assert not imported & {"indicmwe.finders.rules.file", "indicmwe.finders.citation", "indicmwe.readers.treebank"}
