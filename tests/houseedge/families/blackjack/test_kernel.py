"""The blackjack kernel plays the very sessions that `loop` and the agents play."""

import random
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
from distributed import Client

from games.blackjack.game import Blackjack
from games.cards.counts import SYSTEMS, count_system
from houseedge import (
    Bet,
    Capped,
    CardCounter,
    Combined,
    InputError,
    Leave,
    Martingale,
    Strategy,
    StrategyError,
    simulate,
)
from houseedge.families.blackjack.kernel import engine
from houseedge.families.blackjack.kernel.rules import FIXED_POINT, true_count_lines
from houseedge.families.cards.counting import count_scale
from tests.support.seeds import seeds
from tests.support.tables import already_tried


def sessions(strategy, on, **options):
    options = {"sessions": 12, "rounds": 60, "seed": 5, "workers": 1, **options}
    run = simulate("blackjack", strategy, engine=on, **options)
    return [run.session(number) for number in range(run.sessions)]


def assert_same(strategy, left_to_loop=False, **options):
    """A session that the kernel hands to `loop` would agree with it, whatever its faults."""
    with mock.patch.object(engine, "_leave_to_loop", wraps=engine._leave_to_loop) as handed_over:
        compiled = sessions(strategy, "table", **options)
    with already_tried():
        assert compiled == sessions(strategy, "loop", **options)
    assert handed_over.called == left_to_loop


def scrambled(*inputs):
    """A number that depends on each input, so that an answer kept under too few is soon wrong."""
    return sum((3 + 2 * place) * int(2 * each) for place, each in enumerate(inputs)) * 7919 >> 3


class Erratic(Strategy):
    """Each of its methods reads the inputs named in `reads`, and splits whenever it can."""

    def __init__(self, reads, spots=1):
        self.reads, self.spots, self.mood = reads, spots, 0

    def looks_at(self, view):
        names = ("true_count", "running_count", "cards_left", "balance", "round")
        return scrambled(self.mood, *[getattr(view, name) for name in names if name in self.reads])

    def bet(self, view):
        pick = self.looks_at(view)
        wagers = view.game.wagers[: self.spots][::-1][: (pick + 1) % (self.spots + 2)]
        return [
            Bet(wager, (1, 0.03, 2.55, 0.01, 9)[(pick + n) % 5]) for n, wager in enumerate(wagers)
        ]

    def act(self, hand, view):
        if "split" in hand.allowed:
            return "split"
        pick = scrambled(hand.total, hand.soft, hand.dealer, hand.split, len(hand.allowed))
        pick += self.looks_at(view) if hand.total % 2 else 0
        pick += scrambled(*hand.cards) if "cards" in self.reads else 0
        pick += scrambled(50 * view.bets[view.spot], len(view.spot)) if "bets" in self.reads else 0
        if "memory" in self.reads and hand.soft:
            self.mood = pick % 3
        return (*hand.allowed, None)[pick % (len(hand.allowed) + 1)]

    def insure(self, view):
        return self.looks_at(view) % 3 != 1

    def update(self, result):
        if "amounts" in self.reads:
            self.mood = scrambled(*[50 * bet.net for bet in result.bets], result.stake) % 3
        elif "outcome" in self.reads:
            self.mood = (len(result.outcome.name) + int(result.balance) * result.won) % 3
        elif "memory" in self.reads:
            self.mood = (self.mood + result.won + 2 * result.lost) % 3


READS = (
    "true_count running_count cards_left balance round cards bets memory amounts outcome".split()
)
TABLES = [
    {},
    {"decks": 1, "surrender": "early", "soft17": "hit", "resplit_aces": True, "pays": "6:5"},
    {"decks": 1, "peek": False, "surrender": "early", "hit_split_aces": True, "split_hands": 3},
    {"decks": 2, "surrender": "late", "double": "10-11", "double_after_split": False},
    {"decks": 2, "peek": False, "split_hands": 1, "pays": "7:3"},
]


@pytest.mark.parametrize("case", seeds(range(40)))
def test_any_rules_and_any_way_of_playing(case):
    rng = random.Random(case)
    rule = TABLES[case % len(TABLES)] | {
        "penetration": rng.choice([0, 0.5, 0.75, 0.9, 1]),
        "other_players": rng.choice([0, 0, 0, 1, 2]),
    }
    reads = (READS[case % len(READS)], *rng.sample(READS, rng.choice([0, 0, 1, 2])))
    assert_same(
        Erratic(reads, spots=rng.choice([1, 1, 1, 2])),
        chip=0.01,  # so that payouts are rounded
        rule=rule,
        count=f"{rng.choice(list(SYSTEMS))}:{rng.choice(['exact', 'half', 'whole', 'none'])}",
        bankroll=rng.choice([4, 20, 500]),
        credit=rng.choice([0, 0, 3, "unlimited"]),
        table_max=rng.choice([2, "unlimited"]),
        when_short=rng.choice(["all-in", "all-in", "restart", "stop"]),
        when_capped=rng.choice(["cap", "restart"]),
        stop_win=rng.choice([None, 25]),
        stop_loss=rng.choice([None, 30]),
    )


@pytest.mark.parametrize("rule", TABLES)
def test_a_counter_over_many_shoes(rule):
    counter = CardCounter(indices="illustrious-18, fab-4", sit_out_below=-2)
    assert_same(counter, rule=rule | {"penetration": 1}, rounds=1200, sessions=3, bankroll=150)


