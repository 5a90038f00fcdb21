"""Poker's files, odds and advice, as a user meets them."""

import json
import random
from fractions import Fraction as F

import pytest

from games.errors import InputError
from houseedge import (
    Capped,
    Combined,
    Flat,
    Martingale,
    advise,
    load_game,
    odds,
    simulate,
    write_report,
)
from tests.support.cards import Dealt
from tests.support.poker import DRAW, FILES, STUD, game_file, small, small_file


@pytest.mark.parametrize("name", [*STUD, *DRAW])
def test_settings_are_json_that_builds_the_same_game(name):
    game = load_game(name) if name in STUD else load_game("video-poker", {"Variant": name})
    assert load_game(game.name, json.loads(json.dumps(game.settings))).rules == game.rules


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("caribbean-stud", "player = 5", "player = 50", "stages: a round needs 55 cards"),
        ("joker", "joker = true", "ranks = 2", "draw_poker.hand: a round needs 10 cards"),
        ("caribbean-stud", 'flush = "flush"', 'flash = "flush"', "raise.pays: 'flash' is not a"),
        ("bonus", 'flush = "flush"', 'flash = "flush"', "pays: 'flash' is not a poker hand"),
        ("three-card-poker", '"queen high"', '"full house"', "stud.qualifies: 3 cards cannot"),
        ("casino-holdem", "actions.fold = { folds = true }", "", r"stages\[1\].actions has no way"),
        ("ultimate-holdem", "check = {}", "check = { last = true }", "can never be reached"),
        ("casino-holdem", 'on = "call"', 'on = "cal"', "call.on is 'cal', .* mean 'call'"),
        ("casino-holdem", 'on = "call"', 'on = "ante"', "bets.call is never made"),
        ("casino-holdem", "common = 2", "name = 'river'", r"stages\[2\] deals no cards"),
        ("let-it-ride", "player = 3", "player = 2", "give the player 4 cards"),
        ("let-it-ride", "cover = 3", "qualifies = 'pair'", "qualifies is for a dealer with cards"),
        ("let-it-ride", "cover = 3", "order = ['flush']", "stud.order: list each of these once"),
        ("let-it-ride", "[stud]", "[deck]\njoker = true\n[stud]", "deck.joker is for draw games"),
        ("let-it-ride", '"tens or better" =', '"A-K-Q-J-9 high straight" =', "is not a poker hand"),
        ("bonus", "flush = 5\n", "flush = 5e9\n", "more than 1,000,000,000"),
        ("bonus", 'ranks = "2-4"', 'ranks = "4-2"', "ranks: '4-2' runs backwards"),
        ("deuces-wild", 'wild = "2"', 'wild = "2-3"', "deck.wild must be one rank"),
    ],
)
def test_a_faulty_file_is_refused_by_its_key(name, old, new, complaint):
    text = FILES[name].read_text("utf-8")
    with pytest.raises(InputError, match=complaint):
        load_game(game_file(text.replace(old, new, 1)))


@pytest.mark.parametrize(
    ("game", "cards", "net"),
    [
        ("three-card-poker", "4s 5h 6d As Ks Qs", -1),  # the bonus is paid on a loss
        ("caribbean-stud", "9s 9h 9d 2c 3c As Qh 7d 5c 4c", 1),
        ("caribbean-stud", "9s 9h 9d 2c 3c As Kh 7d 5c 4c", 7),
        ("casino-holdem", "7s 2h 3s 3d 9c Jh 5d As Kd", 1),  # a pair of threes does not qualify
        ("casino-holdem", "7s 2s 4s 4d 9s Js 5d As Kd", 4),
        ("ultimate-holdem", "7s 2s 4s 3d 9s Js 5d Qh Kd", 5.5),  # the ante pushes
        ("ultimate-holdem", "7s 2h 4s 3d 9s Js Td Ah 5c", -5),
    ],
)
def test_a_round_is_paid_by_the_rules(game, cards, net):
    class Bold(Flat):
        def act(self, hand, view):
            return hand.allowed[-1]

    assert Dealt(cards, Bold(stake=2), game, rounds=1).net == 2 * net


def test_a_strategy_sees_no_card_that_is_not_in_its_hand():
    class Prying(Flat):
        def act(self, hand, view):
            assert sum(view.seen.values()) == len(hand.dealer) == 1
            return "raise"

    simulate("caribbean-stud", Prying, rounds=3, sessions=1, engine="agents")


def test_advice_values_each_action():
    advice = advise("Qs 6h 4d", game="three-card-poker")
    assert (advice.best, round(float(advice.values["raise"]), 6)) == ("raise", -0.993378)
    assert advise("Q♠6♥3♦", game="three-card-poker").best == "fold"
    # Nine of the 48 cards left make a flush, and no other pays.
    ride = advise("2s 5s 8s", common="9s", after="ride", game="let-it-ride")
    assert ride.values == {"ride": 3 * F(9 * 8 - 39, 48), "pull": 2 * F(9 * 8 - 39, 48)}
    assert advise("2s 5s 8s 9s", game="let-it-ride").staked == 1
    holds = advise("As Ks Qs Js 9h", game=small("jacks-or-better")).values
    assert (len(holds), next(iter(holds))) == (32, "hold As Ks Qs Js")


