"""Whatever the compiled engine gets wrong, a replay that finds it leaves no wrong figure."""

import numpy as np
import pytest

from houseedge import InputError, simulate
from houseedge.engines.compiled import Compiled
from houseedge.engines.replays import ReplaySample
from houseedge.stats.columns import NET, ROUNDS, STAKED

OPTIONS = {"strategy": "flat", "sessions": 3000, "rounds": 20, "seed": 1}


def spoil(monkeypatch, row, change, is_spoilt):
    play = Compiled.play

    def spoilt(self, first, count):
        columns, measures = play(self, first, count)
        columns[row, is_spoilt(np.arange(first, first + count))] += change
        return columns, measures

    monkeypatch.setattr(Compiled, "play", spoilt)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("row", "change", "is_spoilt"),
    [
        (NET, 10_000, lambda number: number == 1777),
        (NET, -10_000, lambda number: number == 2999),
        (STAKED, 1, lambda number: number > 2500),
    ],
    ids=["best", "worst", "late"],
)
def test_a_wrong_session_has_the_whole_run_played_on_loop(
    monkeypatch, workers, row, change, is_spoilt
):
    truth = simulate(**OPTIONS, engine="loop")
    spoil(monkeypatch, row, change, is_spoilt)
    run = simulate(**OPTIONS, workers=workers)
    assert (run.engine, "when it was replayed" in run.engine_reason) == ("loop", True)
    assert run.to_frame().equals(truth.to_frame())
    assert (run.mean_net, run.mean_staked) == (truth.mean_net, truth.mean_staked)


def test_the_table_engine_when_asked_for_stops_instead(monkeypatch):
    spoil(monkeypatch, NET, 10_000, lambda number: number == 1777)
    with pytest.raises(InputError, match="played a session differently"):
        simulate(**OPTIONS, engine="table")


def test_the_start_of_a_very_long_session_is_replayed(monkeypatch):
    monkeypatch.setattr("houseedge.engines.replays._LONGEST_SESSION", 10)
    assert simulate(**OPTIONS).engine == "table"
    spoil(monkeypatch, NET, 10_000, lambda number: number == 1777)
    assert simulate(**OPTIONS).engine == "loop"


def chosen(sessions, chunk):
    columns = np.zeros((5, sessions), np.int64)
    columns[NET], columns[ROUNDS] = np.random.default_rng(1).integers(-50, 50, sessions), 100
    starts = range(0, sessions, chunk)
    samples = (
        ReplaySample.of(first, columns[:, first : first + chunk], sessions) for first in starts
    )
    return sum(samples, ReplaySample()).chosen(cost=1), columns[NET]


def test_the_sample_grows_with_the_run_and_is_the_same_however_that_is_cut():
    (small, _), (large, nets) = chosen(1000, 1000), chosen(1_000_000, 1_000_000)
    assert 10 <= len(small) < len(large) / 2
    assert {nets.argmin(), nets.argmax()} <= large.keys()
    assert max(large) > 900_000
    assert chosen(1_000_000, 32_771)[0] == large
