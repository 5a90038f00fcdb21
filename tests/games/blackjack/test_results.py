"""The chances of a round's net win, against published edges and against dealing the cards."""

import math
from collections import Counter
from functools import cache

import pytest

from agents.dealing import play_round
from agents.shoe import Shoe
from games import Blackjack
from houseedge import InputError, Kelly, exact, simulate
from tests.support.cards import Dealt, Scripted
from tests.support.tables import assert_share

INFINITE = {"decks": "infinite"}


@pytest.mark.parametrize(
    ("rule", "percent", "tolerance"),
    [
        (INFINITE, 0.511734, 1e-6),
        ({**INFINITE, "soft17": "hit"}, 0.731096, 1e-6),
        ({**INFINITE, "surrender": "late"}, 0.426223, 1e-6),
        ({**INFINITE, "peek": False}, 0.625264, 1e-6),
        ({"penetration": 0}, 0.406, 0.001),
    ],
)
def test_one_flat_bet_loses_the_published_edge(rule, percent, tolerance):
    answer = exact("blackjack", rule=rule, rounds=1)
    assert -100 * answer.mean_net == pytest.approx(percent, abs=tolerance)
    assert bool(answer.warnings) == ("decks" not in rule)


def test_the_chances_are_those_of_rounds_that_are_dealt():
    game, rounds = Blackjack(decks=1, penetration=0, surrender="early", resplit_aces=True), 20_000
    shoe, dealt = Shoe(game, 1), Counter()
    for _ in range(rounds):
        shoe.shuffle_if_due()
        dealt[play_round(game, shoe, [], None)[0].name] += 1
    weights = {outcome.name: weight for outcome, weight in game.outcomes().items()}
    assert dealt.keys() <= weights.keys()
    for name, weight in weights.items():
        assert_share(dealt[name] / rounds, weight / sum(weights.values()), rounds)


@pytest.mark.parametrize(("bankroll", "worst"), [(1, -1), (1.99, -1), (2, -2), (7.5, -7), (9, -8)])
def test_exact_raises_a_bet_only_as_far_as_it_can_be_covered(bankroll, worst):
    assert exact("blackjack", rule=INFINITE, rounds=1, bankroll=bankroll).worst_net == worst


def test_a_short_martingale_is_solved_as_it_is_played():
    options = {"strategy": "martingale", "rule": INFINITE, "bankroll": 6, "rounds": 5}
    answer, run = (
        exact("blackjack", **options),
        simulate("blackjack", seed=1, sessions=3000, **options),
    )
    assert_share(run.p_ruin, answer.p_ruin, run.sessions)
    assert_share(run.p_ahead, answer.p_ahead, run.sessions)
    assert abs(run.mean_net - answer.mean_net) < 4 * answer.sd_net / run.sessions**0.5


@pytest.mark.parametrize("when_short", ["all-in", "restart"])
def test_exact_follows_every_balance_as_a_plain_recursion_does(when_short):
    game = Blackjack(**INFINITE)

    @cache
    def final(balance, stake, rounds):
        if not rounds or not balance:
            return balance
        if stake > balance and when_short == "restart":
            stake = 2
        bet = min(stake, balance)
        weights, mean = game.outcomes((balance - bet) // bet), 0
        for outcome, weight in weights.items():
            net = math.floor(bet * outcome.odds)
            following = 2 if net > 0 else 2 * stake if net < 0 else stake
            mean += weight / sum(weights.values()) * final(balance + net, following, rounds - 1)
        return mean

    options = {"chip": 1, "stake": 2, "bankroll": 17, "rounds": 6, "when_short": when_short}
    assert exact(game, "martingale", **options).mean_net == pytest.approx(final(17, 2, 6) - 17)


@pytest.mark.parametrize(
    ("strategy", "rule", "words"),
    [
        ("flat", {}, "depend on each other.*penetration=0"),
        (Scripted(), INFINITE, "plays its own hands"),
        ("combined(flat, flat(on=hand-2))", INFINITE, "several spots"),
    ],
)
def test_exact_says_why_not(strategy, rule, words):
    with pytest.raises(InputError, match=words):
        exact("blackjack", strategy, rule=rule)


def test_kelly_allows_for_doubles_and_splits():
    rule = {**INFINITE, "pays": "2:1"}
    one = exact("blackjack", rule=rule, rounds=1)
    stake = Dealt("T 7 9 T", Kelly(), rule=rule, bankroll=100_000).visit.staked
    assert stake == pytest.approx(100_000 * one.mean_net / one.sd_net**2, rel=0.02)
