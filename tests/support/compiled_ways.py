"""Plays a setup in each of the compiled engine's ways, and on `loop`."""

import pytest

from houseedge.engines.compiled import traced_engine
from houseedge.engines.loop import Loop
from houseedge.engines.replays import ReplaySample
from houseedge.engines.table import engine, traced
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


def by_traces(setup, sessions, names=()):
    assumptions = Assumptions(setup)
    assert assumptions.untraceable is None
    columns, measures = assumptions.retrying(
        lambda: traced_engine(assumptions, names, 1, NO_LIMIT).play_and_measure(0, sessions)
    )
    return columns.tolist(), measures


def by_rows(setup, sessions, names=()):
    assumptions = Assumptions(setup)
    table = assumptions.retrying(
        lambda: engine.TableEngine(Tabulator(assumptions), 1, NO_LIMIT).play(0, sessions)
    )
    return table.tolist(), {}
