"""What a model can do, checked against figures worked out apart from the agents."""

import json
import math
from fractions import Fraction

import pytest

from houseedge import (
    Bank,
    Bet,
    Casino,
    Croupier,
    HouseEdgeError,
    Martingale,
    Player,
    Strategy,
    replay,
    simulate,
    simulate_casino,
)
from tests.support import logs, models


def heard(model, session=0, **options):
    """One session's casino and its events."""
    casino, events = Casino(seed=1, session=session, **options), []
    casino.subscribe(events.append)
    model(casino)
    casino.run()
    return casino, events


def of_kind(events, kind):
    return [event for event in events if event.event == kind]


@pytest.mark.parametrize("game", ["american-roulette", "craps", "sic-bo"])
def test_one_player_at_one_table_plays_the_sessions_of_simulate(game):
    def alone(casino):
        casino.open_table(game).seat("martingale", bankroll=40, rounds=30)

    [found] = simulate_casino(alone, sessions=30, seed=4).players.values()
    run = simulate(game, "martingale", bankroll=40, rounds=30, sessions=30, seed=4, engine="table")
    figures = logs.played(found)
    del figures["intervals"]["mean_transfers"], figures["mean_transfers"]
    assert figures == logs.played(run)


def test_a_rebate_counts_in_the_net_and_has_the_binomial_mean():
    def rebated(casino):
        casino.open_bank(models.Generous)
        casino.open_table("coin").seat("flat", name="ann", stake=5, rounds=4)

    runs = simulate_casino(rebated, sessions=1500, seed=1)
    # She loses 10 with chance 4/16 and 20 with chance 1/16, and a fifth comes back.
    mean, square = (2 * 4 + 4 * 1) / 16, (4 * 4 + 16 * 1) / 16
    assert abs(runs["ann"].mean_transfers - mean) < 4 * math.sqrt((square - mean**2) / 1500)
    assert (runs["ann"].worst_net, runs["ann"].best_net) == (-16, 20)
    assert runs.house.mean_net == -runs["ann"].mean_net
    assert runs.house.mean_transfers == -runs["ann"].mean_transfers


def test_others_show_the_last_roll_and_never_this_one():
    _, events = heard(models.evening)
    bets = {(e.player, e.round): e.stake for e in of_kind(events, "bet")}
    copied = {round: stake for (player, round), stake in bets.items() if player == "bob"}
    assert min(copied) == 2
    assert all(stake == bets["ann", round - 1] for round, stake in copied.items() if round < 9)


def test_a_log_and_workers_change_no_result(tmp_path):
    def play(**options):
        return simulate_casino(models.evening, sessions=24, seed=2, **options).to_dict()

    plain = play()
    assert play(log=tmp_path / "one.jsonl") == plain
    assert play(log=tmp_path / "two.jsonl", workers=2) == plain
    one, two = (replay(tmp_path / name) for name in ("one.jsonl", "two.jsonl"))
    assert (two.ok, two.events, two.session(23)) == (True, one.events, one.session(23))


def test_dask_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    options = {"processes": False, "n_workers": 2, "dashboard_address": "127.0.0.1:0"}
    with distributed.Client(**options) as client:
        spread = simulate_casino(models.busy, sessions=25, seed=2, scheduler=client)
    assert spread.to_dict() == simulate_casino(models.busy, sessions=25, seed=2).to_dict()


def test_a_player_changes_table_after_two_losses():
    casino, events = heard(models.restless)
    table, losses = "left", 0
    for event in (e for e in events if e.get("player") == "mover"):
        assert event.table == table
        if event.event == "settlement":
            assert losses < 2
            losses = losses + 1 if event.net < 0 else 0
        elif event.event == "move":
            assert losses == 2
            table, losses = event.to_table, 0
        elif event.event == "bet" and table == "right":
            assert event.stake <= 3
    assert len(of_kind(events, "move")) > 1
    assert casino.players["mover"].rounds == 30


def test_a_bank_cuts_off_credit():
    debtor = simulate_casino(models.cut_off, sessions=300, seed=1)["debtor"]
    assert debtor.worst_net == -30
    # By reflection: the chance that 60 fair steps ever go 6 down.
    ends = [math.comb(60, wins) / 2**60 for wins in range(28)]
    ruin = 2 * sum(ends) - ends[-1]
    assert abs(debtor.p_ruin - ruin) < 4 * math.sqrt(ruin * (1 - ruin) / 300)


