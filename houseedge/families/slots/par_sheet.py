"""A slot machine's figures: the PAR sheet."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, cast

import attrs

from agents.streams import Purpose, session_key
from games.money import Amount, tidy, with_exact_fractions
from games.slots.design import Design
from games.slots.machine import SlotMachine
from games.slots.mechanism import Mechanism, Win
from games.slots.rounds import Spins
from houseedge.analysis.odds.chains import Rounding
from houseedge.analysis.odds.wagers import (
    Z_90,
    Combination,
    Prize,
    WagerOdds,
    plays_until_normal,
)
from houseedge.display.blocks import Message, Wording
from houseedge.display.numbers import Interval, counted
from houseedge.display.results import Record
from houseedge.families.slots.caveats import SlotCaveat

_BATCHES, _BATCH, _LINES_A_BATCH = 20, 500_000, 25_000_000
_MAX_PRIZES, _BITS_KEPT = 10_000, 10
_SIZES = (0, 1, 2, 5, 10, 25, 100, 500)
_MAX_CELLS = 2**15
"""Wins up to the stake are told apart on a grid of at most this many steps."""


@attrs.frozen(field_transformer=with_exact_fractions)
class WinSize(Record):
    """The paid spins whose win lies in one range. Spins that win nothing are left out.

    Attributes:
        low: The least win, in multiples of the stake.
        high: The wins are under this. None for the last range.
        probability: The chance of such a spin.
        returns: What they add to the return to player.
    """

    low: int
    high: int | None
    probability: Fraction
    returns: Fraction


@attrs.frozen(kw_only=True, repr=False, field_transformer=with_exact_fractions)
class MachineOdds(WagerOdds):
    """A slot machine's PAR sheet. A round is a paid spin with all of its free spins.

    Attributes:
        windows: The product of the strips' lengths.
        p_feature: The chance that a paid spin starts free spins.
        mean_free_spins: The mean number of free spins for each paid one.
        win_sizes: A `WinSize` for each range of the paid spin's wins.
        symbols: How many stops each symbol has on each reel.
        symbol_weights: The total weight of those stops.
        intervals: The 95% interval of each figure that had to be sampled. All others are exact.
    """

    windows: int
    p_feature: Fraction
    mean_free_spins: Fraction
    win_sizes: tuple[WinSize, ...]
    symbols: Mapping[str, list[int]] = attrs.field(hash=False)
    symbol_weights: Mapping[str, list[int]] = attrs.field(hash=False)
    intervals: Mapping[str, Interval] = attrs.field(hash=False)

    _json_keys = f"""{WagerOdds._json_keys}
        windows p_feature mean_free_spins win_sizes symbols symbol_weights sampled
        intervals"""

    @property
    def sampled(self) -> bool:
        """Whether the windows were too many to count. The return is exact even then."""
        return bool(self.intervals)


class _WinSpread(NamedTuple):
    """The figures that depend on how lines share their symbols."""

    hit_frequency: Fraction
    p_win: Fraction
    p_push: Fraction
    variance: Fraction
    third_moment: Fraction


def machine_odds(
    machine: SlotMachine, rounding: Rounding
) -> tuple[MachineOdds, list[Message[Wording]]]:
    mechanism, caveats = machine.mechanism, list(_design_caveats(machine.mechanism.design))
    returns, intervals = mechanism.returns, dict[str, Interval]()
    if (spins := mechanism.spins) is not None:
        spread = _win_spread(mechanism, spins)
    else:
        spins, spread, intervals = _sampled(mechanism)
        caveats.append(SlotCaveat.SAMPLED_WINDOWS(spins=sum(spins.values())))
    listed = not (mechanism.mean_award or intervals) and len(spins) <= _MAX_PRIZES
    wins = {win: weight for (win, _), weight in spins.items()} if listed else {}
    symbols, weights = _symbols(mechanism)
    figures = MachineOdds(
        house_edge=1 - returns,
        edge_before_rounding=1 - returns,
        p_win=spread.p_win,
        p_push=spread.p_push,
        variance=spread.variance,
        prizes=_prizes(wins, mechanism.units, returns) if listed else (),
        hit_frequency=spread.hit_frequency,
        bands_hold_from=plays_until_normal(spread.third_moment**2 / (spread.variance**3 or 1)),
        parts=machine.parts,
        cycle=mechanism.cycle,
        combinations=tuple(combinations(mechanism)),
        windows=math.prod(len(reel.shown) for reel in mechanism.reels),
        p_feature=Fraction(
            sum(w for n, w in mechanism.scatters.items() if mechanism.awards[n]), mechanism.cycle
        ),
        mean_free_spins=mechanism.mean_free_spins,
        win_sizes=tuple(_win_sizes(spins, mechanism.units)),
        symbols=symbols,
        symbol_weights=weights,
        intervals=intervals,
    )
    if rounding(mechanism.step) != mechanism.step:
        figures = _rounded(machine, figures, rounding)
        caveats += [SlotCaveat.LISTED_WINS()] * bool(mechanism.mean_award)
    return figures, caveats


def _win_spread(mechanism: Mechanism, spins: Spins) -> _WinSpread:
    rounds, units, total = mechanism.rounds(spins), mechanism.units, sum(spins.values())
    one, two, three = (moment / units**n for n, moment in enumerate(rounds.moments(), 1))
    plain_spins = {win: weight for (win, award), weight in spins.items() if not award}
    under = Fraction(sum(w for win, w in plain_spins.items() if win < units), total)
    push = Fraction(plain_spins.get(units, 0), total)
    if any(award and win <= units for win, award in spins):
        cells = units // math.gcd(units, *(win for win, _ in spins if win <= units))
        if cells > _MAX_CELLS:  # as with a tuned pay; those that are whole still fall on the grid
            coins = mechanism.design.coins
            cells = coins * 100 * max(1, _MAX_CELLS // (coins * 100)) if coins < 300 else 2 * coins
        *below, level = rounds.totals(Fraction(units, cells), cells + 1).tolist()
        under, push = Fraction(round(math.fsum(below), 13)), Fraction(round(level, 13))
    hits = 1 - rounds.chance_of_nothing()
    third = three - 3 * one * two + 2 * one**3
    return _WinSpread(hits, 1 - under - push, push, two - one**2, third)


def _sampled(mechanism: Mechanism) -> tuple[Spins, _WinSpread, dict[str, Interval]]:
    """By batch means, from a seed of its own, so that a machine has one sheet.

    The squares of single pays are known exactly, and stand in for those that were sampled. So a
    jackpot that never came up still counts in the variance.
    """
    import numpy as np

    from houseedge.families.slots.reels import reels_of, sample_windows
    from houseedge.stats.intervals import student

    reels, design, cycle = reels_of(mechanism), mechanism.design, mechanism.cycle
    squares = sum(mechanism.pays[s][n] ** 2 * hits for (s, n), hits in mechanism.hits.items())
    squares += sum(mechanism.scatter_wins[n] ** 2 * w for n, w in mechanism.scatters.items())
    in_a_round = (1 + design.multiplier**2 * mechanism.mean_free_spins) / mechanism.units**2
    every, spreads, kinds = Counter[tuple[int, int]](), [], len(mechanism.awards)
    size = min(_BATCH, _LINES_A_BATCH // reels.shown.shape[2])
    for batch in range(_BATCHES):
        key = session_key(0, Purpose.ESTIMATION, batch)
        wins, scatters, seen = sample_windows(reels, key, size)
        seen += (reels.scatter_wins.astype(float)[scatters] ** 2).sum()
        wins = _thinned(wins, reels.units)
        keys, counts = (a.tolist() for a in np.unique(wins * kinds + scatters, return_counts=True))
        spins = mechanism.with_scatters(zip((divmod(k, kinds) for k in keys), counts, strict=True))
        spread = _win_spread(mechanism, spins)
        missed = Fraction(squares, cycle) - Fraction(seen / size)
        spreads.append(spread._replace(variance=spread.variance + in_a_round * missed))
        every.update(spins)
    table = np.array(spreads, float)
    means = table.mean(axis=0)
    margins = student(_BATCHES) * table.std(axis=0, ddof=1) / math.sqrt(_BATCHES)
    lows, highs = np.maximum(means - margins, 0).tolist(), (means + margins).tolist()
    ends = dict(zip(_WinSpread._fields, zip(lows, highs, strict=True), strict=True))
    low, high = map(math.sqrt, ends["variance"])
    intervals = {name: ends[name] for name in ("hit_frequency", "p_win", "p_push")}
    intervals |= {"sd": (low, high), "volatility_index": (Z_90 * low, Z_90 * high)}
    return every, _WinSpread(*map(Fraction, means.tolist())), intervals


def _thinned(wins: Any, stake: int) -> Any:
    """If the different wins are too many to sum in fractions, each goes to a near round number."""
    import numpy as np

    if len(np.unique(wins)) <= _MAX_PRIZES:
        return wins
    step = 2 ** np.maximum(np.frexp(wins)[1].astype(np.int64) - _BITS_KEPT, 0)
    near = np.round(wins / step).astype(np.int64) * step
    return np.where(np.sign(near - stake) == np.sign(wins - stake), near, wins)


def _rounded(machine: SlotMachine, figures: MachineOdds, rounding: Rounding) -> MachineOdds:
    """A round's win is rounded once, as a whole. The parts and combinations stay unrounded."""
    units, paid, won = machine.mechanism.units, Counter[Fraction](), 0
    for outcome, weight in machine.outcomes().items():
        win = cast(Win, outcome).win
        paid[rounding(Fraction(win))] += weight
        won += int(win * units) * weight
    total, scale = paid.total(), math.lcm(*(win.denominator for win in paid))
    wins = {int(win * scale): weight for win, weight in paid.items()}
    one, two = (
        Fraction(sum(win**n * w for win, w in wins.items()), total * scale**n) for n in (1, 2)
    )
    return attrs.evolve(
        figures,
        house_edge=figures.house_edge + Fraction(won, total * units) - one,
        p_win=Fraction(sum(weight for win, weight in wins.items() if win > scale), total),
        p_push=Fraction(wins.get(scale, 0), total),
        variance=two - one**2,
        hit_frequency=1 - Fraction(wins.get(0, 0), total),
        prizes=figures.prizes and _prizes(wins, scale, one),
    )


