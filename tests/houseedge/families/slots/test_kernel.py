import math
from collections import Counter
from fractions import Fraction as F
from random import Random

import pytest
from scipy.stats import chisquare

from agents.streams import seeded_rolls
from games import Scatter, SlotMachine
from houseedge import (
    Bet,
    Leave,
    Strategy,
    exact,
    odds,
    rehearse,
    replay,
    simulate,
    simulate_floor,
)
from tests.support.machines import plain_spin, random_design, random_machine


class Banker(Strategy):
    """Reads amounts and the balance, sits rounds out, and leaves."""

    stake, rest = 1, False

    def bet(self, view):
        if self.stake > 6:
            return Leave()
        return None if self.rest else Bet("spin", self.stake)

    def update(self, result):
        self.rest = result.won and result.net > 2 * result.stake
        if result.lost and result.balance < 10:
            self.stake += F(3, 2)


class UntilTheFeature(Strategy):
    done = False

    def bet(self, view):
        return Leave() if self.done else Bet("spin", 1)

    def update(self, result):
        self.done = result.outcome.free_spins > 0


def sessions_of(game, strategy, engine, **options):
    run = simulate(game, strategy, engine=engine, **options)
    return [run.session(n) for n in range(run.sessions)]


@pytest.mark.parametrize("seed", range(16))
def test_every_engine_plays_a_random_machine_alike(seed):
    rng = Random(seed)
    strategy = ["flat", "martingale", "oscars-grind", "fixed-fraction", Banker()][seed % 5]
    options = {"sessions": 6, "rounds": 25, "seed": seed, "bankroll": rng.choice([4, 15])}
    options |= rng.choice([{}, {"chip": F(1, 2)}, {"when_short": "restart"}, {"stop_win": 6}])
    machine = random_machine(rng)
    agents, loop, table = (
        sessions_of(machine, strategy, engine, **options) for engine in ("agents", "loop", "table")
    )
    assert agents == loop == table


def test_threads_and_processes_play_alike():
    options = {"sessions": 700, "rounds": 12, "seed": 3, "bankroll": 10}
    table = sessions_of("five-reel-slot", "martingale", "table", workers=2, **options)
    assert table == sessions_of("five-reel-slot", "martingale", "loop", workers=2, **options)


def test_stakes_that_would_wrap_in_64_bits_go_to_the_loop():
    options = {"sessions": 5, "rounds": 30, "seed": 1, "stake": 10**14, "credit": "unlimited"}
    played = (sessions_of("five-reel-slot", "martingale", e, **options) for e in ("loop", "table"))
    assert next(played) == next(played)


@pytest.mark.parametrize("seed", range(6))
def test_a_round_pays_what_its_stops_show(seed):
    design = random_design(Random(seed))
    scatter, roll = (
        design["scatter"] or Scatter("S"),
        seeded_rolls(SlotMachine("m", **design), 1, 0),
    )
    for spin in (roll(None, n) for n in range(1, 40)):
        (paid, due), *free = (plain_spin(design, [at - 1 for at in s]) for s in spin.stops)
        assert spin.win == paid + scatter.multiplier * sum(win for win, _ in free)
        assert spin.free_spins == due + scatter.retrigger * sum(more for _, more in free)


def test_stops_come_up_by_their_weights_and_independently():
    weights = [[1, 2, 0, 3], [5, 1], [1, 1, 1]]
    machine = SlotMachine("m", ["A B C D", "A B", "A B C"], {"A": {3: 1}}, rows=1, weights=weights)
    roll, spins = seeded_rolls(machine, 4, 0), 10_800
    seen = Counter(roll(None, n + 1).stops[0] for n in range(spins))
    expected = [math.prod(w[at - 1] for w, at in zip(weights, s, strict=True)) * 100 for s in seen]
    assert len(seen) == 3 * 2 * 3
    assert chisquare(list(seen.values()), expected).pvalue > 0.001


@pytest.mark.parametrize("name", ["three-reel-slot", "five-reel-slot"])
def test_play_has_the_mean_and_the_hits_of_the_sheet(name):
    spin, spins = odds(name)["spin"], 2_000_000
    run = simulate(name, sessions=spins, rounds=1, bankroll=1, stake=1, seed=2, engine="table")
    assert abs(run.mean_net + spin.house_edge) < 4 * spin.sd / math.sqrt(spins)
    for share, chance in ((1 - run.p_ruin, spin.hit_frequency), (run.p_ahead, spin.p_win)):
        assert abs(share - chance) < 4 * math.sqrt(chance * (1 - chance) / spins)


def test_a_machine_too_large_to_count_still_plays():
    strips = [Random(n).choices("WAABBBCCCC", k=300) for n in range(6)]
    machine = SlotMachine(
        "huge", strips, {s: {5: F(1, 500)} for s in "ABC"}, rows=4, lines="ways", wild="W"
    )
    options = {"sessions": 3, "rounds": 10, "seed": 1}
    played = (sessions_of(machine, "flat", engine, **options) for engine in ("agents", "table"))
    assert next(played) == next(played)
    assert "counted" not in vars(machine._census)


