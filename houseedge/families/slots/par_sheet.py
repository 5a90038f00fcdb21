"""A slot machine's figures: the PAR sheet."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import cast

import attrs

from games.money import Amount, ExactFraction, tidy, with_exact_fractions
from games.slots.design import BOTH, Design
from games.slots.figures import Figures
from games.slots.machine import SlotMachine
from games.slots.mechanism import FALLS, RUNS, SCATTERS, Hit, Mechanism, Win
from houseedge.analysis.odds.chains import Rounding
from houseedge.analysis.odds.wagers import Combination, Prize, WagerOdds, plays_until_normal
from houseedge.display.blocks import Message, Wording
from houseedge.display.numbers import Interval, counted
from houseedge.display.results import Record
from houseedge.families.slots.caveats import SlotCaveat
from houseedge.families.slots.spread import sampled, win_spread

_MAX_PRIZES = 10_000
_SIZES = (0, 1, 2, 5, 10, 25, 100, 500)


@attrs.frozen(field_transformer=with_exact_fractions)
class Fall(Record):
    """One depth of a paid spin's cascade. The deepest that is listed includes all after it.

    Attributes:
        fall: Its number. The window as it lands is fall 1.
        multiplier: What its wins are multiplied by.
        hits: How many times it comes in the `cycle`.
        rate: How many times it comes in a paid spin, on average.
        returns: What it adds to the return to player.
    """

    fall: int
    multiplier: int
    hits: int
    rate: Fraction
    returns: Fraction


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
        features: What each feature adds to the return, before any cap. They can overlap.
        falls: With a cascade, a `Fall` for each depth.
        p_max_win: With a cap, the chance that a round reaches it.
        p_jackpot: With a jackpot, the chance that a round hits it.
        break_even_meter: The meter, in stakes, at which a spin returns 100%.
        win_sizes: A `WinSize` for each range of the paid spin's wins.
        symbols: How many stops each symbol has on each reel.
        symbol_weights: The total weight of those stops.
        intervals: The 95% interval of each figure that had to be sampled. All others are exact.
    """

    windows: int
    p_feature: Fraction
    mean_free_spins: Fraction
    features: Mapping[str, Fraction] = attrs.field(hash=False)
    falls: tuple[Fall, ...]
    p_max_win: Fraction | None
    p_jackpot: Fraction | None
    break_even_meter: Fraction | None
    win_sizes: tuple[WinSize, ...]
    symbols: Mapping[str, list[int]] = attrs.field(hash=False)
    symbol_weights: Mapping[str, list[int]] = attrs.field(hash=False)
    intervals: Mapping[str, Interval] = attrs.field(hash=False)

    _json_keys = f"""{WagerOdds._json_keys}
        windows p_feature mean_free_spins win_sizes symbols symbol_weights sampled
        intervals features falls p_max_win p_jackpot break_even_meter"""

    @property
    def sampled(self) -> bool:
        """Whether any figure had to be sampled. `intervals` says which."""
        return bool(self.intervals)


def machine_odds(
    machine: SlotMachine, rounding: Rounding
) -> tuple[MachineOdds, list[Message[Wording]]]:
    mechanism, design = machine.mechanism, machine.mechanism.design
    caveats, intervals = list(_design_caveats(design)), dict[str, Interval]()
    if figures := machine._counted:
        spread = win_spread(figures)
    else:
        figures, spread, intervals = sampled(machine)
        caveats.append(_why_sampled(figures, "return_to_player" in intervals))
    returns, p_jackpot, wins = figures.returns, figures.p_jackpot, Counter[int]()
    for (win, _), weight in figures.rounds.paid.items():
        wins[min(win, mechanism.tables.cap or win)] += weight
    listed = not (figures.p_feature or intervals or design.jackpot) and len(wins) <= _MAX_PRIZES
    symbols, weights = _symbols(mechanism)
    until_normal = plays_until_normal(spread.third_moment**2 / (spread.variance**3 or 1))
    odds = MachineOdds(
        house_edge=1 - returns,
        edge_before_rounding=1 - returns,
        p_win=spread.p_win,
        p_push=spread.p_push,
        variance=spread.variance,
        prizes=_prizes(wins, mechanism.units, returns) if listed else (),
        hit_frequency=spread.hit_frequency,
        bands_hold_from=None if design.jackpot and design.jackpot.contribution else until_normal,
        parts=figures.parts,
        cycle=figures.paid.total,
        combinations=tuple(combinations(figures, returns)),
        windows=math.prod(len(reel.shown) for reel in mechanism.reels),
        p_feature=figures.p_feature,
        mean_free_spins=figures.mean_free_spins,
        features=_features(figures),
        falls=tuple(_falls(figures)),
        p_max_win=figures.past_cap[0] if design.max_win else None,
        p_jackpot=p_jackpot if design.jackpot else None,
        break_even_meter=_break_even(figures) if p_jackpot else None,
        win_sizes=tuple(_win_sizes(wins, mechanism.units)),
        symbols=symbols,
        symbol_weights=weights,
        intervals=intervals,
    )
    if rounding(mechanism.step) != mechanism.step:
        odds = _rounded(machine, odds, rounding)
        caveats += [SlotCaveat.LISTED_WINS()] * bool(figures.p_feature)
    return odds, caveats


def _why_sampled(figures: Figures, wholly: bool) -> Message[Wording]:
    spins = sum(figures.rounds.paid.values())
    if not wholly:
        return SlotCaveat.SAMPLED_WINDOWS(spins=spins)
    own = figures.mechanism.design.own_pay
    why = "the machine has a pay of its own" if own else "the windows are too many to count"
    return SlotCaveat.ALL_SAMPLED(why=why, spins=spins)


