"""The analyser against published figures, and against dealing out every order of a small shoe."""

import pytest

from games.blackjack.analyser.play import by_composition, by_total, dealer_ends
from games.blackjack.analyser.shoes import CARDS, ShoeContents
from games.blackjack.game import Blackjack
from games.cards.deck import read_card
from games.cards.game import DECLINE, Draw

EUROPEAN = {"surrender": "early-ten", "split_hands": 2}


def edges(**settings):
    rules = Blackjack(**settings).rules
    shoe = ShoeContents.of(rules.decks)
    return -100 * by_total(rules, shoe).value, -100 * by_composition(rules, shoe)


# By total from Hoppe (github.com/hhoppe/blackjack), and the best play from Farmer's analyser
# (github.com/possibly-wrong/blackjack), in percent.
@pytest.mark.parametrize(
    ("settings", "total", "best"),
    [
        ({}, 0.406, 0.402870),
        ({"soft17": "hit"}, 0.618, 0.615389),
        ({"surrender": "late"}, 0.333, 0.330268),
        ({"soft17": "hit", "surrender": "late"}, 0.530, 0.527192),
        ({"split_hands": 2}, 0.460, 0.456886),
        ({"decks": 1}, -0.144, -0.181934),
        ({"decks": 2}, 0.193, 0.178860),
        ({"decks": 8, "soft17": "hit"}, 0.646, 0.644554),
        ({"decks": 8, "peek": False, "split_hands": 2}, 0.598, None),
    ],
)
def test_published_edges(settings, total, best):
    ours = edges(**settings)
    assert ours[0] == pytest.approx(total, abs=0.002)
    assert best is None or ours[1] == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize(
    ("settings", "edge"),
    [
        ({}, 0.511734),
        ({"soft17": "hit"}, 0.731096),
        ({"surrender": "late"}, 0.426223),
        ({"double_after_split": False}, 0.652538),
        ({"peek": False}, 0.625264),
    ],
)
def test_an_infinite_deck(settings, edge):
    assert edges(decks="infinite", **settings) == pytest.approx((edge, edge), abs=1e-6)


def test_how_the_dealer_ends():
    ends = dealer_ends(Blackjack().rules, ShoeContents.of(6))
    expected = [0.145245, 0.139258, 0.133685, 0.179527, 0.072874, 0.047489, 0.281921]
    assert list(ends) == ["17", "18", "19", "20", "21", "natural", "bust"]
    assert list(ends.values()) == pytest.approx(expected, abs=1e-6)


def dealt_out(game, shoe, rankings):
    """The mean net of the game's own round, over every order in which the shoe can come."""
    mean, splits, waiting = 0.0, 0, [((), 1.0)]
    while waiting:
        cards, chance = waiting.pop()
        round, answer, coming, most = game.play(1), None, list(cards), 0
        try:
            while not (isinstance(step := round.send(answer), Draw) and not coming):
                most = max(most, step.hand)
                if isinstance(step, Draw):
                    answer = coming.pop(0)
                elif step.offer == "insure":
                    answer = DECLINE
                else:
                    hand = step.shown
                    row = rankings[*game.rules.row(hand._state), int(hand.dealer)]
                    answer = next(action for action in row if action in hand.allowed)
        except StopIteration as end:
            mean, splits = mean + chance * end.value[0].odds, max(splits, most)
            continue
        for card, count in shoe.items():
            if left := count - cards.count(card):
                waiting.append(((*cards, card), chance * left / (sum(shoe.values()) - len(cards))))
    return mean, splits + 1


@pytest.mark.parametrize(
    ("settings", "cards", "hands"),
    [
        ({}, {8: 8, 10: 14}, 4),
        ({"split_hands": 3, "peek": False, "surrender": "early"}, {"A": 2, 8: 5, 10: 14}, 3),
        ({"resplit_aces": True, "surrender": "early", "soft17": "hit"}, {"A": 6, 9: 16}, 4),
        ({"hit_split_aces": True, "split_hands": 2, "pays": "6:5"}, {"A": 4, 6: 3, 10: 12}, 2),
        ({"double": "10-11", "split_hands": 2, "surrender": "late"}, {"A": 2, 5: 4, 10: 12}, 2),
        ({"charlie": 5, "peek": False, "split_hands": 1}, {"A": 3, 3: 4, 10: 9}, 1),
        (EUROPEAN | {"peek": False, "original_bets_only": True}, {"A": 2, 8: 4, 10: 12}, 2),
        (EUROPEAN | {"peek": "ace", "double": "none"}, {"A": 2, 8: 4, 10: 12}, 2),
    ],
)
def test_a_small_shoe_dealt_out_in_every_order(settings, cards, hands):
    game, shoe = Blackjack(**settings), {read_card(name): n for name, n in cards.items()}
    by_value = {card.value: count for card, count in shoe.items()}
    counts = ShoeContents(tuple(by_value.get(value, 0) for value in CARDS))
    chart = by_total(game.rules, counts)
    assert dealt_out(game, shoe, chart.rankings) == (pytest.approx(chart.value, abs=1e-12), hands)
