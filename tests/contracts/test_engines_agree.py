from unittest import mock

import pytest
from hypothesis import given, settings, strategies as st

from agents.bank import Bank
from agents.strategies import BUILT_IN as STRATEGIES
from houseedge import simulate
from houseedge.engines import running
from houseedge.inputs.games import BUILT_IN as GAMES
from tests.support.random_setups import setups
from tests.support.tables import already_tried, imbalance


def essence(run):
    summary = run.to_dict()
    del summary["engine"], summary["engine_reason"]
    return summary, [run.session(number) for number in range(run.sessions)]


@settings(max_examples=200)
@given(setups(), st.integers(0, 2**64 - 1), st.integers(1, 3), st.integers(1, 30))
def test_three_engines_play_identical_sessions_and_the_ledger_balances(setup, seed, workers, chunk):
    game, strategy, options = setup
    options |= {"seed": seed, "sessions": 29}
    imbalances, check = set(), Bank._check_solvency

    def count_and_check(bank, table):  # after each roll's payouts
        imbalances.add(imbalance(bank.casino))
        check(bank, table)

    with already_tried(), mock.patch.object(Bank, "_check_solvency", count_and_check):
        agents = simulate(game, strategy, engine="agents", **options)
    assert imbalances == ({0} if agents.mean_rounds else set())
    with already_tried(), mock.patch.multiple(running, LARGEST_CHUNK=chunk, _FIRST_CHUNK=2):
        assert essence(simulate(game, strategy, engine="loop", **options)) == essence(agents)
        table = simulate(game, strategy, engine="table", workers=workers, **options)
    assert essence(table) == essence(agents)


@settings(max_examples=20)
@given(setups())
def test_the_trial_lets_a_random_machine_be(setup):
    """They are all of one class, so the tests that play hundreds of them skip the trial."""
    game, strategy, options = setup
    assert simulate(game, strategy, sessions=1, seed=1, engine="loop", **options).sessions == 1


@settings(max_examples=4)
@given(setups(), st.sampled_from(["loop", "agents"]))
def test_worker_processes_change_nothing(setup, engine):
    game, strategy, options = setup
    options |= {"seed": 5, "sessions": 29, "engine": engine}
    alone = simulate(game, strategy, **options)
    assert essence(simulate(game, strategy, workers=2, **options)) == essence(alone)


OWN_GAME = {"Craps": "craps", "Black": "blackjack"}
EVERY = [(game, "martingale") for game in GAMES] + [
    (OWN_GAME.get(kind.__doc__[:5], "european-roulette"), name) for name, kind in STRATEGIES.items()
]


@pytest.mark.parametrize(("game", "strategy"), EVERY)
def test_engines_agree_on_everything_built_in(game, strategy):
    options = {"seed": 3, "sessions": 29, "rounds": 30}
    agents, loop, table = (
        essence(simulate(game, strategy, engine=engine, **options))
        for engine in ("agents", "loop", "table")
    )
    assert agents == loop == table
