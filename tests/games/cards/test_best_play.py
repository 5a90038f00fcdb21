"""Best play at small card games, against values that were found another way."""

from collections import Counter
from fractions import Fraction
from itertools import product

import attrs
import pytest

from games import Decide, Draw, Hand
from games.cards.deck import read_cards
from houseedge import Flat, HouseEdgeError, InputError, exact, load_game, odds, rehearse, simulate
from tests.support.cards import Dealt, Scripted
from tests.support.small_games import Guess, Large, Made, Small, Suited, pay, variant


@pytest.mark.parametrize(
    ("name", "edge"),
    [("casino-war", Fraction(142853, 4965115)), ("red-dog", Fraction(17533, 626665))],
)
def test_the_shipped_games_have_their_published_edges(name, edge):
    figures = odds(name)["hand"]
    assert figures.house_edge == figures.house_edge_best == edge
    assert figures.to_dict()["house_edge_best"] == str(edge)


def test_red_dog_doubles_with_seven_or_more_ranks_between():
    game = load_game("red-dog")
    for between, high in enumerate("456789TJQKA", 1):
        hand = Hand(tuple(read_cards(f"2h {high}c")), None, ("stay", "double"))
        assert game.usual_action(hand) == ("double" if between >= 7 else "stay")


def test_a_hidden_card_is_never_used():
    @attrs.frozen
    class Sealed(Hand):
        _hidden: object

    def sealed(self, spot):
        hidden = yield Draw("dealer")
        guess = yield Decide(spot, Sealed((), None, ("high", "low"), hidden))
        return 1 if (hidden.number > 6) == (guess == "high") else -1

    for game in Guess, variant(Guess, alone=sealed):
        assert odds(game)["hand"].house_edge == Fraction(-1, 13)
        assert Dealt("2", game=game).actions == "high"


def every_way_to_play(salt):
    """The mean net of each of the 324 ways to play `Made`, from all deals of one deck."""
    deals = Counter()
    for a, b in product(range(1, 14), repeat=2):
        deals[a % 3, (b + a % 3) % 2, b > 8] += 4 * (4 - (a == b))
    added = {"check": 0, "raise": 1, "triple": 2}
    for firsts, seconds in product(product(["check", "raise"], repeat=2), product(added, repeat=4)):
        won = 0
        for (hidden, hint, high), ways in deals.items():
            first, second = firsts[hidden == 0], seconds[2 * (hidden == 0) + hint]
            won += (
                ways * (1 + added[first] + added[second]) * pay(salt, hidden, first, second, high)
            )
        yield Fraction(won, 52 * 51)


@pytest.mark.parametrize("salt", range(4))
def test_no_way_to_play_beats_the_solver(salt):
    game, best = variant(Made, salt=salt), max(every_way_to_play(salt))
    assert odds(game)["hand"].house_edge == -best
    timid = odds(variant(game, usual_action=lambda self, hand: "check"))["hand"]
    assert (timid.house_edge, timid.house_edge_best) == (-next(every_way_to_play(salt)), -best)


def test_the_table_plays_what_was_solved():
    """Each deal is played by the agents, so this covers what they remember of a round."""
    game = load_game(variant(Made, salt=3, decks=None))
    cards = " ".join(map(" ".join, product("A23456789TJQK", repeat=2)))
    won = Dealt(cards, Scripted(bets={"hand": 1}), game, bankroll=999, rounds=169).net
    assert Fraction(won, 169) == -odds(game)["hand"].house_edge
    assert game.most_won("hand") == 8


def test_suits_are_solved_for_when_they_are_read():
    good = 5 * Fraction(12, 51) - 1
    assert odds(Suited)["hand"].house_edge == -(Fraction(10, 13) * 2 * good - Fraction(3, 13))
    assert [Dealt(cards, game=Suited).actions for cards in ("3h 4h", "4h 3h")] == ["stay", "raise"]


def test_one_who_is_short_takes_the_best_action_that_can_be_covered():
    assert Dealt("4h 3h", game=Suited, bankroll=19).actions == "stay"
    answer = exact(Suited, "flat", bankroll=1, rounds=1)
    assert answer.mean_net == pytest.approx(10 / 13 * (5 * 12 / 51 - 1) - 3 / 13)


def test_of_equal_actions_the_cheaper_is_taken():
    def alone(self, spot):
        yield Draw(spot)
        yield Decide(spot, Hand((), None, ("raise", "stay")))
        return 0

    assert Dealt("2", game=variant(Small, alone=alone)).actions == "stay"


def test_only_best_play_and_a_strategy_take_insurance():
    def alone(self, spot):
        yield Draw(spot)
        answer = yield Decide(spot, Hand((), None, ("stay", "insure")), offer="insure")
        return int(answer == "insure")

    game = variant(Small, alone=alone, costs={"insure": 1})
    assert (odds(game)["hand"].house_edge, odds(game)["hand"].house_edge_best) == (0, -1)
    assert Dealt("2", game=game).actions == "decline"


def test_the_sheet_says_which_play_it_is_for(cli, capsys):
    odds(variant(Guess, usual_action=lambda self, hand: "low")).show()
    assert "With best play the edge is -7.692% on hand" in " ".join(capsys.readouterr().out.split())
    assert "edges with best play" in cli("odds", "red-dog").stdout


def test_a_game_too_large_to_solve_is_refused_early_and_can_still_be_played(monkeypatch):
    begun = Counter()

    def play(self, spots):
        begun["rounds"] += 1
        return Large.play(self, spots)

    game, run = load_game(variant(Large, play=play)), {"sessions": 2, "rounds": 5, "seed": 1}
    assert begun["rounds"] < 1000
    monkeypatch.setattr("games.cards.deals.MAX_STEPS", 1000)
    with pytest.raises(InputError, match="too many ways to list"):
        odds(game)
    with pytest.raises(HouseEdgeError, match=r"best play; give the game a usual_action\(\), or"):
        simulate(game, **run)
    raises = type("Raises", (Flat,), {"act": lambda *_: "raise"})
    assert rehearse(raises, "K 2 3 4 5 6", game).net == 2
    assert simulate(game, raises, bankroll=1, **run).mean_staked > 0
    assert simulate(variant(Large, usual_action=lambda *_: "stay"), **run).mean_staked == 5
