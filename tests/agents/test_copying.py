"""A session's copy of a strategy must behave as the object itself would."""

import dataclasses
import functools
import types
import typing

import numpy as np
import pytest

from agents.copying import copy_strategy
from agents.strategy_calls import StrategyError
from houseedge import Bet, Capped, Strategy, exact, simulate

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


class ByCachedMethod(Doubling):
    def __init__(self):
        self.losses = [0]
        self.own = functools.cache(self.find)

    def find(self):
        return self.losses

    def update(self, result):
        self.own()[0] = 0 if result.won else self.losses[0] + 1
        self.stake = 2 ** self.losses[0]


class Mood:
    def __init__(self, factor=2):
        self.factor = factor


@dataclasses.dataclass
class Level:
    factor: int


class Pair(typing.NamedTuple):
    factor: int


MOODS = {"bold": [Mood()]}
START, TRACKER = [1], Mood(1)


def by_marker(marker):
    class ByClosure(Doubling):
        def __init__(self):
            self.moods = [marker]

        def doubled(self):
            return 2 * self.stake if self.moods[0] is marker else 1

    return ByClosure


def is_bold(mood):
    return mood in MOODS["bold"]


class ByMarkerInAHelper(Doubling):
    def __init__(self):
        self.mood = MOODS["bold"][0]

    def doubled(self):
        return 2 * self.stake if is_bold(self.mood) else 1


class ByMarkerInTheClass(Doubling):
    BOLD = Mood()

    def __init__(self):
        self.mood = self.BOLD

    def doubled(self):
        return 2 * self.stake if self.mood == self.BOLD else 1


class ByGlobalList(Doubling):
    def __init__(self):
        self.line = START

    def update(self, result):
        self.line[0] = self.stake = len(START) if result.won else 2 * self.line[0]


class ByGlobalThatOnlyInitNames(Doubling):
    def __init__(self):
        self.tracker = TRACKER

    def update(self, result):
        self.tracker.factor = self.stake = 1 if result.won else 2 * self.tracker.factor


@dataclasses.dataclass
class ByFieldDefault(ByGlobalThatOnlyInitNames):
    tracker: Mood = TRACKER


class ByView(Doubling):
    def __init__(self, dtype=int):
        self.grid = np.zeros((2, 3), dtype, order="F")
        self.corner = self.grid[::-1, 1:]

    def update(self, result):
        self.grid[1, 1] = 0 if result.won else self.grid[1, 1] + 1
        self.stake = 2 ** int(self.corner[0, 0])


MARKERS = [
    Mood(),
    Level(2),
    Pair(2),
    types.SimpleNamespace(),
    Bet("red", 1),
    functools.partial(abs),
]
KINDS = [ByLambda, ByDefault, ByBoundAppend, ByMarker, ByOwnUpdate, ByCachedMethod, ByView]
KINDS += [ByGlobalList, ByGlobalThatOnlyInitNames, ByFieldDefault, ByView(object)]
MARKED = [ByMarkerInAHelper, ByMarkerInTheClass, *map(by_marker, MARKERS)]


@pytest.mark.parametrize("kind", MARKED)
def test_a_marker_is_itself_in_exact_and_inside_a_wrapper(kind):
    truth = exact(strategy="martingale", rounds=5).mean_staked
    assert exact(strategy=kind, rounds=5).mean_staked == pytest.approx(truth)
    assert exact(strategy=Capped(kind, 99, "restart"), rounds=5).mean_staked == pytest.approx(truth)


@pytest.mark.parametrize("kind", [ByView, ByCachedMethod, ByMarkerInTheClass, ByMarkerInAHelper])
def test_each_is_a_martingale_on_workers(kind):
    run = simulate(strategy=kind, engine="loop", workers=2, **OPTIONS)
    assert run.mean_staked == simulate(strategy="martingale", **OPTIONS).mean_staked


@pytest.mark.parametrize("kind", KINDS + MARKED)
@pytest.mark.parametrize("engine", ["auto", "loop", "agents"])
def test_each_is_a_martingale(kind, engine):
    run, martingale = (simulate(strategy=s, engine=engine, **OPTIONS) for s in (kind, "martingale"))
    assert (run.mean_net, run.mean_staked) == (martingale.mean_net, martingale.mean_staked)


def test_a_view_is_a_view_in_exact():
    assert exact(strategy=ByView, rounds=6).mean_staked == pytest.approx(
        exact(strategy="martingale", rounds=6).mean_staked
    )


def test_a_list_used_as_a_marker_is_refused():
    class ByList(ByGlobalList):
        def __init__(self):
            self.line = START

        def bet(self, view):
            return Bet("red", 1 + (self.line is START))

    with pytest.raises(StrategyError, match="whether something is START"):
        simulate(strategy=ByList, **OPTIONS)


def test_exact_sees_an_update_set_on_the_instance():
    assert (
        exact(strategy=ByOwnUpdate, rounds=9).mean_net
        == exact(strategy=Doubling, rounds=9).mean_net
    )


def test_a_replay_that_differs_from_the_run_is_refused(monkeypatch):
    run = simulate(strategy=Doubling, **OPTIONS)
    monkeypatch.setattr(Doubling, "stake", 5)
    with pytest.raises(StrategyError, match="did not play as it did in the run"):
        run.replay(0)


def test_a_list_deep_in_a_tuple_is_copied_and_a_table_of_constants_is_not():
    strategy = Doubling()
    strategy.steps = (("red", (1, 2)), ("black", (3,)))
    assert copy_strategy(strategy).steps is strategy.steps
    strategy.steps = (("red", (1, 2)), ("black", (3, [])))
    copy_strategy(strategy).steps[1][1][1].append(4)
    assert strategy.steps[1] == ("black", (3, []))
