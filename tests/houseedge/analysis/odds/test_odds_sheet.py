import json
from fractions import Fraction as F

import pytest

from games import Game, Outcome, Payoff, Paytable
from houseedge import InputError, odds
from houseedge.analysis.odds import chains
from tests.support.tables import assert_refused

UP, DOWN = Outcome("up"), Outcome("down")


@pytest.mark.parametrize(
    ("game", "wager", "edge", "sd"),
    [
        ("american-roulette", "red", "1/19", "0.998614"),
        ("american-roulette", 17, "1/19", "5.762617"),
        ("american-roulette", "five number", "3/38", "2.366"),
        ("chuck-a-luck", 4, "17/216", "1.113183"),
        ("sic-bo", "small", "1/36", "0.999614"),
        ("sic-bo", "big", "1/36", "0.999614"),
        ("craps", "pass", "7/495", "0.9999"),
        ("craps", "come", "7/495", "0.9999"),
        ("craps", "don't pass", "3/220", "0.986"),
        ("craps", "dont-come", "3/220", "0.986"),
        ("craps", "place-6", "1/66", "1.079"),
        ("craps", "place-5", "1/25", "1.176"),
        ("craps", "place-4", "1/15", "1.320"),
    ],
)
def test_edges_and_deviations(game, wager, edge, sd):
    figures = odds(game, on=wager)[wager]
    assert figures.house_edge == F(edge)
    assert f"{figures.sd:.{len(sd) - 2}f}" == sd


@pytest.mark.parametrize("rule", [{}, {"winners_stay": True}, {"place_on_come_out": True}])
def test_the_rest_of_craps(rule):
    edges = {name: w.house_edge for name, w in odds("craps", rule=rule).wagers.items()}
    known = {"field": 18, "hard-4": 9, "hard-6": 11, "any-seven": 6, "place-8": 66, "buy-4": 60}
    assert {name: 1 / edges[name] for name in known} == known
    assert [edge for name, edge in edges.items() if "odds" in name] == [0] * 20
    assert "come-4" not in edges


def test_a_field_that_pays_triple():
    assert odds("craps", rule={"field_12": 3})["field"].house_edge == F(1, 36)


def test_chances_of_winning_and_pushing():
    sheet = odds("craps")
    assert (sheet["pass"].p_win, sheet["pass"].p_loss) == (F(244, 495), F(251, 495))
    assert (sheet["dont-pass"].p_win, sheet["dont-pass"].p_push) == (F(949, 1980), F(1, 36))


def test_a_closed_wager_is_weighted_by_how_it_opens():
    # The points 4, 5 and 6 are set in 3, 4 and 5 ways, and made with chances 3/9, 4/10 and 5/11.
    assert odds("craps")["odds"].p_win == (3 * F(3, 9) + 4 * F(4, 10) + 5 * F(5, 11)) / 12


def test_every_european_wager_has_one_edge():
    assert {w.house_edge for w in odds("european-roulette").wagers.values()} == {F(1, 37)}


def test_each_prizes_share_of_the_return():
    prizes = odds("chuck-a-luck")[1].prizes
    assert [(p.odds, p.probability * 216) for p in prizes] == [(3, 1), (2, 15), (1, 75)]
    assert [p.share * 199 for p in prizes] == [4, 45, 150]


def test_powerball_is_exact():
    ticket = odds("powerball")["ticket"]
    tickets = {2 * (1 + p.odds): p.probability * 292_201_338 for p in ticket.prizes}
    assert tickets == {
        20_000_000: 1,
        1_000_000: 25,
        50_000: 320,
        100: 28_160,
        7: 920_640,
        4: 10_801_392,
    }
    without = odds("powerball", rule={"jackpot": 0})["ticket"]
    assert float(2 * without.return_to_player) == pytest.approx(0.319869, abs=5e-7)


@pytest.mark.parametrize(("stake", "edge"), [(1, F(1, 2)), (10, F(1, 20)), (50, F(3, 100))])
def test_the_edge_after_rounding(stake, edge):
    game = Paytable("coin", {"heads": 1, "tails": 1}, {"heads": {"heads": 0.94}})
    heads = odds(game, stake=stake, chip=1)["heads"]
    assert (heads.house_edge, heads.edge_before_rounding) == (edge, F(3, 100))


@pytest.fixture(autouse=True)
def _few_positions(monkeypatch):
    """A walk has no end of states, which would be followed to the limit."""
    monkeypatch.setattr(chains, "MAX_POSITIONS", 1000)


