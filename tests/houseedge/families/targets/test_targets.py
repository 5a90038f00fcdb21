"""Crash and crypto dice, and numbered wagers in a game of one's own."""

import math
from fractions import Fraction
from itertools import pairwise

import pytest

from games import Crash, CryptoDice, Game, Outcome, Payoff
from games.errors import HouseEdgeError, InputError
from houseedge import (
    Bet,
    Strategy,
    backtest,
    exact,
    fairness,
    odds,
    rehearse,
    replay,
    simulate,
    simulate_floor,
)
from houseedge.family import family_of
from tests.support import target_classes as bots
from tests.support.tables import already_tried


@pytest.mark.parametrize(
    ("name", "wager"),
    [
        *(("X 2.50", "x2.5"), ("1.08x", "x1.08"), (2, "x2"), (Fraction(3, 2), "x1.5")),
        *((f"x{1.1 + 2.2}", "x3.3"), (f"x{1.15 - 0.07}", "x1.08"), ("x1.559", "x1.55")),
    ],
)
def test_a_multiplier_is_rounded_down_to_hundredths_but_for_a_floats_noise(name, wager):
    assert Crash().wager(name) == wager


@pytest.mark.parametrize(
    ("game", "name"),
    [
        *((Crash, name) for name in ("x1", "x1.009", "x-2", "xnan", "x1e999", "x1000000.01", True)),
        *((CryptoDice, n) for n in ("under-0", "under-99", "under--5", "over-0.99", "over-99.99")),
    ],
)
def test_a_number_out_of_range_is_refused_with_the_range(game, name):
    with pytest.raises(InputError, match=r"choose from (x1\.01 to|under-0\.01 to under-98\.99)"):
        game().wager(name)


@pytest.mark.parametrize(
    ("game", "wager", "p_win"),
    [
        (Crash(), "x1.08", Fraction(11, 12)),
        (Crash("4%"), "x1000", Fraction(96, 100_000)),
        (CryptoDice(), "under-0.01", Fraction(1, 10_000)),
        (CryptoDice("2%"), "over-66.66", Fraction(3333, 10_000)),
    ],
)
def test_the_odds_and_the_exact_answer_are_those_of_the_rules(game, wager, p_win):
    figures = odds(game, on=wager)[wager]
    assert (figures.p_win, figures.house_edge) == (p_win, game.edge)
    assert exact(game, "flat", on=wager, rounds=1).p_ahead == pytest.approx(p_win, rel=1e-12)


def test_exact_takes_a_class_that_compares_the_multiplier():
    # 1.1 + 0.6 is a little over 1.7, so a low crash is one under 1.71.
    low = 1 - 0.99 / 1.71
    answer = exact("crash", bots.Waiter, rounds=4)
    assert answer.mean_staked == pytest.approx(low**3)
    assert answer.p_ahead == pytest.approx(low**3 * 0.33)
    waits = exact("crash", "triggered(flat(on=x3), after=x1.71, times=3)", rounds=4)
    assert waits.mean_staked == pytest.approx((1 - low) ** 3)
    with pytest.raises(InputError, match="does more with the number"):
        exact("crash", bots.Follower, rounds=2)


@pytest.mark.parametrize(
    ("game", "bot"),
    [
        *(("crash", bot) for bot in (bots.Recoverer, bots.Gambler, bots.Follower, bots.Splitter)),
        ("crash", bots.Waiter),
        ("crash", bots.Reader),
        ("crypto-dice", bots.Seesaw),
    ],
)
def test_a_bot_plays_alike_compiled_and_under_the_audit(game, bot, tmp_path):
    options = {"sessions": 6, "rounds": 40, "seed": 5, "bankroll": 1000, "workers": 1}
    audited = simulate(game, bot, log=tmp_path / "a.jsonl", **options)
    assert replay(tmp_path / "a.jsonl").ok
    with already_tried():
        compiled = simulate(game, bot, engine="table", **options)
        assert (compiled.engine, compiled.mean_net) == ("table", audited.mean_net)
        assert compiled.mean_staked == audited.mean_staked


@pytest.mark.parametrize(("game", "bot"), [("crash", bots.Gambler), ("crypto-dice", bots.Seesaw)])
def test_a_number_that_is_never_the_same_stays_compiled(game, bot):
    with already_tried():
        run = simulate(game, bot, sessions=2000, rounds=100, bankroll=10**4, seed=1, workers=1)
    assert run.engine == "table"
    assert (
        run.intervals["mean_net"][0] - 1
        < -0.01 * run.mean_staked
        < run.intervals["mean_net"][1] + 1
    )


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [('"x1.5"', '"x1.51"', "expected net 51"), ('"1/100"', '"1/50"', "seed's roll")],
)
def test_the_audit_works_out_the_payouts_and_the_rolls(old, new, problem, tmp_path):
    log = tmp_path / "a.jsonl"
    simulate("crash", "flat", on="x1.5", sessions=1, rounds=20, seed=1, bank=100, log=log)
    assert replay(log).ok
    log.write_text(log.read_text().replace(old, new))
    assert problem in replay(log).problem


