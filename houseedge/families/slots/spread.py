"""How a round's win is spread: from every window, or from a sample of them."""

import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import count
from typing import NamedTuple

import attrs

from agents.streams import Purpose, draw, session_key
from games.slots.census import Census, Pair, pooled
from games.slots.figures import Figures
from games.slots.machine import SlotMachine
from games.slots.mechanism import Mechanism
from games.slots.own_pay import own_pay
from games.slots.rounds import Moments, Rounds
from houseedge.analysis.odds.wagers import Z_90
from houseedge.display.numbers import Interval

_BATCHES, _BATCH, _WORK_A_BATCH, _PYTHON_BATCH = 20, 500_000, 25_000_000, 10_000
_MAX_WINS, _BITS_KEPT = 10_000, 10
_MAX_CELLS = 2**15
"""Wins up to the stake are told apart on a grid of at most this many steps."""
_CELLS_A_BATCH = 2**12


class WinSpread(NamedTuple):
    """The figures that depend on how lines share their symbols."""

    hit_frequency: Fraction
    p_win: Fraction
    p_push: Fraction
    variance: Fraction
    third_moment: Fraction


def win_spread(figures: Figures) -> WinSpread:
    mechanism, rounds = figures.mechanism, figures.rounds
    moments = _less(attrs.evolve(rounds, means=figures.means).moments(), figures.past_cap[1])
    one, two, three = _in_stakes(moments, mechanism.units)
    p = figures.p_jackpot
    if p:
        none, rounds = figures.without_jackpot()
        one, two, three = _with_jackpot(figures, (one, two, three), none, rounds)
    nothing, under, push = (chance * (1 - p) for chance in _small_wins(mechanism, rounds))
    third = three - 3 * one * two + 2 * one**3
    return WinSpread(1 - nothing, 1 - under - push, push, two - one**2, third)


def _less(moments: Moments, cuts: Moments) -> list[Fraction]:
    return [moment - cut for moment, cut in zip(moments, cuts, strict=True)]


def _in_stakes(moments: list[Fraction], units: int) -> list[Fraction]:
    return [moment / units**n for n, moment in enumerate(moments, 1)]


def _with_jackpot(figures: Figures, reels: Moments, none: Fraction, others: Rounds) -> Moments:
    """From the moments of the reels' win. `others` are the rounds, a share `none`, without one.

    At a level stake, the meter has grown for a geometric number of rounds when it is hit.
    """
    jackpot, p, units = figures.mechanism.design.jackpot, figures.p_jackpot, figures.mechanism.units
    assert jackpot
    every = _in_stakes(_less(figures.rounds.moments(), figures.past_cap[1]), units)
    rest = _in_stakes(_less(others.moments(), figures.past(others)[1]), units)
    beside: list[Fraction | int]
    beside = [1, *((a - none * b) / (1 - none or 1) for a, b in zip(every, rest, strict=True))]
    waits = [1, 1 / p, (2 - p) / p**2, (6 - 6 * p + p**2) / p**3]

    def of_sum(first: list[Fraction | int], second: list[Fraction | int], n: int) -> Fraction:
        return Fraction(sum(math.comb(n, k) * first[k] * second[n - k] for k in range(n + 1)))

    seed = [jackpot.seed**n for n in range(4)]
    grown = [jackpot.contribution**n * wait for n, wait in enumerate(waits)]
    meter: list[Fraction | int] = [of_sum(seed, grown, n) for n in range(4)]
    one, two, three = (reels[n - 1] + p * (of_sum(meter, beside, n) - beside[n]) for n in (1, 2, 3))
    return one, two, three