class Walk(Game):
    """A bet that steps up or down from 3, and wins at the top or loses at 0."""

    wagers = ("top",)
    start = 3

    def __init__(self, top=8, on_the_way=0):
        self.top, self.on_the_way = top, on_the_way

    def outcomes(self, state):
        return {UP: 2, DOWN: 3}

    def next_state(self, state, outcome):
        return state + (1 if outcome == UP else -1)

    def payoff(self, state, wager, outcome):
        ends = {self.top: Payoff(1), 0: Payoff(-1)}
        return ends.get(self.next_state(state, outcome), Payoff(self.on_the_way, wager))


@pytest.mark.parametrize("top", [4, 8, 300])
def test_any_game_whose_bets_stay_is_solved(top):
    assert odds(Walk(top))["top"].p_win == (F(3, 2) ** 3 - 1) / (F(3, 2) ** top - 1)


class Ladder(Walk):
    """Pays 1/2 for each of two steps up and 1 for the third. A step down loses the stake."""

    def payoff(self, state, wager, outcome):
        if outcome == DOWN:
            return Payoff(-1)
        return Payoff(1) if state == 5 else Payoff("1/2", wager)


def test_payments_on_the_way_add_up_and_are_each_rounded():
    top = odds(Ladder())["top"]
    assert {p.odds: p.probability * 125 for p in top.prizes} == {2: 8, 0: 12, F(-1, 2): 30}
    assert odds(Ladder(), stake=1, chip=1)["top"].house_edge == F(117 - 8, 125)


def test_a_bet_that_is_never_decided_is_refused():
    class Stuck(Walk):
        def next_state(self, state, outcome):
            return 0 if (state, outcome) == (3, DOWN) else 2

    with pytest.raises(InputError, match="for ever"):
        odds(Stuck())


def test_a_bet_with_no_end_of_positions_is_refused(monkeypatch):
    monkeypatch.setattr(chains, "MAX_POSITIONS", 200)
    with pytest.raises(InputError, match="more than 200 positions"):
        odds(Walk(top=None))


def test_json(cli):
    sheet = json.loads(cli("odds", "american-roulette", "--json").stdout)
    assert len(sheet["wagers"]) == 161
    red = sheet["wagers"]["red"]
    assert (red["house_edge"], red["p_win"], round(red["sd"], 6)) == ("1/19", 18 / 38, 0.998614)


def test_the_sheet_shows_the_edge_before_and_after_rounding(cli):
    shown = cli("odds", "craps", "--on", "place 6", "--stake", 5, "--chip", 1).stdout
    assert "place-6 1/11 9.091 1.515 90.909 45.455" in " ".join(shown.split())


@pytest.mark.parametrize("game", ["american-roulette", "craps", "sic-bo", "powerball", "dice"])
def test_sheets_fit_80_columns(cli, monkeypatch, game):
    monkeypatch.setenv("COLUMNS", "80")
    for command in (["odds", game, "--chip", 1], ["list", game]):
        done = cli(*command)
        assert done.returncode == 0
        assert max(map(len, done.stdout.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["odds", "crapps"], "did you mean 'craps'"),
        (["odds", "craps", "--on", "come-4"], "never takes a bet"),
        (["odds", "coin", "--stake", 2.5, "--chip", 1], "whole number of chips"),
        (["odds", "coin", "--stake", 0], "above zero"),
        (["odds", "dice", "--rule", "win_equal=1e307"], "1e300"),
        (["list", "--rule", "p=1"], "name the game"),
    ],
)
def test_bad_input(cli, arguments, words):
    assert_refused(cli(*arguments), words)


def test_list_shows_games_wagers_and_strategies(cli):
    found, shown = json.loads(cli("list", "--json").stdout), cli("list").stdout
    assert found["games"]["merry-seven"]["wagers"] == [str(n) for n in range(2, 13)]
    assert found["games"]["powerball"]["settings"] == {"jackpot": 20_000_000}
    assert found["strategies"]["martingale"]["arguments"] == ["on", "stake", "factor"]
    for word in ("chuck-a-luck", "french-roulette", "dont-pass", "martingale", "sides=4"):
        assert word in shown
    assert "six-line-31-32-33-34-35-36" in cli("list", "european-roulette").stdout


def test_the_prizes_are_squared_with_the_return_where_a_raise_can_be_lost(cli):
    # The prizes return 100.547%, and the bet 97.123%.
    assert "which takes 3.424 off" in " ".join(cli("odds", "casino-war").stdout.split())
    assert "first stake" not in cli("odds", "european-roulette").stdout
