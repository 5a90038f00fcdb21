"""Theoretical win, cost and profit."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from agents import events
from games import Paytable
from houseedge import Bet, Flat, Strategy, TakeDown, simulate_floor
from houseedge.analysis.odds import chains
from houseedge.floor.text import floor_figure
from tests.support.floors import floor, night
from tests.support.tables import of_kind


@pytest.mark.parametrize(
    ("game", "rule", "on", "edge"),
    [
        ("american-roulette", {}, "red", Fraction(1, 19)),
        ("american-roulette", {}, "17", Fraction(1, 19)),
        ("french-roulette", {}, "red", Fraction(1, 74)),
        ("craps", {}, "pass", Fraction(7, 495)),
        ("craps", {}, "dont-pass", Fraction(3, 220)),
        ("craps", {}, "hard-8", Fraction(1, 11)),
        ("coin", {"p": 0.6}, "heads", Fraction(-1, 5)),
    ],
)
def test_theoretical_win_is_the_stakes_times_their_published_edge(game, rule, on, edge):
    description = floor({"game": game, "rule": rule}, {"on": on, "stake": 6}, hours=2)
    run = simulate_floor(description, sessions=2, seed=1)
    for part in (run, run.tables["wheel"], run.players["guest"], *run.hours):
        assert part.mean_staked > 0
        assert part.mean_theoretical_win == pytest.approx(part.mean_staked * edge, rel=1e-12)


@pytest.mark.parametrize(
    ("game", "rule", "on", "edge", "within"),
    [
        ("baccarat", {"decks": 8}, "banker", 0.010579, 1e-6),
        ("baccarat", {"decks": 8}, "tie", 0.143596, 1e-6),
        ("blackjack", {"decks": 6}, "hand", 0.00406, 5e-5),
    ],
)
def test_at_cards_it_is_the_edge_on_the_first_stake(game, rule, on, edge, within):
    description = floor({"game": game, "rule": rule}, {"on": on, "stake": 20, "bankroll": 9999})
    first_stakes = 20 * len(of_kind(night(description)[0], events.BetPlaced))
    run = simulate_floor(description, sessions=1, seed=1)
    assert run.mean_theoretical_win / first_stakes == pytest.approx(edge, abs=within)


def test_an_actual_win_that_lacks_a_rare_prize_is_warned_of():
    description = floor(
        {"game": Paytable("rare", {"hit": 1, "miss": 10**9}, {"on": {"hit": 10**9}})}
    )
    warnings = simulate_floor(description, sessions=20, seed=1).warnings
    assert any("a rare prize has yet to come" in warning for warning in warnings)


def test_a_payout_that_is_rounded_down_has_a_higher_edge():
    # Five chips on the 6 win five and not 5.83: five ways to win against six to lose.
    placed = floor({"game": "craps"}, {"on": "place-6", "stake": 5}, chip=1)
    run = simulate_floor(placed, sessions=2, seed=1)
    assert run.mean_theoretical_win == pytest.approx(run.mean_staked / 11)


def test_odds_behind_the_line_add_nothing():
    description = floor({"game": "craps"}, {"strategy": "pass-with-odds", "stake": 10})
    bets = of_kind(night(description)[0], events.BetPlaced)
    line = sum(bet.stake for bet in bets if bet.wager == "pass") / 100
    run = simulate_floor(description, sessions=1, seed=1)
    assert run.mean_staked > 2 * line
    assert run.mean_theoretical_win == pytest.approx(line * 7 / 495)


class Fickle(Strategy):
    """Gives up a don't-pass bet just when it has become the favourite."""

    def bet(self, view):
        return TakeDown("dont-pass") if view.bets else Bet("dont-pass", 1)


@pytest.mark.parametrize(
    ("rule", "player"),
    [
        ({}, {"strategy": Fickle}),
        ({"winners_stay": True}, {"on": "lay-4", "stake": 1}),
        ({"winners_stay": True}, {"on": "place-4", "stake": 1}),
    ],
    ids=["taken down", "prize rounds to nothing", "winner stays"],
)
def test_the_actual_win_tends_to_the_theoretical(rule, player):
    table = {"game": "craps", "rule": rule, "count": 4, "seats": 1}
    description = floor(table, player | {"stay_minutes": 40}, chip=1)
    run = simulate_floor(description, sessions=100, seed=1, workers=1)
    low, high = run.intervals["mean_win"]
    assert high - low < 0.5 * run.mean_theoretical_win
    assert abs(run.mean_win - run.mean_theoretical_win) < high - low
    assert not any("theoretical" in warning for warning in run.warnings)


def test_an_edge_that_cannot_be_worked_out_gives_way_to_the_actual_win(monkeypatch):
    monkeypatch.setattr(chains, "MAX_POSITIONS", 4)
    description = floor({"game": "craps", "rule": {"field_12": 7}, "cost_per_hour": 1})
    description["tables"]["coin"] = {"game": "coin", "rule": {"p": 0.25}, "seats": 3}
    description["players"]["tosser"] = {"arrivals": 9, "stay_minutes": 9, "tables": "coin"}
    run = simulate_floor(description, sessions=2, seed=1)
    wheel, coin = run.tables.values()
    assert wheel.mean_theoretical_win == wheel.mean_win != 0
    assert run.mean_theoretical_profit == wheel.mean_win + coin.mean_staked / 2 - 1
    assert run.mean_profit == run.mean_win - 1
    for part in (run.tables["coin"], run.players["tosser"]):
        assert part.mean_theoretical_win == part.mean_staked / 2
    assert "some bets at wheel" in run.warnings[0]
    assert len(run.figure().axes) == 6


