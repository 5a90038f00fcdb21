import json
from fractions import Fraction
from pathlib import Path

import pytest
from scipy.stats import binom

import houseedge
from houseedge import Bet, HouseEdgeError, InputError, Strategy, backtest
from tests.support.tables import assert_refused, assert_share

WHEEL = "european-roulette"
EXAMPLE = Path(__file__).parents[3] / "examples" / "evening.csv"


def test_a_martingale_worked_by_hand():
    result = backtest([2, 0, 1, "00", 3], strategy="martingale", sessions=0)
    assert result.balances == (100, 99, 97, 101, 100, 102)
    assert (result.net, result.staked, result.drawdown, result.rank) == (2, 10, 3, None)


def test_it_runs_to_the_end_unless_a_rule_stops_it():
    def rounds(**options):
        result = backtest([1] * 150, WHEEL, sessions=0, **options)
        return result.rounds, result.ending

    assert rounds() == rounds(rounds=500) == (150, "rounds")
    assert rounds(rounds="unlimited", credit="unlimited") == (150, "rounds")
    assert rounds(rounds=7) == (7, "rounds")
    assert rounds(stop_win=20) == (20, "stop-win")
    assert rounds(on="black", bankroll=3) == (3, "ruin")


def test_amounts_stay_exact():
    assert backtest([2] * 70, WHEEL, "martingale", credit="unlimited", sessions=0).net == 1 - 2**70
    assert backtest([1], WHEEL, stake=0.29, sessions=0).net == Fraction(29, 100)


def test_the_rank_follows_the_binomial():
    result = backtest([*"HHTHHTHHTH"], "coin", sessions=2000, seed=1, engine="loop")
    assert_share(result.rank.p_worse, binom.cdf(6, 10, 0.5), 2000)
    assert_share(result.rank.p_same, binom.pmf(7, 10, 0.5), 2000)
    assert_share(result.rank.p_better, binom.sf(7, 10, 0.5), 2000)
    assert list(result.plot_paths(sessions=2).lines[-1].get_ydata()) == list(result.balances)


def test_long_histories_get_fewer_slow_sessions(monkeypatch):
    monkeypatch.setitem(houseedge.history.backtesting._ROUNDS_TO_SPEND, "loop", 3000)
    assert backtest([1, 2] * 5, engine="loop", seed=1).simulated.sessions == 300


def test_a_bet_left_standing_is_handed_back():
    result = backtest([(3, 4), (2, 2), (1, 5)], "craps", sessions=0)
    assert (result.net, result.staked, result.rounds) == (1, 1, 3)
    assert "bets of 1 still stood" in result.warnings[0]


def test_totals_play_all_that_does_not_need_faces(tmp_path):
    throws = [(2, 2), (4, 4), (1, 3), (6, 6), (5, 4), (3, 3), (3, 4)]
    for strategy in ("pass-with-odds", "iron-cross", "martingale"):
        by_faces = backtest(throws, "craps", strategy, sessions=0)
        by_totals = backtest(map(sum, throws), "craps", strategy, sessions=0)
        assert by_faces.balances == by_totals.balances
        assert len(set(by_faces.balances)) > 1


class Doubles(Strategy):
    def bet(self, view):
        return Bet("field", 1)

    def update(self, result):
        self.double = len(set(result.outcome.faces)) == 1


def test_totals_refuse_what_needs_faces():
    with pytest.raises(HouseEdgeError, match=r"hard-8 depends on the faces.*only totals"):
        backtest([8, 7], "craps", on="hard-8")
    with pytest.raises(HouseEdgeError, match=r"reads the faces.*only totals"):
        backtest([8, 7], "craps", Doubles)


@pytest.mark.parametrize(
    ("history", "game"),
    [
        ([2, 0, 1], WHEEL),
        ([*"BGR"], WHEEL),
        ([(3, 4), (2, 2), (1, 5)], "craps"),
        ([7, 4, 4, 8], "craps"),
    ],
)
def test_the_log_passes_its_audit(cli, history, game):
    result = backtest(history, game, "martingale", sessions=0, log="b.jsonl")
    told = json.loads(cli("replay", "b.jsonl", "--json").stdout)
    assert (told["ok"], told["seed"], told["mean_net"]) == (True, None, result.net)
    with pytest.raises(InputError, match="already exists"):
        backtest(history, game, log="b.jsonl")


def test_the_command(cli):
    reds = EXAMPLE.read_text().count(",red")
    arguments = ["backtest", EXAMPLE, "--game", WHEEL, "--sessions", 50, "--engine", "loop"]
    done = cli(*arguments, "--json")
    told = json.loads(done.stdout)
    assert (told["rounds"], told["net"]) == (300, 2 * reds - 300)
    assert (told["final_balance"], told["simulated"]["sessions"]) == (2 * reds - 200, 50)
    assert "likely fault: line 203" in done.stderr
    assert "the end of the history" in cli(*arguments).stdout
    assert_refused(cli(*arguments, "--rounds", "many"), "rounds must be")
    assert_refused(cli(*arguments, "--column", "time"), "line 3", "not on the wheel")
    assert_refused(cli(*arguments, "--dice", "faces"), "leave out --dice")


class SameAgain(Strategy):
    last = "black"

    def __init__(self, reads="color"):
        self.reads = reads

    def bet(self, view):
        return Bet(self.last, 1) if self.last != "green" else None

    def update(self, result):
        self.last = getattr(result.outcome, self.reads)


@pytest.mark.parametrize(
    ("game", "rule"),
    [(WHEEL, {}), ("french-roulette", {}), ("french-roulette", {"en_prison": True})],
)
def test_colours_play_all_that_does_not_need_numbers(game, rule):
    spins, colours = [2, 1, 0, 3, 5, 4], ["black", "red", "green", "red", "red", "black"]
    for strategy in ("martingale", SameAgain(), houseedge.Flat(0)):
        by_numbers = backtest(spins, game, strategy, rule=rule, sessions=0)
        assert (
            backtest(colours, game, strategy, rule=rule, sessions=0).balances == by_numbers.balances
        )


def test_colours_refuse_what_needs_numbers():
    for wager in ("odd", 17, 0):
        with pytest.raises(HouseEdgeError, match=r"depends on the number.*only colours"):
            backtest(["red", "green"], on=wager)
    with pytest.raises(HouseEdgeError, match=r"reads the number.*only colours"):
        backtest(["red", "green"], strategy=SameAgain("dozen"))


def test_dates_put_the_oldest_result_first(cli):
    Path("h.csv").write_text("2024-05-03,1\n2024-05-02,2\n2024-05-01,4\n")
    arguments = ["backtest", "h.csv", "--strategy", "martingale", "--sessions", 0, "--json"]
    assert json.loads(cli(*arguments).stdout)["net"] == -1 - 2 + 4
    assert json.loads(cli(*arguments, "--as-listed").stdout)["net"] == 1 - 1 - 2
    assert_refused(cli(*arguments, "--as-listed", "--reverse"), "opposite orders")


def test_signs_and_columns_on_the_command_line(cli):
    Path("h.csv").write_text("a,b,c\n37,0,5\n37,37,5\n")
    arguments = ["backtest", "h.csv", "--on", "00", "--sessions", 0, "--column", "a", "--column", 2]
    assert json.loads(cli(*arguments, "--outcome", "37=00", "--json").stdout)["net"] == 3 * 35 - 1
    assert_refused(cli(*arguments, "--outcome", "37"), "1=heads")
    assert_refused(cli(*arguments, "--outcome", "37=0", "--outcome", "37=00"), "each sign once")
