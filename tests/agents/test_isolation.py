"""Each session has its own containers from a class, and its own random draws."""

import random
from collections import Counter, deque
from random import randint
from types import SimpleNamespace

import attrs
import numpy as np
import pytest

from agents.isolation import Template
from houseedge import (
    Bank,
    Bet,
    Capped,
    Casino,
    Combined,
    HouseEdgeError,
    Leave,
    Player,
    Strategy,
    StrategyError,
    compare,
    exact,
    simulate,
    simulate_casino,
    simulate_floor,
)
from tests.support.floors import floor

OPTIONS = {"sessions": 60, "rounds": 8, "seed": 1, "bankroll": 1000}


def sessions(run):
    return [run.session(number) for number in range(run.sessions)]


class ClassLine(Strategy):
    line = [1, 2, 3]  # noqa: RUF012

    def bet(self, view):
        return Bet("red", self.line[0] + self.line[-1]) if self.line else Leave()

    def update(self, result):
        if result.won:
            del self.line[:1], self.line[-1:]
        else:
            self.line.append(self.line[0] + self.line[-1])


class OwnLine(ClassLine):
    def __init__(self):
        self.line = [1, 2, 3]


class Nested(Strategy):
    state = {"recent": deque(maxlen=2), "pair": (Counter(), set())}  # noqa: RUF012

    def bet(self, view):
        counts, seen = self.state["pair"]
        return Bet("red", 1 + sum(self.state["recent"]) + counts[True] + len(seen))

    def update(self, result):
        self.state["recent"].append(result.won)
        self.state["pair"][0][result.won] += 1
        self.state["pair"][1].add(result.won)


class OwnNested(Nested):
    def __init__(self):
        self.state = {"recent": deque(maxlen=2), "pair": (Counter(), set())}


@pytest.mark.parametrize(
    "wrap", [lambda s: s, lambda s: Combined(s, s), lambda s: Capped(s, 6, "restart")]
)
@pytest.mark.parametrize(("written", "meant"), [(ClassLine, OwnLine), (Nested, OwnNested)])
def test_a_container_on_the_class_plays_as_one_from_init(written, meant, wrap):
    expected = sessions(simulate(strategy=wrap(meant), engine="loop", **OPTIONS))
    for engine in ("auto", "loop", "agents"):
        run = simulate(strategy=wrap(written), engine=engine, **OPTIONS)
        assert sessions(run) == expected, engine
        assert (ClassLine.line, Nested.state["pair"]) == ([1, 2, 3], (Counter(), set()))


def test_it_has_an_exact_answer_and_each_visitor_has_their_own():
    def win(kind):
        night = floor(player={"strategy": "mine", "arrivals": 20})
        return simulate_floor(night, sessions=2, seed=1, strategies={"mine": kind}).to_dict()

    assert (
        exact(strategy=ClassLine, rounds=6).mean_net == exact(strategy=OwnLine, rounds=6).mean_net
    )
    assert win(ClassLine) == win(OwnLine)


def test_a_large_table_is_never_copied_and_still_compiles():
    class Charted(Strategy):
        chart = {n: [n % 5 + 1] for n in range(5000)}  # noqa: RUF012
        small = {1, 2}  # noqa: RUF012

        def bet(self, view):
            return Bet("red", self.chart[view.round][0] + max(self.small))

    assert Template(Charted()).copies(0)().chart is Charted.chart
    assert simulate(strategy=Charted, **OPTIONS).engine == "table"


class ThroughTheClass(Strategy):
    seen = []  # noqa: RUF012

    def bet(self, view):
        type(self).seen.append(1)
        return Bet("red", len(ThroughTheClass.seen))


class BothWays(Strategy):
    seen = []  # noqa: RUF012

    def bet(self, view):
        self.seen.append(1)
        return Bet("red", len(BothWays.seen))


class Large(Strategy):
    counts = [0] * 5000

    def bet(self, view):
        self.counts[0] += 1
        return Bet("red", self.counts[0])


UP = [1, 2]


class Marked(Strategy):
    def __init__(self):
        self.way = UP

    def bet(self, view):
        return Bet("red", 1 + (self.way is UP))


class MarkedOnTheClass(Strategy):
    way = UP

    def bet(self, view):
        return Bet("red", 1 + (self.way is UP))


class DrawsOnce(Strategy):
    def __init__(self):
        self.lucky = random.randint(1, 36)

    def bet(self, view):
        return Bet(self.lucky, 1)


