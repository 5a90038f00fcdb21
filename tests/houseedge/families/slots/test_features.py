import json
import math
from collections import Counter
from fractions import Fraction as F
from functools import cache
from random import Random

import pytest

from games import Jackpot, Scatter, SlotMachine, Wild
from games.slots import census
from houseedge import (
    Bet,
    InputError,
    Strategy,
    exact,
    load_game,
    odds,
    replay,
    simulate,
    simulate_casino as run_model,
)
from houseedge.families.slots import spread
from houseedge.families.slots.reels import count_every_window
from houseedge.family import family_of
from tests.support.machines import TINY
from tests.support.modern_machines import follow_rounds, modern_design
from tests.support.tables import assert_refused


@cache
def drawn(seed):
    return modern_design(Random(seed))


@pytest.mark.parametrize("seed", range(24))
def test_the_sheet_against_brute_force(seed):
    design, paid, free = drawn(seed)
    machine = SlotMachine("m", **design)
    spin, ends = odds(machine)["spin"], follow_rounds(design, paid, free)
    assert not spin.sampled

    def total(power, test):
        return sum(sums[power] for key, sums in ends.items() if test(*key))

    mean, square = (total(n, lambda *_: True) for n in (1, 2))
    if design["jackpot"] and (p := total(0, lambda hit, _: hit)):
        assert spin.p_jackpot == pytest.approx(p, abs=1e-11)
        assert spin.break_even_meter == pytest.approx(max(0, (1 - mean) / p), rel=1e-8)
        meter, meter_variance = 5 + 1 / (20 * p), (1 - p) / (20 * p) ** 2
        square += 2 * meter * total(1, lambda hit, _: hit) + p * (meter**2 + meter_variance)
        mean += p * meter
    assert spin.return_to_player == pytest.approx(mean, rel=1e-9)
    assert spin.variance == pytest.approx(square - mean**2, rel=1e-7, abs=1e-8)
    assert spin.hit_frequency == pytest.approx(total(0, lambda hit, w: hit or w), abs=1e-11)
    assert spin.p_win == pytest.approx(total(0, lambda hit, w: hit or w > 1), abs=1e-11)
    assert spin.p_push == pytest.approx(total(0, lambda hit, w: w == 1 and not hit), abs=1e-11)
    if cap := design["max_win"]:
        assert spin.p_max_win == pytest.approx(total(0, lambda _, w: w == cap), abs=1e-11)
    before_the_cap = spin.return_to_player - spin.parts.get("max_win", 0)
    assert sum(each.returns for each in spin.combinations) == before_the_cap
    for fall in spin.falls[:9]:
        assert fall.rate == sum(p for (*_, falls), p in paid.items() if falls >= fall.fall)

    for is_free, chances in enumerate((paid, free)):
        expected, found = Counter(), count_every_window(machine.mechanism, is_free)
        for (win, award, jackpot, _), p in chances.items():
            expected[win * machine.mechanism.units, award, jackpot] += p * found.total
        assert found.spins == expected
        if not design["cascade"]:
            kinds, by_strips = machine.mechanism.kinds, machine._census.landing[is_free]
            assert not [at for at in found.hits - by_strips.hits if kinds[at[1]].pay]
            assert not [at for at in by_strips.hits - found.hits if kinds[at[1]].pay]


@pytest.mark.parametrize("seed", range(16))
def test_the_engines_and_the_audit_agree(seed, tmp_path):
    machine = SlotMachine("m", **drawn(seed)[0])
    options = {"sessions": 3, "rounds": 8, "seed": seed, "bankroll": 50, "chip": 0.01}
    log = tmp_path / "log.jsonl"
    runs = [simulate(machine, "martingale", log=log, **options)]
    runs += [simulate(machine, "martingale", engine=e, **options) for e in ("loop", "table")]
    assert len({(run.mean_net, run.mean_staked, run.sd_net) for run in runs}) == 1
    found = replay(log)
    assert (found.problem, found.fully_audited) == (None, True)
    if seed < 4:
        assert found.play("martingale").mean_net == runs[0].mean_net


