"""Every way of playing gives the warnings about a strategy and about the table's rounding."""

from collections import Counter

import pytest

from houseedge import (
    Bet,
    FixedFraction,
    InputError,
    Strategy,
    StrategyError,
    backtest,
    exact,
    rehearse,
    replay,
    simulate,
    simulate_casino,
    simulate_floor,
)
from tests.support.floors import floor

SPINS = [2, 4, 1, 6, 3]


def in_a_casino(strategy, **options):
    def model(casino):
        casino.open_table().seat(strategy, name="ann", rounds=5)

    return simulate_casino(model, sessions=40, seed=1, **options)["ann"]


def on_a_floor(strategy, **options):
    description = floor(player={"strategy": "mine", "arrivals": 20})
    return simulate_floor(description, sessions=4, seed=1, strategies={"mine": strategy}, **options)


def on_logged_rolls(strategy, folder):
    simulate(sessions=3, rounds=5, seed=1, log=folder / "a.jsonl")
    return replay(folder / "a.jsonl").play(strategy)


WAYS = {
    "simulate": lambda s, _: simulate(strategy=s, sessions=40, rounds=5, workers=1),
    "workers": lambda s, _: simulate(strategy=s, sessions=40, rounds=5, workers=2),
    "logged": lambda s, at: simulate(
        strategy=s, sessions=40, rounds=5, workers=2, log=at / "a.jsonl"
    ),
    "backtest": lambda s, _: backtest(SPINS, strategy=s, sessions=0),
    "rehearse": lambda s, _: rehearse(s, SPINS),
    "replay": on_logged_rolls,
    "floor": lambda s, _: on_a_floor(s, workers=1),
    "floor on workers": lambda s, _: on_a_floor(s, workers=2),
    "casino": lambda s, _: in_a_casino(s, workers=1),
    "casino on workers": lambda s, _: in_a_casino(s, workers=2),
}


def warned(result, words):
    return any(words in warning for warning in result.warnings)


@pytest.mark.parametrize("way", WAYS)
def test_shared_state_that_alters_the_bets_is_always_refused(tmp_path, way):
    class Leaky(Strategy):
        def bet(self, view):
            return Bet("red", 1 + min(len(seen), 50))

        def update(self, result):
            seen.append(result.won)

    seen = []
    with pytest.raises(StrategyError, match="changes the closure's 'seen', which carries over"):
        WAYS[way](Leaky(), tmp_path)


@pytest.mark.parametrize("way", [way for way in WAYS if "workers" not in way and way != "logged"])
def test_a_global_may_collect_figures_or_cache_them(tmp_path, way):
    class Collects(Strategy):
        def bet(self, view):
            rounds.append(view.round)
            calls["bet"] += 1
            return Bet("red", cached.setdefault(view.round, 1))

    rounds, calls, cached = [], Counter(), {}
    assert not warned(WAYS[way](Collects(), tmp_path), "carries over")
    assert calls["bet"] == len(rounds) > 0
    assert way != "simulate" or len(rounds) == 40 * 5


@pytest.mark.parametrize("way", WAYS)
def test_a_method_that_is_never_called_is_always_refused(tmp_path, way):
    class Deaf(Strategy):
        def bet(self, view):
            return Bet("red", 1)

        def on_result(self, result):
            self.lost = result.lost

    with pytest.raises(StrategyError, match=r"Deaf.on_result\(\) would never be called"):
        WAYS[way](Deaf(), tmp_path)


class Tiny(Strategy):
    def bet(self, view):
        return Bet("red", 0.00001)


@pytest.mark.parametrize("way", WAYS)
def test_a_stake_below_the_usual_chip_always_gets_a_finer_one(tmp_path, way):
    assert not warned(WAYS[way](Tiny(), tmp_path), "another system")


def test_so_does_that_of_a_strategy_that_writes_a_file(tmp_path):
    class Writes(Tiny):
        def update(self, result):
            with path.open("a") as file:
                print(result.net, file=file)

    path = tmp_path / "nets.txt"
    run = simulate(strategy=Writes, sessions=2, rounds=5, workers=1)
    assert float(run.mean_staked) == pytest.approx(5 * 0.00001)
    assert len(path.read_text().splitlines()) == 2 * 5


def test_the_cure_is_named():
    assert warned(in_a_casino(Tiny(), chip=0.01), "a smaller chip")
    assert warned(exact(strategy=Tiny(), rounds=5, chip=0.01), "0.00001 to 0.01")
    assert warned(simulate(strategy=Tiny(), table_min=5, sessions=1), "lower the table minimum, or")


@pytest.mark.parametrize(
    ("game", "options", "cost"),
    [
        ("french-roulette", {}, 1 / 2 / 37),
        ("craps", {"on": "place-6", "stake": 1}, 5 / 11 / 6),
    ],
)
def test_payouts_that_are_rounded_away(game, options, cost):
    assert warned(simulate(game, chip=1, sessions=1, **options), f"adds about {cost:.1%}")
    assert not warned(simulate(game, sessions=1, **options), "rounded")


def test_small_roundings_are_not_warned_of():
    assert not warned(simulate(strategy=FixedFraction(), sessions=1), "a smaller chip")


def test_a_strategy_may_hold_another_player():
    class Shadow(Strategy):
        def __init__(self, friend):
            self.friend = friend

        def bet(self, view):
            self.friend.casino.measures["asked"] += 1
            return Bet("red", 1) if self.friend.net > 0 else None

    def model(casino):
        table = casino.open_table()
        casino.measures["asked"] = 0
        table.seat(Shadow(table.seat(rounds=9)), name="shadow", rounds=9)

    runs = simulate_casino(model, sessions=40, seed=1)
    assert runs.measures["asked"] == 9
    assert not warned(runs["shadow"], "carries over")


def test_figures_past_the_largest_float_are_refused():
    options = {"chip": 10**10, "stake": 10**307, "credit": "unlimited", "bankroll": 0}
    with pytest.raises(InputError, match="1e308"):
        simulate(on=17, sessions=3, rounds=200, seed=1, **options)
    with pytest.raises(InputError, match="1e308"):
        exact(on=17, rounds=2, **options)
