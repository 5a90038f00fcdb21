"""A what-if plays the logged strategy with only what was asked changed, or goes by another name."""

from fractions import Fraction
from pathlib import Path

import pytest

from agents.strategies import BUILT_IN
from houseedge import (
    Bet,
    Capped,
    Combined,
    Flat,
    InputError,
    Labouchere,
    Martingale,
    Strategy,
    Triggered,
    compare,
    query,
    replay,
    simulate,
    simulate_casino,
)
from tests.support import logs

RUN = {"rounds": 25, "sessions": 12, "seed": 1}
OLD = Path(__file__).parents[2] / "golden" / "release-1"


@pytest.fixture
def logged(tmp_path):
    def run(strategy, game="american-roulette", **options):
        simulate(game, strategy, log=tmp_path / "a.jsonl", overwrite=True, **RUN | options)
        return replay(tmp_path / "a.jsonl")

    return run


def direct(strategy, game="american-roulette", **options):
    return simulate(game, strategy, engine="loop", **RUN | options)


def figures(summary):
    return logs.played(summary) | {"strategy": None}


class Mine(Strategy):
    def __init__(self, unit=1):
        self.unit = unit

    def bet(self, view):
        return Bet("red", self.unit)


class Renaming(Mine):
    def __init__(self, size=1):
        super().__init__(size)


def test_the_header_holds_the_arguments(logged):
    found = logged(Capped(Martingale("dozen-2", 0.5), at=8))
    [terms] = logs.read(found.log)[0]["players"].values()
    inner = {"strategy": "martingale", "arguments": {"on": "dozen-2", "stake": "1/2", "factor": 2}}
    assert (terms["strategy"], terms["built_in"]) == ("capped", True)
    assert terms["arguments"] == {"of": [inner], "at": 8, "then": "cap"}


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_is_played_again(logged, name):
    games = {"pass-with-odds": "craps", "iron-cross": "craps", "counter": "blackjack"}
    games["charted"] = "blackjack"
    found = logged(name, game := games.get(name, "american-roulette"), sessions=3)
    changed = direct(name, game, sessions=3, stop_win=5)
    assert logs.played(found.play(stop_win=5)) == logs.played(changed)


@pytest.mark.parametrize(
    "strategy",
    [
        Martingale("dozen-2", 3),
        Flat("00", 0.25),
        "martingale(on=17, factor=3/2)",
        "bold(goal=130)",
        Labouchere("odd", line=[1, Fraction(5, 2)]),
        Capped(Martingale("black"), 4, "restart"),
        Combined(Flat(0), Triggered(Martingale("even", 2), after="odd", times=2)),
    ],
)
def test_only_what_is_asked_changes(logged, strategy):
    found, wanted = logged(strategy), logs.played(direct(strategy, stop_loss=30))
    [(kind, terms)] = found.header.players.items()
    for named in (None, kind, terms.strategy, BUILT_IN[terms.strategy]):
        assert logs.played(found.play(named, stop_loss=30)) == wanted


def test_other_arguments_bring_another_name(logged):
    found = logged(Martingale("dozen-2", 3))
    dearer, usual = found.play(stake=5), found.play(Martingale())
    assert figures(dearer) == figures(direct(Martingale("dozen-2", 5)))
    assert figures(usual) == figures(direct("martingale"))
    assert dearer.strategy == "martingale(stake=5)"
    assert usual.strategy == "martingale(on=usual, stake=usual)"
    assert found.play(Martingale("dozen-2", 3)).strategy == "martingale"


@pytest.mark.parametrize("limit", ["stop_loss", "stop_win", "table_max", "table_min"])
def test_none_lifts_a_limit(logged, limit):
    found = logged("martingale", **{limit: 4})
    assert logs.played(found.play(**{limit: None})) == logs.played(direct("martingale"))
    assert logs.played(found.play()) == logs.played(found.summary)
    assert found.play().mean_staked != direct("martingale").mean_staked


@pytest.mark.parametrize("kind", [Mine, Renaming])
def test_a_users_class_is_given_again_with_its_arguments(logged, kind):
    found = logged(kind(3))
    for bare in (None, kind):
        with pytest.raises(InputError, match=r"\(unit=3\) again; give the strategy"):
            found.play(bare)
    assert logs.played(found.play(kind(3))) == logs.played(found.summary)
    assert found.play(kind(2)).strategy == f"{kind.__name__}(unit=2)"


def test_a_built_in_that_its_arguments_do_not_describe_is_not_rebuilt(logged):
    altered = Martingale()
    altered.multiple = 4
    for strategy in (altered, Triggered(after=lambda pocket: pocket.number > 9), Capped(Mine(2))):
        found = logged(strategy)
        for bare in (None, type(strategy)):
            with pytest.raises(InputError, match="holds no code"):
                found.play(bare)
        assert logs.played(found.play(strategy)) == logs.played(found.summary)


def test_a_name_in_a_log_leads_to_no_file(logged, tmp_path):
    (tmp_path / "mine.py").write_text("raise SystemExit")
    records = logs.read(log := logged("flat").log)
    records[0]["players"]["flat"]["strategy"] = f"{tmp_path}/mine.py:Mine"
    with pytest.raises(InputError, match="not built in"):
        replay(logs.forge(log, records)).play()


def test_a_name_finds_its_player_among_several(tmp_path):
    log = tmp_path / "a.jsonl"
    compare("coin", ["flat", Martingale(stake=2)], log=log, **RUN)
    found = replay(log)
    assert logs.played(found.play("martingale")) == logs.played(found.players["martingale"])
    assert logs.played(found.play(player="martingale")) == logs.played(found.players["martingale"])


