import datetime
import tomllib

import numpy as np
import pytest

from agents.table import HOUR, MINUTE
from houseedge import InputError, simulate_floor
from houseedge.floor.reading import read_floor
from tests.support.floors import SMALL, floor

FAULTS = [
    (floor(format=2), "format", "only format 1"),
    (floor(hour=2), "'hour'", "did you mean 'hours'"),
    (floor(hours=None), "hours is missing", "hours = 6"),
    (floor(hours=0), "hours", "more than 0"),
    (floor(hours=10**9), "hours", "10,000"),
    (floor(hours=float("nan")), "hours", "finite"),
    (floor(closes="2:00"), "closes and hours", "remove one"),
    (floor(opens="25:00"), "opens", '"20:30"'),
    (floor(queue=-1), "queue", "from 0 up"),
    (floor(chip=0), "chip", "above zero"),
    (floor(bank=5000), "bank", "[bank]"),
    (floor(bank={"reserve": "lots"}), "bank.reserve", "number"),
    (floor({"table_min": 5}, bank={"reserve": 4}), "bank.reserve", "raise it"),
    (floor(tables=None), "tables is missing", "[tables.roulette]"),
    (floor(tables=[{"game": "coin"}]), "tables must be named", "[tables.roulette]"),
    (floor(tables={"game": "coin"}), "'game' is not a section", "[tables.roulette]"),
    (floor({"seets": 3}), "tables.wheel.seets", "did you mean 'seats'"),
    (floor({"min": 3}), "tables.wheel.min", "did you mean 'table_min'"),
    (floor({"rounds_per_hour": 40}), "tables.wheel.rounds_per_hour", "betting_seconds"),
    (floor(player={"buy-in": 200}), "players.guest.buy-in", "did you mean 'bankroll'"),
    (floor({"Seats": 3}), "tables.wheel.seats is given twice", "remove one"),
    (floor({"seats": None}), "tables.wheel.seats is missing", "seats = 6"),
    (floor({"seats": True}), "tables.wheel.seats", "whole number"),
    (floor({"count": 10**12}), "tables.wheel.count", "at most 500"),
    (floor({"count": 0}), "tables: there are 0", "1 to 500"),
    (floor({"game": "crapps"}), "tables.wheel.game", "did you mean 'craps'"),
    (floor({"game": "none.toml"}), "tables.wheel.game", "check the path"),
    (floor({"game": "coin", "rule": {"q": 1}}), "tables.wheel.rule", "no rule 'q'"),
    (floor({"table_min": 0.001}, chip=0.01), "tables.wheel.table_min", "smaller chip"),
    (floor({"table_min": 9, "table_max": 5}), "tables.wheel.table_max", "above the maximum"),
    (floor({"opens": "3:00"}), "tables.wheel.opens", "the floor is shut"),
    (floor({"opens": "0:30", "closes": "0:10"}), "tables.wheel.closes", "after"),
    (floor({"opens": "3:00"}, hours=48), "tables.wheel.opens", "leave it out"),
    (floor({"betting_seconds": 0}), "tables.wheel.betting_seconds", "0.001 or more"),
    (floor({"betting_seconds": 0.001, "settling_seconds": 0}, hours=99), "tables", "lower"),
    (floor(player={"stay": 3}), "players.guest.stay", "did you mean 'stay_minutes'"),
    (floor(player={"arrivals": [1, 2, 3]}), "players.guest.arrivals", "its 2 half hours"),
    (floor(player={"arrivals": -1}), "players.guest.arrivals", "from 0"),
    (floor(player={"arrivals": 10**6}, hours=2), "players", "lower the arrivals"),
    (floor(player={"stay_minutes": [9, 1]}), "players.guest.stay_minutes", "[20, 40]"),
    (floor(player={"thinking_seconds": "unlimited"}), "players.guest.thinking_seconds", "mean"),
    (floor(player={"tables": ["weel"]}), "players.guest.tables", "did you mean 'wheel'"),
    (floor(player={"strategy": "martingal"}), "players.guest.strategy", "'martingale'"),
    (floor(player={"strategy": "pass-with-odds"}), "players.guest.strategy", "guest.tables"),
    (floor(player={"on": "pass"}), "players.guest.on", "players.guest.tables"),
    (floor(player={"stake": 0}), "players.guest.stake", "above zero"),
    (floor(player={"param": {"speed": 2}}), "players.guest.param", "no argument 'speed'"),
    (floor(player={"credit": -1}), "players.guest.credit", "0 or more"),
    (floor(player={"when_short": "cry"}), "players.guest.when_short", "all-in"),
    (floor(player={"bankroll": 0}), "players.guest.bankroll", "raise the bankroll"),
    (floor({"count": [1, 2]}), "tables.wheel.count", "has 1 hour, and this lists 2"),
    (floor({"count": []}), "tables.wheel.count", "for each hour"),
    (floor({"count": [1, -1]}, hours=2), "tables.wheel.count", "from 0 up"),
    (floor({"count": [1, 0], "opens": "1:00"}, hours=2), "tables: there are 0", "1 to 500"),
    (floor({"count": [500, 0] * 5}, hours=10), "tables: they open", "less often"),
    (floor({"table_min": [5, 10]}), "tables.wheel.table_min", "for each hour"),
    (floor({"table_min": [5, 0]}, hours=2), "tables.wheel.table_min", "above zero"),
    (floor({"table_min": [5, 9], "table_max": 8}, hours=2), "wheel.table_max", "minimum of 9"),
    (floor({"cost_per_hour": -1}), "tables.wheel.cost_per_hour", "from 0"),
    (floor({"cost_per_hour": "free"}), "tables.wheel.cost_per_hour", "number"),
    (floor({"cost_per_hour": [1, 2]}), "tables.wheel.cost_per_hour", "for each hour"),
    (floor({"cost": 1}), "tables.wheel.cost", "did you mean 'cost_per_hour'"),
    (floor({"move_at_closing": "yes"}), "tables.wheel.move_at_closing", "true or false"),
    (floor({"game": "blackjack", "seats": 8}), "tables.wheel.seats", "at most 7"),
    (floor(player={"count": 30}), "players.guest.count", "use arrivals"),
    (floor({"game": "blackjack"}, {"count": "hi-low-x"}), "players.guest.count", "hi-lo"),
    (floor(player={"stake": [25, 5]}), "players.guest.stake", "least first, as [5, 25]"),
    (floor(player={"stake": [0, 5]}), "players.guest.stake", "above zero"),
    (floor(player={"stake": [5, 10, 25]}), "players.guest.stake", "the least and the most"),
    (floor(player={"bankroll": [90, 9]}), "players.guest.bankroll", "wrong way round"),
    (floor(player={"bankroll": [0, 9]}), "players.guest.bankroll", "raise the bankroll"),
    (floor(player={"highest_minimum": -5}), "players.guest.highest_minimum", "above zero"),
    (floor(player={"highest_minimum": [9, 5]}), "players.guest.highest_minimum", "least first"),
]