def test_a_strategy_that_waits_for_free_spins_waits_as_long_as_the_sheet_says():
    run = simulate(
        "five-reel-slot", UntilTheFeature(), sessions=3000, rounds=10**4, credit=10**4, seed=1
    )
    wait = 1 / odds("five-reel-slot")["spin"].p_feature
    assert run.engine == "table"
    assert abs(run.mean_rounds - wait) < 4 * wait / math.sqrt(3000)


def test_how_long_a_bankroll_lasts_against_the_geometric_distribution():
    # The stake comes back 7 times in 8, or else is lost.
    machine = SlotMachine("m", ["A A A A A A A B", "A", "A"], {"A": {3: 1}}, rows=1)
    run = simulate(machine, bankroll=1, rounds="unlimited", sessions=400_000, seed=1)
    expected = {q: math.ceil(math.log(1 - float(q), 7 / 8)) for q in run.rounds_quantiles}
    assert run.rounds_quantiles == run.to_dict()["rounds_quantiles"] == expected


def test_exact_agrees_with_the_sheet():
    answer, spin = exact("three-reel-slot", rounds=3), odds("three-reel-slot")["spin"]
    assert answer.is_exact
    assert answer.mean_net == pytest.approx(-3 * spin.house_edge)
    assert answer.sd_net == pytest.approx(math.sqrt(3) * spin.sd)
    assert "leaves out the rarest" in exact("five-reel-slot", rounds=1).warnings[0]


def test_a_run_too_short_to_meet_the_jackpot_is_warned_of():
    options = {"rule": {"top": 20_000}, "sessions": 200, "rounds": 50, "seed": 1}
    assert any("cannot be trusted" in w for w in simulate("three-reel-slot", **options).warnings)
    assert not simulate("five-reel-slot", sessions=2000, seed=1).warnings


def test_rounding_to_the_chip_is_warned_of():
    run = simulate("five-reel-slot", chip=1, sessions=50, seed=1)
    assert any("rounded down" in warning for warning in run.warnings)


def test_a_finite_bank_sets_aside_the_largest_win():
    scatter = Scatter("S", free_spins={3: 2}, multiplier=3)
    machine = SlotMachine("m", ["A S"] * 3, {"A": {3: 5}}, rows=1, scatter=scatter)
    assert machine._top_win() == 2 * 3 * 5
    assert simulate(machine, bank=29, rounds=1, sessions=2, seed=1).mean_staked == 1
    assert simulate(machine, bank=28, rounds=1, sessions=2, seed=1).mean_staked == 0


def test_retriggers_can_pay_more_than_was_set_aside_and_break_the_bank(tmp_path):
    scatter = Scatter("S", pays={3: 3}, free_spins={3: 1}, retrigger=True)
    machine = SlotMachine("m", ["A S S", "S", "S"], {"A": {1: 0}}, rows=1, scatter=scatter)
    run = simulate(machine, bank=5, rounds=2, sessions=30, seed=1, log=tmp_path / "log.jsonl")
    assert (machine._top_win(), run.best_net > 5, run.endings["bank-broke"] > 0) == (
        6,
        True,
        True,
    )
    assert replay(tmp_path / "log.jsonl").ok


def test_machines_on_a_floor(tmp_path):
    tables = {name: {"game": name, "seats": 1} for name in ("five-reel-slot", "keno")}
    floor = {"hours": 1, "tables": tables, "players": {"guest": {"arrivals": 6, "stay_minutes": 9}}}
    simulate_floor(floor, sessions=2, seed=1, log=tmp_path / "floor.jsonl")
    found = replay(tmp_path / "floor.jsonl")
    assert (found.ok, found.fully_audited) == (True, True)


def test_kelly_stakes_the_edge_over_the_odds_and_nothing_without_one():
    generous = SlotMachine("m", ["A B"] * 3, {"A": {3: 11}}, rows=1)
    one_round = {"strategy": "kelly", "bankroll": 800, "rounds": 1, "sessions": 1, "engine": "loop"}
    assert simulate(generous, **one_round).mean_staked == 800 * F(3, 8) / 10
    assert simulate("five-reel-slot", **one_round).mean_staked == 0


def test_playing_until_the_money_is_gone_needs_no_warning_unless_a_survivor_is_missing():
    options = {"bankroll": 10, "rounds": "unlimited", "sessions": 2000, "seed": 1}
    assert not simulate("five-reel-slot", **options).warnings
    bold = simulate("three-reel-slot", "bold-play", param={"goal": 10**9}, **options)
    assert (bold.p_ruin, "ruined" in bold.warnings[0]) == (1, True)


def test_a_rehearsal_takes_wins_or_stops():
    tried = rehearse("martingale", [0, 0.5, (1, 1, 1), "2-2-2"], "three-reel-slot")
    assert (tried.stakes, tried.nets) == ([1, 2, 4, 1], [-1, -1, 4 * 1499, -1])