@pytest.mark.parametrize(
    ("shown", "win"),
    [
        ("A W A - -", 20),
        ("W W W A -", 50),  # the wilds' own pay beats four As doubled
        ("W W A A A", 200),  # paid once, though it runs from both sides
        ("A A W W W", 200),
        ("B b B - -", 3),
        ("B B B b b", 8),
        ("- - b W b", 2 * 4),
        ("A A A b b", 10),
    ],
)
def test_lines_worked_out_on_paper(shown, win):
    pays = {"W": {3: 50}, "A": {3: 10, 4: 20, 5: 100}, "B1": {3: 5}, "B2": {3: 4}}
    symbols = ["A", "W", "B1", "B2", "-"]
    machine = SlotMachine(
        "m",
        [symbols] * 5,
        pays | {"bar": {3: 3, 5: 8}},
        rows=1,
        wild=Wild("W", 2),
        groups={"bar": ["B1", "B2"]},
        direction="both",
    )
    assert machine.outcome("-".join(str("AWBb-".index(s) + 1) for s in shown.split())).win == win


def test_each_features_share():
    def features(**keys):
        machine = SlotMachine("m", ["A W - -", "A -", "A -"], {"A": {2: 8}}, rows=1, **keys)
        return odds(machine)["spin"].features

    assert features(wild=Wild("W", 3)) == {"wild_multipliers": 2 * 8 * F(1, 8)}
    assert features(wild=Wild("W", expands=True)) == {"expanding_wilds": 8 * F(1, 8)}
    assert features(direction="both") == {"from_the_right": 8 * F(3, 16)}


FALLING = {"strips": ["- B A A", "- B A", "- C B A"], "pays": {"A": {3: 2}, "B": {3: 5}}, "rows": 1}


def test_a_cascade_on_paper_and_in_pictures():
    machine = SlotMachine("m", **FALLING, cascade=[1, 3])
    spin = odds(machine)["spin"]
    assert (machine.outcome("3-3-4").win, machine.outcome("4-3-4").win) == (2 + 3 * 5, 2)
    assert [(fall.hits, fall.returns * 48) for fall in spin.falls] == [(48, 9), (3, 15), (1, 0)]
    assert spin.features == {"later_falls": F(15, 48), "fall_multipliers": F(10, 48)}
    assert list(family_of(machine).picture("3-3-4").windows.items()) == [
        ("Stops 3-3-4", [["A", "A", "A"]]),
        ("Fall 2, wins \u00d73", [["B", "B", "B"]]),
        ("Fall 3, wins \u00d73", [["-", "-", "C"]]),
    ]
    assert exact(machine, rounds=2).mean_net == pytest.approx(-2 * spin.house_edge)


def test_replay_prints_each_fall(cli):
    weights = [[0, 0, 1, 0], [0, 0, 1], [0, 0, 0, 1]]
    machine = SlotMachine("m", **FALLING, cascade=[1, 3], weights=weights)
    simulate(machine, sessions=1, rounds=1, seed=1, log="m.jsonl")
    assert cli("replay", "m.jsonl", "--session", 0).stdout.splitlines()[3:10] == [
        "    Stops 3-3-4",
        "      A A A",
        "    Fall 2, wins \u00d73",
        "      B B B",
        "    Fall 3, wins \u00d73",
        "      - - C",
        "    In all: pays 17 for 1",
    ]


def test_an_expanded_reel_is_pictured_as_it_landed_and_then_as_it_paid():
    wild = Wild("W", expands=True)
    machine = SlotMachine(
        "m", ["A B", "B W", "A B"], {"A": {3: 1}}, rows=2, lines="ways", wild=wild
    )
    windows = family_of(machine).picture("1-1-1").windows.values()
    assert ["".join(row[1] for row in rows) for rows in windows] == ["BW", "WW"]


def test_a_cap_ends_an_endless_cascade_and_bounds_the_bank():
    endless = {"strips": ["A"] * 3, "pays": {"A": {3: 3}}, "rows": 1, "cascade": [1]}
    spin = odds(machine := SlotMachine("m", **endless, max_win=10))["spin"]
    assert (spin.return_to_player, spin.p_max_win, spin.parts["max_win"]) == (10, 1, -2)
    assert simulate(machine, bank=9, rounds=1, sessions=1, seed=1).mean_net == 9


