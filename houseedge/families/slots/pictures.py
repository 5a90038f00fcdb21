"""A machine on a page: its rules in words, and each window of a round."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from games.money import show
from games.slots.design import BOTH, Design
from games.slots.machine import SlotMachine
from games.slots.mechanism import Mechanism, Spin
from games.slots.steps import Cells, land, spin
from houseedge.display.numbers import counted
from houseedge.family import Picture

_MAX_SPINS, _MAX_WINDOWS = 13, 60
_TIMES = "\N{MULTIPLICATION SIGN}"

Windows = dict[str, list[list[str]]]


def picture(machine: SlotMachine, name: str) -> Picture:
    if (result := machine.outcome(name)) is None:
        return Picture(name, name)
    words, windows = f"pays {show(result.win)} for 1" if result.win else "no win", Windows()
    if result.win == machine.mechanism.design.max_win:
        words += ", the most that a round can"
    jackpot = isinstance(result, Spin) and result.jackpot
    if jackpot:
        words = f"wins the jackpot, and {words}" if result.win else "wins the jackpot"
    if isinstance(result, Spin):
        for number, stops in enumerate(result.stops[:_MAX_SPINS]):
            windows |= _windows(machine.mechanism, number, stops)
        if result.free_spins:
            words += f", with {counted(result.free_spins, 'free spin')}"
        if len(windows) > _MAX_WINDOWS:
            words += f" (the first {_MAX_WINDOWS} windows are shown)"
            windows = dict(list(windows.items())[:_MAX_WINDOWS])
        elif result.free_spins >= _MAX_SPINS:
            words += f" (the first {_MAX_SPINS - 1} are shown)"
    mark = "JP" if jackpot else show(result.win)
    return Picture(words, mark, "gold" if result.win or jackpot else None, windows=windows)


def _windows(mechanism: Mechanism, number: int, stops: tuple[int, ...]) -> Windows:
    """Those of one spin: as each fall landed, and again if a wild then expanded."""
    t, cells, windows = mechanism.tables, mechanism.new_cells(), Windows()
    first = f"Free spin {number}" if number else f"Stops {'-'.join(map(str, stops))}"

    def look(cells: Cells, free: int, fall: int, row: int, won: int) -> int:
        times = t.multipliers[row // 2]
        later = f"Free spin {number}, fall" if number else "Fall"
        caption = f"{later} {fall + 1}" if fall else first
        caption += f", wins {_TIMES}{times}" * (times > 1)
        if fall <= _MAX_WINDOWS:
            windows[caption] = mechanism.names(cells.landed)
            if cells.shown != cells.landed:
                windows[f"{caption}: wilds expand"] = mechanism.names(cells.shown)
        return won

    cells.tops[:] = [stop - 1 for stop in stops]
    if mechanism.design.own_pay:  # what it picked and removed is not in the round's name
        land(t, cells, min(number, 1))
        return {first: mechanism.names(cells.landed)}
    spin(t, cells, min(number, 1), 0, look)
    return windows


def house_rules(design: Design) -> dict[str, str]:
    def by_count(table: Mapping[int, Any]) -> str:
        return ", ".join(f"{show(pay)} for {count}" for count, pay in sorted(table.items()))

    lines = ", ".join("-".join(map(str, line)) for line in design.lines or ())
    wilds = (
        wild.symbol
        + f" {_TIMES}{wild.multiplier}" * (wild.multiplier > 1)
        + " (expands)" * wild.expands
        for wild in design.wilds
    )
    rules = {
        "window": f"{len(design.strips)} reels, {counted(design.rows, 'row')}",
        "lines": lines or "any way from the left",
        **({"wins": "from the right too"} if design.direction == BOTH else {}),
        "coins in a stake": str(design.coins),
        "wild": ", ".join(wilds) or "none",
        **{f"{name} is any mix of": ", ".join(group) for name, group in design.groups.items()},
        **{f"{symbol} pays, in coins": by_count(pays) for symbol, pays in design.pays.items()},
    }
    if design.own_pay:
        rules["lines"] = "a window pays by the machine's own code"
    for each in design.scatters:
        if each.pays:
            rules[f"{each.symbol} anywhere pays, in stakes"] = by_count(each.pays)
        if each.free_spins:
            rules[f"{each.symbol} gives free spins"] = (
                f"{by_count(each.free_spins)}; they pay {each.multiplier} times, "
                f"and {'can' if each.retrigger else 'cannot'} give more"
            )
    if design.cascade:
        rules["each fall's multiplier"] = ", ".join(map(str, design.cascade)) + " from then on"
    if design.max_win:
        rules["most won in a round, in stakes"] = show(design.max_win)
    if jackpot := design.jackpot:
        rules[f"a line of {jackpot.symbol} wins"] = (
            f"a jackpot that starts at {show(jackpot.seed)} stakes, and grows by "
            f"{show(100 * Fraction(jackpot.contribution))}% of each"
        )
    sets = {"reel": (design.strips, design.weights)}
    if design.has_free_strips:
        sets["free reel"] = design.free_strips, design.free_weights
    for title, reels in sets.items():
        for number, (strip, weights) in enumerate(zip(*reels, strict=True), 1):
            stops = (s + f"{_TIMES}{w}" * (w != 1) for s, w in zip(strip, weights, strict=True))
            rules[f"{title} {number}"] = " ".join(stops)
    return rules