def test_limits_rise_when_the_table_is_full_and_latecomers_wait():
    casino, events = heard(models.busy)
    least, seated, stakes = 1, 0, set()
    for event in events:
        seated += {"arrival": 1, "departure": -1}.get(event.event, 0)
        assert seated <= 3
        if event.event == "limits":
            least = event.table_min
        elif event.event == "bet":
            assert event.stake == least
            stakes.add(event.stake)
    assert stakes == {1, 2}
    assert [player.rounds for player in casino.players.values()] == [12] * 8


def test_each_agents_decisions():
    class Stingy(Bank):
        def accepts(self, player, wager, stake):
            return wager != "odd"

    class Crooked(models.AlwaysSeventeen):
        def accepts(self, player, wager, stake):
            return wager != "low"

        def payout(self, player, bet):
            return bet.net / 2 if bet.net > 0 else bet.net

    class Slow(Player):
        def thinking_seconds(self):
            return 31 if self.rounds == 1 else 1

        def wants_to_leave(self):
            return self.net >= 3

    class Spread(Strategy):
        def bet(self, view):
            return [Bet(wager, 2) for wager in ("black", "odd", "low")]

    def model(casino):
        casino.open_bank(Stingy)
        casino.open_table(croupier=Crooked).seat(Spread(), name="ann", player=Slow)

    casino, events = heard(model)
    ann = casino.players["ann"]
    assert (ann.net, ann.rounds, ann.staked, ann.ending) == (3, 4, 6, "left")
    assert {e.round for e in of_kind(events, "refusal") if "late" in e.reason} == {2}
    assert {(e.wager, e.reason.split()[1]) for e in of_kind(events, "refusal") if e.round == 1} == {
        ("odd", "bank"),
        ("low", "croupier"),
    }


def test_a_subclass_may_have_a_constructor_of_its_own():
    class Counting(Croupier):
        def __init__(self, *arguments, **named):
            super().__init__(*arguments, **named)
            self.count = 0

        def roll(self):
            self.count += 1
            return super().roll()

    casino, _ = heard(lambda c: c.open_table(croupier=Counting).seat(rounds=7))
    assert casino.tables[0].croupier.count == 7


def test_processes_speak_minutes_and_an_endless_one_does_not_hang_the_session():
    def model(casino):
        table = casino.open_table("coin")

        def latecomer():
            yield casino.wait(hours=2)
            yield table.seat(name="late", rounds=50, minutes=10).left
            casino.measures["left_at"] = round(casino.minutes)

        def ticker():
            while True:
                yield casino.wait(seconds=1)

        table.seat(name="early", rounds=3)
        casino.env.process(latecomer())
        casino.env.process(ticker())

    runs = simulate_casino(model, sessions=2, seed=1)
    assert (runs["early"].mean_rounds, runs["late"].mean_rounds) == (3, 11)
    assert runs.measures == {"left_at": 131}


@pytest.mark.parametrize(
    ("act", "ending"),
    [
        (lambda casino, ann: ann.leave(), "left"),
        (lambda casino, ann: casino.close(), "table-closed"),
        (lambda casino, ann: ann.table.close(), "table-closed"),
        (lambda casino, ann: casino.bank.transfer(ann, -ann.balance), "ruin"),
    ],
)
def test_a_process_can_end_a_visit(act, ending):
    def model(casino):
        ann = casino.open_table("coin").seat(name="ann", rounds="unlimited", bankroll=500)

        def boss():
            yield casino.wait(minutes=4, seconds=50)
            act(casino, ann)

        casino.env.process(boss())

    ann = simulate_casino(model, sessions=3, seed=1)["ann"]
    assert (ann.endings, ann.mean_rounds) == ({ending: 1}, 5)


def test_hours_end_a_session_and_one_bank_serves_every_table():
    def model(casino):
        casino.open_bank(reserve=3)
        for name in "ab":
            table = casino.open_table(name=name, rolls=None, croupier=models.AlwaysSeventeen)
            table.seat(Martingale("black"), name=name, rounds="unlimited")

    runs = simulate_casino(model, sessions=2, seed=1, hours=1)
    assert (runs.house.mean_net, runs.house.p_ruin) == (-3, 1)
    timed = simulate_casino(
        lambda c: c.open_table("coin").seat(name="a", rounds="unlimited", bankroll=999),
        sessions=1,
        hours=Fraction(1, 2),
    )
    assert timed["a"].mean_rounds == 30


def test_the_models_own_chances_leave_the_rolls_alone():
    def model(casino, draws):
        casino.measures["drawn"] = sum(casino.rng.random() for _ in range(draws))
        casino.open_table().seat(name="ann", rounds=20)

    few, many = (simulate_casino(lambda c, n=n: model(c, n), sessions=9, seed=3) for n in (1, 5))
    assert few["ann"] == many["ann"]
    assert 0 < few.measures["drawn"] < 1 < many.measures["drawn"]


