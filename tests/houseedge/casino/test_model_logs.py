"""Whatever a model does is logged, replays to the same figures, and cannot be altered."""

import io
import json
from contextlib import suppress

import pytest
import structlog
from hypothesis import Phase, given, settings, strategies as st
from structlog.testing import capture_logs

from houseedge import (
    Bet,
    Croupier,
    InputError,
    Strategy,
    exact,
    query,
    replay,
    simulate,
    simulate_casino,
    write_report,
)
from tests.support import logs, models

NASTY = "</script><b>\x1b[31m'; DROP TABLE notes; --\n=1+1"


class Chatty(Strategy):
    def bet(self, view):
        view.log.bind(round=view.round).info(NASTY, session=NASTY)
        return Bet("heads", 1)

    def update(self, result):
        result.log.debug("have %d", result.balance)


def assert_replays(runs, log):
    found = replay(log)
    assert found.ok, found.problem
    assert found.house_net == pytest.approx(runs.house.mean_net * runs.sessions)
    sql = "SELECT kind, avg(net), avg(coalesce(paid, 0)), avg(rounds) FROM sessions"
    paid = "SELECT session, player, sum(amount) AS paid FROM transfers GROUP BY ALL"
    sql += f" LEFT JOIN ({paid}) USING (session, player) GROUP BY kind"
    rows = {kind: figures for kind, *figures in query(log, sql).rows}
    [(moves,)] = query(log, "SELECT count(*) FROM events WHERE event = 'move'").rows
    for name, summary in runs.players.items():
        again = found.players[name]
        for figure in ("mean_net", "mean_staked", "mean_rounds", "mean_drawdown", "endings"):
            assert getattr(again, figure) == getattr(summary, figure)
        *money, rounds = rows[name]
        assert money == pytest.approx([summary.mean_net, summary.mean_transfers])
        assert -1e-9 < rounds - summary.mean_rounds < 1 + moves / summary.sessions + 1e-9
    for visit in found.session(0).players.values():
        assert visit.balances[-1] == visit.final_balance or not visit.rounds
    return found


@pytest.mark.parametrize("model", models.ALL)
def test_a_models_log_replays_to_its_results(tmp_path, model):
    runs = simulate_casino(model, sessions=6, seed=1, log=(log := tmp_path / "a.jsonl"))
    assert_replays(runs, log)
    assert "Audit passed" in write_report(log, tmp_path / "a.html").read_text("utf-8")


ACTS = [
    lambda casino, player, n: casino.bank.transfer(player, n, "gift"),
    lambda casino, player, n: casino.bank.transfer(player, -n, "fee"),
    lambda casino, player, n: casino.bank.set_credit(player, n - 1),
    lambda casino, player, n: player.table.set_limits(n, n * 3),
    lambda casino, player, n: player.move_to(casino.tables[n % 2]),
    lambda casino, player, n: player.leave() if n > 6 else player.log.info("hello"),
    lambda casino, player, n: player.table.close() if n > 7 else casino.log.info("hello"),
    lambda casino, player, n: player.table.seat(
        "martingale", name=f"late {len(casino.players)}", kind="late", bankroll=9 * n, rounds=n
    ),
]
SCRIPTS = st.lists(
    st.tuples(
        st.sampled_from([0, 0.001, 15, 30, 30.001, 60, 200]),
        st.integers(0, len(ACTS) - 1),
        st.integers(0, 5),
        st.integers(1, 8),
    ),
    min_size=4,
    max_size=25,
)


@pytest.mark.slow
@settings(max_examples=30, phases=[Phase.generate])
@given(SCRIPTS, st.sampled_from(["craps", "european-roulette"]), st.sampled_from([None, 25]))
def test_any_meddling_at_any_moment_passes_the_audit(tmp_path_factory, script, game, reserve):
    def meddler(casino):
        for seconds, act, who, amount in script:
            yield casino.wait(seconds=seconds)
            players = list(casino.players.values())
            with suppress(InputError):
                ACTS[act](casino, players[who % len(players)], amount)

    def model(casino):
        casino.open_bank(reserve=reserve)
        for name, seconds in (("a", 30), ("b", 15)):
            table = casino.open_table(game, name=name, seats=2, betting_seconds=seconds)
            table.seat("martingale", name=name, bankroll=12, rounds=15, stop_win=9)
        casino.env.process(meddler(casino))

    log = tmp_path_factory.mktemp("meddled") / "a.jsonl"
    assert_replays(simulate_casino(model, sessions=3, seed=len(script), log=log), log)


def test_a_changed_transfer_is_caught(tmp_path):
    simulate_casino(models.evening, sessions=2, seed=1, log=(log := tmp_path / "a.jsonl"))
    records = logs.read(log)
    at = logs.find(records, "transfer", reason="comp")
    logs.assert_bad_line(logs.forge(log, logs.altered(records, at, amount=600)), at + 1)
    logs.assert_bad_line(logs.forge(log, records[:at] + records[at + 1 :]), at + 1)
    logs.assert_bad_line(logs.forge(log, logs.altered(records, at, amount=10**9)), at + 1)
    assert not replay(logs.write(log, logs.altered(records, at, reason="bribe"))).ok


