"""Numbers in words, for the terminal and the page alike."""

import math
from collections.abc import Mapping

from games.money import Amount, show

Interval = tuple[float, float]
_LEAST_WRITTEN = 1e-8


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(share: float) -> str:
    """A share as a percentage, to one decimal, or more where it would look like 0% or 100%."""
    return "<0.000001%" if 0 < share < _LEAST_WRITTEN else f"{_points(share)}%"


def percents(shares: Mapping[str, float]) -> dict[str, str]:
    """Parts of one whole, all to as many decimals as any of them needs.

    >>> percents({"rounds": 0.744, "left": 0.2557, "ruin": 0.0003})
    {'rounds': '74.40%', 'left': '25.57%', 'ruin': '0.03%'}
    """
    written = {name: share for name, share in shares.items() if share >= _LEAST_WRITTEN}
    places = max(map(_places, written.values()), default=0)
    return {
        name: f"{share:.{places}%}" if name in written else percent(share)
        for name, share in shares.items()
    }


def _places(share: float) -> int:
    gap = 100 * min(share, 1 - share)
    return 0 if gap <= 1e-10 else max(1, -math.floor(math.log10(gap)))


def _points(share: float) -> str:
    places = _places(share)
    return f"{100 * share:.0e}" if not places and 0 < share <= 0.5 else f"{100 * share:.{places}f}"


def percent_range(interval: Interval) -> str:
    """An end goes out to 0 or 100 if the gap is nothing beside the interval's width.

    >>> percent_range((1e-49, 0.9999999998)), percent_range((1e-6, 3e-6))
    ('0-100', '0.0001-0.0003')
    """
    (low, high), nothing = interval, (interval[1] - interval[0]) / 10_000
    return f"{_points(0 if low < nothing else low)}-{_points(1 if 1 - high < nothing else high)}"


def amount(credits: Amount | float, signed: bool = False) -> str:
    """Credits as text: whole if they are, else to two places, or to three figures if under one."""
    if credits != credits:  # NaN; `math.isnan` would overflow on a vast integer
        return "unknown"
    sign = "+" if signed and credits > 0 else ""
    size = max(credits, -credits)
    if size >= 10**15:
        return f"{sign}{float(max(-1e308, min(credits, 1e308))):.3e}"
    if abs(float(credits - round(credits))) <= min(1e-12 * float(size), 1e-6):
        return f"{sign}{round(credits):,}"
    return f"{sign}{float(credits):{',.2f' if size >= 1 else '.3g'}}"


def signed(credits: Amount) -> str:
    """Exact credits, with a plus sign if above zero."""
    return "+" * (credits > 0) + show(credits)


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
