"""Traced classes play the very sessions that `loop` and the agents do."""

import logging
import math
import random
from collections import deque

import pytest
import structlog

from benchmarks import trackers
from benchmarks.styles import FALLS_BACK, RUNS
from games.errors import HouseEdgeError
from houseedge import Bet, InputError, Strategy, StrategyError, simulate
from houseedge.engines.loop import Loop
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table import engine, traced
from houseedge.inputs.setups import read_setup
from tests.support.compiled_ways import by_loop, by_rows, by_traces, no_second_check  # noqa: F401
from tests.support.ordinary_classes import load, random_setup
from tests.support.seeds import seeds


def result_of(play, *arguments):
    try:
        return play(*arguments)
    except Untabulable:
        raise
    except HouseEdgeError:
        return "error"


@pytest.mark.parametrize("seed", seeds(range(70)))
def test_a_generated_class_plays_alike_on_traces_and_on_rows_without_its_tallies(seed):
    luck = random.Random(seed)
    (setup, source), names = random_setup(luck), luck.choice([(), ("a",), ("a", "b", "c")])
    truth = result_of(by_loop, setup, 25, names)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(traced, "MAX_TRACES", 250)
        patch.setattr(engine, "MAX_ROWS", 100)
        for play in [by_traces] if names else [by_traces, by_rows]:
            try:
                found = result_of(play, setup, 25, names)
            except Untabulable as error:
                found, reason = truth, error.obstacle.kind
                rows_only = (Obstacle.DRAWS, Obstacle.KEEPS) if play is by_rows else ()
                assert reason in (Obstacle.TOO_MANY_STATES, *rows_only), source
            assert found == truth, source


@pytest.mark.parametrize("name", RUNS)
def test_each_style_is_compiled_and_plays_as_the_agents_do(name):
    table, agents = (
        simulate(**RUNS[name], engine=each, sessions=12, rounds=60, seed=3)
        for each in ("table", "agents")
    )
    assert table.to_frame().equals(agents.to_frame())
    assert table.measures == agents.measures


@pytest.mark.parametrize("name", ["Cancellation", "Ratchet", "Whim", "Cycles", "BookKeeper"])
def test_auto_keeps_a_run_of_the_usual_size_compiled_on_any_workers(name):
    one, two = (simulate(**RUNS[name], seed=1, workers=workers) for workers in (1, 2))
    assert (one.engine, two.engine) == ("table", "table")
    assert one.to_dict() == two.to_dict()


@pytest.mark.parametrize("name", trackers.RUNS)
def test_a_class_that_tracks_numbers_or_come_bets_needs_few_traces(name, monkeypatch):
    monkeypatch.setattr(traced, "MAX_TRACES", 500)
    setup = read_setup(*trackers.RUNS[name].values(), {"rounds": 40, "bankroll": 1000})
    assert by_traces(setup, 50) == by_loop(setup, 50)


CALCULATOR = """
import math
from fractions import Fraction
from houseedge import Bet, Strategy
class S(Strategy):
    x, y = {start}, 0
    def bet(self, view):
        return Bet("red", 1)
    def update(self, result):
        n, x = result.outcome.number - 18, self.x
        self.x, self.y = {step}
"""


@pytest.mark.parametrize(
    ("start", "step"),
    [
        ("1", "x * (n or 5) * 1000, x % 7"),  # passes 2^62, so that `loop` takes over
        ("1", "x + 2**57 * abs(n), x // 3"),
        ("2**53", "x + n, (x > 2.0**53) + self.y"),
        ("1", "x + n, self.y + x % -5 + -x // 4 + x % (n or 1) + x // (n or -1)"),
        ("2**53 - 30", "x + n, self.y % 9 + int(x / 3) + int(-x / 7) + int(x / 2.5) + int(n / -4)"),
        ("2**52", "x + n, self.y + int(x / (2**52 + 1)) + int(n / 2**60) + int(n / 4)"),
        ("0.5", "x + n / 10, self.y + x % -0.7 + x // 0.3"),
        ("0.0", "x + n * 0.005, self.y + round(x, 2) + round(x * 100) + int(x)"),
        ("0.0", "n / 8, self.y + round(x, 2) + round(x, 1) + round(x * 4)"),
        ("0.0", "n * 0.0, self.y + math.copysign(1, x)"),
        ("0.1", "x * 1.1 + 0.1, sum([x, 0.1, 0.2, self.y])"),
        ("1e300", "x * abs(n or 2), self.y + (x == math.inf) + (x - x == 0)"),
        ("Fraction(1, 10)", "Fraction(n, 10), self.y + (x > 0.1) + (x == 0.5) + (-0.3 <= x)"),
        ("Fraction(1)", "x / (n or 1) + 1, self.y + round(x) + math.ceil(x * 3)"),
        ("Fraction(1)", "Fraction(n, 4), self.y + round(x * 2) + round(x, 1) + x % -1"),
        ("1", "x + n, self.y + Fraction(3, 2) * (x % 3) ** 2 + (x >> 2) + (x & 5)"),
    ],
)
def test_arithmetic_is_pythons_own(start, step):
    kind = load(CALCULATOR.format(start=start, step=step))
    setup = read_setup("american-roulette", kind, {"rounds": 9})
    assert by_traces(setup, 60, ("y",)) == by_loop(setup, 60, ("y",))


