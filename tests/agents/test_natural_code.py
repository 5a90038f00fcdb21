"""What a strategy is shown behaves as someone who never read the manual would expect."""

import copy
import json
import pickle
from decimal import Decimal

import numpy as np
import pytest

from games import AmericanRoulette, Craps, Wheel
from games.money import ExactFraction
from games.names import wager_name
from houseedge import Bet, Combined, Strategy, StrategyError, TakeDown, backtest, exact, simulate
from tests.support.tables import already_tried

WHEEL = AmericanRoulette()


class Doubler(Strategy):
    def __init__(self, spot="8-5"):
        self.spot, self.stake, self.last = spot, 1, None

    def bet(self, view):
        return Bet(self.last or self.spot, self.stake)

    def update(self, result):
        for bet in result.bets:
            self.last = bet.wager
            if bet.wager == self.spot:
                self.stake = 1 if bet.net > 0 else min(2 * self.stake, 8)


class Follower(Strategy):
    """Backs the last zero, which it keeps alone or inside something."""

    def __init__(self, wrap=None):
        self.wrap, self.last = wrap, None

    def bet(self, view):
        if self.last is not None:
            return Bet(next(iter(self.last)) if self.wrap else self.last, 1)

    def update(self, result):
        if (number := result.outcome.number) == 0:
            self.last = self.wrap([number]) if self.wrap else number


class Placer(Strategy):
    seen = None

    def bet(self, view):
        self.seen = view.bets
        if "Place 6" not in self.seen:
            return Bet("Place 6", 6)
        return TakeDown("Place 6") if self.seen["place6"] > 6 else None


@pytest.mark.parametrize("spot", ["8-5", "5/8", "split-5-8", 17, "Dozen 2", "RED"])
def test_a_wager_comes_back_equal_to_its_spelling(spot):
    assert backtest([2] * 4, WHEEL, Doubler(spot), sessions=0).net == -15
    assert backtest([2] * 4, WHEEL, Combined(Doubler(spot)), sessions=0).net == -15


def test_a_wager_is_still_its_proper_name():
    name = wager_name(WHEEL, "split-5-8")
    for twin in (name, copy.copy(name), copy.deepcopy(name), pickle.loads(pickle.dumps(name))):
        assert twin == "split-5-8"
        assert twin in ("8-5",)
        assert not twin != "8-5"  # noqa: SIM202
        assert twin not in ("5-6", "5", 5, "nonsense", None, 5.8)
        assert {"split-5-8": 1}[twin] == 1
        assert json.dumps(twin) == '"split-5-8"'


def test_the_zeros_wagers_are_not_each_other():
    single, double = wager_name(WHEEL, "0"), wager_name(WHEEL, "00")
    numbers = [0, Wheel().pocket("00").number]
    assert [single == number for number in numbers] == [True, False]
    assert [double == number for number in numbers] == [False, True]


def test_standing_bets_are_found_under_any_spelling():
    assert backtest([(2, 2), (1, 2), (2, 3), (3, 4)], Craps(), Placer(), sessions=0).net == -6


def test_the_number_of_double_zero():
    number = Wheel().pocket("00").number
    for twin in (number, copy.deepcopy(number), pickle.loads(pickle.dumps(number))):
        assert (twin == 0, bool(twin), twin + 1, f"{twin}") == (True, False, 1, "00")
    assert backtest(["00", "00", 0, 0], WHEEL, Follower(), sessions=0).net == 35 - 1 + 35


@pytest.mark.parametrize(
    ("game", "strategy"),
    [
        (WHEEL, Doubler()),
        (WHEEL, Doubler(17)),
        (WHEEL, Follower()),
        (WHEEL, Follower(tuple)),
        (WHEEL, Follower(list)),
        (Craps(), Placer()),
    ],
)
def test_kept_values_stay_on_the_table_engine(game, strategy):
    def sessions(engine):
        run = simulate(game, strategy, sessions=40, rounds=80, seed=3, engine=engine, workers=1)
        return run.engine, [run.session(number) for number in range(40)]

    _, played = sessions("table")
    with already_tried():
        assert played == sessions("loop")[1] == sessions("agents")[1]


def test_exact_tells_the_zeros_apart():
    class OnlyDoubleZero(Follower):
        def bet(self, view):
            return Bet(self.last, 1) if str(self.last) == "00" else None

    assert exact(WHEEL, OnlyDoubleZero(), rounds=2).mean_net == pytest.approx(-1 / 38 / 19)


@pytest.mark.parametrize(
    ("amount", "spec", "text"),
    [
        ("199/2", ".2f", "99.50"),
        ("2.675", ".2f", "2.68"),
        ("-1/1000", ".2f", "-0.00"),
        ("1234567/2", "+12,.1f", "  +617,283.5"),
        ("1/3", "f", "0.333333"),
        ("1/19", ".2%", "5.26%"),
        ("2469/2", ".2e", "1.23e+03"),
        ("1/8", "g", "0.125"),
        ("1/2", "+", "+1/2"),
        ("2001/2", "9,", "  2,001/2"),
        ("1/2", "*<5", "1/2**"),
        ("1/2", "", "1/2"),
    ],
)
def test_amounts_take_format_specifications(amount, spec, text):
    assert format(ExactFraction(amount), spec) == text


class Using(Strategy):
    def __init__(self, use):
        self.use = use

    def bet(self, view):
        return Bet("8-5", 0.25)

    def update(self, result):
        self.use(result)


def test_sums_of_amounts_can_be_formatted_too():
    told = []
    backtest([2], WHEEL, Using(lambda r: told.append(f"{r.balance - 100:+.2f}")), sessions=0)
    assert told == ["-0.25"]


@pytest.mark.parametrize("use", [json.dumps, np.log, Decimal, range, "{:d}".format])
def test_where_a_fraction_cannot_work_the_error_gives_the_fix(use):
    with pytest.raises(StrategyError, match=r"use float\(\)"):
        backtest([2], WHEEL, Using(lambda result: use(result.balance)), sessions=0)


def test_a_dict_under_another_spelling_gives_the_fix():
    with pytest.raises(
        StrategyError, match="holds '8-5', where it is never found; write 'split-5-8'"
    ):
        backtest([2], WHEEL, Using(lambda result: {"8-5": 1}[result.bets[0].wager]), sessions=0)


def test_a_view_that_a_strategy_keeps_goes_on_showing_its_own_round():
    class Keeper(Strategy):
        first = None

        def bet(self, view):
            self.first = self.first or view
            return Bet("heads", self.first.round)

    assert (
        simulate("coin", Keeper(), rounds=9, sessions=1, seed=1, engine="agents").mean_staked == 9
    )