def _prizes(wins: Mapping[int, int], units: int, returns: Fraction) -> tuple[Prize, ...]:
    """From the weight of each win, of which `units` make one stake."""
    total = sum(wins.values())
    pairs = (
        (Fraction(win, units), Fraction(weight, total))
        for win, weight in sorted(wins.items(), reverse=True)
    )
    return tuple(Prize(win - 1, p, win * p, win * p / returns) for win, p in pairs if win)


def combinations(mechanism: Mechanism) -> Iterator[Combination]:
    """Their returns add up to the machine's. All of the lines, or ways, count together."""
    design, parts, units = mechanism.design, mechanism.parts, mechanism.units
    whole_return = mechanism.returns or 1

    def row(name: str, part: str, pays: Amount, hits: int, worth: Fraction) -> Combination:
        rate = Fraction(hits, mechanism.cycle)
        return Combination(name, part, pays, hits, rate, rate * worth, rate * worth / whole_return)

    for symbol, table in mechanism.pays.items():
        for length, pay in reversed(list(enumerate(table))):
            if pay:
                name, worth = f"{length} x {mechanism.symbols[symbol]}", Fraction(pay, units)
                hits = mechanism.hits[symbol, length]
                yield row(name, "lines", tidy(worth * design.coins), hits, worth)
    counts = list(reversed(list(mechanism.scatters.items())))
    for count, hits in counts:
        if worth := Fraction(mechanism.scatter_wins[count], units):
            yield row(f"{count} x {design.scatter}", "scatters", tidy(worth), hits, worth)
    for count, hits in counts:
        if award := mechanism.awards[count]:
            name = f"{count} x {design.scatter}: {counted(award, 'free spin')}"
            worth = award * parts["free_spins"] / mechanism.mean_award
            yield row(name, "free_spins", tidy(worth), hits, worth)