@pytest.mark.parametrize(
    ("asked", "complaint"),
    [
        ({"hand": "Qs Qs"}, "hand: Qs is given twice"),
        ({"hand": "Qs 6h", "common": "Qs"}, "common: Qs is given twice"),
        ({"hand": "Q 6"}, "'Q' is not a card with its suit"),
        ({"hand": "Qs Joker"}, "has no joker"),
        ({"hand": "Qs"}, "give 2 in the hand, or 2 in the hand and 1 common"),
        ({"hand": "Qs 6h 2c", "after": "fold"}, "after: 'fold' does not go on"),
        ({"hand": "Qs 6h", "true_count": 2}, "--true-count means nothing"),
        ({}, "needs a hand"),
    ],
)
def test_advice_refuses_what_cannot_be(asked, complaint):
    with pytest.raises(InputError, match=complaint):
        advise(game="mississippi-stud", **asked)


def test_a_pay_is_tuned_with_best_play_following_it():
    tuned = odds(small_file("jacks-or-better"), target="5000%", vary="royal_flush").tuned
    game = small("jacks-or-better", rule={"royal_flush": tuned.value})
    assert odds(game)["hand"].return_to_player == 50


class Queens(Flat):
    def act(self, hand, view):
        return "raise" if hand.rank >= "queen high" else "fold"


def test_a_sheet_says_what_a_rule_costs_and_where(tmp_path):
    sheet = odds("three-card-poker", on="ante", strategy=Capped(Queens(), 5))
    assert round(100 * float(sheet["ante"].house_edge), 2) == 3.45  # as published
    [mistake] = sheet["ante"].mistakes
    assert (mistake.hands, mistake.action, mistake.best) == ("queen high", "raise", "fold")
    assert "mistakes" in sheet.to_csv(tmp_path / "a.csv").read_text()
    assert json.dumps(sheet.to_dict())
    write_report(sheet, tmp_path / "a.html")
    assert "raise on queen high or better" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("act", "complaint"),
    [
        (lambda self, hand, view: "raise" if view.balance else "fold", "goes by the money"),
        (lambda self, hand, view: random.choice(hand.allowed), "goes by chance"),
        (lambda self, hand, view: setattr(self, "last", hand.stage), "changes the strategy"),
        (lambda self, hand, view: "call", "failed on .* not allowed"),
    ],
)
def test_a_rule_that_goes_by_more_than_the_hand_has_no_price(act, complaint):
    with pytest.raises(InputError, match=complaint):
        odds(small("three-card-poker"), strategy=type("Mine", (Flat,), {"act": act}))


class Moody(Martingale):
    """Has memory of several kinds, and an `act` that reads none of it."""

    def __init__(self):
        super().__init__()
        self.least, self.nets = "queen high", []

    def update(self, result):
        super().update(result)
        self.sore = self.pair = result.lost
        self.nets.append(result.net)

    @property
    def is_sore(self):
        return getattr(self, "sore", False)

    def act(self, hand, view):
        (seen := set()).update(hand.cards)
        return "raise" if seen and (hand.rank >= self.least or hand.rank == "pair") else "fold"


@pytest.mark.parametrize(
    ("act", "name"),
    [
        (lambda self, hand, view: "fold" if self.is_sore else None, "sore"),
        (lambda self, hand, view: "fold" if sum(self.nets) < -50 else None, "nets"),
        (lambda self, hand, view: "fold" if self.units() > 4 else None, ".*"),
    ],
)
def test_a_rule_that_goes_by_earlier_rounds_has_no_price(act, name):
    strategy = Capped(type("Mine", (Moody,), {"act": act})(), 5)
    with pytest.raises(InputError, match=f"Mine.act.. reads '{name}', which changes"):
        odds(small("three-card-poker"), strategy=strategy)


def test_memory_that_only_the_bets_read_does_not_alter_the_price():
    game = small("three-card-poker")
    both = Capped(Moody, 4, then="restart"), Queens
    moody, plain = (odds(game, strategy=each)["ante"].house_edge for each in both)
    assert moody == plain


def test_a_rule_that_shares_the_hands_with_another_has_no_price():
    with pytest.raises(InputError, match="give one part alone"):
        odds(small("three-card-poker"), strategy=Combined(Flat("pair-plus"), Queens()))


def test_the_results_are_rounded_to_the_chip_as_the_edge_is():
    game = small("three-card-poker", rule={"bonus_straight": 1.5})
    exact, rounded = odds(game)["ante"], odds(game, stake=1, chip=1)["ante"]
    assert rounded.house_edge > exact.house_edge
    assert sum(each.odds * each.probability for each in rounded.results) == -rounded.house_edge
