from collections import Counter

import pytest
from scipy.stats import chisquare

from agents.shoe import Shoe, StackedShoe
from games import Baccarat
from games.cards.counts import HI_LO
from games.cards.deck import DECK, read_cards
from houseedge import InputError


def new_shoe(key=1, **rule):
    shoe = Shoe(Baccarat(**rule), key)
    shoe.shuffle_if_due()
    return shoe


def take(shoe, cards):
    dealt = [shoe.deal() for _ in range(cards)]
    shoe.end_round()
    return dealt


def test_the_cards_of_a_key_never_change():
    assert take(new_shoe(), 8) == read_cards("Jc 3d 8h Ks 4c Qs 3s 5s")
    assert take(new_shoe(decks="infinite"), 4) == read_cards("7h Jc 3s 2c")


def test_it_deals_each_card_as_often_as_it_holds_it():
    assert Counter(take(new_shoe(decks=3), 156)) == dict.fromkeys(DECK, 3)


@pytest.mark.parametrize("place", [0, 1, 30, 51])
def test_any_card_is_as_likely_in_any_place(place):
    found = Counter(take(new_shoe(key, decks=1), place + 1)[-1] for key in range(2000))
    assert chisquare([found[card] for card in DECK]).pvalue > 0.001


def test_the_next_shuffle_does_not_depend_on_how_many_cards_were_taken():
    shoes = new_shoe(decks=1), new_shoe(decks=1)
    for shoe, cards in zip(shoes, (39, 47), strict=True):
        take(shoe, cards)
        assert shoe.shuffle_if_due()
    assert take(shoes[0], 52) == take(shoes[1], 52)


@pytest.mark.parametrize(("penetration", "cut"), [(0.75, 39), (0.5, 26), (0.51, 27), (0, 1)])
def test_it_is_shuffled_once_its_share_is_dealt(penetration, cut):
    shoe = new_shoe(decks=1, penetration=penetration)
    take(shoe, cut - 1)
    assert not shoe.shuffle_if_due()
    take(shoe, 1)
    assert shoe.shuffle_if_due()
    assert shoe.count(HI_LO).cards_left == 52


def test_a_shoe_that_runs_out_is_refilled_from_the_discards_alone():
    shoe = new_shoe(decks=1, penetration=1)
    discards = take(shoe, 49)
    on_the_table = [shoe.deal(face_down=True), shoe.deal(), shoe.deal(), shoe.deal()]
    assert shoe.count(HI_LO).cards_left == 49  # with the card that lies face down
    assert {on_the_table[-1], *(shoe.deal() for _ in range(48))} == set(discards)
    with pytest.raises(InputError, match="every card of the shoe is on the table"):
        shoe.deal()


def test_given_cards_must_fit_the_shoe_and_the_round():
    with pytest.raises(InputError, match="5 of the cards given are of rank A"):
        StackedShoe(Baccarat(decks=1), read_cards("A A A A A"))
    with pytest.raises(InputError, match="ran out"):
        take(StackedShoe(Baccarat(), read_cards("A 2")), 3)
