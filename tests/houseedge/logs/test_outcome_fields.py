"""An outcome's fields in the view `rolls`."""

from fractions import Fraction
from pathlib import Path

import attrs
import pytest

from games import Outcome, Paytable
from houseedge import backtest, query, simulate
from tests.support import logs

GOLDEN = Path(__file__).parents[2] / "golden"
RED = {1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36}


def logged(folder, game, rounds=60):
    log = folder / "run.jsonl"
    simulate(game, rounds=rounds, bankroll=1000, sessions=1, seed=4, log=log)
    return log


def test_pockets(tmp_path):
    log = logged(tmp_path, "american-roulette", 200)
    rows = query(log, "SELECT outcome, number, colour, dozen FROM rolls").rows
    assert [row[0] for row in rows] == [r["outcome"] for r in logs.read(log) if "outcome" in r]
    assert ("00", 0, "green", None) in rows
    for name, number, colour, dozen in rows:
        assert number == int(name)
        if number:
            assert (colour, dozen) == ("red" if number in RED else "black", (number + 11) // 12)


@pytest.mark.parametrize("game", ["craps", "sic-bo", GOLDEN / "release-1/loaded_dice.toml"])
def test_throws_with_or_without_fields_in_the_header(tmp_path, game):
    records = logs.read(log := logged(tmp_path, game, 10))
    records[0]["tables"][0].pop("fields", None)
    for each in (log, logs.forge(tmp_path / "old.jsonl", records)):
        for name, faces, total in query(each, "SELECT outcome, faces, total FROM rolls"):
            assert (faces, total) == (shown := list(map(int, name.split("+"))), sum(shown))


@pytest.mark.parametrize(
    ("name", "agrees"),
    [
        ("machine.jsonl.gz", "abs(net - stake * (win - 1)) < 0.01"),
        ("machine.jsonl.gz", "free_spins = len(split(outcome, ' ')) - 1"),
        ("baccarat.jsonl.zst", "outcome ^@ winner AND banker_pair = ('banker-pair' IN outcome)"),
    ],
)
def test_released_logs(name, agrees):
    sql = f"SELECT DISTINCT {agrees} FROM bets JOIN rolls USING (session, table_number, round)"
    assert query(GOLDEN / "release-2" / name, sql).rows == [(True,)]


def test_a_hands_odds_give_its_net(tmp_path):
    sql = """SELECT bool_and(net = staked * (odds + insurance / 2)), count(DISTINCT odds) > 5
        FROM rounds JOIN rolls USING (session, round)"""
    assert query(logged(tmp_path, "blackjack", 200), sql).rows == [(True, True)]


def test_a_history_of_colours_has_only_colours(tmp_path):
    log = tmp_path / "run.jsonl"
    backtest(["red", "black", "red"], "european-roulette", sessions=0, log=log)
    answer = query(log, "FROM rolls")
    assert (answer.columns[6:], answer.rows[1][-1]) == (("color", "colour"), "black")


@attrs.frozen(eq=False)
class Horse(Outcome):
    time: Fraction
    lane: int | str
    owner: object = Paytable

    @property
    def grey(self):
        return {"Ash": True}[self.name]


def test_a_users_own_outcomes(tmp_path):
    horses = {Horse("Ash", Fraction(5, 2), 1): 1, Horse("Bay", 3, "'); --"): 1}
    log = logged(tmp_path, Paytable("race", horses, {"ash": {"Ash": 1}}))
    answer = query(log, "SELECT DISTINCT * EXCLUDE (session, table_number, round, time) FROM rolls")
    assert answer.columns == ("outcome", "player", "grey", "lane", "outcome_time")
    assert set(answer) == {("Ash", None, True, "1", 2.5), ("Bay", None, None, "'); --", 3)}


def test_a_forged_field_stays_out_of_the_sql(tmp_path):
    records = logs.read(logged(tmp_path, "coin", 3))
    fields = {"a\" INT)'}); --": 1, "big": 2**70, "BIG": [["x"]], "fine": 1}
    records[0]["tables"][0]["fields"] = dict.fromkeys(("heads", "tails"), fields)
    answer = query(logs.forge(tmp_path / "forged.jsonl", records), "FROM rolls")
    assert answer.columns[6:] == ("BIG", "fine")
