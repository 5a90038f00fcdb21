"""Intervals for visits that share a session's rolls."""

import pytest

from houseedge import replay, simulate_casino

FIGURES = ("mean_net", "expected_net", "mean_drawdown", "p_ahead", "p_even")


def crowd(size):
    def model(casino):
        table = casino.open_table("coin")
        for n in range(size):
            table.seat("flat", name=f"guest {n}", kind="guest", rounds=4)

    return model


def test_ten_who_bet_alike_tell_no_more_than_one(tmp_path):
    log, options = tmp_path / "a.jsonl", {"sessions": 120, "seed": 1}
    one = simulate_casino(crowd(1), **options)["guest"]
    ten = simulate_casino(crowd(10), log=log, **options)["guest"]
    assert (ten.sessions, ten.warnings) == (1200, ())
    for name in FIGURES:
        close = 0.002 if name.startswith("p_") else 1e-12
        assert ten.intervals[name] == pytest.approx(one.intervals[name], abs=close)
        assert replay(log).summary.intervals[name] == ten.intervals[name]


def test_crowds_of_unequal_sizes_get_the_interval_of_a_ratio():
    nets = []

    def model(casino):
        table, own = casino.open_table("coin"), []
        nets.append(own)
        casino.subscribe(lambda e: own.append(e.balance - 100) if e.event == "departure" else None)
        for n in range(1 + casino.session % 3):
            table.seat("flat", name=f"guest {n}", kind="guest", rounds=3 + n)

    guests = simulate_casino(model, sessions=41, seed=2, workers=1)["guest"]
    visits = sum(map(len, nets))
    mean = sum(map(sum, nets)) / visits
    scatter = sum((sum(own) - mean * len(own)) ** 2 for own in nets)
    half = 2.021075 * (scatter * 41 / 40) ** 0.5 / visits  # Student's t for 40 degrees of freedom
    assert guests.intervals["mean_net"] == pytest.approx((mean - half, mean + half), abs=1e-6)


def test_one_session_gives_no_interval_for_a_mean():
    guests = simulate_casino(crowd(40), sessions=1, seed=1)["guest"]
    assert "mean_net" not in guests.intervals
    assert "only 1 session" in guests.warnings[0]