def _small_wins(mechanism: Mechanism, rounds: Rounds) -> tuple[Fraction, Fraction, Fraction]:
    """The chances of nothing, of less than the stake, and of just the stake."""
    units, total = mechanism.units, sum(rounds.paid.values())
    plain_spins = {win: weight for (win, award), weight in rounds.paid.items() if not award}
    under = Fraction(sum(w for win, w in plain_spins.items() if win < units), total)
    push = Fraction(plain_spins.get(units, 0), total)
    if any(award and win <= units for win, award in rounds.paid):
        wins = (win for win, _ in (*rounds.paid, *rounds.free) if win <= units)
        cells = units // math.gcd(units, *wins)
        if cells > _MAX_CELLS:  # as with a tuned pay; those that are whole still fall on the grid
            coins = mechanism.design.coins
            cells = coins * 100 * max(1, _MAX_CELLS // (coins * 100)) if coins < 300 else 2 * coins
        *below, level = rounds.totals(Fraction(units, cells), cells + 1).clip(0).tolist()
        under, push = Fraction(round(math.fsum(below), 13)), Fraction(round(level, 13))
    return rounds.chance_of_nothing(), under, 1 - under if mechanism.tables.cap == units else push


def sampled(machine: SlotMachine) -> tuple[Figures, WinSpread, dict[str, Interval]]:
    """By batch means, from a seed of its own, so that a machine has one sheet."""
    import numpy as np

    from houseedge.stats.intervals import student

    mechanism, taker, sample = machine.mechanism, machine._census, _sampler(machine)
    # What a cap takes from a rare prize is missed with the prize, so the two are sampled together.
    known = taker.landing if taker.by_strips and not mechanism.design.max_win else None
    pairs, rows = list[Pair](), []
    for batch in range(_BATCHES):
        pairs.append(pair := taker.both(partial(sample, batch)))
        figures = Figures(mechanism, known or pair, pair, _CELLS_A_BATCH)
        spread = win_spread(figures)
        if known:
            spread = spread._replace(variance=spread.variance + _missed_squares(figures, pair))
        rows.append([*spread, *_rates(figures).values()])
    every = pooled(paid for paid, _ in pairs), pooled(free for _, free in pairs)
    figures, table = Figures(mechanism, known or every, every), np.array(rows, float)
    spread = WinSpread(*map(Fraction, table.mean(axis=0)[: len(WinSpread._fields)].tolist()))
    centres = spread._asdict() | _rates(figures)
    margins = student(_BATCHES) * table.std(axis=0, ddof=1) / math.sqrt(_BATCHES)
    ends = {
        name: (max(float(centre) - margin, 0.0), float(centre) + margin)
        for (name, centre), margin in zip(centres.items(), margins.tolist(), strict=True)
    }
    low, high = map(math.sqrt, ends["variance"])
    intervals = {name: ends[name] for name in ("hit_frequency", "p_win", "p_push")}
    intervals |= {"sd": (low, high), "volatility_index": (Z_90 * low, Z_90 * high)}
    if not known:
        intervals |= {name: ends[name] for name in _rates(figures)}
        intervals["house_edge"] = 1 - ends["return_to_player"][1], 1 - ends["return_to_player"][0]
    return figures, spread, intervals


def _rates(figures: Figures) -> dict[str, Fraction]:
    design, rates = figures.mechanism.design, {"return_to_player": figures.returns}
    if design.awarding:
        rates |= {"p_feature": figures.p_feature, "mean_free_spins": figures.mean_free_spins}
    if design.max_win:
        rates["p_max_win"] = figures.past_cap[0]
    return rates | ({"p_jackpot": figures.p_jackpot} if design.jackpot else {})


def _sampler(machine: SlotMachine) -> Callable[[int, int], Census]:
    """Gives a batch of paid spins, or of free ones."""
    mechanism = machine.mechanism

    def key(batch: int, free: int) -> int:
        return session_key(0, Purpose.ESTIMATION, batch, free)

    def in_python(batch: int, free: int) -> Census:
        bits, reels = map(partial(draw, key(batch, free)), count(1)), mechanism.reel_sets[free]
        windows = (([reel.stop(next(bits)) for reel in reels], 1) for _ in range(_PYTHON_BATCH))
        census = machine._census.play(windows, free, own_pay(mechanism, machine.pay, bits))
        return _thinned(census, mechanism.units)

    if mechanism.design.own_pay:
        return in_python
    from houseedge.families.slots.reels import sample_windows, tables_of

    tables, falls = tables_of(mechanism), [machine._census.mean_falls(free) for free in (0, 1)]
    size = int(min(_BATCH, _WORK_A_BATCH / (len(tables.lines) or len(tables.levels)) / max(falls)))
    return lambda batch, free: _thinned(
        sample_windows(mechanism, tables, free, key(batch, free), size), mechanism.units
    )


def _missed_squares(figures: Figures, sample: Pair) -> Fraction:
    """The squares of single pays are known exactly, and stand in for those that were sampled.

    So a top prize that never came up still counts in the variance.
    """
    mechanism = figures.mechanism

    def squares(census: Census) -> Fraction:
        total = sum(mechanism.kinds[kind].pay ** 2 * n for (_, kind), n in census.hits.items())
        return Fraction(total, census.total * mechanism.units**2)

    paid = squares(figures.paid) - squares(sample[0])
    free = squares(figures.free) - squares(sample[1])
    return paid + mechanism.design.multiplier**2 * figures.mean_free_spins * free


def _thinned(census: Census, stake: int) -> Census:
    """If the different wins are too many to sum in fractions, each goes to a near round number."""
    if len(census.spins) <= _MAX_WINS:
        return census
    spins = Counter[tuple[int, int, int]]()
    for (win, award, jackpot), weight in census.spins.items():
        step = 2 ** max(win.bit_length() - _BITS_KEPT, 0)
        near = round(win / step) * step
        spins[near if (near - stake) * (win - stake) > 0 else win, award, jackpot] += weight
    return census._replace(spins=spins)
