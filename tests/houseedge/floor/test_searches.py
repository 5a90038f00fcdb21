"""`fewest_tables` and `best_schedule`, on floors whose answers are known."""

import json
from itertools import product

import pytest

from houseedge import InputError, best_schedule, fewest_tables, simulate_floor
from tests.support.floors import floor

ONE_CORE = {"workers": 1, "seed": 1}
# Each visitor has a table alone for one round of ten minutes, so Erlang B gives the share lost.
ALONE = {"game": "coin", "seats": 1, "betting_seconds": 600, "settling_seconds": 0}
ERLANG = floor(ALONE, {"arrivals": 6, "rounds": 1}, hours=10, queue=0)
"""With 1 to 4 tables it loses 50%, 20%, 6.25% and 1.5%."""


def printed(result, capsys):
    result.show()
    return " ".join(capsys.readouterr().out.split())


def test_a_clear_choice_is_confirmed_on_fresh_nights(capsys):
    found = fewest_tables(ERLANG, lose="12%", sessions=24, **ONE_CORE)
    assert (found.count, found.verdict, found.enough) == (3, "under", True)
    assert found.run == simulate_floor(ERLANG, tables={"wheel": 3}, sessions=24, seed=1)
    assert {trial.seed for trial in found.trials.values()} == {2}
    text = printed(found, capsys)
    assert "Open 3 wheel tables" in text
    assert "which is over" in text


@pytest.mark.parametrize("seed", range(4))
def test_a_close_call_gets_more_nights_and_is_called_one(seed, capsys):
    found = fewest_tables(ERLANG, lose=0.198, sessions=8, workers=1, seed=seed)
    assert found.count == 3
    assert found.trials[2].sessions == 32 > found.trials[1].sessions
    assert "Whether 2 would do is too close to call" in printed(found, capsys)


@pytest.mark.parametrize("seed", range(12))
def test_no_verdict_is_denied_by_its_own_figures(seed):
    found = fewest_tables(ERLANG | {"hours": 3}, lose=0.17, sessions=4, workers=1, seed=seed)
    assert found.enough
    assert found.run.intervals.get("p_lost", (0, 0))[1] <= 0.17


def test_tables_that_do_not_help_are_not_added_for_ever(capsys):
    description = floor({"table_min": 5, "seats": 30})
    description["players"]["thrifty"] = {"arrivals": 9, "stay_minutes": 5, "highest_minimum": 1}
    found = fewest_tables(description, sessions=8, **ONE_CORE)
    assert (found.count, found.verdict, list(found.trials)) == (1, "over", [1, 2])
    assert "player is thrifty, with 100%" in printed(found, capsys)


def test_visitors_lost_to_a_broke_house_are_put_down_to_the_reserve(capsys):
    poor = floor({"game": "coin", "table_min": 1}, bank={"reserve": 1})
    assert not (found := fewest_tables(poor, sessions=8, **ONE_CORE)).enough
    assert "raise bank.reserve" in printed(found, capsys)


def shop(arrivals, cost, **table):
    """Each visitor who is seated is worth 10 to the house."""
    table = ALONE | {"rule": {"p": 0.25}, "cost_per_hour": cost, "betting_seconds": 120} | table
    player = {"arrivals": arrivals, "rounds": 1, "stake": 20}
    return floor(table, player, hours=len(arrivals), queue=0)


def by_erlang(arrivals, counts, cost):
    """A night's profit and share lost, with each hour in its steady state."""
    lost = 0
    for rate, count in zip(arrivals, counts, strict=True):
        blocked = 1
        for n in range(1, count + 1):
            blocked = blocked * rate / 30 / (n + blocked * rate / 30)
        lost += rate * blocked
    return 10 * (sum(arrivals) - lost) - cost * sum(counts), lost / sum(arrivals)


@pytest.mark.slow
@pytest.mark.parametrize("lose", [0.9, 0.12])
def test_the_schedule_is_as_good_as_the_best_by_erlangs_formula(lose, capsys):
    arrivals, cost = [8, 60, 25], 90
    found = best_schedule(shop(arrivals, cost), lose=lose, sessions=60, **ONE_CORE)
    profit, lost = by_erlang(arrivals, found.tables["wheel"], cost)
    every = [by_erlang(arrivals, counts, cost) for counts in product(range(7), repeat=3)]
    # A margin under the limit is needed to show that it is kept.
    assert profit >= max(p for p, share in every if share <= 0.8 * lose) - 15
    assert (lost <= lose, found.verdict) == (True, "under")

    nights = {"sessions": found.run.sessions, "seed": found.run.seed}
    assert found.run == simulate_floor(shop(arrivals, cost), tables=found.tables, **nights)
    gain = found.run.mean_theoretical_profit - found.baseline.mean_theoretical_profit
    assert found.gain_interval[0] < found.gain == pytest.approx(gain)
    assert "clearly under" in printed(found, capsys)
    assert json.loads(json.dumps(found.to_dict()))["tables"] == found.tables
    numbers = [int(text.get_text()) for text in found.figure().axes[0].texts]
    assert numbers == found.tables["wheel"]


def test_a_dear_table_gives_way_to_a_cheap_one_that_serves_the_same_visitors():
    description = shop([30, 30], 200, count=2)
    description["tables"]["cheap"] = description["tables"]["wheel"] | {
        "cost_per_hour": 60,
        "count": 0,
    }
    found = best_schedule(description, lose=0.3, sessions=24, **ONE_CORE)
    assert found.tables == {"wheel": [0, 0], "cheap": [2, 2]}


def test_a_limit_that_the_tables_cannot_keep_is_said_to_be_missed(capsys):
    description = shop([60, 60], 90, count=5, closes="1:00")
    found = best_schedule(description, most={"Wheel": 2}, sessions=6, **ONE_CORE)
    assert (found.tables, found.verdict) == ({"wheel": [2, 0]}, "over")
    assert "no schedule was found" in printed(found, capsys)
    assert f"losing {found.run.p_lost:.1%} of visitors" in found.figure().get_suptitle()


def test_the_seed_that_is_shown_repeats_a_search_that_needed_further_nights(capsys):
    searches = (best_schedule(shop([9, 40], 50), sessions=4, seed=n, workers=1) for n in range(30))
    seed, found = next((n, found) for n, found in enumerate(searches) if found.run.seed != n)
    assert found.seed == found.to_dict()["seed"] == seed
    assert f"Seed {seed}." in printed(found, capsys)


def test_workers_change_nothing():
    one, two = (best_schedule(shop([9, 40], 50), sessions=9, seed=1, workers=n) for n in (1, 2))
    assert one == two


@pytest.mark.parametrize(
    ("description", "options", "words"),
    [
        (floor(), {}, "cost_per_hour = 40"),
        (shop([1] * 49, 1), {}, "at most 48 hours"),
        (shop([1], 1), {"lose": 10}, "between 0 and 1"),
        (shop([1], 1), {"most": {"weel": 1}}, "did you mean 'wheel'"),
        (shop([1], 1), {"most": {"wheel": 0}}, "from 1 up"),
        (shop([1], 1), {"most": 3}, "dict"),
        (shop([1], 1), {"log": "a.jsonl"}, "no option 'log'"),
    ],
)
def test_bad_arguments(description, options, words):
    with pytest.raises(InputError, match=words):
        best_schedule(description, **options)
