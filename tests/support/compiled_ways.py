"""Plays a setup in each of the compiled engine's ways, and on `loop`."""

from unittest import mock

import pytest

from houseedge.engines.compiled import traced_engine
from houseedge.engines.loop import Loop
from houseedge.engines.replays import ReplaySample
from houseedge.engines.table import engine, hot_traces, traced
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.budget import Budget
from houseedge.engines.tabulator.tabulating import Tabulator
from houseedge.stats.measures import attributes_of, measured

NO_LIMIT = Budget(1, 1, forced=True)


@pytest.fixture(autouse=True, scope="module")
def no_second_check():
    """The replayed sample would turn a wrong trace into a fallback, and so hide it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ReplaySample, "agrees_with_loop", lambda *_: True)
        patch.setattr(traced.TracedEngine, "_check_measures", lambda *_: None)
        yield


def by_loop(setup, sessions, names=()):
    values = []
    columns = Loop(setup, 1).play(0, sessions, lambda s: values.append(attributes_of(s, names)))
    return columns.tolist(), measured(values)


def by_traces(setup, sessions, names=(), most_instructions=150):
    """Half are interpreted. Then all are played with native code for the commonest traces.

    So some branches are left out of that code, and others first appear after it is made.
    """
    assumptions, half = Assumptions(setup), sessions // 2 or 1
    assert assumptions.untraceable is None

    def play():
        both = traced_engine(assumptions, names, 1, NO_LIMIT)
        interpreted, _ = both.play_and_measure(0, half)
        with compiling_at_once(most_instructions):
            both._hot._work_when_weighed = 0
            columns, measures = both.play_and_measure(0, sessions)
        assert columns[:, :half].tolist() == interpreted.tolist()
        return columns.tolist(), measures

    return assumptions.retrying(play)


def compiling_at_once(most_instructions):
    costs = {"COST_TO_START": 0, "COST_AN_INSTRUCTION": 0}
    return mock.patch.multiple(hot_traces, MOST_INSTRUCTIONS=most_instructions, **costs)


def by_rows(setup, sessions, names=()):
    assumptions = Assumptions(setup)
    table = assumptions.retrying(
        lambda: engine.TableEngine(Tabulator(assumptions), 1, NO_LIMIT).play(0, sessions)
    )
    return table.tolist(), {}
