"""No module reads another's private names, and a scenario imports only what a user can."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOURCES = [
    p for top in ("games", "agents", "houseedge", "scenarios") for p in (ROOT / top).rglob("*.py")
]
NAMEDTUPLE = {"_make", "_replace", "_fields", "_asdict"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in NAMEDTUPLE


def is_self(node):
    return ast.unparse(node) in ("self", "cls", "super()")


def trespasses(source):
    nodes = list(ast.walk(ast.parse(source)))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.attr for node in attributes if is_self(node.value)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {ast.unparse(node.targets[0]) for node in nodes if isinstance(node, ast.Assign)}
    own |= {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AnnAssign)}
    imported = [
        name.name for node in nodes if isinstance(node, ast.ImportFrom) for name in node.names
    ]
    reached = [node.attr for node in attributes if node.attr not in own]
    return list(filter(is_private, imported + reached))


def test_the_check_sees_a_trespass():
    assert trespasses("from a import _b\nrun._setup\nself._own\nother._own") == ["_b", "_setup"]


@pytest.mark.parametrize("top", ["games", "agents", "houseedge", "scenarios"])
def test_private_names_stay_in_their_module(top):
    sources = [path for path in SOURCES if path.is_relative_to(ROOT / top)]
    assert sources
    found = {path.name: names for path in sources if (names := trespasses(path.read_text("utf-8")))}
    assert found == {}


def test_scenarios_import_only_public_names():
    public = {*Path(__file__).with_name("interface.txt").read_text().splitlines()}
    imported = {
        f"{node.module}.{name.name}" if isinstance(node, ast.ImportFrom) else name.name
        for path in (ROOT / "scenarios").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in node.names
    }
    ours = {name for name in imported if name.startswith(("agents", "games", "houseedge"))}
    assert ours - public == {"houseedge.studies"}
