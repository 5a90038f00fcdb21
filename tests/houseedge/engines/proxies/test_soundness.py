"""Ways in which a proxy could differ from its value. Each must play, or fail, as on `loop`."""

import sys

import attrs
import pytest

from games import Game, Outcome, Payoff
from houseedge import Strategy, StrategyError, Triggered
from houseedge.engines.compiled import Compiled
from houseedge.engines.proxies.counters import DroppedNumber
from houseedge.engines.proxies.symbols import OutcomeSymbol
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.inputs.setups import read_setup
from tests.support.compiled_ways import by_loop, by_rows, by_traces
from tests.support.counter_classes import Finish, Placing, Race
from tests.support.ordinary_classes import PRELUDE, load

CLASS = """
class S(Strategy):
    def __init__(self):
        self.run, self.share, self.x, self.y = 0, 1.0, {start}, {start}
    def bet(self, view):
        return Bet(view.game.usual_wager, self.share + ({extra}))
    def update(self, result):
        self.run = self.run + 1 if result.lost else 0
        self.share *= 1.03 if result.lost else 0.98
        {change}
"""


def written(start, change, extra="0"):
    lines = change.replace("\n", "\n        ")
    return load(PRELUDE + CLASS.format(start=start, change=lines, extra=extra))


@pytest.mark.parametrize(
    ("start", "change", "extra"),
    [
        (
            "[]",
            "self.x.append(result.won)",
            "self.run == 3 and self.x[-4:-2] in (self.x[-6:-4], self.x[-8:-6])",
        ),
        (
            "{'most': 5}",
            "if result.won: self.y = self.x.copy()\nelif self.run == 4: self.x['most'] = None",
            "self.y['most'] is None",
        ),
        (
            "{'most': 5}",
            "self.y['most'] = self.x['most']\nif self.run == 4: self.x['most'] = None",
            "self.y['most'] is None",
        ),
        ("[]", "if self.run == 4: self.y = self.x\nself.x.append(1)", "bool(self.y)"),
        ("0", "if self.run == 4: self.x = None\nself.y = self.x", "self.y is None"),
    ],
)
def test_slices_copies_and_none_change_no_session(start, change, extra):
    setup = read_setup("coin", written(start, change, extra), {"rounds": 9})
    assert by_traces(setup, 60) == by_rows(setup, 60) == by_loop(setup, 60)


@pytest.mark.parametrize(
    ("start", "change"),
    [
        ("dict.fromkeys(range(6), 0)", "self.x[self.run] += 1"),
        ("[0] * 6", "self.x[self.run] = 1"),
        ("{0: 0}", "self.x[0] += 1\nif self.run == 6: self.x.clear()"),
        ("{0: 0}", "self.x[0] += 1\nif self.run == 6: self.x[0] = None"),
        ("set()", "self.x.add([] if self.run == 6 else 1)"),
        ("0", "self.x += result.net; self.y = math.sqrt(self.x + 8)"),
        ("1", "self.x *= 10**18 if result.lost else 1; self.y = self.x + 0.5"),
        ("1.0", "self.x *= 1e18 if result.lost else 1; int(self.x)"),
        ("0", "self.x += 0.5 if self.run == 6 else 1; log.debug(f'{self.x:d}')"),
    ],
)
def test_a_rare_error_in_a_counter_is_the_one_that_loop_raises(start, change):
    setup = read_setup("coin", written(start, change), {"rounds": 26})
    with pytest.raises(StrategyError) as truth:
        by_loop(setup, 60)
    with pytest.raises(StrategyError) as found:
        by_traces(setup, 60)
    assert "session 0," not in str(truth.value)
    assert str(found.value) == str(truth.value)


@pytest.mark.parametrize(
    ("start", "change"),
    [
        (
            "'black'",
            "self.y = self.x == 'Black'\n"
            "self.x = result.outcome.colour if self.run > 5 else 'black'",
        ),
        (
            "('a',)",
            "self.y = result.won and self.x[0] == result.outcome.colour\n"
            "self.x = ('Red' if self.run > 4 else 'a' if result.won else 'b',)",
        ),
        pytest.param(
            "0",
            "log.debug(f'{self.x:.1f}')\n"
            "self.x = Fraction(self.run, 100) if self.run > 5 else result.chip * (self.run + 1)",
            marks=pytest.mark.skipif(
                sys.version_info >= (3, 12), reason="any Fraction has formats"
            ),
        ),
    ],
)
def test_a_games_word_or_fraction_is_told_from_the_strategys_own(start, change):
    setup = read_setup("american-roulette", written(start, change), {"rounds": 12})
    with pytest.raises(StrategyError) as truth:
        by_loop(setup, 60)
    with pytest.raises(StrategyError) as found:
        by_traces(setup, 60)
    assert str(found.value) == str(truth.value)


