"""Any log that the agents write replays to what they played, and any damage to it is caught."""

import json
from fractions import Fraction

import attrs
import pytest
from hypothesis import Phase, given, settings, strategies as st

from agents.streams import seeded_rolls
from games import Game, Outcome, Payoff, Paytable
from games.dice.craps import Craps
from houseedge import Bet, InputError, Strategy, compare, replay, simulate, simulate_floor
from houseedge.analysis.simulate.runs import play_runs
from houseedge.casino.one_table import play_table, table_header
from houseedge.inputs.options import read_plan
from houseedge.inputs.setups import read_setup
from houseedge.journal.writing import Journal
from houseedge.logs.replaying import audited_log
from tests.support import logs
from tests.support.random_setups import GAMES, machines, table_options
from tests.support.tables import already_tried

CRAPS = "pass pass-odds come come-odds-6 dont-pass dont-pass-odds place-6 hard-8 field".split()
EVERY_GAME = [*GAMES, (Craps(winners_stay=True), CRAPS)]
AMOUNTS = ("stake", "net", "change", "balance", "reserve")


@st.composite
def tables(draw):
    """A game, one to three strategies side by side, and the options of a run."""
    game, wagers = draw(st.sampled_from(EVERY_GAME))
    strategies = draw(st.lists(machines(wagers), min_size=1, max_size=3))
    options = draw(table_options()) | {"bank": draw(st.sampled_from([None, None, 3, 12, 60]))}
    options |= {"seed": draw(st.integers(0, 2**64 - 1)), "sessions": 3}
    return game, {f"player {n}": strategy for n, strategy in enumerate(strategies)}, options


def logged(log, game, strategies, options):
    """Unlike `compare`, this lets the players share a finite bank."""
    setups = [
        attrs.evolve(read_setup(game, s, options, options.get("bank")), name=n)
        for n, s in strategies.items()
    ]
    with already_tried():
        return play_runs(setups, read_plan(options | {"log": log, "overwrite": True}))[0]


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("logs") / "run.jsonl"


@pytest.mark.slow
@settings(max_examples=80)
@given(tables())
def test_any_run_replays_to_its_summary(log, table):
    runs = logged(log, *table)
    found = replay(log)
    assert found.ok, found.problem
    story = found.session(2)
    for run in runs:
        assert logs.played(found.players[run.strategy]) == logs.played(run)
        assert audited_log(found).tallies[run.strategy].worst_session == run.worst_session
        told = story.players[run.strategy]
        assert len(told.balances) == told.rounds + 1
        assert told.balances[-1] == told.final_balance
    assert float(found.house_net) == pytest.approx(-3 * sum(r.mean_net for r in runs))


@pytest.mark.slow
@settings(max_examples=30, phases=[Phase.generate])
@given(tables(), st.randoms(use_true_random=False))
def test_any_damage_to_one_line_is_caught_at_that_line(log, table, chance):
    game = table[0]
    logged(log, *table)
    records = logs.read(log)
    at = chance.randrange(1, len(records) - 1)
    before, record, after = records[:at], records[at], records[at + 1 :]
    logs.assert_bad_line(logs.write(log, before + after), at + 1)
    logs.assert_bad_line(logs.write(log, [*before, record, record, *after]), at + 2)
    logs.assert_bad_line(logs.write(log, [*before, after[0], record, *after[1:]]), at + 1)
    for field, value in record.items():
        other = value + chance.choice([-1, 1, 100]) if type(value) is int else f"{value}x"
        damaged = logs.altered(records, at, **{field: other})
        if field in AMOUNTS and record["event"] != "adjustment":
            logs.assert_bad_line(logs.forge(log, damaged), at + 1)
        else:
            assert not replay(logs.write(log, damaged)).ok
    if record["event"] == "roll":
        names = [o.name for o in game.outcomes(game.start) if o.name != record["outcome"]]
        forged = logs.forge(log, logs.altered(records, at, outcome=chance.choice(names)))
        logs.assert_bad_line(forged, at + 1, repr(record["outcome"]))
    if record["event"] in ("arrival", "bet", "balance", "roll", "settlement", "departure"):
        assert not replay(logs.forge(log, before + after)).ok
        assert not replay(logs.forge(log, [*before, record, record, *after])).ok


