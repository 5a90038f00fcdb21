"""Several rounds in one step must come to the same as one round at a time."""

from unittest import mock

import numpy as np
import pytest

from agents.streams import GOLDEN, MIX_1, MIX_2, draw
from houseedge import Bet, Strategy, simulate
from houseedge.engines.table import engine
from houseedge.engines.table.compiling import compiled
from houseedge.engines.table.strides import Strides, draw_classes


class RedAndOdd(Strategy):
    def bet(self, view):
        return [Bet("red", view.balance // 25 + 1), Bet("odd", 2)]


@pytest.mark.parametrize(
    "options",
    [
        {"strategy": "martingale"},
        {"strategy": "martingale", "on": 17, "rounds": 63},
        {"strategy": "martingale", "when_short": "stop", "stop_win": 30, "rounds": 101},
        {"strategy": "martingale", "credit": "unlimited", "rounds": 30},
        {"strategy": "flat", "stake": 3_000_000, "bankroll": 10**8, "rounds": 10},
        {"strategy": RedAndOdd, "stop_loss": 50, "rounds": 42},
        {"game": "crash", "strategy": "martingale"},
        {"game": "crash", "strategy": "combined(flat(on=x1.3), martingale(on=x4))", "rounds": 21},
    ],
    ids=str,
)
def test_strides_change_nothing(options):
    with mock.patch.object(Strides, "play", autospec=True, side_effect=Strides.play) as strides:
        quick = simulate(sessions=40_000, seed=1, **options)
    assert strides.called
    with mock.patch.object(engine, "suits_strides", return_value=False):
        plain = simulate(sessions=40_000, seed=1, **options)
    assert quick == plain
    assert np.array_equal(quick._sample.kept, plain._sample.kept)


def key_that_draws(bits):
    """SplitMix64 run backwards."""
    for shift, factor in ((31, MIX_2), (27, MIX_1), (30, 1)):
        bits ^= bits >> shift ^ bits >> 2 * shift
        bits = bits * pow(factor, -1, 2**64) % 2**64
    return (bits - GOLDEN) % 2**64


def test_a_draw_on_the_edge_of_a_ticket_is_left_to_the_exact_walk():
    edge = -(-(2**64) // 38)  # the first draw of ticket 1
    draws = [edge - 2**35, edge - 1, edge, edge + 2**35]
    keys = [key_that_draws(bits) for bits in draws]
    assert [draw(key, 1) for key in keys] == draws
    drawn, only_ticket_1 = np.zeros(4, np.int64), np.array([38, 0b10, 0], np.uint64)
    signed = np.array(keys, np.uint64).view(np.int64)
    compiled(draw_classes.py_func)(signed, drawn, only_ticket_1, 0, 1, 1)
    assert drawn.tolist() == [0b10, 0, 0, 0b11]
