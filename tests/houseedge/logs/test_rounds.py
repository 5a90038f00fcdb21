"""The views that follow a player round by round, against a plain walk, the audit and the run."""

import json
from collections import Counter
from fractions import Fraction
from itertools import accumulate, groupby
from pathlib import Path

import pytest

from games import Blackjack, Paytable
from houseedge import Bet, InputError, Strategy, query, replay, simulate, simulate_casino
from tests.support import golden, logs

GOLDEN = Path(__file__).parents[2] / "golden"
RELEASED = [
    *("format-1.jsonl", "format-1-floor.jsonl.gz", "format-2.jsonl", "format-2-cards.jsonl"),
    *("format-3.jsonl", "release-1/floor.jsonl.zst", "release-2/moves.jsonl.zst"),
    *("release-2/transfers.jsonl", "release-2/blackjack.jsonl.gz", "release-2/floor.jsonl.zst"),
]


def lines_of(log):
    for line in map(json.loads, golden.unpacked(log).splitlines()):
        yield from lines_of(log.parent / line["file"]) if line["event"] == "part" else [line]


def streaks(nets):
    """Each is the length of the last run of one sign, once the zeros are struck out."""
    for end in range(1, len(nets) + 1):
        runs = [list(run) for _, run in groupby(1 if n > 0 else -1 for n in nets[:end] if n)]
        yield sum(runs[-1]) if runs else 0


def check_against_the_events(log):
    lines, found = list(lines_of(log)), replay(log)
    chip, nets, staked, paid = Fraction(lines[0]["chip"]), Counter(), Counter(), Counter()
    for line in lines:
        who = line.get("session"), line.get("player")
        if line["event"] == "settlement":
            nets[*who, line["table"], line["round"]] += line["net"] * chip
        elif line["event"] in ("bet", "take_down"):
            staked[who] += line["stake"] * chip * (1 if line["event"] == "bet" else -1)
        elif line["event"] == "transfer":
            paid[who] += line["amount"] * chip
    answer = query(log, "FROM rounds")
    rows = [dict(zip(answer.columns, row, strict=True)) for row in answer]
    sql = "SELECT session, player, bankroll, final_balance, staked, rounds, drawdown FROM sessions"
    visits = query(log, sql).rows
    told = {s.number: s.players for s in found.sessions(found.session_numbers)}
    assert len(visits) == sum(map(len, told.values()))
    for session, player, bankroll, final, total, count, worst in visits:
        who, audited = (session, player), told[session][player]
        own = [row for row in rows if (row["session"], row["player"]) == who]
        won = [nets.pop((*who, row["table_number"], row["round"]), 0) for row in own]
        path = list(accumulate(won, initial=0))
        falls = [max(path[: n + 1]) - path[n] for n in range(1, len(path))]
        assert [row["net"] for row in own] == won
        assert [row["drawdown"] for row in own] == falls
        assert [row["streak"] for row in own] == list(streaks(won))
        assert worst == max(falls, default=0) == audited.drawdown
        assert count == len(own) == audited.rounds
        assert total == staked[who] == sum(row["staked"] for row in own)
        assert final == Fraction(bankroll) + path[-1] + paid[who] == audited.final_balance
        assert [row["balance"] for row in own] == list(audited.balances[1:])
    assert not nets


@pytest.mark.parametrize("name", RELEASED)
def test_released_logs(name):
    check_against_the_events(GOLDEN / name)


class Fickle(Strategy):
    """Sits out every third round."""

    def bet(self, view):
        return Bet("banker", view.round) if view.round % 3 else None


@pytest.mark.parametrize(
    ("game", "strategy", "options"),
    [
        ("craps", "pass-with-odds", {}),
        ("craps", "iron-cross", {"bank": 60}),
        ("baccarat", Fickle, {}),
        ("five-reel-slot", "flat", {}),
    ],
)
def test_drawdowns_are_the_runs(tmp_path, game, strategy, options):
    log = tmp_path / "run.jsonl"
    run = simulate(game, strategy, rounds=25, sessions=4, seed=5, log=log, **options)
    check_against_the_events(log)
    drawdowns = [drawdown for (drawdown,) in query(log, "SELECT drawdown FROM sessions")]
    assert drawdowns == [run.session(number).drawdown for number in range(4)]
    assert float(max(drawdowns)) == run.worst_drawdown


