"""With nothing changed a what-if is the logged play; with a change, what a new run would give."""

import statistics
from functools import partial

import pytest

from agents.strategies import BUILT_IN
from houseedge import (
    Bank,
    Croupier,
    InputError,
    Player,
    backtest,
    compare,
    replay,
    simulate,
    simulate_casino,
    simulate_floor,
)
from tests.support import logs

RUN = {"rounds": 20, "sessions": 9, "seed": 1, "bankroll": 20}
GAMES = {"pass-with-odds": "craps", "iron-cross": "craps", "counter": "blackjack"}
GAMES["charted"] = "blackjack"


@pytest.fixture
def log(tmp_path):
    return tmp_path / "a.jsonl"


def rows(summary):
    return summary.to_frame().to_dict("records")


def assert_repeats(log):
    """Every kind of player, and so does the what-if's own log."""
    found = replay(log)
    assert found.ok, found.problem
    for kind, logged in found.players.items():
        again = found.play(player=kind, log=log.with_name("again.jsonl"), overwrite=True)
        assert rows(again) == rows(logged)
        assert (again.strategy, again.difference.mean_net) == (kind, 0)
        second = replay(log.with_name("again.jsonl"))
        assert (second.ok, second.fully_audited) == (True, True), second.problem
        assert rows(second.summary) == rows(logged)


def evening(casino, strategy="martingale", game="american-roulette", **terms):
    """One comes late to a table that slows as it fills, and whose minimum rises."""
    table = casino.open_table("coin") and casino.open_table(game, seconds_per_player=5)
    table.seat("flat", name="early", rounds="unlimited", bankroll=5000)

    def later():
        yield casino.wait(minutes=2 + casino.session)
        table.seat(strategy, name="late", **{"rounds": "unlimited", "minutes": 12} | terms)
        yield casino.wait(minutes=4)
        table.set_limits(table_max=40)

    casino.env.process(later())


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_repeats_in_a_run_and_in_a_model(log, name):
    game = GAMES.get(name, "american-roulette")
    simulate(game, name, rounds=12, sessions=2, seed=1, log=log)
    found = replay(log)
    assert rows(found.play()) == rows(found.summary)
    model = partial(evening, strategy=name, game=game)
    simulate_casino(model, sessions=1, seed=1, hours=0.2, log=log, overwrite=True)
    found = replay(log)
    assert rows(found.play(player="late")) == rows(found.players["late"])


@pytest.mark.parametrize("game", ["craps", "blackjack", "baccarat", "three-reel-slot"])
def test_a_comparison_and_its_chosen_sessions_repeat(log, game):
    both = compare(game, ["flat", "paroli"], rounds=8, sessions=4, seed=1, log=log)
    assert_repeats(log)
    both.replay([3, 1], log=log, overwrite=True)
    assert_repeats(log)


def test_a_finite_bank_and_a_backtest_repeat(log):
    simulate(strategy="martingale", bank=6, log=log, **RUN)
    assert_repeats(log)
    (dice := log.with_name("dice.txt")).write_text("2 2\n3 3\n1 3\n3 4\n4 4\n")
    backtest(
        dice, game="craps", strategy="flat", sessions=2, engine="agents", log=log, overwrite=True
    )
    assert_repeats(log)


@pytest.mark.parametrize(
    ("game", "strategy"),
    [
        ("european-roulette", "martingale"),
        ("craps", "pass-with-odds"),
        ("blackjack", "counter"),
        ("baccarat", "flat"),
        ("three-reel-slot", "flat"),
    ],
)
def test_a_floors_visits_repeat(log, game, strategy):
    """They have stakes of their own, bet late, are priced out, and move when a table closes."""
    pit = {"game": game, "seats": 3, "count": [2, 1], "table_min": [5, 10]}
    guest = {"arrivals": 12, "stay_minutes": 15, "strategy": strategy, "stake": [5, 20]}
    guest |= {"thinking_seconds": 12}
    floor = {"hours": 2, "tables": {"pit": pit}, "players": {"guest": guest}}
    simulate_floor(floor, sessions=1, seed=1, log=log)
    assert_repeats(log)
    other = replay(log).play("martingale", log=(saved := log.with_name("other.jsonl")))
    assert rows(replay(saved).summary) == rows(other)
    assert other.difference.intervals["p_ahead"] == (-1, 1)


def test_one_who_sits_down_in_a_round_that_its_only_player_leaves(log):
    def model(casino):
        def later():
            yield casino.wait(seconds=70)
            table.seat("flat", name="late", rounds=3)

        table = casino.open_table("coin")
        table.seat("bold")
        casino.env.process(later())

    simulate_casino(model, sessions=6, seed=1, log=log)
    assert_repeats(log)


class Rebating(Bank):
    def on_departure(self, player):
        if player.net < 0:
            self.transfer(player, -player.net / 10)


class Restless(Player):
    def wants_to_leave(self):
        return self.net >= 2


def test_what_a_model_did_is_repeated_but_never_guessed(log):
    def model(casino):
        casino.open_bank(Rebating)
        table = casino.open_table("coin")
        casino.bank.transfer(table.seat("flat", player=Restless, rounds=9), 5)

    simulate_casino(model, sessions=9, seed=1, log=log)
    assert_repeats(log)


