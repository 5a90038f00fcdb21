from fractions import Fraction

import pytest

from games.errors import HouseEdgeError, InputError
from houseedge import Bet, Strategy, backtest, fairness, query, rehearse, replay, simulate
from tests.support.cards import CasinoWar, Scripted

WINNERS = ["banker", "player", "player", "tie", "banker", "banker"]
SHARES = {"banker": 0.458597, "player": 0.446247, "tie": 0.095156}
"""As published, for eight decks."""


def rows(header, row):
    return header + "".join(row.format(n, w.title(), w[0]) for n, w in enumerate(WINNERS, 1))


@pytest.mark.parametrize(
    "text",
    [
        "B P P T B B",
        "b,p,p,t,b,b",
        "BPP\r\nTBB\r\n",
        "B-P-P-T-B-B",
        "B8 P9 P5 T0 B6 B7",
        "庄闲闲和庄庄",
        "Banco\nPunto\nPunto\nÉgalité\nBank\nBanker wins\n",
        rows("Friday's shoe\n\nhand;player;banker;winner\n", "{0};3;5;{1}\n"),
        rows("coup,result,bet\n", "{0},{2},B\n"),
        rows("coup,result,remark\n", "{0},{2},banker-6\n"),
    ],
)
def test_baccarat_results_are_read_as_people_write_them(tmp_path, text):
    (path := tmp_path / "shoe.txt").write_text(text, encoding="utf-8")
    played = backtest(path, "baccarat", stake=20, sessions=0)
    assert played.balances == (100, 119, 99, 79, 79, 98, 117)
    assert "by winner alone" in played.reading


@pytest.mark.parametrize(
    "text",
    [
        "Draw\nPlayer\nBanker\n",
        "D\nP\nB\n",
        "DRAW\nP\nB\n",
        "Draw\nBanker Player\nTie Tie Tie",
        "Draw Player\nBanker Tie\n",
    ],
)
def test_a_first_line_that_could_be_a_result_is_never_a_heading(tmp_path, text):
    (path := tmp_path / "shoe.txt").write_text(text)
    with pytest.raises(InputError, match=r"line 1: 'D.*--outcome"):
        fairness(path, "baccarat", column="all")
    found = fairness(path, "baccarat", column="all", outcome={"draw": "tie", "d": "tie"})
    assert found.n == len(text.split())


def test_a_row_with_no_winner_is_left_out_and_named(tmp_path):
    (path := tmp_path / "shoe.csv").write_text("player,banker,winner\n7,3,P\n,5,\n2,8,B\n")
    played = backtest(path, "baccarat", stake=20, sessions=0)
    assert played.balances == (100, 80, 99)
    assert played.reading.endswith("Left out for a missing result: line 3.")


def test_a_bead_plate_is_not_read_across(tmp_path):
    (path := tmp_path / "plate.csv").write_text("B,P,P,B,T\nP,P,B,B,B\nB,B,P,P,P\n" * 2)
    with pytest.raises(InputError, match="column by column"):
        backtest(path, "baccarat", sessions=0)


def test_a_line_of_each_winner_is_a_tally_only_above_numbers(tmp_path):
    (path := tmp_path / "shoe.txt").write_text("B P T\nP P B B\n")
    assert backtest(path, "baccarat", stake=20, sessions=0).balances[-1] == 100 + 3 * 19 - 3 * 20
    path.write_text("B P T\n46 45 9\n")
    with pytest.raises(InputError, match="as a tally does"):
        fairness(path, "baccarat")


def test_fairness_tests_the_winners_against_the_published_chances():
    counts = {"B": 4700, "P": 4400, "T": 900}
    found = fairness(counts, "baccarat")
    assert found.expected == pytest.approx({w: 10_000 * p for w, p in SHARES.items()}, abs=0.01)
    by_hand = sum((counts[w[0].upper()] - 1e4 * p) ** 2 / (1e4 * p) for w, p in SHARES.items())
    assert (found.chi_square, found.degrees_of_freedom) == (pytest.approx(by_hand, rel=1e-3), 2)


def test_the_order_of_banker_and_player_is_tested_without_ties():
    runs = fairness(list("BTPBPTTB" * 10), "baccarat").runs
    assert (runs.of, runs.runs) == ("banker and player", 41)


