"""What is read from a strategy's code, each beside its innocent neighbours."""

import textwrap

import pytest

from houseedge.engines.purity.inspection import Inspection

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


def reads_order(body):
    exec(SOURCE.format(textwrap.indent(body, " " * 8)), space := {"__name__": "mine"})
    return Inspection(space["S"]()).set_uses.reads_order_of_text()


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
def test_the_order_of_a_set_of_text_may_be_read(body):
    assert reads_order(body)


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
def test_other_uses_of_sets_do_not_read_it(body):
    assert not reads_order(body)