OWN_NAMES = sorted(
    {name for kind in (OutcomeSymbol, DroppedNumber) for name in dir(kind) if name[0] != "_"}
)
Named = attrs.make_class("Named", OWN_NAMES, (Outcome,), frozen=True, eq=False)


class Draw(Game):
    wagers = ("even",)

    def __init__(self, size):
        self.size = size

    def outcomes(self, state):
        return {Named(f"n{n}", *[n % 3] * len(OWN_NAMES)): 1 for n in range(self.size)}

    def payoff(self, state, wager, outcome):
        return Payoff(-1 if outcome.through % 2 else 1)


@pytest.mark.parametrize("size", [6, 258])
def test_no_attribute_of_a_proxy_hides_a_field_of_an_outcome(size):
    fields = " + ".join(f"(result.outcome.{name} == 2)" for name in OWN_NAMES)
    kind = written("0", f"self.x = {fields}", "self.x")
    setup = read_setup(Draw(size), Triggered(kind, "even", times=1), {"rounds": 5})
    assert by_traces(setup, 10) == by_loop(setup, 10)


def test_an_outcome_does_not_gain_the_attributes_of_its_proxy():
    kind = written("0", "self.x = result.lost and hasattr(result.outcome, 'position')", "self.x")
    setup = read_setup("american-roulette", kind, {"rounds": 20})
    assert by_traces(setup, 20) == by_loop(setup, 20)


def test_outcomes_are_compared_as_their_own_class_has_it():
    kind = written("None", "self.x, self.y = result.outcome, self.x", "self.x == self.y")
    setup = read_setup(Race(Placing), kind, {"rounds": 20})
    assert by_traces(setup, 20) == by_loop(setup, 20)


@attrs.frozen(eq=False)
class Ranked(Finish):
    def __eq__(self, other):
        return self.position == other if isinstance(other, int) else self is other

    __hash__ = Outcome.__hash__


@attrs.frozen(eq=False)
class Beating(Finish):
    def beats(self, position):
        return type(position) is int and self.position < position


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        (Ranked, "self.x += 1; self.y = result.outcome == self.x"),
        (Beating, "self.x += 1; self.y = result.outcome.beats(self.x)"),
        (Finish, "self.x += 0.5 if self.run == 3 else 1; self.y = hasattr(self.x, '__index__')"),
    ],
)
def test_code_that_asks_what_kind_a_counter_is_gets_the_real_one(kind, change):
    setup = read_setup(Race(kind), written("-4", change, "self.y > 0"), {"rounds": 8})
    assert Assumptions(setup).untraceable
    assert by_rows(setup, 20) == by_loop(setup, 20)


@pytest.mark.parametrize(
    "total",
    [
        "self.y = sum(ROW)",
        "(self.y,) = map(sum, [ROW])",
        "for self.y in map(sum, [ROW]): pass",
        "self.y = [*map(sum, [ROW])][0]",
        "found = []; found += map(sum, [ROW]); self.y = found[0]",
        "add = sum; self.y = add(ROW)",
    ],
)
def test_floats_are_summed_as_this_python_does(total):
    """From Python 3.12, `sum` makes up for rounding, and so differs from `+`."""
    change = total.replace("ROW", "(self.x * 0.1, 0.1, 0.2, -self.x * 0.1)")
    kind = written("0", f"self.x -= 3 * result.lost\n{change}", "self.y > 0.3000000000000001")
    setup = read_setup("coin", kind, {"rounds": 12})
    try:
        columns, measures = Compiled(setup, 1, 20, True, ("y",)).play(0, 20)
    except Untabulable as error:
        reason = str(error)
    else:
        reason = "cannot be traced"
        assert (columns.tolist(), measures) == by_loop(setup, 20, ("y",))
    assert "cannot be traced" in reason


@pytest.mark.parametrize(
    ("use", "ignores_order"),
    [
        ("sum(1 for n in self.seen)", True),
        ("any(n > 3 for n in self.seen)", True),
        ("len([n for n in self.seen if n])", True),
        ("len({n + 1 for n in self.seen})", True),
        ("next(n for n in self.seen)", False),
        ("[n for n in self.seen][0]", False),
    ],
)
def test_a_loop_over_a_set_is_read_alike_on_every_python(use, ignores_order):
    exec(f"def bet(self, view): return {use}", space := {"__name__": "mine"})
    strategy = type("S", (Strategy,), {"bet": space["bet"]})()
    assert Inspection(strategy).set_uses.ignores_order_of("seen") is ignores_order
