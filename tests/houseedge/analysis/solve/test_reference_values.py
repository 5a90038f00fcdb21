"""The solver against values that were worked out apart from it."""

import math
from fractions import Fraction

import pytest

from houseedge import Bet, Leave, exact, solve

ROULETTE, FOR_EVER = "american-roulette", "unlimited"
COIN = {"rule": {"p": 0.6}, "bankroll": 25, "goal": 250, "rounds": 300, "maximise": "mean"}


def printed(value, places=9):
    return pytest.approx(value, abs=0.5001 * 10**-places)


@pytest.mark.parametrize(
    ("bankroll", "most", "bold", "on_red", "on_any"),
    [
        (20, FOR_EVER, 0.172973548, 0.172973548, 0.189219553),
        (50, 10, 0.371262944, 0.371262944, 0.478767085),
        (57, 30, 0.521184584, 0.521579321, 0.548233450),
    ],
)
def test_reaching_100_at_roulette(bankroll, most, bold, on_red, on_any):
    table = {"bankroll": bankroll, "table_max": most, "rounds": FOR_EVER}
    assert exact(ROULETTE, "bold", stop_win=100 - bankroll, **table).p_goal == printed(bold)
    for on, value in [("red", on_red), (None, on_any)]:
        best = solve(ROULETTE, goal=100, on=on, **table)
        assert best.value == printed(value)
        assert exact(ROULETTE, best.strategy, **best.options).p_goal == printed(value)


@pytest.mark.slow
def test_haghani_and_deweys_coin():
    best = solve("coin", **COIN)
    assert (best.value, best.ceiling) == (printed(246.208049, 6), printed(246.606623, 6))
    played = exact("coin", best.strategy, **best.options)
    assert played.is_exact
    assert 25 + played.mean_net == pytest.approx(best.value, abs=1e-9)


def test_finer_stakes_close_in_on_the_ceiling():
    coarse, middle, fine = (solve("coin", step=step, **COIN) for step in (1, 0.5, 0.25))
    assert coarse.value < middle.value < fine.value < fine.ceiling < fine.value + 0.06


def test_the_ceiling_is_met_where_the_grid_holds_the_best_stakes():
    best = solve("coin", rule={"p": 0.7}, bankroll=5, goal=16, rounds=4, maximise="mean")
    assert best.value == pytest.approx(16 * (0.7**4 + 4 * 0.7**3 * 0.3)) == best.ceiling


def test_kelly_is_best_for_the_logarithm():
    best = solve("coin", rule={"p": 0.6}, bankroll=125, rounds=3, maximise="log")
    assert (best.value - math.log(125)) / 3 == printed(0.0201355136, 10)
    assert [best.move(b, n).stake for b, n in [(125, 3), (150, 2), (80, 1)]] == [25, 30, 16]


@pytest.mark.parametrize("limit", [{"goal": 200}, {"stop_win": 30, "stop_loss": 30}])
def test_a_rebate_on_losses(limit):
    def with_rebate(balance):
        return (balance - 100) * (0.8 if balance < 100 else 1)

    table = {"on": "red", "table_max": 1, "rounds": FOR_EVER, **limit}
    best = solve("european-roulette", utility=with_rebate, **table)
    assert best.value == printed(0.102773723)
    assert [best.move(b) for b in range(98, 103)] == [Leave(), *[Bet("red", 1)] * 3, Leave()]


def test_a_tiny_chance_keeps_its_digits():
    best = solve(
        "coin", rule={"p": 0.4}, on="heads", bankroll=3, goal=900, table_max=1, rounds=FOR_EVER
    )
    ratio = Fraction(3, 2)
    assert best.value == pytest.approx(float((ratio**3 - 1) / (ratio**900 - 1)), rel=1e-10, abs=0)


def test_timid_play_is_best_with_an_edge():
    best = solve("coin", rule={"p": 0.51}, bankroll=10, goal=300, rounds=FOR_EVER)
    assert best.value == pytest.approx((1 - (49 / 51) ** 10) / (1 - (49 / 51) ** 300), abs=1e-11)
    assert best.move() == Bet("heads", 1)


def test_a_fair_game_gives_the_ratio_and_no_reason_to_bet():
    assert solve("coin", bankroll=70, goal=500, rounds=FOR_EVER).value == pytest.approx(0.14)
    flat = solve("coin", utility=lambda balance: balance, goal=150, rounds=FOR_EVER)
    assert (flat.value, flat.move()) == (100, Leave())


@pytest.mark.parametrize("game", [ROULETTE, "craps", "powerball"])
def test_without_an_edge_the_best_mean_is_to_leave(game):
    best = solve(game, maximise="mean")
    assert (best.value, best.move()) == (100, Leave())


def sweep_until_still(values, better):
    while True:
        before = dict(values)
        for balance in values:
            values[balance] = better(balance)
        if max(abs(values[b] - before[b]) for b in values) < 1e-14:
            return values


def test_the_pass_line_with_odds():
    """By whole decisions and in tenths of a credit, with none of the product's rules."""
    points = {4: (3, 20, 3), 5: (4, 15, 4), 6: (5, 12, 5)}  # ways, pays in tenths, most odds
    values = dict.fromkeys(range(10, 80), 0.0)

    def worth(tenths):
        return 1.0 if tenths >= 80 else values.get(tenths, 0.0)

    def line(tenths, bet):
        total = 8 * worth(tenths + 10 * bet) + 4 * worth(tenths - 10 * bet)
        for ways, pays, most in points.values():
            total += (
                2
                * ways
                * max(
                    (
                        ways * worth(tenths + 10 * bet + pays * odds)
                        + 6 * worth(tenths - 10 * (bet + odds))
                    )
                    / (ways + 6)
                    for odds in range(min(most * bet, tenths // 10 - bet) + 1)
                )
            )
        return total / 36

    sweep_until_still(values, lambda t: max(line(t, bet) for bet in range(1, t // 10 + 1)))
    best = solve("craps", on=["pass", "pass-odds"], bankroll=3, goal=8, rounds=FOR_EVER)
    found = {round(10 * balance): value for balance, value in best.values.items() if balance >= 1}
    assert found == pytest.approx(values, abs=1e-11)
    assert exact("craps", best.strategy, **best.options).p_goal == pytest.approx(values[30])


def test_baccarat_from_a_fresh_shoe():
    """From the published counts of deals, in twentieths of a credit."""
    banker, player = 2_292_252_566_437_888, 2_230_518_282_592_256
    values, wins = dict.fromkeys(range(20, 200), 0.0), banker / (banker + player)

    def worth(units):
        return 1.0 if units >= 200 else values.get(units, 0.0)

    def better(units):
        return max(
            chance * worth(units + pays * bet) + (1 - chance) * worth(units - 20 * bet)
            for chance, pays in [(wins, 19), (1 - wins, 20)]
            for bet in range(1, units // 20 + 1)
        )

    sweep_until_still(values, better)
    best = solve("baccarat", on=["banker", "player"], bankroll=4, goal=10, rounds=FOR_EVER)
    assert best.value == pytest.approx(values[80], abs=1e-11)
    played = exact("baccarat", best.strategy, **best.options)
    assert (played.p_goal, played.warnings) == (pytest.approx(best.value, abs=1e-11), ())
