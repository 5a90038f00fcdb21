"""SQL over logs: the views agree with replay, amounts stay exact, and text stays text."""

import csv
import gc
import json
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import duckdb
import pytest

from games import Paytable
from houseedge import InputError, compare, query, replay, simulate, simulate_floor
from tests.support import logs
from tests.support.tables import assert_refused

NEVER = Paytable("never", {"no": 1}, {"yes": {}})
NAMES = ["<script>alert(1)</script>", "=1+1", "[red]x", "'); DROP VIEW bets; --", "a\x1b[2Jé"]


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("logs") / "run.jsonl"
    simulate("coin", "martingale", rounds=10, sessions=5, seed=1, log=path)
    return path


def doubling(path, rounds, stake=1):
    """A log whose stakes are 1, 2, 4 and so on, all lost."""
    options = {"credit": "unlimited", "sessions": 1, "seed": 1, "log": path}
    simulate(NEVER, "martingale", rounds=rounds, stake=stake, **options)
    return path


@pytest.mark.parametrize(
    ("game", "strategy", "chip"),
    [("craps", "iron-cross", 0.01), ("french-roulette", "martingale", 0.25), ("dice", "flat", 5)],
)
def test_the_views_agree_with_the_run(tmp_path, game, strategy, chip):
    log = tmp_path / "run.jsonl.zst"
    run = simulate(game, strategy, chip=chip, rounds=30, sessions=8, seed=2, log=log)
    sql = """
        SELECT session, s.net, final_balance, staked, rounds, ending,
            (SELECT sum(net) FROM bets b WHERE b.session = s.session),
            (SELECT sum(stake) FROM bets b WHERE b.session = s.session),
            (SELECT arg_max(balance, seq) FROM balances b WHERE b.session = s.session),
            (SELECT count(*) FROM rolls r WHERE r.session = s.session)
        FROM sessions s ORDER BY session"""
    assert query(log, sql).rows == [
        (
            *(s.number, s.net, s.final_balance, s.staked, s.rounds, s.ending),
            *(s.net, s.staked, s.final_balance, s.rounds),
        )
        for s in map(run.session, range(8))
    ]


def test_a_floors_visits_and_lobby_can_be_queried(tmp_path):
    log = tmp_path / "floor.jsonl"
    simulate_floor(logs.FLOOR, sessions=2, seed=3, log=log)
    told = replay(log).session(1).players
    rows = query(log, "SELECT player, net, staked FROM sessions WHERE session = 1").rows
    assert rows == [(name, visit.net, visit.staked) for name, visit in told.items()]
    lost = sum(record["event"] == "lost" for record in logs.read(log))
    assert query(log, "SELECT count(reason) FROM events WHERE event = 'lost'").rows == [(lost,)]


def test_the_schema_is_declared(log):
    columns = query(log, "DESCRIBE bets").rows
    assert [row[:2] for row in columns[-2:]] == [(n, "DECIMAL(38,2)") for n in ("stake", "net")]
    assert query(log, "SELECT count(reserve) FROM events").rows == [(0,)]