def test_the_audit_catches_a_croupier_who_pays_wrongly(tmp_path):
    class Skimmer(Croupier):
        def payout(self, player, bet):
            return bet.net - 1 if bet.net > 0 else bet.net

    def model(casino):
        casino.open_table("coin", croupier=Skimmer).seat(stake=5, rounds=20)

    runs = simulate_casino(model, sessions=1, seed=1, log=(log := tmp_path / "a.jsonl"))
    logs.assert_bad_line(log, logs.find(logs.read(log), "settlement", net=400) + 1)
    assert "audit" in write_report(runs, tmp_path / "a.html").read_text("utf-8")


def test_chosen_rolls_are_not_held_to_the_seed_and_the_replay_says_so(tmp_path):
    simulate_casino(models.fixed, sessions=2, seed=1, log=(log := tmp_path / "a.jsonl"))
    found, records = replay(log), logs.read(log)
    assert (found.ok, found.fully_audited, found.house_net) == (True, False, -2 * 4 * 35)
    assert "roupier" in found.warnings[0]
    at = logs.find(records, "chosen_rolls")
    logs.assert_bad_line(logs.forge(log, records[:at] + records[at + 1 :]), at + 1)


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.jsonl.zst"])
@pytest.mark.parametrize("workers", [1, 2])
def test_a_note_in_a_log_stays_text(cli, tmp_path, name, workers):
    log = tmp_path / name
    simulate("coin", Chatty(), sessions=3, rounds=2, seed=1, log=log, workers=workers)
    assert replay(log).ok
    [(text, fields), *_] = query(log, "SELECT text, fields FROM notes ORDER BY seq").rows
    assert (text, json.loads(fields)) == (NASTY, {"round": 1, "session": NASTY})
    for shown in (cli("replay", name, "--session", 0), cli("query", name, "FROM notes")):
        assert "DROP" in shown.stdout
        assert "\x1b" not in shown.stdout
    page = write_report(log, tmp_path / "a.html").read_text("utf-8")
    assert "DROP" in page
    assert "</script><b>" not in page


def test_notes_cost_neither_the_compiled_engine_nor_the_exact_answer():
    assert simulate("coin", Chatty(), sessions=50, rounds=3, engine="table").engine == "table"
    assert exact("coin", Chatty(), rounds=3).p_ahead == 0.5


def test_a_logger_gets_every_event_of_the_log(tmp_path):
    with capture_logs() as seen:
        logger = structlog.get_logger().bind(study="mine")
        simulate("coin", Chatty(), sessions=2, rounds=3, log=tmp_path / "a.jsonl", logger=logger)
    assert [e["event"] for e in seen] == [r["event"] for r in logs.read(tmp_path / "a.jsonl")[1:-1]]
    bet = next(event for event in seen if event["event"] == "bet")
    expected = {"study": "mine", "session": 0, "round": 1, "wager": "heads", "stake": 1}
    assert expected.items() <= bet.items()
    note = next(event for event in seen if event["event"] == "note")
    assert (note["text"], note["session"], note["session_"]) == (NASTY, 0, NASTY)


def test_the_file_is_whole_whatever_the_application_configures(tmp_path):
    def spoil(logger, method, event):
        event.clear()
        raise structlog.DropEvent

    options = {"sessions": 3, "seed": 1}
    simulate_casino(models.evening, log=tmp_path / "a.jsonl", **options)
    structlog.configure(processors=[spoil])
    try:
        logger = structlog.get_logger()
        simulate_casino(models.evening, log=tmp_path / "b.jsonl", logger=logger, **options)
    finally:
        structlog.reset_defaults()
    assert (tmp_path / "a.jsonl").read_bytes() == (tmp_path / "b.jsonl").read_bytes()


@pytest.mark.parametrize("strategy", ["flat", Chatty()])
def test_a_log_may_be_a_stream(tmp_path, strategy):
    run = simulate("coin", strategy, sessions=3, rounds=2, seed=1, log=(stream := io.StringIO()))
    (tmp_path / "a.jsonl").write_bytes(stream.getvalue().encode())
    found = replay(tmp_path / "a.jsonl")
    assert (found.ok, found.summary.mean_net) == (True, run.mean_net)


def test_watch_prints_the_events_as_text(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from houseedge import Bet, Strategy\n"
        "class Mine(Strategy):\n"
        "    def bet(self, view):\n"
        f"        view.log.info({NASTY!r}, **{{{NASTY!r}: 1}})\n"
        "        return Bet('red', 3)\n"
    )
    done = cli(*"simulate --strategy mine.py:Mine --sessions 1 --rounds 1 --watch".split())
    shown = done.stdout + done.stderr
    assert all(words in shown for words in ("arrival", "stake=3", "DROP", "departure"))
    assert "\x1b" not in shown
