"""The warnings that are read from a strategy's code, each beside its innocent neighbours."""

import textwrap

import pytest

from houseedge import Bet, Flat, Strategy, Triggered, load_game, simulate
from houseedge.engines.purity.pitfalls import Pitfalls
from houseedge.stats.caveats import Caveat

SOURCE = """
from houseedge import Bet, Strategy
COLOURS, HOT, LISTED = {{"red", "black"}}, {{1, 2}}, ["red", "black"]
GROUPS, STAKES = {{"low": {{1, 2}}}}, {{1: 5, 2: 6}}
SPLITS, PAIRS = {{"17-20": 2}}, [("red", 5)]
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
    return [caveat.kind for caveat in Pitfalls(strategy, load_game("european-roulette")).caveats()]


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


@pytest.mark.parametrize(
    "body",
    [
        "return result.bets[0].wager in {'17-20'}",
        "return [bet for bet in result.bets if bet.wager not in {'red', '20/17', 'odd'}]",
        "for bet in result.bets:\n name = bet.stays\n SPLITS.get(name, 1)",
        "for bet in result.bets:\n {'Dozen 2': 1, 'red': 2}[bet.wager]",
        "for bet in result.bets:\n {'17-20': view.round}.pop(bet.wager, 0)",
        "return any(is_hot(bet.wager) for bet in result.bets)",
        "return [w in SPLITS.keys() for w in view.bets]",
        "return [SPLITS.get(w) for w, stake in sorted(view.bets.items())]",
        "for w in list(view.bets.keys()):\n w in dict.fromkeys(['17-20'], 0)",
        "self.seen.add('17-20')\nreturn [w in self.seen for w in view.bets]",
        "mine = {}\nmine['17-20'] = 1\nreturn [mine.get(w) for w in view.bets]",
        "return [w in {name for name in SPLITS} for w in view.bets]",
    ],
)
def test_a_wager_sought_under_another_spelling_gets_a_warning(body):
    assert caveats_of(body) == [Caveat.WAGER_SPELLING]


@pytest.mark.parametrize(
    "body",
    [
        "return result.bets[0].wager in {'split-17-20', 'red', 'no such wager'}",
        "return result.bets[0].wager in {'17-20', 'split-17-20'}",
        "return [b.wager in ['17-20', '1-2'] or b.wager in list(SPLITS) for b in result.bets]",
        "return [{'red': '17-20', 'odd': 5}.get(bet.wager, '1-2') for bet in result.bets]",
        "return [SPLITS[bet.wager] for bet in [Bet('17-20', 1)]]",
        "self.bets = [Bet('17-20', 1)]\nreturn [SPLITS[bet.wager] for bet in self.bets]",
        "self.wager = '17-20'\nreturn SPLITS[self.wager], view.bets",
        "return [view.bets.get(w) for w in SPLITS], '17-20' in view.bets",
        "self.bets = {'17-20': 1}\nreturn [view.bets[w] for w in view.bets]",
        "return [STAKES.get(stake) for w, stake in view.bets.items()]",
        "return [STAKES.get(bet.stake) for bet in result.bets], STAKES[view.bets['red']]",
        "return [w in {view.game.wager(name) for name in SPLITS} for w in view.bets]",
        "return [w in {'split-' + name for name in SPLITS} for w in view.bets]",
        "return [w in {k: v for k, v in [('red', 5), (view.state, 1)]} for w in view.bets]",
        "return [w in dict(PAIRS) or w in dict.fromkeys(LISTED, 1) for w in view.bets]",
        "return list[str](), SPLITS[view.round]()",
    ],
)
def test_other_look_ups_of_wagers_get_none(body):
    assert caveats_of(body) == []


def test_a_run_names_the_spelling_to_write():
    class Splits(Strategy):
        def __init__(self, on):
            self.on, self.stakes = on, {on: 1}

        def bet(self, view):
            return Bet(self.on, 1)

        def update(self, seen):
            self.known = [self.stakes.get(bet.wager) for bet in seen.bets]

    def warnings(on):
        run = simulate(strategy=Splits(on), rounds=2, sessions=2, seed=1, engine="loop")
        return [each for each in run.warnings if "set or dict" in each]

    (warning,) = warnings("17-20")
    assert warning.endswith("holds '17-20', where it is never found; write 'split-17-20' there")
    assert warnings("split-17-20") == []


def test_a_built_in_strategy_may_use_any_spelling():
    assert caveats(Triggered(Flat("17-20"))) == []


def test_a_triggers_function_is_given_an_outcome():
    assert caveats(Triggered(Flat, lambda p: p in {1, 2})) == [Caveat.OUTCOME_IN_NUMBERS]
    assert caveats(Triggered(Flat, lambda p: p.number in {1, 2})) == []