def _break_even(figures: Figures) -> Fraction:
    reels = figures.returns - figures.parts["jackpot"]
    return max(Fraction(0), (1 - reels) / figures.p_jackpot)


def _features(figures: Figures) -> dict[str, Fraction]:
    t, design = figures.mechanism.tables, figures.mechanism.design
    shares: dict[str, tuple[object, Callable[[Hit, int, int], Fraction | int]]] = {
        "wild_multipliers": (t.top_level > 1, lambda hit, *_: 1 - Fraction(1, hit.factor)),
        "expanding_wilds": (t.expanding, lambda _, fall, expanded: expanded),
        "from_the_right": (design.direction == BOTH, lambda hit, *_: hit.from_right),
        "groups": (design.groups, lambda hit, *_: hit.symbol in design.groups),
        "later_falls": (design.cascade, lambda _, fall, expanded: fall > 0),
        "fall_multipliers": (
            max(t.multipliers) > 1,
            lambda _, fall, expanded: 1 - Fraction(1, t.multipliers[fall]),
        ),
    }
    return {
        name: ExactFraction(figures.returned(share))
        for name, (present, share) in shares.items()
        if present
    }


def _falls(figures: Figures) -> Iterator[Fall]:
    mechanism, paid = figures.mechanism, figures.paid
    kind = mechanism.kinds.index(Hit(FALLS))
    for depth, times in enumerate(mechanism.tables.multipliers if mechanism.design.cascade else ()):
        if hits := paid.hits[2 * depth, kind]:
            won = figures.mean_win(paid, lambda _, fall, __: fall == depth)  # noqa: B023
            yield Fall(depth + 1, times, hits, Fraction(hits, paid.total), won / mechanism.units)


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


def combinations(figures: Figures, whole_return: Fraction = Fraction(1)) -> Iterator[Combination]:
    """Their returns add up to the machine's, before any cap. All lines and falls count together."""
    mechanism, design, total = figures.mechanism, figures.mechanism.design, figures.paid.total
    t, hits, paid = mechanism.tables, Counter[Hit](), Counter[Hit]()
    awards = dict(zip(mechanism.kinds, t.awards, strict=True))
    for (depth, kind), weight in figures.paid.hits.items():
        hit = mechanism.kinds[kind]._replace(from_right=False)
        hits[hit] += weight
        paid[hit] += weight * hit.pay * t.multipliers[depth // 2]

    def row(name: str, part: str, pays: Amount, hits: int, returns: Fraction) -> Combination:
        share = returns / (whole_return or 1)
        return Combination(name, part, pays, hits, Fraction(hits, total), returns, share)

    def in_order(part: str) -> list[Hit]:
        kinds = [k for k in mechanism.kinds if k.part == part and not k.from_right]
        names = list(dict.fromkeys(kind.symbol for kind in kinds))
        return sorted(kinds, key=lambda kind: (names.index(kind.symbol), -kind.length))

    for hit in in_order(RUNS) * (not design.own_pay) + in_order(SCATTERS):
        worth, returns = (
            Fraction(hit.pay, mechanism.units),
            Fraction(paid[hit], total * mechanism.units),
        )
        name = f"{hit.length} x {hit.symbol}" + f", wild x{hit.factor}" * (hit.factor > 1)
        if hit.part == RUNS and worth and (hits[hit] or hit.factor == 1):
            yield row(name, RUNS, tidy(worth * design.coins), hits[hit], returns)
        elif hit.part == SCATTERS and returns:
            yield row(name, SCATTERS, tidy(worth), hits[hit], returns)
    a_free_spin = design.multiplier * figures.means[1].win / (1 - figures.means[1].award)
    for hit in in_order(SCATTERS):
        if (award := awards[hit][0]) and hits[hit]:
            name = f"{hit.length} x {hit.symbol}: {counted(award, 'free spin')}"
            worth = award * a_free_spin / mechanism.units
            yield row(name, "free_spins", tidy(worth), hits[hit], worth * hits[hit] / total)
    if (jackpot := design.jackpot) and (p := figures.p_jackpot):
        returns = p * jackpot.seed + jackpot.contribution
        name = f"{t.reels} x {jackpot.symbol}: the jackpot"
        share = returns / (whole_return or 1)
        yield Combination(name, "jackpot", tidy(returns / p), round(p * total), p, returns, share)


def _win_sizes(spins: Mapping[int, int], units: int) -> Iterator[WinSize]:
    weights, wins, total = Counter[int](), Counter[int](), sum(spins.values())
    for win, weight in spins.items():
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
    names = dict.fromkeys([*(wild.symbol for wild in design.wilds), *design.named])
    names |= dict.fromkeys(mechanism.symbols)
    reels = list(zip(design.strips, design.weights, strict=True))

    def weight(name: str, strip: list[str], weights: list[int]) -> int:
        return sum(each for symbol, each in zip(strip, weights, strict=True) if symbol == name)

    return (
        {name: [strip.count(name) for strip in design.strips] for name in names},
        {name: [weight(name, *reel) for reel in reels] for name in names},
    )


def _design_caveats(design: Design) -> Iterator[Message[Wording]]:
    """What is allowed, but is more often a slip of the pen."""
    lines = design.lines or []
    for symbol, stops in Counter(symbol for strip in design.strips for symbol in strip).items():
        if stops == 1 and symbol not in design.named and not design.own_pay:
            yield SlotCaveat.LONE_SYMBOL(symbol=symbol)
    for number, line in enumerate(lines):
        if line in lines[:number]:
            yield SlotCaveat.LINE_TWICE(line=number + 1, first=lines.index(line) + 1)
            break
