from itertools import pairwise

import pytest

from houseedge import InputError, backtest

DRAWS = [[1, 2, 3, 4, 5, 6], [1, 2, 3, 40, 50, 9], [9, 20, 30, 40, 50, 1], [10, 20, 30, 40, 50, 9]]


def wins(history, game="powerball", **options):
    balances = backtest(history, game, sessions=0, **options).balances
    return [after - before for before, after in pairwise(balances)]


def test_a_ticket_wins_the_published_prizes_less_its_price():
    assert wins(DRAWS, ticket=[5, 4, 3, 2, 1, 9]) == [10**6 - 2, 100 - 2, -2, 4 - 2]


def test_a_file_with_the_newest_draw_first_is_played_from_the_oldest(cli, tmp_path):
    rows = [f"2024-01-{20 - n},{' '.join(map(str, draw))}" for n, draw in enumerate(DRAWS)]
    (path := tmp_path / "draws.csv").write_text("\n".join(["Date,Numbers", *rows]))
    assert wins(path, ticket="01-02-03-04-05 + 9") == [2, -2, 98, 10**6 - 2]
    done = cli("backtest", path, "--game", "powerball", "--ticket", "1,2,3,4,5+9", "--sessions", 0)
    assert "+1,000,096" in done.stdout


def test_a_bonus_ball_is_needed_only_where_it_decides_the_prize():
    ticket = {"game": "lotto-6-49", "ticket": "1 2 3 4 5 7"}
    with_bonus, without = wins([[1, 2, 3, 4, 5, 6, 7], [1, 2, 3, 4, 5, 6, 8]], **ticket)
    assert with_bonus > without > 0
    assert wins([[1, 12, 23, 34, 45, 46]], **ticket)[0] < 0
    with pytest.raises(InputError, match="ball that is not recorded"):
        wins([[1, 2, 3, 4, 5, 6]], **ticket)


@pytest.mark.parametrize(
    ("game", "ticket", "words"),
    [
        ("powerball", "1 2 3 3 5 9", "has 3 twice; pick different numbers"),
        ("powerball", "1 2 3 4 5", "has 5 numbers; pick 5 from 1 to 69 and then 1 from 1 to 26"),
        ("powerball", "1 2 3 4 5 27", "has 27; pick from 1 to 26"),
        ("powerball", "1 2 3 4 five 9", "a ticket's number"),
        ("powerball", None, "give a --ticket"),
        ("craps", "1 2", "craps is no lottery"),
    ],
)
def test_bad_tickets(game, ticket, words):
    with pytest.raises(InputError, match=words):
        backtest(DRAWS, game, ticket=ticket)