@pytest.mark.parametrize("stake", ["0.29", "1.005", "0.1 + 0.2", "0.07 * n", "n / 3", "n * 1e-14"])
def test_a_float_stake_comes_to_the_same_chips(stake):
    source = CALCULATOR.format(start=1.0, step=f"abs({stake} * n), 0")
    setup = read_setup("american-roulette", load(source.replace('d", 1', 'd", self.x')), {})
    assert by_traces(setup, 30) == by_loop(setup, 30)


class OnceInAMillion(Strategy):
    run, profit = 0, 0.0

    def bet(self, view):
        return Bet("red", 1 + (self.profit < 0))

    def update(self, result):
        self.profit += result.net
        self.run = self.run + 1 if result.outcome.number in (0, 1) else 0
        if self.run == 5 and result.outcome.number:
            self.rarely()

    def rarely(self):
        self.profit = 1e6


def test_a_branch_taken_once_in_a_million_rounds_is_followed():
    options = {"sessions": 60_000, "seed": 1, "bankroll": 1000, "measure": ["profit"]}
    run = simulate(strategy=OnceInAMillion, **options)
    rare = round((run.measures["profit"] - run.mean_net) * 60_000 / 1e6)
    # Five of 0, 00 and 1 in a row, the last a 1, after another number or at the start.
    expected = 60_000 * (3 / 38) ** 4 / 38 * (1 + 95 * 35 / 38)
    assert run.engine == "table"
    assert 0 < rare < expected + 4 * math.sqrt(expected)


def test_an_error_in_a_rare_branch_is_reported_as_on_loop():
    class Divides(OnceInAMillion):
        def rarely(self):
            self.profit /= self.run - 5

    with pytest.raises(StrategyError, match="ZeroDivisionError") as compiled:
        simulate(strategy=Divides, sessions=60_000, seed=1, bankroll=1000)
    number = int(str(compiled.value).split("session ")[1].partition(",")[0])
    with pytest.raises(StrategyError) as plain:
        Loop(read_setup("american-roulette", Divides, {"bankroll": 1000}), 1).session(number)
    assert str(plain.value) == str(compiled.value)


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("isinstance(self.x, int)", "isinstance"),
        ("type(self.x) == int", "type"),
        ("self.x is self.y", "`is`"),
        ("numpy.sign(self.x) > 0", "numpy"),
        ("view.game.closed(self.x, 'red')", "the game's closed()"),
    ],
)
def test_code_that_could_tell_a_stand_in_is_given_none(test, cause):
    source = CALCULATOR.format(start=0, step="x + n / 7, 0").replace(
        'd", 1', f'd", 1 + bool({test})'
    )
    run = simulate(strategy=load(f"import numpy{source}"), sessions=600, seed=1)
    assert run.engine == "loop"
    assert f"cannot be traced, as it uses {cause}" in run.engine_reason
    assert "its attribute 'x' takes too many values (round it" in run.engine_reason


def test_a_check_in_the_constructor_does_not_stop_tracing():
    class Careful(RUNS["Ratchet"]["strategy"]):
        def __init__(self, stake=1.0):
            if not isinstance(stake, float):
                raise TypeError
            super().__init__(stake)

    assert simulate(strategy=Careful, seed=1).engine == "table"


def test_a_fallback_names_the_attribute_and_the_cure():
    reason = simulate(**FALLS_BACK, sessions=600, seed=1).engine_reason
    assert "its attribute 'seen' takes too many values (keep fewer keys in it" in reason


