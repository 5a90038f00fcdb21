"""A class means the same on every engine, and in `exact`, as when it is called by hand."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product
from unittest import mock

import attrs
import pytest
from hypothesis import assume, event, given, reject, settings, strategies as st

from games import Game, Outcome, Payoff
from houseedge import InputError, StrategyError, exact, simulate
from houseedge.engines.loop import Loop
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.table import traced
from houseedge.engines.tabulator import memory
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.inputs.setups import read_setup
from tests.support.compiled_ways import by_loop, by_traces
from tests.support.random_classes import sources
from tests.support.seeds import seeds
from tests.support.tables import already_tried
from tests.support.tracker_classes import random_tracker


@attrs.frozen(eq=False)
class Spot(Outcome):
    number: int


class SmallWheel(Game):
    """Few enough outcomes that every session can be played."""

    wagers = ("red", "odd", "dozen-1")

    def outcomes(self, state):
        return {Spot(str(number), number): 1 for number in (0, 7, 32)}

    def payoff(self, state, wager, outcome):
        if wager == "red":
            return Payoff(1 if outcome.number else -1)
        return Payoff(2 if outcome.number == 7 else -1)


WHEEL, ROUNDS = SmallWheel(), 5
THIRDS = (0, 2**63, 2**64 - 1)


def load(source):
    exec(source, space := {"__name__": "generated"})
    return space["S"]


def every_session(source, options):
    """The chance of each final balance, from objects that are made afresh and never copied."""
    setup, kind, found = read_setup(WHEEL, load(source), options), load(source), Counter()
    space = kind.bet.__globals__

    def afresh(*_):
        space["LINE"] = [1, 2]
        return kind()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("agents.isolation.Template.copies", lambda *_: afresh)
        loop = Loop(setup, 0)
        for rolls in product(THIRDS, repeat=ROUNDS):
            net = loop.session(0, rolls).net
            found[options["bankroll"] + Fraction(net, 100)] += 3**-ROUNDS
        return found, [loop.session(number) for number in range(12)]


@pytest.mark.slow
@settings(max_examples=100)
@given(sources())
def test_every_engine_and_exact_agree_on_a_generated_class(source):
    options = {"rounds": ROUNDS, "bankroll": 10}
    truth, visits = every_session(source, options)

    def play(engine):
        run = simulate(WHEEL, load(source), engine=engine, sessions=12, seed=0, **options)
        assert run.mean_net == pytest.approx(sum(visit.net for visit in visits) / 1200)
        assert run.mean_staked == pytest.approx(sum(visit.staked for visit in visits) / 1200)
        return [run.session(number) for number in range(12)], run.engine_reason

    played, reason = play("auto")
    with already_tried():
        assert played == play("agents")[0] == play("loop")[0]
    event(reason)
    try:
        answer = exact(WHEEL, load(source), **options).distribution
    except InputError as error:
        # The checks on samples are a last guard: the inspection itself must have seen why.
        refusal = str(error)
    else:
        refusal = "keeps"
        assert answer == pytest.approx(dict(truth))
    assert any(cause in refusal for cause in ("keeps", "caches first"))
    assert "replayed" not in reason


@pytest.mark.parametrize("seed", seeds(range(45)))
def test_a_generated_class_whose_keys_text_or_wagers_vary_is_traced_as_loop_plays(
    seed, monkeypatch
):
    setup, source = random_tracker(luck := random.Random(seed))
    monkeypatch.setattr(memory, "MAX_VARIANTS", luck.choice([0, 1, 3]))
    monkeypatch.setattr(traced, "MAX_TRACES", 250)

    def played(by):
        try:
            return by(setup, 8)
        except StrategyError as error:
            return str(error)
        except Untabulable as error:
            return error.obstacle.kind

    assert played(by_traces) in (played(by_loop), Obstacle.TOO_MANY_STATES), source


@pytest.mark.slow
@settings(max_examples=20)
@given(sources(), st.sampled_from([{}, {"stop_win": 4, "stop_loss": 9}, {"bankroll": 7}]))
def test_native_code_plays_a_generated_class_as_loop_does(source, limits):
    setup = read_setup("european-roulette", load(source), {"rounds": 10, **limits})
    try:
        assume(Assumptions(setup).untraceable is None)
        with mock.patch.object(traced, "MAX_TRACES", 120):
            found = by_traces(setup, 16, most_instructions=400)
    except Untabulable:
        reject()
    assert found == by_loop(setup, 16)