class BetsByTheCount(Strategy):
    def bet(self, view):
        return Bet("hand", 5 if view.true_count > 1 else 1)


class NeverDraws(Flat):
    def act(self, hand, view):
        return "stand"


class BetsOne(Strategy):
    def bet(self, view):
        return Bet("hand", 1)


@pytest.mark.parametrize("strategy", ["card-counter", BetsByTheCount, NeverDraws, BetsOne])
def test_only_basic_strategy_without_a_count_is_given_its_edge(strategy):
    run = simulate_floor(floor({"game": "blackjack"}, {"strategy": strategy}), sessions=2, seed=1)
    usual = strategy is BetsOne
    assert any("no known edge" in warning for warning in run.warnings) != usual
    if usual:
        assert 0.003 < run.mean_theoretical_win / run.mean_staked < 0.007
    else:
        assert run.mean_theoretical_win == pytest.approx(run.mean_win)


def test_tables_cost_for_as_long_as_they_are_open():
    table = {"count": [1, 3, 2], "cost_per_hour": [10, 20, 0.7], "opens": "0:30"}
    run = simulate_floor(floor(table, hours=2.5, chip=1), sessions=3, seed=1)
    assert [hour.mean_cost for hour in run.hours] == [5, 60, 0.7]
    for part in (run, run.tables["wheel"], *run.hours):
        assert part.mean_profit == pytest.approx(part.mean_win - part.mean_cost)
        expected = part.mean_theoretical_win - part.mean_cost
        assert part.mean_theoretical_profit == pytest.approx(expected)
    assert run.mean_cost == 65.7
    assert run.win_per_table_hour == pytest.approx(run.mean_win / 4.5)
    assert run.intervals["mean_profit"] == pytest.approx(
        [end - 65.7 for end in run.intervals["mean_win"]]
    )


def test_an_hours_win_is_what_was_settled_in_it():
    description = floor({"game": "craps", "count": 2}, {"stay_minutes": 50}, hours=3)
    wins = [0, 0, 0]
    for event in of_kind(night(description)[0], events.Settlement):
        wins[min(event.time // 3_600_000, 2)] -= event.net / 100
    assert [hour.mean_win for hour in simulate_floor(description, sessions=1, seed=1).hours] == wins


def test_both_holds_are_printed_for_each_table(capsys):
    run = simulate_floor(floor(), sessions=3, seed=1)
    run.show()
    lines = capsys.readouterr().out.splitlines()
    heading = next(n for n, line in enumerate(lines) if "buy-ins  Win over stakes" in line)
    pit = run.tables["wheel"]
    assert lines[heading + 2].split()[2:4] == [f"{pit.hold_of_buy_in:.1%}", f"{pit.hold:.1%}"]


def test_rounding_counts_at_blackjack():
    # One chip on a natural wins one and not 1.5. Six decks give a natural that the dealer lacks:
    natural = 2 * 24 * 96 / (312 * 311) * (1 - 2 * 23 * 95 / (310 * 309))
    description = floor({"game": "blackjack"}, {"stake": 1, "bankroll": 9999}, chip=1)
    bets = len(of_kind(night(description)[0], events.BetPlaced))
    run = simulate_floor(description, sessions=1, seed=1)
    assert run.mean_theoretical_win / bets == pytest.approx(0.00406 + natural / 2, abs=5e-5)


@pytest.mark.parametrize(("stake", "paid"), [(1, 2), (3, 7), (4, 10), (5, 12)])
def test_rounding_counts_at_a_slot_machine(stake, paid, tmp_path):
    machine = tmp_path / "tiny.toml"
    machine.write_text('[reels]\nrows = 1\nstrips = ["A B", "A B", "A B"]\n[pays]\nA = { 3 = 2.5 }')
    description = floor({"game": str(machine)}, {"stake": stake, "bankroll": 9999}, chip=1)
    run = simulate_floor(description, sessions=1, seed=1)
    assert run.mean_theoretical_win / run.mean_staked == pytest.approx(1 - paid / 8 / stake)


def test_the_share_who_reach_their_goal_is_shown_if_there_is_one(capsys):
    description = floor({"seats": 1}, {"stop_win": 2, "patience_minutes": 3}, hours=6)
    endings = [event.reason for event in of_kind(night(description)[0], events.Departure)]
    run = simulate_floor(description, sessions=1, seed=1)
    share = endings.count("stop-win") / len(endings)
    assert 0 < run.p_goal == run.players["guest"].p_goal == pytest.approx(share)
    assert run.p_lost > 0
    run.show()
    assert "Reached goal" in capsys.readouterr().out
    simulate_floor(floor(), sessions=1, seed=1).show()
    assert "Reached goal" not in capsys.readouterr().out


def test_a_loss_that_rounds_to_nothing_has_no_minus_sign():
    figures = SimpleNamespace(hold=-0.0003, mean_win=-0.001, intervals={})
    assert [floor_figure(figures, name)[0] for name in ("hold", "mean_win")] == ["0.0%", "0.00"]


def test_each_hour_has_its_hold():
    run = simulate_floor(floor(player={"arrivals": [0, 20, 20]}, hours=3), sessions=3, seed=1)
    empty, *busy = run.hours
    assert empty.hold is None
    assert [hour.hold for hour in busy] == pytest.approx([h.mean_win / h.mean_staked for h in busy])
