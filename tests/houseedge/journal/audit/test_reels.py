from random import Random

import pytest

from houseedge import (
    Croupier,
    InputError,
    load_game,
    query,
    replay,
    simulate,
    simulate_casino,
    write_report,
)
from tests.support.logs import altered, assert_bad_line, find, forge, read
from tests.support.machines import TINY, random_machine

OPTIONS = {"sessions": 4, "rounds": 25, "seed": 2}


@pytest.fixture
def tiny(tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY)
    return tmp_path / "tiny.toml"


@pytest.fixture
def records(tiny, tmp_path):
    simulate(tiny, log=tmp_path / "sound.jsonl", **OPTIONS)
    return read(tmp_path / "sound.jsonl")


def with_free_spins(records):
    return next(n for n, record in enumerate(records) if " " in record.get("outcome", ""))


@pytest.mark.parametrize("seed", range(20))
def test_the_audit_agrees_with_random_machines(seed, tmp_path):
    log = tmp_path / "log.jsonl"
    run = simulate(random_machine(Random(seed)), sessions=1, rounds=40, seed=seed, log=log)
    found = replay(log)
    assert (found.ok, found.fully_audited) == (True, True), found.problem
    assert found.summary.mean_net == run.mean_net


def test_the_log_holds_the_strips_and_the_stops(records, tmp_path):
    game = records[0]["tables"][0]["game"]
    assert (records[0]["format"], game["states"]) == (3, None)
    assert game["machine"]["strips"][1] == ["B", "A", "S", "C", "W"]
    spins = records[with_free_spins(records)]["outcome"].split(" ")
    assert len(spins) % 4 == 1
    assert {spin.count("-") for spin in spins} == {2}
    assert len(query(tmp_path / "sound.jsonl", "FROM rolls").rows) == 100


def test_other_stops_than_the_seeds_are_caught(records, tmp_path):
    at = with_free_spins(records)
    first, *free = records[at]["outcome"].split(" ")
    other = "1-1-1" if free[1] != "1-1-1" else "2-2-2"
    for spins, words in [
        (["1-1-1", *free], "the seed's stops"),
        ([first, free[0], other, *free[2:]], "for free spin 2"),
        ([first, *free[:-1]], "free spins or more"),
        ([first, *free, "1-1-1"], f"{len(free)} free spins"),
        (["2.5"], "the seed's stops"),
    ]:
        log = forge(tmp_path / "forged.jsonl", altered(records, at, outcome=" ".join(spins)))
        assert_bad_line(log, at + 1, words)


@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("pays", lambda pays: pays | {"B": {"3": "3"}}),
        ("strips", lambda strips: [strips[0][::-1], *strips[1:]]),
        ("lines", lambda lines: lines[:-1]),
        ("wild", lambda _: None),
        ("scatter", lambda scatter: scatter | {"multiplier": 3}),
        ("weights", lambda weights: [[9, *weights[0][1:]], *weights[1:]]),
    ],
)
def test_payouts_are_held_to_the_headers_machine(records, tmp_path, key, change):
    machine = records[0]["tables"][0]["game"]["machine"]
    machine[key] = change(machine[key])
    found = replay(forge(tmp_path / "forged.jsonl", records))
    assert not found.ok
    assert records[found.line - 1]["event"] in ("roll", "settlement")


@pytest.mark.parametrize("machine", [None, {}, {"strips": 3}])
def test_a_header_with_no_sound_machine_is_a_fault_of_line_1(records, tmp_path, machine):
    records[0]["tables"][0]["game"]["machine"] = machine
    assert replay(forge(tmp_path / "forged.jsonl", records)).line == 1


def test_a_short_payout_is_caught(records, tmp_path):
    at = next(n for n, r in enumerate(records) if r["event"] == "settlement" and r["net"] > 0)
    log = forge(tmp_path / "forged.jsonl", altered(records, at, net=records[at]["net"] - 1))
    assert_bad_line(log, at + 1, "expected net")


def test_another_strategy_plays_the_logged_machine_without_its_file(records, tiny, tmp_path):
    expected = simulate(tiny, "martingale", **OPTIONS).mean_net
    assert replay(tmp_path / "sound.jsonl").play("martingale", game=tiny).mean_net == expected
    with pytest.raises(InputError, match="other rules"):
        replay(tmp_path / "sound.jsonl").play("flat", game=tiny, rule={"top": 41})
    tiny.unlink()
    assert replay(tmp_path / "sound.jsonl").play("martingale").mean_net == expected


@pytest.mark.parametrize(("stops", "net"), [("3-5-7", 9.5), ("3-5-8", None), ("4-3-5", None)])
def test_a_croupier_may_choose_the_stops(tiny, tmp_path, stops, net):
    class Rigged(Croupier):
        def roll(self):
            return stops

    def model(casino):
        casino.open_table(load_game(tiny), croupier=Rigged).seat("flat", name="ann", rounds=1)

    log = tmp_path / "log.jsonl"
    if net is None:  # a stop that is not there, and free spins that are left out
        with pytest.raises(Exception, match="cannot come up"):
            simulate_casino(model, sessions=1, seed=1)
        return
    # W W W pays 40 and W B W pays 2, each on a quarter of the stake.
    assert simulate_casino(model, sessions=1, seed=1, log=log)["ann"].mean_net == net
    assert replay(log).ok
    records = read(log)
    at = find(records, "roll")
    assert_bad_line(forge(log, altered(records, at, outcome="3-5-8")), at + 1, "a stop of each")


def test_a_report_tells_the_free_spins_apart_from_the_paid_one(records, tmp_path):
    paid, *free = records[with_free_spins(records)]["outcome"].split(" ")
    page = write_report(tmp_path / "sound.jsonl", tmp_path / "page.html").read_text("utf-8")
    assert f'"Stops {paid}"' in page
    assert f"with {len(free)} free spins" in page
    assert '"Free spin 1"' in page