@settings(max_examples=25)
@given(tables(), st.integers(0, 12))
def test_a_table_that_runs_out_of_recorded_rolls_passes(log, table, last_round):
    game, strategies, options = table
    setup = read_setup(game, strategies["player 0"], options, options.get("bank"))
    roll, state, rolls = seeded_rolls(setup.game, options["seed"], 0, 0), setup.game.start, []
    for round in range(1, last_round + 1):
        rolls.append(roll(state, round))
        state = setup.game.next_state(state, rolls[-1])
    with Journal(log, table_header([setup], None), overwrite=True) as journal:
        [visit] = play_table([setup], options["seed"], 0, journal.record, rolls=rolls)
    found = replay(log)
    assert found.ok, found.problem
    told = found.session(0).players[setup.name]
    assert (told.net, told.rounds) == (visit.net * setup.rules.chip, visit.rounds)


@pytest.mark.parametrize("bank", [None, 8, 40])
def test_a_floor_passes_with_the_same_house_win(tmp_path, bank):
    log = tmp_path / "floor.jsonl"
    simulate_floor(logs.FLOOR, sessions=6, seed=3, bank=bank, log=log)
    found, records = replay(log), logs.read(log)
    assert found.ok, found.problem
    assert any(record.get("table") == -1 for record in records)
    assert found.house_net == Fraction(-sum(record.get("net", 0) for record in records), 100)
    arrivals = sum(record["event"] == "arrival" for record in records)
    assert sum(summary.sessions for summary in found.players.values()) == arrivals
    assert "only 6 sessions" in found.summary.warnings[0]


def test_chosen_sessions_replay_in_any_order(tmp_path):
    runs = compare("french-roulette", {"a": "flat", "b": "martingale"}, sessions=50, seed=2)
    again = runs.replay([41, 7, 8], log=tmp_path / "chosen.jsonl")
    found = replay(tmp_path / "chosen.jsonl")
    assert found.ok
    assert list(found.session_numbers) == [7, 8, 41]
    assert "chosen sessions" in found.summary.warnings[0]
    for story, session in zip(found.sessions([41, 7, 8]), again["b"], strict=True):
        assert (story.players["b"], story.players["b"].balances) == (session, session.balances)
    with pytest.raises(InputError, match=r"no session 9.*7-8, 41"):
        found.session(9)


def test_more_sessions_than_one_tally_holds(tmp_path):
    run = simulate("coin", "martingale", rounds=2, sessions=2100, seed=1, log=tmp_path / "a.jsonl")
    assert logs.played(replay(tmp_path / "a.jsonl").summary) == logs.played(run)


def test_amounts_past_64_bits_come_through_exactly(tmp_path):
    never = Paytable("never", {"no": 1}, {"yes": {}})
    log = tmp_path / "deep.jsonl"
    simulate(never, "martingale", credit="unlimited", rounds=200, sessions=1, seed=1, log=log)
    found = replay(log)
    assert found.ok
    assert found.house_net == 2**200 - 1
    assert json.loads(json.dumps(found.to_dict()))["worst_net"] == 1 - 2**200
    assert found.session(0).rounds[-1].turns[0].bets == {"yes": 2**199}


class Counter(Game):
    """It has no end of states, so a header cannot describe it."""

    name, wagers, start = "counter", ("up",), 0

    def outcomes(self, state):
        return {Outcome("up"): 1, Outcome("same"): 1, Outcome("down"): 1 + state}

    def next_state(self, state, outcome):
        return state + 1

    def payoff(self, state, wager, outcome):
        return {"up": Payoff(2), "same": Payoff(0, "up"), "down": Payoff(-1)}[outcome.name]


