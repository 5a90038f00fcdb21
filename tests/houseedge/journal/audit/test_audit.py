"""Forgeries whose numbering and checksum are in order, so that only the audit can object."""

import pytest

from houseedge import Bet, Strategy, backtest, replay, simulate
from tests.support import logs


@pytest.fixture
def log(tmp_path):
    return tmp_path / "run.jsonl"


def run(log, *arguments, **options):
    simulate(*arguments, **{"sessions": 3, "rounds": 20, "seed": 1, "log": log} | options)
    return logs.read(log)


def with_terms(records, **terms):
    players = {kind: old | terms for kind, old in records[0]["players"].items()}
    return logs.altered(records, 0, players=players)


def test_forging_alone_changes_nothing(log):
    records, before = run(log, "craps", "iron-cross"), log.read_bytes()
    assert logs.forge(log, records).read_bytes() == before


@pytest.mark.parametrize(
    ("terms", "event", "fields", "words"),
    [
        ({"table_max": 300}, "bet", {"stake": 400}, "table maximum of 300"),
        ({"table_min": 101}, "bet", {}, "table minimum of 101"),
        ({"rounds": 5}, "bet", {"round": 6}, "has ended (rounds)"),
        ({"rounds": 50}, "departure", {"reason": "rounds"}, "found 'rounds'"),
        ({"bankroll": 5}, "arrival", {}, "bankroll of 5"),
    ],
)
def test_play_must_keep_to_the_headers_terms(log, terms, event, fields, words):
    records = run(log, "american-roulette", "martingale", bankroll=10_000)
    line = logs.find(records, event, **fields) + 1
    logs.assert_bad_line(logs.forge(log, with_terms(records, **terms)), line, words)


@pytest.mark.parametrize(("limit", "balance"), [("stop_win", 10_100), ("stop_loss", 9_900)])
def test_no_bet_follows_a_stop(log, limit, balance):
    records = run(log, "coin", sessions=9)
    after_stop = logs.find(records, "balance", change=-100, balance=balance - 100)
    forged = logs.forge(log, with_terms(records, **{limit: 100}))
    logs.assert_bad_line(forged, after_stop, limit.replace("_", "-"))


def test_a_stake_needs_money_or_credit(log):
    records = run(log, "coin", stake=3, bankroll=2, credit=50, sessions=1)
    forged = logs.altered(with_terms(records, credit=0), 1, credit=0)
    logs.assert_bad_line(logs.forge(log, forged), 3, "means of 200")
    logs.assert_bad_line(logs.forge(log, logs.altered(records, 1, credit=None)), 2, "credit")


def test_payouts_follow_the_headers_odds_and_not_our_code(log):
    records = run(log, "coin")
    records[0]["tables"][0]["game"]["states"][0]["wagers"]["heads"]["pays"][0]["odds"] = "2/3"
    line = logs.find(records, "settlement", net=100) + 1
    logs.assert_bad_line(logs.forge(log, records), line, "net 66", "found 100")


def test_a_finite_bank_covers_every_bet(log):
    records = run(log, on="17", bank=35, sessions=1, rounds=1)
    assert replay(log).ok
    logs.assert_bad_line(logs.forge(log, logs.altered(records, 0, bank=3499)), 3, "could win 3500")


def test_craps_bets_keep_to_the_layout(log):
    records = run(log, "craps", "pass-with-odds")
    at = logs.find(records, "bet", wager="pass-odds")
    odds, balance = records[at], records[at + 1]
    for fields, words in [({"stake": 501}, "behind 'pass'"), ({"wager": "pass"}, "point is on")]:
        logs.assert_bad_line(logs.forge(log, logs.altered(records, at, **fields)), at + 1, words)
    pulled = odds | {"event": "take_down", "wager": "pass", "stake": 100}
    paid = balance | {"change": 100, "balance": balance["balance"] + odds["stake"] + 100}
    forged = logs.forge(log, [*records[:at], pulled, paid, *records[at:]])
    logs.assert_bad_line(forged, at + 1, "contract bet")


class Fussy(Strategy):
    def bet(self, view):
        return Bet("heads", 7.5)


@pytest.mark.parametrize("stake", [699, 800])
def test_an_adjustment_agrees_with_its_bet(log, stake):
    records = run(log, "coin", Fussy, table_max=7)
    at = logs.find(records, "adjustment")
    logs.assert_bad_line(logs.forge(log, logs.altered(records, at, stake=stake)), at + 1)


def test_a_session_is_not_counted_twice(log):
    header, *events, end = run(log, sessions=2)
    first = [event for event in events if event["session"] == 0]
    forged = logs.forge(log, [header, *events, *first, end])
    logs.assert_bad_line(forged, len(events) + 2, "new session")


def test_a_complete_log_leaves_nobody_seated(log):
    records = run(log, sessions=1)
    logs.assert_bad_line(logs.forge(log, records[:-2] + records[-1:]), len(records) - 1, "seated")


def test_without_a_seed_the_next_line_tells_a_bad_roll_from_a_bad_payout(log, tmp_path):
    (tmp_path / "spins.txt").write_text("1\n2\n3\n36\n")
    backtest(tmp_path / "spins.txt", game="european-roulette", log=log, sessions=10)
    records = logs.read(log)
    assert records[0]["seed"] is None
    for round, other in [(1, "2"), (2, "1"), (4, "0")]:
        roll = logs.find(records, "roll", round=round)
        logs.assert_bad_line(logs.write(log, logs.altered(records, roll, outcome=other)), roll + 1)
        flipped = logs.altered(records, roll + 1, net=-records[roll + 1]["net"])
        logs.assert_bad_line(logs.write(log, flipped), roll + 2)
    same_colour = logs.altered(records, logs.find(records, "roll"), outcome="3")
    logs.assert_bad_line(logs.write(log, same_colour), len(records), "checksum")


@pytest.mark.parametrize(
    "fields",
    [
        {"chip": "0"},
        {"chip": "1e999"},
        {"seed": -1},
        {"tables": [], "format": 1},
        {"stream": "other"},
    ],
)
def test_a_header_that_no_run_could_write_is_line_1(log, fields):
    found = replay(logs.forge(log, logs.altered(run(log, sessions=1), 0, **fields)))
    assert (found.ok, found.line, found.to_dict()["sessions"]) == (False, 1, 0)
