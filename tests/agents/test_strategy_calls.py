"""What `update` may return, and a `Result` as a truth value."""

from fractions import Fraction

import numpy as np
import pytest

from houseedge import Bet, Capped, Combined, HouseEdgeError, Leave, Strategy, exact, simulate

WAYS = {
    "auto": lambda s: simulate("coin", s, sessions=3000, rounds=20, seed=1),
    "loop": lambda s: simulate("coin", s, sessions=300, rounds=20, seed=1, engine="loop"),
    "agents": lambda s: simulate("coin", s, sessions=300, rounds=20, seed=1, engine="agents"),
    "exact": lambda s: exact("coin", s, rounds=20),
    "wrapped": lambda s: simulate("coin", Combined(Capped(s)), sessions=300, rounds=20, seed=1),
    "cards": lambda s: simulate("blackjack", s, sessions=3000, rounds=20, seed=1),
}


class Flat(Strategy):
    def bet(self, view):
        return Bet(view.game.usual_wager, 1)


def after_seven_losses(value):
    class Rare(Flat):
        losses = 0

        def update(self, result):
            self.losses = self.losses + 1 if result.lost else 0
            if self.losses == 7:
                return value(self)

    return Rare


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("value", [lambda self: Leave(), lambda self: self.losses])
def test_a_rare_return_from_update_is_an_error_in_every_way_of_playing(way, value):
    with pytest.raises(HouseEdgeError, match=r"Rare.update\(\) returned .* has no effect"):
        WAYS[way](after_seven_losses(value))


@pytest.mark.parametrize(
    "value", [Leave, Bet("heads", 2), [Bet("heads", 2)], 0, 2.5, Fraction(1, 2), np.int64(2)]
)
def test_update_cannot_return_a_request_or_a_stake(value):
    with pytest.raises(HouseEdgeError, match="has no effect"):
        WAYS["loop"](after_seven_losses(lambda self: value))


@pytest.mark.parametrize("value", [lambda s: None, lambda s: s, lambda s: False, lambda s: "text"])
def test_other_values_are_ignored(value):
    assert WAYS["auto"](after_seven_losses(value)).mean_staked == 20


class Yields(Flat):
    def update(self, result):
        yield


class Awaits(Flat):
    async def update(self, result):
        pass


class TestsTheResult(Flat):
    def update(self, result):
        self.lost = not result


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("kind", "words"),
    [(Yields, "never runs"), (Awaits, "never runs"), (TestsTheResult, "neither true nor false")],
)
def test_an_update_that_cannot_work_is_an_error(way, kind, words):
    with pytest.raises(HouseEdgeError, match=words):
        WAYS[way](kind)
