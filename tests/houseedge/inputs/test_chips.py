"""The chip that is chosen when nobody chose one."""

import io
from fractions import Fraction as F

import pytest

from agents.strategies.progression import Progression
from houseedge import (
    Bet,
    Casino,
    HouseEdgeError,
    InputError,
    Strategy,
    compare,
    exact,
    odds,
    query,
    replay,
    simulate,
    simulate_casino,
    simulate_floor,
    solve,
    sweep,
)
from tests.support.floors import floor

FEW = {"rounds": 10, "sessions": 20, "seed": 1}


class Small(Strategy):
    def bet(self, view):
        return Bet("red", 1.005)


class Printing(Strategy):
    def __init__(self, on, stake):
        self.on, self.stake = on, stake

    def bet(self, view):
        print(view.round)
        return Bet(self.on, self.stake)


@pytest.mark.parametrize("engine", ["agents", "loop", "table"])
@pytest.mark.parametrize("stake", [0.015, 0.0001, "1/3"])
def test_a_typed_stake_is_what_is_bet(stake, engine):
    run = simulate("european-roulette", stake=stake, engine=engine, **FEW)
    assert (run.mean_staked, run.warnings[1:]) == (float(10 * F(str(stake))), ())


def test_so_is_one_that_is_written_in_a_class():
    assert simulate("european-roulette", Small, **FEW).mean_staked == 10.05


@pytest.mark.parametrize("name", ["bankroll", "credit", "table_min", "stop_win", "bank"])
def test_other_amounts_may_be_finer_than_a_hundredth(name):
    assert "2.125" in simulate("coin", **{name: 2.125}, **FEW).rules


@pytest.mark.parametrize(
    ("game", "options", "edge"),
    [
        ("baccarat", {"rule": {"penetration": 0}, "on": "banker", "stake": 0.5}, 0.01057906),
        ("craps", {"on": "place-6"}, 1 / 66),
        ("craps", {"on": "pass", "stake": 0.004}, 7 / 495),
    ],
)
def test_the_edge_is_the_games_own(game, options, edge):
    answer = exact(game, rounds=10, **options)
    assert -answer.mean_net / answer.mean_staked == pytest.approx(edge, abs=1e-8)
    [figures] = odds(game, **{"stake": 1} | options).wagers.values()
    assert figures.house_edge == pytest.approx(edge, abs=1e-8)


def test_a_strategy_that_prints_gets_its_chip_without_a_trial(capsys):
    run = simulate("baccarat", Printing, on="banker", stake=0.5, rounds=1, sessions=1, workers=1)
    assert "Chip 0.005," in run.rules
    assert capsys.readouterr().out == "1\n"


def test_the_trial_leaves_nothing_behind():
    class Collecting(Strategy):
        def bet(self, view):
            seen.append(view.round)
            return Bet("red", 1)

    seen = []
    simulate(strategy=Collecting, rounds=2, sessions=1, engine="loop", workers=1)
    assert seen == [1, 2]


def test_a_system_is_not_rounded_into_another():
    run = exact("coin", "fixed-fraction", param={"fraction": 0.1}, bankroll=0.15, rounds=2)
    assert run.best_net == pytest.approx(0.15 * 1.1**2 - 0.15, rel=0.02)


@pytest.mark.parametrize(
    ("game", "strategy"),
    [
        ("american-roulette", "martingale"),
        ("american-roulette", "fixed-fraction"),
        ("baccarat", "paroli"),
        ("blackjack", "flat"),
        ("craps", "iron-cross"),
    ],
)
def test_ordinary_runs_keep_the_usual_chip(game, strategy):
    assert "Chip 0.01," in simulate(game, strategy, engine="loop", **FEW).rules


def test_a_chip_that_was_chosen_stays():
    assert simulate("coin", stake=0.015, chip=0.01, **FEW).mean_staked == 0.1


def test_strategies_that_are_compared_share_a_chip(tmp_path):
    both = compare("european-roulette", ["flat", Small], log=tmp_path / "a.jsonl", **FEW)
    assert [run.mean_staked for run in both] == [10, 10.05]
    swept = sweep("coin", "flat", {"stake": [1, 0.015]}, **FEW)
    assert [cell.run.mean_staked for cell in swept.cells] == [10, 0.15]