def test_a_class_with_a_thousand_paths_is_given_time_to_stop_growing():
    class Sleepers(Strategy):
        def __init__(self):
            self.numbers = []

        def bet(self, view):
            awake = {(number + 11) // 12 for number in self.numbers[-5:]}
            return [Bet(f"dozen-{dozen}", 1) for dozen in (1, 2, 3) if dozen not in awake]

        def update(self, result):
            self.numbers.append(result.outcome.number)

    assert simulate("european-roulette", Sleepers, seed=1).engine == "table"


def test_a_short_run_is_not_traced():
    run = simulate(**RUNS["Cancellation"], sessions=200, seed=1)
    assert (run.engine, "so short a run" in run.engine_reason) == ("loop", True)
    bounded = simulate("craps", "iron-cross", sessions=5, seed=1).engine_reason
    assert bounded == "iron-cross needs a larger table than so short a run would repay"


def test_a_history_is_kept_as_far_back_as_it_is_ever_read():
    class Streak(Strategy):
        def __init__(self):
            self.results = []

        def bet(self, view):
            losses = 0
            for result in reversed(self.results):
                if result.won:
                    break
                losses += 1
            return Bet("dozen-1", 1 + losses + len(self.results) // 20)

        def update(self, result):
            self.results.append(result)

    setup = read_setup("european-roulette", Streak, {"bankroll": 500, "rounds": 30})
    assert by_traces(setup, 30) == by_loop(setup, 30)


def test_00_stays_apart_from_0_in_a_history():
    class Again(Strategy):
        def __init__(self):
            self.last = deque([1], maxlen=2)

        def bet(self, view):
            return Bet(self.last[0], 1)

        def update(self, result):
            self.last.append(result.outcome.number)

    setup = read_setup("american-roulette", Again, {})
    assert by_traces(setup, 400) == by_loop(setup, 400)


def test_baccarat_is_traced_through_its_shoe():
    kind = load(
        CALCULATOR.format(start=1, step="x + result.net, 0")
        .replace("result.outcome.number", "0")
        .replace('"red", 1', '"banker", 1 + abs(self.x) / 9')
    )
    setup = read_setup("baccarat", kind, {})
    assert by_traces(setup, 20) == by_loop(setup, 20)


@pytest.mark.parametrize("value", ["None if x % 2 else x", "x > 0", "Fraction(x, 7)", "x / 7"])
def test_a_measure_of_any_kind_of_number(value):
    setup = read_setup(
        "american-roulette", load(CALCULATOR.format(start=0, step=f"x + n, {value}")), {}
    )
    assert by_traces(setup, 40, ("y", "x")) == by_loop(setup, 40, ("y", "x"))


def test_a_measure_that_is_missing_gets_the_usual_error():
    with pytest.raises(InputError, match="no attribute 'cycle' to measure; did you mean 'cycles'"):
        simulate(strategy=RUNS["Cycles"]["strategy"], measure=["cycle"], seed=1)


LOGGING = """
import logging, structlog
from houseedge import Bet, Strategy
log = {logger}
class S(Strategy):
    profit = 0
    def __init__(self):
        self.log = {logger}
    def bet(self, view):
        {call}
        return Bet("red", 1 + (self.profit < 0))
    def update(self, result):
        self.profit += result.net / 3
"""
STANDARD, STRUCTLOG = "logging.getLogger('mine')", "structlog.get_logger().bind(system='s')"


@pytest.fixture
def info_is_on():
    logging.getLogger("mine").setLevel(logging.INFO)
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.INFO))
    yield
    logging.getLogger("mine").setLevel(logging.NOTSET)
    structlog.reset_defaults()


@pytest.mark.usefixtures("info_is_on")
@pytest.mark.parametrize("logger", [STANDARD, STRUCTLOG, "structlog.get_logger()"])
@pytest.mark.parametrize(
    "call",
    [
        "log.debug('%s', self.profit)",
        "self.log.debug(f'{self.profit:.2f} of {view.balance}'); view.log.info('%d' % view.round)",
    ],
)
def test_logging_that_is_switched_off_stays_compiled(logger, call):
    kind = load(LOGGING.format(logger=logger, call=call))
    assert simulate(strategy=kind, sessions=2000, seed=1).engine == "table"


@pytest.mark.usefixtures("info_is_on")
@pytest.mark.parametrize(
    ("logger", "call"),
    [
        (STANDARD, "log.info('bet')"),
        (STANDARD, "say = self.log.info; say('bet')"),
        (STANDARD, "log.log(20, 'bet')"),
        (STANDARD, "getattr(log, 'info')('bet')"),
        ("None", "logging.getLogger('mi' + 'ne').info('bet')"),
        (STRUCTLOG, "log.bind(round=view.round).info('bet')"),
    ],
)
def test_logging_that_is_on_gets_every_line(logger, call, caplog, capsys):
    run = simulate(strategy=load(LOGGING.format(logger=logger, call=call)), sessions=3, rounds=4)
    assert (run.engine, "which is switched on" in run.engine_reason) == ("loop", True)
    assert len(caplog.records) + capsys.readouterr().out.count("bet") == 12
