"""Figures and rules in words, for the terminal and the page alike."""

import math

from agents.rules import Rules
from games.money import Amount, show, to_credits
from houseedge.intervals import Interval

_WHEN_SHORT = {
    "all-in": "bets all that is left",
    "restart": "restarts the strategy",
    "stop": "stops",
}
_WHEN_CAPPED = {
    "cap": "is cut to it",
    "restart": "restarts the strategy",
    "stop": "ends the session",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(share: float) -> str:
    """One decimal, and more where that would make a possible thing look impossible or sure."""
    return "<0.000001%" if 0 < share < 1e-8 else f"{_points(share)}%"


def _points(share: float) -> str:
    gap = 100 * min(share, 1 - share)
    if gap <= 1e-10:
        return f"{100 * share:.0f}" if share > 0.5 or share <= 0 else f"{100 * share:.0e}"
    return f"{100 * share:.{max(1, -math.floor(math.log10(gap)))}f}"


def percent_range(interval: Interval) -> str:
    return f"{_points(interval[0])}-{_points(interval[1])}"


def amount(credits: Amount | float, signed: bool = False) -> str:
    """Credits: whole if they are, else to two places, or to three figures if under one."""
    sign = "+" if signed and credits > 0 else ""
    size = max(credits, -credits)
    if size >= 10**15:
        return f"{sign}{float(max(-1e308, min(credits, 1e308))):.3e}"
    if abs(float(credits - round(credits))) <= min(1e-12 * float(size), 1e-6):
        return f"{sign}{round(credits):,}"
    return f"{sign}{float(credits):{',.2f' if size >= 1 else '.3g'}}"


def amount_range(interval: Interval) -> str:
    return f"{amount(interval[0])} to {amount(interval[1])}"


def outwards(bounds: Interval, share: bool) -> tuple[str, str]:
    """Bounds on a share or an amount, rounded away from each other so that they stay true."""
    if max(map(abs, bounds)) >= 10**15:
        low, high = (end + way * abs(end) / 1000 for end, way in zip(bounds, (-1, 1), strict=True))
        return amount(low), amount(high)
    scale, places, unit = (100, 3, "%") if share else (1, 2, "")
    low = math.floor(bounds[0] * scale * 10**places) / 10**places
    high = math.ceil(bounds[1] * scale * 10**places) / 10**places
    return f"{low:,.{places}f}{unit}", f"{high:,.{places}f}{unit}"


def rules_in_words(rules: Rules, bank: int | None = None) -> str:
    def credits(chips: int) -> str:
        return show(to_credits(chips, rules.chip))

    credit = (
        "unlimited" if rules.credit is None else credits(rules.credit) if rules.credit else "no"
    )
    rounds = "no round limit" if rules.rounds is None else f"at most {rules.rounds:,} rounds"
    visit = [f"Bankroll {credits(rules.bankroll)}", f"{credit} credit", rounds]
    if rules.stop_win is not None:
        visit.append(f"stop on winning {credits(rules.stop_win)}")
    if rules.stop_loss is not None:
        visit.append(f"stop on losing {credits(rules.stop_loss)}")
    most = "no maximum"
    if rules.table_max is not None:
        action = f"{_WHEN_CAPPED[rules.when_capped]} (when-capped: {rules.when_capped})"
        most = f"maximum {credits(rules.table_max)}; a stake over it {action}"
    return (
        f"{', '.join(visit)}. Chip {credits(1)}, table minimum {credits(rules.table_min)}, {most}. "
        f"A player short of a stake {_WHEN_SHORT[rules.when_short]} "
        f"(when-short: {rules.when_short})."
    ) + ("" if bank is None else f" The bank holds {credits(bank)}.")