def test_the_best_play_and_its_policy_get_the_same_chip():
    table = {"rule": {"penetration": 0}, "bankroll": 0.5, "stop_win": 0.475, "rounds": 1}
    best = solve("baccarat", on="banker", step=0.5, **table)
    assert best.value == pytest.approx(0.458597, abs=1e-6)
    played = exact("baccarat", best.strategy, **table)
    assert (played.p_goal, played.warnings) == (pytest.approx(best.value), ())


def late_comer(casino):
    table = casino.open_table("european-roulette", table_max=2.125)
    table.seat(name="ann", rounds=2)
    if casino.session == 25:
        table.seat(name="bob", stake=0.001, rounds=2)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_model_starts_again_with_the_chip_that_it_needs(workers, tmp_path):
    log = tmp_path / "a.jsonl"
    runs = simulate_casino(late_comer, sessions=30, seed=1, workers=workers, log=log)
    assert (runs["ann"].mean_staked, runs["bob"].mean_staked) == (2, 0.002)
    assert replay(log).players["bob"].mean_staked == 0.002


def test_where_it_cannot_start_again_it_names_the_chip():
    with pytest.raises(InputError, match=r"chip=0\.001"):
        simulate_casino(late_comer, sessions=30, seed=1, log=io.StringIO())
    with pytest.raises(InputError, match=r"chip=0\.005"):
        Casino().open_table().seat(stake=0.015)


def test_a_floor_is_as_with_the_chip_that_it_needs():
    plan = floor(player={"stake": 0.015, "bankroll": 1.001})
    found, chosen = (simulate_floor(plan | c, sessions=2, seed=1) for c in ({}, {"chip": 0.001}))
    assert found.to_dict() == chosen.to_dict()


def test_a_log_in_a_chip_that_is_no_decimal_is_audited_and_queried(tmp_path):
    run = simulate("craps", on="place-6", log=tmp_path / "a.jsonl", **FEW)
    assert "Chip 1/300," in run.rules
    found = replay(tmp_path / "a.jsonl")
    assert found.summary.mean_net == run.mean_net
    assert found.play("flat", on="field", stake=0.015, rounds=2).mean_staked == 0.03
    [[won]] = query(tmp_path / "a.jsonl", "select max(net) from bets").rows
    assert won == pytest.approx(7 / 6)


def test_a_system_with_no_stake_starts_from_the_minimum():
    options = {"strategy": "martingale", "table_min": 5, "rounds": 4}
    assert exact(**options).distribution == exact(**options, stake=5).distribution


class Units(Strategy):
    def __init__(self, stake, units):
        self.stake, self.units = stake, units

    def bet(self, view):
        return Bet("red", self.stake * self.units)


@pytest.mark.parametrize(
    "asked",
    [
        {"strategy": "martingale", "stake": 1},
        {"strategy": "labouchere(stake=2)"},
        {"strategy": "combined(flat(on=red, stake=5), flat(on=odd, stake=1))"},
        {"strategy": Units, "stake": 1, "param": {"units": 2}},
    ],
)
def test_a_given_stake_under_the_minimum_is_refused(asked):
    with pytest.raises(InputError, match="under the table minimum of 5; raise the stake"):
        exact(**asked, table_min=5, rounds=2)


def test_a_given_stake_under_a_given_chip_is_refused():
    with pytest.raises(InputError, match="a smaller chip"):
        exact(stake=0.5, chip=1, rounds=2)


def test_a_low_stake_that_is_never_bet_itself_is_accepted():
    table = {"table_min": 5, "rounds": 1, "stake": 1}
    assert exact(strategy=Units, param={"units": 5}, **table).mean_staked == pytest.approx(5)
    assert exact(strategy="labouchere(line=5-6)", **table).mean_staked == pytest.approx(11)


@pytest.mark.parametrize(("first", "staked"), [(1, 5), (10, 10)])
def test_a_users_progression_is_raised_only_as_far_as_its_first_bet_needs(first, staked):
    class Own(Progression):
        def units(self):
            return first

    assert exact(strategy=Own, table_min=5, rounds=1).mean_staked == pytest.approx(staked)


