"""Faults that other blackjack simulators have shipped."""

import pytest

from agents import events
from houseedge import Bet, Strategy, exact, simulate
from tests.support.cards import Dealt, Noting, Scripted


class Watcher(Strategy):
    def bet(self, view):
        self.note(view, "bet")
        return Bet("hand", 10 + view.running_count)

    def act(self, hand, view):
        self.note(view, "act")

    def insure(self, view):
        self.note(view, "insure")

    def note(self, view, when):
        seen = "".join(rank * number for rank, number in view.seen.items())
        counts = f"{view.running_count} {view.true_count} {view.cards_left} {seen}"
        view.log.info("shoe", **{when: counts.strip()})


def test_the_bet_is_sized_before_the_deal():
    dealt = Dealt("5 6 4 3 2 T  T 7 9 T", Watcher())
    assert [bet.stake for bet in dealt.of(events.BetPlaced)] == [10, 14]
    assert dealt.notes("bet")[0] == "0 0 312"


def test_the_hole_card_is_counted_but_only_once_the_round_is_over():
    dealt = Dealt("T 7 6 5 K  T A 9 8", Watcher(), rule={"decks": 1})
    assert dealt.notes("act")[0] == "0 0 49 67T"
    assert dealt.notes("bet")[1] == "0 0 47 567TK"  # shown, although the player bust
    assert dealt.notes("insure") == ["-2 -3 44 A5679TTK"]


def test_cards_left_is_the_shoe_less_every_card_dealt():
    class Notes(Strategy):
        def bet(self, view):
            view.log.info("left", left=view.cards_left)
            return Bet("hand", 1)

    heard = []

    class Logger:
        def info(self, event, **fields):
            heard.append((event, fields))

    simulate("blackjack", Notes(), rule={"decks": 1}, sessions=1, seed=1, logger=Logger())
    left = lowest = 52
    for event, fields in heard:
        if event == "shuffle":
            assert left == 52 or left <= 13
            left = 52
        left -= event == "card"
        if event == "note":
            assert fields["left"] == left
            lowest = min(lowest, left)
    assert lowest == 14


def test_two_aces_are_a_soft_12():
    dealt = Dealt("A 7 A T A T 6", Noting("hit hit hit stand"))
    assert (dealt.notes("total"), dealt.net) == ([12, 13, 13, 19], 10)


@pytest.mark.parametrize("engine", ["agents", "loop"])
def test_ruin_ends_the_session_in_the_round_that_it_happens(engine):
    run = simulate("blackjack", stake=2, bankroll=3, sessions=60, seed=1, engine=engine)
    ruined = [run.replay(n).balances for n in range(60) if run.session(n).ending == "ruin"]
    assert len(ruined) > 30
    assert all(balances[-1] == 0 < min(balances[:-1]) for balances in ruined)


def test_each_of_several_spots_has_its_own_cards_stake_and_result():
    bets = {"hand-3": 40, "hand": 10, "hand-2": 20}
    dealt = Dealt("A 6 T 9 K 5 6 T 9 T", Scripted("double hit", bets=bets))
    results = {bet.wager: (bet.stake, bet.net) for bet in dealt.of(events.Settlement)}
    assert results == {"hand": (10, 15), "hand-2": (40, 40), "hand-3": (40, -40)}
    assert (dealt.net, dealt.visit.staked) == (15, 70)


def test_split_hands_meet_one_and_the_same_dealer():
    dealt = Dealt("9 6 9 T T T 5", Scripted("split stand stand"))
    assert [card.card[0] for card in dealt.of(events.CardDealt) if card.to == "dealer"] == [*"6T5"]
    assert dealt.net == -20
    one_round = exact("blackjack", rule={"penetration": 0}, rounds=1)
    assert one_round.sd_net == pytest.approx(1.154, abs=0.0005)  # and not 1.137
