"""A family names its classes in strings, which no type checker follows."""

from pkgutil import resolve_name

import pytest

from houseedge import load_game
from houseedge.analysis.odds.sheet import SheetWriter
from houseedge.family import family_of, notation_class
from houseedge.history.notation import Notation
from houseedge.inputs.games import BUILT_IN
from houseedge.play.person import Person


@pytest.mark.parametrize("name", [*BUILT_IN, "keno", "three-reel-slot"])
def test_the_classes_that_a_family_names_are_there(name):
    family = family_of(game := load_game(name))
    assert issubclass(resolve_name(family.dialogue), Person)
    assert issubclass(resolve_name(family.odds), SheetWriter)
    assert family.kernel is None or callable(resolve_name(family.kernel))
    if name != "blackjack":  # it has no history of results
        assert issubclass(notation_class(game) or Notation, Notation)
