"""The Python reference is complete and fresh, and every public name says what it is."""

import inspect

import attrs

from games import Window
from houseedge import Casino, Road
from houseedge.inputs.options import RunOptions
from tools import reference, surface

PUBLIC = surface.public_names()


def undocumented(name, thing):
    if not isinstance(thing, str) and not reference.prose(thing):
        yield name
    if inspect.isclass(thing):
        for key, owners in surface.members(thing).items():
            if not reference.meaning(key, owners):
                yield f"{name}.{key}"


def functions():
    for name, thing in PUBLIC.items():
        if inspect.isfunction(thing):
            yield name, thing
        elif inspect.isclass(thing):
            keys = (key for key in surface.members(thing) if surface.is_method(thing, key))
            yield from ((f"{name}.{key}", getattr(thing, key)) for key in keys)


def test_every_public_name_has_a_docstring():
    assert [each for name, thing in PUBLIC.items() for each in undocumented(name, thing)] == []


def test_the_check_sees_what_is_not_described():
    @attrs.frozen
    class Sample:
        """A result.

        Attributes:
            told: It is described.
        """

        told: int
        untold: int

        def method(self):
            pass

        @property
        def figure(self):
            return 1

    Sample.__module__ = "houseedge"
    assert set(undocumented("S", Sample)) == {"S.untold", "S.method", "S.figure"}


def test_arguments_described_exist_and_unusual_options_are_described():
    for name, function in functions():
        every = inspect.signature(function).parameters
        options = {key for each in every.values() for key in surface.options(each)}
        described = surface.described(function).keys()
        assert described <= every.keys() | options, name
        assert options - RunOptions.__annotations__.keys() <= described, name


def test_attributes_described_exist():
    casino = Casino()
    table = casino.open_table()
    window = Window([["A"]], 0, False, 1, None, None)
    samples = casino, table, table.seat(), table.croupier, casino.bank, Road(), window
    made = {type(sample): sample for sample in samples}
    for name, kind in PUBLIC.items():
        for key in surface.attributes(kind) if inspect.isclass(kind) else ():
            assert hasattr(made.get(kind, kind), key), f"{name}.{key}"


def test_each_public_name_has_one_place():
    sections = (s for page in reference.CONTENTS.values() for s in page["sections"].values())
    placed = " ".join(sections).split()
    public = [name.strip("()").split(".")[-1] for name in PUBLIC]
    assert sorted(placed) == sorted(public), "see tools/contents.toml"


def test_the_pages_are_fresh():
    stale = [
        path.name for path, text in reference.pages().items() if path.read_text("utf-8") != text
    ]
    assert stale == [], "run `python -m tools.reference`"
