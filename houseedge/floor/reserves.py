"""How large a reserve: quantiles of what each night needed, from order statistics alone."""

import math
from collections.abc import Sequence

import attrs

from games.money import exact
from houseedge.display.results import Record
from houseedge.inputs.options import read_share

_TAIL = 0.025


def read_risk(value: object) -> float:
    return read_share(value, "the risk", "0.05 for one night in 20")


def nights_needed(risk: float) -> int:
    """With fewer, even the worst night seen is no upper bound."""
    return math.ceil(math.log(_TAIL) / math.log1p(-risk))


@attrs.frozen
class Quantile:
    """A reserve, in credits.

    Attributes:
        estimate: The best estimate, or None if the nights are too few.
        low: The lower end of its 95% interval.
        high: The upper end, or None if the nights are too few.
    """

    estimate: float | None
    low: float
    high: float | None

    @classmethod
    def _of(cls, needs: Sequence[float], risk: float) -> "Quantile":
        from scipy.stats import binom

        ranked, nights = [0.0, *sorted(needs)], len(needs)

        # How many nights may lie under the true quantile.
        fewest, most = map(int, binom.interval(1 - 2 * _TAIL, nights, 1 - risk))
        # One more night is as likely to take any of the n + 1 ranks.
        middle = math.ceil((nights + 1) * (1 - exact(risk, "the risk")))
        return cls(
            ranked[middle] if middle <= nights else None,
            ranked[fewest],
            ranked[most + 1] if most < nights else None,
        )


@attrs.frozen
class Reserve(Record):
    """The reserves that a floor needs.

    Attributes:
        risk: The largest share of nights on which they may fall short.
        nights_needed: The fewest nights that give their intervals an upper end.
        to_cover_losses: The `Quantile` that would keep the house solvent, if it took bets without
            setting their worst case aside.
        to_take_every_bet: The `Quantile` with which the bank neither refuses a bet nor goes broke.
    """

    risk: float
    nights_needed: int
    to_cover_losses: Quantile
    to_take_every_bet: Quantile