class AfterPairs(Strategy):
    def bet(self, view):
        return Bet("player", 1)

    def update(self, result):
        self.pair = result.outcome.player_pair


@pytest.mark.parametrize(
    "options",
    [
        {"on": "banker-pair"},
        {"rule": {"variant": "no-commission"}},
        {"rule": {"variant": "ez"}},
        {"strategy": AfterPairs()},
    ],
)
def test_what_winners_cannot_decide_is_refused(options):
    with pytest.raises(HouseEdgeError, match="has only winners"):
        backtest(list("BPT"), "baccarat", sessions=0, **options)


class Follows(Strategy):
    side = "banker"

    def bet(self, view):
        return Bet(self.side, 20)

    def update(self, result):
        if result.outcome != "T":
            self.side = result.outcome.winner


def test_a_strategy_reads_a_winner_as_it_reads_a_coup(tmp_path):
    log = tmp_path / "a.jsonl"
    assert backtest(list("PTPB"), "baccarat", Follows(), sessions=0, log=log).net == -20
    assert rehearse(Follows(), "P T P B", "baccarat").net == -20
    assert replay(log).fully_audited


def test_a_logs_coups_can_be_played_again_in_full(tmp_path):
    log, path = tmp_path / "a.jsonl", tmp_path / "coups.csv"
    options = {"rule": {"variant": "no-commission"}, "rounds": 200}
    run = simulate("baccarat", sessions=1, seed=1, log=log, **options)
    query(log, "SELECT round, outcome FROM rolls").to_csv(path)
    again = backtest(path, "baccarat", sessions=0, log=tmp_path / "b.jsonl", **options)
    assert again.net == run.mean_net
    assert replay(tmp_path / "b.jsonl").play("flat").mean_net == run.mean_net
    assert len(fairness(path, "baccarat").counts) == 20


@pytest.mark.parametrize("function", [backtest, fairness])
def test_a_history_that_cannot_be_read_says_why(function):
    with pytest.raises(InputError, match="item 3: 'X' is no result of baccarat; use B, P or T"):
        function(list("BPX"), "baccarat")
    with pytest.raises(InputError, match="depend on how each hand is played"):
        function(["win", "lose"], "blackjack")


def test_blackjack_is_rehearsed_on_cards():
    tried = rehearse("martingale", "T 9 6 T 8,  8 6 8 T 3 K 9 7", "blackjack")
    assert (tried.stakes, tried.nets) == ([1, 2], [-1, 6])
    assert tried.actions == [["hit"], ["split", "double", "stand"]]
    assert [hand.total for hand in tried.hands[1]] == ["21", "17", "23, bust"]
    assert tried.to_dict()["hands"][0][0]["cards"] == ["Ts", "6s", "8s"]
    assert rehearse(Scripted("stand"), [10, "9h", 6, "K♦"], "blackjack").nets == [-10]
    assert rehearse("flat", "9 9 K 2", CasinoWar).actions == [["war"]]


def test_baccarat_is_rehearsed_on_cards_or_on_results():
    assert rehearse("flat", "T T 5 6 K", "baccarat").outcomes == ["banker-6"]
    assert rehearse("flat", "T T B", "baccarat").nets == [0, 0, Fraction(19, 20)]
    assert rehearse("flat", ["T"] * 6, "baccarat").outcomes == ["tie"] * 6


@pytest.mark.parametrize(
    ("cards", "words"),
    [("T 9 6", "ran out in the middle"), ("T 9 X", "item 3: 'X' is not a card"), ("A " * 25, "24")],
)
def test_cards_that_cannot_be_dealt_are_refused(cards, words):
    with pytest.raises(InputError, match=words):
        rehearse("flat", cards, "blackjack")


class Jackpot(CasinoWar):
    """It pays more than its most_won()."""

    def net(self, wager, stake, outcome):
        return 50 * stake


def test_a_game_that_breaks_its_own_limits_gets_a_plain_error():
    with pytest.raises(InputError, match=r"fails its audit.*most_won"):
        rehearse("flat", "K 2", Jackpot)
