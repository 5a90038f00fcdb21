"""A pool's rules, against values worked by hand."""

from fractions import Fraction

import pytest

from games import Outcome, Pool
from games.settlement import pool_of, settle
from houseedge import InputError, load_game

RACE = Pool({"a": 3, "b": 1, "c": 1}, take=0.15)
TABLE = [{"a": 700}, {"a": 200, "b": 300}, {"b": 101}]


@pytest.mark.parametrize(
    ("winner", "nets"),
    [
        # 85% of 1,301 is 1,105.85. Sevenths and so on of that are 860.1, 245.7, 827.3 and 278.5.
        ("a", [860 - 700, 245 - 500, -101]),
        ("b", [-700, 827 - 500, 278 - 101]),
        ("c", [0, 0, 0]),
    ],
)
def test_the_pool_less_the_take_is_shared_among_the_winners(winner, nets):
    assert [settle(RACE, None, bets, Outcome(winner), pool_of(TABLE))[0] for bets in TABLE] == nets


def test_a_player_alone_gets_back_their_own_pool_less_the_take():
    nets = [settle(RACE, None, {"a": 20, "b": 80}, Outcome(winner))[0] for winner in "abc"]
    assert nets == [-15, -15, 0]


def test_stakes_in_proportion_to_the_chances_all_return_the_same():
    dividends = RACE.dividends({"A": 30, "b": 10, "c": 10})
    assert dividends["a"] * Fraction(3, 5) == dividends["b"] / 5 == Fraction(85, 100)
    assert RACE.dividends({"a": 2, "b": 0}) == {"a": Fraction(85, 100)}


@pytest.mark.parametrize(
    ("runners", "take", "words"),
    [
        ({"a": 1, "b": 1}, 15, "from 0 to 1, as in 0.15 for 15%, not 15"),
        ({"a": 1, "b": 1}, -0.1, "from 0 to 1"),
        ({"a": 1, "b": 1}, float("nan"), "finite number"),
        ({"a": 1}, 0, "2 to 500 runners"),
        (["a", "b"], 0, "map names to weights"),
        ({"a": 1, "A": 1}, 0, "differ only in case"),
        ({"a": 1, "b": 0}, 0, "the weight of 'b'"),
    ],
)
def test_bad_rules_are_refused(runners, take, words):
    with pytest.raises(InputError, match=words):
        Pool(runners, take)


def test_a_subclass_cannot_change_what_settlement_would_pass_over():
    class Bonus(Pool):
        def payoff(self, state, wager, outcome):
            raise AssertionError

    with pytest.raises(InputError, match="Bonus has its own payoff"):
        load_game(Bonus({"a": 1, "b": 1}))
