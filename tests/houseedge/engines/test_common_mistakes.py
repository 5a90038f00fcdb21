import logging
import os
import random
import secrets

import pytest

from games import Outcome, Throw, Wheel
from houseedge import Bet, InputError, Progression, Strategy, simulate

SMALL = {"sessions": 400, "rounds": 5, "seed": 1}


def flat(**members):
    return type("Mine", (Strategy,), {"bet": lambda self, view: Bet("red", 1), **members})


def test_a_strategy_that_never_bets_is_named():
    run = simulate(strategy=flat(bet=lambda self, view: None), **SMALL)
    assert ["no bet was ever placed" in warning for warning in run.warnings] == [True]
    assert not run.expected_net_in_doubt


def test_a_sound_strategy_gets_no_warning():
    assert simulate(strategy=flat(line=[1, 2]), **SMALL).warnings == ()


def test_an_attribute_that_hides_a_method_is_named():
    with pytest.raises(InputError, match="hides its method bet"):
        simulate(strategy=flat(__init__=lambda self: setattr(self, "bet", 1)))


def test_a_progression_need_not_call_its_parents_init():
    kind = type("Mine", (Progression,), {"__init__": lambda self: None, "units": lambda self: 2})
    assert simulate(strategy=kind, **SMALL).mean_staked == 10


def test_a_comparison_that_could_never_be_true_is_an_error():
    pocket = Wheel().pocket(1)
    assert (pocket == "1", pocket == "2", Outcome("heads") == "heads") == (True, False, True)
    for outcome, other, fix in [
        (pocket, "red", "colour"),
        (pocket, 0, "number"),
        (Throw.of(3, 4), 7, "total"),
    ]:
        with pytest.raises(TypeError, match=f"compare its .{fix}"):
            assert outcome != other


random_notes = logging.getLogger("notes")


class Secretive(Strategy):
    def bet(self, view):
        return Bet("red", 1 + secrets.randbelow(2))


class Entropic(Strategy):
    def bet(self, view):
        return Bet("red", 1 + os.urandom(1)[0] % 2)


class TakesNotes(Strategy):
    def bet(self, view):
        random_notes.debug("betting")
        return Bet("red", 1)


class MakesGenerators(Strategy):
    def bet(self, view):
        return Bet("red", random.Random().randint(1, 2))


class UsesTheModule(Strategy):
    def bet(self, view):
        return Bet("red", random.randint(1, 2))


@pytest.mark.parametrize(
    ("kind", "count"),
    [(Secretive, 1), (Entropic, 1), (MakesGenerators, 1), (UsesTheModule, 0), (TakesNotes, 0)],
)
def test_randomness_is_known_by_its_source_and_not_by_a_name(kind, count):
    run = simulate(strategy=kind, rounds=20, sessions=200, seed=1)
    assert sum("randomness of its own" in warning for warning in run.warnings) == count
