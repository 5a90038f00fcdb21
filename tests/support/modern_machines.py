"""Small random machines with random features, and a plain evaluator that walks every path."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product

from games import Jackpot, Scatter, SlotMachine, Wild
from houseedge import InputError


def _draft(rng):
    reels, rows = rng.choice([(3, 1), (3, 2), (3, 2), (3, 3), (4, 1), (4, 2), (7, 1)])
    longest = {3: 6, 4: 4, 7: 2}[reels]

    def some(chance):
        return rng.random() < chance

    def strips():
        sizes = (rng.randint(max(rows, longest - 2, 2), longest) for _ in range(reels))
        return [rng.choices("AAABBCWVST--", k=size) for size in sizes]

    def weights(strips):
        uneven = some(0.4)
        return [
            [2, *rng.choices(range(3), k=len(s) - 1)] if uneven else [1] * len(s) for s in strips
        ]

    def table(values):
        return {n: rng.choice(values) for n in rng.sample(range(2, reels + 1), rng.randint(1, 2))}

    paid, times = strips(), rng.randint(1, 3)
    shown = sorted({symbol for strip in paid for symbol in strip})
    scatters = [
        Scatter(s, table([0, 1, 2]), table([1, 2]) if some(0.7) else {}, times, some(0.5))
        for s in shown
        if (s in "ST" and some(0.7)) or (s == "W" and some(0.2))
    ]
    wilds = [Wild(s, rng.choice([1, 2, 3]), some(0.4)) for s in shown if s in "WV" and some(0.8)]
    groups = {"mix": rng.sample(shown, 2)} if some(0.4) else {}
    payers = [s for s in shown if s in "ABC" or s in [w.symbol for w in wilds if some(0.5)]]
    free = strips() if some(0.5) and any(each.free_spins for each in scatters) else None
    pays = {name: table([1, 2, 3, 6, Fraction(1, 2)]) for name in [*payers, *groups]}
    blanks = {s for strip in paid + (free or []) for s in strip} - {s.symbol for s in scatters}
    lines = [rng.choices(range(1, rows + 1), k=reels) for _ in range(rng.randint(1, 3))]
    return {
        "strips": paid,
        "weights": weights(paid),
        "free_strips": free,
        "free_weights": free and weights(free),
        "rows": rows,
        "lines": "ways" if some(0.4) else lines,
        "direction": rng.choice(["left", "both"]),
        "coins": rng.choice([1, 2]),
        "wild": wilds,
        "scatter": scatters,
        "groups": groups,
        "pays": {symbol: {} for symbol in sorted(blanks)} | pays,
        "cascade": rng.choice([None, None, [1], [1, 2, 3], [2, 1]]),
        "max_win": rng.choice([None, None, 1, 7, Fraction(25, 2)]),
        "jackpot": Jackpot(rng.choice(shown), 5, Fraction(1, 20)) if some(0.4) else None,
    }


def modern_design(rng):
    """One that can be played: it ends, and its jackpot can be won."""
    while True:
        design = _draft(rng)
        try:
            paid, free = every_spin(design, False), every_spin(design, True)
            if sum(p * spin[1] for spin, p in free.items()) < 0.4:
                SlotMachine("m", **design)
                return design, paid, free
        except RecursionError:
            pass
        except InputError as error:
            if "can fill no line" not in str(error):
                raise


def _entry(table, count):
    return table.get(max((n for n in table if n <= count), default=0), 0)


def _runs(design, window):
    """Each run that pays, in coins, with its cells."""
    reels, wilds = len(window), {wild.symbol: wild.multiplier for wild in design["wild"]}
    scatters = [each.symbol for each in design["scatter"]]

    def run(name, path):
        own, cells, times = design["groups"].get(name, [name]), [], 1
        for reel, row in path:
            if (symbol := window[reel][row]) not in own:
                if symbol not in wilds or name in scatters:
                    break
                times = max(times, wilds[symbol])
            cells.append((reel, row))
        return times * _entry(design["pays"][name], len(cells)), len(cells), tuple(cells)

    sides = (1, -1) if design["direction"] == "both" else (1,)
    if design["lines"] == "ways":
        paths = [list(enumerate(rows)) for rows in product(range(design["rows"]), repeat=reels)]
        for name, side in product(design["pays"], sides):
            runs = {run(name, path[::side]) for path in paths}
            longest = max(length for _, length, _ in runs)
            if side == 1 or longest < reels:
                yield from ((pay, cells) for pay, n, cells in runs if n == longest and pay)
        return
    for line in design["lines"]:
        path = [(reel, row - 1) for reel, row in enumerate(line)]
        best = [max(run(name, path[::side]) for name in design["pays"]) for side in sides]
        best = [each for each in best if each[0]]
        once = all(length == reels for _, length, _ in best)
        yield from ((pay, cells) for pay, _, cells in (best[:1] if once else best))


def plain_spin(design, stops, free):
    """The win in stakes, the free spins, whether the jackpot is hit, and the falls."""
    strips, rows = (free and design["free_strips"]) or design["strips"], design["rows"]
    # Each column is the places on its strip that it shows, which go on below zero.
    places = [list(range(stop, stop + rows)) for stop in stops]
    lowest, total, award, jackpot = list(stops), 0, 0, False
    for fall in range(60):
        landed = [[s[at % len(s)] for at in each] for s, each in zip(strips, places, strict=True)]
        window = []
        for column in landed:
            spreading = [w for w in design["wild"] if w.expands and w.symbol in column]
            best = max(spreading, key=lambda wild: wild.multiplier, default=None)
            window.append([best.symbol] * rows if best else column)
        runs, cells = list(_runs(design, window)), list(product(range(len(strips)), range(rows)))
        won, gone = Fraction(sum(pay for pay, _ in runs), design["coins"]), set()
        gone.update(*(each for _, each in runs))
        for scatter in design["scatter"]:
            at = [(reel, row) for reel, row in cells if landed[reel][row] == scatter.symbol]
            spins = _entry(scatter.free_spins, len(at)) if scatter.retrigger or not free else 0
            won, award = won + _entry(scatter.pays, len(at)), award + spins
            gone.update(at if spins or _entry(scatter.pays, len(at)) else ())
        if design["jackpot"]:
            ways = product(range(1, rows + 1), repeat=len(strips))
            for line in ways if design["lines"] == "ways" else design["lines"]:
                path = [(reel, row - 1) for reel, row in enumerate(line)]
                if all(window[reel][row] == design["jackpot"].symbol for reel, row in path):
                    jackpot, gone = True, gone | set(path)
        multipliers = design["cascade"] or [1]
        total += won * multipliers[min(fall, len(multipliers) - 1)]
        if not (design["cascade"] and gone) or total >= (design["max_win"] or math.inf):
            return total, award, jackpot, fall + 1
        for reel, column in enumerate(places):
            kept = [at for row, at in enumerate(column) if (reel, row) not in gone]
            new = list(range(lowest[reel] - rows + len(kept), lowest[reel]))
            places[reel], lowest[reel] = new + kept, lowest[reel] - len(new)
    raise RecursionError


def every_spin(design, free):
    weights = (free and design["free_weights"]) or design["weights"]
    chances, cycle = Counter(), math.prod(map(sum, weights))
    for stops in product(*(range(len(reel)) for reel in weights)):
        if weight := math.prod(reel[at] for reel, at in zip(weights, stops, strict=True)):
            chances[plain_spin(design, stops, free)] += Fraction(weight, cycle)
    return chances


def follow_rounds(design, paid, free):
    """Spin after spin. By the jackpot and the win so far, cut to the cap or else to 2: the chance,
    and its products with the whole win and with its square."""
    times = next((each.multiplier for each in design["scatter"] if each.free_spins), 1)
    limit = float(design["max_win"] or 2)
    live, ends, spins, by = {(1, False, 0.0): (1.0, 0.0, 0.0)}, defaultdict(list), paid, 1
    while live:
        moves, following = Counter(), defaultdict(list)
        for (win, award, jackpot, _), p in spins.items():
            moves[float(win * by), award, jackpot] += float(p)
        for ((win, n, hit), p), ((due, had, total), (mass, one, two)) in product(
            moves.items(), live.items()
        ):
            step = mass * p, (one + win * mass) * p, (two + 2 * win * one + win**2 * mass) * p
            key = had or hit, min(total + win, limit)
            (following[due - 1 + n, *key] if due - 1 + n else ends[key]).append(step)
        summed = {key: tuple(map(sum, zip(*each, strict=True))) for key, each in following.items()}
        live, spins, by = {k: v for k, v in summed.items() if v[0] > 1e-16}, free, times
    ends = {key: tuple(map(sum, zip(*each, strict=True))) for key, each in ends.items()}
    if design["max_win"]:
        return {(hit, w): (p, p * w, p * w**2) for (hit, w), (p, _, _) in ends.items()}
    return ends
