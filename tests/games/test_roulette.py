import random
from collections import Counter
from fractions import Fraction

import pytest

from games import AmericanRoulette, EuropeanRoulette, Wheel
from houseedge import InputError

AMERICAN, EUROPEAN = AmericanRoulette(), EuropeanRoulette()


def edge(game, wager):
    return -sum(game.payoff(None, wager, o).odds for o in game.outcomes()) / len(game.outcomes())


def test_every_wager_has_the_wheels_edge():
    edges = {wager: edge(AMERICAN, wager) for wager in AMERICAN.wagers}
    assert edges.pop("five-number") == Fraction(3, 38)
    assert set(edges.values()) == {Fraction(1, 19)}
    assert {edge(EUROPEAN, wager) for wager in EUROPEAN.wagers} == {Fraction(1, 37)}


def test_the_european_layout_has_every_inside_bet():
    kinds = Counter(wager.split("-")[0] for wager in EUROPEAN.wagers)
    assert [kinds[k] for k in ("split", "street", "trio", "corner", "six")] == [60, 12, 2, 23, 11]


@pytest.mark.parametrize(
    ("typed", "wager"),
    [(17, "17"), ("00", "00"), (" RED", "red"), ("Dozen 2", "dozen-2"), ("20/17", "split-17-20")],
)
def test_wagers_are_read_as_people_type_them(typed, wager):
    assert AMERICAN.wager(typed) == wager


@pytest.mark.parametrize("typed", ["37", "00", "3-4", "1-2-3-4", "five-number", "rde", ""])
def test_what_is_not_on_the_layout_is_refused(typed):
    with pytest.raises(InputError, match="has no wager"):
        EUROPEAN.wager(typed)


def test_the_wheel_tells_colour_and_parity():
    wheel = Wheel()
    told = [(p.colour, p.parity) for p in map(wheel.pocket, ["00", 0, 10, 19])]
    assert told == [("green", None), ("green", None), ("black", "even"), ("red", "odd")]
    rng = random.Random(1)
    assert len({wheel.spin(rng) for _ in range(1000)}) == 38


def test_a_pockets_dozen_and_column_are_the_wagers_that_it_wins():
    for pocket in AMERICAN.outcomes():
        won = {w for w in AMERICAN.wagers if AMERICAN.payoff(None, w, pocket).odds == 2}
        if pocket.number:
            assert won == {f"dozen-{pocket.dozen}", f"column-{pocket.column}"}
        else:
            assert (pocket.dozen, pocket.column) == (None, None)
        assert pocket.color == pocket.colour


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1-18", "low"),
        ("19 to 36", "high"),
        ("1st 12", "dozen-1"),
        ("13-24", "dozen-2"),
        ("D3", "dozen-3"),
        ("second column", "column-2"),
    ],
)
def test_a_name_from_the_layout_points_to_its_wager(typed, meant):
    with pytest.raises(InputError, match=f"did you mean '{meant}'"):
        EuropeanRoulette().wager(typed)