class DrawsOnceFromItsOwn(DrawsOnce):
    def __init__(self):
        self.rng = random.Random()
        self.lucky = self.rng.randint(1, 36)


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (ThroughTheClass, "carries over"),
        (Large, "carries over"),
        (BothWays, "both through self and through its class"),
        (Marked, "tests whether something is UP"),
        (MarkedOnTheClass, "tests whether something is UP"),
        (DrawsOnceFromItsOwn, "draws a random number in __init__"),
        (DrawsOnce, "draws a random number in __init__"),
        (DrawsOnce(), "draws a random number in __init__"),
        (Capped(DrawsOnceFromItsOwn), "DrawsOnceFromItsOwn draws a random number"),
    ],
)
def test_what_cannot_be_copied_truly_is_refused(kind, words):
    with pytest.raises(StrategyError, match=words):
        simulate(strategy=kind, **OPTIONS)


def test_one_that_was_given_its_number_drew_none():
    class MayDraw(DrawsOnce):
        def __init__(self, number=None):
            self.lucky = number or random.randint(1, 36)

    assert simulate(strategy=MayDraw(17), **OPTIONS).mean_staked == 8


GENERATOR, NUMPYS = random.Random(5), np.random.default_rng(5)


def drawing(draw, **members):
    return type("S", (Strategy,), {"bet": lambda s, view: Bet("red", int(draw(s))), **members})


@attrs.define
class Dice:
    throw: object


TOOLS = SimpleNamespace(rng=random.Random())
IN_SLOTS = Dice(lambda: random.randint(1, 99))
WAYS = [lambda: random.randint(1, 99) for _ in range(37)]
DRAWING = {
    "in a namespace": drawing(lambda s: TOOLS.rng.randint(1, 99)),
    "in a slot": drawing(lambda s: IN_SLOTS.throw()),
    "in a long list": drawing(lambda s: WAYS[30]()),
    "module": drawing(lambda s: random.randint(1, 99)),
    "imported": drawing(lambda s: randint(1, 50) + random.randint(0, 49)),
    "seeded in init": drawing(lambda s: random.randint(1, 99), __init__=lambda s: random.seed(3)),
    "numpy": drawing(lambda s: np.random.randint(1, 100)),
    "global": drawing(lambda s: GENERATOR.randint(1, 99)),
    "numpy global": drawing(lambda s: NUMPYS.integers(1, 100)),
    "class": drawing(lambda s: s.rng.randint(1, 99), rng=random.Random()),
    "own": drawing(
        lambda s: s.rng.randint(1, 99), __init__=lambda s: setattr(s, "rng", random.Random())
    ),
    "own numpy": drawing(
        lambda s: s.rng.integers(1, 100),
        __init__=lambda s: setattr(s, "rng", np.random.default_rng()),
    ),
    "own module": drawing(
        lambda s: s.rng.randint(1, 99), __init__=lambda s: setattr(s, "rng", random)
    ),
}


def callers_state():
    return random.getstate(), GENERATOR.getstate(), np.random.get_state()[1].tolist()


@pytest.mark.parametrize("name", DRAWING)
def test_each_session_draws_anew_and_the_seed_fixes_the_draws(name, tmp_path):
    kind, before = DRAWING[name], callers_state()
    run = simulate(strategy=kind, **OPTIONS)
    played = sessions(run)
    # Eight stakes, each uniform from 1 to 99, have a mean of 400 and an SD of 80.8.
    stakes = [float(each.staked) for each in played]
    assert abs(np.mean(stakes) - 400) < 4 * 80.8 / 60**0.5
    assert np.std(stakes) > 30
    assert sessions(simulate(strategy=kind, engine="agents", **OPTIONS)) == played
    assert sessions(simulate(strategy=kind, workers=2, **OPTIONS)) == played
    assert simulate(strategy=kind, **OPTIONS | {"seed": 2}).mean_staked != run.mean_staked
    assert run.replay(7) == played[7]
    both = compare("american-roulette", {"a": kind, "b": kind}, log=tmp_path / "a.jsonl", **OPTIONS)
    assert sessions(both["a"]) == sessions(both["b"]) == played
    assert callers_state() == before
    assert not any("randomness" in warning for warning in run.warnings)


