"""At a slot machine, keno or a lottery, each seat has its own spin or ticket."""

import math
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import variance

import pytest

from games import Craps, Drum, Game, Lottery, Outcome, Payoff, SlotMachine
from houseedge import (
    Casino,
    Croupier,
    InputError,
    compare,
    load_game,
    query,
    replay,
    simulate,
    simulate_casino,
    simulate_floor,
)
from tests.support import logs
from tests.support.floors import floor
from tests.support.pages import sessions_in
from tests.support.random_floors import random_floor, scheduled_floor
from tests.support.seeds import seeds

# Each doubles the stake or loses it, as a fair coin does, so a round's variance is 1.
TICKET = Lottery("ticket", Drum(2), {1: 2})
MACHINE = SlotMachine("machine", ["A B", "A", "A"], {"A": {3: 2}}, rows=1)
NAMES = ["ann", "bob", "cy"]


class Lingering(Game):
    """Its bets can stand, win and stay up, and be taken down."""

    wagers = ("bet",)
    own_rolls = True

    def outcomes(self, state):
        return {Outcome("win"): 1, Outcome("wait"): 1, Outcome("lose"): 1}

    def payoff(self, state, wager, outcome):
        return {"win": Payoff(1, "bet"), "wait": Payoff(0, "bet"), "lose": Payoff(-1)}[outcome.name]

    def removable(self, state, wager):
        return True


def row_of_seats(casino, game, names=NAMES, rounds=12, **table):
    table = casino.open_table(game, **table)
    for name in names:
        table.seat("flat", name=name, rounds=rounds)


def rolls_by_player(path, session=0):
    found = defaultdict(list)
    for record in logs.read(path):
        if record["event"] == "roll" and record["session"] == session:
            found[record.get("player")].append(record["outcome"])
    return found


@pytest.fixture
def log(tmp_path):
    model = partial(row_of_seats, game="three-reel-slot")
    simulate_casino(model, sessions=2, seed=5, log=tmp_path / "a.jsonl")
    return tmp_path / "a.jsonl"


@pytest.mark.parametrize(("game", "expected"), [(TICKET, 10), (MACHINE, 10), ("coin", 100)])
def test_the_variance_of_ten_seats_is_ten_times_that_of_one(game, expected):
    wins = []
    for session in range(150):
        casino = Casino(seed=1, session=session)
        row_of_seats(casino, game, names="abcdefghij", rounds=1)
        casino.run()
        wins.append(float(sum(player.net for player in casino.players.values())))
    assert abs(variance(wins) / expected - 1) < 4 * math.sqrt(2 / len(wins))


@pytest.mark.parametrize("game", [TICKET, MACHINE])
def test_a_floors_win_varies_by_one_for_each_bet(game):
    crowd = {"arrivals": 200, "stay_minutes": "unlimited"}
    run = simulate_floor(floor({"game": game, "seats": 10}, crowd, hours=0.1), sessions=100, seed=1)
    assert run.mean_staked > 20
    assert abs(variance(run.wins) / run.mean_staked - 1) < 4 * math.sqrt(2 / run.sessions)


def test_which_games_have_a_roll_for_each_seat():
    raffle = Path(__file__).parents[3] / "examples" / "raffle.toml"
    own = ["keno", "powerball", "lotto-6-49", "three-reel-slot", "five-reel-slot", str(raffle)]
    shared = ["european-roulette", "craps", "sic-bo", "baccarat", "coin"]
    assert [game for game in own + shared if load_game(game).own_rolls] == own


def test_a_game_with_states_cannot_have_them():
    class Private(Craps):
        own_rolls = True

    with pytest.raises(InputError, match="has own_rolls"):
        load_game(Private)


def test_the_first_seat_has_the_rolls_of_a_player_alone(log, tmp_path):
    simulate("three-reel-slot", rounds=12, sessions=1, seed=5, log=tmp_path / "alone.jsonl")
    rolls = rolls_by_player(log)
    assert rolls["ann"] == rolls_by_player(tmp_path / "alone.jsonl")[None]
    assert len({tuple(rolls[name]) for name in NAMES}) == 3


def test_strategies_that_are_compared_still_meet_the_same_spins(tmp_path):
    strategies = ["flat", "flat(stake=2)"]
    compare(MACHINE, strategies, rounds=9, sessions=2, seed=1, log=tmp_path / "a.jsonl")
    audit = replay(tmp_path / "a.jsonl")
    assert audit.ok
    one, two = audit.session(0).players.values()
    assert [2 * (b - 100) for b in one.balances] == [b - 100 for b in two.balances]


def test_a_croupier_chooses_for_each_seat_in_turn(tmp_path):
    class Partial(Croupier):
        calls = 0

        def roll(self):
            self.calls += 1
            return "1 caught" if self.calls % 3 == 2 else super().roll()

    for name, croupier in {"fair": Croupier, "partial": Partial}.items():
        model = partial(row_of_seats, game=TICKET, croupier=croupier)
        simulate_casino(model, sessions=1, seed=1, log=tmp_path / f"{name}.jsonl")
        assert replay(tmp_path / f"{name}.jsonl").ok
    fair = rolls_by_player(tmp_path / "fair.jsonl")
    assert rolls_by_player(tmp_path / "partial.jsonl") == fair | {"bob": ["1 caught"] * 12}


