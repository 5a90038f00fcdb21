"""What holds for every built-in strategy."""

import pickle

import pytest

from agents.strategies import BUILT_IN
from agents.strategies.progression import Progression
from houseedge import simulate
from houseedge.inputs.games import BUILT_IN as GAMES
from tests.support.stakes import stakes_by_round, stakes_on
from tests.support.tables import load_strategy

GENERAL = [
    name for name, kind in BUILT_IN.items() if not kind.__doc__.startswith(("Craps", "Blackjack"))
]
PROGRESSIONS = [name for name, kind in BUILT_IN.items() if issubclass(kind, Progression)]


def sessions(run):
    return [run.session(number) for number in range(run.sessions)]


@pytest.mark.parametrize("name", GENERAL)
@pytest.mark.parametrize("game", [g for g in GAMES if g != "casino-war"])  # dealt as red-dog is
def test_it_plays_any_game_with_its_defaults_and_stays_on_the_table_engine(name, game):
    options = {"sessions": 6, "rounds": 12, "seed": 4}
    table = simulate(game, name, engine="table", **options)
    assert (table.engine, table.strategy) == ("table", name)
    assert sessions(table) == sessions(simulate(game, name, engine="loop", **options))
    assert table.worst_net >= -100


@pytest.mark.parametrize("name", GENERAL)
def test_an_object_can_be_reused_and_sent_to_a_worker(name):
    strategy, options = BUILT_IN[name](), {"sessions": 5, "seed": 1, "engine": "loop"}
    before = pickle.dumps(strategy)
    first = simulate("dice", strategy, **options)
    assert first.mean_staked > 0
    assert pickle.dumps(strategy) == before
    assert sessions(simulate("dice", pickle.loads(before), **options)) == sessions(first)


@pytest.mark.parametrize("name", BUILT_IN)
def test_it_states_its_variant_and_loads_by_its_class_name(name):
    kind = BUILT_IN[name]
    assert vars(kind)["__doc__"]
    assert type(load_strategy(kind.__name__, {})) is kind


@pytest.mark.parametrize("name", [n for n in GENERAL if n not in ("kelly", "triggered", "bold")])
def test_at_craps_it_moves_once_on_each_decision(name):
    results = "LLWLWWWL"
    hand = {"W": ["1+3", "1+4", "2+2"], "L": ["1+3", "5+6", "3+4"]}
    rolls = [roll for result in results for roll in hand[result]]
    stakes = list(stakes_by_round("craps", name, rolls, on="pass").values())
    assert stakes == stakes_on(name, results)


@pytest.mark.parametrize("name", PROGRESSIONS)
def test_a_progression_scales_with_its_base_stake(name):
    results = "LLWLLLWWWWLW"
    scaled = stakes_on(name, results, stake=2.5, bankroll=1000)
    assert scaled == [2.5 * stake for stake in stakes_on(name, results)]


@pytest.mark.parametrize("name", PROGRESSIONS)
def test_a_push_changes_nothing(name):
    rolls = {"W": "1+1", "L": "3+4", "P": "6+6"}

    def stakes(results):
        return list(
            stakes_by_round("craps", name, [*map(rolls.get, results)], on="dont-pass").values()
        )

    pushed = stakes("LPLPWPWPWPLP")
    assert pushed[::2] == stakes("LLWWWL")
