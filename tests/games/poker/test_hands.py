import random
from itertools import combinations

import numpy as np
import pytest
from phevaluator import evaluate_cards

from games.cards.deck import JOKER, read_card, read_cards
from games.errors import InputError
from games.poker.hands import ORDERS, HandRank, Ranking, poker_deck, read_hand
from houseedge import load_game
from houseedge.families.poker.stud_passes import Scores

DECK, FIVE = poker_deck(), Ranking(5, ORDERS[5])


def rank(cards, ranking=FIVE):
    return HandRank(ranking.best(read_cards(cards, joker=True)), ranking)


@pytest.mark.parametrize("size", [5, 6, 7])
def test_both_rankers_order_hands_as_a_library_does(size):
    rng, scores = random.Random(size), Scores(load_game("casino-holdem").rules)
    # Few ranks or few suits make the rare hands common.
    decks = [
        DECK,
        DECK[:20] + DECK[-4:],
        DECK[-24:],
        DECK[:8],
        DECK[-28::4],
        DECK[::2],
        DECK[::4] + DECK[1:9],
    ]
    hands = [rng.sample(list(dict.fromkeys(deck)), size) for deck in decks for _ in range(200)]
    theirs = np.array([evaluate_cards(*map(str, hand)) for hand in hands])
    codes = {card: code for code, card in enumerate(DECK)}
    ours = scores.strengths(np.array([[codes[card] for card in hand] for hand in hands]))
    assert (np.sign(ours[:, None] - ours) == np.sign(theirs - theirs[:, None])).all()
    assert [scores.hands[each] for each in ours] == [FIVE.best(hand) for hand in hands]
    assert len({scores.hands[each].category for each in ours}) == 9


def test_three_cards_make_the_known_numbers_of_hands():
    scores = Scores(load_game("three-card-poker").rules)
    made = [
        scores.hands[n].category for n in scores.strengths(np.array([*combinations(range(52), 3)]))
    ]
    assert [made.count(each) for each in ORDERS[3]] == [16440, 3744, 1096, 720, 52, 48]
    three = Ranking(3, ORDERS[3])
    assert rank("Ks Kh 2d", three) < rank("As 2h 3d", three) < rank("2s 3h 4d", three)


def test_a_wild_card_is_the_best_card_that_it_could_be():
    rng = random.Random(0)
    for deck in (DECK, DECK[-20:], DECK[::4], DECK[:16] + DECK[-4:]):
        for wilds in [1] * 40 + [2]:
            cards = rng.sample(deck, 5 - wilds)
            tried = [
                FIVE.best([*cards, *more]) for more in combinations(set(DECK) - {*cards}, wilds)
            ]
            made, best = FIVE.best([*cards, *[JOKER] * wilds]), max(tried, key=FIVE.key)
            assert made == best or made.category == "five of a kind"
    assert rank("2s 2h 9c 9d 9s", Ranking(5, ORDERS[5], wild=2)) == "five nines"


def test_a_name_covers_every_hand_that_it_fits():
    tens = rank("Ts Th Ad 5c 2c")
    assert tens == "pair" == tens.category
    assert tens == "a pair of 10s" and tens >= "Tens or better" and not tens > "pair of tens"  # noqa: PT018
    assert "pair of nines" < tens < "pair of jacks"
    assert rank("Qs 6h 4d 3c 2c") >= "Q-6-4" > rank("Js Th 9d 8c 6c")
    assert rank("As Ks Qs Js Ts") == "royal flush" != rank("9s Ks Qs Js Ts")
    for wrong in ("flash", 3):
        with pytest.raises(InputError, match="'flush'"):
            assert tens >= wrong


def test_each_hand_is_read_back_from_its_name():
    hands = Scores(load_game("caribbean-stud").rules).hands[1::7]
    assert [read_hand(str(hand)) for hand in hands] == list(hands)


def test_other_games_have_no_joker():
    with pytest.raises(InputError, match="not a card"):
        read_card("joker")