def test_given_rolls_go_to_every_seat():
    casino = Casino()
    row_of_seats(casino, TICKET, rolls=["1 caught", "1 caught", "nothing"])
    casino.run()
    assert [player.net for player in casino.players.values()] == [1, 1, 1]


def test_the_tables_outcome_is_its_last_roll():
    casino, heard, brought = Casino(seed=1), [], []
    table = casino.open_table("three-reel-slot")
    for name, rounds in {"ann": 3, "bob": 3, "cy": 1}.items():
        table.seat(name=name, rounds=rounds)

    def watch():
        for _ in range(3):
            brought.append((yield table.next_roll()).name)
            assert table.croupier.last_outcome.name == brought[-1]

    casino.env.process(watch())
    casino.subscribe(heard.append)
    casino.run()
    rolls = {(e.round, e.player): e.outcome for e in heard if e.event == "roll"}
    assert brought == [rolls[1, "cy"], rolls[2, "bob"], rolls[3, "bob"]]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"outcome": "1-1-1"}, "the seed's stops"),
        ({"player": "cy"}, "the roll of 'bob'"),
        ({"player": None}, "the roll of 'bob'"),
        ({"round": 2}, "round 1"),
    ],
)
def test_the_audit_holds_each_seat_to_its_own_roll(log, change, words):
    records = logs.read(log)
    at = logs.find(records, "roll", player="bob")
    found = replay(logs.forge(log, logs.altered(records, at, **change)))
    assert (found.ok, found.line) == (False, at + 1)
    assert words in found.problem


def test_the_audit_lets_no_seat_be_skipped_nor_have_its_own_roll_at_a_shared_table(log):
    records = logs.read(log)
    bob, cy = (logs.find(records, "bet", player=name) for name in ("bob", "cy"))
    assert "the roll of 'bob'" in replay(logs.forge(log, records[:bob] + records[cy:])).problem
    del records[0]["tables"][0]["own_rolls"]
    assert "one roll for the whole table" in replay(logs.forge(log, records)).problem


def test_the_bank_covers_one_seats_bet_at_a_time():
    casino = Casino()
    casino.open_bank(reserve=1)
    row_of_seats(casino, TICKET, rolls=["nothing"])
    casino.run()
    assert [player.net for player in casino.players.values()] == [-1, -1, -1]


@pytest.mark.parametrize("seed", seeds(range(8)))
@pytest.mark.parametrize("make", [random_floor, scheduled_floor])
def test_any_floor_of_them_passes_the_audit(make, seed, tmp_path):
    description, log = make(seed), tmp_path / "a.jsonl"
    for table in description["tables"].values():
        table |= {"game": Lingering() if seed % 2 else TICKET, "rule": None, "seats": 4}
    run = simulate_floor(description, sessions=2, seed=seed, log=log)
    audit = replay(log)
    assert audit.ok, audit.problem
    assert audit.house_net == sum(run.wins)
    rounds = dict(query(log, "SELECT player, rounds FROM sessions WHERE session = 0").rows)
    assert rounds == {name: visit.rounds for name, visit in audit.session(0).players.items()}


def test_the_story_the_stepper_and_sql_give_each_player_their_own(log, cli):
    rolls, story = rolls_by_player(log), replay(log).session(0)
    printed = cli("replay", log, "--session", 0).stdout
    stepped = sessions_in(log, log.parent)[0]
    for seat, name in enumerate(NAMES):
        assert [round._came_up(name) for round in story.rounds] == rolls[name]
        scenes = [stepped["scenes"][round["turns"][seat]["scene"]] for round in stepped["rounds"]]
        stops = [scene["windows"][0]["caption"].removeprefix("Stops ") for scene in scenes]
        assert stops == rolls[name]
        assert f"{name}: {rolls[name][0]}; 1 on spin" in printed
        sql = f"SELECT outcome FROM rolls WHERE session = 0 AND player = '{name}' ORDER BY round"
        assert [outcome for (outcome,) in query(log, sql).rows] == rolls[name]
    assert {rounds for (rounds,) in query(log, "SELECT rounds FROM sessions").rows} == {12}


@pytest.mark.parametrize("latecomer", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_a_what_if_meets_the_players_own_rolls(name, latecomer, tmp_path):
    def model(casino, rounds=12):
        row_of_seats(casino, TICKET, rounds=rounds)
        if latecomer:  # as on a floor, the what-if then keeps to the logged rolls
            casino.env.process(arrive(casino))

    def arrive(casino):
        yield casino.wait(minutes=3)
        casino.tables[0].seat(name="late", rounds=1)

    run = simulate_casino(model, sessions=9, seed=1, log=tmp_path / "a.jsonl")
    again = replay(tmp_path / "a.jsonl").play("flat", player=name, stake=2)
    assert again.mean_net == pytest.approx(2 * run.players[name].mean_net)
    if not latecomer:
        longer = simulate_casino(partial(model, rounds=30), sessions=9, seed=1)
        again = replay(tmp_path / "a.jsonl").play("flat", player=name, rounds=30)
        assert again.mean_net == longer.players[name].mean_net
