"""The source of classes that count, calculate and keep histories, with the awkward cases too."""

import re

from houseedge import Capped, Combined, Labouchere, Triggered
from houseedge.inputs.setups import read_setup

PRELUDE = """
import logging, math
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from fractions import Fraction
from houseedge import Bet, Leave, Strategy, TakeDown

log = logging.getLogger("generated")

@dataclass
class Note:
    net: object
    won: bool

def clamp(x, low, high): return max(low, min(x, high))
"""

STARTS = ["0", "1", "7", "-3", "0.0", "1.5", "0.29", "Fraction(1, 3)", "True", "math.inf"]
CONSTANTS = ["1", "2", "3", "-2", "-7", "10", "0.1", "-1.5", "2.675", "Fraction(3, 2)", "100"]
RARE = ["2**40", "10**18", "2**53 + 1", "1e300", "0", "-0.0", "1e-320"]
BINARY = [f"(A {sign} B)" for sign in "+ + + - - * * / // % < <= == != >".split()]
BINARY += ["min(A, B)", "max(A, B)", "(A if A > B else B)", "(A or B)", "divmod(A, B)[1]"]
BINARY += ["sum([A, B, A])", "clamp(A, -9, B)", "sorted([A, B])[0]", "(int(A) & int(B))"]
UNARY = ["-A", "abs(A)", "int(A)", "float(A)", "round(A)", "round(A, 2)", "round(A, 1)", "bool(A)"]
UNARY += ["math.floor(A)", "math.ceil(A)", "math.sqrt(abs(A))", "(A) ** 2", "(not A)", "+A"]
UNARY += ["(int(A) >> 1)", "(int(A) << 3)", "2 ** (int(A) % 4)", "[3, 1, 4][int(A) % 3]", "~int(A)"]
UNARY += ["Fraction(int(A), 4)", "len(str(int(A) % 12))", "round(A, -1)", "(A in (1, 2.0))"]
AFTER = ["result.net", "result.stake", "result.balance", "result.won", "result.lost"]
AFTER += ["sum(b.net for b in result.bets)", "len(result.bets)"]
BEFORE = ["view.balance", "view.round", "view.rng.random()", "view.rng.randint(-1, 4)"]
BEFORE += ["view.rng.uniform(0, 3)", "sum(view.bets.values())", "view.rng.choice([1, 2.5])"]
OUTCOME = {
    "american-roulette": ["result.outcome.number", "(result.outcome.dozen or 0)"],
    "craps": ["result.outcome.total", "result.outcome.faces[0]"],
}
LABEL = {
    "american-roulette": ["result.outcome.colour", "result.outcome.parity", "result.outcome"],
    "craps": ["result.outcome", "('W' if result.won else 'L')"],
}
WAGERS = {
    "american-roulette": ["'red'", "'dozen-2'", "17", "'0-00'"],
    "craps": ["'pass'", "'field'", "'place-6'", "'come'", "'pass-odds'"],
}

# How each begins, the ways to read a number from it, and the ways to change it. X is its name,
# N a number and T a label.
BOXES = [
    (
        "[1, 2, 3]",
        ["(X[0] + X[-1] if X else 1)", "sum(X)", "len(X)", "max(X, default=0)"],
        ["X.append(N)", "X = X[1:-1] or [1, 2]", "X and X.pop(0)", "del X[-1:]", "X += [N]"],
    ),
    (
        "[]",
        ["sum(X[-3:])", "(X[-1] if X else 0)", "len(X)", "(X[len(X) - 2] if len(X) > 2 else 1)"],
        ["X.append(N)", "X.append(N)", "X.extend([N, 1])", "X.clear()", "X = X[-2:]"],
    ),
    (
        "[]",
        [
            "X[-4:].count('red')",
            "(X[-2:] == ['red', 'red'])",
            "(len(X) > 1 and X[-1] == X[-2])",
            "(bool(X) and X[-1] is None)",
            "len(set(X[-2:]))",
            "len(''.join(map(str, X[-1:])))",
            "next((n for n, t in enumerate(reversed(X)) if t != X[-1] or n > 2), 0)",
        ],
        ["X.append(T)"],
    ),
    (
        "[]",
        ["(X[-1].net if X else 0)", "sum(x.won for x in X[-2:])"],
        ["X.append(Note(N, result.won))", "X.append(result)"],
    ),
    (
        "deque(maxlen=4)",
        ["sum(X)", "X.count(True)", "(X[0] if X else 0)", "all(X)", "(1 in X)"],
        ["X.append(N)", "X.append(result.won)", "X.appendleft(N)", "X.clear()", "X.rotate()"],
    ),
    (
        "{'a': 0, 'b': 1}",
        ["X['a'] - X['b']", "sum(X.values())", "(max(X, key=X.get) == 'a')", "X.get('c', 2)"],
        ["X['a'] += N", "X['b' if result.won else 'a'] += 1", "X['c'] = N", "X.pop('c', 0)"],
    ),
    ("Counter()", ["X[True]", "len(X)", "sum(X.values())"], ["X[result.won] += N", "X.clear()"]),
    ("defaultdict(int)", ["X['red']"], ["X[result.lost] += 1", "X['red'] = N"]),
    (
        "Note(0, False)",
        ["X.net", "X.won"],
        ["X.net += N", "X.won = result.won", "X = Note(N, True)"],
    ),
]


