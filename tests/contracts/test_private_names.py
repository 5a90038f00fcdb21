"""No module reads another's private names, and a scenario imports only what a user can."""

import ast
import inspect
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest

from agents.origins import is_ours
from tools import surface

ROOT = Path(__file__).parents[2]
SOURCES = [
    p for top in ("games", "agents", "houseedge", "scenarios") for p in (ROOT / top).rglob("*.py")
]
# Python's own manual gives these, though they start with an underscore.
DOCUMENTED = {"_make", "_replace", "_fields", "_asdict", "_exit", "_current_frames"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in DOCUMENTED


def is_self(node):
    match node:
        case ast.Name("self" | "cls") | ast.Call(ast.Name("super"), [], []):
            return True
    return False


def parsed(source):
    return list(ast.walk(ast.parse(dedent(source))))


def defined(nodes):
    own = {node.attr for node in nodes if isinstance(node, ast.Attribute) and is_self(node.value)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return own | {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AnnAssign)}


def trespasses(source, shared=frozenset()):
    nodes = parsed(source)
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = defined(nodes) | shared
    imported = [
        name.name for node in nodes if isinstance(node, ast.ImportFrom) for name in node.names
    ]
    reached = [node.attr for node in attributes if node.attr not in own]
    return list(filter(is_private, imported + reached))


@cache
def kept_from_users():
    """The private members of public classes, which the rest of houseedge may need."""
    classes = [each for each in surface.public_names().values() if inspect.isclass(each)]
    ours = {base for each in classes for base in each.__mro__ if is_ours(base.__module__)}
    return {name for each in ours for name in defined(parsed(inspect.getsource(each)))}


def test_the_check_sees_a_trespass():
    assert trespasses("from a import _b\nrun._setup\nself._own\nother._own") == ["_b", "_setup"]


@pytest.mark.parametrize("top", ["games", "agents", "houseedge", "scenarios"])
def test_private_names_stay_in_their_module(top):
    sources = [path for path in SOURCES if path.is_relative_to(ROOT / top)]
    assert sources
    shared = set() if top == "scenarios" else kept_from_users()
    found = {path.name: trespasses(path.read_text("utf-8"), shared) for path in sources}
    assert {name: names for name, names in found.items() if names} == {}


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