def test_a_kind_that_played_several_strategies_plays_each_again(tmp_path):
    def model(casino):
        casino.open_table("coin").seat(Flat(stake=1 + casino.session), rounds=3)

    simulate_casino(model, sessions=2, seed=1, log=(log := tmp_path / "a.jsonl"))
    assert query(log, "SELECT count(arguments) FROM events").rows == [(1,)]
    assert replay(log).play(rounds=5).to_frame().staked.tolist() == [5, 10]


def test_an_old_log_takes_a_name_only_if_it_gives_the_logged_results(logged):
    old = replay(OLD / "plain.jsonl")
    again = old.play("martingale")
    assert (figures(again), again.strategy) == (figures(old.summary), "martingale(factor=2)")
    records = logs.read(log := logged(Martingale("dozen-2", 3)).log)
    terms = records[0]["players"]["martingale"]
    del terms["arguments"], terms["built_in"]
    found = replay(logs.forge(log, logs.altered(records, 0, format=2)))
    for bare in (None, "martingale"):
        with pytest.raises(InputError, match="too old to hold the arguments"):
            found.play(bare, stop_loss=30)
    given = found.play("martingale", on="dozen-2", stake=3)
    assert figures(given) == figures(found.summary)
    assert given.strategy == "martingale(on=dozen-2, stake=3, factor=2)"


def test_a_stake_that_followed_from_the_minimum_follows_the_new_one(logged):
    found = logged("martingale", table_min=2)
    assert logs.played(found.play(table_min=5)) == logs.played(direct("martingale", table_min=5))


@pytest.mark.parametrize("stake", [None, 3])
def test_a_models_player_is_played_again_as_it_was_seated(tmp_path, stake):
    def model(casino):
        casino.open_table("coin", table_min=2).seat("martingale", stake=stake, rounds=20)

    simulate_casino(model, sessions=5, seed=1, log=(log := tmp_path / "a.jsonl"))
    found = replay(log)
    assert figures(found.play()) == figures(found.summary)


def test_a_limit_may_be_finer_than_the_logged_chip(logged):
    found = logged("martingale")
    assert figures(found.play(stop_loss=7.005)) == figures(direct("martingale", stop_loss=7.005))


@pytest.mark.parametrize("wager", ["red", "black"])
def test_a_class_keeps_the_logged_name_only_if_it_gives_the_logged_results(logged, wager):
    found = logged(Mine)
    edited = type("Mine", (Mine,), {"bet": lambda self, view: Bet(wager, self.unit)})
    for given in (edited, edited()):
        played = found.play(given, stop_loss=4)
        assert played.strategy == ("Mine" if wager == "red" else "Mine, as given")
        assert figures(played) == figures(direct(edited, stop_loss=4))


def test_the_logged_strategy_keeps_the_logged_chip(logged):
    found = logged(strategy := Flat(stake=Fraction(10, 3)), chip=0.01)
    assert logs.played(found.play(strategy)) == logs.played(found.summary)


def test_nobody_plays_on_after_a_models_closing_time(tmp_path):
    def model(casino):
        casino.open_table("coin").seat("flat", rounds="unlimited", stop_win=30)

    simulate_casino(model, sessions=4, seed=1, hours=1, log=(log := tmp_path / "a.jsonl"))
    found = replay(log)
    assert (found.play().mean_rounds, found.play().mean_net) == (60, found.summary.mean_net)


@pytest.mark.parametrize("stop_loss", [None, 2])
def test_play_until_ruin_is_not_cut_short_by_the_logged_players_end(logged, stop_loss):
    terms = {"rounds": "unlimited", "bankroll": 6}
    played = logged("martingale", stop_loss=stop_loss, **terms).play("flat", stop_loss=None)
    assert logs.played(played) == logs.played(direct("flat", **terms))


def test_a_player_who_sat_elsewhere_gets_the_spins_of_the_tables_first_seat(tmp_path):
    def model(casino):
        casino.open_table("coin").seat("flat", name="ann", rounds=9)
        casino.open_table("three-reel-slot", name="slots").seat("flat", name="bob", rounds=9)

    simulate_casino(model, sessions=3, seed=1, log=(log := tmp_path / "a.jsonl"))
    found = replay(log)
    assert figures(found.play(player="ann", table="slots")) == figures(found.players["bob"])


def test_one_sessions_bankroll_does_not_stand_for_anothers(tmp_path):
    def model(casino):
        casino.open_table("coin").seat("flat", bankroll=10 * (1 + casino.session), rounds=5)

    simulate_casino(model, sessions=3, seed=1, log=(log := tmp_path / "a.jsonl"))
    found = replay(log)
    rows = found.play(rounds=7).to_frame()
    assert (rows.final_balance - rows.net).tolist() == [10, 20, 30]
    assert found.play(bankroll=50).mean_net == found.summary.mean_net


@pytest.mark.parametrize("game", ["american-roulette", "blackjack", "three-reel-slot"])
def test_a_models_second_table_rolls_on_after_its_player_has_left(tmp_path, game):
    def logged(rounds):
        def model(casino):
            casino.open_table("coin").seat("flat", name="ann", rounds=1)
            casino.open_table(game, name="second").seat("flat", name="bob", rounds=rounds)

        simulate_casino(model, sessions=3, seed=1, log=(log := tmp_path / f"{rounds}.jsonl"))
        return replay(log)

    assert figures(logged(2).play(table="second", rounds=20)) == figures(logged(20).players["bob"])