def test_the_listed_wins_stop_at_the_cap():
    scatter = Scatter("S", free_spins={3: 4}, retrigger=True)
    machine = SlotMachine("m", ["A S"] * 3, {"A": {3: 2}}, rows=1, scatter=scatter, max_win=5)
    wins, spin = machine.outcomes(), odds(machine)["spin"]
    assert [outcome.win for outcome in wins] == [0, 2, 4, 5]
    mean = sum(outcome.win * weight for outcome, weight in wins.items()) / sum(wins.values())
    assert mean == pytest.approx(spin.return_to_player, abs=1e-12)


def test_a_sampled_cascade_gives_an_interval_for_its_return(monkeypatch, capsys):
    design = FALLING | {"cascade": [1, 3], "max_win": 12, "jackpot": Jackpot("B", 2, 0.01)}
    counted = odds(SlotMachine("m", **design))["spin"]
    monkeypatch.setattr(census, "MAX_WORK", 0)
    monkeypatch.setattr(spread, "_BATCH", 5000)
    sheet = odds(SlotMachine("m", **design))
    for figure in ("return_to_player", "p_max_win", "p_jackpot", "sd"):
        low, high = sheet["spin"].intervals[figure]
        # Twice a 95% margin is four standard errors.
        assert 0 < abs(getattr(sheet["spin"], figure) - getattr(counted, figure)) < high - low
    assert "the return too" in sheet.warnings[-1]


def progressive(link=None):
    return SlotMachine("m", ["J -"] * 3, {"-": {}}, rows=1, jackpot=Jackpot("J", 4, F(1, 4), link))


class Rising(Strategy):
    def bet(self, view):
        return Bet("spin", 4 * view.round)


@pytest.mark.parametrize("link", [None, "bank"])
def test_the_meter_holds_a_share_of_the_stakes_of_every_linked_machine(link, tmp_path):
    # The first stakes 4, 8 and 12, and then wins 4 x 12 and a quarter of what has been staked.
    def model(casino):
        for name, rolls in (("a", ["2-2-2", "2-2-2", "1-1-1"]), ("b", ["2-2-2"] * 3)):
            table = casino.open_table(progressive(link), name=name, rolls=rolls)
            table.seat(Rising(), name=name, bankroll=100, rounds=3)

    log = tmp_path / "log.jsonl"
    runs = run_model(model, sessions=2, seed=1, log=log)
    grown = (24 + 12 * bool(link)) / 4
    assert runs.to_frame("visits")["net"].tolist() == [48 + grown - 24, -24] * 2
    assert replay(log).ok
    with pytest.raises(InputError, match="fed the jackpot"):
        replay(log).play("flat")
    log.write_text(log.read_text().replace('"contribution":"1/4"', '"contribution":"1/5"'))
    assert not replay(log).ok


def test_long_play_has_the_jackpots_long_run_return():
    spin, spins = odds(progressive())["spin"], 8000
    assert (spin.return_to_player, spin.break_even_meter, spin.bands) == (F(3, 4), 8, {})
    run = simulate(progressive(), rounds=spins, sessions=1, bankroll=spins, seed=1, engine="loop")
    assert abs(run.mean_net / spins + spin.house_edge) < 4 * spin.sd / math.sqrt(spins)
    with pytest.raises(InputError, match="a jackpot that grows"):
        exact(progressive(), rounds=2)


class Chests(SlotMachine):
    def pay(self, window):
        if window.rows == [["C", "C", "C"]]:
            window.remove([(0, 0)])
            return window.pick([2, 10])
        return window.usual_pay


def test_a_pay_of_its_own_is_sampled_played_and_logged(monkeypatch, tmp_path):
    monkeypatch.setattr(spread, "_PYTHON_BATCH", 300)
    machine = Chests("m", ["A C", "A C", "C A"], {"A": {3: 1}}, rows=1, cascade=[1, 2], max_win=50)
    # Three chests pay 6 and then stop. Three As pay 1, and fall to chests that pay double.
    spin = odds(machine)["spin"]
    low, high = spin.intervals["return_to_player"]
    assert abs(spin.return_to_player - F(6 + 1 + 12, 8)) < high - low < 1
    options = {"sessions": 2, "rounds": 30, "seed": 1}
    run = simulate(machine, log=(log := tmp_path / "log.jsonl"), **options)
    assert run.mean_net == simulate(machine, **options).mean_net
    found = replay(log)
    assert (found.ok, found.fully_audited) == (True, False)
    assert found.play("flat", game=machine).mean_net == run.mean_net
    with pytest.raises(InputError, match="pass the game"):
        found.play("flat")


