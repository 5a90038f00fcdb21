import pytest
from hypothesis import given, settings, strategies as st

from houseedge import (
    Bet,
    Capped,
    Combined,
    Flat,
    InputError,
    Leave,
    Martingale,
    Strategy,
    StrategyError,
    TakeDown,
    Triggered,
    simulate,
)
from tests.support.random_setups import GAMES, machines, table_options
from tests.support.stakes import POCKETS, stakes_by_round, stakes_on
from tests.support.tables import already_tried, scripted

ROULETTE = "european-roulette"


def sessions(game, strategy, **options):
    run = simulate(game, strategy, **{"seed": 2, "sessions": 25, "engine": "loop"} | options)
    return [run.session(number) for number in range(run.sessions)]


class Script(Strategy):
    """Makes the given decisions in turn, and reports what it sees and hears."""

    def __init__(self, *decisions):
        self.decisions, seen, heard = decisions, [], []
        # Functions are not copied, so every copy reports to the same lists.
        self.seen, self.heard = lambda: seen, lambda: heard

    def bet(self, view):
        self.seen().append(view.bets)
        return self.decisions[view.round - 1] if view.round <= len(self.decisions) else None

    def update(self, result):
        self.heard().append((result.stake, result.net))


class Tripler(Strategy):
    stake = 1

    def bet(self, view):
        return Bet("red", self.stake)

    def update(self, result):
        self.stake = 1 if result.won else self.stake * 3


@pytest.mark.parametrize("wrapped", ["capped(martingale)", "combined(martingale)"])
def test_a_wrapped_martingale_still_doubles(wrapped):
    assert stakes_on(wrapped, "LLW") == [1, 2, 4]


@pytest.mark.parametrize(
    ("then", "stakes"),
    [("cap", [1, 2, 4, 5, 5, 1]), ("restart", [1, 2, 4, 1, 2, 1]), ("stop", [1, 2, 4])],
)
def test_what_happens_at_the_cap(then, stakes):
    assert stakes_on(Capped(Martingale(), 5, then), "LLLLWW") == stakes


@pytest.mark.parametrize("then", ["cap", "restart"])
def test_a_cap_plays_like_the_same_table_maximum(then):
    own = sessions(ROULETTE, Capped(Tripler, at=10, then=then))
    assert own == sessions(ROULETTE, Tripler, table_max=10, when_capped=then)


def test_a_cap_counts_what_already_stands():
    inner = Script(Bet("place-6", 6), [Bet("place-6", 3), Bet("place-6", 6)])
    assert stakes_by_round("craps", Capped(inner, 10), ["1+3", "3+4"]) == {2: 10}


@pytest.mark.parametrize(
    ("arguments", "results", "stakes"),
    [
        ({"after": "black"}, "LL0WLLLLLWLW", {8: 1, 9: 2, 10: 4}),
        ({}, "LL0LWLL", {4: 1, 5: 2}),
        ({"after": "black", "until": "decision"}, "LLLL0LWLLLW", {4: 1, 5: 2, 11: 4}),
        ({"after": "red", "until": "loss"}, "WWWWLL", {4: 1, 5: 1}),
        ({"until": "never"}, "LLLWWL", {4: 1, 5: 1, 6: 1}),
        ({"after": lambda pocket: pocket.number == 0}, "L000W", {5: 1}),
    ],
)
def test_a_trigger_waits_for_its_streak(arguments, results, stakes):
    strategy = Triggered(Martingale(), times=3, **arguments)
    assert stakes_by_round(ROULETTE, strategy, [POCKETS[r] for r in results]) == stakes


def test_rounds_spent_waiting_do_not_move_the_strategy():
    assert stakes_on(Triggered(Tripler(), times=2), "WLLLWWLLW") == [1, 3, 1]


def test_a_trigger_at_craps_counts_decisions_not_rolls():
    rolls = ["1+1", "1+3", "1+4", "3+4", "5+6"]
    assert stakes_by_round("craps", Triggered(Flat("pass"), times=2), rolls) == {5: 1}


def test_opposed_martingales_each_follow_their_own_results():
    both = Combined(Martingale("red"), Martingale("black"))
    assert stakes_on(both, "LLW0W") == [1 + 1, 2 + 1, 4 + 1, 1 + 2, 2 + 4]


def test_one_object_listed_twice_is_two_players():
    one = Martingale()
    assert stakes_on(Combined(one, one), "LLW") == [2, 4, 8]


@pytest.mark.parametrize(
    ("options", "first", "second"),
    [
        ({}, (4, 4), (3, 3)),
        ({"table_max": 5}, (4, 4), (1, 1)),
        ({"bankroll": 3}, (3, 3), (0, 0)),
        ({"table_min": 10}, (4, 4), (6, 6)),
    ],
)
def test_parts_on_one_wager_learn_their_own_share(options, first, second):
    a, b = Script(Bet("red", 4)), Script(Bet("red", 3))
    scripted(ROULETTE, Combined(a, b), [1], **options)
    assert (a.heard(), b.heard()) == ([first], [second])


