"""Traced classes at the games whose families deal their own rounds."""

from random import Random

import pytest

from houseedge import Bet, Strategy, StrategyError
from houseedge.engines.compiled import Compiled
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.families.slots import SlotFamily
from houseedge.inputs.setups import read_setup
from tests.support.compiled_ways import by_loop, by_traces, no_second_check  # noqa: F401
from tests.support.dealt_classes import random_setup
from tests.support.ordinary_classes import PRELUDE, load


def played(way, setup, sessions):
    try:
        return way(setup, sessions, ("check",))
    except StrategyError as error:
        return str(error)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("family", ["slot", "baccarat", "blackjack"])
def test_a_random_class_is_shown_what_loop_shows_it(family, seed):
    setup, text = random_setup(Random(seed), family)
    assert played(by_traces, setup, 8) == played(by_loop, setup, 8), text


class ByBalance(Strategy):
    def bet(self, view):
        return Bet(view.game.usual_wager, max(1, view.balance / 37))


class ByCount(Strategy):
    def bet(self, view):
        return Bet(view.game.usual_wager, 1 + (view.true_count > 0) + view.seen[5] % 2)


class ByFreeSpins(Strategy):
    since = 0

    def bet(self, view):
        return Bet("spin", 1 + (self.since > 30))

    def update(self, result):
        self.since = 0 if result.outcome.free_spins else self.since + 1


class ByDealersCard(Strategy):
    up = None

    def bet(self, view):
        return Bet("hand", 2 if self.up in (6, "A") else 1)

    def act(self, hand, view):
        self.up = hand.dealer


@pytest.mark.parametrize(
    ("game", "kind"),
    [
        ("five-reel-slot", ByBalance),
        ("five-reel-slot", ByFreeSpins),
        ("baccarat", ByCount),
        ("blackjack", ByBalance),
        ("blackjack", ByCount),
        ("blackjack", ByDealersCard),
    ],
)
def test_ordinary_classes_stay_compiled(game, kind):
    setup = read_setup(game, kind, {"rounds": 100, "bankroll": 200, "chip": 0.01})
    columns, _ = Compiled(setup, 1, 5000, False, ()).play(0, 300)
    assert columns[:, :6].tolist() == by_loop(setup, 6)[0]


@pytest.mark.parametrize(
    "use", ["O.stops[0][0]", "len(O.name)", "O == '0'", "len({O})", "len(f'{O}')", "len(str([O]))"]
)
def test_a_spin_that_lacks_its_stops_never_stands_in_where_they_matter(use):
    text = "class S(Strategy):\n def bet(self, view): return Bet('spin', 1)\n"
    text += f" def update(self, result): O = result.outcome; self.n = {use}"
    with pytest.raises(Untabulable, match="than its win, free_spins and jackpot"):
        by_traces(read_setup("five-reel-slot", load(PRELUDE + text), {}), 1)


def test_a_family_without_rows_is_only_traced(monkeypatch):
    monkeypatch.setattr(SlotFamily, "has_rows", False)
    monkeypatch.setattr(SlotFamily, "kernel", "no:such_kernel")
    setup = read_setup("five-reel-slot", "martingale", {"rounds": 20})
    assert Compiled(setup, 1, 5000, False, ()).play(0, 9)[0].tolist() == by_loop(setup, 9)[0]
    with pytest.raises(Untabulable, match="only by tracing, and is not traced in so short a run"):
        Compiled(setup, 1, 9, False, ())