def test_a_file_gives_every_feature(cli, tmp_path):
    text = TINY.replace('wild = "W"', 'direction = "Both"').replace("[scatter]", "[[scatter]]")
    text = text.replace("[pays]", "[pays]\nlow = { 3 = 0.5 }")
    (tmp_path / "free.csv").write_text("A,A,A\nB,C,B\nS,S,S\nC,B,C\nC,C,C\nB,B,W\n")
    (tmp_path / "m.toml").write_text(
        f"""max_win = 30\n{text}
        [[wild]]\nsymbol = "w"\nmultiplier = 2\nexpands = true
        [groups]\nlow = ["B", "C"]\n[free_spins]\nstrips = "free.csv"\n[cascade]
        [jackpot]\nsymbol = "A"\nseed = "top"\ncontribution = "2%"\nlink = "Bank"
        """.replace("retrigger = true", "")
    )
    design = load_game(tmp_path / "m.toml").mechanism.design
    assert (design.wilds, design.cascade) == ([Wild("W", 2, True)], [1])
    assert design.jackpot == Jackpot("A", 40, F(1, 50), "bank")
    done = cli("odds", "m.toml", "--json", "--csv", "par.csv")
    assert done.returncode == 0, done.stderr
    sheet = " ".join(cli("odds", "m.toml").stdout.split())
    assert "Returns are before the cap" in sheet
    assert "The jackpot comes on top" in sheet
    spin = json.loads(done.stdout)["wagers"]["spin"]
    assert sum(spin["parts"].values()) == pytest.approx(spin["return_to_player"])
    assert {"features", "falls"} < {*(tmp_path / "par.csv").read_text().replace(",", " ").split()}
    assert "The cap of 30 is reached once in" in cli("odds", "m.toml").stdout


@pytest.mark.parametrize(
    ("added", "words"),
    [
        ('[groups]\nx = ["A", "Z"]', ["groups.x names 'Z'", "on no strip"]),
        ('[groups]\nx = ["A", "B"]', ["groups.x has no pays"]),
        ('[groups]\na = ["A", "B"]', ["groups.a has the name of a symbol"]),
        ('[free_spins]\nstrips = ["A B", "A B"]', ["free_spins.strips has 2 reels"]),
        ('[free_spins]\nstrips = ["A B", "A", "A B"]', ["free_spins.strips[2] is shorter"]),
        ('[wild]\nsymbol = "W"', ["reels.wild is given as well"]),
        ("[cascade]\nmultipliers = [1, 0]", ["cascade.multipliers[2]"]),
        ("[cascade]\nmax_win = 5", ["cascade.max_win", "move it above"]),
        ('[jackpot]\nsymbol = "A"\nseed = 5\ncontribution = 2', ["jackpot.contribution is 2"]),
    ],
)
def test_a_fault_names_its_key(cli, tmp_path, added, words):
    (tmp_path / "m.toml").write_text(TINY + added)
    assert_refused(cli("odds", "m.toml"), "m.toml", *words)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"strips": ["A B"] * 3, "cascade": [1]}, "cascade can go on for ever.*set max_win"),
        ({"jackpot": Jackpot("C", 5)}, "jackpot.symbol 'C' can fill no line"),
        ({"scatter": [Scatter("C"), Scatter("c")]}, "scatter.symbol is 'C' twice"),
        ({"free_strips": ["A B"] * 3}, "free_spins.strips are never spun"),
        ({"direction": "right"}, "direction is 'right'"),
    ],
)
def test_a_machine_that_cannot_be_played_is_refused(keys, words):
    with pytest.raises(InputError, match=words):
        SlotMachine("m", **FALLING | keys)


def test_an_endless_cascade_that_the_trial_missed_is_refused_when_it_is_met(monkeypatch):
    monkeypatch.setattr(census, "_TRIAL_SPINS", 0)
    machine = SlotMachine("m", **FALLING | {"strips": ["A B"] * 3, "cascade": [1]})
    with pytest.raises(InputError, match="from the stops 1-1-1"):
        count_every_window(machine.mechanism, 0)
    with pytest.raises(InputError, match="can go on for ever"):
        machine.outcome("2-2-2")
