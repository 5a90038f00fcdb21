"""The table engine against code written by hand, and against our own slower engines."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from benchmarks import by_hand
from benchmarks.measuring import Figure, seconds
from houseedge import Bet, Flat, Martingale, Result, Run, Strategy, View, simulate
from houseedge.engines.running import run
from houseedge.inputs.options import read_plan
from houseedge.inputs.setups import read_setup

SESSIONS = 12_582_912
"""At about 80 bets each, a billion bets."""


class Doubler(Strategy):
    """The Martingale on red, as a user would write it."""

    def __init__(self) -> None:
        self.stake = 1

    def bet(self, view: View) -> Bet:
        return Bet("red", self.stake)

    def update(self, result: Result) -> None:
        self.stake = 1 if result.won else self.stake * 2


def doubler(sessions: int, **options: Any) -> Run:
    return simulate(strategy=Doubler, sessions=sessions, seed=1, **{"workers": 1, **options})


def measure() -> Iterator[Figure]:
    yield from _against_c()
    yield from _against_numpy_and_loop()
    yield _study()


def _against_c() -> Iterator[Figure]:
    in_c, ours = by_hand.martingale_in_c(), doubler(SESSIONS)
    assert ours.engine == "table"
    assert in_c(1, SESSIONS) == [
        ours.mean_net,
        ours.mean_staked,
        ours.mean_rounds,
        ours.mean_drawdown,
    ]
    c, one, two = seconds(
        lambda: in_c(1, SESSIONS),
        lambda: doubler(SESSIONS),
        lambda: doubler(SESSIONS, workers=2),
        repeats=5,
    )
    rate = ours.mean_rounds * SESSIONS / 1e6
    detail = f"{rate / one:,.0f} against {rate / c:,.0f} million bets a second"
    yield Figure("Martingale, one core, against C", c / one, 1.0, detail=detail)
    yield Figure("The same on two cores, against one", one / two, 1.8)


def _against_numpy_and_loop() -> Iterator[Figure]:
    same_spins = by_hand.IS_RED[by_hand.spins(1, 10_000, 100)]
    net = by_hand.martingale_in_numpy(10_000, lambda round, _: same_spins[round])
    assert net == doubler(10_000).mean_net == doubler(10_000, engine="loop").mean_net
    # NumPy is timed on its own generator, which is several times quicker there than ours.
    rng = np.random.default_rng(1)

    def won(_: int, count: int) -> np.ndarray:
        return rng.random(count, np.float32) < 18 / 38

    table, numpy, loop = seconds(
        lambda: doubler(SESSIONS),
        lambda: by_hand.martingale_in_numpy(SESSIONS, won),
        lambda: doubler(SESSIONS // 4096, engine="loop"),
    )
    yield Figure("Martingale, one core, against NumPy", numpy / table, 2)
    yield Figure("Martingale, one core, against loop", 4096 * loop / table, 50)


_WINS = {
    "red": lambda pocket: pocket.colour == "red",
    "even": lambda pocket: pocket.parity == "even",
    "17": lambda pocket: pocket.name == "17",
}
_CELLS = list(product((Flat, Martingale), _WINS, (1, 10), (100, 200)))


def _study_tallies(workers: int) -> list[Any]:
    setups = [
        read_setup("american-roulette", kind(on, stake), {"rounds": rounds})
        for kind, on, stake, rounds in _CELLS
    ]
    return run(
        setups, read_plan({"sessions": 100_000, "seed": 1, "workers": workers})
    ).played.tallies


def _study_in_python(sessions: int) -> list[float]:
    return [
        by_hand.cell_in_python(kind is Martingale, _WINS[on], stake, rounds, sessions)
        for kind, on, stake, rounds in _CELLS
    ]


def _study() -> Figure:
    for tally, share in zip(_study_tallies(1), _study_in_python(5000), strict=True):
        ahead = tally.nets.counts[tally.nets.values > 0].sum() / 100_000
        assert abs(share - ahead) <= 4 * math.sqrt(ahead * (1 - ahead) / 5000) + 1 / 5000
    one, two, python = seconds(
        lambda: _study_tallies(1), lambda: _study_tallies(2), lambda: _study_in_python(5000)
    )
    detail = f"{two:.2f} s on two cores, {one:.2f} s on one; Python {20 * python:.0f} s"
    return Figure(
        "The study's 24 cells, against bare Python", 20 * python / two, 100, detail=detail
    )
