from collections import Counter
from fractions import Fraction as F
from itertools import combinations, product

import pytest

from games import Drum, Lottery
from houseedge import load_game, odds


def weights(game):
    return {outcome.name: weight for outcome, weight in game.outcomes().items()}


def test_published_keno_figures():
    assert odds("keno")["ticket"].return_to_player == pytest.approx(0.9266809140, abs=1e-10)
    top = odds("keno", rule={"spots": 10})["ticket"].combinations[0]
    assert (top.name, top.rate) == ("10 caught", F(17, 151499090))


def test_published_odds_of_six_from_49():
    assert weights(load_game("lotto-6-49")) == {
        "jackpot": 1,
        "5 caught + bonus": 6,
        "5 caught": 252,
        "4 caught": 13_545,
        "3 caught": 246_820,
        "nothing": 13_983_816 - 260_624,
    }


def test_powerball_has_the_outcomes_of_the_first_release_in_their_order():
    assert list(weights(load_game("powerball")).items()) == [
        ("jackpot", 1),
        ("5 white", 25),
        ("4 white + red", 320),
        ("4 white", 8_000),
        ("3 white + red", 20_160),
        ("3 white", 504_000),
        ("2 white + red", 416_640),
        ("1 white + red", 3_176_880),
        ("red alone", 7_624_512),
        ("nothing", 280_450_800),
    ]


def test_bonus_balls_against_every_ticket():
    pays = {4: 9, "3+1": 8, 3: 7, "2+2": 6, "2+0": 5, 0: 1}
    game = Lottery("g", Drum(12, drawn=5, picked=4), pays, bonus=2, names={k: str(k) for k in pays})
    expected = Counter()
    for ticket in combinations(range(12), 4):
        caught, extra = sum(n < 5 for n in ticket), sum(n in (5, 6) for n in ticket)
        keys = [key for key in (f"{caught}+{extra}", caught) if key in pays]
        expected[str(keys[0]) if keys else "nothing"] += 1
    assert weights(game) == expected


def test_a_second_drum_against_every_ticket():
    game = Lottery("g", Drum(7, 3), {"3+2": 50, "3 + 1": 9, 2: 2}, second=Drum(5, 2))
    tickets = product(combinations(range(7), 3), combinations(range(5), 2))
    caught = Counter((sum(n < 3 for n in a), sum(n < 2 for n in b)) for a, b in tickets)
    assert list(weights(game).values())[:3] == [
        caught[3, 2],
        caught[3, 1],
        sum(caught[2, n] for n in range(3)),
    ]
    assert sum(weights(game).values()) == caught.total()


def test_any_number_of_spots():
    game = Lottery("forty", Drum(80, 20, picked=40), {0: 1, 20: 1})
    assert weights(game)["0 caught"] == weights(game)["20 caught"]
