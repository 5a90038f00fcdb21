from collections import Counter

import pytest
from scipy import stats

from games import AmericanRoulette
from houseedge import exact, simulate
from houseedge.stats.intervals import share_interval, student


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"strategy": "martingale", "bankroll": 15, "rounds": 20},
        {"strategy": "flat", "on": "dozen-1", "bankroll": 6, "rounds": 20},
    ],
)
def test_intervals_cover_the_exact_value_over_a_thousand_seeds(options, monkeypatch):
    # Most of so short a run is checks of the strategy, which are the same for every seed.
    monkeypatch.setattr("houseedge.engines.checks.rounding_caveats", lambda setup: ())
    monkeypatch.setattr("houseedge.engines.replays.ReplaySample.agrees_with_loop", lambda *_: True)
    options = options | {"game": AmericanRoulette()}
    true, covered = exact(**options), Counter()
    for seed in range(1000):
        intervals = simulate(**options, sessions=1000, seed=seed, workers=1).intervals
        for name in ("p_ahead", "p_ruin", "expected_net", "mean_staked", "mean_rounds"):
            covered[name] += intervals[name][0] <= getattr(true, name) <= intervals[name][1]
    assert all(930 <= count <= 970 for count in covered.values()), covered


@pytest.mark.parametrize(("hits", "method"), [(0, "exact"), (3, "exact"), (40, "wilson")])
def test_share_intervals_match_scipy(hits, method):
    for count in (hits, 1000 - hits):
        expected = stats.binomtest(count, 1000).proportion_ci(method=method)
        assert share_interval(count, 1000) == pytest.approx(tuple(expected), abs=1e-9)


@pytest.mark.parametrize("count", [2, 30, 201, 10_000])
def test_students_multiplier_matches_scipy(count):
    assert student(count) == pytest.approx(stats.t.ppf(0.975, count - 1), abs=1e-6)