@pytest.mark.parametrize(
    "strategy",
    [
        "flat",
        "martingale",
        Capped(CardCounter(indices="i18"), at=5),
        Combined(Martingale, CardCounter),
    ],
)
def test_it_is_chosen_and_agrees_with_the_agents(strategy):
    assert simulate("blackjack", strategy, sessions=3, seed=1).engine == "table"
    assert sessions(strategy, "table", sessions=4) == sessions(strategy, "agents", sessions=4)


def test_an_infinite_deck_and_a_full_table():
    assert_same(Erratic(("cards", "memory"), 3), rule={"decks": "infinite", "other_players": 4})


def test_threads_and_a_cluster_change_nothing():
    options = {"sessions": 600, "rounds": 200, "seed": 2, "bankroll": 60, "engine": "table"}
    one, three = (simulate("blackjack", "counter", workers=n, **options) for n in (1, 3))
    with Client(processes=False, n_workers=1, dashboard_address="127.0.0.1:0") as client:
        cluster = simulate("blackjack", "counter", scheduler=client, **options)
    assert one.to_dict() == three.to_dict() == cluster.to_dict()


class KeepsScore(Strategy):
    """Only `hands` ever matters, and only to `act`."""

    def __init__(self, tires):
        self.tires, self.hands, self.profit, self.counts = tires, 0, 0, []

    def bet(self, view):
        self.counts.append(view.true_count)
        return Bet("hand", max(1, view.true_count))

    def act(self, hand, view):
        self.hands += 1
        return "stand" if self.tires and hand.total == 15 and self.hands > 9 else None

    def update(self, result):
        self.profit += result.net


def test_tallies_cost_no_states_unless_they_change_a_play():
    run = simulate("blackjack", KeepsScore(tires=False), sessions=600, seed=5)
    assert run.engine == "table", run.engine_reason
    assert_same(KeepsScore(tires=False))
    assert_same(KeepsScore(tires=True), rounds=12, sessions=6)


class Leaves(Strategy):
    def bet(self, view):
        return Leave() if view.true_count < -1 else Bet("hand", 1)


def test_leaving_on_a_count():
    assert_same(Leaves())
    assert {str(each.ending) for each in sessions(Leaves(), "table")} >= {"left"}


class Explodes(Martingale):
    def units(self):
        return self.multiple**12


@pytest.mark.parametrize("credit", [0, 10**14, "unlimited"])
def test_stakes_past_64_bits_are_left_to_loop(credit):
    assert_same(Explodes(), left_to_loop=credit != 0, credit=credit)


class Peeks(Strategy):
    def bet(self, view):
        try:
            return Bet("hand", 1 + view.seen["A"])
        except Exception:
            return Bet("hand", 1)


class Draws(Leaves):
    def act(self, hand, view):
        return view.rng.choice(hand.allowed)


class KeepsTheHand(Leaves):
    last = None

    def act(self, hand, view):
        earlier, self.last = self.last, hand
        return "stand" if earlier and len(earlier.cards) > 2 else None


SHARED = []


class SharesWhatItSees(Leaves):
    def insure(self, view):
        SHARED.append(1)
        return False


@pytest.mark.parametrize(
    ("strategy", "reason"),
    [
        (Peeks, "reads view.seen"),
        (Draws, "draws from view.rng"),
        (KeepsTheHand, "keeps a"),
        (SharesWhatItSees, "changes the global 'SHARED'"),
    ],
)
def test_what_cannot_be_tabulated_runs_on_loop(strategy, reason):
    run = simulate("blackjack", strategy, sessions=12, rounds=60, seed=5)
    assert (run.engine, reason in run.engine_reason) == ("loop", True), run.engine_reason
    assert [run.session(number) for number in range(12)] == sessions(strategy, "loop")


def test_a_game_that_changes_the_rules_is_not_compiled(monkeypatch):
    monkeypatch.setattr("games.cards.deals.MAX_STEPS", 1000)

    class Timid(Blackjack):
        def usual_action(self, hand):
            return "stand"

    with pytest.raises(InputError, match="table engine cannot deal"):
        simulate(Timid(), engine="table")


class Illegal(Leaves):
    def act(self, hand, view):
        return "split" if hand.total == 19 else None


def test_an_error_is_reported_as_loop_reports_it():
    messages = set()
    for on in ("table", "loop"):
        with pytest.raises(StrategyError, match="not allowed") as error:
            sessions(Illegal(), on)
        messages.add(str(error.value))
    assert len(messages) == 1
    with pytest.raises((InputError, StrategyError), match="infinite deck"):
        sessions("counter", "table", rule={"decks": "infinite"})


@pytest.mark.parametrize(
    "count", ["hi-lo", "ko", "ko:half", "wong-halves:whole", "-99.99,100,7,0.01,0,0,0,0,0,-1:exact"]
)
def test_the_kernels_true_count_is_exact(count):
    system = count_system(count)
    lines, scale, rng = true_count_lines(system, 8), count_scale(system), np.random.default_rng(1)
    most = int(32 * scale * max(map(abs, system.tags)))
    for unseen in range(1, 417):
        for total in [0, unseen, -unseen, *rng.integers(-4 * most, 4 * most, 12).tolist()]:
            exact = system.true(system.running([], 8) + Fraction(total, scale), unseen)
            assert lines[unseen, 0] * total + lines[unseen, 1] >> FIXED_POINT == exact
