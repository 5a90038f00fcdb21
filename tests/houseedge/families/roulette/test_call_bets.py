from fractions import Fraction

import pytest

from games import AmericanRoulette, Coin, EuropeanRoulette
from games.roulette import clockwise
from houseedge import InputError, Strategy, exact, neighbours, orphelins, tiers, voisins

AMERICAN, EUROPEAN = AmericanRoulette(), EuropeanRoulette()


def returns(bets, game=EUROPEAN):
    """What comes back, stakes included, on each number that wins anything."""
    back = {
        pocket.name: sum(b.stake * (1 + game.payoff(None, b.wager, pocket).odds) for b in bets)
        for pocket in game.outcomes()
    }
    return {name: amount for name, amount in back.items() if amount}


def arc(first, last):
    twice = clockwise(EUROPEAN.wheel) * 2
    start = twice.index(str(first))
    return twice[start : twice.index(str(last), start) + 1]


@pytest.mark.parametrize(
    ("call", "chips", "count", "numbers"),
    [
        (voisins, 9, 17, arc(22, 25)),
        (tiers, 6, 12, arc(27, 33)),
        (orphelins, 5, 8, arc(17, 6) + arc(1, 9)),
    ],
)
def test_a_call_covers_its_sector_with_its_chips(call, chips, count, numbers):
    assert sum(bet.stake for bet in call()) == chips
    assert sum(bet.stake for bet in call("0.1")) == Fraction(chips, 10)
    assert (len(numbers), set(returns(call()))) == (count, set(numbers))


def test_what_the_three_calls_return_on_each_number():
    expected = dict.fromkeys(map(str, range(37)), 18) | {"1": 36, "17": 36}
    expected |= {"0": 24, "2": 24, "3": 24}
    assert returns(voisins() + tiers() + orphelins()) == expected


@pytest.mark.parametrize("game", [AMERICAN, EUROPEAN])
def test_a_wheel_has_each_pocket_once_and_its_colours_alternate(game):
    order = clockwise(game.wheel)
    assert sorted(order) == sorted(pocket.name for pocket in game.outcomes())
    colours = "".join(game.wheel.pocket(name).colour[0] for name in order)
    assert "rr" not in colours
    assert "bb" not in colours


def test_on_the_american_wheel_each_odd_number_faces_the_next():
    order = clockwise(AMERICAN.wheel)
    for odd in range(1, 36, 2):
        assert abs(order.index(str(odd)) - order.index(str(odd + 1))) == 19


@pytest.mark.parametrize(
    ("game", "number", "each_side", "numbers"),
    [
        (EUROPEAN, 33, 2, "24 16 33 1 20"),
        (EUROPEAN, 0, 2, "3 26 0 32 15"),
        (EUROPEAN, 26, 1, "3 26 0"),
        (AMERICAN, 0, 2, "14 2 0 28 9"),
        (AMERICAN, AMERICAN.wheel.pocket("00").number, 1, "1 00 27"),
        (AMERICAN, AMERICAN.wheel.pocket(17), 0, "17"),
    ],
)
def test_neighbours(game, number, each_side, numbers):
    bets = neighbours(number, 5, game=game, each_side=each_side)
    assert returns(bets, game) == dict.fromkeys(numbers.split(), 180)


@pytest.mark.parametrize(
    ("number", "options", "words"),
    [
        ("00", {"game": EUROPEAN}, "not on the wheel"),
        (1, {"game": Coin()}, "needs a roulette game"),
        (1, {"game": AMERICAN, "each_side": 19}, "at most 18"),
        (1, {"game": AMERICAN, "stake": "lots"}, "a stake must be"),
    ],
)
def test_bad_neighbours(number, options, words):
    with pytest.raises(InputError, match=words):
        neighbours(number, **options)


class Caller(Strategy):
    def bet(self, view):
        return voisins(0.5) + neighbours(5, game=view.game)


def test_call_bets_have_the_wheels_edge():
    assert exact(EUROPEAN, Caller(), rounds=3).mean_net == pytest.approx(-3 * 9.5 / 37)