@pytest.mark.parametrize(
    "text",
    [
        "1.37\n2.00\n1,118.40\n1.99\n",
        "1.37x 2x 1118.4x 1.99x",
        "x1.37, x2.00, x1118.40, x1.99\n",
        "1,37\n2,00\n1.118,40\n1,99\n",
        "round;crash\n1;1,37 x\n2;2\n3;1118,4\n4;1,99\n",
        'round,multiplier\n1,"1,37"\n2,"2,00"\n3,"1118,40"\n4,"1,99"\n',
        "round,multiplier\n1,1.37\n2,2\n3,118.40\n4,1.99\n",
    ],
)
def test_recorded_multipliers_are_read_as_people_save_them(text, tmp_path):
    (file := tmp_path / "crashes.csv").write_text(text)
    assert backtest(file, "crash", "flat", on="x2", sessions=0).balances == (100, 99, 100, 101, 100)


def test_a_target_itself_loses_at_dice():
    played = rehearse("flat", [49.49, 49.5, "under-3"], "crypto-dice", on="under-49.5")
    assert played.balances == [100, 101, 100, 101]


def test_fairness_finds_a_larger_edge():
    def record(back):
        return [
            max(1, math.floor(100 * back / ((n * 0.6180339887) % 1)) / 100) for n in range(1, 4001)
        ]

    assert fairness(record(0.99), "crash").p_value > 0.5
    rigged = fairness(record(0.96), "crash")
    assert rigged.p_value < 1e-6
    assert rigged.expected["1.00"] == pytest.approx(4000 * (1 - 0.99 / 1.01))


def test_a_number_is_not_silently_unequal_to_its_outcome():
    class Careless(bots.Doubler):
        def update(self, result):
            self.stake = 2 if result.outcome == 1.0 else 1

    with pytest.raises(HouseEdgeError, match=r"compare its \.multiplier"):
        simulate("crash", Careless, sessions=1)


def test_a_picture_fits_its_token():
    pictures = [family_of(Crash()).picture(name) for name in ("1.52", "118.40", "25000.00")]
    assert [(p.mark, p.colour) for p in pictures] == [
        ("1.52", "red"),
        ("118", "gold"),
        ("25k", "gold"),
    ]


class Spinner(Game):
    wagers = ("from-5",)
    numbered_wagers = {"from-": (2, 10)}  # noqa: RUF012

    def outcomes(self, state):
        return {Outcome(str(n)): 1 for n in range(1, 11)}

    def payoff(self, state, wager, outcome):
        least = self.number_in(wager)
        return Payoff(9 / (11 - least) - 1 if int(outcome.name) >= least else -1)


class Climber(Strategy):
    def bet(self, view):
        return Bet(f"from-{1 + view.round}", 504)


def test_a_game_of_ones_own_has_numbered_wagers(tmp_path):
    assert odds(Spinner, on="From 8")["from-8"].house_edge == Fraction(1, 10)
    options = {"rounds": 3, "bankroll": 2000}
    assert exact(Spinner, Climber, **options).mean_net == pytest.approx(-151.2)
    logged = simulate(Spinner, Climber, sessions=5, seed=1, log=tmp_path / "a.jsonl", **options)
    compiled = simulate(Spinner, Climber, sessions=5, seed=1, engine="table", **options)
    assert replay(tmp_path / "a.jsonl").ok
    assert logged.mean_net == compiled.mean_net
    with pytest.raises(InputError, match="choose from from-2 to from-10"):
        odds(Spinner, on="from-11")


@pytest.mark.parametrize(("game", "wager"), [("crash", "x1.37"), ("crypto-dice", "under-33")])
def test_a_floor_expects_the_edge_of_any_target(game, wager, tmp_path):
    (path := tmp_path / "floor.toml").write_text(
        f"""
        hours = 1
        tables.screen = {{ game = "{game}", seats = 5 }}
        players.guest = {{ arrivals = 10, stay_minutes = 10, on = "{wager}", stake = 1 }}
        """
    )
    run = simulate_floor(path, sessions=1, seed=1)
    assert run.mean_staked > 0
    assert run.mean_theoretical_win == pytest.approx(run.mean_staked / 100)


def test_the_names_of_the_bands_do_not_overlap_in_a_chart():
    (axes,) = fairness([1 + n / 10 for n in range(300)], "crash").figure().axes
    boxes = [label.get_window_extent() for label in axes.get_xticklabels()]
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))