def test_a_game_too_large_to_describe_is_audited_in_part_and_says_so(tmp_path):
    log = tmp_path / "a.jsonl"
    run = simulate(Counter(), rounds=6, sessions=20, seed=1, log=log)
    found, records = replay(log), logs.read(log)
    assert found.ok
    assert not found.fully_audited
    assert logs.played(found.summary) == logs.played(run)
    assert found.session(3).players["flat"].balances == run.replay(3).balances
    assert "were not checked" in found.warnings[0]
    with pytest.raises(InputError, match="does not hold the rules"):
        found.play("flat")
    at = logs.find(records, "settlement")
    logs.assert_bad_line(logs.forge(log, logs.altered(records, at, stake=5)), at + 1)


def test_a_log_that_changes_after_its_audit_is_not_told(tmp_path):
    log = tmp_path / "a.jsonl"
    simulate(sessions=2, seed=1, log=log)
    found = replay(log)
    simulate(sessions=2, seed=2, log=log, overwrite=True)
    with pytest.raises(InputError, match="has changed"):
        found.session(1)


class LastColour(Strategy):
    colour = "red"

    def bet(self, view):
        return Bet(self.colour, 1)

    def update(self, result):
        if result.outcome.number:
            self.colour = result.outcome.colour


@pytest.mark.parametrize("bank", [None, 15])
def test_another_strategy_meets_the_same_rolls_even_past_the_logged_ruin(tmp_path, bank):
    options = {"bankroll": 20, "rounds": 30, "sessions": 30, "seed": 5, "bank": bank}
    logged = simulate(strategy="martingale", log=tmp_path / "a.jsonl", **options)
    assert logged.p_ruin > 0
    found = replay(tmp_path / "a.jsonl")
    other = found.play(LastColour)
    assert logs.played(other) == logs.played(simulate(strategy=LastColour, **options))
    assert "outlasted" in other.engine_reason
    richer = simulate(on="17", **options | {"bankroll": 50})
    assert logs.played(found.play("flat", on="17", bankroll=50)) == logs.played(richer)


def test_another_strategy_plays_a_game_known_only_from_the_header(tmp_path):
    game, wagers = GAMES[2]
    options = {"rounds": 9, "sessions": 20, "seed": 1}
    simulate(game, log=tmp_path / "a.jsonl", **options)
    found, direct = replay(tmp_path / "a.jsonl"), simulate(game, "martingale", **options)
    assert logs.played(found.play("martingale", on=wagers[0])) == logs.played(direct)
    assert logs.played(found.play("martingale", game=game)) == logs.played(direct)
    with pytest.raises(InputError, match="other rules"):
        found.play("flat", game="coin")


def test_another_strategy_stops_where_recorded_rolls_do(tmp_path):
    setup, spins = read_setup("european-roulette", "flat", {}), ["2", "4", "0", "1"]
    rolls = [setup.game.wheel.pocket(spin) for spin in spins]
    with Journal(tmp_path / "a.jsonl", table_header([setup], None)) as journal:
        play_table([setup], 0, 0, journal.record, rolls=rolls)
    other = replay(tmp_path / "a.jsonl").play("martingale")
    assert (other.mean_net, other.mean_staked, other.mean_rounds) == (1, 1 + 2 + 4 + 8, 4)
    assert "ran out" in other.warnings[0]


def test_another_strategy_on_a_floor_plays_one_tables_rolls(tmp_path):
    log = tmp_path / "floor.jsonl"
    simulate_floor(logs.FLOOR, sessions=2, seed=1, log=log)
    found = replay(log)
    spins = [r["outcome"] for r in logs.read(log) if r["event"] == "roll" and r["table"] == 1]
    other = found.play("flat", table="wheel #2", on="17", bankroll=1000, rounds=10_000)
    assert 2 * other.mean_net == 36 * spins.count("17") - len(spins)
