"""Small random slot machines, and a plain evaluator that shares no code with the product."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

from games import Scatter, SlotMachine

TINY = """
[settings]
top = 40

[reels]
rows = 2
wild = "W"
strips = ["A B W S B C", "B A S C W", "A C B B S A W"]
lines = [[1, 1, 1], [2, 2, 2], [1, 2, 1], [2, 1, 2]]

[pays]
W = { 3 = "top" }
A = { 2 = 1, 3 = 5 }
B = { 3 = 2 }

[scatter]
symbol = "S"
pays = { 3 = 1 }
free_spins = { 3 = 4 }
multiplier = 2
retrigger = true
"""


def random_design(rng):
    """Awkward on purpose: pays that fall with the count, stacked scatters, stops of no weight."""
    reels, rows = rng.choice([3, 3, 4, 5, 6]), rng.randint(1, 3)
    longest = {3: 8, 4: 5, 5: 4, 6: 3}[reels]
    strips = [rng.choices("AABBCWS-", k=rng.randint(max(rows, 2), longest)) for _ in range(reels)]
    shown = {symbol for strip in strips for symbol in strip}

    def table(most, values):
        return {n: rng.choice(values) for n in rng.sample(range(1, most + 1), rng.randint(1, 3))}

    values = [0, 1, 2, 3, 5, 20, Fraction(1, 2), Fraction(7, 3)]
    paying = [s for s in "ABCW" if s in shown and rng.random() < 0.8] or [strips[0][0]]
    design = {
        "strips": strips,
        "pays": {symbol: table(reels, values) for symbol in paying},
        "rows": rows,
        "lines": [rng.choices(range(1, rows + 1), k=reels) for _ in range(rng.randint(1, 6))],
        "wild": "W" if "W" in shown and rng.random() < 0.8 else None,
        "weights": [[1] * len(strip) for strip in strips],
        "coins": rng.choice([None, None, 5]),
        "scatter": None,
    }
    if rng.random() < 0.35:
        design["lines"], design["coins"] = "ways", design["coins"] or 1
    if rng.random() < 0.5:
        design["weights"] = [[2, *rng.choices(range(4), k=len(strip) - 1)] for strip in strips]
    if "S" in shown and "S" not in paying and rng.random() < 0.8:
        pays = table(reels, values) if rng.random() < 0.6 else {}
        awards = table(reels, [1, 2, 3]) if rng.random() < 0.8 else {}
        design["scatter"] = scatter = Scatter("S", pays, awards, rng.randint(1, 3))
        if sum(p * n for (_, n), p in every_spin(design).items()) < 0.7 and rng.random() < 0.7:
            design["scatter"] = Scatter("S", pays, awards, scatter.multiplier, True)
    blanks = shown - {*paying, design["wild"], design["scatter"] and "S"}
    design["pays"] |= {symbol: {} for symbol in sorted(blanks)}
    return design


def random_machine(rng):
    return SlotMachine("random", **random_design(rng))


def _entry(table, count):
    reached = [n for n in table if n <= count]
    return table[max(reached)] if reached else 0


def plain_spin(design, stops):
    """What the window at these stops, from 0, pays in stakes, and the free spins it awards."""
    rows, wild, scatter, lines = (design[key] for key in ("rows", "wild", "scatter", "lines"))
    window = [
        [strip[(stop + row) % len(strip)] for row in range(rows)]
        for strip, stop in zip(design["strips"], stops, strict=True)
    ]

    def run(symbol, cells):
        return next((n for n, cell in enumerate(cells) if cell not in (symbol, wild)), len(cells))

    win = 0
    if lines == "ways":
        for symbol, table in design["pays"].items():
            length = max(run(symbol, path) for path in product(*window))
            ways = sum(run(symbol, path) == length for path in product(*window[:length]))
            win += ways * _entry(table, length)
    else:
        for line in lines:
            cells = [column[row - 1] for column, row in zip(window, line, strict=True)]
            win += max(_entry(table, run(s, cells)) for s, table in design["pays"].items())
    win = Fraction(win, design["coins"] or (1 if lines == "ways" else len(lines)))
    if scatter is None:
        return win, 0
    count = sum(column.count("S") for column in window)
    return win + _entry(scatter.pays, count), _entry(scatter.free_spins, count)


def every_spin(design):
    """The chance of each win with each award, over every window."""
    chances, cycle = Counter(), math.prod(map(sum, design["weights"]))
    for stops in product(*(range(len(strip)) for strip in design["strips"])):
        weight = math.prod(reel[at] for reel, at in zip(design["weights"], stops, strict=True))
        if weight:
            chances[plain_spin(design, stops)] += Fraction(weight, cycle)
    return chances


def follow_rounds(design, spins):
    """A round's mean, mean square, and chance of each win up to the stake: spin after spin."""
    scatter = design["scatter"] or Scatter("S")
    # By the spins still due: the chance, and its products with the win so far and its square.
    live, small = {1: (1.0, 0.0, 0.0)}, {(1, 0): 1.0}
    mean, square, ends, paid = 0.0, 0.0, Counter(), True
    while sum(mass for mass, _, _ in live.values()) > 1e-15:
        moves = [
            (win * (1 if paid else scatter.multiplier), n * (paid or scatter.retrigger), float(p))
            for (win, n), p in spins.items()
        ]
        before, live, earlier, small, paid = live, {}, small, Counter(), False
        for (win, n, p), (due, (mass, one, two)) in product(moves, before.items()):
            win = float(win)
            step = mass * p, (one + win * mass) * p, (two + 2 * win * one + win**2 * mass) * p
            if not (left := due - 1 + n):
                mean, square = mean + step[1], square + step[2]
            elif step[0] > 1e-22:
                live[left] = tuple(map(sum, zip(live.get(left, (0, 0, 0)), step, strict=True)))
        for (win, n, p), ((due, total), mass) in product(moves, earlier.items()):
            if mass > 1e-18 and win <= 1 and total + win <= 1:
                if left := due - 1 + n:
                    small[left, total + win] += mass * p
                else:
                    ends[total + win] += mass * p
    return mean, square, ends
