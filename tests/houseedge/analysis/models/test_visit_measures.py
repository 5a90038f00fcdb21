"""A player's own measures: a column of the visits, and a mean for each kind."""

import math

import pytest
from scipy import stats

from games.errors import HouseEdgeError
from houseedge import simulate_casino, sweep_casino
from houseedge.analysis.models import collecting


def league(casino, bonus=0):
    table = casino.open_table("coin")
    table.seat("flat", name="host", rounds=1).measures["net"] = 7
    casino.measures["size"] = size = casino.session % 4
    for number in range(size):
        guest = table.seat("flat", name=f"guest {number}", kind="guest", rounds=1)
        guest.measures |= {"score": size + number + bonus * size, "crowded": size == 3}
        if number == 0:
            guest.measures["first"] = 1


@pytest.fixture(scope="module")
def runs():
    return simulate_casino(league, sessions=24, seed=1)


def test_each_visit_has_its_own_values(runs):
    visits = runs.to_frame("visits")
    third = visits[visits.session == 3].set_index("name")
    assert third.score.dropna().to_dict() == {"guest 0": 3, "guest 1": 4, "guest 2": 5}
    assert third.measure_net.dropna().to_dict() == {"host": 7}
    assert list(runs.to_frame("sessions"))[-2:] == ["ended", "size"]


def test_the_mean_is_over_visits_and_its_interval_over_sessions(runs):
    totals, counts = [1, 5, 12] * 6, [1, 2, 3] * 6
    scatter = sum((total - 3 * count) ** 2 for total, count in zip(totals, counts, strict=True))
    half = stats.t.ppf(0.975, 17) * math.sqrt(scatter * 18 / 17) / 36
    assert runs.measures["guest.score"] == 3
    assert runs.intervals["guest.score"] == pytest.approx((3 - half, 3 + half))
    low, high = runs.intervals["guest.crowded"]
    assert low < 0.3 < 0.7 < high  # 36 independent visits would give 0.34 to 0.66
    assert any("'guest.first' is of the 18 visits" in each for each in runs.warnings)
    axes = runs.plot(of="guest.score")
    assert (axes.get_title(), axes.get_ylabel()) == ("guest.score: 36 visits", "Visits (%)")


def test_rows_that_were_not_kept_come_back_the_same(runs, monkeypatch):
    monkeypatch.setattr(collecting, "KEPT_VALUES", 10)
    again = simulate_casino(league, sessions=24, seed=1)
    assert again.to_frame("visits").equals(runs.to_frame("visits"))


def test_they_are_swept_like_any_figure():
    grid = sweep_casino(league, {"bonus": [0, 3]}, sessions=8, seed=1, best="guest.score")
    assert grid.to_frame()["diff_guest.score"][1] == 7
    assert grid.best.settings == {"bonus": 3}


def test_an_endless_process_stops_counting_when_the_session_ends():
    def clocked(casino):
        ann = casino.open_table("coin").seat("flat", name="ann", rounds=10)

        def count():
            while True:
                ann.measures["ticks"] = casino.measures["ticks"] = casino.minutes
                yield casino.wait(minutes=3)

        casino.env.process(count())

    assert simulate_casino(clocked, sessions=2, seed=1).measures == {"ticks": 9, "ann.ticks": 9}


@pytest.mark.parametrize(
    ("value", "words"), [("high", "'rank' must be a finite number"), (1, "two measures")]
)
def test_a_bad_one_is_refused(value, words):
    def model(casino):
        casino.open_table("coin").seat("flat", name="ann", rounds=1).measures["rank"] = value
        casino.measures["ann.rank"] = 2

    with pytest.raises(HouseEdgeError, match=words):
        simulate_casino(model, sessions=1, seed=1)


def test_nothing_but_a_dict_can_take_their_place():
    def model(casino):
        casino.open_table("coin").seat("flat", rounds=1).measures = [1]

    with pytest.raises(HouseEdgeError, match="measures hides the Player's own"):
        simulate_casino(model, sessions=1, seed=1)
