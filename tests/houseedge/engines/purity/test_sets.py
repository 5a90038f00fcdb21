"""The warnings that are read from a strategy's code, each beside its innocent neighbours."""

import textwrap

import pytest

from houseedge import Flat, Strategy, Triggered
from houseedge.engines.purity.pitfalls import Pitfalls
from houseedge.stats.caveats import Caveat

SOURCE = """
from houseedge import Bet, Strategy
COLOURS, HOT, LISTED = {{"red", "black"}}, {{1, 2}}, ["red", "black"]
GROUPS, STAKES = {{"low": {{1, 2}}}}, {{1: 5, 2: 6}}
def first(things): return next(iter(things))
def is_hot(pocket): return pocket in HOT
class S(Strategy):
    NAMES = frozenset(["1", "2"])
    def __init__(self): self.seen, self.wagers = set(), {{"odd", "even"}}
    def update(self, result): pass
    def bet(self, view, result=None):
{}
"""


def caveats(strategy):
    return [caveat.kind for caveat in Pitfalls(strategy).caveats()]


def caveats_of(body):
    exec(SOURCE.format(textwrap.indent(body, " " * 8)), space := {"__name__": "mine"})
    return caveats(space["S"]())


@pytest.mark.parametrize(
    "body",
    [
        "left = {'red', 'black', '0'} - {self.last}\nreturn Bet(next(iter(left)), 1)",
        "for wager in {'red', 'odd', 'low'}:\n return Bet(wager, 1)",
        "return [Bet(wager, 1) for wager in self.wagers]",
        "return {Bet('red', 1), Bet('odd', 2)}",
        "return Bet(self.wagers.pop(), 1)",
        "return Bet(first(COLOURS), 1)",
        "return Bet(list(set(LISTED))[0], 1)",
        "return Bet(max(COLOURS, key=len), 1)",
        "one, other = COLOURS if view.round else self.wagers",
        "return Bet([*self.NAMES][0], 1)",
        "self.seen.add(result.outcome.colour)\nreturn Bet(tuple(self.seen)[0], 1)",
        "return Bet(view.rng.choice(list({w for w in view.game.wagers})), 1)",
        "try: pass\nexcept KeyError: return first({f'dozen-{n}' for n in HOT})",
    ],
)
def test_the_order_of_a_set_of_text_gets_a_warning(body):
    assert caveats_of(body) == [Caveat.ORDER_OF_TEXT]


@pytest.mark.parametrize(
    "body",
    [
        "return result.outcome in {1, 2, 3}",
        "return result.outcome not in HOT",
        "pocket = result.outcome\nreturn pocket in set(range(1, 13))",
        "return is_hot(result.outcome)",
        "return result.outcome in GROUPS['low']",
        "return STAKES.get(result.outcome, 1)",
        "return result.outcome.name in HOT",
        "self.seen.add(result.outcome.number)\nreturn result.outcome in self.seen",
    ],
)
def test_an_outcome_sought_among_numbers_gets_a_warning(body):
    assert caveats_of(body) == [Caveat.OUTCOME_IN_NUMBERS]


@pytest.mark.parametrize(
    "body",
    [
        "return result.outcome.colour in {'red', 'black'} and len(COLOURS)",
        "return [Bet(wager, 1) for wager in sorted(self.wagers, reverse=True)]",
        "return min(COLOURS - {'red'}), sorted(w.upper() for w in COLOURS)",
        "return any(view.ready(w) for w in COLOURS), sum([len(w) for w in COLOURS])",
        "return sorted(list(COLOURS)), {w.upper() for w in COLOURS} == COLOURS",
        "return [Bet(n, 1) for n in HOT], [Bet(w, 1) for w in LISTED if w in COLOURS]",
        "return [Bet(n, 1) for n in GROUPS['low']]",
        "return result.outcome.number in HOT, result.outcome in self.NAMES",
        "return result.outcome in {str(n) for n in HOT}",
        "self.seen.add(result.outcome)\nreturn result.outcome in self.seen",
    ],
)
def test_other_uses_of_sets_get_none(body):
    assert caveats_of(body) == []


def test_a_triggers_function_is_given_an_outcome():
    assert caveats(Triggered(Flat, lambda p: p in {1, 2})) == [Caveat.OUTCOME_IN_NUMBERS]
    assert caveats(Triggered(Flat, lambda p: p.number in {1, 2})) == []


@pytest.mark.parametrize(
    ("name", "method", "warned"),
    [
        ("on_result", lambda self, r: None, True),
        ("on_loss", lambda self: None, True),
        ("Update", lambda self, r: None, True),
        ("settle", lambda self, result: None, True),
        ("next_stake", lambda self, r: r.won, True),
        ("describe", lambda self, width: None, False),
        ("updated", False, False),
        ("record_result", lambda self, result: None, False),
    ],
)
def test_a_method_meant_for_update_gets_a_warning(name, method, warned):
    kind = type("S", (Strategy,), {"bet": lambda self, view: self.record_result, name: method})
    assert caveats(kind()) == caveats(Triggered(kind)) == [Caveat.NO_UPDATE] * warned
