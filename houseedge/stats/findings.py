"""Sentences that set one result against another, and claim no more than the figures show."""

import math
from typing import Literal

import attrs

from houseedge.display.numbers import amount, percent
from houseedge.stats.summary import Summary, in_doubt

Order = Literal["higher", "lower", "same", "unclear"]
_ROUNDING = 1e-9
_ANYTHING = (-math.inf, math.inf)


@attrs.frozen
class Known:
    """The best that is known of a figure: a value, within a range that is a point if exact.

    Attributes:
        value: The best estimate.
        low: The lower end of its range.
        high: The upper end.
        is_share: Whether it is a share, which prints as a percentage, and not an amount.
    """

    value: float
    low: float
    high: float
    is_share: bool

    @classmethod
    def of(cls, name: str, run: Summary, answer: Summary | None = None) -> "Known":
        """The figure `name`: the exact answer, or else the narrower of interval and bounds."""
        is_share = name.startswith("p_")
        if answer is not None and answer.engine == "exact":
            value = getattr(answer, name)
            return cls(value, value, value, is_share)
        interval = _ANYTHING if in_doubt(run, name) else run.intervals.get(name, _ANYTHING)
        found = [cls(getattr(run, name), *interval, is_share)]
        if answer is not None and name in answer.intervals:
            found.append(cls(getattr(answer, name), *answer.intervals[name], is_share))
        return min(found, key=lambda known: known.high - known.low)

    def __sub__(self, other: "Known") -> "Known":
        low, high = self.low - other.high, self.high - other.low
        return Known(self.value - other.value, low, high, self.is_share)

    def __neg__(self) -> "Known":
        return Known(-self.value, -self.high, -self.low, self.is_share)

    def __abs__(self) -> "Known":
        least = max(self.low, -self.high, 0)
        return Known(abs(self.value), least, max(-self.low, self.high), self.is_share)

    def against(self, other: "Known") -> Order:
        """`higher`, `lower`, `same`, or `unclear` where the two ranges overlap."""
        gap, noise = self - other, _ROUNDING * max(abs(self.value), abs(other.value), 1e-3)
        if gap.low > noise:
            return "higher"
        if gap.high < -noise:
            return "lower"
        return "same" if gap.high - gap.low <= 2 * noise else "unclear"

    def __str__(self) -> str:
        if self.high - self.low == math.inf:
            return "an unknown amount"
        if self.is_share and self.high > 2 * self.value and self.high < 0.01:
            return f"under {percent(1.5 * self.high)}"
        sure = self.high - self.low < 1e-4
        figure = percent(self.value) if self.is_share else amount(round(self.value, 6))
        return figure if sure else f"about {figure}"


def contrast(new: Known, old: Known) -> str:
    """Words that compare two `Known` figures, such as "higher (56.9% against 26.5%)"."""
    order = new.against(old)
    if order == "same":
        return f"the same ({new})"
    return f"{'not clearly different' if order == 'unclear' else order} ({new} against {old})"


def matters(new: Known, old: Known) -> str:
    """Words to follow "it matters", comparing the sizes of two `Known` differences."""
    order = abs(new).against(abs(old))
    words = {"higher": "more", "lower": "less", "same": "just as much"}
    return words.get(order, "not clearly more or less")