def test_a_part_takes_down_only_its_own_share():
    a, b = Script(Bet("place-6", 6), TakeDown("place-6")), Script(Bet("place-6", 12))
    visit, _ = scripted("craps", Combined(a, b), ["1+3", "1+5"])
    assert (a.seen()[1], b.seen()[1]) == ({"place-6": 6}, {"place-6": 12})
    assert (a.heard()[1], b.heard()[1]) == ((0, 0), (12, 14))
    assert (visit.net, visit.staked) == (1400, 1200)


def test_a_shared_bet_that_could_not_be_put_back_stays_up():
    a, b = Script(Bet("dont-pass", 1), TakeDown("dont-pass")), Script(Bet("dont-pass", 2))
    scripted("craps", Combined(a, b), ["1+3", "3+4"])
    assert (a.heard()[1], b.heard()[1]) == ((1, 1), (2, 2))


def test_the_player_leaves_with_the_last_part():
    bet = Bet("red", 1)
    both = Combined(Script(Leave(), bet, bet), Script(bet, bet, Leave()))
    visit, _ = scripted(ROULETTE, both, [1] * 5)
    assert (visit.rounds, visit.staked, visit.ending.label) == (2, 200, "left")


def test_with_money_enough_the_whole_is_the_sum_of_its_parts():
    parts = ["martingale(on=pass)", "paroli(on=pass)", "dalembert(on=come)", "fibonacci(on=come)"]
    parts += ["iron-cross", "flat(on=place-6, stake=6)"]
    nets = [
        [session.net for session in sessions("craps", each, credit="unlimited", rounds=40)]
        for each in (f"combined({', '.join(parts)})", *parts)
    ]
    assert nets[0] == [sum(each) for each in zip(*nets[1:], strict=True)]


@st.composite
def wrapped_setups(draw):
    game, wagers = draw(st.sampled_from(GAMES))

    def wrappers(inner):
        then, until = st.sampled_from(["cap", "restart"]), st.sampled_from(["win", "decision"])
        after = st.sampled_from([None, *wagers])
        return (
            st.builds(Capped, inner, st.integers(2, 9), then)
            | st.builds(Triggered, inner, after, st.integers(1, 2), until)
            | st.builds(Combined, inner, inner)
        )

    inner = machines(wagers)
    return game, draw(wrappers(inner | wrappers(inner))), draw(table_options(12))


@settings(max_examples=50)
@given(wrapped_setups())
def test_the_table_engine_sees_all_that_is_read_through_a_wrapper(setup):
    game, strategy, options = setup
    options["sessions"] = 12
    with already_tried():
        expected = sessions(game, strategy, **options)
        assert sessions(game, strategy, engine="table", **options) == expected


@settings(max_examples=8)
@given(wrapped_setups())
def test_the_trial_lets_a_wrapped_machine_be(setup):
    game, strategy, options = setup
    assert len(sessions(game, strategy, **options, sessions=1)) == 1


class Reader(Strategy):
    """Its stake depends on one input, and nothing else would make the table tell them apart."""

    def __init__(self, reads):
        self.reads, self.stake = reads, 1

    def bet(self, view):
        extra = getattr(view, self.reads) % 3 if self.reads in ("balance", "round") else 0
        return Bet("red", self.stake + extra)

    def update(self, result):
        if self.reads == "outcome":
            self.stake = 1 + result.outcome.number % 2


@pytest.mark.parametrize("wrap", [Capped, Combined, lambda inner: Triggered(inner, times=1)])
@pytest.mark.parametrize("reads", ["balance", "round", "outcome"])
def test_each_input_reaches_the_table_through_each_wrapper(wrap, reads):
    strategy, options = wrap(Reader(reads)), {"rounds": 8}
    table = sessions(ROULETTE, strategy, engine="table", **options)
    assert table == sessions(ROULETTE, strategy, **options)


class Dicer(Strategy):
    def bet(self, view):
        return Bet("red", view.rng.randint(1, 3))


def test_a_wrapper_does_not_hide_what_the_table_engine_cannot_run():
    hidden = iter(range(10**6))
    for strategy in (Combined(Dicer), Triggered(after=lambda _: next(hidden) % 2)):
        assert simulate(ROULETTE, strategy, sessions=2, rounds=5).engine == "loop"


def test_an_error_inside_a_wrapper_names_the_users_line():
    class Broken(Strategy):
        def bet(self, view):
            return Bet("red", 1 / 0)

    with pytest.raises(StrategyError, match=r"test_wrappers.py, line \d+"):
        simulate(ROULETTE, Combined(Flat, Capped(Broken)), sessions=1)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Capped("martingale"),
        lambda: Capped(at=0),
        lambda: Capped(then="sulk"),
        lambda: Triggered(times=0),
        lambda: Triggered(until="dawn"),
        lambda: simulate(ROULETTE, Triggered(after="blue")),
        lambda: simulate(ROULETTE, Triggered(Flat("blue"))),
    ],
)
def test_bad_wrappers_are_refused(make):
    with pytest.raises(InputError):
        make()