@pytest.mark.parametrize(("description", "key", "fix"), FAULTS, ids=[key for _, key, _ in FAULTS])
def test_a_fault_names_its_key_and_the_fix(description, key, fix):
    with pytest.raises(InputError) as caught:
        read_floor(description)
    assert key in str(caught.value)
    assert fix in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "player",
    [
        {"strategy": "own.py:Own"},
        {"strategy": "own.PY"},
        {"strategy": "capped(own.py:Own, 5)"},
        {"strategy": "capped", "param": {"of": "own.py"}},
        {"strategy": "combined", "param": {"of": ["flat", "own.py:Own"]}},
    ],
)
def test_a_floor_cannot_name_code(player, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text("open('ran', 'w').close()")
    with pytest.raises(InputError, match="--strategy NAME=FILE"):
        read_floor(floor(player=player))
    assert not (tmp_path / "ran").exists()


def test_built_in_wrappers_can_be_named():
    [kind] = read_floor(floor(player={"strategy": "capped(martingale, 16)"})).kinds
    assert "martingale" in kind.setups["wheel"].name


@pytest.mark.parametrize(
    "opens", ["21:00", "9 pm", "9:00 P.M.", "21.00", "21h00", 21, datetime.time(21)]
)
def test_times_of_day_as_people_write_them(opens):
    table = {"opens": opens, "closes": "12:30 am"}
    plan = read_floor(floor(table, hours=None, opens="20:00", closes="2:00"))
    assert plan.length == 6 * HOUR
    assert (plan.pits[0].opens, plan.pits[0].closes) == (HOUR, 4 * HOUR + 30 * MINUTE)


@pytest.mark.parametrize(
    "saved",
    [
        SMALL.encode(),
        SMALL.replace("\n", "\r\n").encode("utf-8-sig"),
        SMALL.encode("utf-16"),
        SMALL.replace("table_min", "Table-Min").replace("[tables.", "[Tables.").encode(),
    ],
    ids=["plain", "windows", "utf-16", "case"],
)
def test_a_file_however_saved_is_the_same_floor_as_its_mapping(saved, tmp_path):
    (tmp_path / "floor.toml").write_bytes(saved)
    options = {"sessions": 2, "seed": 1}
    from_file = simulate_floor(tmp_path / "floor.toml", **options)
    assert from_file == simulate_floor(tomllib.loads(SMALL), **options)


def test_a_games_file_is_found_beside_the_floors(tmp_path):
    from houseedge.inputs.game_files import SHIPPED

    (tmp_path / "own.toml").write_bytes(SHIPPED["chuck-a-luck"].read_bytes())
    (tmp_path / "floor.toml").write_text(SMALL.replace("european-roulette", "own.toml"))
    assert simulate_floor(tmp_path / "floor.toml", sessions=1, seed=1).mean_staked > 0


def test_lists_by_hour_may_be_arrays_or_columns():
    pandas = pytest.importorskip("pandas")

    def run(made):
        description = floor({"table_min": made([1, 2])}, {"arrivals": made([4.5, 9])}, hours=2)
        return simulate_floor(description, tables={"wheel": made([1, 2])}, sessions=2, seed=1)

    assert run(list) == run(np.array) == run(pandas.Series)


@pytest.mark.parametrize(
    ("table", "player", "words"),
    [
        ({}, {"stake": 100, "bankroll": 100}, None),
        ({}, {"stake": 2}, None),
        ({"table_max": 5}, {"stake": [2, 6]}, "a stake of 6 is over the maximum of 5 at wheel"),
        ({"table_max": 5}, {"stake": 5}, None),
        ({"game": "three-reel-slot"}, {}, None),
    ],
)
def test_a_floor_that_is_unlikely_to_be_the_one_meant_gets_a_warning(table, player, words):
    run = simulate_floor(floor(table, player), sessions=2, seed=1)
    found = [warning for warning in run.warnings if "nights" not in warning]
    assert [words in warning for warning in found] == ([True] if words else [])
