"""Dropping a counter changes no session, no exact answer and no error."""

import random
from collections import Counter
from fractions import Fraction
from itertools import accumulate, product
from math import prod

import pytest

from houseedge import StrategyError, exact
from houseedge.engines.loop import Loop
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table import engine, traced
from houseedge.inputs.setups import read_setup
from tests.support.compiled_ways import by_loop, by_rows, by_traces, no_second_check  # noqa: F401
from tests.support.counter_classes import Placing, Race, random_class
from tests.support.ordinary_classes import PRELUDE, load
from tests.support.seeds import seeds

RACE, PLACINGS, CROWDED = Race(), Race(Placing), Race(extra=260)
SESSIONS, ROUNDS, EXACT_ROUNDS = 30, 12, 5
GIVES_UP = (Obstacle.TOO_MANY_STATES, Obstacle.KEEPS, Obstacle.SET_ORDER, Obstacle.HUGE_NUMBERS)


def result_of(play, *arguments):
    """The error names the first session that fails, its round and the line."""
    try:
        return play(*arguments)
    except StrategyError as error:
        return str(error)


def fails_at_once(kind):
    return isinstance(result_of(by_loop, read_setup(RACE, kind, {"rounds": 2}), 6), str)


@pytest.mark.parametrize("seed", seeds(range(60)))
def test_traces_and_rows_play_and_fail_as_loop_does(seed):
    luck = random.Random(seed)
    kind, source = random_class(luck, fails_at_once)
    game = luck.choice([RACE] * 6 + [PLACINGS, CROWDED])
    setup = read_setup(game, kind, {"rounds": ROUNDS})
    truth = result_of(by_loop, setup, SESSIONS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(traced, "MAX_TRACES", 200)
        patch.setattr(engine, "MAX_ROWS", 200)
        for play in [by_traces] if game is CROWDED else [by_traces, by_rows]:
            try:
                found = result_of(play, setup, SESSIONS)
            except Untabulable as error:
                found, reason = truth, error.obstacle.kind
                assert reason in GIVES_UP, source
            assert found == truth, source


def every_session(kind):
    """The chance of each final balance, or None if any session fails."""
    loop, found = Loop(read_setup(RACE, kind, {"rounds": EXACT_ROUNDS}), 0), Counter()
    chances = [Fraction(weight, 11) for weight in RACE.finishes.values()]
    bits = [int(end * 2**64) - 2**32 for end in accumulate(chances)]
    for path in product(range(3), repeat=EXACT_ROUNDS):
        if isinstance(visit := result_of(loop.session, 0, [bits[n] for n in path]), str):
            return None
        found[100 + Fraction(visit.net, 100)] += prod(float(chances[n]) for n in path)
    return dict(found)


def check_exact(kind, source, monkeypatch):
    monkeypatch.setattr("houseedge.analysis.simulate.exact.check_table", lambda _: None)
    truth = every_session(kind)
    try:
        answer = exact(RACE, kind, rounds=EXACT_ROUNDS, chip=0.01).distribution
    except StrategyError:
        answer = None
    assert answer == (truth and pytest.approx(truth)), source


@pytest.mark.parametrize("seed", seeds(range(100, 140)))
def test_exact_is_the_sum_over_every_session_or_fails_if_any_does(seed, monkeypatch):
    check_exact(*random_class(random.Random(seed), fails_at_once), monkeypatch)


SPOILT = """
class S(Strategy):
    def __init__(self):
        self.x, self.y, self.stake, self.thirds = {start}, {start}, 1, 0
    def bet(self, view):
        return Bet("win", self.stake)
    def update(self, result):
        if result.won: {use}
        if result.outcome.position == 3:
            self.thirds += 1
            if self.thirds > 1: {spoil}
"""
SPOILS = ["self.x.clear()", "self.x[0] = None", "self.x = self.y; self.y.clear()"]
SPOILS += ["self.x = self.x[1:]", "self.x.append('a')", "self.x = self.y; self.y[0] = ()"]


@pytest.mark.parametrize(
    ("start", "use", "spoil"),
    [
        *product(["[0]", "{0: 0}", "deque([0], maxlen=1)"], ["self.x[0] += 1"], SPOILS),
        *product(["[[]]"], ["self.x[0].append(1)"], SPOILS),
        *product(
            ["0"],
            [
                "self.stake = 1 + (self.x > 2)",
                "self.stake = 2 if self.x == 2 and self.y == 0 else 1",
                "self.y = 1 / (self.x - 3)",
                "self.y = (self.x + 1) % (self.x - 3)",
                "self.y = (self.y + 1) * 1e19 * 1e19 * 1e19 * 1e19; int(self.y)",
                "self.y = round(self.x + (math.inf if self.x == 3 else 0))",
            ],
            ["self.x += 1"],
        ),
    ],
)
def test_exact_sees_what_one_round_does_to_a_counter_for_a_later_one(
    start, use, spoil, monkeypatch
):
    """The state is the same after it, so the real counters that first came there show nothing."""
    source = PRELUDE + SPOILT.format(start=start, use=use, spoil=spoil)
    check_exact(load(source), source, monkeypatch)