def test_a_restart_does_not_repeat_the_draws():
    class Greedy(Strategy):
        def __init__(self):
            self.rng, self.calls = random.Random(), 0

        def bet(self, view):
            self.calls += 1
            return Bet("red", 500 if self.calls > 1 else self.rng.randint(1, 99))

    options = {"sessions": 1, "rounds": 8, "seed": 1, "bankroll": 1000}
    for run in (
        simulate(strategy=Capped(Greedy, 99, "restart"), **options),
        simulate(strategy=Greedy, table_max=99, when_capped="restart", **options),
    ):
        assert len(set(np.abs(np.diff(run.replay(0).balances)))) > 4


def test_a_model_that_uses_the_random_module_is_fixed_by_its_seed():
    def model(casino):
        casino.measures["draw"] = random.random()
        table = casino.open_table()
        for name in ("module", "seeded in init"):
            table.seat(DRAWING[name], name=name, rounds=3, bankroll=1000)

    before = callers_state()
    one, two = (simulate_casino(model, sessions=40, seed=1, workers=n) for n in (1, 2))
    assert one.to_dict() == two.to_dict()
    assert abs(one.measures["draw"] - 0.5) < 4 / (12 * 40) ** 0.5
    assert one["module"].sd_net > 0
    assert callers_state() == before


class Rebates(Bank):
    paid = []  # noqa: RUF012

    def on_departure(self, player):
        if player.name not in Rebates.paid:
            self.paid.append(player.name)
            self.transfer(player, 1)


class Teammate(Player):
    team, count = {}, 0

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.team[self.name] = self
        type(self).count += 1


def evening(casino):
    casino.open_bank(Rebates)
    table = casino.open_table()
    for name in (f"guest {casino.session}", "ann"):
        ann = table.seat(name=name, kind=name[:3], player=Teammate, rounds=2)
    casino.measures.update(team=len(ann.team), count=Teammate.count)


@pytest.mark.parametrize("workers", [1, 2])
def test_agents_of_one_class_share_a_copy_that_lasts_one_session(workers):
    runs = simulate_casino(evening, sessions=30, seed=1, workers=workers)
    assert (runs["ann"].mean_transfers, runs.measures) == (1, {"team": 2, "count": 2})
    assert (Rebates.paid, Teammate.team, Teammate.count) == ([], {}, 0)


def test_a_casino_made_by_hand_has_its_own_too():
    for session in range(2):
        evening(casino := Casino(session=session))
        casino.run()
        assert (casino.bank.paid, Rebates.paid) == ([f"guest {session}", "ann"], [])


def test_stepping_by_hand_is_isolated_as_a_run_is():
    def furnished():
        evening(casino := Casino(seed=3))
        casino.tables[0].seat(DRAWING["module"], name="bob", rounds=5, bankroll=1000)
        return casino

    (whole := furnished()).run()
    stepped, before = furnished(), callers_state()
    while stepped.env.peek() < float("inf"):
        stepped.env.step()
    assert stepped.players["bob"].balance == whole.players["bob"].balance
    assert (sorted(stepped.bank.paid), Rebates.paid) == (["ann", "bob", "guest 0"], [])
    assert callers_state() == before


def test_an_agent_shows_its_session_s_class_data_whenever_play_stops():
    class Counts(Player):
        rounds_seen, nets = 0, []

        def notice(self, result):
            super().notice(result)
            Counts.rounds_seen += 1
            self.nets.extend([result.net] * 600)
            self.last_seen = self.rounds_seen

    ann = (casino := Casino()).open_table().seat(player=Counts, rounds=5)
    casino.run(until=1)
    casino.run()
    assert (ann.rounds_seen, ann.last_seen, len(ann.nets)) == (5, 5, 3000)
    assert (Counts.rounds_seen, Counts.nets) == (0, [])


def test_a_list_that_two_strategies_were_given_and_one_changes_is_refused():
    class Posts(ClassLine):
        def __init__(self, line):
            self.line = line

    def model(casino):
        table, line = casino.open_table(), [1, 2, 3]
        for name in "ab":
            table.seat(Posts(line), name=name, rounds=2)

    with pytest.raises(HouseEdgeError, match="changes its line, which was also given to another"):
        simulate_casino(model, sessions=2)


def test_two_strategies_may_be_given_the_same_settings():
    class Step:
        def __init__(self, stake):
            self.stake = stake

    class Follows(Strategy):
        def __init__(self, steps):
            self.steps = steps

        def bet(self, view):
            return Bet("red", self.steps[0].stake)

    def model(casino):
        table, steps = casino.open_table(), [Step(2)]
        for name in "ab":
            table.seat(Follows(steps), name=name, rounds=2)

    assert simulate_casino(model, sessions=2)["b"].mean_staked == 4