def test_results_as_a_table_a_frame_and_files(cli, tmp_path):
    model = f"{models.__file__}:evening"
    files = "--csv a.csv --chart a.png --report a.html --log a.jsonl".split()
    done = cli("casino", model, "--sessions", 12, "--seed", 1, "--json", *files)
    runs = simulate_casino(models.evening, sessions=12, seed=1)
    assert json.loads(done.stdout) == runs.to_dict()
    assert list(runs.to_frame()["player"]) == ["ann", "bob", "house"]
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 4
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert all(words in page for words in ("<h2>house</h2>", "Mean transfers", "house: comp"))
    assert runs.replay(runs["ann"].sessions - 1).players["ann"].rounds > 0


def ticker(casino):
    while True:
        casino.measures["last_tick"] = casino.minutes
        yield casino.wait(minutes=1)


def short_evening(casino):
    casino.open_table("coin").seat(rounds=3)
    casino.env.process(ticker(casino))


@pytest.mark.parametrize("logged", [False, True])
def test_a_session_ends_with_its_last_player_if_only_an_endless_process_is_left(tmp_path, logged):
    log = tmp_path / "a.jsonl" if logged else None
    assert simulate_casino(short_evening, sessions=2, log=log).measures == {"last_tick": 3}


class Teammate(Strategy):
    """Bets in every other call, of whichever player."""

    def __init__(self, holder):
        self.holder = holder

    def bet(self, view):
        board = getattr(self.holder, "board", self.holder)
        board["calls"] += 1
        return Bet("heads", board["calls"] % 2)


def test_a_team_shares_what_is_on_the_casino_and_is_refused_otherwise():
    def team(casino, on_the_casino=True):
        table, casino.board = casino.open_table("coin"), {"calls": 0}
        for name in "ab":
            table.seat(Teammate(casino if on_the_casino else casino.board), name=name, rounds=4)

    runs = simulate_casino(team, sessions=2)
    assert [runs[name].mean_staked for name in runs] == [4, 0]
    with pytest.raises(HouseEdgeError, match="each player has a copy"):
        simulate_casino(lambda casino: team(casino, False), sessions=2)


def rare_visitors(casino):
    def door():
        for number in range(4):
            yield casino.wait(hours=48)
            table.seat(name=str(number), kind="guest", rounds=1)

    table = casino.open_table("coin")
    table.seat(name="first", rounds=1)
    casino.env.process(door())
    casino.env.process(ticker(casino))


def test_an_empty_casino_waits_out_its_hours_and_without_them_refuses():
    timed = simulate_casino(rare_visitors, sessions=1, hours=200)
    assert (timed["guest"].sessions, timed.warnings) == (4, ())
    with pytest.raises(HouseEdgeError, match="pass hours="):
        simulate_casino(rare_visitors, sessions=1)


def test_a_player_leaves_the_line_and_a_measure_of_some_sessions_says_so():
    def model(casino):
        table = casino.open_table("coin", seats=1)
        table.seat(name="ann", rounds=30)

        def impatient(player):
            yield casino.wait(minutes=2)
            player.leave()
            yield player.left
            casino.measures["left_at"] = casino.minutes

        if casino.session:
            casino.env.process(impatient(table.seat(name="bob")))

    runs = simulate_casino(model, sessions=3)
    assert (list(runs), runs.measures) == (["ann"], {"left_at": 2})
    assert [warning[:36] for warning in runs.warnings] == [
        "2 players never got a seat, or did n",
        "the mean of 'left_at' is of the 2 se",
    ]


def test_a_tables_rolls_may_be_given_by_name():
    def model(casino):
        casino.open_table(rolls=[17, "1", "00"]).seat("flat", on=17, name="ann")

    ann = simulate_casino(model, sessions=1)["ann"]
    assert (ann.mean_net, ann.endings) == (35 - 2, {"table-closed": 1})


def test_state_that_carries_over_from_a_late_session_is_refused():
    class Late(Strategy):
        def bet(self, view):
            return Bet("red", 1 + len(seen))

        def update(self, result):
            if self.armed:
                seen.append(result.won)

    def model(casino):
        strategy = Late()
        strategy.armed = casino.session == 25
        casino.open_table().seat(strategy, name="ann", rounds=3)

    seen = []
    with pytest.raises(HouseEdgeError, match="carries over"):
        simulate_casino(model, sessions=30, workers=1)
