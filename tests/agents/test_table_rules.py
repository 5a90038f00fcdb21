"""The table's rules, on chosen spins. 1 is red and 2 is black."""

import pytest

from agents import events
from agents.rules import Ending
from games import Paytable
from houseedge import Bet, Leave, Martingale, Strategy, simulate
from houseedge.inputs.setups import read_setup
from tests.support.tables import of_kind, scripted

WIN, LOSE = 1, 2


def play(strategy, rolls, **options):
    return scripted("american-roulette", strategy, rolls, **{"chip": 1, **options})


def stakes(log):
    return [bet.stake for bet in of_kind(log, events.BetPlaced)]


class Always(Strategy):
    def __init__(self, *requests):
        self.requests = requests

    def bet(self, view):
        return self.requests


@pytest.mark.parametrize("on", ["even", "black"])
@pytest.mark.parametrize("zero", ["0", "00"])
def test_a_zero_is_neither_even_nor_black(on, zero):
    assert play("flat", [zero], on=on, stake=10)[0].net == -10


def test_odds_are_net():
    _, log = play("flat", [5], on="dozen-1", stake=5)
    assert of_kind(log, events.Departure)[0].balance == 110


def test_the_last_balance_on_record_includes_the_last_win():
    assert of_kind(play("flat", [WIN] * 3)[1], events.BalanceChange)[-1].balance == 103


def test_a_short_martingale_goes_all_in_and_never_below_zero():
    visit, log = play("martingale", [LOSE] * 9)
    assert stakes(log) == [1, 2, 4, 8, 16, 32, 37]
    assert min(change.balance for change in of_kind(log, events.BalanceChange)) == 0
    assert of_kind(log, events.Adjustment)[0].reason == "short of money"
    assert (visit.net, visit.rounds, visit.ending) == (-100, 7, Ending.RUIN)


@pytest.mark.parametrize(
    ("options", "expected", "ending"),
    [
        ({"bankroll": 10, "when_short": "stop"}, [1, 2, 4], Ending.SHORT),
        ({"bankroll": 10, "when_short": "restart"}, [1, 2, 4, 1, 2], Ending.RUIN),
        ({"bankroll": 10, "credit": 10}, [1, 2, 4, 8, 5], Ending.RUIN),
        ({"bankroll": 0, "credit": "unlimited"}, [1, 2, 4, 8, 16, 32], Ending.ROUNDS),
        ({"table_max": 5}, [1, 2, 4, 5, 5, 5], Ending.ROUNDS),
        ({"table_max": 5, "when_capped": "restart"}, [1, 2, 4, 1, 2, 4], Ending.ROUNDS),
        ({"table_max": 5, "when_capped": "stop"}, [1, 2, 4], Ending.CAPPED),
        ({"table_min": 3, "bankroll": 12}, [3, 6, 3], Ending.RUIN),
        ({"stop_loss": 7}, [1, 2, 4], Ending.STOP_LOSS),
    ],
)
def test_a_losing_martingale_under_each_rule(options, expected, ending):
    visit, log = play("martingale", [LOSE] * 6, **options)
    assert (stakes(log), visit.ending) == (expected, ending)


def test_a_stake_from_a_class_is_raised_to_the_minimum():
    visit, log = play(Always(Bet("red", 1)), [LOSE] * 6, table_min=3, bankroll=10)
    assert (stakes(log), visit.ending) == ([3, 3, 3], Ending.RUIN)


def test_stop_win_and_leaving():
    assert play("flat", [WIN] * 9, stop_win=2)[0][2:] == (2, 0, Ending.STOP_WIN)
    assert play(Always(Leave()), [WIN])[0] == (0, 0, 0, 0, Ending.LEFT)


def test_several_bets_go_through_in_order_and_share_a_wagers_maximum():
    bets = Always(Bet("red", 4), Bet("red", 4), Bet("odd", 0), Bet(1, 6), Bet("low", 1))
    visit, log = play(bets, [1], table_max=6, bankroll=10)
    assert stakes(log) == [4, 2, 4]
    assert [refusal.wager for refusal in of_kind(log, events.Refusal)] == ["low"]
    assert visit.net == 6 + 4 * 35


def test_a_reused_strategy_opens_at_its_base_stake():
    martingale = Martingale()
    play(martingale, [LOSE] * 3)
    assert stakes(play(martingale, [LOSE])[1]) == [1]


def test_a_wrapped_martingale_still_doubles():
    class Wrapper(Strategy):
        def __init__(self):
            self.inner = Martingale()

        def bet(self, view):
            return self.inner.bet(view)

        def update(self, result):
            self.inner.update(result)

    assert stakes(play(Wrapper(), [LOSE, LOSE, WIN])[1]) == [1, 2, 4]


@pytest.mark.parametrize(("stake", "edge"), [(1, 0.5), (10, 0.05), (50, 0.03)])
def test_rounding_to_the_chip_adds_to_the_edge(stake, edge):
    coin = Paytable("short coin", {"heads": 1, "tails": 1}, {"heads": {"heads": 0.94}})
    visit, _ = scripted(coin, "flat", ["heads", "tails"], chip=1, stake=stake)
    assert -visit.net / visit.staked == pytest.approx(edge)


def test_a_bank_refuses_a_bet_that_it_could_not_pay():
    visit, log = play("flat", [17], on=17, stake=10, bank=100)
    assert of_kind(log, events.Refusal)[0].reason == "the bank could not pay this bet"
    assert (visit.net, visit.staked) == (0, 0)


def test_a_bank_can_go_broke_and_pays_no_more_than_it_has():
    visit, log = play("flat", [WIN] * 5, bank=3)
    assert (visit.net, visit.ending) == (3, Ending.BANK_BROKE)
    assert len(of_kind(log, events.BankBroke)) == 1
    run = simulate(bank=3, sessions=100, seed=1)
    assert (run.engine, run.best_net) == ("agents", 3)


def test_the_rules_say_when_a_session_ends():
    rules = read_setup("coin", "flat", {"chip": 1, "rounds": 30}).rules
    assert rules.spendable(40) == 40
    assert (rules.ruined(-99), rules.ruined(-100)) == (False, True)
    assert [rules.ending(*now) for now in [(0, False, 29), (0, False, 30), (-100, False, 30)]] == [
        None,
        Ending.ROUNDS,
        Ending.RUIN,
    ]
    assert (rules.final(Ending.LEFT, 5), rules.final(Ending.LEFT, -100)) == (
        Ending.LEFT,
        Ending.RUIN,
    )
