import itertools
import json
import os
import random
from collections import Counter
from pathlib import Path

import pytest
from scipy import stats

from games import Game, Outcome, Payoff
from houseedge import InputError, backtest, fairness
from tests.support.tables import assert_refused

WHEEL = "european-roulette"
EXAMPLE = Path(__file__).parents[3] / "examples" / "evening.csv"
RED = {1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36}


def spins(count, seed=1):
    return random.Random(seed).choices(range(37), k=count)


def kinds(result):
    return [(fault.kind, fault.line) for fault in result.faults]


def test_chi_square_agrees_with_scipy():
    record = spins(2000)
    expected = stats.chisquare([record.count(n) for n in range(37)])
    result = fairness(record, WHEEL)
    assert (result.n, result.degrees_of_freedom, result.simulated_p_value) == (2000, 36, None)
    assert (result.chi_square, result.p_value) == pytest.approx(tuple(expected))


def test_dice_are_weighed_by_their_ways():
    throws = list(itertools.product(range(1, 7), repeat=2)) * 5
    pairs, totals = fairness(throws, "craps"), fairness(map(sum, throws), "craps")
    assert (pairs.n, pairs.degrees_of_freedom, totals.degrees_of_freedom) == (180, 20, 10)
    assert (pairs.chi_square, totals.chi_square) == pytest.approx((0, 0))
    assert totals.runs.of == "totals over and under 7"


def test_a_bent_coin_fits_only_its_own_chance():
    record = ["H"] * 60 + ["T"] * 40
    assert fairness(record, "coin").chi_square == pytest.approx(4)
    assert fairness(record, "coin", rule={"p": 0.6}).chi_square == pytest.approx(0)


def test_a_short_history_gets_a_simulated_p_value():
    result = fairness([*"HHHHHHHT"], "coin")
    assert result.simulated_p_value == pytest.approx(18 / 256, abs=4 * 0.0018)
    assert (result.p_value, result.warnings) == (result.simulated_p_value, ())  # not 0.034


@pytest.mark.parametrize("record", ["HHHHHTTTT", "HTHTHTHTH", "HHTHTTHHH", "HHHHHHHHT"])
def test_runs_against_every_arrangement(record):
    def runs(tosses):
        return len(list(itertools.groupby(tosses)))

    places = itertools.combinations(range(9), record.count("H"))
    every = [runs(n in heads for n in range(9)) for heads in places]
    tail = min(sum(r <= runs(record) for r in every), sum(r >= runs(record) for r in every))
    found = fairness([*record], "coin").runs
    assert found.p_value == pytest.approx(min(1, 2 * tail / len(every)))
    assert found.z == pytest.approx(stats.zmap(runs(record), every).item())


def test_runs_leave_out_the_zeros():
    assert fairness([1, 0, 3, 2, 0, 4], WHEEL).runs.runs == 2
    assert fairness([1, 3, 5], WHEEL).runs is None


def test_true_records_are_seldom_flagged():
    flagged = sum(bool(fairness(spins(500, seed), WHEEL).faults) for seed in range(60))
    assert flagged <= 1


def test_slips_are_found_where_they_are():
    record = spins(3000)
    record[100:106] = [26] * 6
    record[2000:2010] = record[500:510]
    assert kinds(fairness(record, WHEEL)) == [("streak", 101), ("copy", 2001)]
    assert kinds(fairness([n for n, _ in itertools.groupby(spins(3000))], WHEEL)) == [
        ("repeats", None)
    ]
    assert "european-roulette" in fairness(spins(300)).faults[0].message


def test_other_columns_that_contradict(tmp_path):
    rows = [f"{n},{n * 7 % 37},{'red' if n * 7 % 37 in RED else 'black'}" for n in range(1, 13)]
    rows[2] = "3,21,black"
    rows[3] += "."
    rows[4] += " (I think)"
    del rows[6]
    (tmp_path / "h").write_text("\n".join(rows))
    assert [fault.message for fault in fairness(tmp_path / "h", WHEEL).faults] == [
        "line 3: 21 is red, not 'black'",
        "line 7: the count goes from 6 to 8: a row is lost or doubled",
    ]
    (tmp_path / "h").write_text("d1,d2,sum\n3,4,7\n6,1,8\n2,2,4\n")
    assert kinds(fairness(tmp_path / "h", "craps")) == [("contradiction", 3)]


class Urn(Game):
    """Two balls of each colour, drawn without putting back."""

    wagers, start = ("red",), ("blue", "blue", "red", "red")

    def outcomes(self, state):
        return Counter(map(Outcome, state))

    def payoff(self, state, wager, outcome):
        return Payoff(1 if outcome.name == "red" else -1)

    def next_state(self, state, outcome):
        at = state.index(outcome.name)
        return state[:at] + state[at + 1 :] or self.start


def test_a_game_whose_chances_change():
    assert backtest(["red", "red", "blue"], Urn(), sessions=0).net == 1
    with pytest.raises(InputError, match="item 3: 'red' cannot come up"):
        backtest(["red", "red", "red"], Urn())
    with pytest.raises(InputError, match="change with the play"):
        fairness(["red", "blue"], Urn())


def test_the_command(cli):
    told = json.loads(cli("fairness", EXAMPLE, "--game", WHEEL, "--json").stdout)
    assert told == fairness(EXAMPLE, WHEEL).to_dict()
    assert (told["n"], sum(told["counts"].values())) == (300, 300)
    assert "line 203: 12 results repeat" in cli("fairness", EXAMPLE, "--game", WHEEL).stdout
    assert_refused(cli("fairness", "nowhere.txt"), "cannot read nowhere.txt")


def test_the_chart_shows_each_count():
    result = fairness(spins(200), WHEEL)
    assert list(result.plot_counts().lines[0].get_ydata()) == list(result.counts.values())


@pytest.mark.skipif(
    "HOUSEEDGE_WIESBADEN" not in os.environ, reason="HOUSEEDGE_WIESBADEN is not set"
)
def test_real_spins():
    """The first 1,000 lines of Spielbank Wiesbaden's table 1."""
    path = Path(os.environ["HOUSEEDGE_WIESBADEN"])
    if not path.is_file():
        pytest.skip(f"there is no {path}")
    result = fairness(path, WHEEL)
    assert (result.n, result.counts["0"]) == (14_734, 376)
    assert (round(result.chi_square, 3), round(result.p_value, 3)) == (40.908, 0.264)
    assert kinds(result) == [("streak", 147)]
    assert backtest(path, WHEEL, bankroll=1000, sessions=0).net == 2 * 7110 - 14_734
