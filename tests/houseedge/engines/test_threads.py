"""What lets threads play side by side. `benchmarks/serial.py` measures how well they do."""

from contextlib import nullcontext
from itertools import accumulate
from unittest import mock

import numpy as np
import pytest

from houseedge import Bet, Strategy, simulate
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.running import _chunks_for_threads
from houseedge.engines.table.compiling import unshared
from houseedge.engines.table.engine import TableEngine
from houseedge.engines.table.traced import TracedEngine
from houseedge.engines.tabulator import budget
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.tabulating import Tabulator
from houseedge.inputs.setups import read_setup
from tests.support.tables import already_tried


class Tenth(Strategy):
    def bet(self, view):
        return Bet("red", view.balance // 10 + 1)


@pytest.mark.parametrize(
    ("first", "sessions", "size", "workers"),
    [(128, 10**7, 200_000, 16), (128, 129, 200_000, 16), (2, 40, 2, 3), (128, 5000, 2000, 1)],
)
def test_chunks_hold_each_session_once(first, sessions, size, workers):
    starts, counts = zip(*_chunks_for_threads(first, sessions, size, workers), strict=True)
    assert [*starts, sessions] == list(accumulate(counts, initial=first))
    assert 0 < min(counts) <= max(counts) <= size


def test_sixteen_threads_do_not_start_a_whole_run_on_its_first_table():
    counts = [count for _, count in _chunks_for_threads(128, 10**6, 200_000, 16)]
    assert sum(counts[:16]) < 10_000
    assert max(counts[-16:]) <= 200_000 / 16


@pytest.mark.parametrize("dtype", [np.int8, np.int64])
def test_an_unshared_array_has_its_cache_lines_to_itself(dtype):
    copy = unshared(original := np.arange(6, dtype=dtype).reshape(2, 3))
    before = copy.ctypes.data - copy.base.ctypes.data
    assert min(before, copy.base.nbytes - before - copy.nbytes) >= 128
    assert (copy.tolist(), copy.dtype, copy.flags.c_contiguous) == (original.tolist(), dtype, True)


def test_a_thread_walks_again_if_another_has_published_more():
    known, walks = TableEngine._play_known_rows, []

    def overtaken(engine, first, out):
        known(engine, first, out)
        if not walks:
            engine._add_missing_rows(first, np.zeros_like(out))
        walks.append(np.count_nonzero(out[-1]))

    with mock.patch.object(TableEngine, "_play_known_rows", overtaken):
        simulate(strategy="martingale", sessions=50, seed=1, engine="table")
    assert walks == [0, 50]


def test_many_rows_give_way_to_traces_with_the_same_results_on_any_threads(monkeypatch):
    options = {"strategy": Tenth, "sessions": 20_000, "rounds": 20, "seed": 1}
    play = TracedEngine.play_and_measure
    with mock.patch.object(TracedEngine, play.__name__, autospec=True, side_effect=play) as traced:
        rows = simulate(workers=1, **options)
        assert (rows.engine, traced.called) == ("table", False)
        with already_tried():
            assert simulate(workers=16, **options) == rows
            monkeypatch.setattr(budget, "_FEW_ROWS", 50)
            assert simulate(workers=16, **options) == rows
        assert traced.called


class Share(Strategy):
    def bet(self, view):
        return Bet("red", round(view.balance * 0.04, 2))


@pytest.mark.parametrize(("strategy", "traced"), [(Share, True), (Tenth, False)])
def test_rows_for_balances_are_given_up_early_only_if_they_seldom_recur(strategy, traced):
    setup = read_setup("european-roulette", strategy, {})
    allowance = budget.Budget(10**6, 100, forced=False).part(1, few_rows=True)
    engine = TableEngine(table := Tabulator(Assumptions(setup)), 1, allowance)
    with pytest.raises(Untabulable, match="traces") if traced else nullcontext():
        engine.play(0, 5_000)
    assert 200 < len(table.rows) < (300 if traced else 1_500)