def test_a_part_with_no_stake_starts_from_the_minimum_beside_one_with_a_stake():
    both = "combined(flat(on=odd, stake=5), martingale(on=red{}))"
    found, meant = (
        exact(strategy=both.format(s), table_min=5, rounds=3) for s in ("", ", stake=5")
    )
    assert found.distribution == meant.distribution


def test_a_stake_in_the_code_of_a_class_that_prints_is_kept(capsys):
    class Talking(Strategy):
        def bet(self, view):
            print("bet")
            return Bet("red", 0.015)

    assert simulate(strategy=Talking, rounds=2, sessions=1).mean_staked == 0.03
    assert capsys.readouterr().out == "bet\n" * 2


def test_a_stake_in_the_code_of_a_later_sessions_player_is_kept():
    def model(casino):
        table = casino.open_table()
        table.seat(rounds=1)
        if casino.session == 12:
            table.seat(Small(), name="late", rounds=1)

    assert simulate_casino(model, sessions=13, seed=1)["late"].mean_staked == 1.005


def test_a_minimum_of_a_cent_does_not_choose_the_chip():
    run = simulate(strategy=Small, table_min=0.01, rounds=1, sessions=1)
    assert run.mean_staked == 1.005
    assert "Chip 0.005, table minimum 0.01," in run.rules


class Late(Strategy):
    """Its second stake comes after any trial, and is the same in chips of 0.01 as its first."""

    sizes = (0.01, 0.015)

    def bet(self, view):
        return Bet("red", self.sizes[view.round >= 40])


class LateMultiple(Strategy):
    def bet(self, view):
        unit = 0.005
        return Bet("red", 3 * unit if view.round >= 40 else 0.01)


LATE = {"rounds": 42, "sessions": 3, "seed": 1}
LATE_STAKED = pytest.approx(39 * 0.01 + 3 * 0.015)


@pytest.mark.parametrize("engine", ["agents", "loop", "table"])
@pytest.mark.parametrize("strategy", [Late, LateMultiple])
def test_a_typed_stake_that_comes_late_is_kept(strategy, engine):
    assert simulate(strategy=strategy, engine=engine, **LATE).mean_staked == LATE_STAKED


def test_a_late_stake_is_kept_in_every_way_of_playing(tmp_path):
    def model(casino):
        casino.open_table().seat(Late(), name="late", rounds=42)

    assert exact(strategy=Late, rounds=42).mean_staked == LATE_STAKED
    assert compare("european-roulette", ["flat", Late], **LATE)["Late"].mean_staked == LATE_STAKED
    assert simulate_casino(model, sessions=2, seed=1)["late"].mean_staked == LATE_STAKED
    assert simulate(strategy=Late, engine="loop", workers=2, **LATE).mean_staked == LATE_STAKED
    simulate(strategy=Late, log=tmp_path / "a.jsonl", **LATE)
    assert replay(tmp_path / "a.jsonl").summary.mean_staked == LATE_STAKED


def test_a_late_stake_gets_the_chip_that_its_payouts_need():
    class LateBanker(Strategy):
        def bet(self, view):
            return Bet("banker", 0.5) if view.round > 40 else None

    answer = exact("baccarat", LateBanker, rule={"penetration": 0}, rounds=43)
    assert -answer.mean_net / answer.mean_staked == pytest.approx(0.01057906)


def test_a_run_that_cannot_start_again_names_the_chip_for_a_late_stake():
    with pytest.raises(HouseEdgeError, match=r"set chip=0\.005"):
        simulate(strategy=Late, log=io.StringIO(), **LATE)
    plan = floor(player={"strategy": "late", "stay_minutes": 600}, hours=10)
    with pytest.raises(HouseEdgeError, match=r"set chip=0\.005"):
        simulate_floor(plan, strategies={"late": Late}, sessions=1, seed=1)


def test_starting_again_replaces_no_file_but_its_own(tmp_path):
    (log := tmp_path / "a.jsonl").write_text("mine")
    with pytest.raises(InputError):
        simulate(strategy=Late, log=log, **LATE)
    assert log.read_text() == "mine"