def _win_sizes(spins: Spins, units: int) -> Iterator[WinSize]:
    weights, wins, total = Counter[int](), Counter[int](), sum(spins.values())
    for (win, _), weight in spins.items():
        size = bisect_right(_SIZES, win // units) - 1
        weights[size] += weight * bool(win)
        wins[size] += weight * win
    for size in sorted(+weights):
        low, high = (*_SIZES, None)[size : size + 2]
        shares = Fraction(weights[size], total), Fraction(wins[size], total * units)
        yield WinSize(low or 0, high, *shares)


def _symbols(mechanism: Mechanism) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """The paying symbols come first, in the paytable's order."""
    design = mechanism.design
    names = dict.fromkeys(filter(None, [design.wild, *design.pays, design.scatter]))
    names |= dict.fromkeys(mechanism.symbols)
    numbers = {name: mechanism.symbols.index(name) for name in names}
    return (
        {name: [strip.count(name) for strip in design.strips] for name in names},
        {name: [reel.on_row[0][numbers[name]] for reel in mechanism.reels] for name in names},
    )


def _design_caveats(design: Design) -> Iterator[Message[Wording]]:
    """What is allowed, but is more often a slip of the pen."""
    lines = design.lines or []
    for symbol, stops in Counter(symbol for strip in design.strips for symbol in strip).items():
        if stops == 1 and symbol not in (design.wild, design.scatter, *design.pays):
            yield SlotCaveat.LONE_SYMBOL(symbol=symbol)
    for number, line in enumerate(lines):
        if line in lines[:number]:
            yield SlotCaveat.LINE_TWICE(line=number + 1, first=lines.index(line) + 1)
            break
