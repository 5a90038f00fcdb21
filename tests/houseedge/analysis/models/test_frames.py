"""A model's sessions, visits and series, as frames and files."""

import csv
import json

import duckdb
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from games.errors import InputError
from houseedge import query, simulate_casino
from houseedge.analysis.models import collecting
from houseedge.analysis.models.frames import ROWS
from houseedge.casino import samples


def evening(casino):
    table = casino.open_table("coin", name="coins")
    ann = table.seat("martingale", name="=ann", rounds=4, stake=0.1)
    for number in range(casino.session % 3):
        table.seat("flat", name=f"guest {number}", kind="guest", rounds=2, bankroll=5 + number)
    casino.bank.transfer(ann, 0.25, reason="comp")
    casino.record_every(lambda: {p.name: p.balance for p in table.players}, minutes=2)
    casino.measures["luck"] = casino.rng.random()
    if casino.session % 2:
        casino.measures["session"] = True


def run(**options):
    return simulate_casino(evening, sessions=25, seed=1, **options)


@pytest.fixture(scope="module")
def runs():
    return run()


def test_the_rows_are_those_of_the_log(tmp_path):
    runs = run(log=(log := tmp_path / "log.jsonl"))
    visits = runs.to_frame("visits")
    logged = query(
        log,
        """SELECT session, player AS name, kind, bankroll, final_balance, net, staked, rounds,
        ending, arrived / 60000 AS arrived, departed / 60000 AS departed FROM sessions""",
    ).to_frame()
    assert_frame_equal(visits[list(logged)], logged, check_dtype=False)
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert runs.to_frame("series").to_numpy().tolist() == [
        [line["session"], line["time"] / 60_000, line["series"], line["value"]]
        for line in lines
        if line["event"] == "sample"
    ]
    sessions = runs.to_frame("sessions")
    assert list(sessions.house_net) == pytest.approx(list(-visits.groupby("session").net.sum()))
    assert set(sessions.house_transfers) == {-0.25}


def test_each_measure_is_a_column_with_gaps_where_it_was_not_set(runs):
    sessions = runs.to_frame("sessions")
    assert list(sessions.session) == list(range(25))
    assert sessions.luck.mean() == pytest.approx(runs.measures["luck"])
    assert list(sessions.measure_session.fillna(0)) == [n % 2 for n in range(25)]
    assert list(runs.to_frame().player) == ["=ann", "guest", "house"]


@pytest.mark.parametrize("rows", [*ROWS, None])
def test_parquet_holds_the_frame(runs, rows, tmp_path):
    path = runs.to_parquet(tmp_path / "it's.parquet", rows=rows)
    found, frame = duckdb.read_parquet(str(path)).df(), runs.to_frame(rows)
    assert_frame_equal(found.dropna(axis=1), frame.dropna(axis=1), check_dtype=rows is not None)
    assert found.isna().equals(frame.isna())


def test_csv_has_exact_amounts_and_inert_text(tmp_path):
    def rich(casino):
        table = casino.open_table("coin", rolls=["heads"])
        table.seat("flat", name="=ann", on="heads", stake=0.01, bankroll=10**30)
        casino.measures["odd"] = 1 if casino.session else None

    runs = simulate_casino(rich, sessions=2)

    def first(rows):
        with runs.to_csv(tmp_path / f"{rows}.csv", rows=rows).open() as file:
            return next(csv.DictReader(file))

    visit = first("visits")
    assert (visit["name"], visit["final_balance"]) == ("'=ann", f"{10**30}.01")
    assert first("sessions")["odd"] == ""
    assert list(runs.to_frame("series")) == ["session", "minutes", "name", "value"]
    empty = duckdb.read_parquet(str(runs.to_parquet(tmp_path / "none.parquet", rows="series")))
    assert (len(empty), empty.types) == (0, ["BIGINT", "DOUBLE", "VARCHAR", "DOUBLE"])


def test_workers_give_the_same_rows(runs):
    spread = run(workers=2)
    for rows in ROWS:
        assert_frame_equal(spread.to_frame(rows), runs.to_frame(rows), check_exact=True)


def test_rows_too_many_to_keep_are_played_again(runs, monkeypatch):
    monkeypatch.setattr(collecting, "KEPT_VALUES", 100)
    large = run()
    assert not large._totals.collected.visits
    for rows in ROWS:
        assert_frame_equal(large.to_frame(rows), runs.to_frame(rows), check_exact=True)
    changed = run()
    changed._job.seed = 2
    with pytest.raises(InputError, match="did not play as it did"):
        changed.to_frame("visits")


def test_the_limit_on_samples_is_for_the_whole_run(runs, monkeypatch):
    monkeypatch.setattr(samples, "MAX_SAMPLES", len(runs.to_frame("series")))
    run()
    monkeypatch.setattr(samples, "MAX_SAMPLES", samples.MAX_SAMPLES - 1)
    with pytest.raises(InputError, match="record less often, or play fewer sessions"):
        run()


def test_slips_are_refused_and_lose_nothing(runs, tmp_path):
    (path := tmp_path / "mine.csv").write_text("mine")
    with pytest.raises(InputError, match="did you mean 'visits'"):
        runs.to_frame("visit")
    for write in runs.to_csv, runs.to_parquet:
        for arguments in (path, "visits"), ("visits", path), (path, "visit"):
            with pytest.raises(InputError, match="rows="):
                write(*arguments)
        with pytest.raises(InputError, match="already exists"):
            write(path, rows="visits")
    assert path.read_text() == "mine"


def test_the_command_saves_any_rows(cli, tmp_path):
    (tmp_path / "m.py").write_text(
        "def m(casino):\n casino.open_table('coin').seat('flat', rounds=2)\n casino.record(a=1)\n"
    )
    play = "casino", "m.py:m", "--sessions", 3
    said = cli(*play, "--rows", "series=s.csv", "--rows", "visits=v.parquet").stdout
    assert "Recorded 3 samples of a." in said
    assert "v.parquet" in said
    assert list(pd.read_csv(tmp_path / "s.csv").value) == [1, 1, 1]
    assert len(duckdb.read_parquet(str(tmp_path / "v.parquet"))) == 3
    for typed, message in [
        ("x.csv", "names no rows"),
        ("visits=x.txt", ".csv or .parquet"),
        ("series=s.csv", "already exists"),
    ]:
        assert message in cli(*play, "--rows", typed).stderr


@pytest.mark.parametrize("kept", [100, 10**6])
def test_each_summary_knows_its_sessions(runs, kept, monkeypatch):
    monkeypatch.setattr(collecting, "KEPT_VALUES", kept)
    visits, sessions, again = runs.to_frame("visits"), runs.to_frame("sessions"), run()
    guests = again["guest"].to_frame()
    assert list(guests.net) == list(visits[visits.kind == "guest"].net)
    assert set(guests.player) == {"guest 0", "guest 1"}
    assert list(again.house.to_frame().net) == list(sessions.house_net)
    ann = visits[visits.name == "=ann"].set_index("session").net
    assert again.replay("worst").number == ann.idxmin()
    assert again.replay("median").players["=ann"].net == pytest.approx(ann.median())