def test_a_push_leaves_a_streak_and_a_transfer_leaves_a_drawdown(tmp_path):
    game = Paytable("level", {"up": 1, "level": 1, "down": 1}, {"up": {"up": 1, "level": 0}})
    log = tmp_path / "run.jsonl"
    rolls = ["level", "up", "down", "level", "down", "up"]

    def rebate(casino, guest):
        yield guest.left
        casino.bank.transfer(guest, 7, reason="rebate")

    def model(casino):
        ann = casino.open_table(game, rolls=rolls).seat("flat", bankroll=10, rounds=6)
        casino.env.process(rebate(casino, ann))

    simulate_casino(model, sessions=1, seed=1, log=log)
    assert query(log, "SELECT streak, drawdown, balance, transferred FROM rounds").rows == [
        *[(0, 0, 10, 0), (1, 0, 11, 0), (-1, 1, 10, 0)],
        *[(-1, 1, 10, 0), (-2, 2, 9, 0), (1, 1, 17, 7)],
    ]


def test_amounts_past_64_bits(tmp_path):
    log, never = tmp_path / "run.jsonl", Paytable("never", {"no": 1}, {"yes": {}})
    simulate(never, "martingale", rounds=200, credit="unlimited", sessions=1, seed=1, log=log)
    sql = "SELECT staked, balance, drawdown, streak FROM rounds WHERE round = 90"
    assert query(log, sql).rows == [(2**89, 101 - 2**90, 2**90 - 1, -90)]
    assert query(log, "SELECT min(streak) FROM rounds").rows == [(-200,)]
    with pytest.raises(InputError, match="38 digits"):
        query(log, "SELECT max(drawdown) FROM rounds")


@pytest.mark.parametrize("rules", [{}, {"other_players": 2, "surrender": "late"}])
def test_each_player_at_blackjack_has_the_result_that_their_strategy_was_told(tmp_path, rules):
    told = {"ann": [], "bob": [], "cy": []}

    class Telling(Strategy):
        def __init__(self, who):
            self.who = who

        def bet(self, view):
            self.sits_out = self.who == "ann" and view.round % 5 == 0
            return None if self.sits_out else Bet("hand", 1)

        def update(self, result):
            if not self.sits_out:
                told[self.who].append(result.outcome.name)

    def model(casino):
        table = casino.open_table(Blackjack(**rules))
        for name in told:
            table.seat(Telling(name), name=name, rounds=60)

    simulate_casino(model, sessions=1, seed=1, log=(log := tmp_path / "run.jsonl"))
    sql = "SELECT player, list(outcome ORDER BY round) FROM rounds WHERE outcome NOTNULL GROUP BY 1"
    assert dict(query(log, sql).rows) == told
    assert {"blackjack", "push", "win 2", "lose"} <= {*told["bob"], *told["cy"]}

    records = logs.read(log)
    records[logs.find(records, "card", round=2)]["card"] = "?"
    logs.write(log, records)
    assert query(log, "SELECT count(outcome) FROM rounds WHERE round = 2").rows == [(1,)]


def test_a_round_that_the_log_cuts_short_has_no_row(tmp_path):
    simulate("coin", rounds=5, sessions=1, seed=1, log=(log := tmp_path / "run.jsonl"))
    records = logs.read(log)
    settlement = logs.find(records, "settlement", round=3)
    for kept, rounds in [(settlement, 2), (settlement + 1, 3)]:
        logs.write(log, records[:kept])
        assert query(log, "SELECT count(*) FROM rounds").rows == [(rounds,)]
        assert query(log, "SELECT staked, drawdown FROM sessions").rows == [(3, None)]


@pytest.mark.parametrize("name", ["format-1.jsonl", "format-2.jsonl", "format-2-cards.jsonl"])
def test_each_change_of_balance_has_its_cause(name):
    lines = list(lines_of(GOLDEN / name))
    words = {"bet": "stake", "action": "stake", "settlement": "payout", "take_down": "take-down"}
    before = [lines[line["seq"] - 1]["event"] for line in lines if line["event"] == "balance"]
    causes = query(GOLDEN / name, "SELECT cause FROM balances").rows
    assert causes == [(words.get(event, event),) for event in before]


@pytest.mark.parametrize(
    "sql",
    [
        'SELECT count(*) FROM main."ROUNDS"',
        "SELECT count(*) FROM query_table('rounds')",
        "CREATE VIEW v AS FROM rounds; SELECT count(*) FROM v",
        "SELECT sum(rounds) FROM sessions",
        "SELECT count(rounds.net) FROM sessions JOIN rounds USING (session, player)",
    ],
)
def test_a_view_is_filled_however_it_is_named(sql):
    assert query(GOLDEN / "format-1.jsonl", sql).rows == [(20,)]


@pytest.mark.parametrize("what", ["count(*)", "net"])
def test_a_view_that_was_not_filled_is_never_taken_for_empty(what):
    with pytest.raises(InputError, match="name of each view"):
        query(GOLDEN / "format-1.jsonl", f"SELECT {what} FROM query_table('rou' || 'nds')")
