"""A session's copy of a strategy must behave as the object itself would."""

import random

import numpy as np
import pytest

from houseedge import Bet, Strategy, exact, simulate

HOT, COLD = object(), object()
OPTIONS = {"rounds": 8, "sessions": 25, "seed": 1, "bankroll": 1000}


class Doubling(Strategy):
    stake = 1

    def bet(self, view):
        return Bet("red", self.stake)

    def learn(self, result):
        self.stake = 1 if result.won else self.doubled()

    update = learn

    def doubled(self):
        return 2 * self.stake


class ByLambda(Doubling):
    def __init__(self):
        self.doubled = lambda: 2 * self.stake


class ByDefault(Doubling):
    def __init__(self):
        self.ways = {"up": lambda me=self: 2 * me.stake}

    def doubled(self):
        return self.ways["up"]()


class ByBoundAppend(Doubling):
    def __init__(self):
        self.losses = []
        self.note = self.losses.append

    def update(self, result):
        self.losses.clear() if result.won else self.note(1)
        self.stake = 2 ** len(self.losses)


class ByMarker(Doubling):
    def __init__(self):
        self.mood = HOT

    def doubled(self):
        return 2 * self.stake if self.mood is HOT else 1


class ByOwnUpdate(Doubling):
    def __init__(self):
        self.update = self.learn

    update = Strategy.update


@pytest.mark.parametrize("kind", [ByLambda, ByDefault, ByBoundAppend, ByMarker, ByOwnUpdate])
@pytest.mark.parametrize("engine", ["auto", "agents"])
def test_each_is_a_martingale(kind, engine):
    run, martingale = (simulate(strategy=s, engine=engine, **OPTIONS) for s in (kind, "martingale"))
    assert (run.mean_net, run.mean_staked) == (martingale.mean_net, martingale.mean_staked)


def test_exact_sees_an_update_set_on_the_instance():
    assert (
        exact(strategy=ByOwnUpdate, rounds=9).mean_net
        == exact(strategy=Doubling, rounds=9).mean_net
    )


@pytest.mark.parametrize("generator", [random.Random(), np.random.default_rng(0)])
def test_a_generator_on_self_gets_a_warning(generator):
    strategy = Doubling()
    strategy.generator = generator
    assert "view.rng" not in simulate(strategy=Doubling, **OPTIONS).warnings[0]
    assert "view.rng" in simulate(strategy=strategy, **OPTIONS).warnings[0]


def test_a_replay_that_differs_from_the_run_says_so(monkeypatch):
    run = simulate(strategy=Doubling, **OPTIONS)
    monkeypatch.setattr(Doubling, "stake", 5)
    with pytest.warns(UserWarning, match="did not play as it did in the run"):
        run.replay(0)