def test_amounts_past_64_bits_stay_exact_in_every_export(tmp_path):
    sql = (
        "SELECT sum(net) AS lost, sum(stake::HUGEINT) AS whole, sum(stake) + 0.01 AS odd FROM bets"
    )
    answer, total = query(doubling(tmp_path / "a.jsonl", 80), sql), 2**80 - 1
    odd = Decimal(f"{total}.01")
    assert answer.rows == [(-total, total, odd)]
    assert json.loads(json.dumps(answer.to_dict()))["rows"] == [[-total, total, str(odd)]]
    assert answer.to_frame().iloc[0].tolist() == [-total, total, odd]
    answer.to_csv(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().split()[1] == f"-{total}.00,{total},{odd}"
    answer.to_parquet(tmp_path / "a.parquet")
    assert duckdb.read_parquet(str(tmp_path / "a.parquet")).fetchall() == answer.rows


def test_amounts_past_38_digits_are_refused_only_where_used(tmp_path):
    log = doubling(tmp_path / "a.jsonl", 200)
    assert query(log, "SELECT count(*) FROM bets").rows == [(200,)]
    assert query(log, "SELECT max(stake) FROM bets WHERE round <= 100").rows == [(2**99,)]
    for sql in ("SELECT sum(net) FROM bets", "FROM sessions", "SELECT max(stake) FROM events"):
        with pytest.raises(InputError, match="38 digits"):
            query(log, sql)


def test_a_sum_that_overflows_is_refused(tmp_path):
    log = doubling(tmp_path / "a.jsonl", 1, stake=9 * 10**35)
    with pytest.raises(InputError, match="38 digits"):
        query(log, "SELECT sum(stake + range) FROM bets, range(4)")


def test_a_chip_that_is_no_decimal_is_exact_in_chips_and_a_float_in_credits(tmp_path):
    log = tmp_path / "a.jsonl"
    simulate(NEVER, chip=Fraction(1, 3), rounds=4, sessions=1, seed=1, log=log)
    assert query(log, "SELECT sum(net) FROM events").rows == [(-12,)]
    assert query(log, "SELECT sum(net) FROM bets").rows == [(-4,)]


def test_a_frame_has_floats_for_ordinary_amounts(log):
    frame = query(log, "SELECT player, net, round, round FROM bets").to_frame()
    assert list(frame) == ["player", "net", "round", "round"]
    assert (frame["net"].dtype, len(frame)) == ("float64", 50)
    assert list(query(log, "SELECT net FROM bets WHERE false").to_frame()) == ["net"]


def test_names_stay_text(cli, tmp_path):
    log = tmp_path / "it's [a] *.jsonl"
    game = Paytable("[bold]=2+2", {"@win": 1, "no": 1}, {"+w": {"@win": 1}})
    compare(game, dict.fromkeys(NAMES, "flat"), rounds=2, sessions=1, seed=1, log=log)
    sql = "SELECT player FROM sessions"
    assert query(log, sql).rows == [(name,) for name in NAMES]
    assert cli("query", log, sql, "--csv", "a.csv").returncode == 0
    with (tmp_path / "a.csv").open(encoding="utf-8") as file:
        assert [row[0] for row in csv.reader(file)][1:4] == [NAMES[0], "'=1+1", "[red]x"]
    for arguments in (["query", log, sql], ["replay", log], ["replay", log, "--session", 0]):
        shown = cli(*arguments).stdout
        assert all(name in shown for name in NAMES[:3])
        assert "\x1b" not in shown
    assert "[bold]=2+2" in cli("replay", log).stdout


def test_a_query_touches_no_other_file_and_loads_nothing(log, tmp_path):
    (tmp_path / "mine.csv").write_text("a\n1\n")
    for sql in (f"FROM '{tmp_path}/mine.csv'", f"COPY bets TO '{tmp_path}/mine.csv'"):
        with pytest.raises(InputError, match="no other file"):
            query(log, sql)
    assert (tmp_path / "mine.csv").read_text() == "a\n1\n"
    names = "'autoinstall_known_extensions', 'autoload_known_extensions', 'enable_external_access'"
    settings = query(log, f"SELECT value FROM duckdb_settings() WHERE name IN ({names})")
    assert settings.rows == [("false",)] * 3
    with pytest.raises(InputError, match="locked"):
        query(log, "SET autoload_known_extensions = true")


@pytest.mark.parametrize("ending", [";", "; -- a note", " -- a note", ";;\n"])
def test_sql_may_end_as_people_end_it(log, ending):
    sql = f"CREATE VIEW é AS FROM bets; SELECT count(*), ';' FROM é{ending}"
    assert query(log, sql).rows == [(50, ";")]


def test_an_answer_clears_up_after_itself(log):
    answer = query(log, "FROM bets")
    folder = answer._database.folder
    assert folder.exists()
    del answer
    gc.collect()
    assert not folder.exists()


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("SELEC 1", "syntax error"),
        ("FROM bet", "the views are bets"),
        ("SELECT steak FROM bets", "stake"),
        ("", "no rows"),
    ],
)
def test_bad_sql_is_one_line(cli, log, sql, words):
    assert_refused(cli("query", log, sql), words)


def test_the_command_prints_exports_and_keeps_files(cli, log, tmp_path):
    sql = "SELECT count(*) AS n, sum(stake) > 0 AS some FROM bets"
    assert cli("query", log, sql).stdout.split()[-2:] == ["50", "True"]
    assert json.loads(cli("query", log, sql, "--json").stdout)["rows"] == [[50, True]]
    assert "first 1,000 of 1,001" in cli("query", log, "FROM range(1001)").stdout
    assert cli("query", log, sql, "--parquet", "a.parquet").returncode == 0
    assert_refused(cli("query", log, sql, "--parquet", "a.parquet"), "--overwrite")


def test_a_damaged_log_is_queried_up_to_the_damage(cli, log, tmp_path):
    records = logs.read(log)
    at = logs.find(records, "arrival", session=2)
    for kept, sessions in [(records[:at] + records[at + 1 :], 2), (records[1:], 0)]:
        logs.write(tmp_path / "a.jsonl", kept)
        done = cli("query", "a.jsonl", "SELECT count(*) FROM sessions", "--json")
        assert (done.returncode, json.loads(done.stdout)["rows"]) == (1, [[sessions]])
        assert f"line {at + 1 if sessions else 1}:" in done.stderr


