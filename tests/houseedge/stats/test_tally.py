import statistics
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, strategies as st

from agents.rules import Ending
from agents.visit import Visit
from houseedge.stats import tally
from houseedge.stats.columns import as_columns
from houseedge.stats.sample import summarise
from houseedge.stats.tally import Tally

NETS = st.lists(
    st.integers(-9, 9) | st.integers(-(2**40), 2**60) | st.integers(-(2**90), 2**90),
    min_size=2,
    max_size=60,
)


def figures(tally, chip):
    return summarise(tally, chip, "game", "strategy", "engine", "reason", None).to_dict()


def tally_of(nets, first=0):
    return Tally.of(first, as_columns([Visit(net, abs(net), 1, 0, Ending.ROUNDS) for net in nets]))


@given(NETS)
def test_figures_match_the_standard_library(nets):
    found = figures(tally_of(nets), Fraction(1))
    assert found["mean_net"] == pytest.approx(statistics.mean(nets), rel=1e-12)
    assert found["sd_net"] == pytest.approx(statistics.stdev(nets), rel=1e-12)
    assert found["quantiles"]["0.5"] == statistics.median_low(nets)
    assert (found["worst_net"], found["best_net"]) == (min(nets), max(nets))
    assert found["p_ahead"] == sum(net > 0 for net in nets) / len(nets)


@given(NETS, st.integers(1, 59), st.sampled_from([400, 1000]) | st.just(tally.MAX_VALUES))
def test_merging_in_any_grouping_gives_the_same(nets, cut, most):
    nets = [*nets, *range(10**6, 10**6 + 500 * 77, 77)]
    with mock.patch.object(tally, "MAX_VALUES", most):
        whole, merged = tally_of(nets), tally_of(nets[:cut]) + tally_of(nets[cut:], cut)
    assert len(merged.nets.values) <= most
    assert np.array_equal(whole.nets.values, merged.nets.values)
    assert figures(whole, Fraction(1)) == figures(merged, Fraction(1))
    assert (merged.worst_session, merged.best_session) == (
        nets.index(min(nets)),
        nets.index(max(nets)),
    )