def test_transfers_after_other_play_are_refused(log):
    def model(casino):
        casino.open_bank(Rebating)
        casino.open_table("coin").seat("flat", rounds=9)

    simulate_casino(model, sessions=9, seed=1, log=log)
    assert_repeats(log)
    with pytest.raises(InputError, match=r"had transfers.*name a table"):
        replay(log).play(stake=2)
    newcomer = replay(log).play(stake=2, table="coin")
    assert (newcomer.mean_staked, newcomer.difference) == (18, None)


def test_play_that_the_log_does_not_explain_is_refused(log):
    class Moody(Croupier):
        def accepts(self, player, wager, stake):
            return self.round != 2

    def model(casino):
        casino.open_table("coin", croupier=Moody).seat("flat", rounds=4)

    simulate_casino(model, sessions=2, seed=1, log=log)
    with pytest.raises(InputError, match="does not hold all that decided"):
        replay(log).play(stop_loss=1)


@pytest.mark.parametrize("game", ["american-roulette", "craps", "baccarat"])
@pytest.mark.parametrize("hours", [0.2, 1])
def test_one_who_stays_longer_stops_at_closing_time_or_when_the_stay_is_up(log, game, hours):
    run = partial(simulate_casino, sessions=4, seed=2, hours=hours)
    run(partial(evening, game=game, strategy="flat", rounds=2), log=log)
    longer = replay(log).play(player="late", rounds="unlimited")
    run(partial(evening, game=game, strategy="flat"), log=log, overwrite=True)
    assert rows(longer) == rows(replay(log).players["late"])
    assert longer.mean_rounds > 5


def test_a_casino_that_closed_after_its_player_had_left(log):
    def model(casino):
        def close():
            yield casino.wait(minutes=5 + casino.session)
            casino.close()

        casino.open_table("coin").seat("flat", rounds=2)
        casino.env.process(close())

    simulate_casino(model, sessions=3, seed=1, log=log)
    assert [row["rounds"] for row in rows(replay(log).play(rounds=99))] == [5, 6, 7]


def test_a_strategys_own_wish_to_leave_binds_no_other(log):
    def model(casino):
        casino.open_table("coin").seat("bold", rounds=9)

    simulate_casino(model, sessions=5, seed=1, log=log)
    assert replay(log).play("flat").mean_rounds == 9


def test_the_difference_is_that_of_a_comparison(log):
    both = compare("coin", ["flat", "martingale"], engine="loop", **RUN)
    simulate("coin", "flat", log=log, **RUN)
    other = replay(log).play("martingale")
    [wanted], found = both.differences, other.difference
    assert (found.mean_net, found.p_ahead) == (wanted.mean_net, wanted.p_ahead)
    assert found.intervals["mean_net"] == wanted.intervals["mean_net"]
    assert rows(other) == rows(both["martingale"])
    gains = both["martingale"].to_frame().net - both["flat"].to_frame().net
    assert other.paired.to_frame().gain.tolist() == gains.tolist()


def test_a_floors_difference_takes_the_night_as_its_unit(log):
    floor = {
        "hours": 1,
        "tables": {"pit": {"game": "coin", "seats": 30}},
        "players": {"guest": {"arrivals": 25, "stay_minutes": 60}},
    }
    simulate_floor(floor, sessions=3, seed=1, log=log)
    other = replay(log).play(stake=2)
    nights = other.paired.to_frame().groupby("session").gain.agg(["sum", "count"])
    mean = nights["sum"].sum() / nights["count"].sum()
    error = statistics.stdev(nights["sum"] - mean * nights["count"]) / nights["count"].mean()
    half = 4.302653 * error / 3**0.5
    assert other.difference.intervals["mean_net"] == pytest.approx((mean - half, mean + half))
    same = replay(log).play().difference
    assert f"differ in 0 of {nights['count'].sum()} visits" in same.warnings[-1]


def test_sessions_by_rank(log):
    both = compare("coin", ["flat", "martingale"], engine="loop", **RUN)
    both.replay(reversed(range(9)), log=log)
    found = replay(log)
    for name in ("flat", "martingale"):
        order = sorted((row["net"], row["session"]) for row in rows(both[name]))
        best = min(number for net, number in order if net == order[-1][0])
        for rank, number in {"worst": order[0][1], "median": order[4][1], "Best": best}.items():
            assert found.session(rank, name).number == number
            assert both[name].replay(rank).number == both[name].session(rank).number == number
            assert found.play(name).session(rank).number == number
    assert found.session("worst").number == both["flat"].worst_session
    assert both.replay("worst")["martingale"][0].number == both["flat"].worst_session
    with pytest.raises(InputError, match="worst, best or median, not 'mean'"):
        found.session("mean")


def test_a_what_if_never_replaces_its_own_log(log):
    simulate(log=log, **RUN)
    before = logs.read(log)
    with pytest.raises(InputError):
        replay(log).play(stake=2, log=log, overwrite=True)
    assert logs.read(log) == before