@pytest.fixture(scope="module", params=[1, 0.01])
def two_losses(request, tmp_path_factory):
    """A log of bets that lose 6 chips and 1, and the chip."""
    path, chip = tmp_path_factory.mktemp("logs") / "run.jsonl", request.param
    players = {"a": f"flat(stake={6 * chip})", "b": f"flat(stake={chip})"}
    compare(NEVER, players, chip=chip, rounds=1, sessions=1, seed=1, log=path)
    return path, chip


@pytest.mark.parametrize(
    ("sql", "chips"),
    [
        ("SELECT median(net) FROM bets", -3.5),
        ("SELECT 'é', -(\"MEDIAN\" /* ( */ (-(net) -- ,\n)) FROM bets", -3.5),
        ("SELECT main.median(DISTINCT net ORDER BY net) FILTER (net < 0) FROM bets", -3.5),
        ("SELECT median(coalesce(net, 0)) OVER () FROM bets", -3.5),
        ("SELECT median(COLUMNS('net')) FROM sessions", -3.5),
        ("SELECT net.median() FROM bets", -3.5),
        ("SELECT quantile_cont(net, 0.25) FROM bets", -4.75),
        ("SELECT quantile_cont(b.net, [0.5, 0.25])[2] FROM bets b", -4.75),
        ("SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY net DESC) FROM bets", -2.25),
        ("SELECT quantile_cont(0.25 ORDER BY net) FROM bets", -4.75),
        ("SELECT approx_quantile(net, 0.5) FROM bets", -3.5),
        ("SELECT mad(net) FROM bets", 2.5),
        ("SELECT list_median(list(net)) FROM bets", -3.5),
        ("SELECT list(net).list_mad() FROM bets", 2.5),
        ("SELECT list_aggregate(list(net), 'median') FROM bets", -3.5),
        ("SELECT median(net - (SELECT median(stake) FROM bets)) FROM bets", -7),
        ("WITH median(m) AS (SELECT median(net) FROM bets) FROM median", -3.5),
        ("CREATE VIEW v AS SELECT median(net) FROM bets; FROM v", -3.5),
        ("PIVOT (SELECT wager, net FROM bets) ON wager USING median(net)", -3.5),
    ],
)
def test_a_median_is_not_rounded_to_the_chip(two_losses, sql, chips):
    log, chip = two_losses
    answer = query(log, sql)
    assert answer.rows[0][-1] == pytest.approx(chips * chip, rel=1e-12)
    assert "houseedge" not in repr(answer)


def test_all_else_in_a_query_with_a_median_stays_as_it_is(two_losses, tmp_path):
    log, chip = two_losses
    sql = """SELECT median(net), sum(net), list_aggr(list(net), 'sum'), quantile_disc(net, 0),
        median(player), median(NULL), 'median(net)' FROM bets"""
    answer, unit = query(log, sql), Decimal(str(chip))
    assert answer.rows[0][1:] == (-7 * unit, -7 * unit, -6 * unit, "a", None, "median(net)")
    answer.to_parquet(tmp_path / "a.parquet")
    stored = duckdb.read_parquet(str(tmp_path / "a.parquet"))
    assert answer.columns[0] == stored.columns[0] == "median(net)"


def test_bets_can_be_grouped_by_their_tables_names(tmp_path):
    log, odd = tmp_path / "floor.jsonl", "'); DROP VIEW bets; --é"
    tables = {odd: {"game": "coin", "seats": 2}, "wheel": {"game": "european-roulette", "seats": 2}}
    players = {"guest": {"arrivals": 20, "stay_minutes": 10}}
    floor = {"hours": 1, "tables": tables, "players": players}
    run = simulate_floor(floor, sessions=1, seed=1, log=log)
    sql = """SELECT name, game, sum(stake), -sum(net)
        FROM bets JOIN tables USING (table_number) GROUP BY ALL ORDER BY name"""
    assert query(log, sql).rows == [
        (f"{name} #1", tables[name]["game"], pit.mean_staked, pit.mean_win)
        for name, pit in run.tables.items()
    ]


@pytest.mark.parametrize(
    "name", ["format-3.jsonl", "release-2/floor.jsonl.zst", "release-2/moves.jsonl.zst"]
)
def test_a_players_rounds_leave_out_one_that_was_open_on_arrival(name):
    found = replay(Path(__file__).parents[2] / "golden" / name)
    stories = found.sessions(found.session_numbers)
    audited = {(s.number, name, v.rounds) for s in stories for name, v in s.players.items()}
    assert set(query(found.log, "SELECT session, player, rounds FROM sessions")) == audited