def source(luck, game):
    """A module with a class `S`, whose attributes `a`, `b` and `c` are numbers."""
    one, boxes = luck.choice, luck.sample(BOXES, luck.randint(0, 2))
    numbers = [f"self.{name}" for name in "abc"]
    reads = [one(ways).replace("X", f"self.m{n}") for n, (_, ways, _) in enumerate(boxes)]

    def number(inputs, depth=2):
        if not depth or luck.random() < 0.3:
            constants = RARE if luck.random() < 0.05 else CONSTANTS
            return f"({one(one([numbers, numbers, inputs, constants, reads or inputs]))})"
        form = one(one([BINARY, BINARY, UNARY]))
        parts = {name: number(inputs, depth - 1) for name in "AB"}
        return "".join(parts.get(letter, letter) for letter in form)

    def test(inputs):
        return one(
            ["True", "result.won", "result.lost", f"{number(inputs, 1)} > {number(inputs, 0)}"]
        )

    after, changes = AFTER + OUTCOME[game], []
    for name in luck.sample(numbers, luck.randint(1, 3)):
        changes.append(f"{name} {one(['=', '=', '+=', '-=', '*='])} {number(after)}")
    for n, (_, _, ways) in enumerate(boxes):
        for _ in range(luck.randint(1, 2)):
            parts = {"X": f"self.m{n}", "N": number(after, 1), "T": one(LABEL[game])}
            changes.append(_filled(one(ways), parts))
    changes.append(f"log.debug(f'{{self.a}} %s', {one(numbers)})")
    starts = [f"{name} = {one(STARTS[:-1] if luck.random() < 0.9 else STARTS)}" for name in numbers]
    starts += [f"self.m{n} = {start}" for n, (start, _, _) in enumerate(boxes)]
    stake = one(["abs(A) % 9", "clamp(A, 0, 30)", "abs(A)", "1 + (A > 1)"]).replace(
        "A", number(BEFORE)
    )
    first, second = one(WAGERS[game]), one(WAGERS[game])
    otherwise = one(
        ["None", "Leave()", f"[Bet({second}, 1), Bet({first}, 0.5)]", f"TakeDown(str({first}))"]
    )
    changed = "\n        ".join(f"if {test(after)}: {change}" for change in changes)
    return f"""{PRELUDE}
class S(Strategy):
    def __init__(self):
        {"; ".join(starts)}
    def bet(self, view):
        if {number(BEFORE, 1)} > {one(["3", "12", "150"])}:
            return {otherwise}
        return Bet({first}, {stake})
    def update(self, result):
        {changed}
"""


def _filled(form, parts):
    return re.sub(r"\b[XNT]\b", lambda found: parts[found[0]], form)


def load(source):
    exec(source, space := {"__name__": "generated"})
    return space["S"]


def random_setup(luck):
    """A generated class, perhaps wrapped, under random rules; and its source."""
    game = luck.choice(["american-roulette", "american-roulette", "craps"])
    kind = load(text := source(luck, game))
    wrap = luck.choice([None] * 6 + [*WRAPPERS])
    options = {"rounds": luck.choice([6, 15, 40]), **luck.choice(RULES)}
    return read_setup(game, wrap(kind) if wrap else kind, options), text


WRAPPERS = [
    lambda kind: Capped(kind, at=4, then="restart"),
    lambda kind: Combined(kind, Labouchere),
    lambda kind: Triggered(kind, times=1),
]
RULES = [
    {},
    {},
    {"bankroll": 12, "when_short": "restart"},
    {"bankroll": 20, "chip": 1, "stop_win": 15},
    {"table_max": 5, "when_capped": "stop", "table_min": 0.5},
    {"credit": "unlimited", "chip": 0.25},
    {"bankroll": 30, "chip": 2, "credit": 10, "stop_loss": 36},
]
